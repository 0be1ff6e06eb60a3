//! Events on the engine's own bus.

use std::sync::mpsc::{Receiver, channel};
use std::sync::{Arc, Mutex};

use flowgauge::EventKind::{Diagnosis, FlowControl, Gap, OperatorStatistics, RunState, Topology};
use flowgauge::testing::ManualRun;
use flowgauge::{Bus, BusError, Event, EventKind, Run, RunBuilder, Size};
use serde_json::Value;

use crate::manual::{check, millis, second, seconds};

const WHOLE_PICTURE: [EventKind; 5] = [
    Topology,
    OperatorStatistics,
    FlowControl,
    Diagnosis,
    RunState,
];

/// A bus that passes each event on, and then does `after`.
fn bus(
    after: impl Fn(&Event) -> Result<(), BusError> + Send + Sync + 'static,
) -> (Arc<dyn Bus>, Receiver<Event>) {
    let (sender, events) = channel();
    let bus = move |event: &Event| {
        sender.send(event.clone())?;
        after(event)
    };
    (Arc::new(bus), events)
}

fn builder() -> RunBuilder {
    Run::builder("bus")
        .serve(false)
        .record(false)
        .end_timeout(seconds(60))
}

fn kinds(events: &Receiver<Event>, count: usize) -> Vec<EventKind> {
    events
        .iter()
        .take(count)
        .map(|event| event.kind())
        .collect()
}

fn json(event: &Event) -> Value {
    serde_json::from_str(&event.to_json()).unwrap()
}

#[test]
fn final_counts_go_out_before_the_end_and_before_the_drop_returns() {
    let (bus, events) = bus(|_| Ok(()));
    let run = builder().interval(seconds(60)).bus(bus).start().unwrap();
    let id = run.id().to_owned();
    run.operator("read").worker().output(0, Size::records(42));
    drop(run);
    let sent: Vec<Event> = events.try_iter().collect();
    assert!(
        sent.iter()
            .all(|event| event.run_id() == id && !event.to_protobuf().is_empty())
    );
    let [.., statistics, _, _, end] = &sent[..] else {
        panic!("{sent:?}")
    };
    check!(json(statistics)["operatorStatistics"]["operators"], [{ "recordsOut": "42" }]);
    check!(json(end)["runState"], { "state": "STATE_COMPLETED" });
    assert!(
        events.recv().is_err(),
        "the bus is let go with its last run"
    );
}

#[test]
fn the_sampler_sends_samples_by_itself_for_several_runs() {
    let (bus, events) = bus(|_| Ok(()));
    let runs = [(); 2].map(|()| {
        builder()
            .interval(millis(10))
            .bus(Arc::clone(&bus))
            .start()
            .unwrap()
    });
    for run in &runs {
        let samples = events
            .iter()
            .filter(|event| event.run_id() == run.id() && event.kind() == FlowControl);
        assert_eq!(samples.take(3).count(), 3);
    }
    assert_ne!(runs[0].id(), runs[1].id());
}

#[test]
fn a_stuck_bus_holds_up_nobody_and_resumes_with_a_gap_and_the_whole_picture() {
    let (release, gate) = channel::<()>();
    let gate = Mutex::new(gate);
    let (stuck, stuck_events) = bus(move |_| {
        let _ = gate.lock().unwrap().recv();
        Ok(())
    });
    let (healthy, events) = bus(|_| Ok(()));
    let run = ManualRun::start(builder().end_timeout(millis(1)).bus(stuck).bus(healthy)).unwrap();
    second(&run);
    assert_eq!(kinds(&stuck_events, 1), [Topology]);
    assert_eq!(kinds(&events, 5), WHOLE_PICTURE);
    for _ in 0..50 {
        second(&run);
        assert_eq!(kinds(&events, 3), WHOLE_PICTURE[1..4]);
    }
    run.kill();
    assert_eq!(kinds(&events, 9), WHOLE_PICTURE[1..]);

    drop(release);
    assert_eq!(
        kinds(&stuck_events, 99),
        [&WHOLE_PICTURE[1..], &[Gap], &WHOLE_PICTURE].concat()
    );
}

#[test]
fn a_bus_that_failed_gets_the_whole_picture_again() {
    let (failing, events) = bus(|event| {
        if event.kind() == Topology {
            Err("full".into())
        } else {
            Ok(())
        }
    });
    let run = ManualRun::start(builder().bus(failing)).unwrap();
    for _ in 0..3 {
        second(&run);
        assert_eq!(kinds(&events, 5), WHOLE_PICTURE);
    }
}

#[test]
fn a_panicking_bus_is_given_up_and_harms_no_other() {
    let (panicking, panicking_events) = bus(|_| std::panic::resume_unwind(Box::new(())));
    let (healthy, events) = bus(|_| Ok(()));
    let run = ManualRun::start(builder().bus(panicking).bus(healthy)).unwrap();
    second(&run);
    assert_eq!(kinds(&events, 5), WHOLE_PICTURE);
    run.finish();
    check!(run.sample()["run"], { "state": "completed" });
    assert_eq!(kinds(&events, 99), WHOLE_PICTURE[1..]);
    assert_eq!(panicking_events.iter().count(), 3);
}
