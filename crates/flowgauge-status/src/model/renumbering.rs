//! Where operators and links have gone, when a live graph is replaced by one with other sums.

use super::{ByLink, ByOperator, Graph, LinkId, OperatorId};

pub(crate) struct Renumbering {
    operators: ByOperator<Option<OperatorId>>,
    links: ByLink<Option<LinkId>>,
    /// The other way, by new position.
    pub(crate) old_operators: ByOperator<Option<OperatorId>>,
    pub(crate) old_links: ByLink<Option<LinkId>>,
}

impl Renumbering {
    /// Each list has, by old position, the position in `new` of an item that goes on.
    pub(crate) fn new(
        operators: ByOperator<Option<OperatorId>>,
        links: ByLink<Option<LinkId>>,
        new: &Graph,
    ) -> Self {
        Self {
            old_operators: invert(&operators.raw, new.operators.len()).into(),
            old_links: invert(&links.raw, new.links.len()).into(),
            operators,
            links,
        }
    }

    pub(crate) fn operator(&self, old: OperatorId) -> Option<OperatorId> {
        *self.operators.get(old)?
    }

    pub(crate) fn link(&self, old: LinkId) -> Option<LinkId> {
        *self.links.get(old)?
    }
}

fn invert<I: Copy + From<usize> + Into<usize>>(
    moves: &[Option<I>],
    length: usize,
) -> Vec<Option<I>> {
    let mut inverse = vec![None; length];
    for (old, new) in moves.iter().enumerate() {
        if let Some(new) = *new {
            inverse[new.into()] = Some(I::from(old));
        }
    }
    inverse
}
