//! What is named as the limit of a workflow that flows.

use flowgauge_status::testing::{Doing::*, Script};
use flowgauge_status::{Change, Phase, Rule, State, VerdictKind, forecast};

use crate::shapes::*;

#[test]
fn the_cause_is_named_and_not_its_victims() {
    let status = Chain::slow_middle().status_after(2.0);
    assert_eq!(
        status.verdict.text,
        "score holds the flow back: it is busy 100% of the time while 3 operators wait for it. \
         With 4 workers, expect about 4× the throughput; then score is still the limit."
    );
    let evidence: Vec<_> = status
        .verdict
        .evidence
        .iter()
        .map(|evidence| &*evidence.figure)
        .collect();
    assert_eq!(evidence, ["busy", "blocked", "starved"]);
    assert_eq!(
        blame(&Chain::new(&[("read", 1.0), ("write", 0.2)]).status_after(2.0)),
        "bottleneck read"
    );
}

#[test]
fn a_tie_names_every_operator() {
    let status = Chain::new(&[
        ("read", 0.2),
        ("clean", 1.0),
        ("map", 0.1),
        ("score", 0.98),
        ("write", 0.85),
    ])
    .status_after(2.0);
    assert_eq!(blame(&status), "bottleneck clean score");
}

#[test]
fn a_source_that_waits_is_not_busy_and_gets_no_workers() {
    for busy in [0.2, 0.9] {
        let status = Chain::new(&[("read", 0.01), ("write", busy)]).status_after(2.0);
        assert_eq!(
            (blame(&status), more_workers(&status)),
            ("input-bound read".into(), vec![])
        );
    }
}

#[test]
fn a_hot_worker_is_skew_and_an_even_load_is_not() {
    let status = after(&mut fan_out([1.0, 0.1, 0.1, 0.1]), 2.0);
    assert_eq!(
        (blame(&status), more_workers(&status)),
        ("skew score".into(), vec![])
    );
    assert_eq!(
        blame(&after(&mut fan_out([1.0, 1.0, 0.3, 0.3]), 2.0)),
        "skew score"
    );
    assert_eq!(
        blame(&after(&mut fan_out([1.0, 0.9, 0.95, 0.9]), 2.0)),
        "bottleneck score"
    );
}

#[test]
fn a_link_on_which_both_ends_wait_is_named() {
    for busy in [0.1, 0.5, 0.75] {
        let status = after(&mut long_wire(busy), 2.0);
        assert_eq!(
            (blame(&status), more_workers(&status)),
            ("link-bound read>write".into(), vec![])
        );
    }
}

#[test]
fn a_change_shows_within_a_second_with_nothing_false_between() {
    let paces = [
        ([1.0, 0.25, 0.25, 0.25], "bottleneck read"),
        ([0.2, 0.05, 1.0, 0.05], "bottleneck score"),
        ([0.1; 4], "input-bound read"),
    ];
    for interval in [0.05, 0.25] {
        for ((from, old), (to, new)) in
            [(0, 1), (1, 0), (1, 2), (2, 1), (0, 2), (2, 0)].map(|(a, b)| (paces[a], paces[b]))
        {
            let mut chain = Chain::slow_middle();
            chain.script.info.interval_nanos = (interval * 1e9) as u64;
            chain.pace(&from);
            assert_eq!(blame(&chain.status_after(3.0)), old);
            chain.pace(&to);
            let mut seen = vec![old.to_owned()];
            seen.extend(
                (0..(1.0 / interval) as usize).map(|_| blame(&chain.status_after(interval))),
            );
            seen.dedup();
            assert_eq!(seen, [old, new], "at an interval of {interval}");
        }
    }
}

#[test]
fn a_load_that_hovers_at_a_threshold_does_not_flicker() {
    let mut chain = Chain::slow_middle();
    let mut seen = Vec::new();
    for second in 0..20 {
        chain.pace(&[0.2, 0.1, 1.0, if second % 2 == 0 { 0.97 } else { 0.92 }]);
        seen.extend((0..4).map(|_| blame(&chain.status_after(0.25))));
    }
    seen.dedup();
    assert_eq!(seen, ["bottleneck score write"]);
}

