//! When the sampler looks at threads between samples.
//!
//! One look per sample is too few for a thread that changes what it sleeps in every few milliseconds.
//! The runs that want more take turns, at random moments, so that no program's rhythm can bias them.

use std::collections::{HashSet, VecDeque};
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

/// The mean time between two looks, unless the budget asks for more.
const MEAN_GAP: Duration = Duration::from_millis(16);

/// With this many runs in the queue, a new run gets no look before its first sample. So any number of short
/// runs cannot crowd out the long ones.
const CROWDED: usize = 4;

#[derive(Default)]
pub(super) struct Looks {
    /// The tags of the runs that want looks, in the order of their turns, and the same as a set.
    queue: VecDeque<u32>,
    runs: HashSet<u32>,
    next: Option<Instant>,
}

impl Looks {
    /// Gives a new run a first look, if there is room.
    pub(super) fn offer(&mut self, run: u32, now: Instant) {
        self.want(run, self.queue.len() < CROWDED, now);
    }

    pub(super) fn want(&mut self, run: u32, is_wanted: bool, now: Instant) {
        if is_wanted && self.runs.insert(run) {
            if self.queue.is_empty() {
                self.next = self.next.max(Some(now + jitter()));
            }
            self.queue.push_back(run);
        } else if !is_wanted && self.runs.remove(&run) {
            self.queue.retain(|&other| other != run);
        }
    }

    pub(super) fn due(&self) -> Option<Instant> {
        self.next.filter(|_| !self.queue.is_empty())
    }

    /// The run whose turn it is, if a look is due.
    pub(super) fn take_turn(&mut self, now: Instant) -> Option<u32> {
        self.due().filter(|&due| due <= now)?;
        self.queue.rotate_left(1);
        self.queue.back().copied()
    }

    /// A look has been taken, after which the budget needs `rest`.
    pub(super) fn looked(&mut self, now: Instant, rest: Duration) {
        self.next = Some(now + rest + jitter());
    }
}

/// From half of [`MEAN_GAP`] to one and a half times it.
fn jitter() -> Duration {
    // Each `RandomState` has keys of its own.
    let fraction = f64::from(RandomState::new().hash_one(0) as u16) / 65_536.0;
    MEAN_GAP.mul_f64(0.5 + fraction)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn runs_take_turns_and_a_new_run_does_not_cut_the_rest_short() {
        let (mut looks, now) = (Looks::default(), Instant::now());
        assert_eq!(looks.due(), None);
        [3, 7]
            .into_iter()
            .for_each(|run| looks.want(run, true, now));
        assert_eq!(looks.take_turn(now), None);
        let later = now + 2 * MEAN_GAP;
        assert_eq!(
            [(); 3].map(|()| looks.take_turn(later)),
            [3, 7, 3].map(Some)
        );
        looks.looked(later, Duration::from_secs(1));
        [3, 7]
            .into_iter()
            .for_each(|run| looks.want(run, false, later));
        assert_eq!(looks.due(), None);
        looks.want(8, true, later);
        assert!(looks.due() > Some(later + Duration::from_secs(1)));
    }
}
