//! Cuts a shape into one problem per open scope, and sets the solutions into each other.

use std::collections::HashMap;
use std::sync::Arc;

use super::geometry::{self, Point, Rect, Size};
use super::scope::{Edge, Problem, Solution};
use super::{
    Item, Layout, MAX_OPEN_DEPTH, NODE_HEIGHT, NODE_WIDTH, Node, Route, SCOPE_TITLE_HEIGHT, Shape,
};

const NODE_SIZE: Size = Size {
    width: NODE_WIDTH,
    height: NODE_HEIGHT,
};
/// The distance between the ends of links that join the same two operators at different ports.
const PORT_GAP: i32 = 24;

/// The top level, which is container 0, or the inside of an open scope. A container comes after
/// its parent.
#[derive(Default)]
struct Container {
    /// The box that this container is the inside of.
    node: Option<usize>,
    depth: usize,
    problem: Problem,
    edge_numbers: HashMap<Edge, usize>,
}

/// A box, as the container that it is in and its position there.
#[derive(Clone, Copy)]
struct Place {
    item: Item,
    container: usize,
    slot: usize,
}

/// A route as the edges that it follows, each a container and a position in its problem.
struct Path {
    links: Vec<usize>,
    source: usize,
    target: usize,
    segments: Vec<(usize, usize)>,
    /// The segment in the innermost container that contains both ends.
    main_segment: usize,
}

struct Tree {
    containers: Vec<Container>,
    places: Vec<Place>,
    /// The box that shows each operator: its own, or a closed scope's.
    shown_as: Vec<usize>,
}

pub(super) fn layout(
    shape: &Shape,
    open: &dyn Fn(usize) -> bool,
    solve: &mut dyn FnMut(Problem) -> Arc<Solution>,
) -> Layout {
    let mut tree = Tree::new(shape, open);
    let paths = tree.paths(&shape.links);
    let (solutions, sizes) = tree.solve(solve);

    let mut origins = vec![Point::default(); tree.containers.len()];
    let mut next_container = 1;
    let mut nodes = Vec::with_capacity(tree.places.len());
    for (place, Size { width, height }) in tree.places.iter().zip(sizes) {
        let Point { x, y } =
            solutions[place.container].corners[place.slot].moved(origins[place.container]);
        if let Item::OpenScope(_) = place.item {
            origins[next_container] = Point::new(x, y + SCOPE_TITLE_HEIGHT);
            next_container += 1;
        }
        let bounds = Rect {
            x,
            y,
            width,
            height,
        };
        let item = place.item;
        nodes.push(Node { item, bounds });
    }

    let mut twins: HashMap<(usize, usize), (i32, i32)> = HashMap::new();
    for path in &paths {
        twins.entry((path.source, path.target)).or_default().0 += 1;
    }
    let routes = paths.into_iter().map(|path| {
        let (count, seen) = twins.entry((path.source, path.target)).or_default();
        let gap = PORT_GAP.min((NODE_HEIGHT - PORT_GAP) / *count);
        let shift = *seen * gap - (*count - 1) * gap / 2;
        *seen += 1;
        route(path, shift, &nodes, &solutions, &origins)
    });
    Layout {
        width: solutions[0].size.width,
        height: solutions[0].size.height,
        routes: routes.collect(),
        nodes,
    }
}

impl Tree {
    fn new(shape: &Shape, open: &dyn Fn(usize) -> bool) -> Self {
        /// Where the children of a scope go.
        #[derive(Clone, Copy)]
        enum Inside {
            Container(usize),
            HiddenBy(usize),
        }
        let mut tree = Self {
            containers: vec![Container::default()],
            places: Vec::new(),
            shown_as: Vec::with_capacity(shape.operators.len()),
        };
        let mut insides: Vec<Inside> = Vec::with_capacity(shape.scopes.len());
        let inside_of = |insides: &[Inside], scope: Option<usize>| {
            let known = scope.and_then(|scope| insides.get(scope).copied());
            known.unwrap_or(Inside::Container(0))
        };
        for (scope, &parent) in shape.scopes.iter().enumerate() {
            insides.push(match inside_of(&insides, parent) {
                Inside::Container(container)
                    if tree.containers[container].depth < MAX_OPEN_DEPTH && open(scope) =>
                {
                    let node = Some(tree.add(Item::OpenScope(scope), container));
                    let depth = tree.containers[container].depth + 1;
                    tree.containers.push(Container {
                        node,
                        depth,
                        ..Container::default()
                    });
                    Inside::Container(tree.containers.len() - 1)
                }
                Inside::Container(container) => {
                    Inside::HiddenBy(tree.add(Item::ClosedScope(scope), container))
                }
                hidden @ Inside::HiddenBy(_) => hidden,
            });
        }
        for (operator, &scope) in shape.operators.iter().enumerate() {
            let node = match inside_of(&insides, scope) {
                Inside::Container(container) => tree.add(Item::Operator(operator), container),
                Inside::HiddenBy(node) => node,
            };
            tree.shown_as.push(node);
        }
        tree
    }

