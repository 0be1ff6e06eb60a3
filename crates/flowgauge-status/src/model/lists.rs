//! A short list for each operator or link, all in one allocation.
//!
//! Each sample walks all such lists. With an allocation each, that costs a cache miss a list.

use std::marker::PhantomData;
use std::ops::{Index, IndexMut, Range};

/// A list of `T` for each id of the type `I`.
#[derive(Debug)]
pub(crate) struct Lists<I, T> {
    items: Vec<T>,
    /// Where each list ends in `items`.
    ends: Vec<u32>,
    id: PhantomData<I>,
}

impl<I, T> Default for Lists<I, T> {
    fn default() -> Self {
        Self {
            items: Vec::new(),
            ends: Vec::new(),
            id: PhantomData,
        }
    }
}

impl<I: Copy + From<usize> + Into<usize>, T: Copy> Lists<I, T> {
    /// `count` lists. Each item goes to the list of its id, in the order given.
    pub(crate) fn new(count: usize, items: impl IntoIterator<Item = (I, T)>) -> Self {
        Self::default().extended(count, items.into_iter().collect())
    }

    /// The same lists with `more` at their ends, and further lists up to `count`.
    pub(crate) fn extended(self, count: usize, mut more: Vec<(I, T)>) -> Self {
        more.sort_by_key(|&(id, _)| id.into());
        let mut new = Self {
            items: Vec::with_capacity(self.items.len() + more.len()),
            ends: Vec::with_capacity(count),
            id: PhantomData,
        };
        let mut more = more.into_iter().peekable();
        for position in 0..count {
            if position < self.len() {
                new.items.extend_from_slice(&self[position.into()]);
            }
            while let Some((_, item)) = more.next_if(|&(id, _)| id.into() == position) {
                new.items.push(item);
            }
            new.ends.push(new.items.len() as u32);
        }
        new
    }

    /// The number of lists.
    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = I> + use<I, T> {
        (0..self.len()).map(I::from)
    }

    /// The items of all lists.
    pub(crate) fn items_mut(&mut self) -> &mut [T] {
        &mut self.items
    }

    fn range(&self, id: I) -> Range<usize> {
        let position = id.into();
        let start = position.checked_sub(1).map_or(0, |last| self.ends[last]);
        start as usize..self.ends[position] as usize
    }
}

impl<I: Copy + From<usize> + Into<usize>, T: Copy> Index<I> for Lists<I, T> {
    type Output = [T];

    fn index(&self, id: I) -> &[T] {
        &self.items[self.range(id)]
    }
}

impl<I: Copy + From<usize> + Into<usize>, T: Copy> IndexMut<I> for Lists<I, T> {
    fn index_mut(&mut self, id: I) -> &mut [T] {
        let range = self.range(id);
        &mut self.items[range]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_list_keeps_its_items_in_the_order_of_their_adding() {
        let lists = Lists::new(3, [(2_usize, 'c'), (0, 'z'), (2, 'a')]);
        let lists = lists.extended(5, vec![(3, 'x'), (0, 'b'), (2, 'b')]);
        let all = Vec::from_iter(lists.keys().map(|id| String::from_iter(&lists[id])));
        assert_eq!(all, ["zb", "", "cab", "x", ""]);
    }
}
