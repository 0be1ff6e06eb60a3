//! Why a node is costly and what would help, in DataFusion's own terms.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use datafusion::common::{human_readable_count, human_readable_duration, human_readable_size};
use datafusion::physical_plan::ExecutionPlan;
use flowgauge::{Combine, Gauge, Operator};

use crate::graph::{Graph, Node};
use crate::lock;
use crate::metrics::{Figures, NodeMetrics};
use crate::topic::Topic;

/// While a query runs, what is said of a node is renewed each time that it has made so many more rows.
const ROWS_PER_UPDATE: usize = 1 << 18;
/// A build side is too large if it has this many times the rows of the probe side.
const LARGER_BUILD: usize = 2;
/// A build side of up to so many rows costs too little to speak of.
const SMALL_BUILD: usize = 1000;
/// Filtering inside a scan pays where fewer than one row in so many is kept.
const SELECTIVE: usize = 10;

/// Keeps the advice and the gauges of one execution's nodes up to date.
pub(crate) struct Adviser {
    /// In the graph's order.
    nodes: Vec<Advised>,
}

struct Advised {
    operator: Operator,
    rows: AtomicUsize,
    /// How many of its streams have been read to their end.
    drained: AtomicUsize,
    /// No code of the host runs while this is locked.
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    metrics: NodeMetrics,
    gauges: [Option<Gauge>; 5],
    advice: String,
}

impl Adviser {
    pub(crate) fn new(operators: Vec<Operator>) -> Self {
        let advised = |operator| Advised {
            operator,
            rows: AtomicUsize::new(0),
            drained: AtomicUsize::new(0),
            kept: Mutex::default(),
        };
        Self {
            nodes: operators.into_iter().map(advised).collect(),
        }
    }

    /// `plan`, which is the node at `node`, has just begun to execute `partition`.
    pub(crate) fn follow(&self, node: usize, plan: &dyn ExecutionPlan, partition: usize) {
        let metrics = NodeMetrics::latest(plan, partition);
        lock(&self.nodes[node].kept)
            .metrics
            .follow(partition, metrics);
    }

    pub(crate) fn count(&self, graph: &Graph, node: usize, rows: usize) {
        let before = self.nodes[node].rows.fetch_add(rows, Ordering::Relaxed);
        if before / ROWS_PER_UPDATE != (before + rows) / ROWS_PER_UPDATE {
            self.update(graph, node);
            if let Some((parent, _)) = graph.nodes[node].parent {
                self.update(graph, parent);
            }
        }
    }

    pub(crate) fn count_drained(&self, node: usize) {
        // Whoever sees this count also sees the stream's rows.
        self.nodes[node].drained.fetch_add(1, Ordering::Release);
    }

    pub(crate) fn finish(&self, graph: &Graph) {
        (0..self.nodes.len()).for_each(|node| self.update(graph, node));
    }

    fn rows(&self, node: usize) -> usize {
        self.nodes[node].rows.load(Ordering::Relaxed)
    }

    /// The rows that a join has read from its left input, which a hash join builds on, and from its right.
    fn sides(&self, join: &Node) -> [usize; 2] {
        [0, 1].map(|port| join.inputs.get(port).map_or(0, |&input| self.rows(input)))
    }

    /// False while the join runs, and for good if a `LIMIT` or a failure has stopped it.
    fn has_read_all(&self, graph: &Graph, join: &Node) -> bool {
        let drained = |input: usize| self.nodes[input].drained.load(Ordering::Acquire);
        (join.inputs.iter()).all(|&input| drained(input) >= graph.nodes[input].partitions)
    }

    fn update(&self, graph: &Graph, position: usize) {
        let node = &graph.nodes[position];
        if node.topic == Topic::Other && !node.keeps_rows() {
            return;
        }
        let Advised { operator, kept, .. } = &self.nodes[position];
        let kept = &mut *lock(kept);
        let figures = kept.metrics.read();
        let [build, probe] = match node.topic {
            Topic::HashJoin => self.sides(node),
            _ => [0; 2],
        };
        let values = [
            ("build rows", build),
            ("probe rows", probe),
            ("spills", figures.spills),
            ("bytes spilled", figures.spilled_bytes),
            ("peak bytes in memory", figures.peak_bytes),
        ];
        for (gauge, (name, value)) in kept
            .gauges
            .iter_mut()
            .zip(values)
            .filter(|(_, named)| named.1 > 0)
        {
            (gauge.get_or_insert_with(|| operator.gauge(name, None, Combine::Sum)))
                .set(value as u64);
        }
        let sentences = [self.of_topic(graph, position, figures), of_spills(figures)];
        let sentences: Vec<_> = sentences.into_iter().flatten().collect();
        let advice = sentences.join(" ");
        if advice != kept.advice {
            operator.advise(&advice);
            kept.advice = advice;
        }
    }

    fn of_topic(&self, graph: &Graph, position: usize, figures: Figures) -> Option<String> {
        let node = &graph.nodes[position];
        match node.topic {
            Topic::JoinWithoutCondition => self.paired_rows(node).map(|[left, right]| {
                format!(
                    "The join has no condition, so it pairs each of {left} rows with each of {right}. \
                     If that is not meant, add one."
                )
            }),
            Topic::JoinWithoutEquality => self.paired_rows(node).map(|[left, right]| {
                format!(
                    "The join's condition has no equality, so it tries each of {left} rows with each of \
                     {right}. With an equality between the two sides it could be a hash join."
                )
            }),
            Topic::HashJoin if self.has_read_all(graph, node) => {
                let [build, probe] = self.sides(node);
                (build > SMALL_BUILD.max(LARGER_BUILD * probe)).then(|| {
                    format!(
                        "The join has built a table of {} rows in {}. Probing it with {} rows has taken {}. \
                         The build side is the larger. If the tables have no statistics, name the smaller one first.",
                        human_readable_count(build),
                        human_readable_size(figures.peak_bytes),
                        human_readable_count(probe),
                        human_readable_duration(figures.probe_nanos as u64),
                    )
                })
            }
            Topic::Pushdown => {
                let (read, kept) = (self.rows(position), self.rows(graph.filter_after(position)?));
                (read > SELECTIVE * kept.max(1)).then(|| {
                    format!(
                        "The scan has decoded {} whole rows, of which the filter after it has kept {}. With \
                         datafusion.execution.parquet.pushdown_filters = true it would filter first.",
                        human_readable_count(read),
                        human_readable_count(kept),
                    )
                })
            }
            Topic::HashJoin | Topic::Other => None,
        }
    }

    /// The rows of both sides, in words. `None` for a single row on one side, which is how a scalar is handed
    /// to each row of the other.
    fn paired_rows(&self, join: &Node) -> Option<[String; 2]> {
        let sides = self.sides(join);
        (sides.iter().all(|&rows| rows > 1)).then(|| sides.map(human_readable_count))
    }
}

fn of_spills(figures: Figures) -> Option<String> {
    (figures.spills > 0).then(|| {
        format!(
            "It has run out of memory, and has spilled {} to disk. A higher datafusion.runtime.memory_limit \
             would spare that.",
            human_readable_size(figures.spilled_bytes),
        )
    })
}
