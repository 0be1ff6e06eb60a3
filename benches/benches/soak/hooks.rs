//! A small engine on one thread. It calls the hooks as fast as it can, and never blocks by itself.

use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use flowgauge::channel::crossbeam::{Receiver, Sender};
use flowgauge::{Activity, Combine, Credit, FutureExt, Gauge, Operator, Run, Size, Worker};
use flowgauge::{ReceiveProbe, SendProbe};

pub(crate) struct Scheduler {
    workers: [Worker; 2],
    channel: (Sender<u64>, Receiver<u64>),
    probes: (SendProbe, ReceiveProbe),
    gauge: Gauge,
    task: Pin<Box<dyn Future<Output = ()>>>,
    pub(crate) messages: u64,
}

impl Scheduler {
    /// Declares all that it needs. Dropping it ends all that.
    pub(crate) fn new(run: &Run) -> Self {
        let [make, check, poll]: [Operator; 3] =
            ["make", "check", "poll"].map(|id| run.operator(id));
        let yielding = std::future::poll_fn(|context| {
            context.waker().wake_by_ref();
            Poll::Pending
        });
        Self {
            workers: [make.worker(), check.worker()],
            channel: run.link(&make, &check).crossbeam(1),
            probes: run.link(&check, &poll).probes(Credit::messages(1)),
            gauge: check.gauge("messages", 0, Combine::Sum),
            task: Box::pin(yielding.in_operator(&poll)),
            messages: 0,
        }
    }

    /// Passes one message through two steps, a wait, a channel, a pair of probes, a gauge and a poll.
    pub(crate) fn turn(&mut self) {
        let ([maker, checker], (sent, taken)) = (&mut self.workers, &mut self.probes);
        let step = maker.step();
        self.channel.0.try_send(self.messages).unwrap();
        drop(step);

        let step = checker.step();
        assert_eq!(self.channel.1.try_recv(), Ok(self.messages));
        sent.sent(Size::RECORD);
        drop(step);

        let wait = checker.during(Activity::blocked_on(sent.id()));
        taken.taken(Size::RECORD);
        let _ = (self.task.as_mut()).poll(&mut Context::from_waker(Waker::noop()));
        drop(wait);
        self.messages += 1;
        self.gauge.set(self.messages);
    }
}
