//! The cores of processes that share machines, or do not.

use flowgauge_proto::{CpuSample, Quota, Sample};
use flowgauge_status::{
    Change, LimitKind, State, Status, forecast,
    testing::{Doing, Script},
};

use super::cluster::{Cluster, Process};

/// A process's machine, affinity, cores, the id of its quota (0 for none), and its idle cores.
type Placed = (&'static str, &'static str, f64, u64, f64);

fn start(processes: &[Placed]) -> Cluster {
    let mut cluster = Cluster::default();
    for (number, &(machine, affinity, cores, id, idle)) in processes.iter().enumerate() {
        let mut script = Script::new("etl");
        script.stage("map");
        let mut process = Process::new(script, &number.to_string());
        (process.hello.machine, process.hello.host) = (machine.into(), format!("pod-{number}"));
        process.fill = Box::new(move |sample, seconds| {
            sample.affinity = affinity.into();
            sample.cpu = Some(CpuSample {
                cores: Some(cores),
                quota: (id != 0).then_some(Quota { id, cores }),
                idle_nanos: (idle * seconds * 1e9) as u64,
                idle_watched_nanos: (seconds * 1e9) as u64,
                process_nanos: None,
            });
        });
        cluster.start(process);
    }
    cluster
}

/// The cores, and the idle cores to a hundredth, after two more seconds.
fn cores_and_idle(cluster: &mut Cluster) -> (Option<f64>, Option<f64>) {
    cluster.run_for(2.0);
    let cpu = &cluster.status().cpu;
    (
        cpu.cores,
        cpu.idle_cores.map(|idle| (idle * 100.0).round() / 100.0),
    )
}

#[test]
fn each_core_of_each_machine_counts_once() {
    #[rustfmt::skip]
    let cases: [(&str, &[Placed], f64, Option<f64>); 11] = [
        ("alone", &[("a", "0-3", 4.0, 0, 1.5)], 4.0, Some(1.5)),
        ("pinned apart", &[("a", "0", 1.0, 0, 0.25), ("a", "1", 1.0, 0, 0.5)], 2.0, Some(0.75)),
        ("the same cores", &[("a", "0-1", 2.0, 0, 0.5), ("a", "0-1", 2.0, 0, 0.5)], 2.0, Some(0.5)),
        ("two machines", &[("a", "0-1", 2.0, 0, 0.5), ("b", "0-1", 2.0, 0, 1.0)], 4.0, Some(1.5)),
        ("one within the other", &[("a", "0-3", 4.0, 0, 2.0), ("a", "2", 1.0, 0, 0.5)], 4.0, Some(2.0)),
        ("in part the same", &[("a", "0-1", 2.0, 0, 1.0), ("a", "1-2", 2.0, 0, 1.0)], 3.0, None),
        ("a quota each", &[("a", "0-7", 1.5, 1, 1.0), ("a", "0-7", 2.0, 2, 1.0)], 3.5, None),
        ("one quota", &[("a", "0-7", 1.5, 1, 1.0), ("a", "0-7", 1.5, 1, 1.0)], 1.5, Some(1.0)),
        ("quotas beyond the cores", &[("a", "0-1", 1.5, 1, 0.0), ("a", "0-1", 1.5, 2, 0.0)], 2.0, None),
        ("a quota beside a pin", &[("a", "0-3", 1.0, 1, 1.0), ("a", "0", 1.0, 0, 0.0)], 2.0, None),
        ("no affinity", &[("a", "", 4.0, 0, 1.0), ("a", "", 4.0, 0, 1.0)], 4.0, Some(1.0)),
    ];
    for (name, processes, cores, idle) in cases {
        assert_eq!(
            cores_and_idle(&mut start(processes)),
            (Some(cores), idle),
            "{name}"
        );
    }
}

#[test]
fn idle_time_goes_on_after_a_process_ends_and_is_unknown_while_one_is_silent() {
    let processes = [("a", "0", 1.0, 0, 0.25), ("b", "0", 1.0, 0, 0.5)];
    let mut cluster = start(&processes);
    cluster.run_for(1.0);
    cluster.end(0, State::Completed);
    assert_eq!(cores_and_idle(&mut cluster).1, Some(0.5));

    let mut cluster = start(&processes);
    cluster.run_for(1.0);
    cluster.processes[0].sends = false;
    cluster.run_for(3.0);
    assert_eq!(cores_and_idle(&mut cluster).1, None);
}

#[test]
fn an_affinity_that_is_no_list_of_cores_is_refused() {
    let mut cluster = start(&[("a", "0", 1.0, 0, 0.0)]);
    let (member, now) = (cluster.processes[0].member.unwrap(), cluster.now);
    for affinity in ["all", "3-1", "0-3,2", "0-4294967295", "0,"] {
        let sample = Sample {
            affinity: affinity.into(),
            ..Sample::default()
        };
        let error = cluster.merge().push(member, sample, now).unwrap_err();
        assert!(error.to_string().contains("sample.affinity"), "{error}");
    }
}

/// One process of `parse -> score`: its machine, its affinity, its cores, and the busy share of each
/// of its workers of the two operators. A busy worker computes, and nothing else runs on the machine.
type Share = (
    &'static str,
    &'static str,
    f64,
    &'static [f64],
    &'static [f64],
);

