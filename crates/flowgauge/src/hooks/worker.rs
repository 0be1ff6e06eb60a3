//! A live worker: its cell's writer, and the channels that its waits are charged to.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flowgauge_probe::{
    ActivityKind, Clock, Direction, Lifecycle, NAMED_WAITS, PackedActivity, Relay, Side, Target,
    WaitClock,
};

use super::pending::Pending;
use super::records::Records;
use super::refusals::Streaks;
use super::relay::WakeRecorder;
use super::waker::OperatorId;
use super::{LaneCore, spares};
use crate::sampler::{OperatorCore, Role, RunCore, WorkerRow};
use crate::types::clip;
use crate::{Activity, Size};

pub(super) const DATA: PackedActivity = PackedActivity::plain(ActivityKind::Data);
pub(super) const AWAITING: PackedActivity = PackedActivity::plain(ActivityKind::Awaiting);
pub(super) const RUNNABLE: PackedActivity = PackedActivity::plain(ActivityKind::Runnable);

pub(crate) struct WorkerCore {
    pub(super) row: WorkerRow,
    pub(super) clock: Clock,
    /// The worker that was current before this one, while this one is on its thread's stack.
    pub(super) outer: Option<Box<WorkerCore>>,
    /// How the worker ends, unless it panics.
    pub(crate) outcome: Lifecycle,
    pub(super) last_step_panicked: bool,
    /// False only while its first polls are watched, and it has done no work.
    pub(super) has_worked: bool,
    /// Whether the operator's next worker is likely to accept its index, so that it may become a
    /// [spare](spares). A task accepts any index, and other workers the lowest.
    pub(super) is_reusable: bool,
    /// The relay of the last task that it was, if no clone of that waker is left.
    pub(super) spare_relay: Option<Relay<WakeRecorder>>,
    /// What the futures of the present poll wait on.
    pub(super) pending: Pending,
    /// The channels of its latest wait on several, by [`Side`].
    several: [Vec<u32>; 2],
    pub(super) streaks: Streaks,
    pub(super) records: Records,
    started_at: u64,
    pub(super) lane: Option<Arc<LaneCore>>,
    pub(super) operator: Arc<OperatorCore>,
    pub(super) run: Arc<RunCore>,
}

pub(super) fn side_of(wait: PackedActivity) -> Side {
    if wait.kind() == ActivityKind::Blocked {
        Side::Sender
    } else {
        Side::Receiver
    }
}

impl WorkerCore {
    pub(crate) fn start(run: &Arc<RunCore>, operator: &Arc<OperatorCore>, role: Role) -> Box<Self> {
        let spare = match role {
            Role::Worker(index) => spares::take_or_release(run, operator, index.unwrap_or(0)),
            Role::Helper => None,
        };
        let mut core = spare.unwrap_or_else(|| Self::new(run, operator, role));
        core.is_reusable = matches!(role, Role::Worker(_)) && core.row.index == 0;
        core.begin_life();
        core
    }

    /// Starts the worker of a task or a stream, whose index does not matter.
    #[inline]
    pub(crate) fn start_any(run: &Arc<RunCore>, operator: &Arc<OperatorCore>) -> Box<Self> {
        let spare = spares::take(run, operator);
        let mut core = spare.unwrap_or_else(|| Self::new(run, operator, Role::Worker(None)));
        core.is_reusable = true;
        core.begin_life();
        core
    }

    fn new(run: &Arc<RunCore>, operator: &Arc<OperatorCore>, role: Role) -> Box<Self> {
        Box::new(Self {
            row: operator.acquire_row(run, role),
            clock: run.clock.clone(),
            outer: None,
            outcome: Lifecycle::Completed,
            last_step_panicked: false,
            has_worked: true,
            is_reusable: false,
            spare_relay: None,
            pending: Pending::default(),
            several: Default::default(),
            streaks: Streaks::default(),
            records: Records::default(),
            started_at: 0,
            lane: None,
            operator: Arc::clone(operator),
            run: Arc::clone(run),
        })
    }

