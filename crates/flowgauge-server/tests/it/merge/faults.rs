//! Processes that come late, go quiet, die and start again, and a collector that does.

use fastrand::Rng;
use flowgauge_status::{Pipeline, Settings, State, Status, VerdictKind, testing::Doing::*};

use super::{
    assert_near,
    cluster::{Cluster, half},
    warns,
};

/// Each rate is unknown or right, and nothing is said to be stuck.
#[track_caller]
fn assert_never_wrong(statuses: &[Status], rate: f64) {
    assert!(!statuses.is_empty());
    for status in statuses {
        for known in [
            status.links[0].records_per_second,
            status.operators[1].records_in_per_second,
        ]
        .into_iter()
        .flatten()
        {
            assert_near(Some(known), rate, 0.03);
        }
        assert!(
            status.verdict.kind > VerdictKind::Stalled,
            "{:?}",
            status.verdict
        );
    }
}

#[test]
fn the_figures_of_a_process_that_has_not_joined_are_unknown() {
    let mut cluster = Cluster::pair(0, 1000.0, 1000.0);
    cluster.disconnect(1);
    cluster.run_for(5.0);
    let status = cluster.status();
    assert_eq!(
        (status.operators[1].records_in, status.operators[1].busy),
        (None, None)
    );
    assert_eq!((status.links[0].queued, status.run.records), (None, None));
    assert!(warns(
        status,
        "No process has reported the other end of 1 channel"
    ));

    // Its 5,000 records arrive at once, and are no rate.
    cluster.connect(1);
    assert_never_wrong(&cluster.run_for(3.0), 1000.0);
    assert_near(
        cluster.status().operators[1].records_in_per_second,
        1000.0,
        0.01,
    );
    let report = cluster.finish();
    assert_eq!((report.run.records, report.warnings.len()), (Some(8000), 0));
}

#[test]
fn a_sender_that_waits_for_a_process_which_has_not_joined_is_no_stall() {
    let mut cluster = Cluster::default();
    let (mut process, read) = half("a", true, 8, 0.0);
    process.script.spend(read, &[(Blocked(0), 1.0)]);
    cluster.start(process);
    assert_never_wrong(&cluster.run_for(8.0), 0.0);

    // With the receiver in the picture, the same wait is one.
    let (mut process, write) = half("b", false, 8, 0.0);
    process.script.spend(write, &[(Awaiting, 1.0)]);
    cluster.start(process);
    cluster.run_for(5.0);
    assert_eq!(cluster.status().verdict.kind, VerdictKind::Stalled);
}

#[test]
fn a_process_whose_samples_are_far_apart_is_not_silent_between_them() {
    let mut cluster = Cluster::pair(0, 1000.0, 1000.0);
    cluster.processes[0].fill =
        Box::new(|sample, seconds| sample.sequence = (seconds / 3.0).round() as u64);
    let mut statuses = Vec::new();
    for _ in 0..8 {
        for (sends, seconds) in [(false, 2.75), (true, 0.25)] {
            cluster.processes[0].sends = sends;
            statuses.extend(cluster.run_for(seconds));
        }
    }
    statuses.retain(|status| status.run.elapsed_seconds > 10.0);
    assert_never_wrong(&statuses, 1000.0);
    assert!(
        !statuses
            .iter()
            .any(|status| warns(status, "has not reported"))
    );
}

#[test]
fn a_process_that_dies_is_silent_and_not_idle() {
    let mut cluster = Cluster::pair(0, 1000.0, 1000.0);
    cluster.run_for(2.0);
    cluster.kill(0);
    assert_never_wrong(&cluster.run_for(6.0), 1000.0);
    let status = cluster.status();
    let (read, link) = (&status.operators[0], &status.links[0]);
    assert_eq!((read.records_out, link.records), (Some(2000), Some(2000)));
    assert_eq!(
        [read.busy, read.records_out_per_second, read.quiet_seconds],
        [None; 3]
    );
    assert_eq!(
        [link.records_per_second, link.blocked, link.pressure],
        [None; 3]
    );
    assert_eq!([link.queued, link.in_flight], [None; 2]);
    assert_near(read.silent_seconds, 6.0, 0.05);
    assert_near(status.operators[1].busy, 0.5, 0.01);
    assert!(
        warns(status, "Process a has not reported for 5.9 s"),
        "{:?}",
        status.warnings
    );
    assert!(status.verdict.text.contains("stopped reporting"));

    let report = cluster.finish();
    assert_eq!(
        (report.run.state, report.links[0].records),
        (State::Interrupted, Some(2000))
    );
    assert!(warns(&report, "Process a stopped reporting"));
}

