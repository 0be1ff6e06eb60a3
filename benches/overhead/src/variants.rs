//! The bare channels, the control, and flowgauge as it was built.

use flowgauge::{FutureExt, Run, SpanSteps};
use tracing::Instrument;
use tracing_subscriber::layer::SubscriberExt;

use crate::Variant;
use crate::loads::{CAPACITY, Load, channels};

/// The control shares it with flowgauge, so that both run the very same code of the real channels.
struct Message(u64);

pub(crate) fn named(name: &str) -> Option<Variant> {
    Some(match name {
        "bare" => Box::new(|case, load| {
            struct Message(u64);
            channels!(case, load, {}, {}).or_else(|| load.polls(case, |task| task))
        }),
        #[cfg(feature = "on")]
        "control" => Box::new(control),
        "flowgauge" => flowgauge(),
        "flowgauge-spans" => flowgauge_spans(),
        _ => return None,
    })
}

/// Tries first, as flowgauge's blocking channels do, and counts nothing.
#[cfg(feature = "on")]
fn control(case: &str, load: Load<'_>) -> Option<std::time::Duration> {
    use crossbeam_channel::TrySendError::Full as CrossbeamFull;
    use std::sync::mpsc::TrySendError::Full as StdFull;

    macro_rules! trying_first {
        ($channel:expr $(, $full:ident)?) => {
            Some(load.threads(
                $channel,
                |sender, message| {
                    let message = Message(message);
                    $(let Err($full(message)) = sender.try_send(message) else { return };)?
                    sender.send(message).unwrap();
                },
                |receiver| receiver.try_recv().or_else(|_| receiver.recv()).unwrap().0,
            ))
        };
    }
    match case {
        "crossbeam" => trying_first!(crossbeam_channel::bounded(CAPACITY), CrossbeamFull),
        "crossbeam-unbounded" => trying_first!(crossbeam_channel::unbounded(), CrossbeamFull),
        "std" => trying_first!(std::sync::mpsc::sync_channel(CAPACITY), StdFull),
        "std-unbounded" => trying_first!(std::sync::mpsc::channel()),
        _ => None,
    }
}

/// Every thread and task is a worker, and the sampler runs at its default interval.
fn flowgauge() -> Variant {
    let run = Run::builder("overhead")
        .record(false)
        .serve(false)
        .start()
        .unwrap();
    Box::new(move |case, load| {
        let (source, target) = (run.operator("source"), run.operator("target"));
        let link = run.link(&source, &target);
        let mut load: Load<'_> = load;
        load.operators = [Some(&source), Some(&target)];
        if case == "flume" {
            return Some(load.threads(
                flume::bounded(CAPACITY),
                |sender, message| link.send(|| sender.send(Message(message))).unwrap(),
                |receiver| link.recv(|| receiver.recv()).unwrap().0,
            ));
        }
        channels!(
            case,
            load,
            {},
            {},
            [
                link.crossbeam(CAPACITY),
                link.crossbeam_unbounded(),
                link.std_mpsc(CAPACITY),
                link.std_mpsc_unbounded(),
                link.tokio_mpsc(CAPACITY),
                link.tokio_mpsc_unbounded(),
            ]
        )
        .or_else(|| load.polls(case, |task| task.in_operator(&source)))
    })
}

fn flowgauge_spans() -> Variant {
    let (run, steps) = (
        Run::builder("overhead")
            .record(false)
            .serve(false)
            .start()
            .unwrap(),
        SpanSteps::new(),
    );
    let subscriber = tracing_subscriber::registry().with(steps.layer());
    tracing::subscriber::set_global_default(subscriber).unwrap();
    steps.attach(&run);
    Box::new(move |case, load| {
        let _keep = &run;
        load.polls(case, |task| {
            task.instrument(tracing::info_span!("task", operator = "source"))
        })
    })
}
