//! A worker: a thread with a mailbox. One overloaded channel pauses all of it.

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;

use flowgauge::{Activity, current};

use crate::credit::{Inlet, Outlet};
use crate::message::{Batch, Message, size};

/// An operator's own code. It knows nothing of credit, or of flowgauge.
pub(crate) trait Logic: Send {
    fn process(&mut self, batch: Batch) -> Batch {
        batch
    }

    /// Called after the input has ended, until it gives `None`.
    fn produce(&mut self) -> Option<Batch> {
        None
    }
}

pub(crate) struct Worker {
    pub(crate) logic: Box<dyn Logic>,
    pub(crate) mailbox: Receiver<Message>,
    pub(crate) inlets: Vec<Inlet>,
    pub(crate) outlets: Vec<Outlet>,
    pub(crate) queue: VecDeque<(usize, Batch)>,
    pub(crate) ended_inlets: usize,
}

impl Worker {
    pub(crate) fn run(mut self) {
        loop {
            while let Ok(message) = self.mailbox.try_recv() {
                self.handle(message);
            }
            let overloaded: Vec<_> = self.outlets.iter().filter_map(Outlet::overloaded).collect();
            if !overloaded.is_empty() {
                self.wait(Activity::blocked_on_several(&overloaded));
            } else if let Some((inlet, batch)) = self.queue.pop_front() {
                let _step = current::step();
                self.inlets[inlet].taken(&batch);
                current::input(0, size(&batch));
                let output = self.logic.process(batch);
                self.emit(output);
            } else if self.ended_inlets < self.inlets.len() {
                self.wait(Activity::STARVED);
            } else {
                let _step = current::step();
                let Some(output) = self.logic.produce() else {
                    break;
                };
                self.emit(output);
            }
        }
        self.outlets.into_iter().for_each(Outlet::close);
    }

    fn wait(&mut self, activity: Activity<'_>) {
        let waiting = current::during(activity);
        let message = self
            .mailbox
            .recv()
            .expect("what a worker waits for is still there");
        drop(waiting);
        self.handle(message);
    }

    fn handle(&mut self, message: Message) {
        let _control = current::during(Activity::CONTROL);
        match message {
            Message::Data { inlet, batch } => {
                self.inlets[inlet].arrived(&batch);
                self.queue.push_back((inlet, batch));
            }
            Message::End => self.ended_inlets += 1,
            Message::Ack {
                outlet,
                bytes,
                queued,
            } => self.outlets[outlet].acknowledged(bytes, queued),
        }
    }

    /// Sends each row to the worker that owns its key.
    fn emit(&mut self, batch: Batch) {
        current::output(0, size(&batch));
        let targets = self.outlets.len() as u64;
        for (target, outlet) in (0..).zip(&mut self.outlets) {
            let rows: Vec<_> = batch
                .0
                .iter()
                .filter(|row| row.key % targets == target)
                .copied()
                .collect();
            for rows in rows.chunks(Batch::MOST_ROWS) {
                outlet.send(Batch(rows.to_vec()));
            }
        }
    }
}
