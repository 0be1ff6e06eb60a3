//! Finds the arrangement that each imported trace comes from.
//!
//! No event says so. But an import clones the trace just before its operator is built, differential logs
//! each clone with its arrangement, and the channels built before and after the import bound that moment.

use std::collections::HashSet;
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::plan::Plan;

/// Imports that were built one after the other, with no channel between them.
pub(crate) struct Imports {
    /// Their identifiers, in order.
    identifiers: Vec<usize>,
    /// The log's times between which they were built.
    built: RangeInclusive<Duration>,
    /// The identifier of their dataflow. The arrangements that they import are older.
    root: usize,
}

impl Imports {
    pub(crate) fn of(plan: &Plan) -> Vec<Self> {
        let channels = &plan.channel_times;
        let imports = plan.nodes.iter().filter(|node| node.is_import);
        let mut identifiers: Vec<_> = imports.map(|node| node.identifier).collect();
        identifiers.sort_unstable();
        let next_channel =
            |import: &usize| channels.partition_point(|(channel, _)| channel < import);
        let groups =
            identifiers.chunk_by(|first, second| next_channel(first) == next_channel(second));
        let group = |identifiers: &[usize]| {
            let (before, after) = channels.split_at(next_channel(&identifiers[0]));
            Some(Self {
                identifiers: identifiers.to_vec(),
                built: before.last().map_or(Duration::ZERO, |channel| channel.1)..=after.first()?.1,
                root: plan.nodes.first()?.identifier,
            })
        };
        groups.filter_map(group).collect()
    }

    /// Each arrangement with its import, given when each trace was cloned. Empty if that is ambiguous.
    pub(crate) fn sources(&self, clones: &[(Duration, usize)]) -> Vec<(usize, usize)> {
        let own = clones
            .iter()
            .filter(|(at, trace)| self.built.contains(at) && *trace < self.root);
        let traces: Vec<_> = own.map(|&(_, trace)| trace).collect();
        let traces = in_order_of_import(&traces, self.identifiers.len());
        traces
            .into_iter()
            .zip(self.identifiers.iter().copied())
            .collect()
    }
}

/// The program may clone traces too, before an import or for the operator that reads it.
fn in_order_of_import(clones: &[usize], imports: usize) -> Vec<usize> {
    let mut runs = clones.to_vec();
    runs.dedup();
    let distinct = clones.iter().collect::<HashSet<_>>().len();
    if distinct == 1 {
        vec![clones[0]; imports]
    } else if distinct == imports && runs.len() == imports {
        runs
    } else if distinct == imports
        && clones
            .chunks(imports)
            .all(|again| again == &clones[..imports])
    {
        clones[..imports].to_vec()
    } else {
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_import_gets_a_trace_only_if_the_clones_have_one_order() {
        assert_eq!(in_order_of_import(&[4, 4, 4], 2), [4, 4]);
        assert_eq!(in_order_of_import(&[7, 7, 4, 4], 2), [7, 4]);
        assert_eq!(in_order_of_import(&[7, 4, 7, 4], 2), [7, 4]);
        for (clones, imports) in [(&[4, 7, 7, 4][..], 2), (&[4, 7], 1), (&[], 1)] {
            assert!(in_order_of_import(clones, imports).is_empty(), "{clones:?}");
        }
    }
}