    /// Starts a new or spare worker, with nothing left of an earlier life but its buffers.
    #[inline(always)]
    fn begin_life(&mut self) {
        self.started_at = self.now();
        self.row.writer.start(self.started_at);
        self.row.touch();
        (self.outcome, self.last_step_panicked) = (Lifecycle::Completed, false);
        (self.has_worked, self.records) = (true, Records::default());
    }

    pub(crate) fn end(self: Box<Self>) {
        let now = self.now();
        self.end_at(now);
    }

    #[inline(always)]
    pub(super) fn end_at(mut self: Box<Self>, now: u64) {
        let mut lifecycle = self.outcome;
        if lifecycle == Lifecycle::Failed || self.last_step_panicked || std::thread::panicking() {
            lifecycle = self.count_failure();
        }
        if self.streaks.are_open() {
            self.give_up_streaks();
        }
        if self.records.has_one_in_hand() {
            self.end_record(now);
        }
        self.charge_channels(PackedActivity::plain(ActivityKind::Absent), now);
        self.row.writer.cell().cpu.release();
        if !self.row.is_helper {
            self.count_life(self.started_at, now);
        }
        self.row.writer.end(lifecycle, now);
        if !self.row.is_helper {
            self.run.sample_soon();
        }
        spares::keep_or_release(self);
    }

    /// Returns how the worker ends.
    #[cold]
    fn count_failure(&self) -> Lifecycle {
        // A worker that is killed while its thread unwinds did not panic itself: it is dropped by
        // another's panic.
        if self.outcome == Lifecycle::Killed && !self.last_step_panicked {
            return Lifecycle::Killed;
        }
        let panicked = self.last_step_panicked || std::thread::panicking();
        let how = if panicked { "panicked" } else { "failed" };
        self.operator.failures.fetch_add(1, Ordering::Relaxed);
        (self.run)
            .record_failure(|| format!("worker {} of {} {how}", self.row.index, self.operator.id));
        Lifecycle::Failed
    }

