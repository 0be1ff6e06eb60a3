//! Many processes, merged and folded as a collector does it.

mod cluster;
mod cores;
mod faults;
mod idle;
mod refusals;
mod union;
mod waits;
#[path = "../../../../flowgauge-status/tests/it/wild.rs"]
mod wild;

use flowgauge_proto::{CpuSample, GaugeSample, Hold, Scope};
use flowgauge_status::{
    State, Status, VerdictKind,
    testing::{Doing::*, Script},
};

use self::cluster::{Cluster, Process, half};

/// Four stages in a row at 100 records a second, of which `score` is always busy.
fn slow_middle() -> Script {
    let mut script = Script::new("chain");
    let [read, parse, score, write] =
        ["read", "parse", "score", "write"].map(|id| script.stage(id));
    let [first, second, third] = [(read, parse), (parse, score), (score, write)]
        .map(|(source, target)| script.connect(source, target, 8));
    script.spend(read, &[(Blocked(first), 0.8), (Busy, 0.2)]);
    script.spend(parse, &[(Blocked(second), 0.9), (Busy, 0.1)]);
    script.spend(score, &[(Busy, 1.0)]);
    script.spend(write, &[(Starved(third), 0.9), (Busy, 0.1)]);
    for (channel, queued) in [(first, 8), (second, 8), (third, 0)] {
        script.flow(channel, 100.0).queue(channel, queued);
    }
    script
}

/// The verdict's kind and the operators that it names, as `bottleneck score`.
fn blame(status: &Status) -> String {
    let verdict = &status.verdict;
    format!("{} {}", verdict.kind, verdict.operators.join(" "))
}

#[track_caller]
fn assert_near(value: Option<f64>, expected: f64, part: f64) {
    assert!(
        value.is_some_and(|value| (value - expected).abs() <= expected * part),
        "{value:?} is not about {expected}"
    );
}

fn warns(status: &Status, words: &str) -> bool {
    status
        .warnings
        .iter()
        .any(|warning| warning.contains(words))
}

#[test]
fn one_process_shows_as_it_does_by_itself() {
    let script = || {
        let mut script = slow_middle();
        Script::add_lengths(&mut script.sample.operators[2].steps, 0.01, 40);
        script
    };
    let (mut alone, mut cluster) = (script(), Cluster::default());
    cluster.start(Process::new(script(), &alone.info.id));
    for _ in 0..12 {
        for _ in 0..24 {
            alone.advance(0.01);
        }
        assert_eq!(cluster.run_for(0.25), [alone.tick(0.01).status().clone()]);
    }
    assert_eq!(blame(cluster.status()), "bottleneck score");
    assert_eq!(&cluster.finish(), alone.finish(State::Completed).status());
}

#[test]
fn the_halves_of_a_channel_make_one() {
    let mut cluster = Cluster::pair(0, 1000.0, 1000.0);
    cluster.run_for(2.0);
    cluster.processes[0].script.flow_unevenly(0, 700.0, 0.0);
    cluster.processes[1].script.flow(0, 0.0);
    cluster.run_for(0.1);
    cluster.processes[0].script.flow(0, 0.0);
    cluster.run_for(1.0);
    let link = &cluster.status().links[0];
    assert_eq!(
        (link.channels, link.records, link.queued),
        (1, Some(2070), Some(70))
    );

    cluster.processes[1].script.sample.channels[0].receiver_closed = true;
    let report = cluster.finish();
    assert_eq!(
        (report.run.state, &report.warnings[..]),
        (State::Completed, &[][..])
    );
    assert_eq!(report.operators[0].records_out, Some(2070));
    assert_eq!(report.operators[1].records_in, Some(2000));
    assert_eq!(
        (report.links[0].queued, report.links[0].discarded),
        (Some(0), Some(70))
    );
}

#[test]
fn rates_do_not_depend_on_when_each_process_samples() {
    let mut cluster = Cluster::pair(0, 1000.0, 1000.0);
    let statuses = cluster.run_for(10.0);
    assert!((38..=41).contains(&statuses.len()), "{}", statuses.len());
    for status in &statuses[1..] {
        assert_near(status.links[0].records_per_second, 1000.0, 0.01);
        assert_near(status.operators[1].records_in_per_second, 1000.0, 0.01);
        assert_near(status.operators[1].busy, 0.5, 0.01);
        // Setting the newest samples against each other would give 120 or 130.
        assert_eq!(status.links[0].queued, None);
    }
}

