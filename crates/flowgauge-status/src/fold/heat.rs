//! Heat: how each operator compares with the hottest, over the whole run so far.
//!
//! A score is the operator's value over the largest. A scale from the least to the largest would
//! paint two nearly equal operators cold and hot.

use super::index::OperatorInfo;
use crate::model::{Heat, LinkId, OperatorStatus};

/// Records that are merely under way give every operator an imbalance a little over 0. Scores are
/// scaled by at least this much, so that such an operator is not painted hottest.
const LEAST_IMBALANCE_SCALE: f64 = 0.05;

pub(crate) fn score(infos: &[OperatorInfo], operators: &mut [OperatorStatus]) {
    let (mut runtime, mut throughput, mut imbalance) = (0.0_f64, 0.0_f64, LEAST_IMBALANCE_SCALE);
    for (operator, info) in operators.iter_mut().zip(infos) {
        operator.heat.imbalance = imbalance_of(operator, info);
        runtime = runtime.max(operator.busy_seconds.unwrap_or_default());
        throughput = throughput.max(operator.seconds_per_record.unwrap_or_default());
        imbalance = imbalance.max(operator.heat.imbalance.unwrap_or_default());
    }
    let scale = |value: Option<f64>, hottest: f64| {
        value.map(|value| if hottest > 0.0 { value / hottest } else { 0.0 })
    };
    for operator in operators {
        operator.heat = Heat {
            runtime: scale(operator.busy_seconds, runtime),
            throughput: scale(operator.seconds_per_record, throughput),
            imbalance: scale(operator.heat.imbalance, imbalance),
        };
    }
}

/// Unknown for a source or a sink, one of whose sides is not counted.
fn imbalance_of(operator: &OperatorStatus, info: &OperatorInfo) -> Option<f64> {
    let side = |records: Option<u64>, links: &[LinkId]| {
        records.filter(|&records| records > 0 || !links.is_empty())
    };
    let taken = side(operator.records_in, &info.inputs)? as f64;
    let sent = side(operator.records_out, &info.outputs)? as f64;
    (taken + sent > 0.0).then(|| (sent - taken).abs() / (sent + taken))
}
