//! Letting a user apply a suggestion from the page.

use super::RunBuilder;
use crate::{ApplyError, Suggestion};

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
        on!({ self.config.on_apply = Some(std::sync::Arc::new(handler)) } else { drop(handler) });
        self
    }

    /// Says that the [handler](Self::on_apply) can only change worker counts, and only those of the
    /// operators with these ids. The page then offers Apply nowhere else. The handler must still check
    /// what it is given.
    ///
    /// ```
    /// let builder = flowgauge::Run::builder("etl").apply_only_workers_of(["parse", "score"]);
    /// ```
    pub fn apply_only_workers_of(
        mut self,
        operators: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        on!({ self.config.resizable = Some(operators.into_iter().map(Into::into).collect()) } else { drop(operators) });
        self
    }
}
