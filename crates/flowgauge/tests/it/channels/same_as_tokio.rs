//! Random operations give the same results, and the same wakes, on tokio's channels as on ours.
//!
//! Sends and reservations stay pending from one operation to the next, and are polled or cancelled
//! in any order, so the order in which they get room is compared too.

use std::pin::{Pin, pin};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::task::{Context, Poll, Wake, Waker};

use futures_core::Stream;
use proptest::prelude::*;

use super::{Pipe, seeded};

#[derive(Default)]
struct Wakes(AtomicU64);

impl Wake for Wakes {
    fn wake(self: Arc<Self>) {
        self.0.fetch_add(1, Ordering::Relaxed);
    }
}

/// Gives how many messages it has sent.
type Sending = Pin<Box<dyn Future<Output = Option<u64>>>>;

/// Each operation's result, and what the link must show after all of them.
#[derive(Debug, Default, PartialEq)]
struct Trace {
    results: Vec<String>,
    sent: u64,
    taken: u64,
}

impl Trace {
    fn note(&mut self, result: impl std::fmt::Debug) {
        self.results.push(format!("{result:?}"));
    }

    fn take(&mut self, poll: Poll<Option<usize>>) {
        self.taken += u64::from(matches!(poll, Poll::Ready(Some(_))));
        self.note(poll);
    }

    #[allow(unused_variables, reason = "there is no status while off")]
    fn check(&self, pipe: &Pipe) {
        #[cfg(feature = "testing")]
        assert_eq!(
            pipe.counts(["messages", "discarded"]),
            [self.sent, self.sent - self.taken]
        );
    }
}

/// Stays pending for one poll, so that a permit is held across other operations.
async fn linger() {
    let mut has_waited = false;
    std::future::poll_fn(|_| match std::mem::replace(&mut has_waited, true) {
        true => Poll::Ready(()),
        false => Poll::Pending,
    })
    .await;
}

/// One of the ways to send on a bounded channel.
macro_rules! bounded_send {
    ($sender:ident, $way:ident, $message:ident) => {
        match $way {
            0 | 1 => $sender.send($message).await.ok().map(|()| 1),
            2 => $sender.try_send($message).ok().map(|()| 1),
            3 | 4 => {
                let permit = if $way == 3 {
                    $sender.reserve().await.ok()?
                } else {
                    $sender.try_reserve().ok()?
                };
                linger().await;
                permit.send($message);
                Some(1)
            }
            5 | 6 => {
                let mut permits = match $way {
                    5 => $sender.reserve_many(2).await.ok()?,
                    _ => $sender.try_reserve_many(2).ok()?,
                };
                linger().await;
                permits.next()?.send($message);
                (permits.len() == 1).then_some(1)
            }
            7 => {
                let permit = $sender.reserve_owned().await.ok()?;
                linger().await;
                (permit.send($message).max_capacity() > 0).then_some(1)
            }
            _ => {
                let permit = $sender.try_reserve_owned().ok()?;
                linger().await;
                permit.release().try_send($message).ok().map(|()| 1)
            }
        }
    };
}

macro_rules! unbounded_send {
    ($sender:ident, $way:ident, $message:ident) => {
        $sender.send($message + usize::from($way)).ok().map(|()| 1)
    };
}

/// `$next` is the receiver's `poll_recv`, or its `poll_next` if it is a stream.
macro_rules! trace {
    ($channel:expr, $send:ident, $next:expr, $operations:expr) => {{
        let (sender, receiver) = $channel;
        let (weak, mut senders, mut receiver) = (sender.downgrade(), vec![sender], Some(receiver));
        let (mut trace, mut pending, mut buffer) =
            (Trace::default(), Vec::<Sending>::new(), Vec::new());
        let wakes = Arc::new(Wakes::default());
        let waker = Waker::from(Arc::clone(&wakes));
        let context = &mut Context::from_waker(&waker);
        for (message, &(operation, which)) in $operations.iter().enumerate() {
            let mut to_poll = None;
            match (operation, senders.last(), &mut receiver) {
                (way @ 0..=8, Some(sender), _) => {
                    let sender = sender.clone();
                    to_poll = Some(pending.len());
                    pending.push(Box::pin(async move { $send!(sender, way, message) }));
                }
                (9..=14, ..) => to_poll = which.checked_rem(pending.len()),
                (15, ..) if which < pending.len() => drop(pending.remove(which)),
                (16 | 17, _, Some(receiver)) => trace.take(pin!(receiver.recv()).poll(context)),
                (18, _, Some(receiver)) => trace.take($next(Pin::new(receiver), context)),
                (19, _, Some(receiver)) => match receiver.try_recv() {
                    Ok(taken) => trace.take(Poll::Ready(Some(taken))),
                    Err(error) => trace.note(error),
                },
                (20, _, Some(receiver)) => {
                    trace.note(pin!(receiver.recv_many(&mut buffer, which)).poll(context))
                }
                (21, _, Some(receiver)) => {
                    trace.note(receiver.poll_recv_many(context, &mut buffer, which))
                }
                (22, _, Some(end)) => {
                    trace.note((
                        end.len(),
                        end.is_empty(),
                        end.is_closed(),
                        end.sender_strong_count(),
                        end.sender_weak_count(),
                    ));
                }
                (23, Some(end), _) => {
                    trace.note((
                        end.is_closed(),
                        end.strong_count(),
                        end.weak_count(),
                        pin!(end.closed()).poll(context),
                    ));
                }
                (24, ..) => senders.extend(weak.clone().upgrade()),
                (25, ..) => drop(senders.pop()),
                (26, _, Some(receiver)) if which == 0 => receiver.close(),
                (26, ..) if which == 1 => receiver = None,
                _ => {}
            }
            if let Some(index) = to_poll
                && let Poll::Ready(sent) = pending[index].as_mut().poll(context)
            {
                drop(pending.remove(index));
                trace.sent += sent.unwrap_or(0);
                trace.note(sent);
            }
            trace.note((
                senders.len(),
                weak.strong_count(),
                wakes.0.load(Ordering::Relaxed),
            ));
        }
        trace.taken += buffer.len() as u64;
        trace.note(buffer);
        trace
    }};
}

fn operations() -> impl Strategy<Value = Vec<(u8, usize)>> {
    prop::collection::vec((0..27_u8, 0..4_usize), 0..80)
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn bounded(capacity in 1..4_usize, operations in operations()) {
        let pipe = Pipe::new();
        let next = |end: Pin<&mut tokio::sync::mpsc::Receiver<_>>, context: &mut Context<'_>| end.get_mut().poll_recv(context);
        let expected = trace!(tokio::sync::mpsc::channel(capacity), bounded_send, next, operations);
        let ours = trace!(pipe.link().tokio_mpsc(capacity), bounded_send, Stream::poll_next, operations);
        prop_assert_eq!(&ours, &expected);
        expected.check(&pipe);
    }

    #[test]
    fn unbounded(operations in operations()) {
        let pipe = Pipe::new();
        let next = |end: Pin<&mut tokio::sync::mpsc::UnboundedReceiver<_>>, context: &mut Context<'_>| end.get_mut().poll_recv(context);
        let expected = trace!(tokio::sync::mpsc::unbounded_channel(), unbounded_send, next, operations);
        let ours = trace!(pipe.link().tokio_mpsc_unbounded(), unbounded_send, Stream::poll_next, operations);
        prop_assert_eq!(&ours, &expected);
        expected.check(&pipe);
    }
}
