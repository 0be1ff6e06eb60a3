//! Who belongs to a run, what a merge refuses, and that nothing makes it panic.

use std::time::Duration;

use fastrand::Rng;
use flowgauge_proto::{Hello, Sample};
use flowgauge_server::merge::{Merge, MergeError};
use flowgauge_status::{Pipeline, Settings, State};

use super::cluster::{Cluster, half};
use super::wild::{wild, wild_sample, wild_topology};

fn hello(id: &str) -> Hello {
    half(id, true, 0, 0.0).0.hello
}

#[test]
fn a_run_admits_those_with_its_name_and_key_that_live_with_it() {
    let mut cluster = Cluster::pair(0, 0.0, 0.0);
    cluster.run_for(1.0);
    let admits = |cluster: &mut Cluster, edit: fn(&mut Hello)| {
        let (mut hello, now) = (hello("c"), cluster.now);
        edit(&mut hello);
        cluster.merge().admits(&hello, now)
    };
    assert!(admits(&mut cluster, |_| {}));
    assert!(!admits(&mut cluster, |hello| hello.run_key = "other".into()));
    assert!(!admits(&mut cluster, |hello| hello
        .run
        .as_mut()
        .unwrap()
        .name = "other".into()));
    // A second run of a process that is in this one.
    assert!(!admits(&mut cluster, |hello| (
        hello.instance,
        hello.process
    ) = ("a".into(), "a".into())));

    // The program that is started after these have died is the next run.
    (0..2).for_each(|number| cluster.kill(number));
    cluster.run_for(1.0);
    assert!(!admits(&mut cluster, |_| {}));
    assert!(admits(&mut cluster, |hello| hello.elapsed_nanos = 1_500_000_000));
}

#[test]
fn a_key_keeps_a_run_together_over_a_restart_of_all() {
    let mut cluster = Cluster::default();
    for id in ["first", "second"] {
        let mut process = half(id, true, 0, 100.0).0;
        process.hello.run_key = "job 7".into();
        cluster.start(process);
        cluster.run_for(1.0);
        cluster.kill(cluster.processes.len() - 1);
        cluster.run_for(5.0);
    }
    assert_eq!(cluster.finish().links[0].records, Some(200));
}

#[test]
fn a_short_run_waits_for_the_other_end_of_its_channels() {
    let mut cluster = Cluster::default();
    cluster.start(half("a", true, 0, 1000.0).0);
    cluster.processes.push(half("b", false, 0, 1000.0).0);
    cluster.run_for(0.02);
    cluster.end(0, State::Completed);
    cluster.processes[1].script.flow(0, 0.0);
    cluster.run_for(0.6);
    cluster.connect(1);
    assert_eq!(cluster.finish().run.records, Some(20));
}

