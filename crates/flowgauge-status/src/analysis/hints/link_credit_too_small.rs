//! LINK_CREDIT_TOO_SMALL: a link limits the flow.
//!
//! A channel carries its credit once per round trip. To carry as much as the busiest operator could
//! handle, its credit must grow by the same factor as the flow.

use super::{Context, LocatedHint, keep_best};
use crate::{
    analysis::thresholds::CREDIT_MARGIN,
    model::{Rule, Unit},
    words::counted,
};

/// Operators that do next to nothing give no measure of how far the flow could rise.
const MOST_HEADROOM: f64 = 100.0;

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let parts = context.findings.iter().zip(&context.network.parts);
    let limited =
        parts.filter(|(finding, _)| !finding.links().is_empty() && context.is_old_enough());
    let links = limited.flat_map(|(finding, part)| {
        let top = part
            .iter()
            .map(|&operator| context.demands.operators[operator].peak)
            .fold(1.0 / MOST_HEADROOM, f64::max);
        finding
            .links()
            .iter()
            .map(move |&link| (1.0 - top, (link, 1.0 / top)))
    });
    keep_best(links, |(link, headroom)| {
        let (row, ends) = (&context.status.links[link], context.network.links[link]);
        let name = format!(
            "The link from {} to {}",
            context.label(ends.source),
            context.label(ends.target)
        );
        let (Some(maximum), Some(unit)) = (row.maximum, row.unit) else {
            let text = format!(
                "{name} lets too little be under way at once. Give it {}× the credit.",
                (headroom * CREDIT_MARGIN).ceil()
            );
            return context
                .link_hint(Rule::LinkCreditTooSmall, link, text)
                .number("headroom", headroom);
        };
        let credit = maximum / u64::from(row.channels.max(1));
        let needed =
            round_up((credit.max(1) as f64 * headroom * CREDIT_MARGIN).max(2.0 * credit as f64));
        let each = if row.channels > 1 {
            " on each channel"
        } else {
            ""
        };
        // A queue that is counted in bytes is often sized by how many records it should hold.
        let record = (row.bytes.zip(row.records))
            .filter(|&(bytes, records)| unit == Unit::Bytes && bytes > 0 && records > 0)
            .map(|(bytes, records)| bytes as f64 / records as f64);
        let sized = |credit: f64, round: fn(f64) -> f64| {
            let amount = counted(credit as u64, unit.as_str().trim_end_matches('s'));
            match record.map(|bytes| round(credit / bytes) as u64) {
                Some(records @ 1..) => format!("{amount} ({})", counted(records, "record")),
                _ => amount,
            }
        };
        let text = format!(
            "{name} has too little credit: only {} can be under way at once{each}. About {} would do.",
            sized(credit as f64, f64::round),
            sized(needed, f64::ceil),
        );
        let located = context
            .link_hint(Rule::LinkCreditTooSmall, link, text)
            .number("headroom", headroom);
        located
            .number("credit", credit as f64)
            .number("neededCredit", needed)
            .word("unit", unit.as_str())
    })
}

/// Up to two digits, since the figure is no more exact than that.
fn round_up(value: f64) -> f64 {
    let step = 10_f64.powf((value.log10().floor() - 1.0).max(0.0));
    (value / step - 1e-6).ceil() * step
}
