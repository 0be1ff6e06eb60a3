//! What a change is said to gain.

use flowgauge_proto::CpuSample;
use flowgauge_status::testing::{Doing::*, Script};
use flowgauge_status::{
    Change, ForecastError, LimitKind, Parameter, Rule, State, Status, fewest_workers, forecast,
};

use crate::shapes::*;

fn workers(operator: &str, workers: u32) -> Change {
    Change::default().workers(operator, workers)
}

#[track_caller]
fn assert_forecast(status: &Status, change: Change, speedup: f64, limit: LimitKind) {
    let forecast = forecast(status, &change).unwrap();
    assert_near(forecast.speedup, speedup);
    assert_eq!(forecast.limit.kind, limit, "{}", forecast.text);
}

/// The status after a second in which the workers kept these many cores busy, out of `cores`.
fn with_cpu(mut script: Script, used: &[f64], cores: f64) -> Status {
    let nanos = |cores: f64| Some((cores * 1e9) as u64);
    script
        .sample
        .workers
        .iter_mut()
        .zip(used)
        .for_each(|(worker, &used)| worker.cpu_nanos = nanos(used));
    script.sample.cpu = Some(CpuSample {
        process_nanos: nanos(used.iter().sum()),
        cores: Some(cores),
        ..CpuSample::default()
    });
    script.tick(1.0).status().clone()
}

#[test]
fn the_gain_ends_at_the_next_limit() {
    let status = Chain::slow_middle().status_after(2.0);
    assert_forecast(&status, workers("score", 2), 2.0, LimitKind::Work);
    assert_forecast(&status, workers("parse", 4), 1.0, LimitKind::Work);
    assert_forecast(
        &status,
        Change::default().faster("score", 2.0),
        2.0,
        LimitKind::Work,
    );
    assert_forecast(
        &status,
        workers("score", 2).faster("score", 2.0),
        4.0,
        LimitKind::Work,
    );
    assert_eq!(
        forecast(&status, &workers("score", 16)).unwrap().text,
        "With 16 workers for score, expect about 5× the throughput (500 records a second); then read is the limit."
    );
    assert_forecast(
        &after(&mut fan_out([1.0; 4]), 2.0),
        workers("score", 1),
        0.25,
        LimitKind::Work,
    );
}

#[test]
fn a_tie_gains_only_together() {
    let status = Chain::new(&[("read", 0.2), ("clean", 1.0), ("score", 1.0)]).status_after(2.0);
    assert_forecast(&status, workers("score", 4), 1.0, LimitKind::Work);
    assert_forecast(
        &status,
        workers("score", 3).workers("clean", 3),
        3.0,
        LimitKind::Work,
    );
    assert_eq!(more_workers(&status), [("clean", 4)]);
    assert_eq!(
        status.suggestions[0].together_with,
        [("score".into(), 4)].into()
    );
}

#[test]
fn more_workers_lift_neither_input_nor_a_hot_key() {
    let status = Chain::new(&[("read", 0.1), ("write", 0.2)]).status_after(2.0);
    assert_forecast(
        &status,
        workers("write", 4).workers("read", 4),
        1.0,
        LimitKind::Input,
    );
    let status = after(&mut fan_out([1.0, 0.1, 0.1, 0.1]), 2.0);
    assert_forecast(&status, workers("score", 8), 1.0 / 0.95, LimitKind::Skew);
    assert_forecast(
        &status,
        Change::default().faster("score", 2.0),
        2.0,
        LimitKind::Skew,
    );
    assert_forecast(
        &after(&mut long_wire(0.1), 2.0),
        Change::default().faster("write", 2.0),
        1.0,
        LimitKind::Link,
    );
}

#[test]
fn with_no_free_core_no_gain_is_promised_and_it_says_why() {
    let status = with_cpu(Chain::slow_middle().script, &[0.01, 0.01, 0.95, 0.01], 1.0);
    assert_forecast(&status, workers("score", 4), 1.0, LimitKind::Cpu);
    assert_forecast(
        &status,
        Change::default().faster("score", 2.0),
        0.98 / 0.505,
        LimitKind::Cpu,
    );
    assert!(
        status
            .verdict
            .text
            .ends_with("the processor is the limit, with no core to spare."),
        "{}",
        status.verdict.text
    );
    assert_eq!(more_workers(&status), []);
    assert_eq!(
        hints(&status, Rule::LowParallelismHotOp)[0].parameters["advice"],
        Parameter::Text("no-spare-core".into())
    );
}

