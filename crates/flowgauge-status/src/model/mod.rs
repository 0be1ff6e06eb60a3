//! The status: one shape for the live view and for the report.
//!
//! Shares are from 0 to 1. They and all rates cover the recent window, or the whole run in a report.
//! Counts and fields that end in `_seconds` are totals unless they say otherwise. `None` means that
//! a value cannot be measured. Reading JSON ignores unknown fields and fills in missing ones.
//!
//! To add a figure, declare it here, compute it in `fold`, and add it to its message in `proto/`.

mod detail;
mod diagnosis;
mod figures;
mod graph;
mod ids;
mod latency;
mod link;
mod lists;
mod measures;
mod operator;
mod renumbering;
mod run;
mod string_enum;
mod units;
mod waits;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub use self::{
    detail::*, diagnosis::*, graph::*, ids::*, latency::*, link::*, operator::*, run::*,
};

pub(crate) use self::{
    figures::ToProto, lists::Lists, measures::*, renumbering::Renumbering, units::*, waits::*,
};

/// The version of the JSON shape that this crate writes.
pub const SCHEMA_VERSION: u32 = 1;

/// An id or a name. Cloning it copies no text.
pub type Name = Arc<str>;

/// Everything that is known about a run at one moment.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", default)]
#[non_exhaustive]
pub struct Status {
    /// [`SCHEMA_VERSION`], or 0 if the JSON that was read had none.
    pub schema_version: u32,
    /// The run as a whole.
    pub run: RunStatus,
    /// The operators, in the order in which they were declared.
    pub operators: Vec<OperatorStatus>,
    /// The links that carry data, in the order in which they were declared.
    pub links: Vec<LinkStatus>,
    /// The scopes. A scope comes after its parent.
    pub scopes: Vec<ScopeStatus>,
    /// The source lines whose operators have worked longest, the longest first. At most 100.
    pub lines: Vec<LineStatus>,
    /// The most severe of `verdicts`.
    pub verdict: Verdict,
    /// One verdict per disconnected part of the graph, the most severe first.
    pub verdicts: Vec<Verdict>,
    /// What stands out, ordered by likely gain and then by rule.
    pub hints: Vec<Hint>,
    /// Changes that would help.
    pub suggestions: Vec<Suggestion>,
    /// Where a record's time goes, if anything was timed.
    pub slowest_path: Option<SlowestPath>,
    /// When which verdict applied, from the start of the run until now.
    pub phases: Vec<Phase>,
    /// The processor.
    pub cpu: CpuStatus,
    /// The machines of a collected run. Empty if all of its processes share the same cores.
    pub machines: Vec<MachineStatus>,
    /// Why the picture is incomplete, if it is.
    pub warnings: Vec<String>,
}

impl Status {
    /// The operators, each with its id.
    pub(crate) fn operators_by_id(&self) -> impl Iterator<Item = (OperatorId, &OperatorStatus)> {
        ids(self.operators.len()).zip(&self.operators)
    }

    /// The links, each with its id.
    pub(crate) fn links_by_id(&self) -> impl Iterator<Item = (LinkId, &LinkStatus)> {
        ids(self.links.len()).zip(&self.links)
    }

    /// The operator with this id. This is a linear search.
    pub fn operator(&self, id: &str) -> Option<&OperatorStatus> {
        self.operators.iter().find(|operator| &*operator.id == id)
    }

    /// The link from `source` to a port of `target`. This is a linear search.
    pub fn link(&self, source: &str, target: &str, port: u32) -> Option<&LinkStatus> {
        self.links
            .iter()
            .find(|link| &*link.source == source && &*link.target == target && link.port == port)
    }
}
