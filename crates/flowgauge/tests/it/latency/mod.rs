//! Queue waits, times per record and stamps, on the manual clock.

mod accuracy;
mod advice;
mod queues;
mod records;

use std::time::Duration;

use flowgauge::testing::ManualRun;
use flowgauge::{Link, Operator, Run};
use serde_json::Value;

/// A run with the operators `read` and `score`.
struct Pipe {
    run: ManualRun,
    read: Operator,
    score: Operator,
}

impl Pipe {
    fn new() -> Self {
        let run = ManualRun::start(Run::builder("latency")).unwrap();
        let (read, score) = (run.operator("read"), run.operator("score"));
        Self { run, read, score }
    }

    fn link(&self) -> Link {
        self.run.link(&self.read, &self.score)
    }

    fn pass(&self, millis: u64) {
        self.run.advance(Duration::from_millis(millis));
    }

    fn queue_wait(&self) -> Value {
        self.run.sample()["links"][0]["queueWait"].take()
    }

    fn report(&self) -> Value {
        self.run.finish();
        self.run.sample()
    }
}

/// Asserts that a time is within the width of a bucket of `millis`.
#[track_caller]
fn assert_near(seconds: &Value, millis: f64) {
    let is_near = |seconds: f64| (seconds * 1e3 - millis).abs() <= 0.035 * millis;
    assert!(
        seconds.as_f64().is_some_and(is_near),
        "{seconds} s is not {millis} ms"
    );
}
