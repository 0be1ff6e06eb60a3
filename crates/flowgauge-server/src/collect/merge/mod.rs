//! From the topologies and samples of all processes of a run to one of each, for the same fold.
//!
//! Processes sample at different moments, by clocks that need not agree. A merged sample stands for
//! the latest moment that all of those which report have reached, and takes each one's totals from
//! between its samples before and after it. So rates do not depend on who happened to report last,
//! and the two halves of a channel are about the same moment. A run's last sample is exact.
//!
//! What is missing is named in the sample's `Coverage`, and the fold shows it as unknown.

mod affinity;
mod check;
mod clock;
mod cores;
mod ends;
mod error;
mod extras;
mod footprint;
mod idle;
mod machines;
mod members;
mod positions;
mod process;
mod summary;
mod threads;
mod timings;
mod totals;
mod union;

use std::{collections::HashMap, sync::Arc, time::Duration};

use flowgauge_proto::{Coverage, Hello, RunInfo, Sample, Topology};

use self::{
    clock::{Time, length},
    process::{Process, Standing},
    totals::Totals,
};

pub use self::{error::MergeError, footprint::Kinship, members::Member, union::Shift};
use flowgauge_status::Settings;

const SECOND: Time = 1_000_000_000;
/// When no process reports, how long a run waits for a process whose connection has closed.
const WAIT_FOR_GONE: Time = 10 * SECOND;
/// The same for a process that keeps its connection open, as under a debugger.
const WAIT_FOR_QUIET: Time = 300 * SECOND;
/// A run whose processes have all ended waits this long after the last of them joined, for others
/// that began with it.
const WAIT_FOR_PEERS: Time = SECOND / 4;
/// How long an ended run waits for a process that has the missing end of a channel.
const WAIT_FOR_ENDS: Time = SECOND;
/// A channel's end is often declared only with its first message, so it counts as missing only
/// after this long.
const MISSED_AFTER: Time = 2 * SECOND;
/// How long a process can come back after a new one was taken to be its restart.
const FORGET_AFTER: Time = 60 * SECOND;
/// Totals have jumped if their time is off by more than one part in this many of a window.
const JUMP_DIVISOR: u64 = 40;

/// One run of many processes. Each `now` is the time on the collector's own clock.
#[derive(Debug)]
pub struct Merge {
    info: RunInfo,
    settings: Settings,
    key: String,
    processes: Vec<Process>,
    /// Positions in `processes`, by the run id in each process's hello.
    positions: HashMap<String, usize>,
    connections: u64,
    totals: Totals,
    /// When the first process began, and the moment of the last merged sample.
    origin: Time,
    at: Time,
    /// The next merged sample is not made before this.
    due: Time,
    has_jumped: bool,
    jumped_at: u64,
    lacking_since: Option<Time>,
    has_ended: bool,
}

/// What the fold is to be given next.
#[derive(Debug)]
pub struct Merged {
    /// What has been added to the topology. It may be empty.
    pub topology: Topology,
    /// Drop the sample before the next poll, which otherwise has to copy it.
    pub sample: Arc<Sample>,
}

fn time(now: Duration) -> Time {
    now.as_nanos() as Time
}

impl Merge {
    /// A run with the name, the labels and the settings in `hello`. That process has yet to join.
    pub fn new(hello: &Hello, now: Duration) -> Result<Self, MergeError> {
        let (info, settings) = check::hello(hello)?;
        let origin = time(now) - Time::from(hello.elapsed_nanos);
        Ok(Self {
            info,
            settings,
            key: hello.run_key.clone(),
            processes: Vec::new(),
            positions: HashMap::new(),
            connections: 0,
            totals: Totals::default(),
            origin,
            at: origin,
            due: time(now),
            has_jumped: false,
            jumped_at: 0,
            lacking_since: None,
            has_ended: false,
        })
    }

    /// The run as its first process has described it, and its thresholds.
    pub fn description(&self) -> (&RunInfo, &Settings) {
        (&self.info, &self.settings)
    }

    /// The time since the first of its processes began, as far as the merged samples have shown.
    pub fn age(&self, now: Duration) -> Duration {
        Duration::from_nanos(length(time(now) - self.origin))
    }

    /// How many items of topology, ports, gauges and lanes it holds, its processes' own included. Its
    /// memory follows this.
    pub fn size(&self) -> usize {
        let own: usize = self.processes.iter().map(Process::size).sum();
        own + self.totals.size()
    }

    /// The newest merged sample.
    pub fn sample(&self) -> &Arc<Sample> {
        &self.totals.sample
    }

    /// Whether nothing more will come of [`poll`](Self::poll).
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// The next merged sample, if one is due. Call it after each sample, and often in between.
    pub fn poll(&mut self, now: Duration) -> Option<Merged> {
        let now = time(now);
        for process in &mut self.processes {
            let is_overdue = process
                .left_at
                .is_some_and(|left| now - left > FORGET_AFTER);
            if process.standing == Standing::Replaced && is_overdue {
                process.forget();
            }
        }
        let members = || {
            self.processes
                .iter()
                .filter(|process| process.standing == Standing::Member)
        };
        let reporting = members().filter(|process| process.is_reporting(now));
        let is_due = !self.has_ended && now >= self.due;
        if let Some(slowest) = reporting.min_by_key(|process| process.sampled_until()) {
            let (reached, is_first) = (slowest.sampled_until(), self.totals.sample.sequence == 0);
            let is_news = if is_first {
                slowest.is_shown()
            } else {
                reached > self.at
            };
            return (is_news && is_due).then(|| self.merge(reached, now, false));
        }
        let awaited_until = |process: &Process| match (process.end(), process.left_at) {
            (Some(_), _) => process.joined_at + WAIT_FOR_PEERS,
            (None, Some(left)) if !process.is_shown() => left,
            (None, Some(left)) => left + WAIT_FOR_GONE,
            (None, None) => process.last_seen() + WAIT_FOR_QUIET,
        };
        let is_over = members().all(|process| now >= awaited_until(process));
        let has_silent = members().any(|process| process.is_shown() && process.end().is_none());
        let last = self.last_heard()?;
        if has_silent && !is_over {
            return is_due.then(|| self.merge(last, now, false));
        }
        let is_whole = now >= last + WAIT_FOR_ENDS || is_over && !self.awaits_ends();
        (is_over && is_whole).then(|| self.end(now)).flatten()
    }

