//! The ways in which tools of this kind mislead, each with the right value.

use flowgauge_proto::{CpuSample, PortSample, Scope};
use flowgauge_status::testing::{Doing::*, Script, Stage};
use flowgauge_status::{Activity, State};

use crate::shapes::*;

fn pair() -> (Script, Stage, Stage, usize) {
    let mut script = Script::new("pair");
    let (read, write) = (script.stage("read"), script.stage("write"));
    let channel = script.connect(read, write, 8);
    (script, read, write, channel)
}

fn ports(records: u64) -> Vec<PortSample> {
    vec![PortSample {
        records,
        ..Default::default()
    }]
}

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
fn eight_busy_workers_are_a_hundred_percent() {
    let mut script = Script::new("wide");
    script.stage_of("hash", 8);
    let hash = &after(&mut script, 1.0).operators[0];
    assert_eq!(
        (hash.busy, hash.busy_seconds, hash.mean_workers),
        (Some(1.0), Some(8.0), Some(8.0))
    );
}

#[test]
fn the_mean_hides_no_hot_worker_or_channel() {
    let snapshot = fan_out([1.0, 0.1, 0.1, 0.1]).run_for(2.0);
    let (score, link) = (&snapshot.status().operators[1], &snapshot.status().links[0]);
    assert_near(score.busy, 0.325);
    assert_eq!(
        (score.busiest_worker, &score.worker_busy[..]),
        (Some(1.0), &[1.0, 0.1, 0.1, 0.1][..])
    );
    assert_eq!(
        (link.utilization, link.peak_utilization),
        (Some(0.25), Some(1.0))
    );
    assert_eq!(
        (link.channels, link.channels_overloaded, link.overloaded),
        (4, 1, true)
    );
    assert_eq!(
        (link.maximum, link.queued, link.available),
        (Some(32), Some(8), Some(24))
    );

    let channels = snapshot.channels(&link.to_ref()).unwrap();
    assert_eq!(
        (
            channels.len(),
            channels[0].target_worker,
            channels[0].overloaded
        ),
        (4, Some(0), true)
    );
    assert_near(channels[0].blocked, 0.8);
    let workers = snapshot.workers("score").unwrap();
    assert_eq!(
        (workers[3].index, workers[3].activity),
        (3, Some(Activity::Busy))
    );
    assert_near(workers[3].starved, 0.9);
    assert_eq!(snapshot.workers("nobody"), None);
}

#[test]
fn the_payload_does_not_grow_with_workers_yet_shows_the_hot_one() {
    let size_with = |workers: usize| {
        let mut script = Script::new("wide");
        let (read, score) = (
            script.stage_of("read", workers),
            script.stage_of("score", workers),
        );
        let hot = script.connect(read, score, 8) + workers - 3;
        script
            .spend(score, &[(StarvedOnAny, 0.75), (Busy, 0.25)])
            .spend(score.only(workers - 3), &[(Busy, 1.0)]);
        let snapshot = script.queue(hot, 8).run_for(1.0);
        let status = snapshot.status();
        assert!(status.operators[1].worker_busy.contains(&1.0));
        let fullest = snapshot.channels(&status.links[0].to_ref()).unwrap()[0];
        assert_eq!(
            (fullest.target_worker, fullest.utilization),
            (Some(workers as u32 - 3), Some(1.0))
        );
        snapshot.status_json().len() as f64
    };
    assert!(size_with(128) < size_with(16) * 1.05);
}

#[test]
fn scopes_add_up_time_and_not_records() {
    let mut script = Script::new("nested");
    for (id, parent) in [("outer", None), ("inner", Some(0))] {
        script.topology.scopes.push(Scope {
            id: id.into(),
            parent,
            ..Default::default()
        });
    }
    let stages = ["read", "sift", "sum", "write", "outer-self"].map(|id| script.stage(id));
    for (position, rate) in [1000.0, 100.0, 10.0].into_iter().enumerate() {
        let channel = script.connect(stages[position], stages[position + 1], 8);
        script.flow(channel, rate);
    }
    for (position, scope, busy) in [(1, 0, 0.0), (2, 1, 0.9), (4, 0, 0.1)] {
        script.topology.operators[position].scope = Some(scope);
        script.spend(stages[position], &[(Busy, busy), (Runnable, 1.0 - busy)]);
    }
    script.topology.operators[4].scope_self = true;
    let status = after(&mut script, 1.0);
    let [outer, inner] = &status.scopes[..] else {
        panic!()
    };
    assert_eq!(
        (outer.records_in, outer.records_out, outer.operators),
        (Some(1000), Some(10), 2)
    );
    assert_eq!((inner.records_in, inner.records_out), (Some(100), Some(10)));
    assert_near(outer.self_seconds, 0.1);
    assert_near(outer.inclusive_seconds, 1.0);
    assert_near(inner.inclusive_seconds, 0.9);
}

