//! What the fold refuses, and that nothing makes it panic.

use fastrand::Rng;
use flowgauge_proto::{self as proto, RunInfo, Sample, Topology};
use flowgauge_status::{
    Change, Feed, FoldError, Pipeline, Settings, State, Status, VerdictKind, fewest_workers,
    forecast,
};

use crate::shapes::*;
use crate::wild::{wild, wild_sample, wild_topology};

#[test]
fn a_bad_topology_is_refused_whole() {
    let good = Chain::slow_middle().script;
    type Spoil = fn(&mut Topology);
    let spoil: [(Spoil, &str); 5] = [
        (
            |topology| topology.links[2].target = 9,
            "link 2 names operator 9",
        ),
        (
            |topology| topology.channels[0].link = 3,
            "channel 0 names link 3",
        ),
        (
            |topology| topology.workers[1].operator = 4,
            "worker 1 names operator 4",
        ),
        (
            |topology| topology.operators[3].id = "read".into(),
            "two operators have the id \"read\"",
        ),
        (
            |topology| {
                topology.scopes.push(proto::Scope {
                    parent: Some(0),
                    ..Default::default()
                })
            },
            "scope 0 names scope 0",
        ),
    ];
    let mut fold = Pipeline::new(good.info.clone(), Settings::default());
    for (spoil, words) in spoil {
        let mut topology = good.topology.clone();
        spoil(&mut topology);
        let error = fold.extend(&topology).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
    assert!(matches!(
        fold.push(&good.sample),
        Err(FoldError::Rows {
            item: "operator",
            ..
        })
    ));
    fold.extend(&good.topology).unwrap();
    assert_eq!(fold.push(&good.sample).unwrap().status().operators.len(), 4);
}

#[test]
fn a_late_sample_does_not_revive_a_run() {
    let mut script = Chain::slow_middle().script;
    script.run_for(1.0);
    let old = script.sample.clone();
    assert!(matches!(
        script.pipeline().push(&old),
        Err(FoldError::OutOfOrder { .. })
    ));
    script.finish(State::Completed);
    let late = Sample {
        sequence: 99,
        ..old
    };
    assert_eq!(
        script.pipeline().push(&late).unwrap_err(),
        FoldError::Ended(State::Completed)
    );
    assert_eq!(script.interrupt().status().run.state, State::Completed);
}

#[test]
fn an_interrupted_run_has_a_report_whatever_was_declared_last() {
    let mut script = Chain::slow_middle().script;
    script.run_for(2.0);
    let operators = vec![proto::Operator {
        id: "late".into(),
        ..Default::default()
    }];
    script
        .pipeline()
        .extend(&Topology {
            operators,
            ..Default::default()
        })
        .unwrap();
    let snapshot = script.interrupt();
    let report = snapshot.status();
    assert_eq!(
        (report.run.state, report.run.window_seconds),
        (State::Interrupted, Some(2.0))
    );
    assert_eq!(
        (report.operators[0].state, blame(report)),
        (State::Interrupted, "bottleneck score".into())
    );

    let empty =
        Pipeline::new(RunInfo::default(), Settings::default()).interrupt(&Default::default());
    assert_eq!(empty.status().verdict.kind, VerdictKind::None);
}

#[test]
fn a_replay_from_the_middle_gives_the_same_status() {
    let (mut chain, mut random) = (Chain::slow_middle(), Rng::with_seed(3));
    chain.script.info.interval_nanos = 100_000_000;
    let mut seen = Vec::new();
    for _ in 0..190 {
        chain.pace(&[0.2, 0.85 + 0.149 * random.f64(), 1.0, 0.1]);
        let snapshot = chain.script.tick(0.05 + 0.1 * random.f64());
        seen.push((chain.script.sample.clone(), snapshot));
    }
    let memory = chain.script.pipeline().memory().as_nanos() as u64;
    for (last, (sample, live)) in seen.iter().enumerate().skip(100).step_by(7) {
        let first = seen
            .iter()
            .rposition(|(old, _)| old.elapsed_nanos + memory <= sample.elapsed_nanos)
            .unwrap();
        let mut fold = Pipeline::new(chain.script.info.clone(), Settings::default());
        fold.extend(&chain.script.topology).unwrap();
        seen[first..=last]
            .iter()
            .for_each(|(sample, _)| drop(fold.push(sample).unwrap()));
        fold.restore_phases(live.status().phases.clone(), sample);
        let replayed = fold.latest().unwrap();
        assert_eq!(
            (replayed.status(), replayed.sequence()),
            (live.status(), live.sequence())
        );
    }
}

#[test]
fn a_report_with_only_the_first_fields_is_read() {
    let json = r#"{"schemaVersion": 1, "later": {"x": 1},
        "run": {"id": "r", "name": "etl", "elapsedSeconds": 4, "state": "completed", "later": 1},
        "operators": [
            {"id": "read", "workers": 1, "recordsIn": 0, "recordsOut": 400, "busy": 0.2, "starved": 0, "blocked": 0.8, "busiestWorker": 0.2},
            {"id": "score", "workers": 1, "recordsIn": 400, "recordsOut": null, "busy": 1, "starved": 0, "blocked": 0, "busiestWorker": 1}],
        "links": [{"source": "read", "target": "score", "port": 0, "blocked": 0.8, "overloaded": true, "utilization": null}],
        "verdict": {"kind": "of-a-later-version", "operators": [], "links": [], "text": "…"},
        "hints": [{"rule": "LATER_RULE", "operator": "score", "text": "…"}], "suggestions": []}"#;
    let report: Status = serde_json::from_str(json).unwrap();
    assert_eq!(
        (
            report.operators[1].busy_seconds,
            report.operators[1].label()
        ),
        (None, "score")
    );
    assert_near(
        forecast(&report, &Change::default().workers("score", 2))
            .unwrap()
            .speedup,
        2.0,
    );
}

