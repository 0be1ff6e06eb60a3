//! Sums up what the futures of one poll wait on, into the one thing that their task does next.

use std::ops::Range;

use flowgauge_probe::{Activity as Kind, Doing, Target};

use super::WorkerCore;
use super::limits::NOTES;
use super::stack::{self, WorkerId};
use super::worker::unnamed;
use crate::Activity;

#[derive(Default)]
pub(super) struct Pending {
    /// Counts the beginnings and ends of polls, so it is odd during one.
    poll: u32,
    /// `None` where a note has been withdrawn, though never in the last place.
    notes: Vec<Option<Doing>>,
    /// Spare room for [`WorkerCore::after_poll`].
    channels: Vec<u32>,
}

/// The higher one says more about why the task does not go on.
fn rank(doing: Doing) -> u8 {
    match doing.activity() {
        Kind::Runnable => 6,
        Kind::Paused => 5,
        Kind::Blocked => 4,
        Kind::StarvedAny => 3,
        Kind::StarvedNamed => 2,
        Kind::StarvedOutside => 1,
        _ => 0,
    }
}

impl Pending {
    #[inline(always)]
    pub(super) fn begin_poll(&mut self) {
        self.poll = self.poll.wrapping_add(1);
        self.notes.clear();
    }

    #[inline(always)]
    pub(super) fn end_poll(&mut self) {
        self.poll = self.poll.wrapping_add(1);
    }

    /// Whether a channel has said that it waits, or that it only yields.
    #[cfg(feature = "tokio")]
    pub(super) fn knows_of_budget(&self) -> bool {
        let mut notes = self.notes.iter().flatten();
        notes.any(|note| note.names_something() || note.activity() == Kind::Runnable)
    }

    fn note(&mut self, activity: Activity<'_>, run: u32) -> Range<u16> {
        let (first, doing) = (self.notes.len(), activity.doing);
        let on = |position| Some(Doing::on(doing.activity(), Target::Channel(position)));
        match doing.target() {
            Target::Several => {
                let own = activity.several.iter().filter(|channel| channel.run == run);
                self.notes.extend(own.map(|channel| on(channel.position)));
            }
            Target::Channel(_) if activity.run != run => {}
            _ => self.notes.push(Some(doing)),
        }
        if self.notes.len() == first {
            self.notes.push(Some(unnamed(doing)));
        }
        self.notes.truncate(NOTES);
        first as u16..self.notes.len() as u16
    }

    fn withdraw(&mut self, places: Range<u16>) {
        let places = usize::from(places.start)..usize::from(places.end);
        self.notes.get_mut(places).unwrap_or_default().fill(None);
        while self.notes.pop_if(|note| note.is_none()).is_some() {}
    }
}

/// What one future has said that it waits on. Dropping it within the same poll withdraws that, as
/// when a `select!` drops the branches that lost and the task goes on to wait for something else.
pub(crate) struct Note {
    worker: WorkerId,
    poll: u32,
    places: Range<u16>,
}

impl Note {
    /// Tells the innermost task that is being polled. `None` if there is none.
    pub(crate) fn new(activity: Activity<'_>) -> Option<Self> {
        stack::with_current(|mut core| {
            while core.pending.poll.is_multiple_of(2) {
                core = core.outer.as_deref_mut()?;
            }
            let run = core.run_tag();
            Some(Self {
                worker: WorkerId::of(core),
                poll: core.pending.poll,
                places: core.pending.note(activity, run),
            })
        })?
    }
}

impl Drop for Note {
    fn drop(&mut self) {
        stack::with_worker(self.worker, |core| {
            if core.pending.poll == self.poll {
                core.pending.withdraw(self.places.clone());
            }
        });
    }
}

impl WorkerCore {
    /// What the task does after a poll that ends at `at` as pending.
    #[inline(always)]
    pub(super) fn after_poll(&mut self, at: u64) -> Doing {
        match self.pending.notes[..] {
            [] => Doing::plain(Kind::Awaiting),
            [Some(only)] => only,
            _ => self.sum_up_notes(at),
        }
    }

    #[inline(never)]
    fn sum_up_notes(&mut self, at: u64) -> Doing {
        let notes = self.pending.notes.iter().flatten().copied();
        let Some(top) = notes.clone().max_by_key(|&note| rank(note)) else {
            return Doing::plain(Kind::Awaiting);
        };
        let notes = notes.filter(|&note| rank(note) == rank(top));
        if rank(top) == 0 || notes.clone().all(|note| note == top) {
            return top;
        }
        let mut channels = std::mem::take(&mut self.pending.channels);
        channels.clear();
        for note in notes {
            match note.target() {
                Target::Channel(position) => channels.push(position),
                // No one name covers a port and something else.
                _ => return Doing::plain(Kind::StarvedAny),
            }
        }
        channels.sort_unstable();
        channels.dedup();
        let doing = self.name_several(top, channels.iter().copied(), at);
        self.pending.channels = channels;
        doing
    }
}
