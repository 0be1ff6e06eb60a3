//! A worker's state and its time in each state.

use crate::cpu::CpuMeter;
use crate::doing::{Activity, Doing, Target};
use crate::lengths::Lengths;
use crate::ports::{Direction, PortCell, Ports};
use crate::seqlock::Seqlock;
use crate::slab::Slot;
use crate::sync::Word;

const NO_STEP: u64 = u64::MAX;
const DATA: Doing = Doing::plain(Activity::Data);
const RUNNABLE: Doing = Doing::plain(Activity::Runnable);

/// Where a worker is in its life.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Life {
    Unborn,
    Running,
    Completed,
    Failed,
    Killed,
}

/// Nanoseconds by [`Activity`].
pub type Times = [u64; Activity::TIMED];

fn busy(times: &Times) -> u64 {
    times[Activity::Data as usize] + times[Activity::Control as usize]
}

/// The words that change together.
#[derive(Debug, Default)]
#[repr(C, align(128))]
struct State {
    lock: Seqlock,
    doing: Word,
    since: Word,
    /// The worker's busy time when its open step began.
    step_began: Word,
    /// Time in activities that have ended.
    times: [Word; Activity::TIMED],
    life: Word,
    starts: Word,
}

impl State {
    #[inline(always)]
    fn own_busy(&self) -> u64 {
        self.times[Activity::Data as usize].own() + self.times[Activity::Control as usize].own()
    }
}

/// Everything that is known of one worker, and of those that held its position before it.
#[derive(Debug, Default)]
#[repr(C)]
pub struct WorkerCell {
    state: State,
    ports: [Ports; 2],
    /// When the task was woken since its last poll began, plus 1. Any thread may write it.
    woken: Word,
    /// Not 0 if it is a task. Otherwise `woken` can only be from the task that had the cell before.
    is_task: Word,
    /// The position of its lane, plus 1.
    lane: Word,
    /// The busy time of its steps.
    pub steps: Lengths,
    /// The lengths of its blocked waits.
    pub blocked_waits: Lengths,
    /// The lengths of its starved waits.
    pub starved_waits: Lengths,
    /// The processor time of its own thread.
    pub cpu: CpuMeter,
}

/// A worker at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkerReading {
    /// Where it is in its life.
    pub life: Life,
    /// How many workers have held the cell.
    pub starts: u64,
    /// What it is doing.
    pub doing: Doing,
    /// For how long it has been doing that.
    pub doing_nanos: u64,
    /// The busy time of its open step.
    pub step_nanos: Option<u64>,
    /// Its time by activity, the open one included.
    pub times: Times,
}

impl WorkerCell {
    /// The worker at `now`, or `None` if it could not be read.
    ///
    /// `before` is the times of the reading before. None of the new times is lower, and together
    /// they grow by exactly the time that the worker has lived since.
    #[inline]
    pub fn read(&self, now: u64, before: &Times) -> Option<WorkerReading> {
        let state = &self.state;
        let (life, starts, mut doing, mut since, step_began, woken, mut times) =
            state.lock.read(|| {
                let times: Times = std::array::from_fn(|activity| state.times[activity].get());
                let doing = Doing(state.doing.get());
                (
                    state.life.get(),
                    state.starts.get(),
                    doing,
                    state.since.get(),
                    state.step_began.get(),
                    self.woken.get(),
                    times,
                )
            })?;
        let life = match life {
            0 => Life::Unborn,
            1 => Life::Running,
            2 => Life::Completed,
            3 => Life::Failed,
            _ => Life::Killed,
        };
        if life != Life::Running {
            let (doing, times) = (Doing::plain(Activity::Absent), settle(before, &times));
            return Some(WorkerReading {
                life,
                starts,
                doing,
                doing_nanos: 0,
                step_nanos: None,
                times,
            });
        }
        let now = now.max(since);
        if woken != 0 && doing.is_wait() && self.is_task.get() != 0 {
            let woken = (woken - 1).clamp(since, now);
            times[doing.activity() as usize] += woken - since;
            (doing, since) = (Doing::plain(Activity::Runnable), woken);
        }
        if let Some(time) = times.get_mut(doing.activity() as usize) {
            *time += now - since;
        }
        let step_nanos = (step_began != NO_STEP).then(|| busy(&times).saturating_sub(step_began));
        Some(WorkerReading {
            life,
            starts,
            doing,
            doing_nanos: now - since,
            step_nanos,
            times: settle(before, &times),
        })
    }

    /// Says that the task's wait is over, and that it now waits for a thread. Any thread may call it.
    /// `now` is called only if the time matters.
    #[inline]
    pub fn wake(&self, now: impl FnOnce() -> u64) {
        if self.woken.get() == 0 {
            // A wake during a poll ends the next wait as it begins, for which any earlier time does.
            let polling = Doing(self.state.doing.get()).is_busy();
            self.woken
                .set(if polling { 1 } else { now().saturating_add(1) });
        }
    }

