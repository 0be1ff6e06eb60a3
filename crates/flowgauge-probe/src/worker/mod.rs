//! A worker's state and its time in each state, as the sampler reads them.

mod untimed;
mod writer;

pub use self::writer::WorkerWriter;
use crate::activity::{ActivityKind, PackedActivity};
use crate::cpu::CpuMeter;
use crate::histogram::Histogram;
use crate::ports::{Direction, PortCell, Ports};
use crate::seqlock::Seqlock;
use crate::sync::Word;

const NO_STEP: u64 = u64::MAX;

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