#[test]
fn a_growing_backlog_clears_a_busy_source() {
    for credit in [0, 1_000_000] {
        let mut script = Script::new("backlog");
        let (read, score) = (script.stage("read"), script.stage("score"));
        let channel = script.connect(read, score, credit);
        let status = after(script.flow_unevenly(channel, 300.0, 100.0), 2.0);
        assert_eq!(
            (blame(&status), more_workers(&status)),
            ("bottleneck score".into(), vec![("score", 3)])
        );
    }
}

#[test]
fn a_busy_side_input_is_not_named_where_the_merge_is_full_anyway() {
    let mut script = Script::new("merge");
    let [slow, fast, merge] = ["slow", "fast", "merge"].map(|id| script.stage(id));
    let (side, main) = (
        script.connect(slow, merge, 8),
        script.connect(fast, merge, 8),
    );
    script
        .spend(fast, &[(Blocked(main), 0.8), (Busy, 0.2)])
        .flow(side, 20.0)
        .flow(main, 80.0);
    assert_eq!(blame(&after(&mut script, 2.0)), "bottleneck merge");
}

#[test]
fn a_join_that_waits_for_one_input_points_at_that_one() {
    for (left_wait, expected) in [(0.0, "bottleneck left"), (0.3, "input-bound left")] {
        let mut script = Script::new("zip");
        let [left, right, join] = ["left", "right", "join"].map(|id| script.stage(id));
        let (awaited, full) = (
            script.connect(left, join, 8),
            script.connect(right, join, 8),
        );
        script
            .spend(left, &[(Outside, left_wait), (Busy, 1.0 - left_wait)])
            .flow(awaited, 50.0);
        script
            .spend(right, &[(Busy, 0.1), (Blocked(full), 0.9)])
            .flow(full, 50.0)
            .queue(full, 8);
        script.spend(join, &[(Busy, 0.6), (StarvedOnPort(0), 0.4)]);
        assert_eq!(blame(&after(&mut script, 2.0)), expected);
    }
}

#[test]
fn a_cycle_has_a_limit_too() {
    let mut chain = Chain::slow_middle();
    let back = chain.script.connect(chain.stages[2], chain.stages[1], 0);
    chain.script.flow(back, 50.0);
    let status = chain.status_after(2.0);
    assert_eq!(
        (blame(&status), more_workers(&status)),
        ("bottleneck score".into(), vec![("score", 4)])
    );
}

#[test]
fn each_part_has_its_verdict_and_the_most_severe_leads() {
    let mut script = Chain::new(&[("poll", 0.1), ("store", 0.2)]).script;
    let (read, write) = (script.stage("read"), script.stage("write"));
    let channel = script.connect(read, write, 8);
    script
        .spend(read, &[(Busy, 0.5), (Blocked(channel), 0.5)])
        .flow(channel, 10.0);
    let status = after(&mut script, 2.0);
    let kinds: Vec<_> = status.verdicts.iter().map(|verdict| verdict.kind).collect();
    assert_eq!(
        (kinds, blame(&status)),
        (
            vec![VerdictKind::Bottleneck, VerdictKind::InputBound],
            "bottleneck write".into()
        )
    );
}

#[test]
fn awaiting_is_the_cause_only_when_others_are_blocked_on_it() {
    let mut chain = Chain::slow_middle();
    chain
        .script
        .spend(chain.stages[2], &[(Awaiting, 0.95), (Busy, 0.05)]);
    let status = chain.status_after(2.0);
    assert_eq!(
        (blame(&status), more_workers(&status)),
        ("bottleneck score".into(), vec![("score", 4)])
    );
    assert!(
        status.verdict.text.contains("such as a database"),
        "{}",
        status.verdict.text
    );

    let mut chain = Chain::new(&[("read", 0.1), ("flush", 0.05)]);
    chain
        .script
        .spend(chain.stages[1], &[(Awaiting, 0.95), (Busy, 0.05)]);
    assert_eq!(blame(&chain.status_after(2.0)), "input-bound read");
}

