//! The command line, and the graph that it names.

use std::fmt::Display;
use std::str::FromStr;

use crate::dataflow::{Edge, Node, random_edge};

const USAGE: &str = "Usage: reachability [OPTIONS] [EDGE_LIST]

Finds the nodes that can be reached from a root, and keeps them up to date while edges change.
EDGE_LIST has two node numbers on each line. Lines that begin with # or % are skipped.
Without it the graph is generated.";

pub(crate) struct Options {
    pub(crate) graph: Graph,
    pub(crate) root: Node,
    pub(crate) rounds: u64,
    pub(crate) batch: u64,
    pub(crate) json: bool,
}

pub(crate) enum Graph {
    Generated { nodes: Node, edges: u64 },
    Listed(Vec<Edge>),
}

/// `None` if all that was asked for is the usage, which is then printed.
pub(crate) fn parse() -> Result<Option<(Options, timely::Config)>, String> {
    let mut flags = getopts::Options::new();
    flags.optopt(
        "",
        "nodes",
        "nodes of the generated graph (default 200000)",
        "NUM",
    );
    flags.optopt(
        "",
        "edges",
        "edges of the generated graph (default: twice its nodes)",
        "NUM",
    );
    flags.optopt(
        "",
        "root",
        "the node to start from (default: where the first edge starts)",
        "NODE",
    );
    flags.optopt(
        "",
        "rounds",
        "rounds of changes after the graph is loaded (default 500)",
        "NUM",
    );
    flags.optopt(
        "",
        "batch",
        "edges changed in each round (default 100)",
        "NUM",
    );
    flags.optflag(
        "",
        "json",
        "print the closing report, and only that, on stdout",
    );
    flags.optflag("", "help", "print this");
    timely::Config::install_options(&mut flags);
    let given = flags
        .parse(std::env::args_os().skip(1))
        .map_err(|error| format!("{error}. See --help"))?;
    if given.opt_present("help") {
        print!("{}", flags.usage(USAGE));
        return Ok(None);
    }
    if number(&given, "threads")? == Some(0_usize) {
        return Err("-w must be at least 1".into());
    }
    let graph = match &given.free[..] {
        [] => {
            let nodes = number(&given, "nodes")?.unwrap_or(200_000);
            let edges = number(&given, "edges")?.unwrap_or(2 * u64::from(nodes));
            if nodes == 0 || edges == 0 {
                return Err("--nodes and --edges must be at least 1".into());
            }
            Graph::Generated { nodes, edges }
        }
        [path] => Graph::Listed(read_edges(path)?),
        [_, extra, ..] => return Err(format!("{extra}: give at most one edge list")),
    };
    let options = Options {
        root: number(&given, "root")?.unwrap_or_else(|| graph.edge(0).0),
        rounds: number(&given, "rounds")?.unwrap_or(500),
        batch: number(&given, "batch")?.unwrap_or(100),
        json: given.opt_present("json"),
        graph,
    };
    Ok(Some((options, timely::Config::from_matches(&given)?)))
}

fn number<T: FromStr<Err: Display>>(
    given: &getopts::Matches,
    flag: &str,
) -> Result<Option<T>, String> {
    given
        .opt_get(flag)
        .map_err(|error| format!("--{flag} takes a whole number: {error}"))
}

fn read_edges(path: &str) -> Result<Vec<Edge>, String> {
    let text = std::fs::read_to_string(path).map_err(|error| format!("{path}: {error}"))?;
    let mut edges = Vec::new();
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim)) {
        if line.is_empty() || line.starts_with(['#', '%']) {
            continue;
        }
        // Further columns, such as weights, are left alone.
        let mut fields = line
            .split([' ', '\t', ','])
            .filter(|field| !field.is_empty())
            .map(str::parse);
        match (fields.next(), fields.next()) {
            (Some(Ok(from)), Some(Ok(to))) => edges.push((from, to)),
            _ => {
                return Err(format!(
                    "{path}:{number}: expected two node numbers from 0 to {}",
                    Node::MAX
                ));
            }
        }
    }
    if edges.is_empty() {
        return Err(format!("{path}: there is no edge in it"));
    }
    Ok(edges)
}

impl Graph {
    pub(crate) fn edges(&self) -> u64 {
        match self {
            Self::Generated { edges, .. } => *edges,
            Self::Listed(edges) => edges.len() as u64,
        }
    }

    /// The numbers go round, so that any is an edge of the graph.
    pub(crate) fn edge(&self, number: u64) -> Edge {
        let number = number % self.edges();
        match self {
            Self::Generated { nodes, .. } => random_edge(number, *nodes),
            Self::Listed(edges) => edges[number as usize],
        }
    }
}
