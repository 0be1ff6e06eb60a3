//! An engine that measures as Texera's Amber does: work, idle time, and a flag on each overloaded channel.

use std::time::Duration;

use flowgauge_proto::*;
use flowgauge_server::merge::Merge;
use flowgauge_status::{Pipeline, Status, VerdictKind};

use super::blame;

const MILLISECOND: u64 = 1_000_000;
const NAMES: [&str; 4] = ["scan", "parse", "score", "write"];
const CREDIT: u64 = 16;

/// A chain with one worker at each operator, simulated in milliseconds. A batch that does not fit is
/// stashed, and its sender pauses until it does.
struct Amber {
    /// Each operator's milliseconds for a batch.
    costs: [u64; 4],
    reports_credit: bool,
    /// How many milliseconds lie between the batches that reach `scan`. At 0 it always has one.
    input_gap: u64,
    arrived: u64,
    now: u64,
    work_left: [u64; 4],
    /// The milliseconds for which each worker was really held back.
    blocked: [u64; 4],
    sample: Sample,
    merge: Merge,
    member: flowgauge_server::merge::Member,
    pipeline: Pipeline,
}

impl Amber {
    fn new(costs: [u64; 4], measures_blocked_time: bool) -> Self {
        let run = RunInfo {
            id: "a".into(),
            name: "amber".into(),
            ..Default::default()
        };
        let hello = Hello {
            run: Some(run),
            measures_blocked_time,
            ..Default::default()
        };
        let topology = Topology {
            operators: NAMES
                .map(|id| Operator {
                    id: id.into(),
                    ..Default::default()
                })
                .into(),
            workers: (0..4)
                .map(|operator| Worker { operator, index: 0 })
                .collect(),
            links: (0..3)
                .map(|source| Link {
                    source,
                    target: source + 1,
                    acknowledged: true,
                    ..Default::default()
                })
                .collect(),
            channels: (0..3)
                .map(|link| Channel {
                    link,
                    source_worker: Some(0),
                    target_worker: Some(0),
                    ..Default::default()
                })
                .collect(),
            ..Default::default()
        };
        let mut merge = Merge::new(&hello, Duration::ZERO).unwrap();
        let member = merge.join(&hello, Duration::ZERO).unwrap();
        merge.extend(member, topology, usize::MAX).unwrap();
        let (info, settings) = merge.description();
        Self {
            costs,
            reports_credit: true,
            input_gap: 0,
            arrived: 0,
            now: 0,
            work_left: [0; 4],
            blocked: [0; 4],
            sample: Sample {
                state: State::Running.into(),
                workers: vec![
                    WorkerSample {
                        state: State::Running.into(),
                        ..Default::default()
                    };
                    4
                ],
                channels: vec![
                    ChannelSample {
                        maximum: CREDIT,
                        ..Default::default()
                    };
                    3
                ],
                ..Default::default()
            },
            pipeline: Pipeline::new(info.clone(), settings.clone()),
            merge,
            member,
        }
    }

    fn step(&mut self, stage: usize) {
        let is_paused = self.sample.state() == State::Paused;
        let channels = &mut self.sample.channels;
        if let Some(output) = channels
            .get_mut(stage)
            .filter(|row| row.overloaded && row.queued < CREDIT)
        {
            output.overloaded = false;
            output.queued += 1;
            output.sent_messages += 1;
            output.sent_records += 1;
        }
        let is_held = channels.get(stage).is_some_and(|row| row.overloaded);
        if self.work_left[stage] == 0 && !is_held && !is_paused {
            let input = stage.checked_sub(1).map(|before| &mut channels[before]);
            let has_batch = match input {
                None => self.input_gap == 0 || std::mem::take(&mut self.arrived) > 0,
                Some(input) if input.queued > 0 => {
                    input.queued -= 1;
                    input.taken_messages += 1;
                    input.taken_records += 1;
                    true
                }
                Some(_) => false,
            };
            self.work_left[stage] = if has_batch { self.costs[stage] } else { 0 };
        }
        let times = self.sample.workers[stage].times.get_or_insert_default();
        if self.work_left[stage] == 0 || is_paused {
            times.starved_any_nanos += MILLISECOND;
            self.blocked[stage] += u64::from(is_held);
            return;
        }
        times.data_nanos += MILLISECOND;
        self.work_left[stage] -= 1;
        if let Some(output) = channels
            .get_mut(stage)
            .filter(|_| self.work_left[stage] == 0)
        {
            if output.queued < CREDIT {
                output.queued += 1;
                output.sent_messages += 1;
                output.sent_records += 1;
            } else {
                output.overloaded = true;
            }
        }
    }

