//! Spans as steps, for engines that already have spans.

use tracing::Subscriber;
use tracing_subscriber::Layer;
use tracing_subscriber::registry::LookupSpan;

#[cfg(feature = "enabled")]
use crate::hooks::spans::StepLayer;
use crate::{Activity, Run};

/// Turns each `tracing` span that has an `operator` field into steps of that operator: one step
/// each time it is entered. It needs the `tracing` feature.
///
/// An operator is declared when it is first named, and has one worker on each thread that enters its
/// spans. Where the current worker already belongs to that operator, the step is that worker's.
///
/// ```
/// use flowgauge::{Run, SpanSteps};
/// use tracing_subscriber::prelude::*;
///
/// let steps = SpanSteps::new();
/// tracing_subscriber::registry().with(steps.layer()).init();
///
/// # let run = Run::builder("etl").record(false).start()?;
/// steps.attach(&run);
/// tracing::info_span!("batch", operator = "parse").in_scope(|| { /* the work */ });
/// # Ok::<(), flowgauge::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use]
pub struct SpanSteps {
    #[cfg(feature = "enabled")]
    layer: StepLayer,
}
opaque_debug!(SpanSteps);

impl SpanSteps {
    /// It counts nothing until a run is [attached](Self::attach).
    pub fn new() -> Self {
        Self::default()
    }

    /// The field that holds the operator's id. The default is `operator`.
    pub fn field(mut self, name: &'static str) -> Self {
        on!({ self.layer.field = name });
        self
    }

    /// What a worker does outside of its spans. The default is [`Activity::AWAITING`], since spans do
    /// not tell. Give [`Activity::STARVED`] if an operator runs whenever it has input.
    pub fn between_steps(mut self, activity: Activity<'static>) -> Self {
        on!({ self.layer.between = activity });
        self
    }

    /// Spans that are made from now on count for `run`, until it ends. This applies to all clones and
    /// layers of this value.
    ///
    /// While several runs are attached, a span counts only if it, or a span around it, has the
    /// [id](Run::id) of one in a field named `run`.
    pub fn attach(&self, run: &Run) {
        on!({ self.layer.attach(&run.owner.core) });
    }

    /// The layer for the host's subscriber. It asks for the spans with its fields, at any level, and
    /// changes nothing that other layers see. While off it asks for nothing.
    pub fn layer<S>(&self) -> impl Layer<S> + Send + Sync + use<S>
    where
        S: Subscriber + for<'a> LookupSpan<'a> + Send + Sync,
    {
        on!({ self.layer.clone().filtered() } else { None::<tracing_subscriber::layer::Identity> })
    }
}
