//! Every text that a run takes from a query.
//!
//! Literals are kept out by building text from parts that are known to hold none: the names of
//! nodes, functions and operators, and column names that are plain identifiers. Nothing is printed
//! first and cleaned afterwards.

use std::sync::Arc;

use datafusion::common::DataFusionError;
use datafusion::common::tree_node::TreeNodeRecursion;
use datafusion::physical_expr::expressions::{
    BinaryExpr, CastExpr, Column, InListExpr, IsNotNullExpr, IsNullExpr, LikeExpr, NotExpr,
    TryCastExpr,
};
use datafusion::physical_expr::{PhysicalExpr, ScalarFunctionExpr};
use datafusion::physical_plan::aggregates::AggregateExec;
use datafusion::physical_plan::joins::HashJoinExec;
use datafusion::physical_plan::projection::ProjectionExec;
use datafusion::physical_plan::{ExecutionPlan, displayable};

use crate::downcast::{file_scan, is_partial_aggregate};

/// Characters in the part of a name after the node's type. Names stand in sentences.
const DETAIL: usize = 48;
/// Characters in a name that is a line of `EXPLAIN`.
const LINE: usize = 200;
/// Levels of an expression that are written out.
const DEPTH: usize = 12;
/// Items of one list that are written out.
const ITEMS: usize = 8;

/// `SortExec` for `SortExec(TopK)`. A user's node may put anything after its type.
pub(crate) fn type_name(plan: &dyn ExecutionPlan) -> &str {
    Some(leading_word(plan.name()))
        .filter(|word| !word.is_empty())
        .unwrap_or("Node")
}

fn leading_word(text: &str) -> &str {
    let end = text.find(|letter: char| !letter.is_alphanumeric() && letter != '_');
    &text[..end.unwrap_or(text.len())]
}

/// A name that DataFusion makes up, such as `t.a + Int64(5)`, can hold a literal. A word cannot.
fn identifier(name: &str) -> Option<String> {
    let is_word = leading_word(name) == name && name.starts_with(|first: char| !first.is_numeric());
    is_word.then(|| name.to_owned())
}

/// The node's name without literals, given its [`detail`].
pub(crate) fn name(plan: &dyn ExecutionPlan, detail: &str) -> String {
    let detail = only_file(plan).unwrap_or(detail);
    let stage = if is_partial_aggregate(plan) {
        " (partial)"
    } else {
        ""
    };
    let colon = if detail.is_empty() { "" } else { ": " };
    format!(
        "{}{stage}{colon}{}",
        type_name(plan),
        shorten(detail, DETAIL)
    )
}

/// The node's line of `EXPLAIN`, literals and all.
pub(crate) fn explain_line(plan: &dyn ExecutionPlan) -> String {
    shorten(displayable(plan).one_line().to_string().trim(), LINE)
}

fn shorten(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", text[..end].trim_end()),
        None => text.to_owned(),
    }
}

/// The name of the one file that a scan reads. Its folders may be named after values.
fn only_file(plan: &dyn ExecutionPlan) -> Option<&str> {
    let groups = &file_scan(plan)?.file_groups;
    let mut paths = groups
        .iter()
        .flat_map(|group| group.iter())
        .map(|file| &file.object_meta.location);
    let first = paths.next()?;
    first.filename().filter(|_| paths.all(|path| path == first))
}

