//! A worker's state and its time in each state.

use crate::activity::{ActivityKind, PackedActivity, Target};
use crate::cpu::CpuMeter;
use crate::histogram::Histogram;
use crate::ports::{Direction, PortCell, Ports};
use crate::seqlock::Seqlock;
use crate::slab::Slot;
use crate::sync::Word;

const NO_STEP: u64 = u64::MAX;
const DATA: PackedActivity = PackedActivity::plain(ActivityKind::Data);
const RUNNABLE: PackedActivity = PackedActivity::plain(ActivityKind::Runnable);

/// Whether a worker has started, and how it has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Lifecycle {
    NotStarted,
    Running,
    Completed,
    Failed,
    Killed,
}

/// Nanoseconds by [`ActivityKind`].
pub type Times = [u64; ActivityKind::TIMED];

fn busy(times: &Times) -> u64 {
    times[ActivityKind::Data as usize] + times[ActivityKind::Control as usize]
}

/// The words that change together.
#[derive(Debug, Default)]
#[repr(C, align(128))]
struct State {
    lock: Seqlock,
    activity: Word,
    since: Word,
    /// The worker's busy time when its open step began.
    step_began: Word,
    /// Time in activities that have ended.
    times: [Word; ActivityKind::TIMED],
    lifecycle: Word,
    starts: Word,
}

impl State {
    #[inline(always)]
    fn own_busy(&self) -> u64 {
        self.times[ActivityKind::Data as usize].own()
            + self.times[ActivityKind::Control as usize].own()
    }
}

/// Everything that is known of one worker. A cell is reused, and its totals include its earlier
/// workers.
#[derive(Debug, Default)]
#[repr(C)]
pub struct WorkerCell {
    state: State,
    ports: [Ports; 2],
    /// When the task was woken since its last poll began, plus 1. Any thread may write it.
    woken: Word,
    /// Not 0 if the worker is a task. For any other worker `woken` is ignored, since only a late wake
    /// of the cell's previous task can have set it.
    is_task: Word,
    /// The position of its lane, plus 1.
    lane: Word,
    /// The busy time of its steps.
    pub steps: Histogram,
    /// The lengths of its blocked waits.
    pub blocked_waits: Histogram,
    /// The lengths of its starved waits.
    pub starved_waits: Histogram,
    /// The processor time of its own thread.
    pub cpu: CpuMeter,
}

