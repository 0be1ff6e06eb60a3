//! The graph of an HTML report, as inline SVG.

use std::collections::HashSet;
use std::fmt::{Result, Write};

use flowgauge_status::names::{self, abbreviate};
use flowgauge_status::numbers::{duration, percent};
use flowgauge_status::words::counted;
use flowgauge_status::{Graph, OperatorStatus, Status};
use unicode_width::UnicodeWidthChar;

use super::html::Escaped;
use super::tree;
use crate::layout::{Item, Layouter, Rect, Route, Shape};

/// Scopes are opened level by level while the picture has no more boxes than this.
const MOST_BOXES: usize = 300;
/// How many characters of a name fit in a box.
const NAME_WIDTH: usize = 19;
const MARGIN: i32 = 8;
const PADDING: i32 = 14;

pub(super) fn write(html: &mut String, status: &Status) -> Result {
    let graph = Graph::of(status);
    if graph.operators.is_empty() {
        return Ok(());
    }
    let scope_names = names::of_scopes(&graph);
    let short_scopes = abbreviate(
        &Vec::from_iter(scope_names.iter().map(|it| &**it)),
        NAME_WIDTH - 1,
    );
    let short_names = abbreviate(
        &Vec::from_iter(status.operators.iter().map(|it| it.label())),
        NAME_WIDTH,
    );
    let open = open_scopes(&graph);
    let layout = Layouter::default().layout(&Shape::from(&graph), |scope| open[scope]);
    let (width, height) = (layout.width + 2 * MARGIN, layout.height + 2 * MARGIN);
    // It shrinks to fit while it can still be read, and then scrolls.
    let smallest = width / 5 * 3;
    writeln!(
        html,
        "<figure><div class=\"panel\" tabindex=\"0\"><svg role=\"img\" \
         aria-label=\"The workflow's graph. The tables below hold the same figures.\" \
         viewBox=\"-{MARGIN} -{MARGIN} {width} {height}\" \
         style=\"min-width:{smallest}px;max-width:{width}px\">"
    )?;
    for node in &layout.nodes {
        if let Item::OpenScope(scope) = node.item {
            let time = duration(status.scopes[scope].inclusive_seconds);
            write_rect(html, "frame", node.bounds, "")?;
            let title = format!("{} · {time}", scope_names[scope]);
            write_text(html, "name", node.bounds, 24, &title)?;
        }
    }
    for route in &layout.routes {
        write_route(html, status, route)?;
    }
    let named: HashSet<&str> = status.verdict.operators.iter().map(|id| &**id).collect();
    for node in &layout.nodes {
        match node.item {
            Item::Operator(position) => {
                let operator = &status.operators[position];
                let named = named.contains(&*operator.id);
                write_operator(html, operator, &short_names[position], node.bounds, named)?;
            }
            Item::ClosedScope(position) => {
                let scope = &status.scopes[position];
                let short = format!("{}/", short_scopes[position]);
                write_box(
                    html,
                    node.bounds,
                    [&scope_names[position], &short],
                    scope.heat.runtime,
                    false,
                )?;
                let operators = counted(scope.operators.into(), "operator");
                write_text(html, "", node.bounds, 52, &operators)?;
                write_text(
                    html,
                    "",
                    node.bounds,
                    72,
                    &duration(scope.inclusive_seconds),
                )?;
            }
            Item::OpenScope(_) => {}
        }
    }
    write!(html, "</svg></div>\n<figcaption>")?;
    for share in ["busy", "starved", "blocked", "other"] {
        write!(html, "<span><i class=\"{share}\"></i>{share}</span>")?;
    }
    writeln!(
        html,
        "Warmer boxes took more time. Thicker links kept their senders waiting longer.\
         </figcaption></figure>"
    )
}

fn open_scopes(graph: &Graph) -> Vec<bool> {
    let order = tree::walk(graph);
    let mut depths: Vec<usize> = order.iter().map(|&(_, depth)| depth).collect();
    depths.sort_unstable();
    // The depth of the first box that does not fit. Its level stays hidden.
    let hidden = depths.get(MOST_BOXES).copied().unwrap_or(usize::MAX);
    let mut open = vec![false; graph.scopes.len()];
    for (node, depth) in order {
        if let tree::Node::Scope(scope) = node {
            open[scope] = depth + 1 < hidden;
        }
    }
    open
}

