//! Spans as steps.

use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use flowgauge::testing::ManualRun;
use flowgauge::{Activity, Run, SpanSteps};
use serde_json::Value;
use tracing::subscriber::DefaultGuard;
use tracing::{field, info_span, trace_span};
use tracing_subscriber::Layer;
use tracing_subscriber::layer::{Context, SubscriberExt};

fn start(steps: &SpanSteps) -> ManualRun {
    let run = ManualRun::start(Run::builder("spans")).unwrap();
    steps.attach(&run);
    run
}

fn listen(steps: &SpanSteps) -> DefaultGuard {
    tracing::subscriber::set_default(tracing_subscriber::registry().with(steps.layer()))
}

fn pass(run: &ManualRun, millis: u64) {
    run.advance(Duration::from_millis(millis));
}

/// Each operator's id and busy milliseconds.
fn busy(run: &ManualRun) -> Vec<(String, u64)> {
    let figures = |operator: &Value| {
        let millis = operator["busySeconds"].as_f64().unwrap_or(0.0) * 1000.0;
        (
            operator["id"].as_str().unwrap().to_owned(),
            millis.round() as u64,
        )
    };
    run.sample()["operators"]
        .as_array()
        .unwrap()
        .iter()
        .map(figures)
        .collect()
}

#[test]
fn each_entry_of_a_span_is_a_step() {
    let steps = SpanSteps::new();
    let (run, _listening) = (start(&steps), listen(&steps));
    let span = trace_span!("batch", operator = "parse");
    for _ in 0..2 {
        span.in_scope(|| pass(&run, 100));
        info_span!("other", name = "parse").in_scope(|| pass(&run, 400));
    }
    let parse = &run.sample()["operators"][0];
    assert_eq!(
        (&parse["busy"], &parse["awaiting"]),
        (&0.2.into(), &0.8.into())
    );
    assert_eq!(
        (&parse["steps"]["count"], &parse["workers"]),
        (&2.into(), &1.into())
    );
    assert_eq!(parse["location"]["file"], file!());
}

#[test]
fn a_parent_is_not_charged_for_its_child() {
    let steps = SpanSteps::new();
    let (run, _listening) = (start(&steps), listen(&steps));
    info_span!("outer", operator = "parent").in_scope(|| {
        pass(&run, 60);
        info_span!("inner", operator = %"child").in_scope(|| {
            pass(&run, 900);
            info_span!("again", operator = "parent").in_scope(|| pass(&run, 40));
        });
    });
    assert_eq!(busy(&run), [("parent".into(), 100), ("child".into(), 900)]);
}

#[test]
fn a_span_in_its_operators_own_worker_is_that_workers_step() {
    let steps = SpanSteps::new();
    let (run, _listening) = (start(&steps), listen(&steps));
    let _worker = run.operator("parse").enter();
    info_span!("batch", operator = "parse").in_scope(|| pass(&run, 100));
    let parse = &run.sample()["operators"][0];
    assert_eq!(
        (&parse["steps"]["count"], &parse["workers"]),
        (&1.into(), &1.into())
    );
}

#[test]
fn the_field_can_be_renamed_and_recorded_late() {
    let steps = SpanSteps::new()
        .field("stage")
        .between_steps(Activity::STARVED);
    let (run, _listening) = (start(&steps), listen(&steps));
    let span = info_span!("batch", stage = field::Empty);
    span.record("stage", 7);
    span.in_scope(|| pass(&run, 250));
    pass(&run, 750);
    assert_eq!(busy(&run), [("7".into(), 250)]);
    assert_eq!(run.sample()["operators"][0]["starved"], 0.75);
}

#[test]
fn spans_may_be_left_out_of_order() {
    let steps = SpanSteps::new();
    let (run, _listening) = (start(&steps), listen(&steps));
    let first = info_span!("first", operator = "first").entered();
    let second = info_span!("second", operator = "second").entered();
    drop(first);
    pass(&run, 100);
    drop(second);
    pass(&run, 100);
    assert_eq!(busy(&run), [("first".into(), 0), ("second".into(), 100)]);
}

#[test]
fn of_several_runs_a_span_counts_only_for_the_one_it_names() {
    let steps = SpanSteps::new();
    let (first, second, _listening) = (start(&steps), start(&steps), listen(&steps));
    info_span!("query", run = first.id()).in_scope(|| {
        info_span!("batch", operator = "named").in_scope(|| pass(&first, 100));
    });
    info_span!("batch", operator = "unclear").in_scope(|| pass(&first, 100));
    assert_eq!(busy(&first), [("named".into(), 100)]);
    assert!(
        second
            .sample()
            .to_string()
            .contains("left out while several runs")
    );

    first.finish();
    info_span!("batch", operator = "later").in_scope(|| pass(&second, 100));
    assert_eq!(busy(&second), [("later".into(), 100)]);
}

#[test]
fn other_layers_see_what_they_saw() {
    static EVENTS: AtomicU64 = AtomicU64::new(0);
    struct Counting;
    impl<S: tracing::Subscriber> Layer<S> for Counting {
        fn on_event(&self, _: &tracing::Event<'_>, _: Context<'_, S>) {
            EVENTS.fetch_add(1, Ordering::Relaxed);
        }
    }
    let subscriber = tracing_subscriber::registry()
        .with(SpanSteps::new().layer())
        .with(Counting);
    tracing::subscriber::with_default(subscriber, || {
        info_span!("batch", operator = "of no run").in_scope(|| tracing::debug!("an event"));
    });
    assert_eq!(EVENTS.load(Ordering::Relaxed), 1);
}
