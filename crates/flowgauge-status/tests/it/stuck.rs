//! Deadlocks and stalls, and the workflows that only look like them.

use flowgauge_status::testing::{Doing::*, Script};
use flowgauge_status::{Change, ForecastError, State, forecast};

use crate::shapes::*;

/// The join wants its left input, which `read` cannot send while the right branch is full.
fn diamond() -> Script {
    let mut script = Script::new("diamond");
    let [read, left, right, join, write] =
        ["read", "left", "right", "join", "write"].map(|id| script.stage(id));
    let [_, to_right, _, from_right, _] = [
        (read, left),
        (read, right),
        (left, join),
        (right, join),
        (join, write),
    ]
    .map(|(from, to)| script.connect(from, to, 8));
    script
        .spend(read, &[(Blocked(to_right), 1.0)])
        .queue(to_right, 8);
    script
        .spend(right, &[(Blocked(from_right), 1.0)])
        .queue(from_right, 8);
    script
        .spend(left, &[(StarvedOnAny, 1.0)])
        .spend(join, &[(StarvedOnPort(0), 1.0)])
        .spend(write, &[(StarvedOnAny, 1.0)]);
    script
}

/// After a second of flow, `score` does only this, and all wait for it.
fn hang(doing: flowgauge_status::testing::Doing) -> Chain {
    let mut chain = Chain::slow_middle();
    chain.status_after(1.0);
    for (stage, doing) in [Blocked(0), Blocked(1), doing, Starved(2)]
        .into_iter()
        .enumerate()
    {
        chain.script.spend(chain.stages[stage], &[(doing, 1.0)]);
    }
    chain.rates(&[0.0; 3]);
    chain
}

#[test]
fn a_deadlock_shows_its_cycle_and_not_its_victims() {
    let mut script = diamond();
    let status = after(&mut script, 0.75);
    assert_eq!(blame(&status), "deadlock read left right join");
    assert_eq!(
        status.verdict.text,
        "Deadlock: read, left, right and join wait for each other and none can go on. read waits for room at right, \
         right waits for room at join, join waits for input from left, left waits for input from read. \
         To break it, let join take whichever input is ready, or make the queue from right to join large enough \
         for all that it must hold."
    );
    assert_eq!(
        (status.verdict.cycle.len(), status.verdict.links.len()),
        (4, 4)
    );
    let snapshot = script.finish(State::Killed);
    assert_eq!(blame(snapshot.status()), "deadlock read left right join");
    assert!(matches!(
        forecast(snapshot.status(), &Change::default()),
        Err(ForecastError::Stuck(_))
    ));
}

#[test]
fn a_knot_is_no_deadlock_while_anything_could_undo_it() {
    let undo: [fn(&mut Script); 5] = [
        |script| script.sample.channels[2].in_flight = 1,
        |script| script.sample.channels[0].queued = 1,
        |script| script.sample.channels[3].queued = 7,
        |script| script.topology.channels[0].sender_remote = true,
        |script| _ = script.flow(2, 10.0),
    ];
    for (number, undo) in undo.into_iter().enumerate() {
        let mut script = diamond();
        undo(&mut script);
        assert!(
            !blame(&after(&mut script, 2.0)).starts_with("deadlock"),
            "case {number}"
        );
    }
}

#[test]
fn a_deadlock_among_some_workers_is_found() {
    let mut script = Script::new("exchange");
    let (ping, pong) = (script.stage_of("ping", 2), script.stage_of("pong", 2));
    let (there, back) = (script.connect(ping, pong, 1), script.connect(pong, ping, 1));
    script
        .spend(ping.only(0), &[(Blocked(there), 1.0)])
        .queue(there, 1)
        .flow(there + 3, 100.0);
    script
        .spend(pong.only(0), &[(Blocked(back), 1.0)])
        .queue(back, 1);
    assert_eq!(blame(&after(&mut script, 1.0)), "deadlock ping pong");
    // With a queue that any worker may take from, the busy one will make room.
    let mut shared = Script::new("shared");
    let (ping, pong) = (shared.stage("ping"), shared.stage_of("pong", 2));
    let (there, back) = (shared.connect(ping, pong, 1), shared.connect(pong, ping, 1));
    shared.topology.channels[there].target_worker = None;
    shared.spend(ping, &[(Blocked(there), 1.0)]).queue(there, 1);
    shared
        .spend(pong.only(0), &[(Blocked(back), 1.0)])
        .queue(back, 1);
    assert!(!blame(&after(&mut shared, 1.0)).starts_with("deadlock"));
}

#[test]
fn a_hang_is_a_stall_after_three_seconds() {
    for (doing, remedy) in [
        (Busy, "A debugger or a profiler shows where it is."),
        (Awaiting, "give the call a timeout."),
        (Runnable, "give that work a thread of its own."),
    ] {
        let mut chain = hang(doing);
        assert!(!blame(&chain.status_after(2.75)).starts_with("stalled"));
        let status = chain.status_after(0.5);
        assert_eq!(
            (blame(&status), more_workers(&status)),
            ("stalled score".into(), vec![])
        );
        let text = &status.verdict.text;
        let start = "score has made no progress for 3.3 s while 3 operators wait";
        assert!(text.starts_with(start) && text.ends_with(remedy), "{text}");
    }
}

