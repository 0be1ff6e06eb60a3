//! Samples for tests, written as a script instead of measured. No stability is promised.
//!
//! ```
//! use flowgauge_status::testing::{Doing, Script};
//!
//! let mut script = Script::new("etl");
//! let (read, write) = (script.stage("read"), script.stage("write"));
//! let channel = script.connect(read, write, 8);
//! script.spend(read, &[(Doing::Busy, 0.2), (Doing::Blocked(channel), 0.8)]);
//! script.flow(channel, 100.0).queue(channel, 8);
//! let snapshot = script.run_for(2.0);
//! assert!(snapshot.status().links[0].overloaded);
//! ```

use std::{collections::BTreeMap, sync::Arc};

use flowgauge_proto::{self as proto, Activity, RunInfo, Sample, Topology, worker_sample::WaitsOn};

use crate::{
    Pipeline, Settings, Snapshot, State, Status,
    fold::{Fold, histogram::bucket_of},
};

/// What a scripted worker does. Channels are named by their position.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Doing {
    Busy,
    Control,
    Blocked(usize),
    Starved(usize),
    StarvedOnPort(u32),
    StarvedOnAny,
    Outside,
    Awaiting,
    /// Awaiting a worker of the operator at this position.
    AwaitingOperator(usize),
    /// Awaiting, asleep until another thread wakes it.
    Parked,
    /// This and the next four are busy, with the kernel's word on how.
    Computing,
    WaitingForCore,
    Sleeping,
    OnDisk,
    OnNetwork,
    Runnable,
    Paused,
}

/// An operator and its first worker, by position. Its other workers follow that one.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Stage {
    pub operator: usize,
    pub worker: usize,
    pub workers: usize,
}

impl Stage {
    /// The same operator, with only the worker of this number.
    pub fn only(self, index: usize) -> Self {
        Self {
            worker: self.worker + index,
            workers: 1,
            ..self
        }
    }
}

/// A run whose workers and channels go on as they were last told. Edit the public fields for the rest.
#[derive(Debug)]
pub struct Script {
    /// The run, until the first tick makes the pipeline.
    pub info: RunInfo,
    /// The settings, likewise.
    pub settings: Settings,
    /// The whole topology. What is new goes to the pipeline at each tick.
    pub topology: Topology,
    /// The sample so far.
    pub sample: Sample,
    pipeline: Option<Pipeline>,
    /// How much of each of the topology's lists the pipeline has.
    sent: [usize; 5],
    habits: Vec<Vec<(Doing, f64)>>,
    /// Per channel: records sent and taken per second, and the exact totals of both.
    flows: Vec<([f64; 2], [f64; 2])>,
    /// By channel: sends refused and messages dropped per second, and the exact totals of both.
    refusals: BTreeMap<usize, ([f64; 2], [f64; 2])>,
    /// The operators at which a worker has started or ended since the last sample.
    restaffed: Vec<usize>,
}

impl Script {
    /// A running workflow with no operator, sampled every 250 ms. Its id is its name.
    pub fn new(name: &str) -> Self {
        Self {
            info: RunInfo {
                id: name.into(),
                name: name.into(),
                interval_nanos: 250_000_000,
                ..RunInfo::default()
            },
            settings: Settings::default(),
            topology: Topology::default(),
            sample: Sample {
                state: proto::State::Running.into(),
                ..Sample::default()
            },
            pipeline: None,
            sent: [0; 5],
            habits: Vec::new(),
            flows: Vec::new(),
            refusals: BTreeMap::new(),
            restaffed: Vec::new(),
        }
    }

    /// Adds an operator with one busy worker.
    pub fn stage(&mut self, id: &str) -> Stage {
        self.stage_of(id, 1)
    }

    /// Adds an operator with this many busy workers.
    pub fn stage_of(&mut self, id: &str, workers: usize) -> Stage {
        let stage = Stage {
            operator: self.topology.operators.len(),
            worker: self.topology.workers.len(),
            workers,
        };
        self.topology.operators.push(proto::Operator {
            id: id.into(),
            ..Default::default()
        });
        self.sample.operators.push(Default::default());
        (0..workers).for_each(|index| self.add_worker(stage.operator, index));
        stage
    }

    /// Starts this many more busy workers of the stage's operator, and gives only those.
    pub fn start_workers(&mut self, stage: Stage, workers: usize) -> Stage {
        let all = self.topology.workers.iter();
        let first = all
            .filter(|row| row.operator as usize == stage.operator)
            .count();
        let worker = self.topology.workers.len();
        (first..first + workers).for_each(|index| self.add_worker(stage.operator, index));
        self.restaffed.push(stage.operator);
        Stage {
            worker,
            workers,
            ..stage
        }
    }

