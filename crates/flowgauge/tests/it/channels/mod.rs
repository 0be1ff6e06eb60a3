//! The drop-in channels. What needs no status runs while off too.

#[cfg(feature = "testing")]
mod counts;
mod flavours;
mod same_as_blocking;
mod same_as_tokio;
mod select;
#[cfg(feature = "testing")]
mod tasks;
mod unchanged;
#[cfg(feature = "testing")]
mod waits;

use flowgauge::{Link, Operator, Run};
use proptest::test_runner::{Config, RngSeed};

/// A run with a link from `source` to `target`, on a manual clock if there is one.
struct Pipe {
    #[cfg(feature = "testing")]
    run: flowgauge::testing::ManualRun,
    #[cfg(not(feature = "testing"))]
    run: Run,
    source: Operator,
    target: Operator,
}

impl Pipe {
    fn new() -> Self {
        let builder = Run::builder("channels");
        #[cfg(feature = "testing")]
        let run = flowgauge::testing::ManualRun::start(builder).unwrap();
        #[cfg(not(feature = "testing"))]
        let run = builder.record(false).serve(false).start().unwrap();
        let (source, target) = (run.operator("source"), run.operator("target"));
        Self {
            run,
            source,
            target,
        }
    }

    fn link(&self) -> Link {
        self.run.link(&self.source, &self.target)
    }
}

#[cfg(feature = "testing")]
impl Pipe {
    /// These fields of the link, in a new sample.
    fn counts<const N: usize>(&self, fields: [&str; N]) -> [u64; N] {
        let link = &self.run.sample()["links"][0];
        fields.map(|field| {
            link[field]
                .as_u64()
                .unwrap_or_else(|| panic!("no {field} in {link}"))
        })
    }

    /// The status after so many more milliseconds.
    fn after(&self, millis: u64) -> serde_json::Value {
        self.run.advance(std::time::Duration::from_millis(millis));
        self.run.sample()
    }

    /// Samples, without letting time pass, until the figure at `pointer` is `count`.
    fn until(&self, pointer: &str, count: u64) {
        let began = std::time::Instant::now();
        while self
            .run
            .sample()
            .pointer(pointer)
            .is_none_or(|figure| figure != count)
        {
            assert!(
                began.elapsed().as_secs() < 60,
                "{pointer} is not {count}: {}",
                self.run.sample()
            );
            std::thread::yield_now();
        }
    }
}

fn seeded() -> Config {
    Config {
        cases: 200,
        rng_seed: RngSeed::Fixed(3),
        failure_persistence: None,
        ..Config::default()
    }
}

fn runtime() -> tokio::runtime::Runtime {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_time().build().unwrap()
}
