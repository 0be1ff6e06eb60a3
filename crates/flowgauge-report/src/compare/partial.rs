//! An operator that one run has whole, and the other as a partial stage and a final one.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};

use flowgauge_status::OperatorStatus;

/// The operator `sum.partial.1` is the first stage of `sum.1`.
const PARTIAL: &str = ".partial.";

/// `own`, with each partial stage that `other` lacks counted into its final one.
pub(super) fn join<'a>(
    own: &'a [OperatorStatus],
    other: &[OperatorStatus],
) -> Cow<'a, [OperatorStatus]> {
    if !own.iter().any(|row| row.id.contains(PARTIAL)) {
        return Cow::Borrowed(own);
    }
    let [own_ids, other_ids]: [HashSet<&str>; 2] =
        [own, other].map(|rows| rows.iter().map(|row| &*row.id).collect());
    let whole_id = |row: &OperatorStatus| {
        let whole = row.id.replace(PARTIAL, ".");
        let is_whole_there = other_ids.contains(&*whole) && !other_ids.contains(&*row.id);
        (is_whole_there && own_ids.contains(&*whole)).then_some(whole)
    };
    let partials: HashMap<String, &OperatorStatus> =
        (own.iter().filter_map(|row| Some((whole_id(row)?, row)))).collect();
    let joined = |row: &OperatorStatus| {
        let mut row = row.clone();
        if let Some(partial) = partials.get(&*row.id) {
            let times = partial.busy_seconds.zip(row.busy_seconds);
            row.busy_seconds = times.map(|(first, last)| first + last);
            (row.records_in, row.record_time) = (partial.records_in, None);
            row.workers = row.workers.max(partial.workers);
        }
        row
    };
    own.iter()
        .filter(|row| whole_id(row).is_none())
        .map(joined)
        .collect()
}
