//! What must be as it is with the real channels, on and off.

use std::cell::Cell;
use std::panic::{AssertUnwindSafe, RefUnwindSafe, UnwindSafe, catch_unwind};
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use flowgauge::FutureExt;
use flowgauge::channel::{crossbeam, std_mpsc, tokio_mpsc};

use super::flavours::{FLAVOURS, Refusal};
use super::{Pipe, runtime};

#[test]
fn capacity_is_exact_through_a_clone_too() {
    for flavour in FLAVOURS {
        let (sender, _receiver) = flavour.open(&Pipe::new(), Some(1));
        assert_eq!(sender.attempt(1), Ok(()));
        assert_eq!(sender.attempt(2), Err(Refusal::Full));
        assert_eq!(sender.another().attempt(3), Err(Refusal::Full));
    }
}

/// How many of a task's 100,000 sends have been made when a sibling task first runs.
fn sends_before_sibling<F>(task: impl FnOnce(Arc<AtomicU64>) -> F) -> u64
where
    F: Future<Output = ()> + Send + 'static,
{
    let sends = Arc::new(AtomicU64::new(0));
    runtime().block_on(async {
        tokio::spawn(task(Arc::clone(&sends)));
        tokio::spawn(async move { sends.load(Ordering::Relaxed) })
            .await
            .unwrap()
    })
}

#[test]
fn a_sibling_task_runs_after_as_many_sends_as_without_flowgauge() {
    macro_rules! flood {
        ($sender:expr, $sends:expr) => {
            async move {
                for _ in 0..100_000 {
                    $sender.send(()).await.unwrap();
                    $sends.fetch_add(1, Ordering::Relaxed);
                }
            }
        };
    }
    let pipe = Pipe::new();
    let (bare, _receiver) = tokio::sync::mpsc::channel(100_000);
    let (sender, _receiver) = pipe.link().tokio_mpsc(100_000);
    let expected = sends_before_sibling(|sends| flood!(bare, sends));
    assert!(expected < 1000);
    let ours = sends_before_sibling(|sends| flood!(sender, sends).in_operator(&pipe.source));
    assert_eq!(ours, expected);
}

/// How many operations a lone task has made at the end of each of its polls. It fills the channel,
/// by sends and permits in turn, and then empties it.
macro_rules! progress_by_poll {
    ($channel:expr, $wrap:expr) => {{
        let (sender, mut receiver) = $channel;
        let (operations, mut progress) = (Cell::new(0), Vec::new());
        let mut task = pin!($wrap(async {
            for _ in 0..3 {
                for message in 0..sender.max_capacity() {
                    match message % 2 {
                        0 => sender.send(()).await.unwrap(),
                        _ => sender.reserve().await.unwrap().send(()),
                    }
                    operations.update(|count| count + 1);
                }
                tokio::select! {
                    biased;
                    _ = sender.send(()) => unreachable!("it is full"),
                    () = async {} => {}
                }
                while !receiver.is_empty() {
                    receiver.recv().await;
                    operations.update(|count| count + 1);
                }
            }
        }));
        runtime().block_on(std::future::poll_fn(|context| {
            let poll = task.as_mut().poll(context);
            progress.push(operations.get());
            poll
        }));
        progress
    }};
}

#[test]
fn a_task_yields_where_it_does_without_flowgauge() {
    for capacity in [63, 64, 127, 128, 129, 300] {
        let pipe = Pipe::new();
        let expected =
            progress_by_poll!(tokio::sync::mpsc::channel(capacity), std::convert::identity);
        let as_worker = |task| FutureExt::in_operator(task, &pipe.source);
        assert!(expected.len() > 2);
        assert_eq!(
            progress_by_poll!(pipe.link().tokio_mpsc(capacity), as_worker),
            expected
        );
    }
}

#[test]
fn blocking_in_a_task_panics_though_it_need_not_wait() {
    let pipe = Pipe::new();
    let (sender, mut receiver) = pipe.link().tokio_mpsc(8);
    sender.blocking_send(1).unwrap();
    runtime().block_on(async {
        assert!(catch_unwind(|| sender.blocking_send(2)).is_err());
        assert!(catch_unwind(AssertUnwindSafe(|| receiver.blocking_recv())).is_err());
        let sending = tokio::task::spawn_blocking(move || sender.blocking_send(3));
        sending.await.unwrap().unwrap();
    });
    assert_eq!(
        [(); 3].map(|()| receiver.blocking_recv()),
        [Some(1), Some(3), None]
    );
}

#[test]
fn iterators_end_as_the_real_ones_do() {
    macro_rules! check {
        ($channel:expr) => {
            let (sender, receiver) = $channel;
            (0..2).for_each(|message| sender.send(message).unwrap());
            assert!(receiver.try_iter().eq(0..2));
            (2..6).for_each(|message| sender.send(message).unwrap());
            drop(sender);
            assert_eq!(
                (receiver.iter().next(), (&receiver).into_iter().next()),
                (Some(2), Some(3))
            );
            assert!(receiver.into_iter().eq(4..6));
        };
    }
    check!(Pipe::new().link().crossbeam(4));
    check!(Pipe::new().link().std_mpsc_unbounded());
}

/// It is checked by compiling.
#[allow(dead_code)]
fn handles_have_the_real_ones_traits(
    sender: tokio_mpsc::Sender<Cell<u8>>,
    mut receiver: tokio_mpsc::Receiver<Cell<u8>>,
) {
    fn shared<T: Send + Sync + Clone + Unpin + UnwindSafe + RefUnwindSafe + std::fmt::Debug>() {}
    fn single<T: Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + std::fmt::Debug>() {}
    fn sendable(_: impl Send) {}
    /// Is `Send` and nothing else.
    struct Message(Cell<&'static mut u8>);

    shared::<(crossbeam::Sender<Message>, crossbeam::Receiver<Message>)>();
    shared::<(std_mpsc::Sender<Message>, std_mpsc::SyncSender<Message>)>();
    shared::<(tokio_mpsc::Sender<Message>, tokio_mpsc::WeakSender<Message>)>();
    shared::<(
        tokio_mpsc::UnboundedSender<Message>,
        tokio_mpsc::WeakUnboundedSender<Message>,
    )>();
    single::<(
        tokio_mpsc::Receiver<Message>,
        tokio_mpsc::UnboundedReceiver<Message>,
    )>();
    single::<(
        tokio_mpsc::Permit<'_, Message>,
        tokio_mpsc::OwnedPermit<Message>,
    )>();
    sendable(None::<(std_mpsc::Receiver<Message>, crossbeam::Select<'_>)>);
    sendable((
        sender.send(Cell::new(0)),
        sender.reserve(),
        sender.reserve_many(1),
        sender.closed(),
    ));
    sendable(sender.send_timeout(Cell::new(0), std::time::Duration::ZERO));
    sendable(receiver.recv());
    sendable(receiver.recv_many(&mut Vec::new(), 1));
    sendable(sender.reserve_owned());
}

#[cfg(not(feature = "enabled"))]
#[test]
fn handles_are_no_larger_while_off() {
    use std::sync::mpsc;
    assert_eq!(
        size_of::<crossbeam::Receiver<u8>>(),
        size_of::<crossbeam_channel::Receiver<u8>>()
    );
    assert_eq!(
        size_of::<std_mpsc::SyncSender<u8>>(),
        size_of::<mpsc::SyncSender<u8>>()
    );
    assert_eq!(
        size_of::<tokio_mpsc::Receiver<u8>>(),
        size_of::<tokio::sync::mpsc::Receiver<u8>>()
    );
}
