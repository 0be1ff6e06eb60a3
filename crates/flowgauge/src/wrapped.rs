//! Calls around the sends and receives of a channel that the user keeps.

use std::pin::Pin;
use std::task::{Context, Poll};

use crate::meter::Meter;
use crate::wait::TaskWait;
use crate::{Activity, FutureExt, Link, current};
#[cfg(feature = "enabled")]
use crate::{
    hooks::{ChannelCore, wrapped::Call},
    wait::Waitable,
};
#[cfg(feature = "enabled")]
use flowgauge_probe::Side;

/// What a send or a receive returns, which says whether a message has passed.
///
/// `Ok`, `Some`, `true` and `()` mean that one has. If your channel returns the bare message, put it in
/// `Some`.
#[diagnostic::on_unimplemented(
    message = "flowgauge cannot tell from a `{Self}` whether a message has passed",
    note = "return a `Result`, an `Option`, a `bool` or `()`, as in `|| Some(queue.pop())`"
)]
pub trait Outcome {
    /// Whether a message has passed.
    fn has_passed(&self) -> bool;
}

impl<T, E> Outcome for Result<T, E> {
    fn has_passed(&self) -> bool {
        self.is_ok()
    }
}

impl<T> Outcome for Option<T> {
    fn has_passed(&self) -> bool {
        self.is_some()
    }
}

impl Outcome for bool {
    fn has_passed(&self) -> bool {
        *self
    }
}

impl Outcome for () {
    fn has_passed(&self) -> bool {
        true
    }
}

impl Link {
    /// Makes `send`, a blocking send on any channel, and counts its message and its wait on this link.
    ///
    /// Any thread may call it. All links with the same source, target and port share their counts, so
    /// the receiver can make a link of its own. The backlog is known once both ends are wrapped.
    ///
    /// ```
    /// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
    /// let link = run.link(&run.operator("read"), &run.operator("parse"));
    /// let (sender, receiver) = std::sync::mpsc::sync_channel(16);
    /// link.send(|| sender.send("a line"))?;
    /// assert_eq!(link.recv(|| receiver.recv())?, "a line");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn send<R: Outcome>(&self, send: impl FnOnce() -> R) -> R {
        on!({ call(self.end(Side::Sender), send) } else { send() })
    }

    /// The same as [`send`](Self::send), for a blocking receive.
    #[inline]
    pub fn recv<R: Outcome>(&self, receive: impl FnOnce() -> R) -> R {
        on!({ call(self.end(Side::Receiver), receive) } else { receive() })
    }

    /// Puts [`recv`](Self::recv) around each step of a receiver's iterator.
    pub fn iter<I: IntoIterator>(&self, receiver: I) -> impl Iterator<Item = I::Item> + use<I> {
        let (link, mut messages) = (self.clone(), receiver.into_iter());
        std::iter::from_fn(move || link.recv(|| messages.next()))
    }

    /// The same as [`send`](Self::send), for a future that sends.
    pub fn send_async<F: Future<Output: Outcome>>(
        &self,
        send: F,
    ) -> impl Future<Output = F::Output> {
        Passing::new(on!({ self.end(Side::Sender) } else { &NO_METER }), send)
    }

    /// The same as [`send`](Self::send), for a future that receives. It is cancel safe if `receive` is.
    pub fn recv_async<F: Future<Output: Outcome>>(
        &self,
        receive: F,
    ) -> impl Future<Output = F::Output> {
        Passing::new(
            on!({ self.end(Side::Receiver) } else { &NO_METER }),
            receive,
        )
    }

    /// Makes `wait`, a blocking wait for the reply to a request that was sent on this link.
    ///
    /// The worker awaits the link's target meanwhile. Workers that wait for each other's replies are a
    /// deadlock.
    ///
    /// ```
    /// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
    /// # use std::sync::mpsc::{Sender, channel};
    /// # let (requests, inbox) = channel::<Sender<u32>>();
    /// # std::thread::spawn(move || inbox.recv().unwrap().send(7));
    /// let calls = run.link(&run.operator("client"), &run.operator("server"));
    /// let (reply_to, reply) = channel();
    /// calls.send(|| requests.send(reply_to))?;
    /// assert_eq!(calls.reply(|| reply.recv())?, 7);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn reply<R>(&self, wait: impl FnOnce() -> R) -> R {
        let _waiting = current::during(self.awaiting_reply());
        wait()
    }

    /// The same as [`reply`](Self::reply), for a future such as a oneshot's receiver.
    pub fn reply_async<F: Future>(&self, reply: F) -> impl Future<Output = F::Output> + use<F> {
        reply.waits_as(self.awaiting_reply())
    }

    fn awaiting_reply(&self) -> Activity<'static> {
        on!({
            let opened = self.ends.iter().find_map(|end| end.get()?.waitable());
            let id = opened.map(|end| end.channel.id).or_else(|| self.run.channel_for_replies(self.key));
            id.map_or(Activity::AWAITING, Activity::reply_on)
        } else {
            Activity::AWAITING
        })
    }

    #[cfg(feature = "enabled")]
    #[inline]
    pub(crate) fn end(&self, side: Side) -> &Meter<()> {
        self.ends[side as usize].get_or_init(|| {
            let wrapped = self.run.wrapped_channel(self.key, Some(side));
            Box::new(wrapped.map_or(Meter::none(), |wrapped| {
                Meter::of(Waitable {
                    channel: ChannelCore::wrap(&self.run, wrapped.id, wrapped.key),
                    side,
                    requests: wrapped.requests,
                })
            }))
        })
    }
}

