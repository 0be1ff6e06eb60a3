//! Figures over time: windows, open waits, workers that come and go, and the whole run.

use flowgauge_proto::CpuSample;
use flowgauge_status::State;
use flowgauge_status::testing::{Doing::*, Script};

use crate::shapes::*;

#[test]
fn open_wait_shows_in_every_window() {
    let (mut script, read, _, channel) = pair();
    script.spend(read, &[(Blocked(channel), 1.0)]);
    for second in 1..=60 {
        let snapshot = script.tick(1.0);
        let status = snapshot.status();
        assert_eq!(
            (status.operators[0].blocked, status.links[0].blocked),
            (Some(1.0), Some(1.0))
        );
        assert_eq!(status.links[0].longest_blocked_seconds, Some(second.into()));
        assert_eq!(
            status.operators[0].blocked_waits.unwrap().longest_seconds,
            f64::from(second)
        );
    }
    let snapshot = script.spend(read, &[(Busy, 1.0)]).tick(1.0);
    let link = &snapshot.status().links[0];
    assert_eq!(
        (link.blocked, link.overloaded, link.channels_overloaded),
        (Some(0.0), false, 0)
    );
}

#[test]
fn a_wait_across_two_samples_counts_once() {
    let (mut script, read, _, channel) = pair();
    for (share, seconds) in [(0.6, 3.0), (0.4, 2.0)] {
        let snapshot = script
            .spend(read, &[(Busy, 1.0 - share), (Blocked(channel), share)])
            .tick(5.0);
        let status = snapshot.status();
        assert_near(
            status.links[0].blocked.unwrap() * status.run.window_seconds.unwrap(),
            seconds,
        );
    }
}

#[test]
fn the_window_is_at_most_a_second_or_else_the_interval() {
    for (interval, least, most) in [(0.01, 0.74, 1.0), (0.2501, 0.75, 1.0), (5.0, 5.0, 5.0)] {
        let (mut script, ..) = pair();
        script.info.interval_nanos = (interval * 1e9) as u64;
        script.run_for(5.0);
        for _ in 0..120 {
            let window = script.tick(interval).status().run.window_seconds.unwrap();
            assert!((least..=most).contains(&window), "{window} at {interval}");
        }
    }
}

#[test]
fn an_extra_sample_does_not_shrink_the_window_to_a_sliver() {
    let (mut script, ..) = pair();
    script.info.interval_nanos = 10_000_000_000;
    script.run_for(30.0);
    assert_near(script.tick(0.001).status().run.window_seconds, 10.001);
}

#[test]
fn percentiles_tell_many_short_waits_from_one_long() {
    let (mut script, ..) = pair();
    let waits = &mut script.sample.operators[0].blocked_waits;
    Script::add_lengths(waits, 0.001, 10_000);
    let waits = script.tick(1.0).status().operators[0]
        .blocked_waits
        .unwrap();
    assert_eq!(
        (
            waits.count,
            waits.p99_seconds <= 0.001,
            waits.longest_seconds
        ),
        (10_000, true, 0.001)
    );

    Script::add_lengths(&mut script.sample.operators[0].blocked_waits, 0.1, 500);
    script.sample.workers[1].step_nanos = Some(7_000_000_000);
    let status = after(&mut script, 0.25);
    let waits = status.operators[0].blocked_waits.unwrap();
    for (found, truth) in [
        (waits.p50_seconds, 0.001),
        (waits.p90_seconds, 0.001),
        (waits.p99_seconds, 0.1),
    ] {
        assert!((found / truth - 1.0).abs() <= 0.125, "{found} for {truth}");
    }
    assert_eq!(status.operators[1].steps.unwrap().longest_seconds, 7.0);
    assert_eq!(status.operators[0].steps, None);
}

#[test]
fn the_victim_does_not_look_busy_and_shares_sum_to_one() {
    let (mut script, read, _, channel) = pair();
    let day = [
        (Busy, 0.06),
        (Control, 0.04),
        (Blocked(channel), 0.5),
        (Outside, 0.1),
        (Awaiting, 0.1),
        (Runnable, 0.15),
        (Paused, 0.05),
    ];
    let status = after(script.spend(read, &day), 2.0);
    let read = &status.operators[0];
    let shares = [
        read.busy,
        read.starved,
        read.blocked,
        read.awaiting,
        read.runnable,
        read.paused,
    ];
    shares
        .into_iter()
        .zip([0.1, 0.1, 0.5, 0.1, 0.15, 0.05])
        .for_each(|(share, truth)| assert_near(share, truth));
    assert_near(read.data_seconds, 0.12);
    assert_near(read.control_seconds, 0.08);
    assert_near(read.idle_seconds, 1.8);
}

