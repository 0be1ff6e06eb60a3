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

/// The top level, which is room 0, or the inside of an open scope. A room comes after its parent.
#[derive(Default)]
struct Room {
    /// The box that this room is the inside of.
    node: Option<usize>,
    depth: usize,
    problem: Problem,
    edge_numbers: HashMap<Edge, usize>,
}

/// A box, as the room that it is in and its position there.
#[derive(Clone, Copy)]
struct Place {
    item: Item,
    room: usize,
    slot: usize,
}

/// A route as the edges that it follows, each a room and a position in that room's problem.
struct Course {
    links: Vec<usize>,
    source: usize,
    target: usize,
    legs: Vec<(usize, usize)>,
    /// The leg in the innermost room that holds both ends.
    main_leg: usize,
}

struct Tree {
    rooms: Vec<Room>,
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
    let courses = tree.courses(&shape.links);
    let (solutions, sizes) = tree.solve(solve);

    let mut origins = vec![Point::default(); tree.rooms.len()];
    let mut next_room = 1;
    let mut nodes = Vec::with_capacity(tree.places.len());
    for (place, Size { width, height }) in tree.places.iter().zip(sizes) {
        let Point { x, y } = solutions[place.room].corners[place.slot].moved(origins[place.room]);
        if let Item::OpenScope(_) = place.item {
            origins[next_room] = Point::new(x, y + SCOPE_TITLE_HEIGHT);
            next_room += 1;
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
    for course in &courses {
        twins.entry((course.source, course.target)).or_default().0 += 1;
    }
    let routes = courses.into_iter().map(|course| {
        let (count, seen) = twins.entry((course.source, course.target)).or_default();
        let gap = PORT_GAP.min((NODE_HEIGHT - PORT_GAP) / *count);
        let shift = *seen * gap - (*count - 1) * gap / 2;
        *seen += 1;
        route(course, shift, &nodes, &solutions, &origins)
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
            Room(usize),
            HiddenBy(usize),
        }
        let mut tree = Self {
            rooms: vec![Room::default()],
            places: Vec::new(),
            shown_as: Vec::with_capacity(shape.operators.len()),
        };
        let mut insides: Vec<Inside> = Vec::with_capacity(shape.scopes.len());
        let inside_of = |insides: &[Inside], scope: Option<usize>| {
            let known = scope.and_then(|scope| insides.get(scope).copied());
            known.unwrap_or(Inside::Room(0))
        };
        for (scope, &parent) in shape.scopes.iter().enumerate() {
            insides.push(match inside_of(&insides, parent) {
                Inside::Room(room) if tree.rooms[room].depth < MAX_OPEN_DEPTH && open(scope) => {
                    let node = Some(tree.add(Item::OpenScope(scope), room));
                    let depth = tree.rooms[room].depth + 1;
                    tree.rooms.push(Room {
                        node,
                        depth,
                        ..Room::default()
                    });
                    Inside::Room(tree.rooms.len() - 1)
                }
                Inside::Room(room) => Inside::HiddenBy(tree.add(Item::ClosedScope(scope), room)),
                hidden @ Inside::HiddenBy(_) => hidden,
            });
        }
        for (operator, &scope) in shape.operators.iter().enumerate() {
            let node = match inside_of(&insides, scope) {
                Inside::Room(room) => tree.add(Item::Operator(operator), room),
                Inside::HiddenBy(node) => node,
            };
            tree.shown_as.push(node);
        }
        tree
    }

    fn add(&mut self, item: Item, room: usize) -> usize {
        let sizes = &mut self.rooms[room].problem.sizes;
        let slot = sizes.len();
        sizes.push(NODE_SIZE);
        self.places.push(Place { item, room, slot });
        self.places.len() - 1
    }

    fn courses(&mut self, links: &[(usize, usize)]) -> Vec<Course> {
        let mut courses: Vec<Course> = Vec::new();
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
                let bundle = *bundles.entry((source, target)).or_insert(courses.len());
                if let Some(course) = courses.get_mut(bundle) {
                    course.links.push(link);
                    continue;
                }
            }
            courses.push(self.course(link, source, target));
        }
        courses
    }

