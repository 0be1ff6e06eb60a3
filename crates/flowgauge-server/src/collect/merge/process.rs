//! One process of a run: who it is, what it has sent, and how much of that is in the totals. A
//! restart is a new process.

use std::collections::VecDeque;

use flowgauge_proto::{Hello, RunInfo, Sample, Topology};
use flowgauge_status::{FoldError, State, input::TopologyValidator};

use super::{
    MergeError, check,
    clock::{Clock, Time},
    extras::Extras,
    footprint::Footprint,
    idle::IdleTime,
    positions::Positions,
    totals::{Part, Step, Totals},
};

/// Samples that wait for slower processes. Past this, the newest replaces the one before it.
const WAITING_SAMPLES: usize = 8;
/// A process is silent once it has not reported for three of its intervals, and at least this long.
const LEAST_SILENCE: Time = 2_000_000_000;
const LONGEST_GAP: Time = 30_000_000_000;

#[derive(Debug)]
pub(super) struct Process {
    /// Empty if the process gave no name.
    pub(super) name: String,
    pub(super) instance: String,
    pub(super) host: String,
    /// The same for processes that share cores. Empty if unknown.
    pub(super) machine: String,
    pub(super) clock: Clock,
    silent_after: Time,
    /// The time between its last two samples. It exceeds the interval if its sampler is short of time.
    last_gap: Time,
    /// The number of its connection, and the check of what has been declared on it.
    connection: Option<(u64, TopologyValidator)>,
    /// How many items of each list of the topology that connection has declared.
    declared: [usize; 5],
    /// When it first said hello.
    pub(super) joined_at: Time,
    /// When its last connection closed.
    pub(super) left_at: Option<Time>,
    pub(super) newest: Option<Newest>,
    waiting: VecDeque<Sample>,
    pub(super) topology: Topology,
    /// Only in a run without a key, which may yet turn out to be a part of another.
    pub(super) footprint: Option<Footprint>,
    /// In such a run: the last sample that has been counted whole, to be counted again in the other.
    passed: Option<Sample>,
    pub(super) extras: Extras,
    idle: IdleTime,
    pub(super) positions: Positions,
    /// The values of its counters that have been added to the totals so far.
    pub(super) counted: Sample,
    /// The idle time and the watched time in `counted` when the merged sample last took them.
    pub(super) idle_added: (u64, u64),
    /// Whether the merged sample shows it as silent, and whether as ended.
    pub(super) silent: bool,
    retired: bool,
    pub(super) standing: Standing,
    /// The first field or enum value that it has sent, and that this release does not know.
    pub(super) unknown: Option<String>,
}

/// What must be remembered of a process's newest sample.
#[derive(Debug)]
pub(super) struct Newest {
    sequence: u64,
    elapsed: u64,
    rows: [usize; 3],
    pub(super) state: State,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    Member,
    /// A new process looked like its restart, and took over its rows. If it reports again after
    /// all, it gets new rows.
    Replaced,
    /// A new process took over its rows, and its topology has been dropped, so it cannot come back.
    Forgotten,
}

impl Process {
    pub(super) fn new(hello: &Hello, run: &RunInfo, now: Time) -> Self {
        Self {
            name: hello.process.clone(),
            instance: instance(hello).to_owned(),
            host: hello.host.clone(),
            machine: match hello.machine.as_str() {
                "" => hello.host.clone(),
                machine => machine.to_owned(),
            },
            clock: Clock::new(hello.elapsed_nanos, now),
            silent_after: LEAST_SILENCE.max(3 * Time::from(run.interval_nanos)),
            connection: None,
            declared: [0; 5],
            joined_at: now,
            left_at: None,
            newest: None,
            waiting: VecDeque::new(),
            topology: Topology::default(),
            footprint: hello.run_key.is_empty().then(Footprint::default),
            passed: None,
            extras: Extras::default(),
            idle: IdleTime::new(hello.measures_blocked_time),
            positions: Positions::default(),
            counted: Sample::default(),
            idle_added: (0, 0),
            last_gap: 0,
            silent: false,
            retired: false,
            standing: Standing::Member,
            unknown: None,
        }
    }

    /// What a sentence calls it.
    pub(super) fn label(&self) -> String {
        match (self.name.as_str(), self.host.as_str()) {
            ("", "") => self.instance.clone(),
            ("", host) => format!("{} on {host}", self.instance),
            (name, _) => name.to_owned(),
        }
    }

    pub(super) fn connect(&mut self, connection: u64) {
        self.connection = Some((connection, TopologyValidator::default()));
        (self.declared, self.left_at) = ([0; 5], None);
    }

    pub(super) fn is_on(&self, connection: u64) -> bool {
        matches!(self.connection, Some((own, _)) if own == connection)
    }

    pub(super) fn disconnect(&mut self, now: Time) {
        self.connection = None;
        self.left_at.get_or_insert(now);
    }

