//! Figures over the graph: from workers and channels to operators, links, scopes and heat.

use flowgauge_proto::Scope;
use flowgauge_status::Activity;
use flowgauge_status::testing::{Doing::*, Script};

use crate::shapes::*;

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
        (
            first.queued,
            first.backlog_growth_per_second,
            first.records_per_second
        ),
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
            status.run.records_per_second
        ),
        (None, None, None)
    );
    assert_eq!(
        (status.cpu.used_cores, status.operators[1].cpu_cores),
        (None, None)
    );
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