#[test]
fn a_record_sent_on_several_links_counts_once() {
    let sent_with = |ports: [Option<u32>; 2]| {
        let (mut script, read, _, first) = pair();
        let count = script.stage("count");
        let second = script.connect(read, count, 8);
        script
            .topology
            .links
            .iter_mut()
            .zip(ports)
            .for_each(|(link, port)| link.source_port = port);
        after(script.flow(first, 100.0).flow(second, 100.0), 1.0).operators[0].records_out
    };
    assert_eq!(sent_with([Some(0), Some(0)]), Some(100));
    assert_eq!(sent_with([Some(0), Some(1)]), Some(200));
    assert_eq!(sent_with([None, None]), None);
}

#[test]
fn unknown_is_not_painted_cold() {
    let mut chain = Chain::new(&[("scan", 0.5), ("sort", 1.0), ("write", 0.0)]);
    let status = chain.rates(&[1e6, 0.0]).status_after(1.0);
    let sort = operator(&status, "sort");
    assert_eq!(
        (sort.seconds_per_record, sort.heat.throughput),
        (None, None)
    );
    assert_eq!(
        (sort.heat.runtime, sort.heat.imbalance, sort.bytes_in),
        (Some(1.0), Some(1.0), None)
    );
    let scan = operator(&status, "scan");
    assert_eq!(
        (scan.heat.runtime, scan.heat.throughput, scan.heat.imbalance),
        (Some(0.5), Some(1.0), None)
    );
}

#[test]
fn a_relative_scale_invents_no_heat() {
    let mut chain = Chain::new(&[("a", 0.5), ("b", 0.505), ("c", 0.1)]);
    let status = chain.rates(&[1000.0, 999.0]).status_after(2.0);
    assert_near(status.operators[0].heat.runtime, 1.0 / 1.01);
    assert!(status.operators[1].heat.imbalance.unwrap() < 0.02);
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
fn links_with_one_key_fold_and_control_channels_stay_out() {
    let (mut script, read, write, data) = pair();
    let (more, control) = (
        script.connect(read, write, 8),
        script.connect(read, write, 8),
    );
    script
        .topology
        .links
        .iter_mut()
        .for_each(|link| link.port = 0);
    script.topology.links[2].control = true;
    script.sample.channels[control].overloaded = true;
    script
        .flow(data, 10.0)
        .flow(more, 20.0)
        .flow(control, 400.0)
        .queue(control, 8);
    let status = after(&mut script, 1.0);
    let [link] = &status.links[..] else {
        panic!("{:?}", status.links)
    };
    assert_eq!(
        (
            link.channels,
            link.records,
            link.utilization,
            link.overloaded
        ),
        (2, Some(30), Some(0.0), false)
    );

    script.sample.channels[more].overloaded = true;
    let link = &after(&mut script, 1.0).links[0];
    assert_eq!(
        (link.overloaded, link.channels_overloaded, link.pressure),
        (true, 1, Some(1.0))
    );
}

#[test]
fn what_is_not_observed_is_unknown() {
    let mut script = Script::new("blind");
    let stages =
        ["outside", "relay", "far"].map(|id| script.stage_of(id, usize::from(id == "relay")));
    let (unbounded, remote) = (
        script.connect(stages[0], stages[1], 0),
        script.connect(stages[1], stages[2], 8),
    );
    script.topology.channels[remote].receiver_remote = true;
    let status = after(
        script
            .flow_unevenly(unbounded, 30.0, 10.0)
            .flow(remote, 10.0),
        2.0,
    );
    let [first, second] = &status.links[..] else {
        panic!()
    };
    assert_eq!(
        (first.blocked, first.utilization, first.maximum),
        (None, None, None)
    );
    assert_eq!(
        (first.queued, first.backlog_growth, first.rate),
        (Some(40), Some(20.0), Some(30.0))
    );
    assert_eq!(
        (
            second.queued,
            second.utilization,
            second.discarded,
            second.records
        ),
        (None, None, None, Some(20))
    );
    assert_eq!(
        (
            status.operators[0].busy,
            status.operators[2].records_in,
            status.run.throughput
        ),
        (None, None, None)
    );
    assert_eq!(
        (status.cpu.used_cores, status.operators[1].cpu_cores),
        (None, None)
    );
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
            report.run.throughput,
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

#[test]
fn time_is_grouped_by_source_line() {
    let mut chain = Chain::slow_middle();
    for (operator, line) in [(0, 7), (2, 9), (3, 7)] {
        chain.script.topology.operators[operator].location =
            Some(flowgauge_proto::SourceLocation {
                file: "rules.dl".into(),
                line,
                column: operator as u32,
            });
    }
    let lines = chain.status_after(2.0).lines;
    let rows: Vec<_> = lines.iter().map(|row| (row.line, row.operators)).collect();
    assert_eq!(rows, [(Some(9), 1), (Some(7), 2)]);
    assert_near(lines[0].busy_seconds, 2.0);
    assert_near(lines[1].busy_seconds, 0.6);
}
