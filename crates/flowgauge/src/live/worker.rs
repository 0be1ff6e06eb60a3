//! A live worker: its cell's writer, and the channels that its waits are charged to.

use std::sync::Arc;
use std::sync::atomic::Ordering;

use flowgauge_probe::{Activity as Kind, Clock, Direction, Doing, Life, Side, Target};

use super::operator::Seat;
use super::pending::Pending;
use super::{LaneCore, OperatorCore, RunCore};
use crate::{Activity, Size};

pub(super) const DATA: Doing = Doing::plain(Kind::Data);
pub(super) const RUNNABLE: Doing = Doing::plain(Kind::Runnable);

pub(crate) struct WorkerCore {
    pub(super) seat: Seat,
    pub(super) clock: Clock,
    /// The worker that was current before this one, while this one is on its thread's stack.
    pub(super) outer: Option<Box<WorkerCore>>,
    /// How it ends unless it panics.
    pub(crate) outcome: Life,
    pub(super) last_step_panicked: bool,
    /// What the futures of the present poll wait on.
    pub(super) pending: Pending,
    /// The channels of its latest wait on several, by [`Side`].
    several: [Vec<u32>; 2],
    lane: Option<Arc<LaneCore>>,
    operator: Arc<OperatorCore>,
    run: Arc<RunCore>,
}

pub(super) fn side_of(wait: Doing) -> Side {
    if wait.activity() == Kind::Blocked {
        Side::Sender
    } else {
        Side::Receiver
    }
}

impl WorkerCore {
    pub(crate) fn start(
        run: &Arc<RunCore>,
        operator: &Arc<OperatorCore>,
        index: Option<u32>,
    ) -> Box<Self> {
        let mut seat = operator.take_seat(run, index);
        seat.writer.start(run.clock.now());
        Box::new(Self {
            seat,
            clock: run.clock.clone(),
            outer: None,
            outcome: Life::Completed,
            last_step_panicked: false,
            pending: Pending::default(),
            several: Default::default(),
            lane: None,
            operator: Arc::clone(operator),
            run: Arc::clone(run),
        })
    }

