//! What `select!` expands to. It is no part of the stable interface.

#![allow(missing_docs, missing_debug_implementations)]

pub use crossbeam_channel::{select, select_biased};

#[cfg(feature = "enabled")]
pub use self::counted::*;
use super::select::Operand;

/// The real end. While on, the macro counts what it takes from there.
#[inline(always)]
pub fn real<'a, End, T>(end: &Operand<'a, End, T>) -> &'a End {
    end.real
}

#[cfg(feature = "enabled")]
mod counted {
    use std::mem::ManuallyDrop;
    use std::time::Duration;

    use crossbeam_channel::{self as real, RecvError};

    use super::super::select::{Operand, SelectedOperation};
    use super::super::waiting::{try_then_block, wait_on};
    use crate::wait::Waitable;

    /// A case's channel, whatever its messages are.
    pub struct End<'a>(Option<&'a Waitable>);

    impl<'a> End<'a> {
        #[inline]
        pub fn of<T>(end: &Operand<'a, real::Receiver<T>, T>) -> Self {
            Self(end.waitable())
        }
    }

    /// Runs `block` as a wait on `ends`.
    #[inline]
    pub fn starving(ends: &[End<'_>], block: impl FnOnce()) {
        wait_on(ends.iter().filter_map(|end| end.0), block);
    }

    /// Counts the message, if one was taken.
    #[inline]
    pub fn take<T>(
        end: &Operand<'_, real::Receiver<T>, T>,
        result: Result<T, RecvError>,
    ) -> Result<T, RecvError> {
        match end.meter {
            Some(meter) => meter.take(result),
            None => result,
        }
    }

    /// A `Select` of a known length, which spares a second allocation.
    pub struct Cases<'a, const N: usize> {
        select: real::Select<'a>,
        ends: [Option<&'a Waitable>; N],
    }

    /// A selected operation with no destructor, so that its borrows end before the case's body,
    /// which may then replace or drop a channel.
    pub struct Chosen<'a>(ManuallyDrop<SelectedOperation<'a>>);

    impl<'a, const N: usize> Cases<'a, N> {
        #[inline]
        pub fn new(biased: bool) -> Self {
            Self {
                select: if biased {
                    real::Select::new_biased()
                } else {
                    real::Select::new()
                },
                ends: [None; N],
            }
        }

        #[inline]
        pub fn send<T>(&mut self, end: &Operand<'a, real::Sender<T>, T>) -> usize {
            let index = self.select.send(end.real);
            self.ends[index] = end.waitable();
            index
        }

        #[inline]
        pub fn recv<T>(&mut self, end: &Operand<'a, real::Receiver<T>, T>) -> usize {
            let index = self.select.recv(end.real);
            self.ends[index] = end.waitable();
            index
        }

        #[inline]
        pub fn try_select(mut self) -> Option<Chosen<'a>> {
            let selected = self.select.try_select().ok();
            self.or_refused(selected)
        }

        #[inline]
        pub fn select(self) -> Option<Chosen<'a>> {
            self.wait(|select| Some(select.select()))
        }

        #[inline]
        pub fn select_timeout(self, timeout: Duration) -> Option<Chosen<'a>> {
            self.wait(|select| select.select_timeout(timeout).ok())
        }

        #[inline]
        fn wait(
            mut self,
            block: impl FnOnce(&mut real::Select<'a>) -> Option<real::SelectedOperation<'a>>,
        ) -> Option<Chosen<'a>> {
            let ends = self.ends.iter().flatten().copied();
            let attempt = |select: &mut real::Select<'a>| select.try_select().map(Some);
            let selected = try_then_block(&mut self.select, ends, attempt, block);
            self.or_refused(selected)
        }

        /// If nothing was selected, each send has been refused.
        #[inline]
        fn or_refused(&self, selected: Option<real::SelectedOperation<'a>>) -> Option<Chosen<'a>> {
            if selected.is_none() {
                self.ends.iter().flatten().for_each(|end| end.refused());
            }
            selected.map(Chosen::new)
        }
    }

    impl<'a> Chosen<'a> {
        fn new(operation: real::SelectedOperation<'a>) -> Self {
            Self(ManuallyDrop::new(SelectedOperation(operation)))
        }

        #[inline]
        pub fn index(&self) -> usize {
            self.0.index()
        }

        #[inline]
        pub fn into_operation(self) -> SelectedOperation<'a> {
            ManuallyDrop::into_inner(self.0)
        }
    }
}
