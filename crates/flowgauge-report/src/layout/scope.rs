//! The inside of one scope: its connected parts, each laid out alone, packed into one box.

use petgraph::unionfind::UnionFind;

use super::geometry::{Point, Size};
use super::layered;

/// The width over the height that packing aims for, which is about that of a screen.
const ASPECT: f64 = 1.8;

/// A line between the boxes of a scope, or between one of them and the scope's border.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Edge {
    Inner(usize, usize),
    /// From the left border.
    Entry(usize),
    /// To the right border.
    Exit(usize),
}

/// All that the layout of one scope depends on. No edge is listed twice.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Problem {
    pub sizes: Vec<Size>,
    pub edges: Vec<Edge>,
}

/// The course of an edge, from the edge of its source's column to the edge of its target's.
#[derive(Clone, Debug, Default)]
pub(super) struct Line {
    pub points: Vec<Point>,
    /// The label goes midway between the point at this position and the next.
    pub label_after: usize,
}

/// A corner for each box and a line for each edge of a [`Problem`]. The size includes a margin.
#[derive(Debug, Default)]
pub(super) struct Solution {
    pub size: Size,
    pub corners: Vec<Point>,
    pub lines: Vec<Line>,
}

/// A connected part, with the positions that its boxes and edges have in the whole.
#[derive(Default)]
struct Part {
    problem: Problem,
    boxes: Vec<usize>,
    edges: Vec<usize>,
}

pub(super) fn solve(problem: &Problem) -> Solution {
    let parts = split(problem);
    let solved: Vec<Solution> = (parts.iter())
        .map(|part| layered::solve(&part.problem))
        .collect();
    let area: f64 = (solved.iter())
        .map(|part| f64::from(part.size.width) * f64::from(part.size.height))
        .sum();
    let widest = solved.iter().map(|part| part.size.width).max().unwrap_or(0);
    let row_width = widest.max((area * ASPECT).sqrt() as i32);

    let mut whole = Solution {
        size: Size::default(),
        corners: vec![Point::default(); problem.sizes.len()],
        lines: vec![Line::default(); problem.edges.len()],
    };
    let mut cursor = Point::default();
    for (part, solution) in parts.iter().zip(solved) {
        // A part with lines to the border gets a row to itself, so that nothing is in their way.
        let alone = (part.problem.edges.iter()).any(|edge| !matches!(edge, Edge::Inner(..)));
        if alone || cursor.x + solution.size.width > row_width {
            cursor = Point::new(0, whole.size.height);
        }
        for (&index, corner) in part.boxes.iter().zip(solution.corners) {
            whole.corners[index] = corner.moved(cursor);
        }
        for (&index, line) in part.edges.iter().zip(solution.lines) {
            whole.lines[index] = Line {
                points: line.points.iter().map(|at| at.moved(cursor)).collect(),
                label_after: line.label_after,
            };
        }
        whole.size.width = whole.size.width.max(cursor.x + solution.size.width);
        whole.size.height = whole.size.height.max(cursor.y + solution.size.height);
        cursor.x += if alone {
            row_width
        } else {
            solution.size.width
        };
    }
    whole
}

/// The connected parts, in the order of their first boxes.
fn split(problem: &Problem) -> Vec<Part> {
    let mut sets = UnionFind::<usize>::new(problem.sizes.len());
    for edge in &problem.edges {
        if let Edge::Inner(from, to) = *edge {
            sets.union(from, to);
        }
    }
    let roots = sets.into_labeling();
    let mut parts: Vec<Part> = Vec::new();
    let mut part_of_root = vec![None; roots.len()];
    let mut places = Vec::with_capacity(roots.len());
    for (index, &size) in problem.sizes.iter().enumerate() {
        let number = *part_of_root[roots[index]].get_or_insert_with(|| {
            parts.push(Part::default());
            parts.len() - 1
        });
        let part = &mut parts[number];
        places.push((number, part.boxes.len()));
        part.boxes.push(index);
        part.problem.sizes.push(size);
    }
    for (index, &edge) in problem.edges.iter().enumerate() {
        let (number, local) = match edge {
            Edge::Inner(from, to) => (places[from].0, Edge::Inner(places[from].1, places[to].1)),
            Edge::Entry(to) => (places[to].0, Edge::Entry(places[to].1)),
            Edge::Exit(from) => (places[from].0, Edge::Exit(places[from].1)),
        };
        parts[number].edges.push(index);
        parts[number].problem.edges.push(local);
    }
    parts
}
