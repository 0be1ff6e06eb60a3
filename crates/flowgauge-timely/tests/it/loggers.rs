//! The program's own loggers, and mistakes in the set-up.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};
use std::time::Duration;

use differential_dataflow::input::Input;
use differential_dataflow::logging::DifferentialEventBuilder;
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

#[test]
fn a_differential_logger_may_feed_a_dataflow() {
    for is_tee in [false, true] {
        let program = Program::start(1, move |worker, computation, _| {
            let events = Rc::new(RefCell::new(Some(InputHandleVec::<u64, u64>::new())));
            let fed = Rc::clone(&events);
            let feed = move |_: &_, batch: &mut Option<Vec<_>>| {
                if let (Some(batch), Some(input)) = (batch, &mut *fed.borrow_mut()) {
                    input.send_batch(&mut vec![0; batch.len()]);
                }
            };
            let _status = if is_tee {
                computation.attach(worker).tee_differential(feed)
            } else {
                let mut registry = worker.log_register().unwrap();
                registry.insert::<DifferentialEventBuilder, _>("differential/arrange", feed);
                drop(registry);
                computation.attach(worker)
            };
            worker.dataflow(|scope| {
                let stream = events.borrow_mut().as_mut().unwrap().to_stream(scope);
                pass(stream, "Events", || {});
            });
            let mut numbers = worker.dataflow::<u64, _, _>(|scope| {
                let (input, numbers) = scope.new_collection::<u64, isize>();
                numbers.arrange_by_self();
                input
            });
            numbers.insert(1);
            numbers.advance_to(1);
            numbers.flush();
            (0..3).for_each(|_| _ = worker.step());
            events.take();
        });
        let report = program.report();
        assert_eq!(report["run"]["state"], "completed");
        assert!(operator(&report, "Events")["recordsIn"].as_u64() > Some(0));
        assert_ne!(list(operator(&report, "ArrangeBySelf"), "gauges").len(), 0);
    }
}

/// That is how the reader of a log learns that it has ended.
#[test]
fn removing_a_log_drops_the_programs_logger() {
    fn holding<E>(token: &Rc<()>) -> impl FnMut(&Duration, &mut Option<Vec<E>>) + use<E> {
        let token = Rc::clone(token);
        move |_, _| _ = &token
    }
    let program = Program::start(1, |worker, computation, _| {
        let token = Rc::new(());
        let progress = "timely/progress/u64";
        let mut registry = worker.log_register().unwrap();
        registry.insert::<TimelyProgressEventBuilder<u64>, _>(progress, holding(&token));
        drop(registry);
        let status = computation.attach(worker).tee(holding(&token));
        let _status = status.tee_differential(holding(&token));
        send_ten(worker, "Seen");
        while worker.step() {}
        for log in ["timely", "differential/arrange", progress] {
            let before = Rc::strong_count(&token);
            worker.log_register().unwrap().remove(log);
            assert_eq!(Rc::strong_count(&token), before - 1, "{log}");
        }
    });
    assert_eq!(program.report()["run"]["state"], "completed");
}