    /// How it has ended, if its last sample has come.
    pub(super) fn end(&self) -> Option<State> {
        let state = self.newest.as_ref()?.state;
        state.has_ended().then_some(state)
    }

    /// The time up to which its samples reach.
    pub(super) fn sampled_until(&self) -> Time {
        (self.clock).at(self.newest.as_ref().map_or(0, |newest| newest.elapsed))
    }

    /// When it was last known to live.
    pub(super) fn last_seen(&self) -> Time {
        self.sampled_until().max(self.joined_at)
    }

    /// Whether another sample is to be expected soon.
    pub(super) fn is_reporting(&self, now: Time) -> bool {
        self.connection.is_some()
            && self.end().is_none()
            && now - self.last_seen() <= self.silent_after.max(2 * self.last_gap)
    }

    /// Whether the merged sample shows this process's states and gauges. Its counts stay either
    /// way.
    pub(super) fn is_shown(&self) -> bool {
        self.standing == Standing::Member && self.newest.is_some()
    }

    /// The number of items in its topology and of its extras.
    pub(super) fn size(&self) -> usize {
        self.topology.lengths().iter().sum::<usize>() + self.extras.total()
    }

    /// Takes its connection's next topology. At most `room` of its items may be new.
    pub(super) fn extend(&mut self, more: Topology, room: usize) -> Result<(), MergeError> {
        check::topology(&more)?;
        let (known, [scopes, operators, workers, links, channels]) =
            (&self.topology, self.declared);
        let is_same = repeats(&known.scopes[scopes..], &more.scopes)
            && repeats(&known.operators[operators..], &more.operators)
            && repeats(&known.workers[workers..], &more.workers)
            && repeats(&known.links[links..], &more.links)
            && repeats(&known.channels[channels..], &more.channels);
        if !is_same {
            return Err(MergeError::OtherTopology);
        }
        let (had, added) = (known.lengths(), more.lengths());
        let declared: [usize; 5] = std::array::from_fn(|list| self.declared[list] + added[list]);
        let new = (0..5).map(|list| declared[list].saturating_sub(had[list]));
        if new.sum::<usize>() > room {
            return Err(MergeError::Full);
        }
        let (_, check) = self.connection.as_mut().ok_or(MergeError::Superseded)?;
        check.admit(&more)?;
        check.take_new();

        let known = &mut self.topology;
        append(&mut known.scopes, scopes, more.scopes);
        append(&mut known.operators, operators, more.operators);
        append(&mut known.workers, workers, more.workers);
        append(&mut known.links, links, more.links);
        append(&mut known.channels, channels, more.channels);
        self.declared = declared;
        if let Some(footprint) = &mut self.footprint {
            footprint.note(known);
        }
        Ok(())
    }

    /// Takes a sample that has arrived at `now`. One that was taken before is ignored.
    pub(super) fn push(&mut self, mut sample: Sample, now: Time) -> Result<(), MergeError> {
        check::sample(&mut sample)?;
        let mut before = [0; 3];
        if let Some(newest) = &self.newest {
            let went_back = match sample.sequence {
                0 => sample.elapsed_nanos < newest.elapsed,
                sequence if sequence == newest.sequence => return Ok(()),
                sequence => sequence < newest.sequence,
            };
            if newest.state.has_ended() {
                return Err(FoldError::Ended(newest.state).into());
            } else if went_back {
                return Err(MergeError::WentBack);
            }
            sample.elapsed_nanos = sample.elapsed_nanos.max(newest.elapsed);
            if sample.sequence.checked_sub(1) == Some(newest.sequence) {
                self.last_gap = Time::from(sample.elapsed_nanos - newest.elapsed).min(LONGEST_GAP);
            }
            before = newest.rows;
        }
        let [_, operators, workers, _, channels] = self.declared;
        let rows =
            flowgauge_status::input::check_rows(&sample, [operators, workers, channels], before)?;

        let (elapsed, state) = (sample.elapsed_nanos, State::from(sample.state()));
        if now - self.clock.at(elapsed) > self.silent_after && !state.has_ended() {
            // Either the process's clock stood still or the sample was delayed. Assume the first:
            // if it was the second, the next samples correct the clock.
            self.clock = Clock::new(elapsed, now);
        }
        self.clock.correct(elapsed, now);
        self.newest = Some(Newest {
            sequence: sample.sequence,
            elapsed,
            rows,
            state,
        });
        self.idle.split(&self.topology, &mut sample);
        self.extras.note(&sample);
        self.waiting.truncate(WAITING_SAMPLES - 1);
        self.waiting.push_back(sample);
        Ok(())
    }