fn write_operator(
    html: &mut String,
    operator: &OperatorStatus,
    short_name: &str,
    bounds: Rect,
    named: bool,
) -> Result {
    write_box(
        html,
        bounds,
        [operator.label(), short_name],
        operator.heat.runtime,
        named,
    )?;
    let workers = counted(operator.workers.into(), "worker");
    let time = duration(operator.busy_seconds);
    write_text(html, "", bounds, 48, &format!("{workers} · {time}"))?;
    write_text(
        html,
        "",
        bounds,
        68,
        &format!("{} busy", percent(operator.busy)),
    )?;

    let other = [operator.awaiting, operator.runnable, operator.paused];
    let shares = [
        ("busy", operator.busy),
        ("starved", operator.starved),
        ("blocked", operator.blocked),
        ("other", Some(other.into_iter().flatten().sum())),
    ];
    let (mut x, y) = (f64::from(bounds.x + PADDING), bounds.y + 78);
    for (class, share) in shares {
        let width = share.unwrap_or(0.0).clamp(0.0, 1.0) * f64::from(bounds.width - 2 * PADDING);
        if width > 0.0 {
            let place = format!("x=\"{x:.1}\" y=\"{y}\" width=\"{width:.1}\" height=\"9\"");
            writeln!(html, "<rect class=\"share {class}\" {place}/>")?;
            x += width;
        }
    }
    Ok(())
}

fn write_box(
    html: &mut String,
    bounds: Rect,
    [name, short_name]: [&str; 2],
    heat: Option<f64>,
    named: bool,
) -> Result {
    write!(html, "<g><title>{}</title>", Escaped(name))?;
    let class = if named { "box named" } else { "box" };
    // A dashed edge tells unknown from cold.
    write_rect(
        html,
        class,
        bounds,
        if heat.is_none() {
            " stroke-dasharray=\"5 4\""
        } else {
            ""
        },
    )?;
    let opacity = 0.22 * heat.unwrap_or(0.0).clamp(0.0, 1.0);
    write_rect(html, "heat", bounds, &format!(" opacity=\"{opacity:.2}\""))?;
    write_text(html, "name", bounds, 27, short_name)?;
    writeln!(html, "</g>")
}

fn write_route(html: &mut String, status: &Status, route: &Route) -> Result {
    let links = || {
        route
            .links
            .iter()
            .filter_map(|&link| status.links.get(link))
    };
    let blocked = links().filter_map(|link| link.blocked).reduce(f64::max);
    let is_pressed = links().any(|link| link.overloaded);
    let class = if is_pressed { "link pressed" } else { "link" };
    let width = 1.5 + 4.5 * blocked.unwrap_or(0.0).clamp(0.0, 1.0);
    let path = route.svg_path();
    write!(html, "<g class=\"{class}\">")?;
    let dashes = match links().all(|link| link.inferred) {
        true => " stroke-dasharray=\"10 6\"",
        false => "",
    };
    write!(
        html,
        "<path class=\"line\" stroke-width=\"{width:.1}\"{dashes} d=\"{path}\"/>"
    )?;
    let is_undirected = links().all(|link| link.undirected);
    if let Some(tip) = route.points.last().filter(|_| !is_undirected) {
        // Set a little into the box, so that the arrowhead covers the end of a thick line.
        let (x, half) = (f64::from(tip.x) + width - 1.0, 3.5 + width);
        let (length, base) = (2.0 * half, 2.0 * half);
        let arrowhead = format!("M{x:.1} {}l-{length:.1} -{half:.1}v{base:.1}z", tip.y);
        write!(html, "<path class=\"tip\" d=\"{arrowhead}\"/>")?;
    }
    let label = match is_undirected {
        true => Some("waits for".to_owned()),
        false => (is_pressed && blocked.is_some()).then(|| percent(blocked)),
    };
    if let Some(label) = label {
        let (x, y) = (route.label.x, route.label.y - 12);
        write!(html, "<text x=\"{x}\" y=\"{y}\">{label}</text>")?;
    }
    writeln!(html, "</g>")
}

fn write_rect(html: &mut String, class: &str, bounds: Rect, attributes: &str) -> Result {
    let Rect {
        x,
        y,
        width,
        height,
    } = bounds;
    let place = format!("x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"10\"");
    write!(html, "<rect class=\"{class}\" {place}{attributes}/>")
}

/// Writes a line inside a box, cut to what is likely to fit.
fn write_text(html: &mut String, class: &str, bounds: Rect, baseline: i32, text: &str) -> Result {
    let column_width = if class == "name" { 9 } else { 7 };
    let mut columns = (bounds.width - 2 * PADDING) / column_width;
    let mut shown: String = (text.chars())
        .take_while(|character| {
            columns -= character.width().unwrap_or(1) as i32;
            columns >= 0
        })
        .collect();
    if shown.len() < text.len() {
        shown.pop();
        shown.push('…');
    }
    let (x, y) = (bounds.x + PADDING, bounds.y + baseline);
    write!(
        html,
        "<text class=\"{class}\" x=\"{x}\" y=\"{y}\">{}</text>",
        Escaped(&shown)
    )
}
