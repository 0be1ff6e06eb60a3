//! Sends that failed because a channel was full.

use flowgauge_proto::Sample;

use super::{causes::look_up, index::TopologyIndex, replace::carry_totals};
use crate::model::{LinkId, Renumbering};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Refused {
    pub(crate) sends: u64,
    /// The messages that their sender gave up on.
    pub(crate) dropped: u64,
}

/// The totals of the links that have had a refusal, sorted by link.
#[derive(Clone, Debug, Default)]
pub(crate) struct RefusalCounters(Vec<(LinkId, Refused)>);

impl RefusalCounters {
    /// Rows for a control channel, or for a channel that does not exist, are left out.
    pub(crate) fn read(topology: &TopologyIndex, sample: &Sample) -> Self {
        let rows = sample.refusals.iter().take(sample.channels.len());
        let mut links: Vec<_> = rows
            .filter_map(|row| {
                let refused = Refused {
                    sends: row.refused,
                    dropped: row.dropped.min(row.refused),
                };
                Some((topology.link_of(row.channel)?, refused))
            })
            .collect();
        links.sort_unstable_by_key(|row| row.0);
        links.dedup_by(|(link, more), (kept, sum)| {
            if link == kept {
                sum.sends = sum.sends.saturating_add(more.sends);
                sum.dropped = sum.dropped.saturating_add(more.dropped);
            }
            link == kept
        });
        links.shrink_to_fit();
        Self(links)
    }

    /// `earlier` totals, for the topology of these.
    pub(super) fn carry(&self, earlier: &Self, renumbering: &Renumbering) -> Self {
        Self(carry_totals(&self.0, &earlier.0, |&link| {
            renumbering.old_links[link]
        }))
    }

    pub(crate) fn of(&self, link: LinkId) -> Refused {
        look_up(&self.0, link).unwrap_or_default()
    }
}