    /// Has the tasks of these stages polled by a new pool of this many threads.
    pub fn pool(&mut self, threads: u32, stages: &[Stage]) -> &mut Self {
        for stage in stages {
            self.sample.operators[stage.operator].pool = Some(self.sample.pools.len() as u32);
        }
        self.sample.pools.push(proto::PoolSample { threads });
        self
    }

    /// From now on, this many sends a second are refused on the channel, and this many messages dropped.
    pub fn refuse(&mut self, channel: usize, refused: f64, dropped: f64) -> &mut Self {
        self.refusals.entry(channel).or_default().0 = [refused, dropped];
        self
    }

    /// Adds a link to the target's next free port, with a channel of `credit` messages for each pair of
    /// workers. A credit of 0 is unbounded. Gives the position of the first channel.
    pub fn connect(&mut self, source: Stage, target: Stage, credit: u64) -> usize {
        let (first, link) = (
            self.topology.channels.len(),
            self.topology.links.len() as u32,
        );
        let port = self
            .topology
            .links
            .iter()
            .rev()
            .take(64)
            .filter(|link| link.target == target.operator as u32);
        self.topology.links.push(proto::Link {
            source: source.operator as u32,
            target: target.operator as u32,
            port: port.count() as u32,
            source_port: Some(0),
            unbounded: credit == 0,
            ..Default::default()
        });
        let numbers = |stage: Stage| {
            (0..stage.workers.max(1)).map(move |index| (stage.workers > 0).then_some(index as u32))
        };
        for source_worker in numbers(source) {
            for target_worker in numbers(target) {
                self.topology.channels.push(proto::Channel {
                    link,
                    source_worker,
                    target_worker,
                    ..Default::default()
                });
                self.sample.channels.push(proto::ChannelSample {
                    maximum: credit,
                    ..Default::default()
                });
                self.flows.push(Default::default());
            }
        }
        first
    }

    /// From now on, the stage's workers split their time so. A sample finds them doing the last.
    pub fn spend(&mut self, stage: Stage, shares: &[(Doing, f64)]) -> &mut Self {
        self.habits[stage.worker..][..stage.workers].fill(shares.to_vec());
        self
    }

    /// From now on, this many records a second are sent on the channel, and taken.
    pub fn flow(&mut self, channel: usize, rate: f64) -> &mut Self {
        self.flow_unevenly(channel, rate, rate)
    }

    /// From now on, records are sent and taken at these rates, and the difference is queued.
    pub fn flow_unevenly(&mut self, channel: usize, sent: f64, taken: f64) -> &mut Self {
        self.flows[channel].0 = [sent, taken];
        self
    }

    /// Sets what is queued on the channel.
    pub fn queue(&mut self, channel: usize, queued: u64) -> &mut Self {
        self.sample.channels[channel].queued = queued;
        self
    }

    /// Ends the stage's workers.
    pub fn end_workers(&mut self, stage: Stage, state: State) -> &mut Self {
        for row in stage.worker..stage.worker + stage.workers {
            self.habits[row].clear();
            self.sample.workers[row].set_state(state.into());
            self.sample.workers[row].set_activity(Activity::Unspecified);
        }
        self.restaffed.push(stage.operator);
        self
    }

    /// Counts `count` ended steps or waits of this length.
    pub fn add_lengths(lengths: &mut Option<proto::Lengths>, seconds: f64, count: u64) {
        let (lengths, nanos) = (lengths.get_or_insert_default(), nanos(seconds));
        lengths.counts.resize(128, 0);
        lengths.counts[bucket_of(nanos) as usize] += count;
        lengths.longest_nanos = lengths.longest_nanos.max(nanos);
    }

    /// Lets time pass, and numbers the sample, without folding it.
    pub fn advance(&mut self, seconds: f64) -> &Sample {
        self.sample.sequence += 1;
        self.sample.elapsed_nanos += nanos(seconds);
        (0..self.flows.len()).for_each(|channel| self.advance_channel(channel, seconds));
        let mut is_linked = vec![false; self.topology.operators.len()];
        for link in &self.topology.links {
            (
                is_linked[link.source as usize],
                is_linked[link.target as usize],
            ) = (true, true);
        }
        (0..self.habits.len()).for_each(|worker| self.advance_worker(worker, seconds, &is_linked));
        for operator in self.restaffed.drain(..) {
            self.sample.operators[operator].moved_at_nanos = self.sample.elapsed_nanos;
        }
        self.sample.refusals.clear();
        for (&channel, (rates, totals)) in &mut self.refusals {
            *totals = [0, 1].map(|kind| totals[kind] + rates[kind] * seconds);
            let [refused, dropped] = totals.map(|total| total.round() as u64);
            self.sample.refusals.push(proto::Refusals {
                channel: channel as u32,
                refused,
                dropped,
            });
        }
        &self.sample
    }