#[test]
fn a_backlog_shows_once_it_is_larger_than_the_doubt() {
    let mut cluster = Cluster::pair(0, 1000.0, 400.0);
    assert_eq!(cluster.run_for(0.5).last().unwrap().links[0].queued, None);
    cluster.run_for(5.0);
    for status in cluster.run_for(2.0) {
        let queued = status.links[0].queued.map(|queued| queued as f64);
        assert_near(queued, 600.0 * status.run.elapsed_seconds, 0.01);
        assert_near(status.links[0].backlog_growth_per_second, 600.0, 0.02);
    }
}

#[test]
fn a_mean_utilization_that_was_mostly_unknown_is_not_reported() {
    let mut cluster = Cluster::pair(8, 1000.0, 1000.0);
    cluster.run_for(3.0);
    assert_eq!(cluster.finish().links[0].utilization, None);
}

#[test]
fn clocks_need_not_agree() {
    for speed in [0.9995, 1.0005] {
        let mut cluster = Cluster::pair(0, 0.0, 0.0);
        cluster.processes[1].speed = speed;
        cluster.processes[1]
            .script
            .flow_unevenly(0, 0.0, 1000.0 / speed);
        cluster.processes[0].script.flow_unevenly(0, 1000.0, 0.0);
        cluster.run_for(300.0);
        // By now the clocks are 150 ms apart, which must not show as 150 records.
        let row = cluster.samples.last().unwrap().channels[0];
        assert!(row.sent_records.abs_diff(row.taken_records) <= 3, "{row:?}");
        assert_near(
            cluster.status().operators[1].records_in_per_second,
            1000.0,
            0.01,
        );
        assert_eq!(cluster.status().warnings, [""; 0]);
    }
}

#[test]
fn waits_lead_to_a_cause_in_another_process() {
    for (receiver, verdict) in [(Busy, "bottleneck write"), (Starved(0), "link-bound")] {
        let mut cluster = Cluster::default();
        for (sends, doing) in [(true, Blocked(0)), (false, receiver)] {
            let (mut process, stage) = half(&sends.to_string(), sends, 8, 100.0);
            process.script.topology.links[0].acknowledged = true;
            process.script.spend(stage, &[(Busy, 0.1), (doing, 0.9)]);
            cluster.start(process);
        }
        cluster.run_for(2.0);
        assert!(
            blame(cluster.status()).starts_with(verdict),
            "{}",
            blame(cluster.status())
        );
    }
}

#[test]
fn a_deadlock_across_two_processes_is_found() {
    let mut cluster = Cluster::default();
    for own in 0..2 {
        let mut script = Script::new("etl");
        let stages = [0, 1].map(|at| script.stage_of(["ping", "pong"][at], (at == own).into()));
        let out = script.connect(stages[own], stages[1 - own], 2);
        let back = script.connect(stages[1 - own], stages[own], 2);
        for channel in &mut script.topology.channels {
            (channel.source_worker, channel.target_worker) = (Some(0), Some(0));
        }
        script.topology.channels[out].receiver_remote = true;
        script.topology.channels[back].sender_remote = true;
        script.sample.channels[out].sent_messages = 2;
        script.spend(stages[own], &[(Blocked(out), 1.0)]);
        cluster.start(Process::new(script, &own.to_string()));
    }
    cluster.run_for(1.5);
    assert_eq!(cluster.status().verdict.kind, VerdictKind::Deadlock);
    cluster.kill(1);
    cluster.run_for(1.0);
    assert_eq!(cluster.status().verdict.kind, VerdictKind::None);
}

