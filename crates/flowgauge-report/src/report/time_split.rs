//! What an operator's busy time and awaiting time were made of, in the words of reports and `watch`.

use flowgauge_status::{BusyParts, OperatorStatus, Slots, numbers::count, words::counted};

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
    let named = (operator.named_waits.iter()).map(|wait| (&*wait.name, wait.share));
    let parked = operator.parked.map(|share| ("an unknown thread", share));
    let mut parts: Vec<_> = known.chain(named).chain(parked).collect();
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

/// The mean use of an operator's slots, as `3.9 of 4 slots`.
pub fn slots_in_use(slots: &Slots) -> String {
    let used = slots
        .utilization
        .map(|share| (10.0 * share * f64::from(slots.limit)).round() / 10.0);
    let used = used.map_or_else(|| count(None), |used| used.to_string());
    format!("{used} of {}", counted(slots.limit.into(), "slot"))
}

/// The command that profiles an operator's threads, if any of them is known to live.
pub fn perf_command(operator: &OperatorStatus) -> Option<String> {
    let ids: Vec<_> = operator.thread_ids.iter().map(u32::to_string).collect();
    (!ids.is_empty()).then(|| format!("perf record -g -t {} -- sleep 10", ids.join(",")))
}