    /// Adds the process's counts up to `time`, which is `elapsed` into the run, interpolating
    /// between two samples. Returns how many nanoseconds of the process's time were added.
    pub(super) fn count_until(&mut self, time: Time, elapsed: u64, totals: &mut Totals) -> u64 {
        if !self.retired && self.counted_end() {
            // One step after its last sample, so that the run's last sample shows the workers as
            // they ended.
            self.retire(totals);
        }
        let (own, from) = (self.clock.elapsed(time), self.counted.elapsed_nanos);
        let step = |part: Option<f64>, ahead: u64| Step {
            part,
            ahead,
            own,
            elapsed,
        };
        let mut passed = None;
        while self
            .waiting
            .front()
            .is_some_and(|next| next.elapsed_nanos <= own)
        {
            passed = self.waiting.pop_front();
        }
        let reached = passed.as_ref().map_or(from, |passed| passed.elapsed_nanos);
        let towards = self.waiting.front().filter(|_| own > reached).map(|next| {
            let share = (own - reached) as f64 / (next.elapsed_nanos - reached) as f64;
            (next, step(Some(share), next.elapsed_nanos - own))
        });
        let whole = passed.as_ref().map(|passed| (passed, step(None, 0)));
        let mut part = Part {
            topology: &self.topology,
            positions: &mut self.positions,
            counted: &mut self.counted,
        };
        totals.count(&mut part, &Vec::from_iter(whole.into_iter().chain(towards)));
        if passed.is_some() && self.footprint.is_some() {
            self.passed = passed;
        }
        self.counted.elapsed_nanos - from
    }

    /// Takes back all that it has added to its run's totals, so that another run can count it.
    pub(super) fn rewind(&mut self) {
        if let Some(passed) = self.passed.take() {
            self.waiting.push_front(passed);
        }
        (self.positions, self.counted) = Default::default();
        (self.idle_added, self.silent, self.retired) = ((0, 0), false, false);
    }

    /// Whether it had gone without completing when `other` began, so that `other` may be its restart.
    pub(super) fn was_lost_before(&self, other: &Self) -> bool {
        self.left_at.is_some()
            && self.end() != Some(State::Completed)
            && self.sampled_until() <= other.clock.began()
    }

    /// Whether its last sample has been counted.
    pub(super) fn counted_end(&self) -> bool {
        self.end().is_some() && self.is_caught_up()
    }

    /// Whether the merged sample shows its workers as ended.
    pub(super) fn has_retired(&self) -> bool {
        self.retired
    }

    pub(super) fn is_caught_up(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Ends its workers and closes its channels.
    pub(super) fn retire(&mut self, totals: &mut Totals) {
        totals.retire(&self.positions, self.end().unwrap_or(State::Interrupted));
        self.retired = true;
    }

    /// Counts all that it has sent, and leaves its rows to a successor.
    pub(super) fn hand_over(&mut self, elapsed: u64, totals: &mut Totals) {
        self.count_until(self.sampled_until(), elapsed, totals);
        self.retire(totals);
        totals.vacate(&self.topology, std::mem::take(&mut self.positions));
        (self.standing, self.silent, self.retired) = (Standing::Replaced, false, false);
    }

    pub(super) fn forget(&mut self) {
        self.counted = Sample {
            cpu: self.counted.cpu,
            affinity: std::mem::take(&mut self.counted.affinity),
            ..Sample::default()
        };
        (self.topology, self.connection) = (Topology::default(), None);
        (self.footprint, self.passed, self.idle) = (None, None, IdleTime::default());
        (self.extras, self.standing) = (Extras::default(), Standing::Forgotten);
    }

    /// Whether it has declared the first worker of `other`, or without workers its first channel.
    pub(super) fn resembles(&self, other: &Self) -> bool {
        fn workers(topology: &Topology) -> impl Iterator<Item = (&str, u32)> {
            let id = |operator: u32| topology.operators[operator as usize].id.as_str();
            (topology.workers.iter()).map(move |worker| (id(worker.operator), worker.index))
        }
        let (own, other) = (&self.topology, &other.topology);
        match workers(other).next() {
            Some(first) => workers(own).any(|worker| worker == first),
            None => {
                own.operators.first() == other.operators.first()
                    && own.channels.first() == other.channels.first()
            }
        }
    }

    /// Whether a sample of it has had a worker or a channel.
    pub(super) fn has_rows(&self) -> bool {
        (self.newest.as_ref()).is_some_and(|newest| newest.rows[1] + newest.rows[2] > 0)
    }
}

pub(super) fn instance(hello: &Hello) -> &str {
    match (&hello.run, hello.instance.as_str()) {
        (Some(run), "") => &run.id,
        (_, instance) => instance,
    }
}

fn repeats<T: PartialEq>(known: &[T], more: &[T]) -> bool {
    known.iter().zip(more).all(|(known, more)| known == more)
}

/// Adds those of `more`, which begins at the position `first`, that are not in `known` yet.
fn append<T>(known: &mut Vec<T>, first: usize, more: Vec<T>) {
    known.extend(more.into_iter().skip(known.len() - first));
}