    /// Lets time pass, and folds one sample.
    pub fn tick(&mut self, seconds: f64) -> Arc<Snapshot> {
        self.advance(seconds);
        let (all, sent) = (&self.topology, self.sent);
        let new = Topology {
            scopes: all.scopes[sent[0]..].to_vec(),
            operators: all.operators[sent[1]..].to_vec(),
            workers: all.workers[sent[2]..].to_vec(),
            links: all.links[sent[3]..].to_vec(),
            channels: all.channels[sent[4]..].to_vec(),
        };
        self.sent = [
            all.scopes.len(),
            all.operators.len(),
            all.workers.len(),
            all.links.len(),
            all.channels.len(),
        ];
        let pipeline = self
            .pipeline
            .get_or_insert_with(|| Pipeline::new(self.info.clone(), self.settings.clone()));
        pipeline
            .extend(&new)
            .expect("the script's topology is valid");
        pipeline
            .push(&self.sample)
            .expect("the script's sample is valid")
    }

    /// Ticks at the run's interval for this long, and gives the last snapshot.
    pub fn run_for(&mut self, seconds: f64) -> Arc<Snapshot> {
        let interval = self.info.interval_nanos as f64 / 1e9;
        for _ in 1..(seconds / interval).round() as u64 {
            self.tick(interval);
        }
        self.tick(interval)
    }

    /// Ends the run at once, and gives the snapshot with its report.
    pub fn finish(&mut self, state: State) -> Arc<Snapshot> {
        self.sample.set_state(state.into());
        self.tick(0.0)
    }

    /// The pipeline. It is made by the first tick.
    pub fn pipeline(&mut self) -> &mut Pipeline {
        self.pipeline.as_mut().expect("the script has ticked")
    }

    /// The report so far.
    pub fn report(&self) -> crate::Status {
        let pipeline = self.pipeline.as_ref().expect("the script has ticked");
        pipeline.report(&self.sample)
    }

    /// Ends the run as if its process had died.
    pub fn interrupt(&mut self) -> Arc<Snapshot> {
        let pipeline = self.pipeline.as_mut().expect("the script has ticked");
        pipeline.interrupt(&self.sample)
    }

    fn add_worker(&mut self, operator: usize, index: usize) {
        self.topology.workers.push(proto::Worker {
            operator: operator as u32,
            index: index as u32,
        });
        self.sample.workers.push(proto::WorkerSample {
            state: proto::State::Running.into(),
            starts: 1,
            ..Default::default()
        });
        self.habits.push(vec![(Doing::Busy, 1.0)]);
    }

    fn advance_channel(&mut self, channel: usize, seconds: f64) {
        let ((rates, totals), row) = (&mut self.flows[channel], &mut self.sample.channels[channel]);
        let [sent, taken] = [0, 1].map(|end| {
            let before = totals[end].round();
            totals[end] += rates[end] * seconds;
            (totals[end].round() - before) as u64
        });
        (row.sent_messages, row.sent_records) = (row.sent_messages + sent, row.sent_records + sent);
        (row.taken_messages, row.taken_records) =
            (row.taken_messages + taken, row.taken_records + taken);
        row.queued = (row.queued + sent).saturating_sub(taken);
        row.observed_nanos += nanos(seconds);
        row.filled_nanos += nanos(
            seconds * ((row.queued + row.in_flight) as f64 / row.maximum.max(1) as f64).min(1.0),
        );
        row.overloaded_nanos += nanos(seconds) * u64::from(row.overloaded);
        (row.blocked_senders, row.starved_receivers) = (0, 0);
        let link = &self.topology.links[self.topology.channels[channel].link as usize];
        for (operator, moved) in [(link.source, sent), (link.target, taken)] {
            if moved > 0 {
                self.sample.operators[operator as usize].moved_at_nanos = self.sample.elapsed_nanos;
            }
        }
    }

