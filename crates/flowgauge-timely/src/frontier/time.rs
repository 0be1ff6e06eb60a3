//! Timestamps of any type.

use std::any::Any;
use std::cmp::Ordering;
use std::fmt::Debug;

use timely::progress::Timestamp;

pub(crate) trait Time: Any + Debug {
    /// By the total order that extends the timestamp's partial one. `None` between two types.
    fn compare(&self, other: &dyn Time) -> Option<Ordering>;
    fn boxed(&self) -> Box<dyn Time>;
}

impl<T: Timestamp> Time for T {
    fn compare(&self, other: &dyn Time) -> Option<Ordering> {
        Some(self.cmp((other as &dyn Any).downcast_ref()?))
    }

    fn boxed(&self) -> Box<dyn Time> {
        Box::new(self.clone())
    }
}

/// What a time in a scope is in the scope around it.
pub(crate) type ToOuter<T> = fn(&T) -> Box<dyn Time>;
