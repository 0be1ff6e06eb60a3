//! Reads a run's cells into a sample.
//!
//! The sample is also the scanner's memory: each row is updated in place from the one before.

mod affinity;
mod channels;
mod cpu;
mod custom;
mod dormancy;
mod inferred;
mod named;
mod pools;
mod suspension;
mod threads;
mod timings;
mod wakers;
mod workers;
mod wrapped;

use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use crossbeam_channel::Receiver;
use flowgauge_probe::{List, Slab};
use flowgauge_proto::{Link, RunInfo, Sample, Topology};
use flowgauge_status::input::{Dormant, RowSet};

use self::channels::ChannelScanner;
use self::cpu::CpuScanner;
use self::custom::CustomScanner;
use self::dormancy::{Dormancy, Past};
use self::inferred::LinkFinder;
use self::named::{NamedWaitScanner, scan_slots};
use self::pools::PoolScanner;
use self::suspension::Suspensions;
use self::threads::ThreadScanner;
use self::timings::TimingScanner;
use self::wakers::WakerScanner;
use self::workers::WorkerScanner;
use self::wrapped::WrappedScanner;
use super::kernel::budget;
use super::registry::{Registration, is_end};
use super::{OperatorCore, RunCore};
use crate::types::limits;

const SUSPENDED: &str = "The process was suspended for a time, as by Ctrl-Z or a debugger. That time is left out of all figures.";

/// The moment of one scan.
#[derive(Clone, Copy)]
struct Scan<'a> {
    /// On the run's clock.
    now: u64,
    since_last: u64,
    is_last: bool,
    /// The rows that it leaves as they are.
    dormant: &'a Dormant,
}

impl Scan<'_> {
    /// Reads a cell. A read fails if it meets a write. The next scan corrects that, so only a run's
    /// last scan tries again.
    #[inline]
    fn read_with_retries<T>(self, read: impl Fn() -> Option<T>) -> Option<T> {
        const TRIES: usize = 100;
        read().or_else(|| {
            (0..if self.is_last { TRIES } else { 0 }).find_map(|_| {
                std::thread::yield_now();
                read()
            })
        })
    }
}

pub(super) struct Scanner {
    registrations: Receiver<Registration>,
    sample: Arc<Sample>,
    operators: Vec<Arc<OperatorCore>>,
    /// By operator: whether it has moved in this scan.
    moved: Vec<bool>,
    /// Whether the run had ended when this scan began.
    is_last: bool,
    /// How many rows had ended at the last scan, and were not dormant.
    ended: usize,
    dormancy: Dormancy,
    workers: WorkerScanner,
    channels: ChannelScanner,
    wrapped: WrappedScanner,
    timings: TimingScanner,
    named_waits: NamedWaitScanner,
    wakers: WakerScanner,
    links: LinkFinder,
    pools: PoolScanner,
    custom: CustomScanner,
    suspensions: Suspensions,
    /// These two are `None` on a manual clock, with which real processor time would make no sense.
    cpu: Option<CpuScanner>,
    threads: Option<ThreadScanner>,
}

impl Scanner {
    pub(super) fn new(
        info: &RunInfo,
        registrations: Receiver<Registration>,
        read_cpu: bool,
    ) -> Self {
        Self {
            registrations,
            sample: Arc::default(),
            operators: Vec::new(),
            moved: Vec::new(),
            is_last: false,
            ended: 0,
            dormancy: Dormancy::new(info),
            workers: WorkerScanner::default(),
            channels: ChannelScanner::default(),
            wrapped: WrappedScanner::default(),
            timings: TimingScanner::default(),
            named_waits: NamedWaitScanner::default(),
            wakers: WakerScanner::default(),
            links: LinkFinder::default(),
            pools: PoolScanner::default(),
            custom: CustomScanner::default(),
            suspensions: Suspensions::default(),
            cpu: read_cpu.then(CpuScanner::new),
            threads: read_cpu.then(ThreadScanner::default),
        }
    }

    pub(super) fn sample(&self) -> &Arc<Sample> {
        &self.sample
    }

    /// Leaves `gap`, on the run's clock, out of all samples from now on.
    pub(super) fn suspended(&mut self, gap: Range<u64>) {
        self.suspensions.add(gap);
        if let Some(cpu) = &mut self.cpu {
            cpu.suspended();
        }
    }

