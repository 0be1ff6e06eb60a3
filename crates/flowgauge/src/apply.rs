//! Letting a user apply a suggestion from the page.

// Without the feature, no handler is kept and no suggestion is made.
#![cfg_attr(not(feature = "serve"), allow(unused_variables, unused_mut, dead_code))]

use crate::RunBuilder;

/// Why a handler does not apply a suggestion. The user is shown its text.
pub type ApplyError = Box<dyn std::error::Error + Send + Sync>;

/// The id of the run that a handler has started, if it has started one.
type Applied = Result<Option<String>, ApplyError>;

impl RunBuilder {
    /// Makes the page offer Apply, and passes what the user applies to `handler`. It takes effect
    /// with the features `enabled` and `serve`, and compiles without them.
    ///
    /// If the handler starts a new run, it returns that run's [id](crate::Run::id), and the page
    /// moves there. Give the new run the label `baseline`, with the old run's id, to have the two
    /// compared.
    ///
    /// - It is called on a thread of its own, for one suggestion of a run at a time, so it may block.
    ///   The user waits for 30 s at most. A panic in it is reported to the user, and harms nothing.
    /// - It can be called for as long as a clone of the [`Run`](crate::Run) lives, also after the end.
    /// - Any client of the server can call it with any operator and any count, so check them.
    ///
    /// ```
    /// # fn resize(_: &str, _: u32) {}
    /// let builder = flowgauge::Run::builder("etl").on_apply(|suggestion| {
    ///     if suggestion.workers().any(|(_, count)| count > 32) {
    ///         return Err("an operator can have at most 32 workers".into());
    ///     }
    ///     suggestion.workers().for_each(|(operator, count)| resize(operator, count));
    ///     Ok(None)
    /// });
    /// ```
    pub fn on_apply(
        mut self,
        handler: impl Fn(&Suggestion) -> Result<Option<String>, ApplyError> + Send + Sync + 'static,
    ) -> Self {
        #[cfg(all(feature = "enabled", feature = "serve"))]
        {
            self.config.on_apply = Some(std::sync::Arc::new(handler));
        }
        #[cfg(not(all(feature = "enabled", feature = "serve")))]
        drop(handler);
        self
    }
}

/// A change that a user has asked for. See [`RunBuilder::on_apply`].
#[derive(Clone, Debug)]
pub struct Suggestion {
    run_id: String,
    kind: &'static str,
    operator: String,
    workers: Vec<(String, u32)>,
    link: Option<(String, String, u32)>,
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

/// Tells the server of a run's handler. The offer stands while the result is kept.
#[cfg(all(feature = "enabled", feature = "serve"))]
pub(crate) fn offer(
    run_id: &str,
    handler: Handler,
) -> std::sync::Arc<flowgauge_server::ApplyHandler> {
    use flowgauge_status::SuggestionKind;

    let owned_id = run_id.to_owned();
    let call = move |asked: &flowgauge_status::Suggestion| {
        let own = asked.workers.map(|count| (&asked.operator, count));
        let others = asked
            .together_with
            .iter()
            .map(|(operator, count)| (operator, *count));
        let workers = own
            .into_iter()
            .chain(others)
            .filter(|_| asked.kind == SuggestionKind::BumpWorkers);
        let suggestion = Suggestion {
            run_id: owned_id.clone(),
            kind: asked.kind.as_str(),
            operator: asked.operator.to_string(),
            workers: workers
                .map(|(operator, count)| (operator.to_string(), count))
                .collect(),
            link: asked
                .link
                .as_ref()
                .map(|link| (link.source.to_string(), link.target.to_string(), link.port)),
        };
        handler(&suggestion).map_err(|error| error.to_string())
    };
    let offered: std::sync::Arc<flowgauge_server::ApplyHandler> = std::sync::Arc::new(call);
    crate::live::serve::APP.offer_apply(run_id, &offered);
    offered
}