#[test]
fn free_cores_bound_the_gain_only_of_work_that_computes() {
    let computes = with_cpu(Chain::slow_middle().script, &[0.15, 0.05, 1.0, 0.05], 2.0);
    assert_forecast(&computes, workers("score", 4), 1.6, LimitKind::Cpu);
    assert_eq!(more_workers(&computes), [("score", 2)]);
    let sleeps = with_cpu(Chain::slow_middle().script, &[0.01; 4], 1.0);
    assert_forecast(&sleeps, workers("score", 4), 4.0, LimitKind::Work);
    // Another process takes a part of the only core, and a second worker would not get that back.
    let crowded = with_cpu(Chain::slow_middle().script, &[0.0, 0.0, 0.82, 0.0], 1.0);
    assert_forecast(&crowded, workers("score", 4), 1.0, LimitKind::Cpu);
}

#[test]
fn fused_operators_are_not_forecast_side_by_side() {
    let mut script = Chain::new(&[("scan", 0.25), ("filter", 1.0)]).script;
    let filter = flowgauge_status::testing::Stage {
        operator: 1,
        worker: 1,
        workers: 1,
    };
    script.spend(filter, &[(Starved(0), 0.25), (Busy, 0.75)]);
    share_lanes(&mut script);
    let status = after(&mut script, 2.0);
    assert_forecast(
        &status,
        Change::default().faster("filter", 3.0),
        2.0,
        LimitKind::Threads,
    );
    assert_forecast(&status, workers("filter", 8), 8.0, LimitKind::Threads);
}

#[test]
fn a_source_at_its_own_pace_does_not_hold_back_another() {
    let mut script = Script::new("merge");
    let [ticks, bulk, merge] = ["ticks", "bulk", "merge"].map(|id| script.stage(id));
    let (side, main) = (
        script.connect(ticks, merge, 8),
        script.connect(bulk, merge, 8),
    );
    script
        .spend(ticks, &[(Outside, 0.9), (Busy, 0.1)])
        .flow(side, 20.0);
    script
        .spend(bulk, &[(Blocked(main), 0.75), (Busy, 0.25)])
        .flow(main, 80.0);
    let status = after(&mut script, 2.0);
    assert_forecast(&status, workers("merge", 2), 2.0, LimitKind::Work);
    assert_forecast(&status, workers("merge", 8), 3.4, LimitKind::Work);
}

#[test]
fn a_run_in_phases_gains_only_in_the_phase_that_changes() {
    let mut chain = Chain::new(&[("load", 1.0), ("write", 0.0)]);
    chain.script.tick(10.0);
    chain.pace(&[0.0, 1.0]);
    chain.script.tick(10.0);
    let snapshot = chain.script.finish(State::Completed);
    assert_near(
        forecast(snapshot.status(), &workers("write", 2))
            .unwrap()
            .speedup,
        4.0 / 3.0,
    );
}

/// The report of `read → sort → write`. Each segment lasts for its seconds, and keeps the two
/// operators that work in it busy for these shares.
fn sort_job(intake: (f64, [f64; 2]), output: (f64, [f64; 2])) -> Status {
    let mut script = Script::new("sort");
    let [read, sort, write] = ["read", "sort", "write"].map(|id| script.stage(id));
    let (before, after) = (
        script.connect(read, sort, 8),
        script.connect(sort, write, 8),
    );
    script.spend(write, &[(Starved(after), 1.0)]);
    let segments = [(read, sort, before, intake), (sort, write, after, output)];
    for (sender, receiver, channel, (seconds, [sending, taking])) in segments {
        script
            .spend(
                sender,
                &[(Blocked(channel), 1.0 - sending), (Busy, sending)],
            )
            .spend(
                receiver,
                &[(Starved(channel), 1.0 - taking), (Busy, taking)],
            )
            .flow(channel, 400.0 / seconds)
            .run_for(seconds);
        script
            .flow(channel, 0.0)
            .end_workers(sender, State::Completed);
    }
    Script::add_lengths(&mut script.sample.operators[2].starved_waits, intake.0, 1);
    script.finish(State::Completed).status().clone()
}

#[test]
fn each_side_of_a_sort_has_its_own_next_limit() {
    // Over the whole run, read is busy for only 30% of the time, and write for 40%.
    let status = sort_job((4.0, [0.6, 1.0]), (4.0, [1.0, 0.8]));
    let gain = 8.0 / (4.0 * 0.6 + 4.0 * 0.8);
    assert_forecast(&status, workers("sort", 4), gain, LimitKind::Work);
    let next = forecast(&status, &workers("sort", 4)).unwrap().limit;
    assert_eq!(next.operators, ["write".into()]);
    assert_forecast(&status, workers("write", 4), 1.0, LimitKind::Work);
}

