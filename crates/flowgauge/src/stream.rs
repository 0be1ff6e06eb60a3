//! Streams as workers.

use std::pin::Pin;
use std::task::{Context, Poll};

use futures_core::Stream;

use crate::Operator;
#[cfg(feature = "enabled")]
use crate::{
    Link, Size, current,
    hooks::{stack, task::TaskProbe, waker::DropBegin},
    wait::TaskWait,
};
#[cfg(feature = "enabled")]
use flowgauge_probe::{ActivityKind, PackedActivity, Side};

impl Operator {
    /// Runs `stream` as a new worker of this operator. It needs the feature `stream`.
    ///
    /// Each poll is a step, and each item is a record. The worker that polls the stream, which may be
    /// another such stream, gets a link from this operator. From an item to the next poll, the stream is
    /// blocked on that link. It ends as completed when it is exhausted or dropped.
    pub fn stream<S: Stream>(&self, stream: S) -> impl Stream<Item = S::Item> + use<S> {
        #[cfg(feature = "enabled")]
        let probe = TaskProbe::for_stream(self.task_worker().core.take());
        InOperator {
            #[cfg(feature = "enabled")]
            _drop_begin: probe.drop_begin(),
            stream,
            #[cfg(feature = "enabled")]
            probe,
            #[cfg(feature = "enabled")]
            output: Output {
                link: Link::new(self.run.clone(), self.core.position, None),
                wait: TaskWait::default(),
            },
        }
    }
}

struct InOperator<S> {
    // The fields are dropped in this order, which `DropBegin` relies on.
    #[cfg(feature = "enabled")]
    _drop_begin: DropBegin,
    stream: S,
    #[cfg(feature = "enabled")]
    probe: TaskProbe,
    #[cfg(feature = "enabled")]
    output: Output,
}

/// The way from a stream to the worker that polls it.
#[cfg(feature = "enabled")]
struct Output {
    /// It has no target while no worker of another operator polls the stream.
    link: Link,
    wait: TaskWait,
}

#[cfg(feature = "enabled")]
impl Output {
    fn poll<T>(
        &mut self,
        probe: &mut TaskProbe,
        context: &mut Context<'_>,
        poll: impl FnOnce(&mut Context<'_>) -> Poll<Option<T>>,
    ) -> Poll<Option<T>> {
        self.follow_consumer();
        let (sender, receiver) = (self.link.end(Side::Sender), self.link.end(Side::Receiver));
        let starved = receiver.waitable().map(|end| end.block());
        let result = probe.poll_next(context, poll, || match sender.waitable() {
            Some(end) => {
                sender.pass_sent(());
                end.activity().packed
            }
            None => {
                current::output(0, Size::RECORD);
                PackedActivity::plain(ActivityKind::Blocked)
            }
        });
        drop(starved);
        self.wait.end();
        match (&result, receiver.waitable()) {
            (Poll::Ready(Some(_)), _) => receiver.pass(()),
            (Poll::Pending, Some(end)) => end.pend(&mut self.wait),
            _ => {}
        }
        result
    }

    fn follow_consumer(&mut self) {
        let (run, ends) = (&self.link.run, self.link.key.link);
        let consumer = stack::with_current(|core| core.operator_id()?.position_in(run.tag));
        let target = consumer
            .flatten()
            .filter(|&target| Some(target) != ends.source);
        if target != ends.target {
            self.link = Link::new(run.clone(), ends.source, target);
        }
    }
}

impl<S: Stream> Stream for InOperator<S> {
    type Item = S::Item;

    #[inline]
    #[allow(unsafe_code)]
    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<S::Item>> {
        // SAFETY: as in `InWorker`.
        let this = unsafe { self.get_unchecked_mut() };
        // SAFETY: as in `InWorker`.
        let stream = unsafe { Pin::new_unchecked(&mut this.stream) };
        on!({
            this.output.poll(&mut this.probe, context, |context| stream.poll_next(context))
        } else {
            stream.poll_next(context)
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.stream.size_hint()
    }
}