#[test]
fn the_clock_of_a_run_stands_still_while_nobody_reports() {
    let mut cluster = Cluster::pair(0, 1000.0, 1000.0);
    cluster.run_for(2.0);
    (0..2).for_each(|number| cluster.kill(number));
    cluster.run_for(9.0);
    let status = cluster.status();
    assert_eq!(
        (status.run.state, status.operators[0].busy),
        (State::Running, None)
    );
    assert_near(status.operators[0].silent_seconds, 9.0, 0.05);
    cluster.run_for(1.1);
    let run = &cluster.status().run;
    assert_eq!(run.state, State::Interrupted);
    assert_near(Some(run.elapsed_seconds), 2.0, 0.001);
}

#[test]
fn a_gap_in_one_process_s_reports_loses_no_count() {
    for (breaks, seconds) in [(true, 0.3), (true, 20.0), (false, 1.0), (false, 20.0)] {
        let mut cluster = Cluster::pair(0, 1000.0, 1000.0);
        cluster.run_for(2.0);
        cluster.processes[1].sends = false;
        if breaks {
            cluster.disconnect(1);
        }
        let mut statuses = cluster.run_for(seconds);
        cluster.processes[1].sends = true;
        if breaks {
            cluster.connect(1);
        }
        statuses.extend(cluster.run_for(3.0));
        assert_never_wrong(&statuses, 1000.0);
        assert_near(
            cluster.status().operators[1].records_in_per_second,
            1000.0,
            0.01,
        );
        let report = cluster.finish();
        assert_eq!(report.run.records, Some(5000 + (seconds * 1000.0) as u64));
        assert_eq!(
            (report.run.state, report.warnings.len()),
            (State::Completed, 0)
        );
    }
}

#[test]
fn a_process_whose_clock_stood_still_comes_back() {
    let mut cluster = Cluster::pair(0, 1000.0, 1000.0);
    cluster.run_for(2.0);
    cluster.processes[1].lives = false;
    let mut statuses = cluster.run_for(60.0);
    cluster.processes[1].lives = true;
    statuses.extend(cluster.run_for(3.0));
    assert_never_wrong(&statuses, 1000.0);
    assert_near(
        cluster.status().operators[1].records_in_per_second,
        1000.0,
        0.01,
    );
}

#[test]
fn a_process_that_starts_again_counts_on_from_its_last_report() {
    for (name, pause) in [("a", 0.0), ("a", 4.0), ("", 0.0), ("", 4.0)] {
        let mut cluster = Cluster::default();
        cluster.start(half("first", true, 0, 1000.0).0.named(name));
        cluster.start(half("b", false, 0, 1000.0).0);
        cluster.run_for(2.1);
        cluster.kill(0);
        let mut statuses = cluster.run_for(pause);
        cluster.start(half("second", true, 0, 1000.0).0.named(name));
        statuses.extend(cluster.run_for(3.0));
        assert_never_wrong(&statuses, 1000.0);
        let status = cluster.status();
        assert_near(status.links[0].records_per_second, 1000.0, 0.01);
        assert_eq!(status.operators[0].silent_seconds, None);

        let report = cluster.finish();
        let link = &report.links[0];
        assert_eq!(
            (report.run.state, report.operators[0].workers),
            (State::Completed, 1)
        );
        // Nobody can say how much was on its way when the first one died.
        assert_eq!(
            (link.channels, link.records, link.queued),
            (1, Some(5000), None)
        );
        assert!(warns(&report, "started again"));
    }
}

