//! Programs that only name their stages, and keep their own channels, pools and limits.

mod good_news;
mod helpers;
mod inferred;
mod installed;
mod latency;
mod named_waits;
mod partly_wrapped;
mod slots;
mod streams;
#[cfg(target_os = "linux")]
mod threads;
mod wrapped;

use std::cell::{Cell, RefCell};
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::task::{Context, Poll, Wake, Waker};
use std::time::Duration;

use flowgauge::testing::ManualRun;
use flowgauge::{FutureExt, Run};
use serde_json::Value;

fn start() -> ManualRun {
    ManualRun::start(Run::builder("partial")).unwrap()
}

fn millis(count: u64) -> Duration {
    Duration::from_millis(count)
}

fn operator<'a>(status: &'a Value, id: &str) -> &'a Value {
    let mut operators = status["operators"].as_array().unwrap().iter();
    operators.find(|row| row["id"] == id).unwrap()
}

fn text(status: &Value) -> &str {
    status["verdict"]["text"].as_str().unwrap()
}

#[track_caller]
fn assert_near(value: &Value, expected: f64) {
    let near = value
        .as_f64()
        .is_some_and(|value| (value - expected).abs() <= 0.03 * expected.max(1.0));
    assert!(near, "{value} is not about {expected}");
}

#[track_caller]
fn assert_blames(status: &Value, id: &str) {
    let verdict = &status["verdict"];
    assert!(
        verdict["kind"] == "bottleneck" && verdict["operators"] == serde_json::json!([id]),
        "{verdict}"
    );
}

/// When it is due, and whom it wakes.
type Timer = (u64, Waker);

/// Timers on the manual clock, in whole milliseconds.
#[derive(Clone, Default)]
struct Timers(Rc<(Cell<u64>, RefCell<Vec<Timer>>)>);

impl Timers {
    /// The time runs from the first poll.
    fn sleep(&self, millis: u64) -> impl Future<Output = ()> + use<> {
        let (timers, mut due) = (self.0.clone(), None);
        std::future::poll_fn(move |context| {
            let (now, waiting) = &*timers;
            let due = *due.get_or_insert(now.get() + millis);
            if now.get() >= due {
                return Poll::Ready(());
            }
            waiting.borrow_mut().push((due, context.waker().clone()));
            Poll::Pending
        })
    }

    fn tick(&self) {
        let (now, waiting) = &*self.0;
        now.set(now.get() + 1);
        let due: Vec<_> = waiting
            .borrow_mut()
            .extract_if(.., |timer| timer.0 <= now.get())
            .collect();
        due.into_iter().for_each(|(_, waker)| waker.wake());
    }
}

struct Woken(AtomicBool);

impl Wake for Woken {
    fn wake(self: Arc<Self>) {
        self.0.store(true, Ordering::Relaxed);
    }
}

type Task = (Pin<Box<dyn Future<Output = ()>>>, Arc<Woken>);

/// An executor whose polls take no time, so that every figure is exact.
struct Runtime {
    tasks: Vec<Task>,
    timers: Timers,
    run: ManualRun,
}

impl Runtime {
    fn new() -> Self {
        Self {
            tasks: Vec::new(),
            timers: Timers::default(),
            run: start(),
        }
    }

    fn spawn(&mut self, id: &str, task: impl Future<Output = ()> + 'static) {
        self.spawn_unnamed(task.in_operator(&self.run.operator(id)));
    }

    fn spawn_unnamed(&mut self, task: impl Future<Output = ()> + 'static) {
        self.tasks
            .push((Box::pin(task), Arc::new(Woken(true.into()))));
    }

    /// Runs the tasks with a sample every 250 ms, and returns the last status.
    fn run_for(&mut self, seconds: u64) -> Value {
        for elapsed in 0..seconds * 1000 {
            while let Some(next) =
                (self.tasks.iter()).position(|task| task.1.0.swap(false, Ordering::Relaxed))
            {
                let (task, woken) = &mut self.tasks[next];
                let waker = Waker::from(woken.clone());
                if task
                    .as_mut()
                    .poll(&mut Context::from_waker(&waker))
                    .is_ready()
                {
                    drop(self.tasks.remove(next));
                }
            }
            if elapsed % 250 == 0 && elapsed > 0 {
                self.run.tick();
            }
            self.run.advance(millis(1));
            self.timers.tick();
        }
        self.run.sample()
    }

    /// What the run's report so far expects of a change, at least and at most.
    fn forecast(&self, change: &flowgauge_status::Change) -> (f64, f64) {
        let forecast =
            flowgauge_status::forecast(self.run.snapshot().unwrap().status(), change).unwrap();
        (forecast.speedup_at_least, forecast.speedup)
    }
}
