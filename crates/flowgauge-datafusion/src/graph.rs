//! A plan as operators and links, which all of its executions share.

use std::collections::HashMap;
use std::hash::Hasher;
use std::sync::Arc;

use datafusion::config::ConfigOptions;
use datafusion::datasource::memory::MemorySourceConfig;
use datafusion::datasource::sink::DataSinkExec;
use datafusion::datasource::source::DataSourceExec;
use datafusion::physical_expr::{Distribution, Partitioning};
use datafusion::physical_plan::aggregates::{AggregateExec, AggregateMode};
use datafusion::physical_plan::{ExecutionPlan, ExecutionPlanProperties};
use flowgauge::{Activity, OperatorSpec};
use fnv::FnvHasher;

use crate::downcast::{file_scan, is_partial_aggregate};
use crate::text;
use crate::topic::Topic;

/// The nodes of a plan, each after its children. The root and then the caller come last.
pub(crate) struct Graph {
    pub(crate) nodes: Vec<Node>,
    /// The same for all plans that differ only in their literals.
    pub(crate) name: String,
}

pub(crate) struct Node {
    pub(crate) id: String,
    pub(crate) spec: OperatorSpec,
    kind: &'static str,
    pub(crate) role: Role,
    pub(crate) topic: Topic,
    /// The positions of its children.
    pub(crate) inputs: Vec<usize>,
    /// At least 1.
    pub(crate) partitions: usize,
    /// Whether it has several partitions, or would with a higher `target_partitions`.
    could_split: bool,
    /// The position of the node that reads this node, and the input port there. `None` only for the
    /// caller.
    pub(crate) parent: Option<(usize, u32)>,
}

/// The part that a node plays in the plan. It says what a wait means when the node's polls do not.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// It reads from outside the plan.
    Source,
    /// It has a task for each input partition, which hands batches to all of its own partitions.
    Repartition,
    /// It has a task for each input partition, which hands batches to one of its own.
    Gather,
    /// One of its partitions reads the first input on behalf of all.
    Join,
    /// It waits for a part of the plan that runs once for all of its readers.
    Shared,
    Other,
}

impl Node {
    /// Whether DataFusion's metrics can tell of its spills or its memory.
    pub(crate) fn keeps_rows(&self) -> bool {
        self.role == Role::Repartition
            || ["join", "aggregate", "sort", "limit"].contains(&self.kind)
    }
}

impl Role {
    /// The activity of a node that is pending although none of its inputs is.
    pub(crate) fn own_wait(self) -> Activity<'static> {
        match self {
            Self::Source => Activity::OUTSIDE,
            Self::Repartition | Self::Gather | Self::Join => Activity::starved_on_port(0),
            Self::Shared => Activity::STARVED,
            Self::Other => Activity::AWAITING,
        }
    }
}

impl Graph {
    pub(crate) fn of(
        plan: &Arc<dyn ExecutionPlan>,
        literals: bool,
        config: &ConfigOptions,
    ) -> Self {
        let mut nodes: Vec<Node> = Vec::new();
        let mut checksum = FnvHasher::default();
        let mut counts_by_stem = HashMap::<String, usize>::new();
        let mut without_parent = Vec::new();
        for plan in children_first(plan) {
            let (kind, role) = classify(plan.as_ref());
            let (stem, detail) = (stem(plan.as_ref()), text::detail(plan.as_ref()));
            checksum.write(format!("{stem}:{detail};").as_bytes());
            // Counting by name keeps an id when a node of another kind comes or goes.
            // A partial aggregate has the number of its final one, by which a comparison pairs them.
            let finals = counts_by_stem.get(text::type_name(plan.as_ref())).copied();
            let count = counts_by_stem.entry(stem.clone()).or_default();
            *count = finals.unwrap_or(0).max(*count) + 1;
            let id = format!("{stem}.{count}");
            let name = match literals {
                true => text::explain_line(plan.as_ref()),
                false => text::name(plan.as_ref(), &detail),
            };
            let partitions = plan.output_partitioning().partition_count().max(1);
            let first_child = without_parent.len() - plan.children().len();
            let inputs = &without_parent[first_child..];
            let has_split_input = inputs.iter().any(|&child: &usize| nodes[child].could_split);
            let could_split =
                partitions > 1 || could_split(plan.as_ref(), kind, role, has_split_input);
            let spec = spec(&id, &name, kind)
                .key(&key(plan.as_ref(), role))
                .parallelizable(could_split)
                .filters(
                    file_scan(plan.as_ref())
                        .is_some_and(|scan| scan.file_source.filter().is_some()),
                );

            let position = nodes.len();
            let inputs = without_parent.split_off(first_child);
            for (port, &child) in (0..).zip(&inputs) {
                let child: &mut Node = &mut nodes[child];
                child.parent = Some((position, port));
            }
            without_parent.push(position);
            nodes.push(Node {
                id,
                spec,
                kind,
                role,
                topic: Topic::of(plan.as_ref(), config),
                inputs,
                partitions,
                could_split,
                parent: None,
            });
        }

        let caller = nodes.len();
        nodes[caller - 1].parent = Some((caller, 0));
        nodes.push(Node {
            id: "result".into(),
            spec: spec("result", "The reader of the result", "sink").parallelizable(false),
            kind: "sink",
            role: Role::Other,
            topic: Topic::Other,
            inputs: vec![caller - 1],
            // One worker stands for all result streams: a caller that waits for any of them delays
            // none.
            partitions: 1,
            could_split: false,
            parent: None,
        });
        let name = format!("query-{:08x}", checksum.finish() >> 32);
        Self { nodes, name }
    }