    /// Climbs from both ends to the room that holds them both, crossing a border at each step.
    fn course(&mut self, link: usize, source: usize, target: usize) -> Course {
        let (mut from, mut to) = (self.places[source], self.places[target]);
        let (mut legs, mut entries) = (Vec::new(), Vec::new());
        while from.room != to.room {
            if self.rooms[from.room].depth >= self.rooms[to.room].depth {
                legs.push(self.leg(from.room, Edge::Exit(from.slot)));
                from = self.around(from);
            } else {
                entries.push(self.leg(to.room, Edge::Entry(to.slot)));
                to = self.around(to);
            }
        }
        let main_leg = legs.len();
        legs.push(self.leg(from.room, Edge::Inner(from.slot, to.slot)));
        legs.extend(entries.into_iter().rev());
        Course {
            links: vec![link],
            source,
            target,
            legs,
            main_leg,
        }
    }

    fn around(&self, place: Place) -> Place {
        let scope = self.rooms[place.room].node;
        scope.map_or(place, |node| self.places[node])
    }

    fn leg(&mut self, room: usize, edge: Edge) -> (usize, usize) {
        let Room {
            problem,
            edge_numbers,
            ..
        } = &mut self.rooms[room];
        let number = edge_numbers.entry(edge).or_insert_with(|| {
            problem.edges.push(edge);
            problem.edges.len() - 1
        });
        (room, *number)
    }

    /// Solves the rooms from the inside out. Returns each room's solution and each box's size.
    fn solve(
        &mut self,
        solve: &mut dyn FnMut(Problem) -> Arc<Solution>,
    ) -> (Vec<Arc<Solution>>, Vec<Size>) {
        let mut sizes = vec![NODE_SIZE; self.places.len()];
        let mut solutions = Vec::with_capacity(self.rooms.len());
        for room in (0..self.rooms.len()).rev() {
            let solution = solve(std::mem::take(&mut self.rooms[room].problem));
            if let Some(node) = self.rooms[room].node {
                sizes[node] = Size {
                    width: solution.size.width.max(NODE_WIDTH),
                    height: (solution.size.height + SCOPE_TITLE_HEIGHT).max(NODE_HEIGHT),
                };
                let Place { room, slot, .. } = self.places[node];
                self.rooms[room].problem.sizes[slot] = sizes[node];
            }
            solutions.push(solution);
        }
        solutions.reverse();
        (solutions, sizes)
    }
}

/// Strings the legs of a course together, `shift` below the middle of the boxes at its ends.
fn route(
    course: Course,
    shift: i32,
    nodes: &[Node],
    solutions: &[Arc<Solution>],
    origins: &[Point],
) -> Route {
    let (source, target) = (nodes[course.source].bounds, nodes[course.target].bounds);
    let start = Point::new(source.x + source.width, source.y + source.height / 2);
    let end = Point::new(target.x, target.y + target.height / 2);
    let mut points = vec![start];
    let mut label_after = 0;
    for (number, &(room, edge)) in course.legs.iter().enumerate() {
        let line = &solutions[room].lines[edge];
        let first = points.len();
        points.extend(line.points.iter().map(|at| at.moved(origins[room])));
        // A room knows a scope only as a box, and aims at its middle. The line really crosses the
        // scope's border at the height that the leg inside has, so the outer leg gives way.
        if (1..=course.main_leg).contains(&number) {
            points[first].y = points[first - 1].y;
        } else if number > course.main_leg {
            points[first - 1].y = points[first].y;
        }
        if number == course.main_leg {
            label_after = first + line.label_after;
        }
    }
    points.push(end);
    let down = Point::new(0, shift);
    points.iter_mut().for_each(|at| *at = at.moved(down));
    let label = points[label_after].midway_to(points[label_after + 1]);
    geometry::simplify(&mut points);
    Route {
        links: course.links,
        source: course.source,
        target: course.target,
        points,
        label,
    }
}
