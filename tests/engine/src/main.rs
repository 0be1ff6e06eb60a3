//! A small engine with a credit scheme and an event bus of its own, and flowgauge behind its
//! `status` feature. The code is the same whether that is on or off, and so is what goes to stdout.
//!
//! ```text
//! cargo run -p flowgauge-example-engine                      the result alone
//! cargo run -p flowgauge-example-engine --features status    and status events on stderr
//! ```

mod bus;
mod credit;
mod message;
mod operators;
mod worker;

use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, mpsc};
use std::thread;

use flowgauge::{Credit, Operator, OperatorSpec, Run};

use crate::bus::{Event, EventBus};
use crate::credit::{Inlet, MAXIMUM_BYTES, Outlet};
use crate::message::Message;
use crate::operators::{CountByLastDigit, Numbers, Primes};
use crate::worker::{Logic, Worker};

const LIMIT: u64 = 1_000_000;

/// An operator's workers, each with the way into its mailbox.
struct Stage {
    operator: Operator,
    workers: Vec<(Worker, mpsc::Sender<Message>)>,
}

impl Stage {
    fn new<L: Logic + 'static>(operator: Operator, logics: impl IntoIterator<Item = L>) -> Self {
        let worker = |logic| {
            let (address, mailbox) = mpsc::channel();
            let (inlets, outlets, queue) = (Vec::new(), Vec::new(), VecDeque::new());
            (
                Worker {
                    logic: Box::new(logic),
                    mailbox,
                    inlets,
                    outlets,
                    queue,
                    ended_inlets: 0,
                },
                address,
            )
        };
        Self {
            operator,
            workers: logics.into_iter().map(worker).collect(),
        }
    }

    /// Gives each of its workers a channel to each worker of `target`.
    fn connect(&mut self, target: &mut Stage, run: &Run) {
        let link = run.link(&self.operator, &target.operator);
        for (from, (sender, sender_address)) in (0..).zip(&mut self.workers) {
            for (to, (receiver, receiver_address)) in (0..).zip(&mut target.workers) {
                let probes = link
                    .clone()
                    .between(from, to)
                    .probes(Credit::bytes(MAXIMUM_BYTES).acknowledged());
                let (outlet, inlet) = (sender.outlets.len(), receiver.inlets.len());
                sender
                    .outlets
                    .push(Outlet::new(receiver_address.clone(), inlet, probes.0));
                receiver
                    .inlets
                    .push(Inlet::new(sender_address.clone(), outlet, probes.1));
            }
        }
    }
}

fn main() -> Result<(), flowgauge::Error> {
    let bus = EventBus::default();
    bus.subscribe(|event| match event {
        Event::Result(row) => println!("{row}"),
        Event::Status(json) => eprintln!("{json}"),
    });
    let run = Run::builder("primes").bus(Arc::new(bus.clone())).start()?;

    let mut numbers = Stage::new(
        run.operator("numbers"),
        [0..LIMIT / 2, LIMIT / 2..LIMIT].map(Numbers),
    );
    let mut primes = Stage::new(
        run.operator(OperatorSpec::new("primes").kind("filter")),
        [Primes, Primes],
    );
    let count = run.operator(
        OperatorSpec::new("count")
            .kind("aggregate")
            .parallelizable(false),
    );
    let mut count = Stage::new(
        count,
        [CountByLastDigit {
            counts: BTreeMap::new(),
            bus,
        }],
    );
    numbers.connect(&mut primes, &run);
    primes.connect(&mut count, &run);

    thread::scope(|threads| {
        for stage in [count, primes, numbers] {
            for (index, (worker, _)) in (0..).zip(stage.workers) {
                let hooks = stage.operator.worker_at(index);
                threads.spawn(move || {
                    let _entered = hooks.enter();
                    worker.run();
                });
            }
        }
    });
    run.finish();
    Ok(())
}