    /// The filter that reads a node's rows, directly or through exchanges.
    pub(crate) fn filter_after(&self, node: usize) -> Option<usize> {
        let parent = |&node: &usize| self.nodes[node].parent.map(|(parent, _)| parent);
        let mut readers = std::iter::successors(parent(&node), parent);
        let reader = readers.find(|&reader| self.nodes[reader].kind != "exchange")?;
        (self.nodes[reader].kind == "filter").then_some(reader)
    }

    pub(crate) fn root(&self) -> usize {
        self.nodes.len() - 2
    }

    pub(crate) fn caller(&self) -> usize {
        self.nodes.len() - 1
    }
}

fn spec(id: &str, name: &str, kind: &str) -> OperatorSpec {
    // A node has no place in the user's source.
    OperatorSpec::new(id)
        .name(name)
        .kind(kind)
        .location("", 0, 0)
}

/// The expressions by whose hash the node's partitions get their rows. Empty if there are none.
fn key(plan: &dyn ExecutionPlan, role: Role) -> String {
    let input = match (role, &plan.children()[..]) {
        (Role::Join, &[_, input]) | (Role::Other, &[input]) => input,
        _ => return String::new(),
    };
    match input.output_partitioning() {
        Partitioning::Hash(keys, _) => text::expressions(keys),
        _ => String::new(),
    }
}

fn children_first(root: &Arc<dyn ExecutionPlan>) -> Vec<&Arc<dyn ExecutionPlan>> {
    let (mut order, mut unvisited) = (Vec::new(), vec![root]);
    while let Some(plan) = unvisited.pop() {
        order.push(plan);
        unvisited.extend(plan.children());
    }
    order.reverse();
    order
}

/// An id without its number.
fn stem(plan: &dyn ExecutionPlan) -> String {
    let name = text::type_name(plan);
    match is_partial_aggregate(plan) {
        true => format!("{name}.partial"),
        false => name.to_owned(),
    }
}

/// The node's kind, by which hint rules select it, and its role.
fn classify(plan: &dyn ExecutionPlan) -> (&'static str, Role) {
    let in_memory = |scan: &DataSourceExec| scan.data_source().is::<MemorySourceConfig>();
    let (kind, role) = match text::type_name(plan) {
        "FilterExec" => return ("filter", Role::Other),
        "AggregateExec" => return ("aggregate", Role::Other),
        name if name.ends_with("JoinExec") => return ("join", Role::Join),
        "MaterializedCteScanExec" | "WorkTableExec" => return ("cte", Role::Shared),
        _ if plan.is::<DataSinkExec>() => return ("sink", Role::Other),
        _ if file_scan(plan).is_some() || plan.downcast_ref().is_some_and(in_memory) => {
            return ("scan", Role::Source);
        }
        // Whether another source applies a predicate is not known, so no hint may say that it has none.
        _ if plan.children().is_empty() => return ("source", Role::Source),
        "RepartitionExec" => ("exchange", Role::Repartition),
        "CoalescePartitionsExec" | "SortPreservingMergeExec" | "BufferExec" => {
            ("exchange", Role::Gather)
        }
        "CoalesceBatchesExec" | "CooperativeExec" => ("exchange", Role::Other),
        "GlobalLimitExec" | "LocalLimitExec" | "PartitionedTopKExec" => ("limit", Role::Other),
        "SortExec" | "PartialSortExec" => ("sort", Role::Other),
        "ProjectionExec" | "AsyncFuncExec" => ("projection", Role::Other),
        "WindowAggExec" | "BoundedWindowAggExec" => ("window", Role::Other),
        "UnionExec" | "InterleaveExec" => ("union", Role::Other),
        "RecursiveQueryExec" | "MaterializedCteExec" => ("cte", Role::Other),
        "ScalarSubqueryExec" => ("subquery", Role::Shared),
        _ => ("", Role::Other),
    };
    (
        if plan.fetch().is_some() {
            "limit"
        } else {
            kind
        },
        role,
    )
}

/// For a node with one partition: whether other settings could give it more.
fn could_split(plan: &dyn ExecutionPlan, kind: &str, role: Role, has_split_input: bool) -> bool {
    if let Some(aggregate) = plan.downcast_ref::<AggregateExec>() {
        return *aggregate.mode() != AggregateMode::Final;
    }
    match text::type_name(plan) {
        "WorkTableExec" | "PlaceholderRowExec" | "EmptyExec" => false,
        _ if kind == "sink" || role == Role::Gather => false,
        _ if role == Role::Join || plan.children().is_empty() => true,
        // A sort asks for one partition only because it has one. With more, it sorts each and a merge follows.
        "SortExec" | "PartialSortExec" => has_split_input,
        // After a node that runs on one partition, the planner repartitions only for a node that gains by it.
        _ => {
            !needs_one_partition(plan)
                && (has_split_input || plan.benefits_from_input_partitioning().contains(&true))
        }
    }
}

/// As a global limit does, and a window without `PARTITION BY`.
fn needs_one_partition(plan: &dyn ExecutionPlan) -> bool {
    let requirements = plan.input_distribution_requirements();
    let mut inputs = requirements.per_child_distributions();
    inputs.all(|input| matches!(input, Distribution::SinglePartition))
}
