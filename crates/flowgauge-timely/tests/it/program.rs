//! Runs a timely program beside the test, which reads its status.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};

use flowgauge::Run;
use flowgauge_timely::Computation;
use serde_json::Value;
use timely::communication::WorkerGuards;
use timely::dataflow::StreamVec;
use timely::dataflow::channels::pact::Pipeline;
use timely::dataflow::operators::Operator;
use timely::progress::Timestamp;
use timely::worker::Worker;

pub(crate) type Numbers<'scope, T = u64> = StreamVec<'scope, T, u64>;

/// Lets the test move the program from one stage to the next.
#[derive(Clone, Default)]
pub(crate) struct Stage {
    number: Arc<AtomicUsize>,
    threads: Arc<Mutex<Vec<Thread>>>,
}

impl Stage {
    pub(crate) fn is(&self, number: usize) -> bool {
        self.number.load(Ordering::SeqCst) <= number
    }

    /// Steps, and parks when there is nothing to do.
    pub(crate) fn idle_through(&self, number: usize, worker: &mut Worker) {
        worker.step_or_park_while(None, || self.is(number));
    }

    /// Holds the thread, wherever it is.
    pub(crate) fn block_through(&self, number: usize) {
        while self.is(number) {
            thread::park();
        }
    }

    fn set(&self, number: usize) {
        self.number.store(number, Ordering::SeqCst);
        self.threads.lock().unwrap().iter().for_each(Thread::unpark);
    }
}

pub(crate) struct Program {
    run: Run,
    stage: Stage,
    workers: Option<WorkerGuards<()>>,
}

impl Program {
    pub(crate) fn start(
        workers: usize,
        body: impl Fn(&mut Worker, &Computation, &Stage) + Send + Sync + 'static,
    ) -> Self {
        Self::boxed(workers, Box::new(body))
    }

    #[allow(
        clippy::type_complexity,
        reason = "one instance of `execute` keeps the build short"
    )]
    fn boxed(
        workers: usize,
        body: Box<dyn Fn(&mut Worker, &Computation, &Stage) + Send + Sync>,
    ) -> Self {
        let builder = Run::builder("test").serve(false).record(false);
        let run = builder
            .end_timeout(Duration::from_secs(60))
            .start()
            .unwrap();
        let (computation, stage) = (Computation::new(&run), Stage::default());
        let own_stage = stage.clone();
        let workers = timely::execute(timely::Config::process(workers), move |worker| {
            own_stage.threads.lock().unwrap().push(thread::current());
            body(worker, &computation, &own_stage);
        });
        Self {
            run,
            stage,
            workers: Some(workers.unwrap()),
        }
    }

    pub(crate) fn go_to(&self, stage: usize) {
        self.stage.set(stage);
    }

    /// The first status that `wanted` accepts.
    #[track_caller]
    pub(crate) fn until(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        until(|| self.run.status_json(), wanted)
    }

    /// The first status whose verdict is of this kind and has these words.
    #[track_caller]
    pub(crate) fn until_verdict(&self, kind: &str, words: &str) -> Value {
        self.until(|status| status["verdict"]["kind"] == kind && verdict(status).contains(words))
    }

    /// Lets the program run to its end, and returns the report.
    pub(crate) fn report(mut self) -> Value {
        self.stage.set(usize::MAX);
        let results = self.workers.take().unwrap().join();
        self.run.finish();
        let report: Value = serde_json::from_str(&self.run.status_json().unwrap()).unwrap();
        assert_eq!(
            report["run"]["state"],
            if results.iter().all(Result::is_ok) {
                "completed"
            } else {
                "failed"
            }
        );
        report
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.stage.set(usize::MAX);
        // A test that has failed does not wait for a program that may be stuck.
        std::mem::forget(self.workers.take());
    }
}

#[track_caller]
pub(crate) fn until(read: impl Fn() -> Option<String>, wanted: impl Fn(&Value) -> bool) -> Value {
    let deadline = Instant::now() + Duration::from_secs(60);
    loop {
        let status: Value = read()
            .and_then(|json| serde_json::from_str(&json).ok())
            .unwrap_or_default();
        if !status.is_null() && wanted(&status) {
            return status;
        }
        assert!(
            Instant::now() < deadline,
            "it never came. The last verdict is {}, of {status}",
            status["verdict"]
        );
        thread::sleep(Duration::from_millis(50));
    }
}

/// The report of a program that needs no stages, with every worker attached.
pub(crate) fn report_of(
    workers: usize,
    body: impl Fn(&mut Worker) + Send + Sync + 'static,
) -> Value {
    let program = Program::start(workers, move |worker, computation, _| {
        let _status = computation.attach(worker);
        body(worker);
    });
    program.report()
}

pub(crate) fn verdict(status: &Value) -> &str {
    status["verdict"]["text"].as_str().unwrap_or_default()
}

pub(crate) fn list<'a>(status: &'a Value, field: &str) -> &'a [Value] {
    status[field].as_array().map_or(&[], Vec::as_slice)
}

/// The first operator with this name, or null.
pub(crate) fn operator<'a>(status: &'a Value, name: &str) -> &'a Value {
    let found = list(status, "operators")
        .iter()
        .find(|operator| operator["name"] == name);
    found.unwrap_or(&Value::Null)
}

/// The first link into the operator with this name, or null.
pub(crate) fn link_into<'a>(status: &'a Value, name: &str) -> &'a Value {
    let target = &operator(status, name)["id"];
    list(status, "links")
        .iter()
        .find(|link| link["target"] == *target)
        .unwrap_or(&Value::Null)
}

/// An operator that passes its input on, and calls `work` for each message.
pub(crate) fn pass<'scope, T: Timestamp>(
    numbers: Numbers<'scope, T>,
    name: &str,
    work: impl FnMut() + 'static,
) -> Numbers<'scope, T> {
    fn boxed<'scope, T: Timestamp>(
        numbers: Numbers<'scope, T>,
        name: &str,
        mut work: Box<dyn FnMut()>,
    ) -> Numbers<'scope, T> {
        numbers.unary(Pipeline, name, |_, _| {
            move |input, output| {
                input.for_each(|time, data| {
                    work();
                    output.session(&time).give_container(data);
                });
            }
        })
    }
    boxed(numbers, name, Box::new(work))
}
