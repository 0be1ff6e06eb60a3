//! Threads that have nothing but a name, on the real clock.

use std::sync::mpsc;
use std::time::Duration;

use flowgauge::Run;
use serde_json::Value;

use super::{millis, operator};

#[test]
fn a_thread_that_counts_nothing_moves_for_as_long_as_it_runs() {
    let run = Run::builder("named")
        .serve(false)
        .record(false)
        .interval(millis(10));
    let run = run.start().unwrap();
    let stops = [("polls", millis(1)), ("hangs", Duration::MAX)].map(|(id, pause)| {
        let (operator, (stop, stopped)) = (run.operator(id), mpsc::channel::<()>());
        std::thread::spawn(move || {
            let _worker = operator.enter();
            while stopped.recv_timeout(pause) == Err(mpsc::RecvTimeoutError::Timeout) {}
        });
        stop
    });
    let is_told_apart = |status: Value| {
        let quiet = |id| operator(&status, id)["quietSeconds"].as_f64();
        status["operators"][1].is_object()
            && quiet("hangs") > Some(0.3)
            && quiet("polls") == Some(0.0)
    };
    let statuses = (0..6000).filter_map(|_| {
        std::thread::sleep(millis(10));
        serde_json::from_str(&run.status_json()?).ok()
    });
    assert!(statuses.into_iter().any(is_told_apart));
    drop(stops);
}
