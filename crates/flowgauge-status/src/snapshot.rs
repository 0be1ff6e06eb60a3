//! One update of a run, shared by all of its readers.

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use flowgauge_proto::{RunInfo, SlowFigures};

use crate::{
    dormant::Dormant,
    fold::detail::Detail,
    model::Graph,
    model::{ChannelStatus, LinkRef, Status, WorkerStatus},
};

/// How many kinds of event every snapshot has. They are the first of `EventKind`.
pub(crate) const REGULAR_KINDS: usize = 5;

/// The encodings of one event, each made when it is first asked for.
#[derive(Debug, Default)]
pub(crate) struct Encodings {
    pub(crate) protobuf: OnceLock<Bytes>,
    pub(crate) json: OnceLock<Bytes>,
}

/// Everything that follows from one sample. It never changes, and each of its encodings is made
/// once, by the first reader that asks for it.
#[derive(Debug)]
pub struct Snapshot {
    pub(crate) info: Arc<RunInfo>,
    pub(crate) sequence: u64,
    pub(crate) graph: Arc<Graph>,
    pub(crate) status: Status,
    pub(crate) detail: Detail,
    pub(crate) dormant: Arc<Dormant>,
    pub(crate) status_json: OnceLock<Bytes>,
    pub(crate) encodings: [Encodings; REGULAR_KINDS],
}

impl Snapshot {
    /// The run that it is about.
    pub fn run(&self) -> &RunInfo {
        &self.info
    }

    /// Its number, counted from 1: that of its sample, or else one more than the snapshot before.
    pub fn sequence(&self) -> u64 {
        self.sequence
    }

    /// Whether the run has ended, so that this is its last snapshot.
    pub fn has_ended(&self) -> bool {
        self.status.run.state.has_ended()
    }

    /// The graph. Snapshots share it until it changes.
    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// The status over the recent window, or the report once the run has ended.
    pub fn status(&self) -> &Status {
        &self.status
    }

    /// The figures that depend on samples of long ago. A recorder stores them in the sample, so
    /// that a replay from the middle shows the same.
    pub fn slow_figures(&self) -> &Arc<SlowFigures> {
        &self.detail.slow_figures
    }

    /// The rows of its sample that a recorder need not store again.
    pub fn dormant(&self) -> &Arc<Dormant> {
        &self.dormant
    }

    /// [`Self::status`] as JSON in UTF-8.
    pub fn status_json(&self) -> Bytes {
        self.status_json
            .get_or_init(|| to_json(&self.status))
            .clone()
    }

    /// The workers of an operator, by number. `None` if there is no such operator.
    pub fn workers(&self, operator: &str) -> Option<Vec<WorkerStatus>> {
        let position = self
            .graph
            .operators
            .iter()
            .position(|node| &*node.id == operator)?;
        Some(self.detail.workers(position.into(), &self.status))
    }

    /// The channels of a link, those under most pressure first. A large link lists only those.
    /// `None` if there is no such link.
    pub fn channels(&self, link: &LinkRef) -> Option<Vec<ChannelStatus>> {
        let position = self.status.links.iter().position(|row| {
            row.source == link.source && row.target == link.target && row.port == link.port
        })?;
        Some(self.detail.channels(position.into(), &self.status))
    }
}

/// Only a map with keys that are not text, or an enum out of range, fails to encode. We make neither.
pub(crate) fn to_json(value: &impl serde::Serialize) -> Bytes {
    // A client that does not read may keep this buffer for minutes, so its spare capacity is freed.
    let json = serde_json::to_vec(value).unwrap_or_default();
    json.into_boxed_slice().into()
}