    /// The statuses of the next `seconds`.
    fn run_for(&mut self, seconds: u64) -> Vec<Status> {
        let mut statuses = Vec::new();
        for _ in 0..seconds * 1000 {
            self.now += 1;
            self.arrived += u64::from(self.now.is_multiple_of(self.input_gap));
            (0..4).rev().for_each(|stage| self.step(stage));
            let now = Duration::from_millis(self.now);
            if self.now.is_multiple_of(250) {
                self.sample.sequence += 1;
                self.sample.elapsed_nanos = self.now * MILLISECOND;
                let mut sample = self.sample.clone();
                for row in sample.channels.iter_mut().filter(|_| !self.reports_credit) {
                    (row.maximum, row.queued) = (0, 0);
                }
                self.merge.push(self.member, sample, now).unwrap();
            }
            if let Some(merged) = self.merge.poll(now) {
                self.pipeline.extend(&merged.topology).unwrap();
                statuses.push(self.pipeline.push(&merged.sample).unwrap().status().clone());
            }
        }
        statuses
    }
}

#[test]
fn idle_time_behind_a_flag_is_blocked_so_the_slow_operator_is_named_with_its_remedy() {
    // In the second, `scan` is caught at work, with its flag down, in over half of the samples.
    for (costs, workers, speedup) in [([3, 2, 13, 1], 4, 4.0), ([7, 2, 13, 1], 2, 13.0 / 7.0)] {
        for reports_credit in [true, false] {
            let mut amber = Amber {
                reports_credit,
                ..Amber::new(costs, false)
            };
            amber.run_for(3);
            for status in amber.run_for(17) {
                assert_eq!(
                    blame(&status),
                    "bottleneck score",
                    "{}",
                    status.verdict.text
                );
            }
            let report = amber.pipeline.report(amber.merge.sample());
            assert_eq!(blame(&report), "bottleneck score");
            for (operator, blocked) in report.operators.iter().zip(amber.blocked) {
                let error = operator.blocked.unwrap() - blocked as f64 / amber.now as f64;
                assert!(error.abs() < 0.03, "{}: {error}", operator.id);
            }
            assert_eq!(&*report.suggestions[0].operator, "score");
            let change = flowgauge_status::Change::default().workers("score", workers);
            let forecast = flowgauge_status::forecast(&report, &change).unwrap();
            assert!(
                (forecast.speedup / speedup - 1.0).abs() < 0.1,
                "{}",
                forecast.text
            );
        }
    }
}

#[test]
fn once_the_flags_are_down_idle_time_is_starved_again() {
    for reports_credit in [true, false] {
        let mut amber = Amber {
            reports_credit,
            ..Amber::new([3, 2, 13, 1], false)
        };
        amber.run_for(3);
        amber.input_gap = 50;
        let status = amber.run_for(6).pop().unwrap();
        assert_eq!(status.verdict.kind, VerdictKind::InputBound);
        assert!(status.operators.iter().all(|row| row.blocked == Some(0.0)));
    }
}

#[test]
fn idle_time_of_a_paused_run_is_paused() {
    let mut amber = Amber::new([3, 2, 13, 1], false);
    amber.run_for(2);
    amber.sample.set_state(State::Paused);
    let status = amber.run_for(3).pop().unwrap();
    assert!(status.operators.iter().all(|row| row.paused == Some(1.0)));
}

#[test]
fn an_engine_that_measures_blocked_time_is_taken_at_its_word() {
    let status = Amber::new([3, 2, 13, 1], true).run_for(3).pop().unwrap();
    assert!(status.operators.iter().all(|row| row.blocked == Some(0.0)));
}
