//! Figures that an engine defines.

use flowgauge::{Combine, Run, testing::ManualRun};
use serde_json::json;

#[test]
fn parts_combine_and_are_unknown_without_a_writer() {
    let run = ManualRun::start(Run::builder("gauges")).unwrap();
    let join = run.operator("join");
    let mut rows = [0, 1].map(|worker| join.gauge("rows", worker, Combine::Sum));
    let mut readers = [0, 1].map(|worker| join.gauge("readers", worker, Combine::Highest));
    let gauges = || run.sample()["operators"][0]["gauges"].clone();
    assert_eq!(
        gauges()[0],
        json!({"name": "rows", "value": null, "peak": null})
    );

    rows[0].set(100);
    rows[0].set(30);
    rows[1].set(0);
    readers[0].set(2);
    readers[1].set(3);
    assert_eq!(
        gauges(),
        json!([{"name": "rows", "value": 30, "peak": 100}, {"name": "readers", "value": 3, "peak": 3}])
    );

    drop(rows);
    assert_eq!(
        gauges()[0],
        json!({"name": "rows", "value": null, "peak": 100})
    );

    // A successor takes the row over, so that the peaks of the two do not add up.
    let mut successor = join.gauge("rows", 0, Combine::Sum);
    successor.set(40);
    assert_eq!(
        gauges()[0],
        json!({"name": "rows", "value": 40, "peak": 100})
    );
}
