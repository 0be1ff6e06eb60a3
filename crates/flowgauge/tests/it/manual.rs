//! What the tests on a manual clock share.

use std::time::Duration;

use flowgauge::testing::ManualRun;
use flowgauge::{Operator, Run};
use serde_json::Value;

pub(crate) fn start() -> ManualRun {
    ManualRun::start(Run::builder("test").interval(seconds(1))).unwrap()
}

/// A run with the operators `up` and `down`.
pub(crate) fn pair() -> (ManualRun, Operator, Operator) {
    let run = start();
    let (up, down) = (run.operator("up"), run.operator("down"));
    (run, up, down)
}

pub(crate) fn seconds(seconds: u64) -> Duration {
    Duration::from_secs(seconds)
}

pub(crate) fn millis(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// Lets a second pass, and takes a sample.
pub(crate) fn second(run: &ManualRun) -> Value {
    run.advance(seconds(1));
    run.sample()
}

/// Asserts each field that `expected` has, numbers to within rounding.
#[track_caller]
pub(crate) fn assert_has(actual: &Value, expected: &Value) {
    fn has(actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            (Value::Object(actual), Value::Object(expected)) => expected
                .iter()
                .all(|(key, expected)| actual.get(key).is_some_and(|actual| has(actual, expected))),
            (Value::Array(actual), Value::Array(expected)) => {
                actual.len() == expected.len()
                    && actual
                        .iter()
                        .zip(expected)
                        .all(|(actual, expected)| has(actual, expected))
            }
            (Value::Number(actual), Value::Number(expected)) => {
                (actual.as_f64().unwrap() - expected.as_f64().unwrap()).abs() < 1e-9
            }
            _ => actual == expected,
        }
    }
    assert!(has(actual, expected), "expected {expected}\nin {actual:#}");
}

macro_rules! check {
    ($actual:expr, $($expected:tt)+) => {
        $crate::manual::assert_has(&$actual, &serde_json::json!($($expected)+))
    };
}
pub(crate) use check;
