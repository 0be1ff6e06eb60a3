//! Why a node is costly and what would help, in DataFusion's own terms.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};

use datafusion::common::{human_readable_count, human_readable_duration, human_readable_size};
use datafusion::physical_plan::ExecutionPlan;
use flowgauge::{Combine, Gauge, Operator};

use crate::graph::Graph;
use crate::lock;
use crate::metrics::{Figures, NodeMetrics};
use crate::topic::Topic;

/// While a query runs, what is said of a node is renewed each time that it has made so many more rows.
const ROWS_PER_UPDATE: usize = 1 << 18;
/// A build side is too large if it has this many times the rows of the probe side.
const LARGER_BUILD: usize = 2;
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
    /// No code of the host runs while this is locked.
    kept: Mutex<Kept>,
}

#[derive(Default)]
struct Kept {
    metrics: NodeMetrics,
    gauges: [Option<Gauge>; 3],
}

impl Adviser {
    pub(crate) fn new(operators: Vec<Operator>) -> Self {
        let advised = |operator| Advised {
            operator,
            rows: AtomicUsize::new(0),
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
            self.update(graph, node, false);
            if let Some((parent, _)) = graph.nodes[node].parent {
                self.update(graph, parent, false);
            }
        }
    }

    pub(crate) fn finish(&self, graph: &Graph, has_completed: bool) {
        (0..self.nodes.len()).for_each(|node| self.update(graph, node, has_completed));
    }

    fn rows(&self, node: usize) -> usize {
        self.nodes[node].rows.load(Ordering::Relaxed)
    }

    fn update(&self, graph: &Graph, node: usize, has_completed: bool) {
        let Advised { operator, kept, .. } = &self.nodes[node];
        let mut kept = lock(kept);
        let figures = kept.metrics.read();
        let values = [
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
        let sentences = [
            self.of_topic(graph, node, figures, has_completed),
            of_spills(figures),
        ];
        let sentences: Vec<_> = sentences.into_iter().flatten().collect();
        if !sentences.is_empty() || graph.nodes[node].topic != Topic::Other {
            operator.advise(&sentences.join(" "));
        }
    }

    fn of_topic(
        &self,
        graph: &Graph,
        node: usize,
        figures: Figures,
        has_completed: bool,
    ) -> Option<String> {
        let (topic, inputs) = (graph.nodes[node].topic, &graph.nodes[node].inputs);
        let [left, right] =
            [0, 1].map(|port| inputs.get(port).map_or(0, |&input| self.rows(input)));
        let [left_rows, right_rows] = [left, right].map(human_readable_count);
        match topic {
            // A single row on one side is how a scalar is handed to each row of the other.
            Topic::JoinWithoutCondition | Topic::JoinWithoutEquality if left.min(right) <= 1 => {
                None
            }
            Topic::JoinWithoutCondition => Some(format!(
                "The join has no condition, so it pairs each of {left_rows} rows with each of {right_rows}. \
                 If that is not meant, add one."
            )),
            Topic::JoinWithoutEquality => Some(format!(
                "The join's condition has no equality, so it tries each of {left_rows} rows with each of \
                 {right_rows}. With an equality between the two sides it could be a hash join."
            )),
            Topic::HashJoin if right == 0 => Some(format!(
                "The join has read {left_rows} rows of its build side, and has probed with none."
            )),
            Topic::HashJoin => Some(format!(
                "The join has built a table of {left_rows} rows in {}. Probing it with {right_rows} rows has taken {}.{}",
                human_readable_size(figures.peak_bytes),
                human_readable_duration(figures.probe_nanos as u64),
                match has_completed && left > LARGER_BUILD * right {
                    true =>
                        " The build side is the larger. If the tables have no statistics, name the smaller one first.",
                    false => "",
                }
            )),
            Topic::Pushdown => {
                let (read, kept) = (self.rows(node), self.rows(graph.filter_after(node)?));
                (read > SELECTIVE * kept.max(1)).then(|| {
                    format!(
                        "The scan has decoded {} whole rows, of which the filter after it has kept {}. With \
                         datafusion.execution.parquet.pushdown_filters = true it would filter first.",
                        human_readable_count(read),
                        human_readable_count(kept),
                    )
                })
            }
            Topic::Other => None,
        }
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