#[test]
fn processes_that_number_their_workers_alike_keep_them_apart() {
    let mut cluster = Cluster::default();
    for (number, host) in ["left", "left", "right"].into_iter().enumerate() {
        let mut script = Script::new("etl");
        // Positions differ from process to process.
        for filler in 0..number {
            script.stage(&format!("own {number} {filler}"));
            script.topology.scopes.push(Scope {
                id: format!("scope {number} {filler}"),
                ..Scope::default()
            });
        }
        let (map, sum) = (script.stage_of("map", 2), script.stage("sum"));
        let channel = script.connect(map, sum, 8);
        script.topology.operators[map.operator].scope = Some(number as u32);
        script.topology.scopes.push(Scope {
            id: "shared".into(),
            ..Scope::default()
        });
        script.flow(channel, 100.0);
        script.spend(map.only(0), &[(Blocked(channel), 1.0)]);
        let row = &mut script.sample.operators[map.operator];
        Script::add_lengths(&mut row.steps, 0.1 / (1 + 50 * number) as f64, 10);
        row.gauges.push(GaugeSample {
            name: "kept".into(),
            worker: Some(1),
            value: Some(7),
            ..GaugeSample::default()
        });
        script.sample.holds.push(Hold {
            text: "map holds the frontier".into(),
            cause: Some(map.operator as u32),
            ..Hold::default()
        });
        script.sample.cpu = Some(CpuSample {
            process_nanos: Some(1_000_000_000),
            cores: Some(4.0),
            ..CpuSample::default()
        });
        let mut process = Process::new(script, &number.to_string());
        process.hello.host = host.into();
        cluster.start(process);
    }
    cluster.run_for(2.0);
    let (snapshot, status) = (cluster.shown.last().unwrap(), cluster.status());
    let map = status.operator("map").unwrap();
    assert_eq!(
        (map.workers, map.records_out, map.scope.as_deref()),
        (6, Some(600), Some("shared"))
    );
    assert_eq!(
        (map.steps.unwrap().count, map.gauges[0].value),
        (30, Some(21))
    );
    assert_eq!(
        (status.cpu.cores, status.cpu.seconds),
        (Some(8.0), Some(3.0))
    );
    let workers = snapshot.workers("map").unwrap();
    let seen = workers
        .iter()
        .map(|row| (row.index, row.waits_on.is_some(), row.gauges.len()));
    assert!(seen.eq((0..6).map(|index| (index, index % 2 == 0, index as usize % 2))));
    let channels = snapshot.channels(&status.links[0].to_ref()).unwrap();
    let mut ends: Vec<_> = channels
        .iter()
        .map(|row| (row.source_worker, row.target_worker))
        .collect();
    ends.sort_unstable();
    assert!(
        ends.into_iter()
            .eq((0..6).map(|index| (Some(index), Some(index / 2))))
    );
    let holds = &cluster.samples.last().unwrap().holds;
    assert_eq!((holds.len(), holds[0].cause), (1, Some(0)));
}

#[test]
fn halves_that_cannot_be_told_apart_have_totals_and_no_queue() {
    let mut cluster = Cluster::default();
    for (number, rate) in [100.0, 300.0, 300.0, 100.0].into_iter().enumerate() {
        cluster.start(half(&number.to_string(), number < 2, 0, rate).0);
    }
    cluster.run_for(1.0);
    let report = cluster.finish();
    let link = &report.links[0];
    assert_eq!(
        (link.channels, link.records, link.queued),
        (2, Some(400), None)
    );
    assert_eq!(report.operators[1].records_in, Some(400));
}

#[test]
fn a_run_ends_as_its_worst_process_did() {
    let mut cluster = Cluster::pair(0, 10.0, 10.0);
    cluster.run_for(1.0);
    cluster.processes[1].script.sample.error = "the disk is full".into();
    cluster.end(1, State::Failed);
    cluster.run_for(1.0);
    let status = cluster.status();
    assert_eq!(
        (status.run.state, status.operators[1].live_workers),
        (State::Running, 0)
    );
    assert!(warns(status, "Process b has ended without completing"));
    let run = cluster.finish().run;
    assert_eq!(run.state, State::Failed);
    assert_eq!(run.error.unwrap(), "process b: the disk is full");
}

#[test]
fn a_paused_process_is_no_stall() {
    let mut cluster = Cluster::pair(0, 0.0, 0.0);
    cluster.processes[1]
        .script
        .sample
        .set_state(State::Paused.into());
    cluster.run_for(1.0);
    let status = cluster.status();
    assert_eq!(
        (status.run.state, status.operators[1].state),
        (State::Running, State::Paused)
    );
    assert_eq!(status.verdict.kind, VerdictKind::None);
    cluster.processes[0]
        .script
        .sample
        .set_state(State::Paused.into());
    cluster.run_for(1.0);
    assert_eq!(cluster.status().run.state, State::Paused);
}
