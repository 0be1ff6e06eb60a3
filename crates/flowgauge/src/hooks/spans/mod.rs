//! The `tracing` layer: finds the run and the operator that a span names.

mod thread;

use std::fmt;
use std::sync::{Arc, Weak};

use arc_swap::ArcSwap;
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id, Record};
use tracing::{Metadata, Subscriber};
use tracing_subscriber::Layer;
use tracing_subscriber::filter::filter_fn;
use tracing_subscriber::layer::Context;
use tracing_subscriber::registry::{LookupSpan, SpanRef};

use self::thread::Target;
use crate::Activity;
use crate::sampler::RunCore;

/// The field that holds a run's id.
const RUN_FIELD: &str = "run";

#[derive(Clone)]
pub(crate) struct StepLayer {
    pub(crate) field: &'static str,
    pub(crate) between: Activity<'static>,
    /// Runs that have ended stay until the next one is attached.
    runs: Arc<ArcSwap<Vec<Weak<RunCore>>>>,
}

impl Default for StepLayer {
    fn default() -> Self {
        Self {
            field: "operator",
            between: Activity::AWAITING,
            runs: Arc::default(),
        }
    }
}

/// In a span's extensions: the run that it names.
struct InRun(Arc<RunCore>);

/// Hands the text of the field with this name to the closure.
struct Text<F>(&'static str, F);

impl<F: FnMut(&str)> Visit for Text<F> {
    fn record_str(&mut self, field: &Field, value: &str) {
        if field.name() == self.0 {
            (self.1)(value);
        }
    }

    fn record_debug(&mut self, field: &Field, value: &dyn fmt::Debug) {
        use fmt::Write;
        let mut text = String::new();
        if field.name() == self.0 && write!(text, "{value:?}").is_ok() {
            (self.1)(&text);
        }
    }
}

fn if_live(run: &Weak<RunCore>) -> Option<Arc<RunCore>> {
    run.upgrade()
        .filter(|run| run.end.get().is_none() && !run.is_inert())
}

impl StepLayer {
    pub(crate) fn attach(&self, run: &Arc<RunCore>) {
        let run = Arc::downgrade(run);
        self.runs.rcu(|runs| {
            let others = runs.iter().filter(|other| !other.ptr_eq(&run));
            let live = others.filter(|other| if_live(other).is_some());
            Vec::from_iter(live.chain([&run]).cloned())
        });
    }

    pub(crate) fn filtered<S>(self) -> impl Layer<S> + Send + Sync + use<S>
    where
        S: Subscriber + for<'a> LookupSpan<'a> + Send + Sync,
    {
        let names = [self.field, RUN_FIELD];
        self.with_filter(filter_fn(move |metadata: &Metadata<'_>| {
            let mut fields = metadata.fields().iter();
            metadata.is_span() && fields.any(|field| names.contains(&field.name()))
        }))
    }

    /// Reads the fields that `record` shows to a visitor.
    fn read<S>(&self, span: &SpanRef<'_, S>, record: impl Fn(&mut dyn Visit))
    where
        S: for<'a> LookupSpan<'a>,
    {
        record(&mut Text(RUN_FIELD, |id: &str| {
            let runs = self.runs.load();
            if let Some(run) = runs
                .iter()
                .filter_map(Weak::upgrade)
                .find(|run| run.info.id == id)
            {
                span.extensions_mut().replace(InRun(run));
            }
        }));
        record(&mut Text(self.field, |id: &str| {
            let run = self.run_of(span);
            if let Some(target) = run.and_then(|run| thread::target(&run, id, span.metadata())) {
                span.extensions_mut().replace(target);
            }
        }));
    }

    fn run_of<S>(&self, span: &SpanRef<'_, S>) -> Option<Arc<RunCore>>
    where
        S: for<'a> LookupSpan<'a>,
    {
        let named = |span: SpanRef<'_, S>| Some(Arc::clone(&span.extensions().get::<InRun>()?.0));
        span.scope().find_map(named).or_else(|| {
            let runs = self.runs.load();
            let mut live = runs.iter().filter_map(if_live);
            match (live.next(), live.next()) {
                (only, None) => only,
                (first, second) => {
                    for run in first.into_iter().chain(second).chain(live) {
                        run.warn(format!(
                            "Spans with no `{RUN_FIELD}` field are left out while several runs are attached."
                        ));
                    }
                    None
                }
            }
        })
    }
}

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for StepLayer {
    fn on_new_span(&self, attributes: &Attributes<'_>, id: &Id, context: Context<'_, S>) {
        if let Some(span) = context.span(id) {
            self.read(&span, |visitor| attributes.record(visitor));
        }
    }

    fn on_record(&self, id: &Id, values: &Record<'_>, context: Context<'_, S>) {
        if let Some(span) = context.span(id) {
            self.read(&span, |visitor| values.record(visitor));
        }
    }

    fn on_enter(&self, id: &Id, context: Context<'_, S>) {
        if let Some(span) = context.span(id)
            && let Some(target) = span.extensions().get::<Arc<Target>>()
        {
            thread::enter(id, target, self.between);
        }
    }

    fn on_exit(&self, id: &Id, _: Context<'_, S>) {
        thread::exit(id);
    }
}