#[test]
fn a_bad_hello_is_refused_by_its_field() {
    type Spoil = fn(&mut Hello);
    let spoils: [(Spoil, &str); 6] = [
        (|hello| hello.run = None, "hello.run.name is required"),
        (
            |hello| hello.run.as_mut().unwrap().id.clear(),
            "hello.run.id is required",
        ),
        (
            |hello| hello.run.as_mut().unwrap().interval_nanos = 250,
            "from 10 ms to 60 s",
        ),
        (|hello| hello.host = "x".repeat(2000), "over 1024 bytes"),
        (
            |hello| hello.elapsed_nanos = 1_790_000_000_000_000_000,
            "count from the start",
        ),
        (
            |hello| hello.settings = r#"{"idleShare": 7}"#.into(),
            "the idle share is 7",
        ),
    ];
    for (spoil, words) in spoils {
        let mut hello = hello("a");
        spoil(&mut hello);
        let error = Merge::new(&hello, Duration::ZERO).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}

#[test]
fn what_is_refused_changes_nothing() {
    let mut cluster = Cluster::pair(0, 100.0, 100.0);
    cluster.run_for(1.0);
    let (process, now) = (&cluster.processes[0], cluster.now);
    let (old, hello) = (process.member.unwrap(), process.hello.clone());
    let (sample, topology) = (
        process.script.sample.clone(),
        process.script.topology.clone(),
    );
    let merge = cluster.merge();

    assert_eq!(merge.push(old, sample.clone(), now), Ok(()));
    let restarted = Sample {
        sequence: 1,
        ..sample.clone()
    };
    assert_eq!(merge.push(old, restarted, now), Err(MergeError::WentBack));
    let mut long = Sample {
        sequence: 1000,
        ..sample.clone()
    };
    long.channels.push(Default::default());
    assert!(
        merge
            .push(old, long, now)
            .unwrap_err()
            .to_string()
            .contains("2 channel rows")
    );
    let mut more = flowgauge_proto::Topology::default();
    more.channels.push(Default::default());
    assert_eq!(merge.extend(old, more.clone(), 0), Err(MergeError::Full));
    more.channels[0].link = 9;
    assert!(
        merge
            .extend(old, more, 1)
            .unwrap_err()
            .to_string()
            .contains("names link 9")
    );

    let new = merge.join(&hello, now).unwrap();
    assert_eq!(merge.push(old, sample, now), Err(MergeError::Superseded));
    let mut other = topology;
    other.operators.swap(0, 1);
    assert_eq!(merge.extend(new, other, 0), Err(MergeError::OtherTopology));
    cluster.connect(0);
    cluster.run_for(1.0);
    assert_eq!(cluster.finish().links[0].records, Some(200));
}

#[test]
fn of_two_processes_with_one_name_the_later_stays() {
    let mut cluster = Cluster::pair(0, 100.0, 100.0);
    cluster.run_for(1.0);
    cluster.start(half("again", true, 0, 100.0).0.named("a"));
    let (first, now) = (&cluster.processes[0], cluster.now);
    let (member, hello) = (first.member.unwrap(), first.hello.clone());
    assert_eq!(
        cluster.merge().push(member, Sample::default(), now),
        Err(MergeError::Replaced)
    );
    assert_eq!(
        cluster.merge().join(&hello, now).unwrap_err(),
        MergeError::Replaced
    );
}

#[test]
fn senseless_processes_cause_no_panic_and_nothing_that_the_fold_refuses() {
    let mut samples = 0;
    for seed in 0..150 {
        let (mut random, mut now) = (Rng::with_seed(seed), Duration::ZERO);
        let mut merge = Merge::new(&hello("0"), now).unwrap();
        let mut fold = Pipeline::new(merge.description().0.clone(), Settings::default());
        let mut members = Vec::new();
        for sequence in 1..30 {
            now += Duration::from_millis([0, 100, 300, 3000][random.usize(..4)]);
            if members.is_empty() || random.u8(..5) == 0 {
                let mut hello = hello(&random.u8(..5).to_string());
                hello.process = ["", "", "a"][random.usize(..3)].into();
                hello.elapsed_nanos = wild(&mut random) % (1 << 58);
                let mut topology = wild_topology(&mut Rng::with_seed(seed + random.u64(..2)));
                for (channel, end) in topology.channels.iter_mut().zip((0..3).cycle()) {
                    (channel.sender_remote, channel.receiver_remote) = (end == 1, end == 2);
                }
                if let Ok(member) = merge.join(&hello, now) {
                    let _ = merge.extend(member, topology.clone(), usize::MAX);
                    members.push((member, topology));
                }
            }
            let (member, topology) = &members[random.usize(..members.len())];
            let mut sample = wild_sample(&mut random, topology);
            (sample.sequence, sample.elapsed_nanos) = (sequence, wild(&mut random) % (1 << 58));
            sample.state = if random.u8(..12) == 0 {
                random.i32(..) % 9
            } else {
                2
            };
            let _ = merge.push(*member, sample, now);
            if random.u8(..6) == 0 {
                merge.leave(*member, now);
            }
            if let Some(merged) = if sequence < 29 {
                merge.poll(now)
            } else {
                merge.close(now)
            } {
                fold.extend(&merged.topology).unwrap();
                fold.push(&merged.sample).unwrap();
                samples += 1;
            }
        }
    }
    assert!(samples > 1000, "{samples}");
}