    /// The ports of one direction, in order. Unused ones may follow the last that was used.
    pub fn ports(&self, direction: Direction) -> impl Iterator<Item = &PortCell> {
        self.ports[direction as usize].iter()
    }

    /// Where the length of `wait` is counted, if it is.
    #[inline(always)]
    fn lengths_of(&self, wait: Doing) -> Option<&Lengths> {
        if !wait.is_wait() {
            return None;
        }
        match wait.activity() {
            Activity::Blocked => Some(&self.blocked_waits),
            Activity::Awaiting => None,
            _ => Some(&self.starved_waits),
        }
    }

    /// The position of its lane.
    pub fn lane(&self) -> Option<u32> {
        self.lane.get().checked_sub(1).map(|lane| lane as u32)
    }
}

/// Moves `before` towards `truth` without lowering any time.
///
/// A writer can be stopped between reading the clock and publishing its change of state. A reading
/// then charges the old activity for time that belongs to the new one. That excess is not taken back:
/// the activity stands still until the truth has caught up with it.
#[inline]
fn settle(before: &Times, truth: &Times) -> Times {
    let mut passed = truth
        .iter()
        .sum::<u64>()
        .saturating_sub(before.iter().sum());
    std::array::from_fn(|activity| {
        let growth = truth[activity].saturating_sub(before[activity]).min(passed);
        passed -= growth;
        before[activity] + growth
    })
}

/// The one writer of a [`WorkerCell`]. Times that it is given never move it backwards.
#[derive(Debug)]
pub struct WorkerWriter {
    cell: Slot<WorkerCell>,
}

impl WorkerWriter {
    /// The writer of a new cell. No time is counted until [`start`](Self::start).
    pub fn new(cell: Slot<WorkerCell>) -> Self {
        cell.state.doing.set(Doing::plain(Activity::Absent).0);
        Self { cell }
    }

    /// The cell.
    #[inline(always)]
    pub fn cell(&self) -> &Slot<WorkerCell> {
        &self.cell
    }

    /// What the worker is doing.
    #[inline(always)]
    pub fn doing(&self) -> Doing {
        Doing(self.cell.state.doing.own())
    }

    /// When it began doing that.
    #[inline(always)]
    pub fn since(&self) -> u64 {
        self.cell.state.since.own()
    }

    /// Whether a step is open.
    #[inline(always)]
    pub fn in_step(&self) -> bool {
        self.cell.state.step_began.own() != NO_STEP
    }

    /// Begins a life, as runnable.
    pub fn start(&mut self, now: u64) {
        self.cell.woken.set(0);
        self.cell.is_task.set(0);
        self.join_lane(None);
        self.change(Doing::plain(Activity::Runnable), now, |state| {
            state.life.set(Life::Running as u64);
            state.starts.add(1);
            state.step_began.set(NO_STEP);
        });
    }

    /// Says that it is a task, whose wakes count from now on.
    pub fn expect_wakes(&mut self) {
        self.cell.is_task.set(1);
    }

    /// Ends the life. Who sees that it has ended also sees all of its counts.
    pub fn end(&mut self, life: Life, now: u64) {
        if self.in_step() {
            self.end_step(self.doing(), now);
        }
        self.change(Doing::plain(Activity::Absent), now, |state| {
            state.life.set(life as u64)
        });
    }

    /// Changes what the worker is doing.
    #[inline(always)]
    pub fn set(&mut self, doing: Doing, now: u64) {
        self.change(doing, now, |_| {});
    }

    /// Changes what the worker is doing, and begins a step in place of any open one.
    #[inline(always)]
    pub fn begin_step(&mut self, doing: Doing, now: u64) {
        self.change(doing, now, |state| state.step_began.set(state.own_busy()));
    }

    /// Begins the step of a task's poll, and makes room for the next wake. Since its last wake the
    /// task has been runnable. The present activity must name nothing, since no wait clock is stopped.
    #[inline(always)]
    pub fn begin_poll(&mut self, mut now: u64) {
        let (cell, ended, since) = (&*self.cell, self.doing(), self.since());
        if now < since {
            std::hint::cold_path();
            now = since;
        }
        let mut woken = since;
        if ended != RUNNABLE {
            woken = self
                .woken()
                .filter(|_| ended.is_wait())
                .map_or(now, |woken| woken.max(since).min(now));
            if let Some(waits) = cell.lengths_of(ended) {
                waits.record(woken - since);
            }
        }
        let state = &cell.state;
        state.lock.write(|| {
            if let Some(time) = state
                .times
                .get(usize::from(ended.0 as u8))
                .filter(|_| ended != RUNNABLE)
            {
                time.add(woken - since);
            }
            state.times[Activity::Runnable as usize].add(now - woken);
            state.doing.set(DATA.0);
            state.since.set(now);
            state.step_began.set(state.own_busy());
            cell.woken.set(0);
        });
    }

