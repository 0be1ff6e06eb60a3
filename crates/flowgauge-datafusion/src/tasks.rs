//! Charges the tasks that DataFusion spawns to the node that spawned them.

use std::any::Any;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Once};
use std::task::Poll;

use datafusion::common::runtime::{self, JoinSetTracer, JoinSetTracerError};
use futures_util::future::BoxFuture;

use crate::execution::End;
use crate::partition::PollState;
use crate::pollable::{self, Call, InputPolls, Pollable, RelayWaker};

type Output = Box<dyn Any + Send>;
type Block = Box<dyn FnOnce() -> Output + Send>;

static TRACED: AtomicBool = AtomicBool::new(false);

/// Takes the place of DataFusion's function of this name, for a program with a tracer of its own.
///
/// DataFusion has room for one tracer. This sets one that serves flowgauge and then calls `tracer`,
/// or `tracer` alone without flowgauge's `enabled` feature. Call it before the first query.
///
/// # Errors
///
/// DataFusion's own, if a tracer has been set already.
pub fn set_join_set_tracer(tracer: &'static dyn JoinSetTracer) -> Result<(), JoinSetTracerError> {
    if !flowgauge::ENABLED {
        return runtime::set_join_set_tracer(tracer);
    }
    runtime::set_join_set_tracer(Box::leak(Box::new(Tracer(Some(tracer)))))?;
    TRACED.store(true, Ordering::Relaxed);
    Ok(())
}

/// Sets the tracer, unless the host has set one.
pub(crate) fn install() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        TRACED.fetch_or(
            runtime::set_join_set_tracer(&Tracer(None)).is_ok(),
            Ordering::Relaxed,
        );
    });
}

pub(crate) fn are_traced() -> bool {
    TRACED.load(Ordering::Relaxed)
}

/// flowgauge's tracer, around the host's if there is one. DataFusion calls it on the spawning thread,
/// inside the node's poll.
struct Tracer(Option<&'static dyn JoinSetTracer>);

impl JoinSetTracer for Tracer {
    fn trace_future(&self, mut future: BoxFuture<'static, Output>) -> BoxFuture<'static, Output> {
        if let Some(task) = Task::spawned_here() {
            future = task.around_future(future);
        }
        match self.0 {
            Some(host) => host.trace_future(future),
            None => future,
        }
    }

    fn trace_block(&self, mut block: Block) -> Block {
        if let Some(task) = Task::spawned_here() {
            block = task.around_block(block);
        }
        match self.0 {
            Some(host) => host.trace_block(block),
            None => block,
        }
    }
}

/// A spawned task. Its errors and panics are recorded later, when they reach its node's stream.
struct Task(Arc<Pollable>);

impl Task {
    fn spawned_here() -> Option<Self> {
        Some(Self(pollable::current()?.spawn()))
    }

    fn around_future(self, mut future: BoxFuture<'static, Output>) -> BoxFuture<'static, Output> {
        let mut waker = RelayWaker::default();
        Box::pin(std::future::poll_fn(move |context| {
            let pollable = self.pollable();
            let call = Call::begin(pollable, None);
            let poll = future.as_mut().poll(&mut waker.context(pollable, context));
            match poll {
                Poll::Ready(_) => self.finish(),
                Poll::Pending => pollable.set_pending(match call.input_polls() {
                    InputPolls { yielded: true, .. } => PollState::Runnable,
                    InputPolls {
                        pending: Some(input),
                        ..
                    } => PollState::Starved(input),
                    InputPolls { ready: true, .. } => PollState::Sending,
                    _ => PollState::Waiting,
                }),
            }
            poll
        }))
    }

    fn around_block(self, block: Block) -> Block {
        Box::new(move || {
            let _call = Call::begin(self.pollable(), None);
            let output = block();
            self.finish();
            output
        })
    }

    fn pollable(&self) -> &Arc<Pollable> {
        &self.0
    }

    fn finish(&self) {
        self.0.end(End::Drained, None);
    }
}

impl Drop for Task {
    fn drop(&mut self) {
        self.0.end(End::Dropped, None);
    }
}