    pub(super) fn look(&mut self, run: &RunCore) {
        if let Some(threads) = &mut self.threads {
            threads.look(run);
        }
    }

    pub(super) fn wants_looks(&self) -> bool {
        self.threads
            .as_ref()
            .is_some_and(ThreadScanner::wants_looks)
    }

    pub(super) fn has_mostly_ended(&self) -> bool {
        let Dormant {
            workers, channels, ..
        } = &*self.dormancy.rows;
        let gaps = (workers.gaps(self.sample.workers.len()))
            .chain(channels.gaps(self.sample.channels.len()));
        2 * self.ended > gaps.map(|gap| gap.len()).sum()
    }

    pub(super) fn dormant(&self) -> &Arc<Dormant> {
        &self.dormancy.rows
    }

    /// Begins a sample: decides which rows are dormant in it, and returns what has been added to the
    /// topology. No row has been read yet.
    pub(super) fn prepare(&mut self, run: &RunCore) -> Topology {
        // The end is read first, so that everything which came before it is in this sample.
        self.is_last = run.end.get().is_some();
        let new = self.register(run);
        let elapsed = self.suspensions.elapsed(run.began_at, run.clock.now());
        let past = Past {
            last: &self.sample,
            new: &new,
            workers: &self.workers,
            channels: &self.channels,
        };
        let dormant = match self.is_last {
            true => (!self.dormancy.rows.is_empty()).then(Dormant::default),
            false => (self.dormancy).update(&run.touched, past, self.ended, elapsed),
        };
        if let Some(dormant) = dormant {
            self.set_dormant(run, dormant);
        }
        new
    }

    fn set_dormant(&mut self, run: &RunCore, dormant: Dormant) {
        self.workers.set_dormant(run, &dormant);
        self.timings.set_dormant(&dormant);
        self.custom.set_dormant(&dormant);
        self.wakers.set_dormant(&dormant);
        if let Some(threads) = &mut self.threads {
            threads.set_dormant(&self.dormancy.rows.workers, &dormant.workers, &self.sample);
        }
        self.dormancy.rows = Arc::new(dormant);
    }

    /// Takes the sample that was prepared, and returns the links that it has inferred.
    pub(super) fn scan(&mut self, run: &RunCore) -> Vec<Link> {
        let end = run.end.get().filter(|_| self.is_last);
        let (sample, dormant) = (Arc::make_mut(&mut self.sample), &*self.dormancy.rows);
        if let Some(threads) = &self.threads {
            threads.restore(sample);
        }
        let now = end.map_or_else(|| run.clock.now(), |end| end.at);
        self.suspensions.restore(sample, now);
        let elapsed = self.suspensions.elapsed(run.began_at, now);
        let was_suspended = elapsed < now.saturating_sub(run.began_at);
        let elapsed = elapsed.max(sample.elapsed_nanos);
        if was_suspended && !sample.warnings.iter().any(|given| given == SUSPENDED) {
            warn(run, sample, SUSPENDED.to_owned());
        }
        let scan = Scan {
            now,
            since_last: elapsed - sample.elapsed_nanos,
            is_last: end.is_some(),
            dormant,
        };
        sample.sequence += 1;
        sample.elapsed_nanos = elapsed;
        sample.set_state(end.map_or_else(|| run.state.get(), |end| end.state));
        sample.error = end.map(|end| end.error.clone()).unwrap_or_default();

        self.ended = 0;
        let awake = dormant.operators.others(self.operators.len());
        for position in awake.clone() {
            let state = self.operators[position].state.get();
            sample.operators[position].set_state(state);
            self.ended += usize::from(is_end(state));
        }
        self.moved.resize(self.operators.len(), false);
        self.ended += self.workers.scan(run, scan, sample, &mut self.moved);
        self.ended += self.channels.scan(run, scan, sample, &mut self.moved);
        for position in awake {
            let (row, operator) = (&mut sample.operators[position], &self.operators[position]);
            row.failures = operator.failures.load(Ordering::Relaxed);
            row.helper_nanos = operator.helper_nanos.load(Ordering::Relaxed);
            row.per_item = operator.is_per_item.load(Ordering::Relaxed);
            if let Some(advice) = &*operator.advice.load() {
                row.advice.clone_from(advice);
            }
            row.outlived_workers |= self.workers.take_is_deserted(position) && self.moved[position];
            if scan_slots(&operator.slots, now, row) | std::mem::take(&mut self.moved[position]) {
                row.moved_at_nanos = elapsed;
            }
            let named = self.named_waits.scan(operator, &self.channels, now, row);
            let awaited = self.workers.take_awaited(position).without(named);
            (self.wakers).scan(operator, awaited, self.operators.len(), row);
        }
        let graph = (&self.operators[..], &self.workers, &self.channels);
        for link in self.wrapped.scan(run, scan, graph, sample) {
            self.timings.give_up(link, sample);
        }
        (self.timings).scan(run, scan, &self.operators, &self.suspensions, sample);
        self.pools.scan(&self.operators, scan, sample);
        let inferred = (self.links).find(&self.operators, &self.workers, scan, sample);
        self.channels.add_links(&inferred);
        self.custom.scan(run, scan, sample);
        self.suspensions
            .apply(sample, &self.workers.operators, scan);
        if let (Some(cpu), Some(threads)) = (&mut self.cpu, &mut self.threads) {
            budget::charge_sample(|| {
                CpuScanner::scan_threads(run, scan, &self.workers, sample);
                threads.scan(run, scan, sample);
            });
            cpu.scan(run, sample);
        }
        inferred
    }

