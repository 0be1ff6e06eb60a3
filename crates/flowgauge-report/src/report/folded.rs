//! Folded stacks: one line per operator, `workflow;scope;operator MICROSECONDS`.

use std::fmt::Write;

use flowgauge_status::words::shorten;
use flowgauge_status::{Graph, Status};

use super::tree::{self, Node};
use super::words::printable;

/// Deeper scopes are left out of a stack, so that the text stays linear in the size of the graph.
const DEEPEST_STACK: usize = 64;

pub(super) fn render(status: &Status) -> String {
    let graph = Graph::of(status);
    let mut text = String::new();
    let mut stack = vec![frame(&status.run.name)];
    for (node, depth) in tree::walk(&graph) {
        stack.truncate(depth + 1);
        match node {
            Node::Scope(scope) if depth < DEEPEST_STACK => {
                stack.push(frame(&graph.scopes[scope].name))
            }
            Node::Scope(_) => {}
            Node::Operator(position) => {
                let operator = &status.operators[position];
                let microseconds = (operator.busy_seconds.unwrap_or(0.0) * 1e6).round() as u64;
                if microseconds == 0 {
                    continue;
                }
                text += &stack.join(";");
                if !operator.scope_self {
                    let _ = write!(text, ";{}", frame(operator.label()));
                }
                let _ = writeln!(text, " {microseconds}");
            }
        }
    }
    text
}

/// The format has no escapes. `;` would split a frame, `#` would start a comment, and a number after
/// a space would be read as the first of two counts.
fn frame(name: &str) -> String {
    let name = shorten(name.trim(), 200);
    let mut frame = printable(&name).collect::<String>().replace(';', ":");
    if frame.is_empty() || frame.starts_with('#') {
        frame.insert(0, '_');
    }
    match frame.rsplit_once(' ') {
        Some((start, last)) if last.parse::<f64>().is_ok() => format!("{start}_{last}"),
        _ => frame,
    }
}
