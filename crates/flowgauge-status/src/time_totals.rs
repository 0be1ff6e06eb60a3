//! Time since the start of the run, where the status has only shares of a window.

use crate::{
    model::{LinkId, OperatorId, seconds},
    snapshot::Snapshot,
};

/// The time that an operator's workers have spent in each state, summed over them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StateSeconds {
    /// Working.
    pub busy: f64,
    /// Waiting for input.
    pub starved: f64,
    /// Waiting for credit or room.
    pub blocked: f64,
    /// Waiting on something that has no probe.
    pub awaiting: f64,
    /// Ready, and waiting for a thread.
    pub runnable: f64,
    /// Paused by the user.
    pub paused: f64,
}

impl Snapshot {
    /// An operator's time by state. `None` if it has never had a worker.
    pub fn state_seconds(&self, operator: OperatorId) -> Option<StateSeconds> {
        let row = self.status.operators.get(operator.index())?;
        row.busy_seconds?;
        let mut times = self.detail.to.operators.get(operator)?.times;
        if row.per_item {
            // Between items its threads have no worker. The status counts that time as starved too.
            let whole = f64::from(row.workers) * self.detail.to.at as f64;
            times.starved_any += (whole - times.lived()).max(0.0);
        }
        Some(StateSeconds {
            busy: seconds(times.busy),
            starved: seconds(times.starved()),
            blocked: seconds(times.blocked),
            awaiting: seconds(times.awaiting),
            runnable: seconds(times.runnable),
            paused: seconds(times.paused),
        })
    }

    /// The time for which senders have waited on a link, summed over them. `None` if its senders are
    /// not observed.
    pub fn blocked_seconds(&self, link: LinkId) -> Option<f64> {
        let (row, ends) = (
            self.status.links.get(link.index())?,
            self.graph.links.get(link.index())?,
        );
        if row.inferred {
            let waited = self.detail.to.causes.waited_for(ends.source, ends.target);
            return row.blocked.and(Some(seconds(waited as f64)));
        }
        row.blocked_wait_count?;
        Some(seconds(self.detail.to.links.get(link)?.blocked as f64))
    }
}
