//! Polls that follow each other so fast that reading the clock would be most of their cost.
//!
//! Every poll is counted, and publishes its changes of state. But once [`TIMED`] polls in a row have taken
//! under [`RAPID_NANOS`] each, with the waits between them, the next [`UNTIMED`] form a *stretch* that does
//! not read the clock. The stretch is timed as a whole, and split into work and waiting as the timed polls
//! before it were.
//!
//! - **A long poll is never missed.** Both ends of an untimed poll look at the kernel's [tick](crate::ticks).
//!   If it has moved, the stretch ends there and the clock is read. So a poll or a wait that lasts as long as
//!   a tick is timed.
//! - **Shares stay true.** If a stretch takes longer than the timed polls foretold, the excess goes to the
//!   poll or wait in which the stretch ends. Up to a tick of it may belong elsewhere. So the row then owes
//!   [`PENALTY`] times as much in rapid polls that are all timed, which keeps the misplaced time to 1%.

use super::writer::{DATA, RUNNABLE};
use super::{NO_STEP, WorkerWriter};
use crate::activity::{ActivityKind, PackedActivity};
use crate::clock::Clock;
use crate::ticks::LONGEST_TICK_NANOS;

const TIMED: u16 = 16;
/// With the timed polls and the one that begins them, this makes a prime number. So a task's own rhythm
/// seldom puts the same kind of poll in the timed ones each time.
const UNTIMED: u16 = 1004;
const RAPID_NANOS: u64 = 250;
const PENALTY: u64 = 100;
/// With no more debt than this, a stretch may still begin. Interrupts alone cause about that much.
const TOLERATED_DEBT_NANOS: u64 = 50_000 * PENALTY;

/// Decides which of a task's polls are timed.
#[derive(Debug, Default)]
pub(super) struct Pace {
    /// When the present block of polls began, timed or not, and the worker's busy time then. 0 if unknown.
    began: u64,
    busy_before: u64,
    /// How many polls of that block have ended.
    polls: u16,
    stretch: Option<Stretch>,
    /// It passes to the row's next task, so that many short tasks cannot each be wrong once.
    debt_nanos: u64,
}

#[derive(Clone, Copy, Debug)]
struct Stretch {
    tick: u64,
    /// What the task does between its polls.
    wait: PackedActivity,
    /// The sums over the timed polls before it.
    busy_nanos: u16,
    wait_nanos: u16,
    /// Each of its polls counts as a step as long as the last timed one.
    step_bucket: u8,
}

impl Pace {
    /// A new worker starts in the row.
    #[inline]
    pub(super) fn restart(&mut self) {
        (self.began, self.polls) = (0, 0);
    }
}

impl WorkerWriter {
    /// Begins a poll without reading the clock, if it can. If not, the caller reads the clock, and calls
    /// [`settle`](Self::settle) and [`begin_poll`](Self::begin_poll).
    #[inline(always)]
    pub fn begin_untimed_poll(&mut self, clock: &Clock) -> bool {
        let Some(stretch) = &self.pace.stretch else {
            return false;
        };
        let (cell, state) = (&*self.cell, &self.cell.state);
        let is_wait_over = stretch.wait != RUNNABLE && self.woken().is_some();
        if self.pace.polls == UNTIMED || is_wait_over || clock.tick() != stretch.tick {
            return false;
        }
        state.lock.write(|| {
            state.activity.set(DATA.0);
            state.step_began.set(state.own_busy());
            cell.woken.set(0);
        });
        true
    }

    /// Ends a poll without reading the clock, if it can. If not, the caller reads the clock, and calls
    /// [`settle`](Self::settle), [`end_step`](Self::end_step) and [`count_timed_poll`](Self::count_timed_poll).
    #[inline(always)]
    pub fn end_untimed_poll(&mut self, next: PackedActivity, clock: &Clock) -> bool {
        let Some(stretch) = &self.pace.stretch else {
            return false;
        };
        if next != stretch.wait || !self.is_undisturbed() || clock.tick() != stretch.tick {
            return false;
        }
        let state = &self.cell.state;
        state.lock.write(|| {
            state.activity.set(next.0);
            state.step_began.set(NO_STEP);
        });
        self.cell.steps.repeat(stretch.step_bucket);
        self.pace.polls += 1;
        true
    }

