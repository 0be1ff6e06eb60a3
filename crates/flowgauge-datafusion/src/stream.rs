//! The stream of one partition of one node.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::common::Result;
use datafusion::execution::{RecordBatchStream, SendableRecordBatchStream};
use flowgauge::{ChannelId, ReceiveProbe, SendProbe};
use futures_util::Stream;

use crate::execution::{End, Execution, NO_QUEUE};
use crate::graph::Role;
use crate::partition::PollState;
use crate::pollable::{self, Call, InputPolls, Pollable, RelayWaker};
use crate::size;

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
            .untimed()
            .probes(NO_QUEUE)
    });
    let mut probe = Probe {
        pollable: Pollable::stream(execution, node, partition),
        partition,
        channel,
        has_ended: false,
    };
    let mut step = Step::begin(&mut probe);
    let made = execute();
    match &made {
        Ok(_) => step.wait_for_reader(),
        Err(error) => step.end(End::Error(error)),
    }
    drop(step);
    Ok(Box::pin(ObservedStream {
        probe,
        waker: RelayWaker::default(),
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
        let is_parent = |caller: &Arc<Pollable>| {
            Arc::ptr_eq(caller.execution(), execution) && caller.node() == parent
        };
        pollable::current().filter(is_parent)?.partition_index()
    };
    Some(execution.partition(parent, reader).index())
}

struct Probe {
    pollable: Arc<Pollable>,
    partition: usize,
    /// `None` for the caller, which sends to no other operator.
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
            let (execution, node) = (self.pollable.execution(), self.pollable.node());
            execution.partition(node, self.partition).output(size);
            execution.count_rows(node, batch.num_rows());
        }
    }

    fn end(&mut self, end: End<'_>) {
        self.has_ended = true;
        if let End::Drained = end {
            self.pollable
                .execution()
                .count_drained(self.pollable.node());
        }
        if self.pollable.end(end, self.output()) && self.channel.take().is_none() {
            self.pollable.execution().close_result(end);
        }
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        self.end(End::Dropped);
    }
}

/// One call of `execute` or `poll_next`. If it is dropped before `has_returned` is set, the call has
/// panicked.
struct Step<'a> {
    probe: &'a mut Probe,
    call: Call,
    has_returned: bool,
}

impl<'a> Step<'a> {
    fn begin(probe: &'a mut Probe) -> Self {
        let call = Call::begin(&probe.pollable, probe.output());
        Self {
            probe,
            call,
            has_returned: false,
        }
    }

    /// The stream now waits to be polled again. The caller's own code is not observed, so the caller
    /// just waits.
    fn wait_for_reader(&mut self) {
        self.has_returned = true;
        self.probe.pollable.set(
            self.probe
                .output()
                .map_or(PollState::Waiting, PollState::Blocked),
        );
    }

    fn set_pending(&mut self) {
        self.has_returned = true;
        let InputPolls {
            pending,
            yielded,
            ready,
        } = self.call.input_polls();
        // tokio delays the wake of a task that has used up its budget. That is a yield, not a wait.
        let out_of_budget =
            pending.is_none() && !ready && !tokio::task::coop::has_budget_remaining();
        let (yielded, output) = (yielded || out_of_budget, self.probe.output());
        self.probe.pollable.set_pending(match yielded {
            true => PollState::Runnable,
            false => pending.map_or(PollState::Waiting, PollState::Starved),
        });
        self.call.tell_reader(|input_polls| {
            input_polls.pending = output;
            input_polls.yielded |= yielded;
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
    /// Dropped before `inner`, so that the streams inside `inner` know whether the query was cancelled.
    probe: Probe,
    waker: RelayWaker,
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
        let mut context = waker.context(&probe.pollable, context);
        let mut step = Step::begin(probe);
        step.call.polls(&step.probe.pollable);
        let poll = inner.as_mut().poll_next(&mut context);
        match &poll {
            Poll::Pending => step.set_pending(),
            Poll::Ready(Some(Ok(batch))) => {
                step.probe.count(batch);
                step.call
                    .tell_reader(|input_polls| input_polls.ready = true);
                step.wait_for_reader();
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
