//! What an operator's busy time and awaiting time were made of, in the words of reports and `watch`.

use flowgauge_status::{BusyParts, OperatorStatus};

/// A smaller share would be written as 0%.
pub const LEAST_SHOWN: f64 = 0.005;

/// Each part of busy time by its name, as a share of the workers' time.
pub fn busy_parts(parts: &BusyParts) -> [(&'static str, f64); 6] {
    [
        ("computing", parts.computing),
        ("core wait", parts.core_wait),
        ("sleeping", parts.sleeping),
        ("disk", parts.disk),
        ("network", parts.network),
        ("unknown", parts.unknown),
    ]
}

/// Whom the operator's workers awaited, each with a share of their time. `label` gives an
/// operator's name for its id. The list is empty if nothing is known beyond the total.
pub fn awaited<'a>(
    operator: &'a OperatorStatus,
    label: impl Fn(&'a str) -> &'a str,
) -> Vec<(&'a str, f64)> {
    let known = operator
        .waits_for
        .iter()
        .map(|wait| match wait.operator == operator.id {
            true => ("each other", wait.share),
            false => (label(&wait.operator), wait.share),
        });
    let parked = operator.parked.map(|share| ("an unknown thread", share));
    let mut parts: Vec<_> = known.chain(parked).collect();
    let is_shown = |(_, share): &(&str, f64)| *share >= LEAST_SHOWN;
    if parts.iter().any(is_shown) {
        let explained: f64 = parts.iter().map(|(_, share)| share).sum();
        parts.extend(
            operator
                .awaiting
                .map(|all| ("something unseen", all - explained)),
        );
    }
    parts.retain(is_shown);
    parts
}
