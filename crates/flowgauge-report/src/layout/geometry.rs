//! Points, boxes, and the curve through a route's points.

use std::fmt::Write;

/// How far a turn bulges out sideways, at its control points.
const TURN_REACH: i32 = 28;

/// A place in the picture. `y` grows downwards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Point {
    /// The distance from the left edge.
    pub x: i32,
    /// The distance from the top edge.
    pub y: i32,
}

impl Point {
    pub(super) fn new(x: i32, y: i32) -> Self {
        Self { x, y }
    }

    pub(super) fn moved(self, by: Point) -> Self {
        Self::new(self.x + by.x, self.y + by.y)
    }

    pub(super) fn midway_to(self, other: Point) -> Self {
        Self::new(self.x.midpoint(other.x), self.y.midpoint(other.y))
    }
}

/// A box in the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rect {
    /// Its left edge.
    pub x: i32,
    /// Its top edge.
    pub y: i32,
    /// Its width.
    pub width: i32,
    /// Its height.
    pub height: i32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Size {
    pub width: i32,
    pub height: i32,
}

/// Joins the points by level lines and S-curves. Two points above each other are a turn, after
/// which the line heads the other way.
pub(super) fn svg_path(points: &[Point]) -> String {
    let Some(start) = points.first() else {
        return String::new();
    };
    let mut path = format!("M{} {}", start.x, start.y);
    let mut heading = 1;
    for (from, to) in points.iter().zip(&points[1..]) {
        // Writing to a string cannot fail.
        let _ = if from.y == to.y {
            write!(path, "H{}", to.x)
        } else {
            let mut bend = from.x.midpoint(to.x);
            if from.x == to.x {
                bend += heading * TURN_REACH;
                heading = -heading;
            }
            write!(path, "C{bend} {} {bend} {} {} {}", from.y, to.y, to.x, to.y)
        };
    }
    path
}

pub(super) fn bounds(points: &[Point]) -> Rect {
    let range = |coordinate: fn(&Point) -> i32| {
        let values = || points.iter().map(coordinate);
        (values().min().unwrap_or(0), values().max().unwrap_or(0))
    };
    let ((left, right), (top, bottom)) = (range(|point| point.x), range(|point| point.y));
    Rect {
        x: left - TURN_REACH,
        y: top,
        width: right - left + 2 * TURN_REACH,
        height: bottom - top,
    }
}

/// Drops repeated points, and those in the middle of a level stretch.
pub(super) fn simplify(points: &mut Vec<Point>) {
    let mut kept: Vec<Point> = Vec::with_capacity(points.len());
    for &point in points.iter() {
        match kept.as_mut_slice() {
            [.., last] if *last == point => {}
            [.., before, last] if before.y == point.y && last.y == point.y => *last = point,
            _ => kept.push(point),
        }
    }
    *points = kept;
}