#[test]
fn the_time_before_a_stall_is_a_setting() {
    let mut script = Script::new("patient");
    script.settings.stall_after = std::time::Duration::from_secs(10);
    script.stage("render");
    assert_eq!(blame(&after(&mut script, 9.0)), "bottleneck render");
    assert_eq!(blame(&after(&mut script, 1.0)), "stalled render");
}

#[test]
fn a_hang_behind_an_unbounded_queue_is_a_stall_though_the_source_goes_on() {
    let mut script = Script::new("unbounded");
    let (read, call) = (script.stage("read"), script.stage("call"));
    let channel = script.connect(read, call, 0);
    assert_eq!(
        blame(&after(script.flow_unevenly(channel, 100.0, 0.0), 4.0)),
        "stalled call"
    );
}

#[test]
fn credit_that_never_returns_is_a_stall() {
    let mut script = long_wire(0.0);
    let stages = [0, 1].map(|position| flowgauge_status::testing::Stage {
        operator: position,
        worker: position,
        workers: 1,
    });
    script
        .spend(stages[0], &[(Blocked(0), 1.0)])
        .spend(stages[1], &[(Starved(0), 1.0)])
        .flow(0, 0.0);
    assert_eq!(blame(&after(&mut script, 4.0)), "stalled write");
}

#[test]
fn an_idle_workflow_is_never_stuck() {
    let mut script = Script::new("idle");
    let [read, step, again, flush] = ["read", "step", "again", "flush"].map(|id| script.stage(id));
    for (from, to) in [(read, step), (step, again), (again, step), (again, flush)] {
        script.connect(from, to, 8);
    }
    script
        .spend(read, &[(Outside, 1.0)])
        .spend(step, &[(StarvedOnAny, 1.0)])
        .spend(again, &[(Starved(1), 1.0)]);
    assert_eq!(
        blame(&after(script.spend(flush, &[(Awaiting, 1.0)]), 60.0)),
        "input-bound read"
    );
    script.sample.channels[0].sender_closed = true;
    assert_eq!(
        blame(&after(script.end_workers(read, State::Completed), 60.0)),
        "none"
    );
}

#[test]
fn a_paused_workflow_is_never_stuck_nor_just_after() {
    let mut chain = hang(Paused);
    let status = chain.status_after(10.0);
    assert_eq!(
        (blame(&status), &*status.verdict.text),
        ("none".into(), "score is paused.")
    );

    let mut chain = hang(Busy);
    chain.script.sample.set_state(State::Paused.into());
    assert_eq!(blame(&chain.status_after(10.0)), "none");
    chain.script.sample.set_state(State::Running.into());
    assert_eq!(blame(&chain.status_after(1.0)), "bottleneck score");
}

/// An idle chain in which the engine says that `parse` holds `write` up.
fn held(stuck: bool, seconds: f64, parse_busy: f64) -> Chain {
    let mut chain = Chain::new(&[("read", 0.01), ("parse", parse_busy), ("write", 0.01)]);
    chain.script.sample.holds = vec![flowgauge_proto::Hold {
        text: "parse keeps the watermark at 12:00".into(),
        age_nanos: (seconds * 1e9) as u64,
        stuck,
        cause: Some(1),
        victims: vec![2, 99],
    }];
    chain
}

#[test]
fn a_hold_that_work_waits_for_is_a_stall_with_its_victims_apart() {
    let mut chain = held(true, 9.0, 0.01);
    let status = chain.status_after(10.0);
    assert_eq!(blame(&status), "stalled parse");
    assert_eq!(status.verdict.victims, ["write".into()]);
    assert_eq!(
        status.verdict.text,
        "parse keeps the watermark at 12:00 for 9 s. Only waiting for it: write."
    );
    let report = chain.script.finish(State::Killed);
    assert_eq!(blame(report.status()), "stalled parse");
}

#[test]
fn a_hold_that_is_young_or_idle_or_at_work_is_only_said() {
    for (stuck, seconds, busy) in [(true, 2.0, 0.01), (false, 9.0, 0.01), (true, 9.0, 0.5)] {
        let status = held(stuck, seconds, busy).status_after(10.0);
        assert_eq!(blame(&status), "input-bound read");
        let said = format!("parse keeps the watermark at 12:00 for {seconds} s.");
        assert!(status.verdict.text.ends_with(&said), "{:?}", status.verdict);
    }
}

#[test]
fn a_hold_that_names_no_operator_is_said_once() {
    let mut chain = held(true, 9.0, 0.01);
    chain.script.stage("apart");
    chain.script.sample.holds[0].cause = Some(99);
    let status = chain.status_after(10.0);
    assert_eq!(
        (blame(&status), status.verdicts.len()),
        ("stalled".into(), 1)
    );
}

#[test]
fn an_operator_that_may_hang_is_not_given_workers() {
    let status = hang(Busy).status_after(1.5);
    assert!(more_workers(&status).is_empty());
    assert!(
        status.verdict.text.ends_with("would gain is unknown."),
        "{:?}",
        status.verdict
    );
}