#[cfg(not(feature = "enabled"))]
static NO_METER: Meter<()> = Meter::none();

#[cfg(feature = "enabled")]
#[inline]
fn call<R: Outcome>(meter: &Meter<()>, call: impl FnOnce() -> R) -> R {
    let end = meter.waitable();
    let open = end.map(|end| Call::begin(&end.channel, end.side, end.activity()));
    let outcome = call();
    drop(open);
    if outcome.has_passed() {
        meter.count(meter.weigh(&()));
    }
    outcome
}

/// A future that sends or receives one message.
struct Passing<'a, F> {
    future: F,
    #[cfg(feature = "enabled")]
    meter: &'a Meter<()>,
    wait: TaskWait,
    borrow: std::marker::PhantomData<&'a Link>,
}

impl<'a, F> Passing<'a, F> {
    fn new(meter: &'a Meter<()>, future: F) -> Self {
        Self {
            future,
            #[cfg(feature = "enabled")]
            meter,
            wait: TaskWait::default(),
            borrow: std::marker::PhantomData,
        }
    }
}

impl<F: Future<Output: Outcome>> Future for Passing<'_, F> {
    type Output = F::Output;

    #[inline]
    #[allow(unsafe_code)]
    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<F::Output> {
        // SAFETY: as in `InWorker`.
        let this = unsafe { self.get_unchecked_mut() };
        // SAFETY: as in `InWorker`.
        let poll = unsafe { Pin::new_unchecked(&mut this.future) }.poll(context);
        on!({
            // A future that has used up tokio's budget is pending whether or not the channel is ready.
            #[cfg(feature = "tokio")]
            if poll.is_pending() && crate::hooks::task::yields_for_budget(context) {
                this.wait.report(Activity::RUNNABLE);
                return poll;
            }
            match (&poll, this.meter.waitable()) {
                (Poll::Pending, Some(end)) => end.pend(&mut this.wait),
                (Poll::Ready(outcome), _) => {
                    this.wait.end();
                    if outcome.has_passed() {
                        this.meter.count(this.meter.weigh(&()));
                    }
                }
                (Poll::Pending, None) => {}
            }
        });
        poll
    }
}
