//! What people use in place of flowgauge, each set up to be as cheap as it can be.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Instant;

use tracing::span::{Attributes, Id};
use tracing::{Instrument, Subscriber};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;

use crate::Variant;
use crate::loads::{CAPACITY, channels};

pub(crate) fn named(name: &str) -> Option<Variant> {
    Some(match name {
        "prometheus" => prometheus(),
        "metrics" => metrics(),
        "hotpath" => hotpath(),
        "tokio-metrics" => tokio_metrics(),
        "tracing" => tracing_layer(),
        _ => return None,
    })
}

/// A gauge of the depth, and a counter at each end.
fn prometheus() -> Variant {
    struct Message(u64);
    let counter = |name| prometheus::IntCounter::new(name, "messages").unwrap();
    let (sent, taken) = (counter("sent"), counter("taken"));
    let depth = prometheus::IntGauge::new("depth", "messages").unwrap();
    Box::new(move |case, load| {
        channels!(
            case,
            load,
            (sent.inc(), depth.inc()),
            (taken.inc(), depth.dec())
        )
    })
}

/// The same, through cached handles on the atomics that its Prometheus exporter hands out.
fn metrics() -> Variant {
    struct Message(u64);
    let atomic = || Arc::new(metrics::atomics::AtomicU64::new(0));
    let counter = || std::hint::black_box(metrics::Counter::from_arc(atomic()));
    let (sent, taken) = (counter(), counter());
    let depth = std::hint::black_box(metrics::Gauge::from_arc(atomic()));
    Box::new(move |case, load| {
        channels!(
            case,
            load,
            (sent.increment(1), depth.increment(1)),
            (taken.increment(1), depth.decrement(1))
        )
    })
}

fn hotpath() -> Variant {
    struct Message(u64);
    let guard = hotpath::HotpathGuardBuilder::new("overhead")
        .format(hotpath::Format::None)
        .build();
    Box::new(move |case, load| {
        let _keep = &guard;
        channels!(
            case,
            load,
            {},
            {},
            [
                hotpath::channel!(crossbeam_channel::bounded::<Message>(CAPACITY)),
                hotpath::channel!(crossbeam_channel::unbounded::<Message>()),
                hotpath::channel!(
                    std::sync::mpsc::sync_channel::<Message>(CAPACITY),
                    capacity = 1024
                ),
                hotpath::channel!(std::sync::mpsc::channel::<Message>()),
                hotpath::channel!(tokio::sync::mpsc::channel::<Message>(CAPACITY)),
                hotpath::channel!(tokio::sync::mpsc::unbounded_channel::<Message>()),
                hotpath::channel!(flume::bounded::<Message>(CAPACITY)),
            ]
        )
    })
}

fn tokio_metrics() -> Variant {
    let monitor = tokio_metrics::TaskMonitor::new();
    Box::new(move |case, load| {
        load.polls(case, |task| {
            tokio_metrics::TaskMonitor::instrument(&monitor, task)
        })
    })
}

/// Adds up the time for which spans are entered, keeping the beginning in the span as the timing of
/// `tracing_subscriber::fmt` does.
struct Timing(AtomicU64);

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Timing {
    fn on_new_span(&self, _: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        context
            .span(id)
            .unwrap()
            .extensions_mut()
            .insert(Instant::now());
    }

    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        *context
            .span(id)
            .unwrap()
            .extensions_mut()
            .get_mut()
            .unwrap() = Instant::now();
    }

    fn on_exit(&self, id: &Id, context: Context<'_, S>) {
        let span = context.span(id).unwrap();
        let busy = span.extensions().get::<Instant>().unwrap().elapsed();
        self.0.fetch_add(busy.as_nanos() as u64, Ordering::Relaxed);
    }
}

fn tracing_layer() -> Variant {
    let subscriber = tracing_subscriber::registry().with(Timing(AtomicU64::new(0)));
    tracing::subscriber::set_global_default(subscriber).unwrap();
    Box::new(|case, load| load.polls(case, |task| task.instrument(tracing::info_span!("task"))))
}
