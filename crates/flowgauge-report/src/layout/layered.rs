//! One connected part of a scope: boxes in columns, and a lane through each column that a line
//! crosses, so that lines pass between boxes and not through them.

use super::columns::{self, Vertex};
use super::geometry::{Point, Size};
use super::rank;
use super::scope::{Edge, Line, Problem, Solution};

/// Between two columns of boxes. A link's label fits in it.
pub(super) const COLUMN_GAP: i32 = 104;
/// Between a column of boxes and the scope's border or a turn.
const MARGIN_GAP: i32 = 32;
/// Between two boxes of a column. A suggestion fits in it.
const ROW_GAP: i32 = 64;
const LANE_HEIGHT: i32 = 20;

/// The columns that an edge spans. Boxes begin in column 1: the first and the last column hold only
/// the ends of lines that cross the border or turn back.
#[derive(Clone, Copy)]
struct Span {
    first: usize,
    last: usize,
    backwards: bool,
}

pub(super) fn solve(problem: &Problem) -> Solution {
    let inner = problem.edges.iter().filter_map(|edge| match *edge {
        Edge::Inner(from, to) => Some((from, to)),
        Edge::Entry(_) | Edge::Exit(_) => None,
    });
    let ranks = rank::ranks(problem.sizes.len(), &inner.collect::<Vec<_>>());
    let last_column = ranks.iter().max().map_or(0, |rank| rank + 2);
    let spans: Vec<Span> = (problem.edges.iter())
        .map(|&edge| span(edge, &ranks, last_column))
        .collect();

    let mut vertices: Vec<Vertex> = (ranks.iter().zip(&problem.sizes))
        .map(|(rank, size)| Vertex {
            column: rank + 1,
            extent: size.height + ROW_GAP,
        })
        .collect();
    let mut joints = Vec::new();
    let longest = longest_routed(&spans, problem.sizes.len());
    let chains: Vec<Vec<usize>> = (problem.edges.iter().zip(&spans))
        .map(|(&edge, &span)| {
            let routed = span.last - span.first <= longest;
            add_chain(edge, span, routed, &mut vertices, &mut joints)
        })
        .collect();

    let grid = Grid::new(&problem.sizes, vertices, &joints, last_column);
    Solution {
        size: grid.size,
        corners: (0..ranks.len()).map(|index| grid.corner(index)).collect(),
        lines: (problem.edges.iter().zip(&spans).zip(&chains))
            .map(|((&edge, span), chain)| match edge {
                Edge::Inner(from, to) if span.backwards => grid.line_back(from, to, chain),
                _ => grid.line(chain),
            })
            .collect(),
    }
}

fn span(edge: Edge, ranks: &[usize], last_column: usize) -> Span {
    let (first, last, backwards) = match edge {
        Edge::Entry(to) => (0, ranks[to] + 1, false),
        Edge::Exit(from) => (ranks[from] + 1, last_column, false),
        Edge::Inner(from, to) if ranks[from] < ranks[to] => (ranks[from] + 1, ranks[to] + 1, false),
        Edge::Inner(from, to) => (ranks[to], ranks[from] + 2, true),
    };
    Span {
        first,
        last,
        backwards,
    }
}

/// The longest span that gets lanes. Their number is kept linear in the number of boxes, and the
/// edges that go without are drawn straight across.
fn longest_routed(spans: &[Span], boxes: usize) -> usize {
    let mut lengths: Vec<usize> = spans.iter().map(|span| span.last - span.first).collect();
    lengths.sort_unstable();
    let mut budget = 1_000 + 4 * boxes;
    for length in lengths {
        match budget.checked_sub(length - 1) {
            Some(rest) => budget = rest,
            None => return length - 1,
        }
    }
    usize::MAX
}