#[test]
fn a_clock_that_steps_back_adds_nothing() {
    let mut chain = Chain::slow_middle();
    let before = chain.status_after(2.0);
    chain.script.sample.elapsed_nanos -= 1_000_000_000;
    let snapshot = chain.script.tick(0.0);
    assert_eq!(
        (&snapshot.status().run, &snapshot.status().links),
        (&before.run, &before.links)
    );
}

#[test]
fn workers_that_left_leave_totals_and_no_pressure() {
    let mut script = Script::new("ghosts");
    let (read, write) = (script.stage_of("read", 4), script.stage("write"));
    let first = script.connect(read, write, 8);
    for index in 2..4 {
        script.spend(read.only(index), &[(Blocked(first + index), 1.0)]);
        script.sample.workers[index].outputs = ports(50);
    }
    assert!(after(&mut script, 2.0).links[0].overloaded);
    for index in 2..4 {
        script.end_workers(read.only(index), State::Completed);
        let channel = &mut script.sample.channels[first + index];
        (channel.sender_closed, channel.receiver_closed) = (true, true);
    }
    let status = after(&mut script, 0.25);
    let (read, link) = (&status.operators[0], &status.links[0]);
    assert_eq!(
        (read.workers, read.blocked, read.records_out),
        (2, Some(0.0), Some(100))
    );
    assert_eq!(
        (
            link.blocked,
            link.overloaded,
            link.channels,
            link.channels_overloaded
        ),
        (Some(0.0), false, 2, 0)
    );
    assert_eq!(
        script.finish(State::Completed).status().operators[0].workers,
        4
    );
}

#[test]
fn one_wait_on_several_channels_counts_once() {
    let mut script = fan_out([1.0; 4]);
    script.sample.channels[1].blocked_nanos = 800_000_000;
    assert_near(script.tick(1.0).status().links[0].blocked, 0.8);
}

#[test]
fn short_tasks_are_not_completed_between_two_of_them() {
    let mut script = Script::new("tasks");
    let serve = script.stage_of("serve", 2);
    script.tick(0.25);
    script.end_workers(serve, State::Completed);
    script.sample.workers[0].starts = 40;
    let serve = &script.tick(0.75).status().operators[0].clone();
    assert_eq!(
        (serve.state, serve.live_workers, serve.busy),
        (State::Running, 0, Some(1.0))
    );
    assert_eq!((serve.mean_workers, serve.load), (Some(0.5), Some(0.25)));
}

#[test]
fn a_report_has_whole_run_means_and_exact_totals() {
    let mut chain = Chain::slow_middle();
    chain.status_after(1.0);
    chain.pace(&[1.0, 0.1, 0.2, 0.1]);
    assert_eq!(chain.status_after(3.0).links[1].blocked, Some(0.0));
    chain.script.sample.cpu = Some(CpuSample {
        process_nanos: Some(2_000_000_000),
        cores: Some(4.0),
        ..CpuSample::default()
    });
    let snapshot = chain.script.finish(State::Completed);
    let report = snapshot.status();
    assert_near(report.links[1].blocked, 0.225);
    assert_near(report.links[1].utilization, 0.25);
    assert_near(operator(report, "score").busy, 0.4);
    assert_eq!(
        (
            report.run.records,
            report.run.records_per_second,
            report.cpu.used_cores
        ),
        (Some(400), Some(100.0), Some(0.5))
    );
    assert!(
        report
            .operators
            .iter()
            .all(|operator| operator.state == State::Completed)
    );
}

#[test]
fn a_run_shorter_than_a_tick_has_exact_totals() {
    let mut chain = Chain::slow_middle();
    chain.script.sample.set_state(State::Completed.into());
    let snapshot = chain.script.tick(0.03);
    let report = snapshot.status();
    assert_eq!(
        (report.run.records, blame(report)),
        (Some(3), "bottleneck score".into())
    );
    assert_eq!((report.phases.len(), report.hints.len()), (1, 0));
}
