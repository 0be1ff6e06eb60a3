//! What a page says that it looks at.

use std::collections::BTreeSet;

use flowgauge_status::LinkRef;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(super) struct View {
    /// The run's id. Without one, the newest.
    pub run: Option<String>,
    /// Whether to move on to the newest run once this one has ended or is gone.
    pub follow: bool,
    /// The moment to replay, in seconds since the run began.
    pub at: Option<f64>,
    pub selection: Option<Selection>,
    pub scopes: Scopes,
    pub removed: Removed,
}

/// What the page wants the details of.
#[derive(Clone, Debug, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Selection {
    Operator(String),
    /// All that is known of a scope is in the columns of a frame.
    Scope(serde::de::IgnoredAny),
    Link(LinkRef),
}

/// Which scopes are open: as `base` says, but for those that are named.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Scopes {
    pub base: Base,
    pub open: BTreeSet<String>,
    pub closed: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Base {
    /// As many levels as can be read at once.
    #[default]
    Auto,
    Open,
    Closed,
}

/// What only the baseline has, and is to be drawn with the run's own graph.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Removed {
    /// Each one's id and name.
    pub operators: Vec<(String, String)>,
    /// The ids of each one's source and target.
    pub links: Vec<(String, String)>,
}