/// A worker at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkerReading {
    /// Whether it has started, and how it has ended.
    pub lifecycle: Lifecycle,
    /// How many workers have used the cell.
    pub starts: u64,
    /// What it is doing.
    pub activity: PackedActivity,
    /// For how long it has been doing that.
    pub activity_nanos: u64,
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
        let (lifecycle, starts, mut activity, mut since, step_began, woken, mut times) =
            state.lock.read(|| {
                let times: Times = std::array::from_fn(|activity| state.times[activity].get());
                let activity = PackedActivity(state.activity.get());
                (
                    state.lifecycle.get(),
                    state.starts.get(),
                    activity,
                    state.since.get(),
                    state.step_began.get(),
                    self.woken.get(),
                    times,
                )
            })?;
        let lifecycle = match lifecycle {
            0 => Lifecycle::NotStarted,
            1 => Lifecycle::Running,
            2 => Lifecycle::Completed,
            3 => Lifecycle::Failed,
            _ => Lifecycle::Killed,
        };
        if lifecycle != Lifecycle::Running {
            let (activity, times) = (
                PackedActivity::plain(ActivityKind::Absent),
                advance_towards(before, &times),
            );
            return Some(WorkerReading {
                lifecycle,
                starts,
                activity,
                activity_nanos: 0,
                step_nanos: None,
                times,
            });
        }
        let now = now.max(since);
        if woken != 0 && activity.is_wait() && self.is_task() {
            let woken = (woken - 1).clamp(since, now);
            times[activity.kind() as usize] += woken - since;
            (activity, since) = (PackedActivity::plain(ActivityKind::Runnable), woken);
        }
        if let Some(time) = times.get_mut(activity.kind() as usize) {
            *time += now - since;
        }
        let step_nanos = (step_began != NO_STEP).then(|| busy(&times).saturating_sub(step_began));
        Some(WorkerReading {
            lifecycle,
            starts,
            activity,
            activity_nanos: now - since,
            step_nanos,
            times: advance_towards(before, &times),
        })
    }

    /// Says that the task's wait is over, and that it now waits for a thread. Any thread may call it.
    /// `now` is called only if the time matters.
    ///
    /// If this wake ends an awaiting wait that names nothing, it returns when that wait began and ended. A wake that races
    /// with another, or with the end of a poll, can return too long a span.
    #[inline]
    pub fn wake(&self, now: impl FnOnce() -> u64) -> Option<(u64, u64)> {
        if self.woken.get() != 0 {
            return None;
        }
        let activity = PackedActivity(self.state.activity.get());
        if activity.is_busy() {
            // A wake during a poll means that the next wait lasts no time. Any past moment says so,
            // which saves reading the clock.
            self.woken.set(1);
            return None;
        }
        let now = now();
        self.woken.set(now.saturating_add(1));
        (activity == PackedActivity::plain(ActivityKind::Awaiting))
            .then(|| (self.state.since.get(), now))
    }

    /// Whether its worker, or its last worker, is a task.
    #[inline]
    pub fn is_task(&self) -> bool {
        self.is_task.get() != 0
    }

    /// The ports of one direction, in order. Unused ones may follow the last that was used.
    pub fn ports(&self, direction: Direction) -> impl Iterator<Item = &PortCell> {
        self.ports[direction as usize].iter()
    }

    /// Where the length of `wait` is counted, if it is.
    #[inline(always)]
    fn histogram_of(&self, wait: PackedActivity) -> Option<&Histogram> {
        if !wait.is_wait() {
            return None;
        }
        match wait.kind() {
            ActivityKind::Blocked => Some(&self.blocked_waits),
            ActivityKind::Awaiting => None,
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
fn advance_towards(before: &Times, truth: &Times) -> Times {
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
        cell.state
            .activity
            .set(PackedActivity::plain(ActivityKind::Absent).0);
        Self { cell }
    }

    /// The cell.
    #[inline(always)]
    pub fn cell(&self) -> &Slot<WorkerCell> {
        &self.cell
    }

    /// What the worker is doing.
    #[inline(always)]
    pub fn activity(&self) -> PackedActivity {
        PackedActivity(self.cell.state.activity.own())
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

    /// Starts a worker in this cell, as runnable.
    pub fn start(&mut self, now: u64) {
        self.cell.woken.set(0);
        self.cell.is_task.set(0);
        self.join_lane(None);
        self.change(
            PackedActivity::plain(ActivityKind::Runnable),
            now,
            |state| {
                state.lifecycle.set(Lifecycle::Running as u64);
                state.starts.add(1);
                state.step_began.set(NO_STEP);
            },
        );
    }

    /// Says that it is a task, whose wakes count from now on.
    pub fn expect_wakes(&mut self) {
        self.cell.is_task.set(1);
    }

    /// Ends the worker. A reader that sees the end also sees all of the worker's counts.
    pub fn end(&mut self, lifecycle: Lifecycle, now: u64) {
        if self.in_step() {
            self.end_step(self.activity(), now);
        }
        self.change(PackedActivity::plain(ActivityKind::Absent), now, |state| {
            state.lifecycle.set(lifecycle as u64)
        });
    }

    /// Changes what the worker is doing.
    #[inline(always)]
    pub fn set(&mut self, activity: PackedActivity, now: u64) {
        self.change(activity, now, |_| {});
    }

    /// Says that the worker has been doing `activity` ever since its last change. Neither that nor what it
    /// replaces may name a port.
    #[inline]
    pub fn correct(&mut self, activity: PackedActivity) {
        let state = &self.cell.state;
        state.lock.write(|| state.activity.set(activity.0));
    }

    /// Forgets the task's wake, since its next poll does not depend on one.
    pub fn forget_wake(&mut self) {
        self.cell.woken.set(0);
    }

    /// Changes what the worker is doing, and begins a step in place of any open one.
    #[inline(always)]
    pub fn begin_step(&mut self, activity: PackedActivity, now: u64) {
        self.change(activity, now, |state| {
            state.step_began.set(state.own_busy())
        });
    }

    /// Begins the step of a task's poll, and makes room for the next wake. Since its last wake the
    /// task has been runnable. The present activity must name nothing, since no wait clock is stopped.
    #[inline(always)]
    pub fn begin_poll(&mut self, mut now: u64) {
        let (cell, ended, since) = (&*self.cell, self.activity(), self.since());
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
            if let Some(waits) = cell.histogram_of(ended) {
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
            state.times[ActivityKind::Runnable as usize].add(now - woken);
            state.activity.set(DATA.0);
            state.since.set(now);
            state.step_began.set(state.own_busy());
            cell.woken.set(0);
        });
    }

    /// Changes what the worker is doing, and counts the open step if there is one.
    #[inline(always)]
    pub fn end_step(&mut self, activity: PackedActivity, now: u64) {
        // Nearly every step ends in data work. Passing that as a constant lets the compiler drop most
        // branches.
        match self.activity() {
            DATA => self.end_step_in(DATA, activity, now),
            _ => self.end_step_in_other(activity, now),
        }
    }

    #[inline(never)]
    fn end_step_in_other(&self, activity: PackedActivity, now: u64) {
        self.end_step_in(self.activity(), activity, now);
    }

    #[inline(always)]
    fn end_step_in(&self, ended: PackedActivity, activity: PackedActivity, now: u64) {
        let state = &self.cell.state;
        let began = state.step_began.own();
        let earlier = state.own_busy().wrapping_sub(began);
        let length = self.change_from(ended, activity, now, |state| state.step_began.set(NO_STEP));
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
        let (cell, activity, since) = (&*self.cell, self.activity(), self.since());
        let before = until.saturating_sub(since).saturating_sub(length);
        let state = &cell.state;
        state.lock.write(|| {
            if let Some(time) = state.times.get(usize::from(activity.0 as u8)) {
                time.add(before);
            }
            state.times[ActivityKind::Data as usize].add(length);
            state.since.set((since + before).saturating_add(length));
        });
        if !self.in_step() {
            cell.steps.record(length);
            if let Some(waits) = cell.histogram_of(activity) {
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

    /// A number that changes whenever the worker has been starved, or has counted input.
    pub fn input_mark(&self) -> u64 {
        use ActivityKind::{StarvedAny, StarvedNamed, StarvedOutside};
        let times = &self.cell.state.times;
        let starved =
            [StarvedNamed, StarvedAny, StarvedOutside].map(|kind| times[kind as usize].own());
        let records = self
            .cell
            .ports(Direction::Input)
            .map(|port| port.counts().0);
        records.chain(starved).fold(0, u64::wrapping_add)
    }

    /// Its time up to `now` apart from waits for input, waits for room and pauses.
    pub fn active_nanos(&self, now: u64) -> u64 {
        use ActivityKind::{Awaiting, Control, Data, Runnable};
        let (times, present) = (&self.cell.state.times, self.activity().kind());
        let open = now.saturating_sub(self.since());
        let time = |kind| times[kind as usize].own() + if kind == present { open } else { 0 };
        [Data, Control, Awaiting, Runnable].map(time).iter().sum()
    }

    /// Whether another worker has had the cell before this one.
    pub fn is_successor(&self) -> bool {
        self.cell.state.starts.own() > 1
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

    /// Closes the present activity and opens `activity`, in one write, inside which `also` runs. Returns
    /// the length of the closed one.
    #[inline(always)]
    fn change(&self, activity: PackedActivity, now: u64, also: impl FnOnce(&State)) -> u64 {
        self.change_from(self.activity(), activity, now, also)
    }

    /// `ended` is the present activity.
    #[inline(always)]
    fn change_from(
        &self,
        ended: PackedActivity,
        activity: PackedActivity,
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
            state.activity.set(activity.0);
            state.since.set(now);
            also(state);
        });

        if let Some(waits) = cell.histogram_of(ended) {
            waits.record(length);
        }
        if ended.has_target() || activity.has_target() {
            std::hint::cold_path();
            time_ports(cell, ended, activity, now);
        }
        length
    }
}

fn time_ports(cell: &WorkerCell, ended: PackedActivity, begun: PackedActivity, now: u64) {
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
            writer.set(PackedActivity::plain(ActivityKind::Blocked), 0);
            writer.cell().wake(|| 5);
            writer.cell().read(10, &Times::default()).unwrap().activity
        };
        assert_eq!(woken_while_blocked(true), RUNNABLE);
        assert_eq!(
            woken_while_blocked(false),
            PackedActivity::plain(ActivityKind::Blocked)
        );
    }
}