    /// Changes what the worker is doing, and counts the open step if there is one.
    #[inline(always)]
    pub fn end_step(&mut self, doing: Doing, now: u64) {
        // Nearly every step ends in data work, and knowing that spares most of the branches.
        match self.doing() {
            DATA => self.end_step_in(DATA, doing, now),
            _ => self.end_step_in_other(doing, now),
        }
    }

    #[inline(never)]
    fn end_step_in_other(&self, doing: Doing, now: u64) {
        self.end_step_in(self.doing(), doing, now);
    }

    #[inline(always)]
    fn end_step_in(&self, ended: Doing, doing: Doing, now: u64) {
        let state = &self.cell.state;
        let began = state.step_began.own();
        let earlier = state.own_busy().wrapping_sub(began);
        let length = self.change_from(ended, doing, now, |state| state.step_began.set(NO_STEP));
        if began != NO_STEP {
            self.cell
                .steps
                .record(earlier + if ended.is_busy() { length } else { 0 });
        }
    }

    /// Counts `length` of data work that was over by `until`, in one write, after which the present
    /// activity goes on. It is a step of its own unless one is open.
    ///
    /// The length is kept whole: if it does not fit before `until`, it ends later. The present
    /// activity must name nothing, since no wait clock is stopped.
    #[inline(always)]
    pub fn worked(&mut self, length: u64, until: u64) {
        let (cell, doing, since) = (&*self.cell, self.doing(), self.since());
        let before = until.saturating_sub(since).saturating_sub(length);
        let state = &cell.state;
        state.lock.write(|| {
            if let Some(time) = state.times.get(usize::from(doing.0 as u8)) {
                time.add(before);
            }
            state.times[Activity::Data as usize].add(length);
            state.since.set((since + before).saturating_add(length));
        });
        if !self.in_step() {
            cell.steps.record(length);
            if let Some(waits) = cell.lengths_of(doing) {
                waits.record(before);
            }
        }
    }

    /// Counts records and bytes on a port.
    #[inline(always)]
    pub fn count(&mut self, direction: Direction, port: u32, records: u64, bytes: u64) {
        self.cell.ports[direction as usize]
            .port(port)
            .count(records, bytes);
    }

    /// Says on which lane the worker runs.
    pub fn join_lane(&mut self, lane: Option<u32>) {
        self.cell
            .lane
            .set(lane.map_or(0, |lane| u64::from(lane) + 1));
    }

    /// When the task was woken, if it has been since its last poll began.
    #[inline(always)]
    pub fn woken(&self) -> Option<u64> {
        self.cell.woken.get().checked_sub(1)
    }

    /// Closes the present activity and opens `doing`, in one write, inside which `also` runs. Returns
    /// the length of the closed one.
    #[inline(always)]
    fn change(&self, doing: Doing, now: u64, also: impl FnOnce(&State)) -> u64 {
        self.change_from(self.doing(), doing, now, also)
    }

    /// `ended` is the present activity.
    #[inline(always)]
    fn change_from(
        &self,
        ended: Doing,
        doing: Doing,
        mut now: u64,
        also: impl FnOnce(&State),
    ) -> u64 {
        let (cell, since) = (&*self.cell, self.since());
        if now < since {
            std::hint::cold_path();
            now = since;
        }
        let (state, length) = (&cell.state, now - since);
        state.lock.write(|| {
            if let Some(time) = state.times.get(usize::from(ended.0 as u8)) {
                time.add(length);
            }
            state.doing.set(doing.0);
            state.since.set(now);
            also(state);
        });

        if let Some(waits) = cell.lengths_of(ended) {
            waits.record(length);
        }
        if ended.names_something() || doing.names_something() {
            std::hint::cold_path();
            time_ports(cell, ended, doing, now);
        }
        length
    }
}

fn time_ports(cell: &WorkerCell, ended: Doing, begun: Doing, now: u64) {
    let inputs = &cell.ports[Direction::Input as usize];
    if let Target::Port(port) = ended.target() {
        inputs.port(port).starved.end_alone(now);
    }
    if let Target::Port(port) = begun.target() {
        inputs.port(port).starved.begin_alone(now);
    }
}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use std::sync::Arc;

    use super::*;
    use crate::Slab;

    #[test]
    fn a_late_wake_of_the_task_before_does_not_end_a_threads_wait() {
        let mut writer = WorkerWriter::new(Arc::<Slab<_>>::default().slot(Some(0)));
        let mut woken_while_blocked = |is_task: bool| {
            writer.start(0);
            if is_task {
                writer.expect_wakes();
            }
            writer.set(Doing::plain(Activity::Blocked), 0);
            writer.cell().wake(|| 5);
            writer.cell().read(10, &Times::default()).unwrap().doing
        };
        assert_eq!(woken_while_blocked(true), RUNNABLE);
        assert_eq!(woken_while_blocked(false), Doing::plain(Activity::Blocked));
    }
}
