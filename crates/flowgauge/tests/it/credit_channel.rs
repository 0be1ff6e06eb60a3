//! The credit channel as a channel. These run both on and off.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use flowgauge::credit::{
    Receiver, RecvError, RecvTimeoutError, SendError, Sender, TryRecvError, TrySendError,
};
use flowgauge::{Run, Size};

fn channel<T>(bytes: u64) -> (Sender<T>, Receiver<T>) {
    let run = Run::builder("credit")
        .serve(false)
        .record(false)
        .start()
        .unwrap();
    run.link(&run.operator("up"), &run.operator("down"))
        .credit_channel(bytes)
}

#[derive(Default)]
struct Task(AtomicUsize);

impl Wake for Task {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

impl Task {
    fn poll<F: Future>(self: &Arc<Self>, future: Pin<&mut F>) -> Poll<F::Output> {
        future.poll(&mut Context::from_waker(&Waker::from(Arc::clone(self))))
    }

    fn wakes(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }
}

#[test]
fn the_budget_holds_through_a_clone_and_comes_back_with_a_take() {
    let (sender, receiver) = channel(10);
    sender.try_send('a', Size::bytes(6)).unwrap();
    assert_eq!(
        sender.clone().try_send('b', Size::bytes(5)),
        Err(TrySendError::Full('b'))
    );
    sender.try_send('c', Size::bytes(4)).unwrap();
    assert_eq!(
        sender.try_send('d', Size::bytes(0)),
        Err(TrySendError::Full('d'))
    );
    assert_eq!(receiver.try_recv(), Ok('a'));
    sender.try_send('e', Size::bytes(6)).unwrap();
}

#[test]
fn a_message_larger_than_the_budget_goes_through_alone() {
    let (sender, receiver) = channel(10);
    sender.try_send(1, Size::bytes(u64::MAX)).unwrap();
    assert_eq!(
        sender.try_send(2, Size::bytes(1)),
        Err(TrySendError::Full(2))
    );
    assert_eq!(receiver.recv(), Ok(1));
    assert_eq!(
        receiver.recv_timeout(Duration::ZERO),
        Err(RecvTimeoutError::Timeout)
    );
}

#[test]
fn each_end_sees_the_other_leave() {
    let (sender, receiver) = channel(10);
    sender.send(1, Size::bytes(1)).unwrap();
    drop(sender);
    assert_eq!((receiver.recv(), receiver.recv()), (Ok(1), Err(RecvError)));
    assert_eq!(receiver.try_recv(), Err(TryRecvError::Disconnected));

    let (sender, receiver) = channel(1);
    let (queued, task) = (Arc::new(()), Arc::<Task>::default());
    sender.send(Arc::clone(&queued), Size::bytes(1)).unwrap();
    let mut waiting = pin!(sender.send_async(Arc::new(()), Size::bytes(1)));
    assert!(task.poll(waiting.as_mut()).is_pending());
    drop(receiver);
    assert_eq!((Arc::strong_count(&queued), task.wakes()), (1, 1));
    assert!(matches!(task.poll(waiting), Poll::Ready(Err(SendError(_)))));
}

#[test]
fn small_messages_do_not_overtake_a_large_one_until_it_is_cancelled() {
    let (sender, receiver) = channel(10);
    let (first, second) = (Arc::<Task>::default(), Arc::<Task>::default());
    sender.try_send("queued", Size::bytes(5)).unwrap();
    let mut large = Box::pin(sender.send_async("large", Size::bytes(9)));
    let mut small = pin!(sender.send_async("small", Size::bytes(1)));
    assert!(first.poll(large.as_mut()).is_pending() && second.poll(small.as_mut()).is_pending());
    assert_eq!(
        sender.try_send("late", Size::bytes(1)),
        Err(TrySendError::Full("late"))
    );
    drop(large);
    assert_eq!(
        (second.wakes(), second.poll(small)),
        (1, Poll::Ready(Ok(())))
    );
    assert_eq!(
        [
            receiver.try_recv(),
            receiver.try_recv(),
            receiver.try_recv()
        ],
        [Ok("queued"), Ok("small"), Err(TryRecvError::Empty)]
    );
}

#[test]
fn a_cancelled_receive_passes_its_wake_on() {
    let (sender, receiver) = channel(10);
    let (first, second) = (Arc::<Task>::default(), Arc::<Task>::default());
    let (mut cancelled, mut patient) =
        (Box::pin(receiver.recv_async()), pin!(receiver.recv_async()));
    assert!(
        first.poll(cancelled.as_mut()).is_pending() && second.poll(patient.as_mut()).is_pending()
    );
    sender.try_send(7, Size::bytes(1)).unwrap();
    assert_eq!((first.wakes(), second.wakes()), (1, 0));
    drop(cancelled);
    assert_eq!(
        (second.wakes(), second.poll(patient)),
        (1, Poll::Ready(Ok(7)))
    );
}

#[test]
fn threads_and_tasks_on_both_ends_lose_nothing_and_keep_each_senders_order() {
    const EACH: u64 = 2000;
    fn block_on<F: Future>(future: F) -> F::Output {
        tokio::runtime::Builder::new_current_thread()
            .build()
            .unwrap()
            .block_on(future)
    }
    let (sender, receiver) = channel(16);
    let mut taken: Vec<(u64, u64)> = std::thread::scope(|scope| {
        for id in 0..4 {
            let sender = sender.clone();
            scope.spawn(move || {
                let mut messages = (0..EACH).map(|number| ((id, number), Size::bytes(number % 20)));
                if id % 2 == 0 {
                    return messages
                        .try_for_each(|(message, size)| sender.send(message, size))
                        .unwrap();
                }
                block_on(async {
                    for (message, size) in messages {
                        sender.send_async(message, size).await.unwrap();
                    }
                });
            });
        }
        drop(sender);
        let blocking = scope.spawn(|| receiver.clone().collect::<Vec<_>>());
        let mut taken = Vec::new();
        block_on(async {
            while let Ok(message) = receiver.recv_async().await {
                taken.push(message);
            }
        });
        assert!((0..4).all(|id| taken.iter().filter(|message| message.0 == id).is_sorted()));
        taken.extend(blocking.join().unwrap());
        taken
    });
    taken.sort_unstable();
    assert!(
        taken
            .into_iter()
            .eq((0..4).flat_map(|id| (0..EACH).map(move |number| (id, number))))
    );
}