    /// Frees the row of a worker that has ended.
    #[inline(never)]
    #[allow(
        clippy::boxed_local,
        reason = "keeps the move out of the box out of every caller"
    )]
    pub(super) fn release(self: Box<Self>) {
        self.operator.release_row(&self.run, self.row);
    }

    #[inline(always)]
    pub(crate) fn now(&self) -> u64 {
        self.clock.now()
    }

    #[inline(always)]
    pub(super) fn activity(&self) -> PackedActivity {
        self.row.writer.activity()
    }

    #[inline(always)]
    pub(crate) fn in_step(&self) -> bool {
        self.row.writer.in_step()
    }

    #[inline(always)]
    pub(crate) fn count(&mut self, direction: Direction, port: u32, size: Size) {
        self.row
            .writer
            .count(direction, port, size.records, size.bytes);
    }

    /// Makes it the calling thread's own worker.
    pub(crate) fn bind_to_thread(&mut self) {
        static THREADS: AtomicU64 = AtomicU64::new(0);
        thread_local!(static NUMBER: u64 = THREADS.fetch_add(1, Ordering::Relaxed) + 1);
        self.row.writer.cell().cpu.bind();
        let thread = NUMBER.with(|number| *number);
        if std::mem::replace(&mut self.row.entered_by, thread) == thread && !self.row.is_helper {
            self.operator.is_per_item.store(true, Ordering::Relaxed);
        }
    }

    pub(crate) fn join(&mut self, lane: &Arc<LaneCore>) {
        let joined = self
            .lane
            .as_ref()
            .is_some_and(|joined| Arc::ptr_eq(joined, lane));
        if !joined && Arc::ptr_eq(&lane.run, &self.run) {
            self.row.writer.join_lane(lane.position);
            self.lane = Some(Arc::clone(lane));
        }
    }

    pub(crate) fn belongs_to(&self, operator: &Arc<OperatorCore>) -> bool {
        Arc::ptr_eq(&self.operator, operator)
    }

    /// `None` for an operator past the limit.
    pub(crate) fn operator_id(&self) -> Option<OperatorId> {
        OperatorId::of(self.run.tag, &self.operator)
    }

    /// This worker, and then those below it on the thread's stack.
    pub(super) fn and_outer(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |core| core.outer.as_deref())
    }

    pub(super) fn run_tag(&self) -> u32 {
        self.run.tag
    }

    /// Changes the activity now, and returns what it was.
    #[inline]
    pub(crate) fn set(&mut self, activity: Activity<'_>) -> PackedActivity {
        let before = self.activity();
        if !self.is_in(activity) {
            self.set_at(activity, self.now());
        }
        before
    }

    #[inline]
    pub(crate) fn set_at(&mut self, activity: Activity<'_>, at: u64) {
        if !self.is_in(activity) {
            let packed = self.resolve(activity, at);
            self.change(packed, at);
        }
    }

    /// Goes back to what [`set`](Self::set) returned.
    #[inline]
    pub(crate) fn restore(&mut self, before: PackedActivity) {
        if before != self.activity() {
            self.change(before, self.now());
        }
    }

    #[inline(always)]
    pub(super) fn change(&mut self, packed: PackedActivity, at: u64) {
        self.charge_channels(packed, at);
        self.row.writer.set(packed, at);
    }

    /// Takes back the open wait on one channel, as if the worker had gone on with `before` all along.
    #[inline]
    pub(super) fn cancel_wait(&mut self, before: PackedActivity) {
        let (wait, since) = (self.activity(), self.row.writer.since());
        match wait.target() {
            Target::Channel(_) if before.is_busy() => {
                self.named_clock(wait).inspect(|clock| clock.end(since));
                self.each_channel(wait, |cell, side| cell.waits(side).end(since));
                self.row.writer.correct(before);
            }
            _ => self.restore(before),
        }
    }

    /// Begins a step, and returns what the worker was doing.
    #[inline(always)]
    pub(crate) fn begin_step(&mut self, at: u64) -> PackedActivity {
        let before = self.activity();
        self.charge_channels(DATA, at);
        self.row.writer.begin_step(DATA, at);
        before
    }

    #[inline(always)]
    pub(crate) fn end_step(&mut self, next: PackedActivity, at: u64) {
        self.charge_channels(next, at);
        self.row.writer.end_step(next, at);
    }

    #[inline(always)]
    pub(crate) fn worked(&mut self, length: u64, until: u64) {
        // No run lasts this long, and the worker's totals must not overflow.
        const LONGEST: u64 = 1 << 56;
        if self.activity().has_target() {
            self.worked_amid_named_wait(length.min(LONGEST), until);
        } else {
            self.row.writer.worked(length.min(LONGEST), until);
        }
    }

    /// The wait's channels or port must not be charged for the work.
    #[cold]
    fn worked_amid_named_wait(&mut self, length: u64, until: u64) {
        let wait = self.activity();
        self.change(RUNNABLE, until.saturating_sub(length));
        self.row.writer.worked(length, until);
        self.change(wait, until);
    }

    #[inline(always)]
    fn is_in(&self, activity: Activity<'_>) -> bool {
        match activity.packed.target() {
            Target::Several => {
                let named = &self.several[side_of(activity.packed) as usize];
                activity.packed == self.activity()
                    && activity
                        .several
                        .iter()
                        .map(|channel| &channel.position)
                        .eq(named)
            }
            Target::Channel(_) if activity.run != self.run.tag => {
                unnamed(activity.packed) == self.activity()
            }
            _ => activity.packed == self.activity(),
        }
    }

    /// Packs `activity` for this worker. The caller must change to the result at `at`.
    #[inline(always)]
    pub(crate) fn resolve(&mut self, activity: Activity<'_>, at: u64) -> PackedActivity {
        match activity.packed.target() {
            Target::Several => {
                let tag = self.run.tag;
                let own = activity.several.iter().filter(|channel| channel.run == tag);
                self.name_several(activity.packed, own.map(|channel| channel.position), at)
            }
            Target::Channel(_) if activity.run != self.run.tag => unnamed(activity.packed),
            _ => {
                self.add_name(activity);
                activity.packed
            }
        }
    }

    /// Gives the operator a clock for `activity`, if that is a named wait or a wait for a reply.
    #[inline(always)]
    pub(super) fn add_name(&self, activity: Activity<'_>) {
        if activity.packed.kind() == ActivityKind::Awaiting
            && activity.packed.has_target()
            && !self
                .operator
                .named_waits
                .get_or_init()
                .add(activity.packed, || clip(activity.name))
        {
            self.warn_of_names();
        }
    }

    #[cold]
    fn warn_of_names(&self) {
        if !self
            .operator
            .has_too_many_names
            .swap(true, Ordering::Relaxed)
        {
            self.run.warn(format!(
                "{} waits for more than {NAMED_WAITS} things by name. The rest are shown without one.",
                self.operator.id
            ));
        }
    }

    /// Stores `channels` as the target of the coming `wait`, and returns the wait with that target.
    pub(super) fn name_several(
        &mut self,
        wait: PackedActivity,
        channels: impl Iterator<Item = u32>,
        at: u64,
    ) -> PackedActivity {
        if self.activity().target() == Target::Several {
            // The open wait must end on the channels that it began on.
            self.change(RUNNABLE, at);
        }
        let named = &mut self.several[side_of(wait) as usize];
        named.clear();
        named.extend(channels);
        match named[..] {
            [] => unnamed(wait),
            [only] => PackedActivity::on(wait.kind(), Target::Channel(only)),
            _ => PackedActivity::on(wait.kind(), Target::Several),
        }
    }

    /// Moves the channels' wait clocks from the present activity to `next`.
    #[inline(always)]
    fn charge_channels(&mut self, next: PackedActivity, at: u64) {
        if self.activity().has_target() || next.has_target() {
            std::hint::cold_path();
            self.charge_named_channels(next, at);
        }
    }

    fn charge_named_channels(&mut self, next: PackedActivity, at: u64) {
        let since = self.row.writer.since();
        let at = at.max(since);
        if next.is_starved() {
            self.begin_input_wait(next, at);
        }
        self.each_channel(self.activity(), |cell, side| cell.end_wait(side, since, at));
        self.each_channel(next, |cell, side| cell.begin_wait(side, at));
        self.named_clock(self.activity())
            .inspect(|clock| clock.end(at));
        self.named_clock(next).inspect(|clock| clock.begin(at));
    }

    #[inline]
    fn named_clock(&self, wait: PackedActivity) -> Option<&WaitClock> {
        let is_named = wait.kind() == ActivityKind::Awaiting && wait.has_target();
        is_named.then(|| self.operator.named_waits.get()?.clock(wait))?
    }

    fn each_channel(
        &self,
        wait: PackedActivity,
        visit: impl Fn(&flowgauge_probe::ChannelCell, Side),
    ) {
        let (side, target) = (side_of(wait), wait.target());
        let positions = match &target {
            _ if wait.kind() == ActivityKind::Awaiting => return,
            Target::Channel(position) => std::slice::from_ref(position),
            Target::Several => &self.several[side as usize],
            Target::None | Target::Port(_) | Target::Named(_) => return,
        };
        for cell in positions
            .iter()
            .filter_map(|&position| self.run.channels.get(position))
        {
            visit(cell, side);
        }
    }
}

/// The activity to report for a wait on channels that this run does not have, such as those of another
/// run.
pub(super) fn unnamed(wait: PackedActivity) -> PackedActivity {
    PackedActivity::plain(match wait.is_starved() {
        true => ActivityKind::StarvedOutside,
        false => ActivityKind::Awaiting,
    })
}
