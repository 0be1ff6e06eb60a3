//! Where each operator, scope and link is drawn, left to right.
//!
//! The page and the HTML report draw from the same [`Layout`]. It is a pure function of a [`Shape`]
//! and of which scopes are open, so it holds still while numbers change.
//!
//! Each open scope is laid out by itself, with its children as boxes, and the pieces are then set
//! into each other. Time and memory are linear in the size of the graph, and nothing recurses over
//! more than a few hundred vertices.
//!
//! ```
//! use flowgauge_report::layout::{Layouter, Shape};
//!
//! let shape = Shape { scopes: vec![], operators: vec![None, None], links: vec![(0, 1)] };
//! let layout = Layouter::default().layout(&shape, |_scope| true);
//! assert!(layout.nodes[0].bounds.x < layout.nodes[1].bounds.x);
//! assert!(layout.routes[0].svg_path().starts_with('M'));
//! ```

mod columns;
mod geometry;
mod layered;
mod nest;
mod rank;
mod scope;
#[cfg(test)]
mod tests;

use std::collections::HashMap;
use std::sync::Arc;

pub use geometry::{Point, Rect};

use flowgauge_status::Graph;
use scope::{Problem, Solution};

/// The width of an operator or a closed scope.
const NODE_WIDTH: i32 = 200;
/// The height of an operator or a closed scope.
const NODE_HEIGHT: i32 = 100;
/// The height of the strip at the top of an open scope that is left free for its title.
const SCOPE_TITLE_HEIGHT: i32 = 36;
/// Scopes nested deeper than this stay closed, which bounds the length of a route.
const MAX_OPEN_DEPTH: usize = 64;

/// What a layout depends on. Scopes, operators and links are known by their positions.
///
/// A parent or scope that does not exist means the top level. A link with an end that does not
/// exist is not drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// Each scope's parent, which comes before it.
    pub scopes: Vec<Option<usize>>,
    /// Each operator's scope.
    pub operators: Vec<Option<usize>>,
    /// Each link's source and target operator.
    pub links: Vec<(usize, usize)>,
}

impl From<&Graph> for Shape {
    fn from(graph: &Graph) -> Self {
        let links = graph
            .links
            .iter()
            .map(|link| (link.source.index(), link.target.index()));
        Self {
            scopes: graph.scopes.iter().map(|scope| scope.parent).collect(),
            operators: graph.operators.iter().map(|item| item.scope).collect(),
            links: links.collect(),
        }
    }
}

/// What a box stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// The operator at this position.
    Operator(usize),
    /// The scope at this position, drawn as one box in place of all that it contains.
    ClosedScope(usize),
    /// The scope at this position, drawn as a frame around all that it contains.
    OpenScope(usize),
}

/// One box of the picture.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Node {
    /// What it stands for.
    pub item: Item,
    /// Where it is.
    pub bounds: Rect,
}

/// One arrow of the picture, from the right side of a box to the left side of another.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Route {
    /// The links that it stands for: one, or all that join the same boxes if one is a closed scope.
    pub links: Vec<usize>,
    /// The position in [`Layout::nodes`] of the box that it leaves.
    pub source: usize,
    /// The position in [`Layout::nodes`] of the box that it enters.
    pub target: usize,
    /// The points that it passes, level at each. The last is the tip of the arrow.
    pub points: Vec<Point>,
    /// A place on the line that has room for a short label.
    pub label: Point,
}

impl Route {
    /// The line as the `d` of an SVG path. It always ends heading right.
    pub fn svg_path(&self) -> String {
        geometry::svg_path(&self.points)
    }

    /// A box around the whole line.
    pub fn bounds(&self) -> Rect {
        geometry::bounds(&self.points)
    }
}

/// A picture of a workflow, in pixels, with its top left corner at the origin.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Layout {
    /// The width of all that is drawn.
    pub width: i32,
    /// The height of all that is drawn.
    pub height: i32,
    /// The boxes. An open scope comes before what it holds.
    pub nodes: Vec<Node>,
    /// The arrows. A link inside a closed scope has none.
    pub routes: Vec<Route>,
}

/// Makes layouts, and remembers each scope's, so that opening a scope or adding an operator lays
/// out only the scopes around it. Scopes of the same shape share the work.
#[derive(Debug, Default)]
pub struct Layouter {
    solved: HashMap<Problem, Arc<Solution>>,
    /// The number of boxes and edges in `solved`.
    weight: usize,
}

impl Layouter {
    /// The cache starts afresh when it holds more boxes and edges than this.
    const MAX_WEIGHT: usize = 200_000;

    /// Lays out `shape`, showing the inside of each scope for whose position `open` is true.
    pub fn layout(&mut self, shape: &Shape, open: impl Fn(usize) -> bool) -> Layout {
        if self.weight > Self::MAX_WEIGHT {
            *self = Self::default();
        }
        nest::layout(shape, &open, &mut |problem| {
            let solution = self.solved.entry(problem).or_insert_with_key(|problem| {
                self.weight += 1 + problem.sizes.len() + problem.edges.len();
                Arc::new(scope::solve(problem))
            });
            Arc::clone(solution)
        })
    }
}