    fn advance_worker(&mut self, worker: usize, seconds: f64, is_linked: &[bool]) {
        let operator = self.topology.workers[worker].operator as usize;
        let (row, channels) = (&mut self.sample.workers[worker], &mut self.sample.channels);
        let habits = &self.habits[worker];
        let times = row.times.get_or_insert_default();
        let mut last = None;
        for &(doing, share) in habits {
            let spent = nanos(seconds * share);
            let (activity, total) = match doing {
                Doing::Busy
                | Doing::Computing
                | Doing::WaitingForCore
                | Doing::Sleeping
                | Doing::OnDisk
                | Doing::OnNetwork => (Activity::Data, &mut times.data_nanos),
                Doing::Control => (Activity::Control, &mut times.control_nanos),
                Doing::Blocked(_) => (Activity::Blocked, &mut times.blocked_nanos),
                Doing::Starved(_) | Doing::StarvedOnPort(_) => {
                    (Activity::StarvedNamed, &mut times.starved_named_nanos)
                }
                Doing::StarvedOnAny => (Activity::StarvedAny, &mut times.starved_any_nanos),
                Doing::Outside => (Activity::StarvedOutside, &mut times.starved_outside_nanos),
                Doing::Awaiting | Doing::AwaitingOperator(_) | Doing::Parked => {
                    (Activity::Awaiting, &mut times.awaiting_nanos)
                }
                Doing::Runnable => (Activity::Runnable, &mut times.runnable_nanos),
                Doing::Paused => (Activity::Paused, &mut times.paused_nanos),
            };
            *total += spent;
            add_cause(&mut self.sample.operators[operator], doing, spent);
            let waits_on = match doing {
                Doing::Blocked(channel) => {
                    channels[channel].blocked_nanos += spent;
                    Some(WaitsOn::Channel(channel as u32))
                }
                Doing::Starved(channel) => {
                    channels[channel].starved_nanos += spent;
                    Some(WaitsOn::Channel(channel as u32))
                }
                Doing::StarvedOnPort(port) => {
                    row.inputs
                        .resize(row.inputs.len().max(port as usize + 1), Default::default());
                    row.inputs[port as usize].starved_nanos += spent;
                    Some(WaitsOn::Port(port))
                }
                _ => None,
            };
            last = Some((doing, activity, waits_on));
        }
        let Some((doing, activity, waits_on)) = last else {
            return;
        };
        match doing {
            Doing::Blocked(channel) => channels[channel].blocked_senders += 1,
            Doing::Starved(channel) => channels[channel].starved_receivers += 1,
            _ => {}
        }
        // A worker that splits its time does so in short turns.
        let goes_on = row.activity() == activity && row.waits_on == waits_on;
        row.activity_nanos = match habits.len() {
            1 => nanos(seconds) + if goes_on { row.activity_nanos } else { 0 },
            _ => 0,
        };
        row.set_activity(activity);
        row.waits_on = waits_on;
        // Turns count as moves only where there are no records to go by.
        if habits.len() > 1 && !is_linked[operator] {
            self.sample.operators[operator].moved_at_nanos = self.sample.elapsed_nanos;
        }
    }
}

/// The fold without the analysis, for a benchmark of what each costs.
#[derive(Debug)]
pub struct FoldOnly(Fold, RunInfo);

impl FoldOnly {
    /// A fold that knows the script's topology.
    pub fn new(script: &Script) -> Self {
        let mut fold = Fold::new(&script.info);
        fold.extend(&script.topology)
            .expect("the script's topology is valid");
        Self(fold, script.info.clone())
    }

    /// Takes a sample, and gives the status without its conclusions.
    pub fn push(&mut self, sample: &Sample) -> Status {
        self.0.check(sample).expect("the script's sample is valid");
        self.0.push(sample);
        self.0.window(sample).figures(&self.1, &Settings::default())
    }
}

/// Counts the time under its cause, if `doing` names one.
fn add_cause(row: &mut proto::OperatorSample, doing: Doing, spent: u64) {
    if let Doing::AwaitingOperator(other) = doing {
        let operator = other as u32;
        match row
            .waited_for
            .iter_mut()
            .find(|wait| wait.operator == operator)
        {
            Some(wait) => wait.nanos += spent,
            None => row.waited_for.push(proto::WaitedFor {
                operator,
                nanos: spent,
            }),
        }
    }
    let mut times = row.thread_times.unwrap_or_default();
    *match doing {
        Doing::Parked => &mut times.parked_nanos,
        Doing::Computing => &mut times.computing_nanos,
        Doing::WaitingForCore => &mut times.core_wait_nanos,
        Doing::Sleeping => &mut times.sleeping_nanos,
        Doing::OnDisk => &mut times.disk_nanos,
        Doing::OnNetwork => &mut times.network_nanos,
        _ => return,
    } += spent;
    row.thread_times = Some(times);
}

fn nanos(seconds: f64) -> u64 {
    (seconds * 1e9).round() as u64
}