#[test]
fn work_after_a_sort_does_not_hold_up_the_time_before_it() {
    let status = sort_job((6.0, [1.0, 0.1]), (3.0, [0.9, 1.0]));
    let gain = 9.0 / (6.0 / 8.0 + 3.0);
    assert_forecast(&status, workers("read", 8), gain, LimitKind::Work);
    let gain = 9.0 / (6.0 + 3.0 * 0.9);
    assert_forecast(&status, workers("write", 8), gain, LimitKind::Work);
}

#[test]
fn a_sort_that_empties_itself_into_a_long_queue_has_time_to_spare() {
    let mut script = Script::new("sort");
    let [read, sort, score, write] = ["read", "sort", "score", "write"].map(|id| script.stage(id));
    let [first, queue, last] = [(read, sort, 8), (sort, score, 0), (score, write, 8)]
        .map(|(from, to, credit)| script.connect(from, to, credit));
    script
        .spend(sort, &[(Starved(first), 0.75), (Busy, 0.25)])
        .spend(score, &[(Starved(queue), 1.0)])
        .spend(write, &[(Starved(last), 1.0)])
        .flow(first, 100.0)
        .run_for(4.0);
    for waiting in &mut script.sample.operators[2..] {
        Script::add_lengths(&mut waiting.starved_waits, 4.0, 1);
    }
    script
        .end_workers(read, State::Completed)
        .spend(sort, &[(Busy, 1.0)])
        .spend(score, &[(Busy, 1.0)])
        .spend(write, &[(Starved(last), 0.9), (Busy, 0.1)])
        .flow(first, 0.0)
        .flow_unevenly(queue, 200.0, 50.0)
        .flow(last, 50.0)
        .run_for(2.0);
    script.end_workers(sort, State::Completed);
    script.flow_unevenly(queue, 0.0, 50.0).run_for(6.0);
    let report = script.finish(State::Completed);
    // The 8 s of score shrink to the 2 s that the sort takes to send.
    assert_forecast(
        report.status(),
        workers("score", 8),
        12.0 / 6.0,
        LimitKind::Work,
    );
}

#[test]
fn the_fewest_workers_reach_the_target_and_one_less_does_not() {
    let mut chain = Chain::slow_middle();
    let status = chain.status_after(2.0);
    let plan = fewest_workers(&status, 650.0).unwrap();
    assert_eq!(
        plan.change.workers,
        [("read".into(), 2), ("score".into(), 7)].into()
    );
    assert!(plan.records_per_second.unwrap() >= 650.0);
    assert!(
        forecast(&status, &plan.change.workers("score", 6))
            .unwrap()
            .records_per_second
            .unwrap()
            < 650.0
    );
    assert_eq!(
        fewest_workers(&after(&mut fan_out([1.0; 4]), 2.0), 200.0)
            .unwrap()
            .change
            .workers,
        [("score".into(), 2)].into()
    );

    let mut chain = Chain::slow_middle();
    chain.script.topology.operators[0].sequential = true;
    assert_eq!(
        fewest_workers(&chain.status_after(2.0), 650.0)
            .unwrap_err()
            .to_string(),
        "no number of workers reaches that rate: the most is about 500 records a second, since read is the limit"
    );
}

#[test]
fn a_change_that_makes_no_sense_is_refused() {
    let mut chain = Chain::slow_middle();
    chain.script.topology.operators[2].sequential = true;
    let mut status = chain.status_after(2.0);
    let refusal = |status: &Status, change: Change| forecast(status, &change).unwrap_err();
    assert_eq!(
        refusal(&status, workers("scor", 2)).to_string(),
        "the run has no operator \"scor\"; it has read, parse, score, write"
    );
    assert!(matches!(
        refusal(&status, workers("read", 0)),
        ForecastError::NotPositive(_)
    ));
    assert!(matches!(
        refusal(&status, Change::default().faster("read", f64::NAN)),
        ForecastError::NotPositive(_)
    ));
    status.operators.pop();
    assert_eq!(
        refusal(&status, Change::default()),
        ForecastError::BrokenReport
    );
    assert_eq!(
        refusal(&Status::default(), Change::default()),
        ForecastError::TooLittleData
    );
}

#[test]
fn an_operator_that_is_not_parallelizable_gains_nothing_from_workers() {
    let mut chain = Chain::slow_middle();
    chain.script.topology.operators[2].sequential = true;
    let forecast = forecast(&chain.status_after(2.0), &workers("score", 4)).unwrap();
    assert_near(forecast.speedup, 1.0);
    assert!(
        forecast
            .text
            .ends_with("score is not parallelizable, so its workers stay as they are."),
        "{}",
        forecast.text
    );
}