    fn add(&mut self, item: Item, container: usize) -> usize {
        let sizes = &mut self.containers[container].problem.sizes;
        let slot = sizes.len();
        sizes.push(NODE_SIZE);
        self.places.push(Place {
            item,
            container,
            slot,
        });
        self.places.len() - 1
    }

    fn paths(&mut self, links: &[(usize, usize)]) -> Vec<Path> {
        let mut paths: Vec<Path> = Vec::new();
        let mut bundles: HashMap<(usize, usize), usize> = HashMap::new();
        for (link, &(from, to)) in links.iter().enumerate() {
            let (Some(&source), Some(&target)) = (self.shown_as.get(from), self.shown_as.get(to))
            else {
                continue;
            };
            let closed = |node: usize| matches!(self.places[node].item, Item::ClosedScope(_));
            if closed(source) || closed(target) {
                if source == target {
                    continue;
                }
                let bundle = *bundles.entry((source, target)).or_insert(paths.len());
                if let Some(path) = paths.get_mut(bundle) {
                    path.links.push(link);
                    continue;
                }
            }
            paths.push(self.path(link, source, target));
        }
        paths
    }

    /// Climbs from both ends to the container that contains them both, crossing a border at each step.
    fn path(&mut self, link: usize, source: usize, target: usize) -> Path {
        let (mut from, mut to) = (self.places[source], self.places[target]);
        let (mut segments, mut entries) = (Vec::new(), Vec::new());
        while from.container != to.container {
            if self.containers[from.container].depth >= self.containers[to.container].depth {
                segments.push(self.segment(from.container, Edge::Exit(from.slot)));
                from = self.around(from);
            } else {
                entries.push(self.segment(to.container, Edge::Entry(to.slot)));
                to = self.around(to);
            }
        }
        let main_segment = segments.len();
        segments.push(self.segment(from.container, Edge::Inner(from.slot, to.slot)));
        segments.extend(entries.into_iter().rev());
        Path {
            links: vec![link],
            source,
            target,
            segments,
            main_segment,
        }
    }

    fn around(&self, place: Place) -> Place {
        let scope = self.containers[place.container].node;
        scope.map_or(place, |node| self.places[node])
    }

    fn segment(&mut self, container: usize, edge: Edge) -> (usize, usize) {
        let Container {
            problem,
            edge_numbers,
            ..
        } = &mut self.containers[container];
        let number = edge_numbers.entry(edge).or_insert_with(|| {
            problem.edges.push(edge);
            problem.edges.len() - 1
        });
        (container, *number)
    }

    /// Solves the containers from the inside out. Returns their solutions and each box's size.
    fn solve(
        &mut self,
        solve: &mut dyn FnMut(Problem) -> Arc<Solution>,
    ) -> (Vec<Arc<Solution>>, Vec<Size>) {
        let mut sizes = vec![NODE_SIZE; self.places.len()];
        let mut solutions = Vec::with_capacity(self.containers.len());
        for container in (0..self.containers.len()).rev() {
            let solution = solve(std::mem::take(&mut self.containers[container].problem));
            if let Some(node) = self.containers[container].node {
                sizes[node] = Size {
                    width: solution.size.width.max(NODE_WIDTH),
                    height: (solution.size.height + SCOPE_TITLE_HEIGHT).max(NODE_HEIGHT),
                };
                let Place {
                    container, slot, ..
                } = self.places[node];
                self.containers[container].problem.sizes[slot] = sizes[node];
            }
            solutions.push(solution);
        }
        solutions.reverse();
        (solutions, sizes)
    }
}

/// Strings the segments of a path together, `shift` below the middle of the boxes at its ends.
fn route(
    path: Path,
    shift: i32,
    nodes: &[Node],
    solutions: &[Arc<Solution>],
    origins: &[Point],
) -> Route {
    let (source, target) = (nodes[path.source].bounds, nodes[path.target].bounds);
    let start = Point::new(source.x + source.width, source.y + source.height / 2);
    let end = Point::new(target.x, target.y + target.height / 2);
    let mut points = vec![start];
    let mut label_after = 0;
    for (number, &(container, edge)) in path.segments.iter().enumerate() {
        let line = &solutions[container].lines[edge];
        let first = points.len();
        points.extend(line.points.iter().map(|at| at.moved(origins[container])));
        // The outer segment aims at the middle of the scope's box. The line really crosses the
        // border at the height of the inner segment, so the outer segment's end is moved there.
        if (1..=path.main_segment).contains(&number) {
            points[first].y = points[first - 1].y;
        } else if number > path.main_segment {
            points[first - 1].y = points[first].y;
        }
        if number == path.main_segment {
            label_after = first + line.label_after;
        }
    }
    points.push(end);
    let down = Point::new(0, shift);
    points.iter_mut().for_each(|at| *at = at.moved(down));
    let label = points[label_after].midway_to(points[label_after + 1]);
    geometry::simplify(&mut points);
    Route {
        links: path.links,
        source: path.source,
        target: path.target,
        points,
        label,
    }
}
