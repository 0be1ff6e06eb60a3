//! The graph in Graphviz's DOT: operators shaded by self time, and links drawn by pressure.

use std::collections::HashSet;
use std::fmt::Write;

use flowgauge_status::numbers::{count, duration, percent};
use flowgauge_status::words::shorten;
use flowgauge_status::{Graph, Status, VerdictKind};

use super::tree::{self, Node};
use super::words::printable;

/// Graphviz recurses over clusters, so deeper scopes get none.
const DEEPEST_CLUSTER: usize = 64;

pub(super) fn render(status: &Status) -> String {
    let mut dot = String::new();
    // Writing to a string cannot fail.
    let _ = write_graph(&mut dot, status);
    dot
}

fn write_graph(dot: &mut String, status: &Status) -> std::fmt::Result {
    let graph = Graph::of(status);
    let named: HashSet<&str> = status.verdict.operators.iter().map(|id| &**id).collect();
    writeln!(dot, "digraph flowgauge {{")?;
    writeln!(dot, "  rankdir=LR; labelloc=t; fontname=Helvetica;")?;
    let title = match (status.verdict.kind, status.verdict.text.as_str()) {
        (VerdictKind::None, text) if !text.is_empty() => format!("{}: {text}", status.run.name),
        (kind, _) => format!("{}: {kind}", status.run.name),
    };
    writeln!(dot, "  label={};", label(&[&title]))?;
    writeln!(
        dot,
        "  node [shape=box, style=\"rounded,filled\", fontname=Helvetica];"
    )?;
    writeln!(dot, "  edge [fontname=Helvetica, fontsize=10];")?;

    let mut open = 0;
    for (node, depth) in tree::walk(&graph) {
        close_clusters(dot, &mut open, depth)?;
        let indent = "  ".repeat(open + 1);
        match node {
            Node::Scope(scope) if depth < DEEPEST_CLUSTER => {
                writeln!(dot, "{indent}subgraph cluster_{scope} {{")?;
                let name = label(&[&graph.scopes[scope].name]);
                writeln!(dot, "{indent}  label={name}; style=rounded;")?;
                open += 1;
            }
            Node::Scope(_) => {}
            Node::Operator(position) => {
                let operator = &status.operators[position];
                let (time, busy) = (duration(operator.busy_seconds), percent(operator.busy));
                let figures = format!("{time}, {busy} busy × {}", operator.workers);
                // Hue, saturation and value: from white to orange. Unknown is grey.
                let fill = (operator.heat.runtime).map_or("0 0 0.9".to_owned(), |heat| {
                    format!("0.08 {:.2} 1", 0.7 * heat.clamp(0.0, 1.0))
                });
                let width = if named.contains(&*operator.id) { 3 } else { 1 };
                let label = label(&[operator.label(), &figures]);
                writeln!(
                    dot,
                    "{indent}n{position} [label={label}, fillcolor=\"{fill}\", penwidth={width}];"
                )?;
            }
        }
    }
    close_clusters(dot, &mut open, 0)?;

    for (ends, link) in graph.links.iter().zip(&status.links) {
        let (records, style) = match (link.inferred, link.undirected) {
            (false, _) => (count(link.records), ""),
            (true, false) => ("inferred".to_owned(), ", style=dashed"),
            (true, true) => ("waits for".to_owned(), ", style=dashed, dir=none"),
        };
        let (label, color) = match link.overloaded {
            true => (
                label(&[&records, &format!("{} blocked", percent(link.blocked))]),
                "#7c4dde",
            ),
            false => (label(&[&records]), "#7a8394"),
        };
        let width = 1.0 + 4.0 * link.blocked.unwrap_or(0.0).clamp(0.0, 1.0);
        let (source, target) = (ends.source.index(), ends.target.index());
        writeln!(
            dot,
            "  n{source} -> n{target} [label={label}, color=\"{color}\", penwidth={width:.1}{style}];"
        )?;
    }
    writeln!(dot, "}}")
}

fn close_clusters(dot: &mut String, open: &mut usize, depth: usize) -> std::fmt::Result {
    while *open > depth {
        writeln!(dot, "{}}}", "  ".repeat(*open))?;
        *open -= 1;
    }
    Ok(())
}

/// A quoted label of these lines. Graphviz expands both backslashes and HTML entities in one.
fn label(lines: &[&str]) -> String {
    let escape = |line: &&str| {
        let line: String = printable(&shorten(line, 200)).collect();
        line.replace('\\', "\\\\")
            .replace('"', "\\\"")
            .replace('&', "&amp;")
    };
    format!(
        "\"{}\"",
        lines.iter().map(escape).collect::<Vec<_>>().join("\\n")
    )
}