    /// Ends the run as it stands, as when the collector stops. `None` if it has had no sample.
    pub fn close(&mut self, now: Duration) -> Option<Merged> {
        self.end(time(now))
    }

    fn end(&mut self, now: Time) -> Option<Merged> {
        let had_ended = std::mem::replace(&mut self.has_ended, true);
        let is_empty = self
            .processes
            .iter()
            .all(|process| process.newest.is_none());
        let last = self.last_heard().filter(|_| !had_ended && !is_empty)?;
        Some(self.merge(last, now, true))
    }

    /// The time of the newest sample of any process.
    fn last_heard(&self) -> Option<Time> {
        let sampled = self
            .processes
            .iter()
            .filter(|process| process.newest.is_some());
        (sampled.map(Process::sampled_until).max())
            .or(self.processes.first().map(Process::last_seen))
    }

    /// Whether a process may be yet to come, going by the halves of channels.
    fn awaits_ends(&self) -> bool {
        let mut channels = self
            .processes
            .iter()
            .flat_map(|process| &process.topology.channels);
        let is_early = self.totals.sample.sequence == 0;
        self.lacking_since.is_some()
            || is_early && channels.any(|channel| channel.sender_remote || channel.receiver_remote)
    }

    /// The merged sample for the moment `at`.
    fn merge(&mut self, at: Time, now: Time, is_last: bool) -> Merged {
        let interval = Time::from(self.info.interval_nanos);
        self.due = (self.due + interval).max(now + interval / 2);
        // A jump must come after the sample before it, even while the run's clock stands still.
        self.at = at.max(self.at + Time::from(!is_last && self.totals.sample.sequence > 0));
        let sampled = self
            .processes
            .iter()
            .filter(|process| process.newest.is_some());
        self.origin = sampled.fold(self.origin, |origin, process| {
            origin.min(process.clock.began())
        });
        let elapsed = length(self.at - self.origin);
        self.count(elapsed, now, is_last);

        let is_reported = is_last
            || self
                .processes
                .iter()
                .any(|process| process.is_reporting(now));
        if std::mem::take(&mut self.has_jumped) || !is_reported {
            self.jumped_at = elapsed;
        }
        let mut coverage = Coverage {
            jumped_at_nanos: self.jumped_at,
            unheard_nanos: if is_reported {
                0
            } else {
                length(now - self.at)
            },
            ..Coverage::default()
        };
        summary::operators(&self.processes, &mut self.totals, &mut coverage);
        let sample = Arc::make_mut(&mut self.totals.sample);
        let lacking = ends::join(
            &mut self.totals.ends,
            &mut sample.channels,
            is_last,
            &mut coverage,
        );
        self.lacking_since = (lacking > 0).then(|| self.lacking_since.unwrap_or(now));
        let is_missed = is_last
            || self
                .lacking_since
                .is_some_and(|since| now - since >= MISSED_AFTER);
        let lacking = if is_missed { lacking } else { 0 };

        sample.sequence += 1;
        sample.elapsed_nanos = elapsed;
        summary::state(&self.processes, is_last, sample);
        cores::update(&mut self.processes, sample.cpu.get_or_insert_default());
        machines::update(&self.processes, sample);
        threads::update(&self.processes, sample);
        self.totals.timings.update(&self.processes, sample);
        sample.refusals.clear();
        sample.refusals.extend(self.totals.refusals.values());
        sample.holds = summary::holds(&self.processes, is_last);
        sample.warnings = summary::warnings(&self.processes, lacking, now, is_last);
        sample.coverage = Some(coverage);
        Merged {
            topology: std::mem::take(&mut self.totals.directory.new),
            sample: Arc::clone(&self.totals.sample),
        }
    }

    /// Brings each process's part of the totals to the merged sample's moment, and notes a jump.
    fn count(&mut self, elapsed: u64, now: Time, is_last: bool) {
        let passed = elapsed - self.totals.sample.elapsed_nanos;
        let tolerance = flowgauge_status::input::window_nanos(&self.info) / JUMP_DIVISOR;
        for process in self
            .processes
            .iter_mut()
            .filter(|process| process.is_shown())
        {
            let added = process.count_until(self.at, elapsed, &mut self.totals);
            let was_silent = process.silent;
            process.silent = process.end().is_none()
                && process.is_caught_up()
                && (is_last || !process.is_reporting(now));
            if process.silent {
                let late = length(self.at - process.sampled_until());
                self.totals
                    .silence(&process.positions, &process.counted, late);
            }
            let expected = passed.min(process.clock.elapsed(self.at));
            let has_stopped = process.silent || process.counted_end();
            self.has_jumped |= was_silent && !process.silent
                || added.saturating_sub(expected) > tolerance
                || expected.saturating_sub(added) > tolerance && !has_stopped;
        }
    }
}