#[test]
fn a_process_that_was_taken_for_dead_gets_a_place_of_its_own() {
    let mut cluster = Cluster::default();
    cluster.start(half("first", true, 0, 1000.0).0);
    cluster.start(half("b", false, 0, 0.0).0);
    cluster.run_for(2.0);
    cluster.disconnect(0);
    cluster.start(half("second", true, 0, 1000.0).0);
    cluster.run_for(1.0);
    cluster.connect(0);
    cluster.run_for(2.0);
    assert_near(cluster.status().links[0].records_per_second, 2000.0, 0.01);
    let report = cluster.finish();
    assert_eq!(
        (report.operators[0].workers, report.links[0].records),
        (2, Some(8000))
    );
    assert!(!warns(&report, "started again"));
}

#[test]
fn a_collector_that_starts_again_has_the_whole_totals() {
    let mut cluster = Cluster::default();
    cluster.start(half("a", true, 0, 1000.0).0);
    cluster.run_for(30.0);
    cluster.start(half("b", false, 0, 1000.0).0);
    cluster.run_for(30.0);
    cluster.restart_the_collector();
    // The younger process is back first, so the run turns out older than it seemed.
    cluster.connect(1);
    let mut statuses = cluster.run_for(1.0);
    cluster.connect(0);
    statuses.extend(cluster.run_for(3.0));
    assert_never_wrong(&statuses, 1000.0);
    let report = cluster.finish();
    assert_near(Some(report.run.elapsed_seconds), 64.0, 0.001);
    assert_eq!(
        (report.links[0].records, report.run.records),
        (Some(64_000), Some(34_000))
    );
}

#[test]
fn whatever_happens_no_total_falls_and_none_is_counted_twice() {
    for seed in 0..40 {
        let (mut cluster, mut random) = (Cluster::default(), Rng::with_seed(seed));
        cluster.start(half("b", false, 0, 1000.0).0);
        let (mut sender, mut lost) = (1, 0);
        cluster.start(half("0", true, 0, 1000.0).0.named("a"));
        cluster.run_for(0.5);
        for life in 1..20 {
            let process = &mut cluster.processes[sender];
            match (random.u8(..4), process.member) {
                (0, Some(_)) => cluster.disconnect(sender),
                (0, None) => cluster.connect(sender),
                (1, _) => process.sends = !process.sends,
                (2, _) => {
                    (process.lives, sender) = (false, sender + 1);
                    lost += process.script.sample.channels[0].sent_records;
                    cluster.start(half(&life.to_string(), true, 0, 1000.0).0.named("a"));
                }
                _ => {}
            }
            cluster.run_for(f64::from(random.u32(1..300)) / 100.0);
        }
        let sent = lost + cluster.processes[sender].script.sample.channels[0].sent_records;
        for pair in cluster.samples.windows(2) {
            let [before, after] =
                [0, 1].map(|at| (pair[at].channels[0], pair[at].workers[1].times));
            assert!(before.0.sent_records <= after.0.sent_records && after.0.sent_records <= sent);
            assert!(before.1.unwrap().data_nanos <= after.1.unwrap().data_nanos);
        }
        for status in cluster.shown.iter().map(|snapshot| snapshot.status()) {
            assert!(
                status.links[0]
                    .records_per_second
                    .is_none_or(|rate| rate < 1030.0),
                "seed {seed}"
            );
            assert_eq!(
                (status.operators[0].workers, status.links[0].channels),
                (1, 1)
            );
        }
    }
}

#[test]
fn a_replay_knows_what_was_missing() {
    let mut cluster = Cluster::pair(0, 1000.0, 1000.0);
    cluster.run_for(5.0);
    cluster.disconnect(1);
    cluster.run_for(2.0);
    cluster.connect(1);
    cluster.run_for(2.0);
    let mut topology = cluster.processes[0].script.topology.clone();
    topology.channels[0].receiver_remote = false;
    topology
        .workers
        .extend(&cluster.processes[1].script.topology.workers);
    let mut replay = Pipeline::new(cluster.shown[0].run().clone(), Settings::default());
    replay.extend(&topology).unwrap();
    for (number, (sample, live)) in cluster
        .samples
        .iter()
        .zip(&cluster.shown)
        .enumerate()
        .skip(3)
    {
        let replayed = replay.push(sample).unwrap();
        if number > 16 {
            assert_eq!(replayed.status().links, live.status().links);
            assert_eq!(replayed.status().operators, live.status().operators);
        }
    }
}