    /// Whether no hook inside the present untimed poll has changed the worker's activity.
    #[inline(always)]
    fn is_undisturbed(&self) -> bool {
        self.since() == self.pace.began && self.activity() == DATA
    }

    /// Ends the stretch of untimed polls, if there is one, and counts its time.
    #[inline(always)]
    pub fn settle(&mut self, now: u64) {
        if let Some(stretch) = self.pace.stretch {
            self.settle_stretch(stretch, now);
        }
    }

    #[cold]
    fn settle_stretch(&mut self, stretch: Stretch, now: u64) {
        let (elapsed, polls) = (now.saturating_sub(self.pace.began), self.pace.polls);
        let in_poll = self.in_step();
        // A hook that read the clock has already counted the whole stretch as work.
        let mut placed = 0;
        if !in_poll || self.is_undisturbed() {
            let of = |count: u16, sum: u16| u64::from(count) * u64::from(sum) / u64::from(TIMED);
            // Each poll of a stretch follows a wait.
            let begun_polls = polls + u16::from(in_poll);
            let foretold = of(begun_polls, stretch.busy_nanos) + of(polls + 1, stretch.wait_nanos);
            placed = elapsed.min(foretold);
            let scaled = |nanos: u64| nanos * placed / foretold.max(1);
            let busy = scaled(of(polls, stretch.busy_nanos));
            self.add_past(
                busy,
                stretch.wait,
                scaled(of(begun_polls, stretch.wait_nanos)),
            );
        }
        let doubtful = (elapsed - placed).min(LONGEST_TICK_NANOS);
        self.pace = Pace {
            polls: TIMED - 1,
            debt_nanos: self.pace.debt_nanos.saturating_sub(placed) + doubtful * PENALTY,
            ..Pace::default()
        };
    }

    /// Counts work and waiting that came before the present activity, and so moves that activity's start.
    fn add_past(&self, busy: u64, wait: PackedActivity, waited: u64) {
        let state = &self.cell.state;
        state.lock.write(|| {
            state.times[ActivityKind::Data as usize].add(busy);
            state.times[wait.kind() as usize].add(waited);
            state.since.add(busy + waited);
            if self.in_step() {
                state.step_began.add(busy);
            }
        });
    }

    /// A poll that was timed has just ended. Returns whether a stretch begins here.
    #[inline(always)]
    pub fn count_timed_poll(&mut self, clock: &Clock) -> bool {
        self.pace.polls += 1;
        self.pace.polls == TIMED && self.end_timed_block(clock)
    }

    #[inline(never)]
    fn end_timed_block(&mut self, clock: &Clock) -> bool {
        let (now, busy, wait) = (self.since(), self.cell.state.own_busy(), self.activity());
        let pace = &mut self.pace;
        let began = std::mem::replace(&mut pace.began, now);
        let busy = busy - std::mem::replace(&mut pace.busy_before, busy);
        pace.polls = 0;
        let elapsed = now - began;
        if began == 0 || elapsed > u64::from(TIMED) * RAPID_NANOS {
            return false;
        }
        pace.debt_nanos = pace.debt_nanos.saturating_sub(elapsed);
        // Every other wait has a clock or a histogram of its own.
        let is_plain = wait == RUNNABLE || wait == PackedActivity::plain(ActivityKind::Awaiting);
        if is_plain && pace.debt_nanos <= TOLERATED_DEBT_NANOS && clock.has_ticks() {
            pace.stretch = Some(Stretch {
                tick: clock.tick(),
                wait,
                busy_nanos: busy as u16,
                wait_nanos: elapsed.saturating_sub(busy) as u16,
                step_bucket: self.cell.steps.newest_bucket(),
            });
        }
        pace.stretch.is_some()
    }
}
