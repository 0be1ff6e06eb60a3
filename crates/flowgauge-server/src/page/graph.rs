//! A run's graph, laid out, in the form that page/data/graph.js reads.

use std::{
    borrow::Cow,
    collections::{BTreeMap, HashMap},
    sync::Mutex,
};

use flowgauge_report::layout::{Item, Layout, Layouter, Rect, Route, Shape};
use flowgauge_status::{Graph, Snapshot, Status, names};
use serde::Serialize;

use super::{
    scopes,
    view::{Removed, View},
};
use crate::lock;

/// By this much a line stops short of its tip, to leave room for the arrowhead.
const ARROW_LENGTH: i32 = 10;
/// The most removed operators, and removed links, that a client can have laid out.
const MOST_REMOVED: usize = 500;
/// The characters that a name has room for, in the order of `ROOMS` in page/data/graph.js.
const NAME_WIDTHS: [usize; 3] = [34, 24, 12];

#[derive(Serialize)]
struct Message<'a> {
    graph: Drawing<'a>,
}

/// The lists of ids, names, kinds and parents contain the operators, then the scopes, and then the
/// operators that only the baseline has.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Drawing<'a> {
    operator_count: usize,
    scope_count: usize,
    ids: Vec<&'a str>,
    names: Vec<&'a str>,
    /// For each of [`NAME_WIDTHS`], the names that are too long, by position and abbreviated.
    short_names: [Vec<(usize, String)>; 3],
    kinds: Vec<&'a str>,
    /// Each kind with its operators. Operators without a kind are grouped by their name.
    groups: Vec<(&'a str, Vec<usize>)>,
    /// The operators that stand for their scope's own work.
    own_work: Vec<usize>,
    parents: Vec<Option<usize>>,
    /// Each source line, as `file:line`, with the operators that it defines.
    places: Vec<(String, Vec<usize>)>,
    scope_sizes: Vec<u32>,
    links: Vec<(usize, usize, u32)>,
    inferred_links: Vec<usize>,
    undirected_links: Vec<usize>,
    width: i32,
    height: i32,
    boxes: Vec<DrawnBox>,
    routes: Vec<DrawnRoute>,
}

#[derive(Serialize)]
struct DrawnBox {
    item: usize,
    open: bool,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
}

#[derive(Serialize)]
struct DrawnRoute {
    links: Vec<usize>,
    source: usize,
    target: usize,
    path: String,
    tip: (i32, i32),
    label: (i32, i32),
    x: i32,
    y: i32,
    width: i32,
    height: i32,
}

/// Lays the graph out, which can take long enough to belong on a blocking thread.
pub(super) fn encode(snapshot: &Snapshot, view: &View, layouter: &Mutex<Layouter>) -> String {
    let (graph, status) = (snapshot.graph(), snapshot.status());
    let (operator_count, scope_count) = (graph.operators.len(), graph.scopes.len());
    let (shape, removed) = shape(graph, &view.removed);
    let open = scopes::open(graph, &view.scopes);
    let Layout {
        width,
        height,
        nodes,
        routes,
        ..
    } = lock(layouter).layout(&shape, |scope| open[scope]);

    let scope_names = names::of_scopes(graph);
    let operators = (graph.operators.iter().zip(&status.operators))
        .map(|(item, row)| (&*item.id, row.label(), item.scope));
    let scopes = (graph.scopes.iter().zip(&scope_names))
        .map(|(item, name)| (&*item.id, &**name, item.parent));
    let items = operators.chain(scopes);
    let items = items.chain(removed.iter().map(|&(id, name)| (id, name, None)));
    let mut kinds: Vec<&str> = status.operators.iter().map(|item| &*item.kind).collect();
    kinds.resize(operator_count + scope_count + removed.len(), "");

    let boxes = nodes.iter().map(|node| {
        let (item, open) = match node.item {
            Item::Operator(operator) if operator < operator_count => (operator, false),
            Item::Operator(removed) => (removed + scope_count, false),
            Item::ClosedScope(scope) => (operator_count + scope, false),
            Item::OpenScope(scope) => (operator_count + scope, true),
        };
        DrawnBox {
            item,
            open,
            x: node.bounds.x,
            y: node.bounds.y,
            width: node.bounds.width,
            height: node.bounds.height,
        }
    });
    let names: Vec<_> = items.clone().map(|(_, name, _)| name).collect();
    let graph = Drawing {
        operator_count,
        scope_count,
        ids: items.clone().map(|(id, _, _)| id).collect(),
        short_names: NAME_WIDTHS.map(|width| short_names(&names, width)),
        names,
        kinds,
        groups: groups(status),
        own_work: positions(&status.operators, |operator| operator.scope_self),
        places: places(status),
        parents: (items.map(|(_, _, scope)| scope.map(|scope| operator_count + scope))).collect(),
        scope_sizes: status.scopes.iter().map(|scope| scope.operators).collect(),
        links: (graph.links.iter())
            .map(|link| (link.source.index(), link.target.index(), link.port))
            .collect(),
        inferred_links: positions(&status.links, |link| link.inferred),
        undirected_links: positions(&status.links, |link| link.undirected),
        width,
        height,
        boxes: boxes.collect(),
        routes: routes.into_iter().map(drawn_route).collect(),
    };
    serde_json::to_string(&Message { graph }).unwrap_or_default()
}