/// The live status and the report.
fn computing(processes: &[Share]) -> [Status; 2] {
    let mut cluster = Cluster::default();
    for (number, &(machine, affinity, cores, parsing, scoring)) in processes.iter().enumerate() {
        let mut script = Script::new("etl");
        let parse = script.stage_of("parse", parsing.len());
        let score = script.stage_of("score", scoring.len());
        let channel = script.connect(parse, score, 8);
        for declared in &mut script.topology.channels {
            declared.sender_remote = parsing.is_empty();
            declared.receiver_remote = scoring.is_empty();
        }
        let rate = |workers: &[f64]| if workers.is_empty() { 0.0 } else { 100.0 };
        script.flow_unevenly(channel, rate(parsing), rate(scoring));
        let waits = [Doing::Blocked(channel), Doing::Starved(channel)];
        for ((stage, shares), wait) in [(parse, parsing), (score, scoring)].into_iter().zip(waits) {
            for (worker, &busy) in shares.iter().enumerate() {
                script.spend(
                    stage.only(worker),
                    &[(Doing::Busy, busy), (wait, 1.0 - busy)],
                );
            }
        }
        let mut process = Process::new(script, &number.to_string()).named(&format!("p{number}"));
        process.hello.host = machine.into();
        let total = |one: &Share| one.3.iter().chain(one.4).sum::<f64>();
        let neighbours = processes
            .iter()
            .filter(|one| (one.0, one.1) == (machine, affinity));
        let (used, idle) = (
            total(&processes[number]),
            cores - neighbours.map(total).sum::<f64>(),
        );
        process.fill = Box::new(move |sample, seconds| {
            let nanos = |cores: f64| (cores * seconds * 1e9) as u64;
            for (row, &busy) in sample.workers.iter_mut().zip(parsing.iter().chain(scoring)) {
                row.cpu_nanos = Some(nanos(busy));
            }
            sample.affinity = affinity.into();
            sample.cpu = Some(CpuSample {
                cores: Some(cores),
                quota: None,
                idle_nanos: nanos(idle),
                idle_watched_nanos: nanos(1.0),
                process_nanos: Some(nanos(used)),
            });
        });
        cluster.start(process);
    }
    cluster.run_for(4.0);
    [cluster.status().clone(), cluster.finish()]
}

#[test]
fn a_forecast_promises_only_the_cores_where_the_work_is() {
    // The gain from giving `score` 8 workers, and the machine whose cores end it.
    #[rustfmt::skip]
    let cases: [(&str, &[Share], f64, &str); 7] = [
        ("full beside idle", &[("a", "0-7", 8.0, &[0.1], &[]), ("b", "0-1", 2.0, &[], &[1.0, 1.0])], 1.0, "b"),
        ("room for twice", &[("a", "0-7", 8.0, &[0.1], &[]), ("b", "0-3", 4.0, &[], &[1.0, 1.0])], 2.0, "b"),
        ("pinned apart", &[("a", "0-6", 7.0, &[0.1], &[]), ("a", "7", 1.0, &[], &[1.0])], 1.0, "a (process p1)"),
        ("the sender's machine fills", &[("a", "0", 0.5, &[0.2], &[]), ("b", "0-15", 16.0, &[], &[1.0])], 2.5, "a"),
        ("spans full and idle", &[("a", "0-7", 8.0, &[0.05], &[1.0]), ("b", "0", 1.0, &[], &[1.0])], 1.0, "b"),
        ("spans two with room", &[("a", "0-7", 8.0, &[0.05], &[1.0]), ("b", "0-1", 2.0, &[], &[1.0])], 2.0, "b"),
        ("two on one machine", &[("a", "0-7", 8.0, &[0.1], &[]), ("b", "0-2", 3.0, &[], &[1.0]), ("b", "0-2", 3.0, &[], &[1.0])], 1.5, "b"),
    ];
    for (name, processes, gain, machine) in cases {
        for status in computing(processes) {
            let answer = forecast(&status, &Change::default().workers("score", 8)).unwrap();
            let text = format!("{name}: {}", answer.text);
            assert!((answer.speedup / gain - 1.0).abs() < 0.03, "{text}");
            assert_eq!(answer.limit.kind, LimitKind::Cpu, "{text}");
            assert!(
                text.contains(&format!("the processor on {machine} is the limit")),
                "{text}"
            );
            assert!(text.contains("unless work moves"), "{text}");
            assert_eq!(super::blame(&status), "bottleneck score", "{name}");
            assert_eq!(status.suggestions.is_empty(), gain == 1.0, "{name}");
        }
    }
}

#[test]
fn a_full_machine_is_the_verdict_although_no_worker_is_always_busy() {
    let [live, _] = computing(&[
        ("a", "0-7", 8.0, &[0.1], &[]),
        ("b", "0-1", 2.0, &[], &[0.5; 4]),
    ]);
    let verdict = &live.verdict;
    assert_eq!(super::blame(&live), "bottleneck score");
    assert!(verdict.text.contains("no core is free on b"), "{verdict:?}");
    let evidence = verdict.evidence.last().unwrap();
    assert_eq!(evidence.text, "cores in use on b: 2 of 2");
    let machines = live.machines.iter();
    let listed: Vec<_> = machines
        .map(|on| (&*on.name, on.cpu.cores, &on.operators[..]))
        .collect();
    assert_eq!(listed, [("a", Some(8.0), &[0][..]), ("b", Some(2.0), &[1])]);
}

#[test]
fn processes_with_the_same_cores_are_not_listed_as_machines() {
    let [live, _] = computing(&[
        ("a", "0-3", 4.0, &[0.1], &[]),
        ("a", "0-3", 4.0, &[], &[1.0]),
    ]);
    assert_eq!((live.cpu.cores, live.machines), (Some(4.0), Vec::new()));
}
