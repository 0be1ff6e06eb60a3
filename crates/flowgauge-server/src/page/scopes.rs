//! Which scopes a page sees open.

use flowgauge_status::Graph;

use super::view::{Base, Scopes};

/// Left to itself, the page opens one level of scopes after another while that shows no more boxes
/// than this.
const READABLE_BOXES: usize = 24;

/// Whether each scope is open.
pub(super) fn open(graph: &Graph, wanted: &Scopes) -> Vec<bool> {
    let mut levels: Vec<usize> = Vec::with_capacity(graph.scopes.len());
    let level_inside = |levels: &[usize], scope: Option<usize>| {
        (scope.and_then(|scope| levels.get(scope))).map_or(0, |level| level + 1)
    };
    for scope in &graph.scopes {
        levels.push(level_inside(&levels, scope.parent));
    }
    let open_levels = match wanted.base {
        Base::Open => usize::MAX,
        Base::Closed => 0,
        Base::Auto => {
            let operators = graph.operators.iter();
            let operator_levels = operators.map(|operator| level_inside(&levels, operator.scope));
            readable_levels(&levels, operator_levels)
        }
    };
    (graph.scopes.iter().zip(levels))
        .map(|(scope, level)| {
            wanted.open.contains(&*scope.id)
                || (level < open_levels && !wanted.closed.contains(&*scope.id))
        })
        .collect()
}

fn readable_levels(scope_levels: &[usize], operator_levels: impl Iterator<Item = usize>) -> usize {
    let deepest = scope_levels.iter().max().map_or(0, |level| level + 1);
    let (mut scopes, mut operators) = (vec![0; deepest + 1], vec![0; deepest + 1]);
    scope_levels.iter().for_each(|&level| scopes[level] += 1);
    operator_levels.for_each(|level| operators[level] += 1);
    let mut boxes = scopes[0] + operators[0];
    for level in 0..deepest {
        let opened = boxes - scopes[level] + scopes[level + 1] + operators[level + 1];
        // A picture of one box is of no use, so that scope opens however large it is.
        if opened > READABLE_BOXES && boxes > 1 {
            return level;
        }
        boxes = opened;
    }
    deepest
}
