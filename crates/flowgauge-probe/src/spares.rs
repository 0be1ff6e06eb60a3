//! Values that are costly to make, kept by key until they are wanted again.
//!
//! The keys are hashed into groups, and a group has a shelf for each of several threads. A thread uses its
//! own shelf first, so threads that each make and end their own tasks share no memory here.

use std::sync::PoisonError;

use crate::sync::{Mutex, Word};
use crate::threads::ThreadSlot;

/// A power of two.
const GROUPS: usize = if cfg!(flowgauge_loom) { 1 } else { 16 };
const SHELVES: usize = if cfg!(flowgauge_loom) { 2 } else { 8 };
/// The most values on one shelf.
const ROOM: usize = 256;

#[derive(Debug)]
#[repr(align(64))]
struct Shelf<T> {
    values: Mutex<Vec<(u64, T)>>,
    /// How many there are, so that an empty shelf need not be locked. It is written under the lock. An old
    /// reading only makes a thread pass over a value, so it needs no ordering.
    count: Word,
}

impl<T> Shelf<T> {
    #[inline(always)]
    fn edit<R>(&self, edit: impl FnOnce(&mut Vec<(u64, T)>) -> R) -> R {
        let mut values = self.values.lock().unwrap_or_else(PoisonError::into_inner);
        let result = edit(&mut values);
        self.count.set(values.len() as u64);
        result
    }

    #[inline(always)]
    fn take(&self, key: u64) -> Option<T> {
        if self.count.get() == 0 {
            return None;
        }
        self.edit(|values| {
            let place = values.iter().rposition(|(other, _)| *other == key)?;
            Some(values.swap_remove(place).1)
        })
    }
}

/// A bounded store of spare values, which any thread may use.
#[derive(Debug)]
pub struct Spares<T>([[Shelf<T>; SHELVES]; GROUPS]);

impl<T> Default for Spares<T> {
    fn default() -> Self {
        let shelf = |_| Shelf {
            values: Mutex::new(Vec::new()),
            count: Word::default(),
        };
        Self(std::array::from_fn(|_| std::array::from_fn(shelf)))
    }
}

impl<T> Spares<T> {
    /// The shelves of `key`'s group, beginning with that of `thread`.
    #[inline(always)]
    fn shelves(&self, key: u64, thread: Option<ThreadSlot>) -> impl Iterator<Item = &Shelf<T>> {
        let group = &self.0[(key ^ key >> 32) as usize & (GROUPS - 1)];
        let own = thread.map_or(0, ThreadSlot::index);
        (0..SHELVES).map(move |step| &group[(own + step) % SHELVES])
    }

    /// A value that was kept with `key`. It may miss one that another thread is keeping just now.
    #[inline(always)]
    pub fn take(&self, key: u64, thread: Option<ThreadSlot>) -> Option<T> {
        self.shelves(key, thread).find_map(|shelf| shelf.take(key))
    }

    /// Keeps `value` if there is room and it `is_wanted`, and otherwise gives it back.
    ///
    /// `is_wanted` runs under the shelf's lock. So who makes it false and then calls
    /// [`take_all`](Self::take_all) leaves no such value behind.
    #[inline(always)]
    pub fn keep(
        &self,
        key: u64,
        thread: Option<ThreadSlot>,
        value: T,
        is_wanted: impl FnOnce(&T) -> bool,
    ) -> Option<T> {
        let has_room = |shelf: &&Shelf<T>| shelf.count.get() < ROOM as u64;
        let Some(shelf) = self.shelves(key, thread).find(has_room) else {
            return Some(value);
        };
        shelf.edit(|values| {
            if values.len() >= ROOM || !is_wanted(&value) {
                return Some(value);
            }
            values.push((key, value));
            None
        })
    }

    /// The values that were kept with `key`. Like [`take`](Self::take), it may miss one that is being kept.
    pub fn take_each(&self, key: u64) -> Vec<T> {
        let in_use = self
            .shelves(key, None)
            .filter(|shelf| shelf.count.get() > 0);
        take_from(in_use, |other| other == key)
    }

    /// Every value whose key `matches`. It locks every shelf.
    pub fn take_all(&self, matches: impl Fn(u64) -> bool) -> Vec<T> {
        take_from(self.0.iter().flatten(), matches)
    }
}

fn take_from<'a, T: 'a>(
    shelves: impl Iterator<Item = &'a Shelf<T>>,
    matches: impl Fn(u64) -> bool,
) -> Vec<T> {
    let mut taken = Vec::new();
    for shelf in shelves {
        shelf.edit(|values| {
            let matching = values.extract_if(.., |(key, _)| matches(*key));
            taken.extend(matching.map(|(_, value)| value));
            values.shrink_to_fit();
        });
    }
    taken
}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use super::*;
    use crate::ThreadTable;

    #[test]
    fn a_value_comes_back_only_for_its_key_and_to_any_thread() {
        let (spares, threads) = (Spares::default(), ThreadTable::default());
        let [first, second] = [(); 2].map(|()| Some(threads.claim(0)));
        // The two keys share a group.
        let (key, other) = (3, 3 + GROUPS as u64);
        assert_eq!(spares.keep(key, first, 'a', |_| true), None);
        assert_eq!(spares.keep(other, first, 'b', |_| true), None);
        assert_eq!(spares.keep(key, first, 'c', |_| false), Some('c'));
        assert_eq!(
            [(); 2].map(|()| spares.take(key, second)),
            [Some('a'), None]
        );
        assert_eq!(
            [key, other].map(|key| spares.take_each(key)),
            [vec![], vec!['b']]
        );
    }

    #[test]
    fn a_full_group_gives_values_back() {
        let spares = Spares::default();
        let refused = (0..5000).find_map(|value| spares.keep(0, None, value, |_| true));
        assert_eq!(refused, Some(SHELVES * ROOM));
        assert_eq!(spares.take_all(|_| true).len(), SHELVES * ROOM);
    }
}