/// `left` is full, and `side` brings as much again: to be paired with it, or from outside to be merged.
fn two_inputs(pairs: bool) -> Status {
    let mut script = Script::new("two inputs");
    let (left, side) = (script.stage("left"), script.stage("side"));
    let both = script.stage("both");
    let (first, second) = (script.connect(left, both, 8), script.connect(side, both, 8));
    script.flow(first, 100.0).flow(second, 100.0);
    if pairs {
        script.queue(second, 8);
        script.spend(side, &[(Busy, 0.8), (Blocked(second), 0.2)]);
        script.spend(both, &[(Busy, 0.1), (Starved(first), 0.9)]);
    } else {
        script.spend(side, &[(Busy, 0.8), (Outside, 0.2)]);
        script.spend(both, &[(Busy, 0.1), (StarvedOnAny, 0.9)]);
    }
    after(&mut script, 2.0)
}

#[test]
fn inputs_that_are_read_in_step_rise_only_with_the_slowest() {
    let paired = forecast(&two_inputs(true), &workers("left", 3)).unwrap();
    assert_near(paired.speedup, 1.25);
    assert_eq!(&*paired.limit.operators[0], "side");
    let merged = forecast(&two_inputs(false), &workers("left", 3)).unwrap();
    assert_near(merged.speedup, 2.0);
}

#[test]
fn cores_that_other_processes_take_hold_back_only_work_that_computes() {
    let on_a_full_machine = |used: f64| {
        let mut script = Chain::slow_middle().script;
        let nanos = Some((used * 1e9) as u64);
        script.sample.workers[2].cpu_nanos = nanos;
        script.sample.cpu = Some(CpuSample {
            process_nanos: nanos,
            cores: Some(8.0),
            idle_nanos: 0,
            idle_watched_nanos: 1_000_000_000,
            quota: None,
        });
        script.tick(1.0).status().clone()
    };
    let computes = on_a_full_machine(0.2);
    assert_forecast(&computes, workers("score", 4), 1.0, LimitKind::Cpu);
    assert!(computes.verdict.text.contains("other processes"));
    let sleeps = on_a_full_machine(0.01);
    assert_forecast(&sleeps, workers("score", 4), 4.0, LimitKind::Work);
}

#[test]
fn an_operator_that_is_nearly_as_busy_is_given_workers_too() {
    let status = Chain::new(&[("read", 0.1), ("parse", 1.0), ("score", 0.9)]).status_after(2.0);
    assert_eq!(blame(&status), "bottleneck parse");
    assert_eq!(more_workers(&status), [("parse", 4)]);
    assert_eq!(
        status.suggestions[0].together_with,
        [("score".into(), 4)].into()
    );
    assert_near(status.suggestions[0].speedup, 4.0);
}

#[test]
fn a_link_is_named_once_as_the_next_limit() {
    let status = after(&mut long_wire(0.1), 2.0);
    let faster = Change::default().faster("write", 2.0);
    assert_eq!(forecast(&status, &faster).unwrap().limit.links.len(), 1);
}

#[test]
fn a_run_gains_nothing_from_more_workers_than_it_had_records() {
    let mut chain = Chain::new(&[("read", 0.01), ("score", 1.0)]);
    chain.rates(&[1.0]).status_after(2.0);
    chain.script.queue(0, 0);
    let report = chain.script.finish(State::Completed);
    let speedup = forecast(report.status(), &workers("score", 8))
        .unwrap()
        .speedup;
    assert_near(speedup, 2.0);
}

#[test]
fn the_start_of_a_source_that_lived_for_a_moment_is_no_shortage_of_threads() {
    let report: Status = serde_json::from_value(serde_json::json!({
        "run": { "state": "completed", "elapsedSeconds": 2.0, "windowSeconds": 2.0 },
        "operators": [
            { "id": "read", "workers": 1, "meanWorkers": 0.0005, "busy": 0.1, "runnable": 0.9, "recordsOut": 4 },
            { "id": "work", "workers": 1, "meanWorkers": 1.0, "busy": 0.999, "runnable": 0.001, "recordsIn": 4, "waitsScale": true },
        ],
        "links": [{ "source": "read", "target": "work", "messages": 4, "records": 4 }],
    }))
    .unwrap();
    assert_forecast(&report, workers("work", 4), 4.0, LimitKind::Work);
}
