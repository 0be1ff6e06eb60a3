//! The program's own loggers, and mistakes in the set-up.

use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use serde_json::Value;
use timely::dataflow::InputHandleVec;
use timely::logging::{TimelyEvent, TimelyEventBuilder, TimelyProgressEventBuilder};
use timely::worker::Worker;

use crate::program::{Program, list, operator, pass};

fn send_ten(worker: &mut Worker, name: &str) {
    let mut input = InputHandleVec::new();
    worker.dataflow::<u64, _, _>(|scope| drop(pass(input.to_stream(scope), name, || {})));
    (0..10).for_each(|number| input.send(number));
}

#[track_caller]
fn assert_one_warning(report: &Value, words: &str) {
    let warnings = list(report, "warnings");
    assert!(
        warnings.len() == 1 && warnings[0].as_str().unwrap().contains(words),
        "{warnings:?}"
    );
}

#[test]
fn earlier_loggers_and_tees_all_get_every_event() {
    let counts = Arc::<[AtomicI64; 4]>::default();
    let shared = Arc::clone(&counts);
    let program = Program::start(1, move |worker, computation, _| {
        let count_sent = |slot: usize| {
            let counts = Arc::clone(&shared);
            move |_: &_, events: &mut Option<Vec<(_, TimelyEvent)>>| {
                for (_, event) in events.take().into_iter().flatten() {
                    if let TimelyEvent::Messages(message) = event {
                        counts[slot].fetch_add(
                            message.record_count * i64::from(message.is_send),
                            Ordering::SeqCst,
                        );
                    }
                }
            }
        };
        let counts = Arc::clone(&shared);
        let mut registry = worker.log_register().unwrap();
        registry.insert::<TimelyEventBuilder, _>("timely", count_sent(0));
        registry.insert::<TimelyProgressEventBuilder<u64>, _>(
            "timely/progress/u64",
            move |_, events| {
                counts[3].fetch_add(events.iter().flatten().count() as i64, Ordering::SeqCst);
            },
        );
        drop(registry);
        let _status = computation
            .attach(worker)
            .tee(count_sent(1))
            .tee(count_sent(2));
        send_ten(worker, "Seen");
    });
    let report = program.report();
    let [earlier, first, second, progress] =
        counts.each_ref().map(|count| count.load(Ordering::SeqCst));
    assert_eq!([earlier, first, second], [10; 3]);
    assert!(progress > 0);
    assert_eq!(operator(&report, "Seen")["recordsIn"], 10);
    assert_one_warning(&report, "For the true times");
}

#[test]
fn attaching_too_late_warns_and_shows_the_later_dataflows() {
    let program = Program::start(2, |worker, computation, _| {
        send_ten(worker, "Missed");
        let _status = computation.attach(worker);
        send_ten(worker, "Seen");
    });
    let report = program.report();
    assert_one_warning(&report, "before the first `worker.dataflow`");
    assert!(operator(&report, "Missed").is_null());
    assert_eq!(operator(&report, "Seen")["recordsIn"], 20);
}

#[test]
fn a_logger_that_replaces_ours_is_pointed_out() {
    let program = Program::start(1, |worker, computation, _| {
        let _status = computation.attach(worker);
        worker
            .log_register()
            .unwrap()
            .insert::<TimelyEventBuilder, _>("timely", |_, _| {});
        send_ten(worker, "Missed");
    });
    assert_one_warning(&program.report(), "replaces flowgauge's");
}

#[test]
fn attaching_twice_counts_nothing_twice() {
    let program = Program::start(1, |worker, computation, _| {
        let _status = (computation.attach(worker), computation.attach(worker));
        send_ten(worker, "Seen");
    });
    let report = program.report();
    assert_one_warning(&report, "attached twice");
    assert_eq!(operator(&report, "Seen")["recordsIn"], 10);
}

#[test]
fn forgetting_timestamps_takes_their_loggers_away() {
    let program = Program::start(1, |worker, computation, _| {
        let _status = computation
            .attach(worker)
            .forget_timestamps()
            .timestamp::<u8>();
        let registry = worker.log_register().unwrap();
        let progress: Vec<_> = registry
            .names()
            .filter(|name| name.contains("progress"))
            .collect();
        assert!(
            progress.len() == 2 && progress.contains(&"timely/progress/u8"),
            "{progress:?}"
        );
    });
    assert_eq!(program.report()["run"]["state"], "completed");
}
