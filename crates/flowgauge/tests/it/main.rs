//! The library as an engine uses it.

#[cfg(all(feature = "serve", feature = "testing"))]
mod apply;
#[cfg(feature = "testing")]
mod bus;
#[cfg(all(feature = "crossbeam", feature = "std-mpsc", feature = "tokio-stream"))]
mod channels;
#[cfg(all(feature = "record", feature = "serve", feature = "testing"))]
mod collector;
#[cfg(all(feature = "serve", feature = "testing"))]
mod cpu_limit;
mod credit_channel;
#[cfg(all(
    feature = "crossbeam",
    feature = "serve",
    feature = "stream",
    feature = "testing",
    feature = "tracing"
))]
mod docs;
#[cfg(all(feature = "record", feature = "serve", feature = "testing"))]
mod dormant;
#[cfg(all(feature = "record", feature = "serve", feature = "testing"))]
mod environment;
#[cfg(feature = "testing")]
mod flow_control;
#[cfg(feature = "testing")]
mod gauges;
#[cfg(all(
    feature = "record",
    feature = "serve",
    feature = "testing",
    target_os = "linux"
))]
mod host;
#[cfg(all(
    feature = "testing",
    target_os = "linux",
    any(target_arch = "x86_64", target_arch = "aarch64")
))]
mod kernel;
#[cfg(feature = "testing")]
mod late;
#[cfg(all(
    feature = "crossbeam",
    feature = "std-mpsc",
    feature = "testing",
    feature = "tokio"
))]
mod latency;
#[cfg(feature = "testing")]
mod lifecycle;
#[cfg(feature = "testing")]
mod manual;
#[cfg(all(feature = "crossbeam", feature = "testing", feature = "tokio-stream"))]
mod partial;
#[cfg(feature = "testing")]
mod pull;
#[cfg(all(feature = "record", feature = "serve", feature = "testing"))]
mod record;
#[cfg(feature = "testing")]
mod scheduler;
#[cfg(all(feature = "serve", feature = "testing"))]
mod serve;
#[cfg(all(feature = "tracing", feature = "testing"))]
mod spans;
mod switch;
#[cfg(feature = "testing")]
mod verdicts;
