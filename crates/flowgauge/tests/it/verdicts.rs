//! Thresholds, and verdicts in the host's log.

use std::io;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use flowgauge::testing::ManualRun;
use flowgauge::{Activity, Run, Threshold};

#[derive(Clone, Default)]
struct Captured(Arc<Mutex<Vec<u8>>>);

impl io::Write for Captured {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn each_change_of_verdict_is_logged_once_by_the_engines_thresholds() {
    let log = Captured::default();
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt()
        .with_writer(move || writer.clone())
        .finish();
    let builder = Run::builder("render")
        .threshold(Threshold::StallAfter(Duration::from_secs(5)))
        .end_timeout(Duration::from_secs(60));
    let run = tracing::subscriber::with_default(subscriber, || ManualRun::start(builder).unwrap());
    let mut worker = run.operator("trace").worker();
    worker.set(Activity::DATA);
    let kinds: Vec<_> = (0..8)
        .map(|_| {
            run.advance(Duration::from_secs(1));
            run.sample()["verdict"]["kind"].clone()
        })
        .collect();
    assert!(
        kinds[3] == "bottleneck" && kinds[6] == "stalled",
        "{kinds:?}"
    );
    run.kill();

    let log = String::from_utf8(log.0.lock().unwrap().clone()).unwrap();
    let lines: Vec<_> = log
        .lines()
        .filter(|line| line.contains("verdict"))
        .collect();
    let [first, second] = lines[..] else {
        panic!("{log}")
    };
    assert!(
        first.contains("INFO") && first.contains("trace holds the flow back"),
        "{first}"
    );
    assert!(
        second.contains("WARN") && second.contains("trace has made no progress"),
        "{second}"
    );
}

#[test]
fn a_threshold_out_of_range_is_refused() {
    for (threshold, words) in [
        (
            Threshold::Hot(80.0),
            "the hot threshold is 80, and must be from 0 to 1",
        ),
        (Threshold::SkewRatio(f64::NAN), "the skew ratio is NaN"),
        (Threshold::StallAfter(Duration::ZERO), "must be above 0"),
    ] {
        let error = ManualRun::start(Run::builder("bad").threshold(threshold)).unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}