#[test]
fn in_a_fused_chain_the_slow_node_is_named_and_no_link() {
    for credit in [0, 1] {
        let mut script = Script::new("pull");
        let [scan, filter, project] = ["scan", "filter", "project"].map(|id| script.stage(id));
        let (below, above) = (
            script.connect(scan, filter, credit),
            script.connect(filter, project, credit),
        );
        script
            .sample
            .channels
            .iter_mut()
            .for_each(|channel| channel.maximum = 0);
        script
            .spend(scan, &[(Busy, 0.3), (Blocked(below), 0.7)])
            .flow(below, 100.0)
            .flow(above, 100.0);
        script.spend(
            filter,
            &[(Starved(below), 0.3), (Busy, 0.5), (Blocked(above), 0.2)],
        );
        script.spend(project, &[(Starved(above), 0.8), (Busy, 0.2)]);
        share_lanes(&mut script);
        let status = after(&mut script, 2.0);
        assert_eq!(
            (blame(&status), hinted(&status, Rule::IdleHeavy)),
            ("bottleneck filter".into(), vec![])
        );
    }
}

/// Nine operators on two threads with these loads. The sixth takes twice the time of any other.
fn on_two_threads(lanes: [f64; 2]) -> Script {
    let mut script = Script::new("timely");
    let stages: Vec<_> = (0..9)
        .map(|position| script.stage_of(&format!("op{position}"), 2))
        .collect();
    for pair in stages.windows(2) {
        let channel = script.connect(pair[0], pair[1], 0);
        script.flow(channel, 100.0);
    }
    for (position, stage) in stages.iter().enumerate() {
        for (index, load) in lanes.into_iter().enumerate() {
            let busy = load * if position == 5 { 0.2 } else { 0.1 };
            script.spend(
                stage.only(index),
                &[(StarvedOnAny, 1.0 - busy), (Busy, busy)],
            );
        }
    }
    share_lanes(&mut script);
    script
}

#[test]
fn on_shared_threads_the_largest_part_is_named_only_if_a_thread_is_full() {
    let verdict = |lanes| blame(&after(&mut on_two_threads(lanes), 2.0));
    assert_eq!(verdict([0.95, 0.9]), "bottleneck op5");
    assert_eq!(verdict([0.95, 0.1]), "skew op5");
    assert_eq!(verdict([0.3, 0.3]), "input-bound op0");
}

#[test]
fn half_idle_threads_are_input_bound_only_if_they_pause_for_input() {
    let status = |for_input: f64| {
        let mut script = on_two_threads([0.5, 0.5]);
        script.sample.lanes.resize(2, Default::default());
        let mut tick = |quarters: u32| {
            let nanos = for_input * f64::from(quarters) * 0.25e9;
            script.sample.lanes[0].input_wait_nanos = Some(nanos as u64);
            script.tick(0.25).status().clone()
        };
        (1..=8).map(&mut tick).reduce(|_, last| last).unwrap()
    };
    assert_eq!(blame(&status(0.5)), "input-bound op0");
    let taking_turns = status(0.02);
    assert_eq!(blame(&taking_turns), "bottleneck op5");
    let text = &taking_turns.verdict.text;
    assert!(text.ends_with("otherwise wait for each other."), "{text}");
    assert_eq!(more_workers(&taking_turns), []);

    // Input is no limit then, and the half of the time that is spent waiting stays as it is.
    let speedup = |change| forecast(&taking_turns, &change).unwrap().speedup;
    assert_near(speedup(Change::default().faster("op5", 2.0)), 1.0 / 0.95);
    assert_near(speedup(Change::default().workers("op5", 4)), 1.0 / 0.75);
}

#[test]
fn a_scopes_own_work_is_not_skew_since_no_key_spreads_it() {
    let mut script = on_two_threads([0.95, 0.1]);
    script.topology.scopes.push(Default::default());
    let own = &mut script.topology.operators[5];
    (own.scope, own.scope_self) = (Some(0), true);
    let status = after(&mut script, 2.0);
    assert_eq!(
        (blame(&status), hinted(&status, Rule::WorkerSkew)),
        ("bottleneck op5".into(), vec![])
    );
}