fn positions<T>(items: &[T], holds: fn(&T) -> bool) -> Vec<usize> {
    (0..items.len()).filter(|&it| holds(&items[it])).collect()
}

fn short_names(names: &[&str], width: usize) -> Vec<(usize, String)> {
    let short = names::abbreviate(names, width).into_iter().enumerate();
    let cut = short.filter_map(|(position, name)| match name {
        Cow::Owned(name) => Some((position, name)),
        Cow::Borrowed(_) => None,
    });
    cut.collect()
}

fn groups(status: &Status) -> Vec<(&str, Vec<usize>)> {
    let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (position, operator) in status.operators.iter().enumerate() {
        groups
            .entry(operator.kind_or_name())
            .or_default()
            .push(position);
    }
    groups.into_iter().collect()
}

fn places(status: &Status) -> Vec<(String, Vec<usize>)> {
    let mut lines: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for (position, operator) in status.operators.iter().enumerate() {
        if let Some(at) = &operator.location {
            lines.entry((&at.file, at.line)).or_default().push(position);
        }
    }
    let named = lines.into_iter().map(|(place, operators)| match place {
        (file, Some(line)) => (format!("{file}:{line}"), operators),
        (file, None) => (file.to_string(), operators),
    });
    named.collect()
}

/// The graph with the removed operators and links after its own, and those operators' ids and names.
fn shape<'a>(graph: &'a Graph, removed: &'a Removed) -> (Shape, Vec<(&'a str, &'a str)>) {
    let mut shape = Shape::from(graph);
    let ids = graph.operators.iter().map(|operator| &*operator.id);
    let mut positions: HashMap<&str, usize> = ids.zip(0..).collect();
    let mut added = Vec::new();
    for (id, name) in removed.operators.iter().take(MOST_REMOVED) {
        positions.entry(id).or_insert_with(|| {
            added.push((id.as_str(), name.as_str()));
            shape.operators.push(None);
            shape.operators.len() - 1
        });
    }
    let position = |id: &str| positions.get(id).copied();
    let links = removed.links.iter().take(MOST_REMOVED);
    (shape.links).extend(links.filter_map(|(from, to)| position(from).zip(position(to))));
    (shape, added)
}

fn drawn_route(mut route: Route) -> DrawnRoute {
    let Rect {
        x,
        y,
        width,
        height,
    } = route.bounds();
    let tip = route.points.last().copied().unwrap_or_default();
    // A line that turns just before its tip has two points there, and the whole turn moves.
    let at_tip = route.points.iter_mut().rev().take_while(|at| at.x == tip.x);
    at_tip.for_each(|point| point.x -= ARROW_LENGTH);
    DrawnRoute {
        path: route.svg_path(),
        links: route.links,
        source: route.source,
        target: route.target,
        tip: (tip.x, tip.y),
        label: (route.label.x, route.label.y),
        x,
        y,
        width,
        height,
    }
}
