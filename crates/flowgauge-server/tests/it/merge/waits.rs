//! Fields that name operators, channels and pools by their positions in one process.

use flowgauge_proto::{PoolSample, Refusals, Sample, ThreadTimes, Timing, TimingKind, WaitedFor};
use flowgauge_status::{State, input::Distribution, testing::Script};

use super::cluster::{Cluster, Process};

const SECOND: u64 = 1_000_000_000;

/// A process in which `parse` sends to `store`, and waits for it. `order` is how it declares its
/// operators. It has a pool of `threads` for both, and `log` has a thread of its own.
fn process(id: &str, order: &[&str], threads: u32) -> Process {
    let mut script = Script::new("etl");
    let stages: Vec<_> = order.iter().map(|id| script.stage(id)).collect();
    let find = |id| {
        stages
            .get(order.iter().position(|other| *other == id)?)
            .copied()
    };
    let (parse, store, log) = (find("parse").unwrap(), find("store").unwrap(), find("log"));
    if let Some(log) = log {
        script.connect(store, log, 8);
    }
    let channel = script.connect(parse, store, 8) as u32;
    let mut process = Process::new(script, id);
    process.fill = Box::new(move |sample, seconds| {
        let share = |share: f64| (share * seconds * 1e9).round() as u64;
        let row = &mut sample.operators[parse.operator];
        row.waited_for = [store.operator as u32, 99]
            .map(|operator| WaitedFor {
                operator,
                nanos: share(0.25),
            })
            .into();
        row.thread_times = Some(ThreadTimes {
            computing_nanos: share(0.5),
            parked_nanos: share(0.125),
            ..ThreadTimes::default()
        });
        (row.pool, row.thread_ids) = (Some(1), vec![threads]);
        let row = &mut sample.operators[store.operator];
        (row.pool, row.started_by) = (Some(1), Some(parse.operator as u32));
        if let Some(log) = log {
            let row = &mut sample.operators[log.operator];
            (row.pool, row.thread_ids) = (Some(0), vec![77]);
        }
        sample.pools = [1, threads].map(|threads| PoolSample { threads }).into();
        let (refused, dropped) = (
            (100.0 * seconds).round() as u64,
            (10.0 * seconds).round() as u64,
        );
        sample.refusals = vec![Refusals {
            channel,
            refused,
            dropped,
        }];
    });
    process
}

/// The run's operators are `parse`, `store` and `log`, and its last channel is the second process's.
fn cluster() -> Cluster {
    let mut cluster = Cluster::default();
    cluster.start(process("a", &["parse", "store"], 2));
    cluster.start(process("b", &["log", "store", "parse"], 4));
    cluster.run_for(2.0);
    cluster
}

#[test]
fn waits_thread_times_and_refusals_add_up_under_the_positions_of_the_run() {
    let mut cluster = cluster();
    (0..2).for_each(|number| cluster.end(number, State::Completed));
    cluster.run_for(2.0);
    let last = cluster.samples.last().unwrap();
    let parse = &last.operators[0];
    assert_eq!(
        parse.waited_for,
        [WaitedFor {
            operator: 1,
            nanos: SECOND
        }]
    );
    let times = parse.thread_times.unwrap();
    assert_eq!(
        (times.computing_nanos, times.parked_nanos),
        (2 * SECOND, SECOND / 2)
    );
    assert_eq!(last.operators[1].thread_times, None);
    assert_eq!(
        last.refusals,
        [0, 2].map(|channel| Refusals {
            channel,
            refused: 200,
            dropped: 20
        })
    );
    let refused = |sample: &Sample| sample.refusals.iter().map(|row| row.refused).sum::<u64>();
    assert!(cluster.samples.iter().map(refused).is_sorted());
}

#[test]
fn pools_are_joined_and_thread_ids_are_given_for_an_operator_in_one_process() {
    let cluster = cluster();
    let last = cluster.samples.last().unwrap();
    let rows = last.operators.iter();
    let seen: Vec<_> = rows
        .map(|row| (row.pool, row.started_by, &row.thread_ids[..]))
        .collect();
    assert_eq!(
        seen,
        [
            (Some(0), None, &[][..]),
            (Some(0), Some(0), &[]),
            (Some(1), None, &[77])
        ]
    );
    assert_eq!(last.pools, [6, 1].map(|threads| PoolSample { threads }));
}

#[test]
fn timings_are_merged_by_their_weights_and_each_duration_counts_once() {
    let mut cluster = Cluster::default();
    for (order, millis, weight) in [(["parse", "store"], 10, 9), (["store", "parse"], 200, 1)] {
        let mut process = process(order[0], &order, 1);
        let store = u32::from(order[1] == "store");
        process.fill = Box::new(move |sample, seconds| {
            let count = (seconds.min(2.0) * 100.0) as u64;
            let timing = |(kind, position): (TimingKind, u32)| {
                let mut ended = Distribution::new(kind);
                ended.record(millis * 1_000_000, count, count * weight);
                Timing {
                    kind: kind.into(),
                    position,
                    ended: ended.to_proto(),
                    open: None,
                }
            };
            let rows = [
                (TimingKind::Record, store),
                (TimingKind::QueueWait, 0),
                (TimingKind::QueueWait, 99),
                (TimingKind::EndToEnd, 0),
            ];
            sample.timings = rows.map(timing).into();
        });
        cluster.start(process);
    }
    cluster.run_for(3.0);
    let live = cluster.status().clone();
    for status in [live, cluster.finish()] {
        let store = status.operator("store").unwrap();
        assert_eq!(status.operator("parse").unwrap().record_time, None);
        let (wait, time) = (&status.links[0].queue_wait, &store.record_time);
        for figures in [
            status.run.latency.as_ref(),
            wait.as_deref(),
            time.as_deref(),
        ] {
            let figures = figures.unwrap();
            assert_eq!((figures.count, figures.p99_seconds), (400, Some(0.2)));
            super::assert_near(figures.p50_seconds, 0.01, 0.032);
            super::assert_near(figures.mean_seconds, 0.029, 0.032);
        }
    }
}
