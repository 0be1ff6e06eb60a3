//! For how long one operator's workers have awaited each thing that the program names.

use std::sync::OnceLock;

use crate::activity::PackedActivity;
use crate::sync::{Ordering, Word};
use crate::wait_clock::WaitClock;

/// The most things that one [`NamedWaits`] tells apart. Waits for any further ones have no name.
pub const NAMED_WAITS: usize = if cfg!(flowgauge_loom) { 2 } else { 8 };

#[derive(Debug, Default)]
struct Entry {
    /// The packed wait. It is 0 while the entry is free, and never changes after.
    wait: Word,
    /// Only the thread that claimed the entry sets it, so nobody waits for it.
    name: OnceLock<String>,
    clock: WaitClock,
}

/// A wait clock for each name, and for each channel on which replies are awaited. Any thread may use it.
///
/// No ordering is needed: an entry's clock starts at 0, and only ever belongs to one wait.
#[derive(Debug, Default)]
pub struct NamedWaits([Entry; NAMED_WAITS]);

impl NamedWaits {
    /// Gives `wait` a clock, unless it has one. Returns false if there is no room.
    pub fn add(&self, wait: PackedActivity, name: impl FnOnce() -> String) -> bool {
        for entry in &self.0 {
            let mut owner = entry.wait.get();
            if owner == 0 {
                let order = Ordering::Relaxed;
                let Err(other) = entry.wait.0.compare_exchange(0, wait.0, order, order) else {
                    return entry.name.set(name()).is_ok();
                };
                owner = other;
            }
            if owner == wait.0 {
                return true;
            }
        }
        false
    }

    /// The clock of a wait that has been added.
    pub fn clock(&self, wait: PackedActivity) -> Option<&WaitClock> {
        let entry = self.0.iter().find(|entry| entry.wait.get() == wait.0)?;
        Some(&entry.clock)
    }

    /// Each wait with its name and its clock. A wait keeps its index in this order for good.
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (PackedActivity, &str, &WaitClock)> {
        self.0.iter().map_while(|entry| {
            let name = entry.name.get()?;
            let wait = Some(entry.wait.get()).filter(|&wait| wait != 0)?;
            Some((PackedActivity(wait), name.as_str(), &entry.clock))
        })
    }
}
