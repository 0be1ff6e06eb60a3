//! What the hooks put into a sample, on the manual clock.

mod pools;
mod progress;
mod rapid_polls;
mod refusals;
mod short_tasks;
mod suspension;
mod wakers;

use std::pin::Pin;
use std::task::{Context, Waker};
use std::time::Duration;

use flowgauge_proto::Sample;

use crate::switch::lock;
use crate::testing::ManualRun;
use crate::{FutureExt, Operator, Run};

const MILLI: u64 = 1_000_000;

/// A run whose operators are at the positions 0, 1 and 2.
fn start() -> (ManualRun, [Operator; 3]) {
    let run = ManualRun::start(Run::builder("samples")).unwrap();
    let operators = ["a", "b", "c"].map(|id| run.operator(id));
    (run, operators)
}

fn pass(run: &ManualRun, millis: u64) {
    run.advance(Duration::from_millis(millis));
}

fn sample(run: &ManualRun) -> Sample {
    run.tick();
    lock(&run.owner.manual).as_ref().unwrap().last_sample()
}

type Task<'a> = Pin<Box<dyn Future<Output = ()> + 'a>>;

/// A task of `operator` that has been polled once.
fn spawn<'a>(operator: &Operator, future: impl Future<Output = ()> + 'a) -> Task<'a> {
    let mut task: Task<'a> = Box::pin(future.in_operator(operator));
    poll(&mut task);
    task
}

/// Runs a task of `operator` that needs only one poll.
fn finish(operator: &Operator, future: impl Future<Output = ()>) {
    drop(spawn(operator, future));
}

fn poll(task: &mut Task<'_>) {
    let _ = task.as_mut().poll(&mut Context::from_waker(Waker::noop()));
}

fn on_thread(work: impl FnOnce() + Send) {
    std::thread::scope(|scope| scope.spawn(work).join().unwrap());
}

fn runtime() -> tokio::runtime::Runtime {
    let mut builder = tokio::runtime::Builder::new_current_thread();
    builder.enable_time().build().unwrap()
}
