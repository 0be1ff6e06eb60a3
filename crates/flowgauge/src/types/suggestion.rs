//! A suggestion that a user has applied from the page.

/// Why a handler does not apply a suggestion. The user is shown its text.
pub type ApplyError = Box<dyn std::error::Error + Send + Sync>;

/// The id of the run that a handler has started, if it has started one.
type Applied = Result<Option<String>, ApplyError>;

/// A change that a user has asked for. See [`RunBuilder::on_apply`](crate::RunBuilder::on_apply).
#[derive(Clone, Debug)]
pub struct Suggestion {
    pub(crate) run_id: String,
    pub(crate) kind: &'static str,
    pub(crate) operator: String,
    pub(crate) workers: Vec<(String, u32)>,
    pub(crate) link: Option<(String, String, u32)>,
}

impl Suggestion {
    /// The [id](crate::Run::id) of the run that it is about.
    pub fn run_id(&self) -> &str {
        &self.run_id
    }

    /// `BUMP_WORKERS` or `INSERT_FILTER`, as in the status. Later versions may add kinds.
    pub fn kind(&self) -> &str {
        self.kind
    }

    /// The id of the operator to give more workers, or of the one whose filtering should come earlier.
    pub fn operator(&self) -> &str {
        &self.operator
    }

    /// The new worker counts by operator id, each at least 1. Operators that limit the flow together
    /// come together. It is empty unless the kind is `BUMP_WORKERS`.
    pub fn workers(&self) -> impl Iterator<Item = (&str, u32)> {
        self.workers
            .iter()
            .map(|(operator, count)| (operator.as_str(), *count))
    }

    /// The link on which to insert a filter: its source's id, its target's id and its port.
    pub fn link(&self) -> Option<(&str, &str, u32)> {
        self.link
            .as_ref()
            .map(|(source, target, port)| (source.as_str(), target.as_str(), *port))
    }
}

/// The host's handler.
pub(crate) type Handler = std::sync::Arc<dyn Fn(&Suggestion) -> Applied + Send + Sync>;