    /// Gives each new item a row.
    fn register(&mut self, run: &RunCore) -> Topology {
        let sample = Arc::make_mut(&mut self.sample);
        let mut new = Topology::default();
        let (mut helpers, mut wrapped_ends) = (Vec::new(), Vec::new());
        // Not to the queue's end, which a busy engine could keep moving.
        for registration in self.registrations.try_iter().take(self.registrations.len()) {
            match registration {
                Registration::Scope(scope) => new.scopes.push(*scope),
                Registration::Operator(operator, core) => {
                    new.operators.push(*operator);
                    self.operators.push(core);
                }
                Registration::Worker(worker, helper) => {
                    new.workers.push(worker);
                    helpers.extend(helper.then(|| sample.workers.len() + new.workers.len() - 1));
                }
                Registration::WrappedEnd(channel, side) => wrapped_ends.push((channel, side)),
                Registration::Link(link) => new.links.push(link),
                Registration::Channel(channel) => new.channels.push(channel),
                Registration::Lane => sample.lanes.push(Default::default()),
                Registration::Gauge(operator, row, cell) => {
                    run.touched.insert(List::Operators, operator);
                    self.custom.add(operator, *row, cell);
                }
                Registration::Warning(warning) => warn(run, sample, warning),
            }
        }
        grow(&mut sample.operators, new.operators.len());
        grow(&mut sample.workers, new.workers.len());
        grow(&mut sample.channels, new.channels.len());
        for row in helpers {
            sample.workers[row].helper = true;
        }
        for (channel, side) in wrapped_ends {
            (self.wrapped).add_end(channel, side, &mut sample.channels[channel as usize]);
        }
        self.links.extend(&mut new);
        self.workers.extend(&new);
        self.channels.extend(&new);
        self.timings.extend(&new, sample);
        if let Some(threads) = &mut self.threads {
            threads.extend(&new);
        }
        new
    }
}

/// The cells of the first `rows` rows, without the dormant ones, in stretches that lie side by side. Each comes
/// with the position of its first.
fn awake_stretches<'a, T>(
    cells: &'a Slab<T>,
    dormant: &'a RowSet,
    rows: usize,
) -> impl Iterator<Item = (usize, &'a [T])> {
    dormant.gaps(rows).flat_map(|gap| cells.stretches(gap))
}

/// The same, one by one.
fn awake_cells<'a, T>(
    cells: &'a Slab<T>,
    dormant: &'a RowSet,
    rows: usize,
) -> impl Iterator<Item = (usize, &'a T)> {
    awake_stretches(cells, dormant, rows).flat_map(|(first, cells)| (first..).zip(cells))
}

fn warn(run: &RunCore, sample: &mut Sample, warning: String) {
    if sample.warnings.len() < limits::WARNINGS {
        sample.warnings.push(warning.clone());
        let id = run.info.id.clone();
        run.log
            .emit(move || tracing::warn!(target: "flowgauge", run = id, "{warning}"));
    }
}

/// Adds empty rows, and no spare room: growing happens once per sample at most.
fn grow<T: Default>(rows: &mut Vec<T>, more: usize) {
    rows.reserve_exact(more);
    rows.resize_with(rows.len() + more, T::default);
}
