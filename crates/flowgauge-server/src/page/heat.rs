//! The heat of one moment, for a replay.
//!
//! The status scores the whole run so far. In a replay, that would keep the flame on an operator that
//! was slow a minute earlier, beside a verdict that names another.

use flowgauge_status::{Graph, OperatorStatus, Status};

/// As in the status, a smaller imbalance than this comes from records that are merely under way.
const LEAST_IMBALANCE_SCALE: f64 = 0.05;

/// The scores of the operators and then the scopes over the status's window, if `column` is a heat.
pub(super) fn of_moment(column: &str, status: &Status, graph: &Graph) -> Option<Vec<Option<f64>>> {
    let (value, least_scale): (fn(&OperatorStatus) -> Option<f64>, f64) = match column {
        "runtime" => (work, 0.0),
        "throughput" => (work_per_record, 0.0),
        "imbalance" => (imbalance, LEAST_IMBALANCE_SCALE),
        _ => return None,
    };
    let values = || status.operators.iter().map(value);
    let hottest = values().flatten().fold(least_scale, f64::max);
    let score = |value: f64| if hottest > 0.0 { value / hottest } else { 0.0 };
    let mut scores: Vec<_> = values().map(|value| value.map(score)).collect();

    // A scope has the highest score inside it, and comes after its parent.
    let first_scope = scores.len();
    scores.resize(first_scope + status.scopes.len(), None);
    let parents = (graph
        .operators
        .iter()
        .map(|operator| operator.scope)
        .enumerate())
    .chain((graph.scopes.iter().enumerate().rev()).map(|(at, it)| (first_scope + at, it.parent)));
    for (item, parent) in parents {
        let score = scores.get(item).copied().flatten();
        if let Some(around) = parent.and_then(|parent| scores.get_mut(first_scope + parent))
            && score > *around
        {
            *around = score;
        }
    }
    Some(scores)
}

/// How many workers it kept busy.
fn work(row: &OperatorStatus) -> Option<f64> {
    Some(row.busy? * row.mean_workers?)
}

/// By the records that it sends, or those that it takes if it has no output.
fn work_per_record(row: &OperatorStatus) -> Option<f64> {
    row.heat.throughput?;
    let rate = match row.records_out {
        Some(0) => row.records_in_per_second,
        _ => row.records_out_per_second,
    };
    Some(work(row)? / rate.filter(|rate| *rate > 0.0)?)
}

fn imbalance(row: &OperatorStatus) -> Option<f64> {
    row.heat.imbalance?;
    let (taken, sent) = row.records_in_per_second.zip(row.records_out_per_second)?;
    (taken + sent > 0.0).then(|| (sent - taken).abs() / (sent + taken))
}
