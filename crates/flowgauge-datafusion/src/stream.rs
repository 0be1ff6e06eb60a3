//! The stream of one partition of one node.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::common::Result;
use datafusion::execution::{RecordBatchStream, SendableRecordBatchStream};
use flowgauge::{ChannelId, Credit, ReceiveProbe, SendProbe, Unit};
use futures_util::Stream;

use crate::execution::{End, Execution};
use crate::outline::Role;
use crate::partition::Doing;
use crate::size;
use crate::strand::{self, Answers, Call, Relayed, Strand};

/// A batch goes straight from a node to its reader, so a link has no maximum and no utilization.
pub(crate) const NO_QUEUE: Credit = Credit::unbounded(Unit::Messages);

/// Runs `execute`, which makes the stream of a node's partition, and observes that stream.
pub(crate) fn observe(
    execution: &Arc<Execution>,
    node: usize,
    partition: usize,
    execute: impl FnOnce() -> Result<SendableRecordBatchStream>,
) -> Result<SendableRecordBatchStream> {
    let channel = execution.link(node).map(|link| {
        let sender = execution.partition(node, partition).index();
        link.between(sender, reader_of(execution, node, partition))
            .probes(NO_QUEUE)
    });
    let mut probe = Probe {
        strand: Strand::stream(execution, node, partition),
        partition,
        channel,
        has_ended: false,
    };
    let mut step = Step::begin(&mut probe);
    let made = execute();
    match &made {
        Ok(_) => step.rest(),
        Err(error) => step.end(End::Error(error)),
    }
    drop(step);
    Ok(Box::pin(ObservedStream {
        probe,
        waker: Relayed::default(),
        inner: made?,
    }))
}

/// The index of the worker that will read a stream, if that is known.
fn reader_of(execution: &Arc<Execution>, node: usize, partition: usize) -> Option<u32> {
    let (parent, _) = execution.node(node).parent?;
    let reader = if matches!(
        execution.node(parent).role,
        Role::Repartition | Role::Gather
    ) {
        partition
    } else {
        let is_parent = |caller: &Arc<Strand>| {
            Arc::ptr_eq(caller.execution(), execution) && caller.node() == parent
        };
        strand::current().filter(is_parent)?.partition_index()
    };
    Some(execution.partition(parent, reader).index())
}

struct Probe {
    strand: Arc<Strand>,
    partition: usize,
    /// `None` for the caller, whose reads are the one stream that leads to no other operator.
    channel: Option<(SendProbe, ReceiveProbe)>,
    has_ended: bool,
}

impl Probe {
    fn output(&self) -> Option<ChannelId> {
        self.channel.as_ref().map(|(sender, _)| sender.id())
    }

    fn count(&mut self, batch: &RecordBatch) {
        if let Some((sender, receiver)) = &mut self.channel {
            let size = size::of(batch);
            sender.sent(size);
            receiver.taken(size);
            self.strand
                .execution()
                .partition(self.strand.node(), self.partition)
                .output(size);
        }
    }

    fn end(&mut self, end: End<'_>) {
        self.has_ended = true;
        if self.strand.end(end, self.output()) && self.channel.take().is_none() {
            self.strand.execution().close_result(end);
        }
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        self.end(End::Dropped);
    }
}

/// One call of `execute` or `poll_next`. If it is dropped with nothing said, the call has panicked.
struct Step<'a> {
    probe: &'a mut Probe,
    call: Call,
    has_returned: bool,
}

impl<'a> Step<'a> {
    fn begin(probe: &'a mut Probe) -> Self {
        let call = Call::begin(&probe.strand, probe.output());
        Self {
            probe,
            call,
            has_returned: false,
        }
    }

    /// The next move is the reader's. What the caller does meanwhile has no probe.
    fn rest(&mut self) {
        self.has_returned = true;
        self.probe
            .strand
            .set(self.probe.output().map_or(Doing::Waiting, Doing::Unasked));
    }

    fn pend(&mut self) {
        self.has_returned = true;
        let Answers {
            pending,
            yielded,
            ready,
        } = self.call.answers();
        // tokio holds back the wake of a task that has used up its turn, which would look like a wait.
        let out_of_turn = pending.is_none() && !ready && !tokio::task::coop::has_budget_remaining();
        let (yielded, output) = (yielded || out_of_turn, self.probe.output());
        self.probe.strand.pend(match yielded {
            true => Doing::Runnable,
            false => pending.map_or(Doing::Waiting, Doing::Starved),
        });
        self.call.answer(|answers| {
            answers.pending = output;
            answers.yielded |= yielded;
        });
    }

    fn end(&mut self, end: End<'_>) {
        self.has_returned = true;
        self.probe.end(end);
    }
}

impl Drop for Step<'_> {
    fn drop(&mut self) {
        if !self.has_returned {
            self.probe.end(End::Panic);
        }
    }
}

struct ObservedStream {
    /// It is dropped before `inner`, whose streams then know if the query was cancelled.
    probe: Probe,
    waker: Relayed,
    inner: SendableRecordBatchStream,
}

impl Stream for ObservedStream {
    type Item = Result<RecordBatch>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let Self {
            probe,
            waker,
            inner,
        } = self.get_mut();
        if probe.has_ended {
            return inner.as_mut().poll_next(context);
        }
        let mut context = waker.context(&probe.strand, context);
        let mut step = Step::begin(probe);
        step.call.polls(&step.probe.strand);
        let poll = inner.as_mut().poll_next(&mut context);
        match &poll {
            Poll::Pending => step.pend(),
            Poll::Ready(Some(Ok(batch))) => {
                step.probe.count(batch);
                step.call.answer(|answers| answers.ready = true);
                step.rest();
            }
            Poll::Ready(Some(Err(error))) => step.end(End::Error(error)),
            Poll::Ready(None) => step.end(End::Drained),
        }
        poll
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.inner.size_hint()
    }
}

impl RecordBatchStream for ObservedStream {
    fn schema(&self) -> SchemaRef {
        self.inner.schema()
    }
}
