//! The cores of processes that share machines, or do not.

use flowgauge_proto::{CpuSample, Quota, Sample};
use flowgauge_status::{State, testing::Script};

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