#[test]
fn tasks_that_wait_for_a_thread_are_not_given_workers() {
    let mut chain = Chain::new(&[("read", 0.3), ("hash", 1.0)]);
    let channel = chain.channels[0];
    chain.script.spend(
        chain.stages[0],
        &[(Blocked(channel), 0.3), (Runnable, 0.4), (Busy, 0.3)],
    );
    chain.script.spend(
        chain.stages[1],
        &[(Starved(channel), 0.15), (Runnable, 0.15), (Busy, 0.7)],
    );
    let status = chain.status_after(2.0);
    assert_eq!(
        (blame(&status), more_workers(&status)),
        ("bottleneck hash".into(), vec![])
    );
}

#[test]
fn long_steps_taken_in_turn_are_not_skew() {
    let mut script = Script::new("render");
    let (read, render) = (script.stage("read"), script.stage_of("render", 4));
    let first = script.connect(read, render, 8);
    script.spend(read, &[(Busy, 0.01), (Outside, 0.99)]);
    for turn in 0..24 {
        script
            .spend(render, &[(StarvedOnAny, 1.0)])
            .spend(render.only(turn % 4), &[(Busy, 1.0)]);
        script
            .flow(first + turn % 4, 0.5)
            .flow(first + (turn + 3) % 4, 0.0);
        let status = after(&mut script, 2.0);
        Script::add_lengths(&mut script.sample.operators[1].steps, 2.0, 1);
        assert!(
            turn < 4 || blame(&status) == "input-bound read",
            "turn {turn}: {}",
            blame(&status)
        );
    }
}

#[test]
fn operators_without_workers_are_judged_by_their_links() {
    let mut script = Script::new("channels");
    let [produce, consume] = ["produce", "consume"].map(|id| script.stage_of(id, 0));
    let channel = script.connect(produce, consume, 8);
    assert_eq!(
        blame(&after(script.flow(channel, 100.0), 2.0)),
        "none produce"
    );
    assert_eq!(
        blame(&after(script.queue(channel, 8), 2.0)),
        "bottleneck consume"
    );
}

#[test]
fn a_finished_run_lists_its_phases_and_goes_by_the_longest() {
    let mut chain = Chain::slow_middle();
    chain.pace(&[1.0, 0.25, 0.25, 0.25]);
    chain.status_after(2.0);
    chain.pace(&[0.2, 0.05, 1.0, 0.05]);
    chain.status_after(4.0);
    let snapshot = chain.script.finish(State::Completed);
    let report = snapshot.status();
    let [first, second] = &report.phases[..] else {
        panic!("{:?}", report.phases)
    };
    assert_eq!(
        (&*first.operators[0], &*second.operators[0]),
        ("read", "score")
    );
    assert_eq!(
        (first.start_seconds, first.end_seconds, second.end_seconds),
        (0.0, second.start_seconds, 6.0)
    );
    assert!((2.0..=2.5).contains(&second.start_seconds));
    assert!(
        report
            .verdict
            .text
            .starts_with("score held the flow back for 6"),
        "{}",
        report.verdict.text
    );
}

#[test]
fn a_stored_phase_of_skew_needs_workers_to_be_uneven() {
    for (workers, others, is_believed) in [
        (0, 0.1, false),
        (1, 0.1, false),
        (2, 0.5, false),
        (2, 0.1, true),
    ] {
        let mut script = Script::new("stored");
        let score = script.stage_of("score", workers);
        script.spend(score, &[(Paused, 1.0 - others), (Busy, others)]);
        if workers > 0 {
            script.spend(score.only(0), &[(Paused, 0.4), (Busy, 0.6)]);
        }
        script.run_for(2.0);
        script.finish(State::Completed);
        let mut phase = Phase::default();
        (phase.end_seconds, phase.kind) = (2.0, VerdictKind::Skew);
        phase.operators.push("score".into());
        let last = script.sample.clone();
        script.pipeline().restore_phases(vec![phase], &last);
        let report = script.report();
        assert_eq!(
            (
                report.verdict.kind == VerdictKind::Skew,
                hinted(&report, Rule::WorkerSkew).len()
            ),
            (is_believed, usize::from(is_believed)),
            "{:?}",
            report.hints
        );
    }
}

