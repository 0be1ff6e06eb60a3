//! How a worker changes its cell.

use super::untimed::Pace;
use super::{Lifecycle, NO_STEP, State, WorkerCell};
use crate::activity::{ActivityKind, PackedActivity, Target};
use crate::ports::Direction;
use crate::slab::Slot;

pub(super) const DATA: PackedActivity = PackedActivity::plain(ActivityKind::Data);
pub(super) const RUNNABLE: PackedActivity = PackedActivity::plain(ActivityKind::Runnable);
const ABSENT: PackedActivity = PackedActivity::plain(ActivityKind::Absent);

/// The one writer of a [`WorkerCell`]. Times that it is given never move it backwards.
#[derive(Debug)]
pub struct WorkerWriter {
    pub(super) cell: Slot<WorkerCell>,
    pub(super) pace: Pace,
}

impl WorkerWriter {
    /// The writer of a new cell. No time is counted until [`start`](Self::start).
    pub fn new(cell: Slot<WorkerCell>) -> Self {
        cell.state.activity.set(ABSENT.0);
        let pace = Pace::default();
        Self { cell, pace }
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

    /// Starts a worker in this cell, as runnable. Any worker before it must have ended.
    #[inline(always)]
    pub fn start(&mut self, now: u64) {
        self.pace.restart();
        self.cell.woken.set(0);
        self.cell.is_task.set(0);
        self.join_lane(None);
        self.change_from(ABSENT, RUNNABLE, now, |state| {
            state.lifecycle.set(Lifecycle::Running as u64);
            state.starts.add(1);
            state.step_began.set(NO_STEP);
        });
    }

    /// Says that it is a task, whose wakes count from now on.
    #[inline]
    pub fn expect_wakes(&mut self) {
        self.cell.is_task.set(1);
    }

    /// Ends the worker, and its open step. A reader that sees the end also sees all of the worker's records.
    #[inline(always)]
    pub fn end(&mut self, lifecycle: Lifecycle, now: u64) {
        self.settle(now);
        self.end_step_with(ABSENT, now, |state| state.lifecycle.set(lifecycle as u64));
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
        self.end_step_with(activity, now, |_| {});
    }

    /// `also` runs inside the write.
    #[inline(always)]
    fn end_step_with(&self, activity: PackedActivity, now: u64, also: impl FnOnce(&State)) {
        // Nearly every step ends in data work. Passing that as a constant lets the compiler drop most
        // branches.
        match self.activity() {
            DATA => self.end_step_in(DATA, activity, now, also),
            _ => self.end_step_in_other(activity, now, also),
        }
    }

    #[inline(never)]
    fn end_step_in_other(&self, activity: PackedActivity, now: u64, also: impl FnOnce(&State)) {
        self.end_step_in(self.activity(), activity, now, also);
    }

    #[inline(always)]
    fn end_step_in(
        &self,
        ended: PackedActivity,
        activity: PackedActivity,
        now: u64,
        also: impl FnOnce(&State),
    ) {
        let state = &self.cell.state;
        let began = state.step_began.own();
        let earlier = state.own_busy().wrapping_sub(began);
        let length = self.change_from(ended, activity, now, |state| {
            state.step_began.set(NO_STEP);
            also(state);
        });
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

    /// How many workers have had the cell, this one included.
    #[inline]
    pub fn starts(&self) -> u64 {
        self.cell.state.starts.own()
    }

    /// Whether another worker has had the cell before this one.
    #[inline]
    pub fn is_successor(&self) -> bool {
        self.starts() > 1
    }

    /// Says on which lane the worker runs.
    #[inline]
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
    use crate::{Slab, Times};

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
            let reading = writer.cell().read(10, &Times::default());
            writer.end(Lifecycle::Completed, 0);
            reading.unwrap().activity
        };
        assert_eq!(woken_while_blocked(true), RUNNABLE);
        assert_eq!(
            woken_while_blocked(false),
            PackedActivity::plain(ActivityKind::Blocked)
        );
    }
}