#[test]
fn a_status_survives_json() {
    let status = after(&mut long_wire(0.1), 2.0);
    let json = serde_json::to_string(&status).unwrap();
    assert_eq!(serde_json::from_str::<Status>(&json).unwrap(), status);
}

#[test]
fn senseless_samples_cause_no_panic_and_no_share_out_of_range() {
    for seed in 0..400 {
        let mut random = Rng::with_seed(seed);
        let topology = wild_topology(&mut random);
        let info = RunInfo {
            interval_nanos: wild(&mut random),
            window_nanos: wild(&mut random),
            ..Default::default()
        };
        let (mut fold, mut feed) = (Pipeline::new(info, Settings::default()), Feed::new());
        fold.extend(&topology).unwrap();
        for tick in 1..=4 {
            let mut sample = wild_sample(&mut random, &topology);
            sample.elapsed_nanos = if random.u8(..8) == 0 {
                wild(&mut random)
            } else {
                tick * 400_000_000
            };
            sample.state = if tick == 4 { random.i32(4..8) } else { 2 };
            let mut rows = || vec![wild(&mut random) as u32, wild(&mut random) as u32];
            sample.coverage = (seed % 4 == 0).then(|| proto::Coverage {
                jumped_at_nanos: rows()[0].into(),
                unheard_nanos: u64::MAX,
                unseen_senders: rows(),
                unseen_receivers: rows(),
                silent_senders: rows(),
                silent_receivers: rows(),
                unknown_queues: rows(),
                unnamed_channels: rows(),
                silent_operators: rows(),
            });
            let snapshot = fold.push(&sample).unwrap();
            let status = snapshot.status();
            let operators = status.operators.iter().flat_map(|row| {
                [
                    row.busy,
                    row.starved,
                    row.load,
                    row.heat.runtime,
                    row.heat.imbalance,
                    row.load_with_awaiting,
                    row.parked,
                    row.long_step_share,
                    row.thread_cpu,
                    row.thread_input_wait,
                    Some(row.waits_for.iter().map(|wait| wait.share).sum::<f64>() * (1.0 - 1e-9)),
                    row.busy_parts.as_ref().map(|parts| parts.unknown),
                ]
            });
            let links = status.links.iter().flat_map(|row| {
                [
                    row.blocked,
                    row.starved,
                    row.pressure,
                    row.utilization,
                    row.peak_utilization,
                    row.both_waited,
                    row.receiver_starved,
                ]
            });
            assert!(
                operators
                    .chain(links)
                    .flatten()
                    .all(|share| (0.0..=1.0).contains(&share)),
                "seed {seed}"
            );
            // A number that is not finite would be written as null, and not read back.
            assert_eq!(
                &serde_json::from_slice::<Status>(&snapshot.status_json()).unwrap(),
                status,
                "seed {seed}"
            );
            assert!(
                feed.advance(&snapshot)
                    .iter()
                    .all(|event| !event.protobuf().is_empty())
            );
            assert!(
                status
                    .links
                    .iter()
                    .all(|link| snapshot.channels(&link.to_ref()).is_some())
                    && snapshot.workers("0").is_some()
            );
            for answer in [
                forecast(status, &Change::default().workers("0", 3)),
                fewest_workers(status, 10.0),
            ] {
                assert!(answer.is_err() || answer.is_ok_and(|answer| answer.speedup.is_finite() && answer.speedup >= 0.0), "seed {seed}");
            }
        }
    }
}
