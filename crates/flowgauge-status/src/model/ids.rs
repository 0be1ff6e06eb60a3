//! Typed positions of operators, links and parts, and the lists that they index.

use std::ops::{Index, IndexMut};

use typed_index_collections::TiVec;

use super::{GraphLink, GraphOperator, LinkStatus, OperatorStatus};

/// Declares an id type. It also indexes the public lists of the given items, which are plain `Vec`s.
macro_rules! id {
    ($(#[$about:meta])* $visibility:vis struct $name:ident indexes [$($item:ty),*]) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $visibility struct $name(u32);

        impl $name {
            /// The position as a number, counted from 0.
            $visibility fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl From<usize> for $name {
            fn from(index: usize) -> Self {
                Self(index as u32)
            }
        }

        impl From<$name> for usize {
            fn from(id: $name) -> Self {
                id.index()
            }
        }

        $(
            impl Index<$name> for Vec<$item> {
                type Output = $item;

                fn index(&self, id: $name) -> &$item {
                    &self[id.index()]
                }
            }

            impl IndexMut<$name> for Vec<$item> {
                fn index_mut(&mut self, id: $name) -> &mut $item {
                    &mut self[id.index()]
                }
            }
        )*
    };
}

id! {
    /// An operator's position in the lists of its run's status and graph.
    pub struct OperatorId indexes [OperatorStatus, GraphOperator]
}

id! {
    /// A link's position in the lists of its run's status and graph.
    pub struct LinkId indexes [LinkStatus, GraphLink]
}

id! {
    /// The number of a part: a set of operators that are linked to each other and to no others.
    pub(crate) struct PartId indexes []
}

/// One value for each operator.
pub(crate) type ByOperator<T> = TiVec<OperatorId, T>;
/// One value for each link.
pub(crate) type ByLink<T> = TiVec<LinkId, T>;
/// One value for each part.
pub(crate) type ByPart<T> = TiVec<PartId, T>;

/// The ids of the first `count` items of a list.
pub(crate) fn ids<I: From<usize>>(count: usize) -> impl DoubleEndedIterator<Item = I> + Clone {
    (0..count).map(I::from)
}
