//! What the hub keeps.

use flowgauge_server::Hub;

use crate::support::{Run, Served, kinds};

fn empty_run(number: usize) -> Run {
    Run::chain(&format!("run-{number:06}"), &[], 0, |_| {})
}

#[test]
fn a_late_running_does_not_undo_the_end() {
    let (served, mut run, mut twin) = (Served::new(), Run::new("a"), Run::new("a"));
    let earlier = run.tick();
    served.hub.publish(run.complete());
    let mut socket = served.socket("/ws");
    assert!(!kinds(&socket.until("completed")).contains(&"running"));
    served.hub.publish(earlier);
    (0..3).for_each(|_| served.hub.publish(twin.tick()));
    assert_eq!(
        served.get("/api/status").json()["run"]["state"],
        "completed"
    );
    socket.assert_quiet();
}

#[test]
fn an_older_snapshot_does_not_replace_a_newer_one() {
    let (hub, mut run) = (Hub::new(), Run::new("a"));
    let (first, second) = (run.tick(), run.tick());
    hub.publish(second);
    hub.publish(first);
    assert_eq!(hub.snapshots()[0].sequence(), 2);
}

#[test]
fn short_runs_with_no_viewer_leave_memory_flat() {
    let hub = Hub::new();
    hub.publish(Run::new("long").tick());
    let publish = |numbers: std::ops::Range<usize>| {
        numbers.for_each(|number| hub.publish(empty_run(number).complete()));
    };
    publish(0..100);
    let growth = allocation_counter::measure(|| publish(100..100_000)).bytes_current;
    assert!(growth < 4096, "the hub grew by {growth} bytes");

    let kept = hub.snapshots();
    assert_eq!(kept.len(), Hub::ENDED_RUNS_KEPT + 1);
    assert_eq!(kept.first().unwrap().run().id, "run-099999");
    assert_eq!(
        kept.last().unwrap().run().id,
        "long",
        "a live run is never let go"
    );
}

#[test]
fn a_live_run_past_the_limit_shows_when_it_ends() {
    let hub = Hub::new();
    (0..Hub::LIVE_RUNS_KEPT).for_each(|number| hub.publish(empty_run(number).tick()));
    let mut extra = Run::new("extra");
    hub.publish(extra.tick());
    assert_eq!(hub.snapshots().len(), Hub::LIVE_RUNS_KEPT);
    hub.publish(extra.complete());
    assert_eq!(hub.snapshots()[0].run().id, "extra");
}