    #[allow(
        clippy::boxed_local,
        reason = "keeps the move out of the box out of every caller"
    )]
    pub(crate) fn end(mut self: Box<Self>) {
        // One that is killed while its thread unwinds is a victim of another's panic.
        let unwinding = std::thread::panicking() && self.outcome != Life::Killed;
        let panicked = self.last_step_panicked || unwinding;
        let life = if panicked { Life::Failed } else { self.outcome };
        if life == Life::Failed {
            self.operator.failures.fetch_add(1, Ordering::Relaxed);
            let how = if panicked { "panicked" } else { "failed" };
            self.run.note_failure(|| {
                format!("worker {} of {} {how}", self.seat.index, self.operator.id)
            });
        }
        let now = self.now();
        self.charge_channels(Doing::plain(Kind::Absent), now);
        self.seat.writer.cell().cpu.release();
        self.seat.writer.end(life, now);
        self.operator.vacate(self.seat);
        self.run.sample_soon();
    }

    #[inline(always)]
    pub(crate) fn now(&self) -> u64 {
        self.clock.now()
    }

    #[inline(always)]
    pub(super) fn doing(&self) -> Doing {
        self.seat.writer.doing()
    }

    #[inline(always)]
    pub(crate) fn in_step(&self) -> bool {
        self.seat.writer.in_step()
    }

    #[inline(always)]
    pub(crate) fn count(&mut self, direction: Direction, port: u32, size: Size) {
        self.seat
            .writer
            .count(direction, port, size.records, size.bytes);
    }

    pub(crate) fn bind_cpu(&mut self) {
        self.seat.writer.cell().cpu.bind();
    }

    pub(crate) fn join(&mut self, lane: &Arc<LaneCore>) {
        let joined = self
            .lane
            .as_ref()
            .is_some_and(|joined| Arc::ptr_eq(joined, lane));
        if !joined && Arc::ptr_eq(&lane.run, &self.run) {
            self.seat.writer.join_lane(lane.position);
            self.lane = Some(Arc::clone(lane));
        }
    }

    #[cfg(feature = "tracing")]
    pub(super) fn belongs_to(&self, operator: &Arc<OperatorCore>) -> bool {
        Arc::ptr_eq(&self.operator, operator)
    }

    pub(super) fn run_tag(&self) -> u32 {
        self.run.tag
    }

    /// Changes the activity now, and returns what it was.
    #[inline]
    pub(crate) fn set(&mut self, activity: Activity<'_>) -> Doing {
        let before = self.doing();
        if !self.is_doing(activity) {
            self.set_at(activity, self.now());
        }
        before
    }

    #[inline]
    pub(crate) fn set_at(&mut self, activity: Activity<'_>, at: u64) {
        if !self.is_doing(activity) {
            let doing = self.resolve(activity, at);
            self.change(doing, at);
        }
    }

    /// Goes back to what [`set`](Self::set) returned.
    #[inline]
    pub(crate) fn restore(&mut self, before: Doing) {
        if before != self.doing() {
            self.change(before, self.now());
        }
    }

    #[inline(always)]
    pub(super) fn change(&mut self, doing: Doing, at: u64) {
        self.charge_channels(doing, at);
        self.seat.writer.set(doing, at);
    }

    /// Begins a step, and returns what the worker was doing.
    #[inline(always)]
    pub(crate) fn begin_step(&mut self, at: u64) -> Doing {
        let before = self.doing();
        self.charge_channels(DATA, at);
        self.seat.writer.begin_step(DATA, at);
        before
    }

    #[inline(always)]
    pub(crate) fn end_step(&mut self, next: Doing, at: u64) {
        self.charge_channels(next, at);
        self.seat.writer.end_step(next, at);
    }

    #[inline(always)]
    pub(crate) fn worked(&mut self, length: u64, until: u64) {
        // No run lasts this long, and the worker's totals must not overflow.
        const LONGEST: u64 = 1 << 56;
        if self.doing().names_something() {
            self.worked_amid_named_wait(length.min(LONGEST), until);
        } else {
            self.seat.writer.worked(length.min(LONGEST), until);
        }
    }

    /// The wait's channels or port must not be charged for the work.
    #[cold]
    fn worked_amid_named_wait(&mut self, length: u64, until: u64) {
        let wait = self.doing();
        self.change(RUNNABLE, until.saturating_sub(length));
        self.seat.writer.worked(length, until);
        self.change(wait, until);
    }

    #[inline(always)]
    fn is_doing(&self, activity: Activity<'_>) -> bool {
        match activity.doing.target() {
            Target::Several => {
                let named = &self.several[side_of(activity.doing) as usize];
                activity.doing == self.doing()
                    && activity
                        .several
                        .iter()
                        .map(|channel| &channel.position)
                        .eq(named)
            }
            Target::Channel(_) if activity.run != self.run.tag => {
                unnamed(activity.doing) == self.doing()
            }
            _ => activity.doing == self.doing(),
        }
    }

    /// What `activity` is for this worker, which must change to it at `at`.
    #[inline(always)]
    pub(crate) fn resolve(&mut self, activity: Activity<'_>, at: u64) -> Doing {
        match activity.doing.target() {
            Target::Several => {
                let tag = self.run.tag;
                let own = activity.several.iter().filter(|channel| channel.run == tag);
                self.name_several(activity.doing, own.map(|channel| channel.position), at)
            }
            Target::Channel(_) if activity.run != self.run.tag => unnamed(activity.doing),
            _ => activity.doing,
        }
    }

    /// Makes `channels` what the coming `wait` is on.
    pub(super) fn name_several(
        &mut self,
        wait: Doing,
        channels: impl Iterator<Item = u32>,
        at: u64,
    ) -> Doing {
        if self.doing().target() == Target::Several {
            // The open wait must end on the channels that it began on.
            self.change(RUNNABLE, at);
        }
        let named = &mut self.several[side_of(wait) as usize];
        named.clear();
        named.extend(channels);
        match named[..] {
            [] => unnamed(wait),
            [only] => Doing::on(wait.activity(), Target::Channel(only)),
            _ => Doing::on(wait.activity(), Target::Several),
        }
    }

    /// Moves the channels' wait clocks from the present activity to `next`.
    #[inline(always)]
    fn charge_channels(&self, next: Doing, at: u64) {
        if self.doing().names_something() || next.names_something() {
            std::hint::cold_path();
            self.charge_named_channels(next, at);
        }
    }

    fn charge_named_channels(&self, next: Doing, at: u64) {
        let since = self.seat.writer.since();
        let at = at.max(since);
        self.each_channel(self.doing(), |cell, side| cell.end_wait(side, since, at));
        self.each_channel(next, |cell, side| cell.begin_wait(side, at));
    }

    fn each_channel(&self, wait: Doing, visit: impl Fn(&flowgauge_probe::ChannelCell, Side)) {
        let (side, target) = (side_of(wait), wait.target());
        let positions = match &target {
            Target::Channel(position) => std::slice::from_ref(position),
            Target::Several => &self.several[side as usize],
            Target::None | Target::Port(_) => return,
        };
        for cell in positions
            .iter()
            .filter_map(|&position| self.run.channels.get(position))
        {
            visit(cell, side);
        }
    }
}

/// A wait on channels that this run does not have, such as those of another run.
pub(super) fn unnamed(wait: Doing) -> Doing {
    Doing::plain(match side_of(wait) {
        Side::Sender => Kind::Awaiting,
        Side::Receiver => Kind::StarvedOutside,
    })
}