/// What tells the node from others of its type: its expressions, or a source's columns.
pub(crate) fn detail(plan: &dyn ExecutionPlan) -> String {
    if plan.children().is_empty() {
        return list(
            plan.schema()
                .fields()
                .iter()
                .filter_map(|field| identifier(field.name())),
        );
    }
    if let Some(join) = plan.downcast_ref::<HashJoinExec>() {
        let equality =
            |(left, right): &(_, _)| format!("{} = {}", write(left, DEPTH), write(right, DEPTH));
        return list(join.on().iter().map(equality));
    }
    if let Some(aggregate) = plan.downcast_ref::<AggregateExec>() {
        let functions = list(
            aggregate
                .aggr_expr()
                .iter()
                .map(|call| call.fun().name().to_owned()),
        );
        let keys = list(
            aggregate
                .group_expr()
                .expr()
                .iter()
                .map(|(key, _)| write(key, DEPTH)),
        );
        return match keys.is_empty() {
            true => functions,
            false => format!("{functions} by {keys}").trim_start().to_owned(),
        };
    }
    let mut expressions = Vec::new();
    // A node that cannot list its expressions goes by its type alone.
    let _ = plan.apply_expressions(&mut |expression| {
        expressions.push(Arc::clone(expression));
        Ok(TreeNodeRecursion::Continue)
    });
    // An expression with an id is a dynamic filter, which the engine derives as it runs.
    expressions.retain(|expression| expression.expression_id().is_none());
    if plan.is::<ProjectionExec>() {
        // Computed expressions identify a node better than columns that it only passes on.
        expressions.sort_by_key(|expression| expression.children().is_empty());
    }
    self::expressions(&expressions)
}

pub(crate) fn expressions(expressions: &[Arc<dyn PhysicalExpr>]) -> String {
    list(
        expressions
            .iter()
            .map(|expression| write(expression, DEPTH)),
    )
}

fn list(items: impl Iterator<Item = String>) -> String {
    let mut items: Vec<_> = items.take(ITEMS + 1).collect();
    if let Some(one_too_many) = items.get_mut(ITEMS) {
        *one_too_many = "…".into();
    }
    items.join(", ")
}

/// The expression, with `?` for each literal and `…` for what is left out.
fn write(expression: &Arc<dyn PhysicalExpr>, depth: usize) -> String {
    let Some(depth) = depth.checked_sub(1) else {
        return "…".into();
    };
    let children = expression.children();
    let child = |index: usize| {
        children
            .get(index)
            .map(|child| write(child, depth))
            .unwrap_or_default()
    };
    let arguments = || list(children.iter().map(|child| write(child, depth)));
    if let Some(column) = expression.downcast_ref::<Column>() {
        identifier(column.name()).unwrap_or_else(|| format!("#{}", column.index()))
    } else if let Some(binary) = expression.downcast_ref::<BinaryExpr>() {
        let operand = |index: usize| match children[index].downcast_ref::<BinaryExpr>() {
            Some(inner) if inner.op().precedence() < binary.op().precedence() + index as u8 => {
                format!("({})", child(index))
            }
            _ => child(index),
        };
        format!("{} {} {}", operand(0), binary.op(), operand(1))
    } else if let Some(function) = expression.downcast_ref::<ScalarFunctionExpr>() {
        format!("{}({})", function.name(), arguments())
    } else if let Some(like) = expression.downcast_ref::<LikeExpr>() {
        let case = if like.case_insensitive() { "I" } else { "" };
        format!(
            "{} {}{case}LIKE {}",
            child(0),
            not(like.negated()),
            child(1)
        )
    } else if let Some(in_list) = expression.downcast_ref::<InListExpr>() {
        format!("{} {}IN (…)", child(0), not(in_list.negated()))
    } else if expression.is::<CastExpr>() || expression.is::<TryCastExpr>() {
        child(0)
    } else if expression.is::<NotExpr>() {
        format!("NOT ({})", child(0))
    } else if expression.is::<IsNullExpr>() || expression.is::<IsNotNullExpr>() {
        format!(
            "{} IS {}NULL",
            child(0),
            not(expression.is::<IsNotNullExpr>())
        )
    } else if children.is_empty() {
        "?".into()
    } else {
        format!("…({})", arguments())
    }
}

fn not(negated: bool) -> &'static str {
    if negated { "NOT " } else { "" }
}

/// The error's message, or without literals the name of its variant, such as `DivideByZero`.
pub(crate) fn error(error: &DataFusionError, literals: bool) -> String {
    if literals {
        return error.strip_backtrace();
    }
    let variant = match error.find_root() {
        DataFusionError::ArrowError(error, _) => format!("{error:?}"),
        error => format!("{error:?}"),
    };
    leading_word(&variant).to_owned()
}