/// Adds the vertices that an edge passes, and returns them from left to right.
fn add_chain(
    edge: Edge,
    span: Span,
    routed: bool,
    vertices: &mut Vec<Vertex>,
    joints: &mut Vec<(usize, usize)>,
) -> Vec<usize> {
    let mut lane = |column| {
        let extent = LANE_HEIGHT;
        vertices.push(Vertex { column, extent });
        vertices.len() - 1
    };
    let (first, last) = match edge {
        Edge::Entry(to) => (lane(span.first), to),
        Edge::Exit(from) => (from, lane(span.last)),
        Edge::Inner(..) if span.backwards && !routed => return Vec::new(),
        Edge::Inner(from, to) if span.backwards => {
            // These two ends are never drawn. They tie the lanes to the boxes at which they turn.
            let (first, last) = (lane(span.first), lane(span.last));
            joints.extend([(first, to), (from, last)]);
            (first, last)
        }
        Edge::Inner(from, to) => (from, to),
    };
    let mut chain = vec![first];
    if routed {
        chain.extend((span.first + 1..span.last).map(lane));
    }
    chain.push(last);
    joints.extend(chain.windows(2).map(|pair| (pair[0], pair[1])));
    chain
}

/// The vertices in their places. The first `sizes.len()` of them are boxes.
struct Grid<'a> {
    sizes: &'a [Size],
    vertices: Vec<Vertex>,
    middles: Vec<i32>,
    /// The left and right edge of each column.
    columns: Vec<(i32, i32)>,
    size: Size,
}

impl<'a> Grid<'a> {
    fn new(
        sizes: &'a [Size],
        vertices: Vec<Vertex>,
        joints: &[(usize, usize)],
        last_column: usize,
    ) -> Self {
        let mut widths = vec![0; last_column + 1];
        for (size, vertex) in sizes.iter().zip(&vertices) {
            widths[vertex.column] = widths[vertex.column].max(size.width);
        }
        let mut columns = Vec::with_capacity(widths.len());
        let mut right = 0;
        for (column, width) in widths.into_iter().enumerate() {
            let gap = match column {
                0 => 0,
                _ if column == 1 || column == last_column => MARGIN_GAP,
                _ => COLUMN_GAP,
            };
            columns.push((right + gap, right + gap + width));
            right += gap + width;
        }

        let middles = columns::middles(&vertices, joints);
        let mut middles: Vec<i32> = middles.iter().map(|y| y.round() as i32).collect();
        let reaches = || {
            let halves = vertices.iter().map(|vertex| vertex.extent / 2);
            (middles.iter().zip(halves)).map(|(middle, half)| (middle - half, middle + half))
        };
        let top = reaches().map(|(top, _)| top).min().unwrap_or(0);
        let bottom = reaches().map(|(_, bottom)| bottom).max().unwrap_or(0);
        middles.iter_mut().for_each(|middle| *middle -= top);
        let size = Size {
            width: right,
            height: bottom - top,
        };
        Self {
            sizes,
            vertices,
            middles,
            columns,
            size,
        }
    }

    fn corner(&self, index: usize) -> Point {
        let (left, right) = self.column_edges(index);
        let Size { width, height } = self.sizes[index];
        Point::new((left.x + right.x - width) / 2, left.y - height / 2)
    }

    /// Where a line at the height of this vertex enters and leaves its column.
    fn column_edges(&self, vertex: usize) -> (Point, Point) {
        let (left, right) = self.columns[self.vertices[vertex].column];
        let y = self.middles[vertex];
        (Point::new(left, y), Point::new(right, y))
    }

    fn line(&self, chain: &[usize]) -> Line {
        let mut points = Vec::with_capacity(2 * chain.len());
        for pair in chain.windows(2) {
            points.extend([self.column_edges(pair[0]).1, self.column_edges(pair[1]).0]);
        }
        let gaps = points.len() / 2;
        let label_after = 2 * ((gaps - 1) / 2);
        Line {
            points,
            label_after,
        }
    }

    /// A line that turns to the right of `from`, runs left, and turns again in front of `to`.
    fn line_back(&self, from: usize, to: usize, chain: &[usize]) -> Line {
        let (start, end) = (self.column_edges(from).1, self.column_edges(to).0);
        let mut points = vec![start];
        if let [_, lanes @ .., _] = chain {
            for &lane in lanes.iter().rev() {
                let (left, right) = self.column_edges(lane);
                points.extend([right, left]);
            }
        } else {
            let above = |index| self.corner(index).y - LANE_HEIGHT;
            // The way back must differ in height from the ends, or the turns would vanish.
            let y = above(from).min(above(to));
            points.extend([Point::new(start.x, y), Point::new(end.x, y)]);
        }
        points.push(end);
        let label_after = points.len() / 2 - 1;
        Line {
            points,
            label_after,
        }
    }
}