#[test]
fn phases_stay_few_however_long_the_run() {
    let mut chain = Chain::slow_middle();
    for turn in 0..200 {
        chain.pace(if turn % 2 == 0 {
            &[1.0, 0.2, 0.2, 0.2]
        } else {
            &[0.2, 0.2, 1.0, 0.2]
        });
        chain.script.tick(2.0 + f64::from(turn % 5));
    }
    let phases = chain.script.report().phases;
    assert!((32..=64).contains(&phases.len()));
    assert!(
        phases
            .windows(2)
            .all(|pair| pair[0].end_seconds == pair[1].start_seconds
                && pair[0].operators != pair[1].operators)
    );
}

#[test]
fn a_favoured_source_worker_is_skew_only_if_its_consumer_waits_for_it() {
    for (waits, expected) in [(0.0, "bottleneck merge"), (0.6, "skew read")] {
        let mut script = Script::new("favoured");
        let (read, merge) = (script.stage_of("read", 2), script.stage("merge"));
        let first = script.connect(read, merge, 8);
        script.flow(first, 90.0).flow(first + 1, 10.0);
        script.queue(first + 1, 8);
        script.spend(read.only(1), &[(Busy, 0.1), (Blocked(first + 1), 0.9)]);
        script.spend(merge, &[(Starved(first), waits), (Busy, 1.0 - waits)]);
        let status = after(&mut script, 2.0);
        assert_eq!(blame(&status), expected);
        assert_eq!(hinted(&status, Rule::WorkerSkew).is_empty(), waits == 0.0);
    }
}

#[test]
fn waking_on_a_full_machine_is_no_fault_of_a_link() {
    for (idle_nanos, is_named) in [(0, false), (2_000_000_000, true)] {
        let mut script = long_wire(0.3);
        script.sample.channels[0].in_flight = 0;
        script.sample.cpu = Some(flowgauge_proto::CpuSample {
            cores: Some(4.0),
            idle_nanos,
            idle_watched_nanos: 1_000_000_000,
            ..Default::default()
        });
        let verdict = blame(script.tick(1.0).status());
        assert_eq!(verdict == "link-bound read>write", is_named, "{verdict}");
    }
}

#[test]
fn a_healthy_run_stays_input_bound_while_it_drains() {
    let mut chain = Chain::new(&[("read", 0.1), ("score", 0.5)]);
    chain.status_after(3.0);
    chain.script.end_workers(chain.stages[0], State::Completed);
    assert_eq!(blame(&chain.status_after(0.25)), "input-bound read");
}

#[test]
fn a_run_that_ends_at_once_with_nothing_sent_has_no_verdict() {
    let mut chain = Chain::slow_middle();
    chain.rates(&[0.0; 3]).script.advance(0.01);
    assert_eq!(
        blame(chain.script.finish(State::Completed).status()),
        "none"
    );
}

#[test]
fn a_handful_of_records_in_a_brief_run_is_not_skew() {
    let mut script = fan_out([1.0, 0.1, 0.1, 0.1]);
    script.advance(0.1);
    let report = script.finish(State::Completed);
    assert_eq!(blame(report.status()), "bottleneck score");
}

#[test]
fn skew_gives_the_busiest_worker_and_the_mean_as_shares_of_the_same_time() {
    let mut script = Script::new("early-end");
    let (score, write) = (script.stage_of("score", 2), script.stage("write"));
    let channel = script.connect(score, write, 8);
    script
        .spend(score.only(0), &[(Busy, 1.0)])
        .spend(score.only(1), &[(Busy, 1.0)])
        .spend(write, &[(StarvedOnAny, 1.0)])
        .flow(channel, 100.0);
    after(&mut script, 1.0);
    script.end_workers(score.only(1), State::Completed);
    after(&mut script, 9.0);
    let report = script.finish(State::Completed);
    let text = &report.status().verdict.text;
    assert!(
        text.contains("100% of the time, against a mean of 55%"),
        "{text}"
    );
}
