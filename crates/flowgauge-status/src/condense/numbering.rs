//! Positions in one list, as positions in another.

/// The default is the identity.
#[derive(Debug, Default)]
pub(super) struct Numbering {
    /// For the items that there were when it was made. [`SUMMED`] is set for an item that has no row of
    /// its own in the other list.
    known: Vec<u32>,
    /// The length of the other list then. Later items follow from there, one by one.
    next: u32,
}

const SUMMED: u32 = 1 << 31;

impl Numbering {
    /// Each item has a position, and whether it is only a part of the row there.
    pub(super) fn new(items: impl Iterator<Item = (u32, bool)>, length: usize) -> Self {
        let pack = |(position, is_summed)| position | if is_summed { SUMMED } else { 0 };
        let mut known: Vec<u32> = items.map(pack).collect();
        known.shrink_to_fit();
        Self {
            known,
            next: length as u32,
        }
    }

    #[inline]
    pub(super) fn of(&self, position: u32) -> u32 {
        match self.known.get(position as usize) {
            Some(known) => known & !SUMMED,
            None => self.next + (position - self.known.len() as u32),
        }
    }

    #[inline]
    pub(super) fn is_summed(&self, position: u32) -> bool {
        (self.known.get(position as usize)).is_some_and(|known| known & SUMMED != 0)
    }

    /// The length of the other list, when this list has `items`.
    pub(super) fn length(&self, items: usize) -> usize {
        self.next as usize + items.saturating_sub(self.known.len())
    }

    /// For each row of the other list, where `later` puts its item. A sum goes nowhere.
    pub(super) fn towards(&self, later: &Self, items: usize) -> Vec<Option<u32>> {
        let mut rows = vec![None; self.length(items)];
        for item in (0..items as u32).filter(|&item| !self.is_summed(item)) {
            rows[self.of(item) as usize] = Some(later.of(item));
        }
        rows
    }
}
