//! The loops of the cases that poll tasks.

use std::cell::Cell;
use std::future::poll_fn;
use std::hint::black_box;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, Waker};
use std::time::Duration;

use crate::loads::Load;
use crate::race::{Job, Race};

/// How many tasks are alive at once in the case `task-batch`.
const BATCH: usize = 100;

impl Load<'_> {
    /// Runs `case` on each thread (on four for five, which is one for each sender), with tasks as `wrap`
    /// wraps them.
    pub(crate) fn polls<F: Future<Output = ()> + 'static>(
        self,
        case: &str,
        wrap: impl Fn(Restless) -> F + Sync,
    ) -> Option<Duration> {
        let threads = self.threads.min(4);
        let count = self.count / threads;
        let task = |polls, wake| wrap(Restless { polls, wake });
        let job: &(dyn Fn(&Race) + Sync) = match case {
            "poll-yielding" => &|race| in_runtime(race, task(count, Wake::Itself)),
            "poll-woken" => &|race| in_runtime(race, task(count, Wake::AfterPoll)),
            "poll-pending" => &|race| by_hand(race, task(count, Wake::Never)),
            "task-short" => &|race| one_by_one(race, count, || task(1, Wake::Never)),
            "task-batch" => &|race| in_batches(race, count, || task(1, Wake::Never)),
            _ => return None,
        };
        Some(Race::run(
            (0..threads).map(|_| Box::new(job) as Job<'_>).collect(),
        ))
    }
}

fn in_runtime(race: &Race, task: impl Future<Output = ()> + 'static) {
    let task = async move {
        let mut task = pin!(task);
        poll_fn(|context| {
            let poll = task.as_mut().poll(context);
            if let Some(waker) = LEFT.take() {
                waker.wake();
            }
            poll
        })
        .await;
    };
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    let tasks = tokio::task::LocalSet::new();
    let _lap = race.start();
    tasks.block_on(&runtime, tasks.spawn_local(task)).unwrap();
}

/// Polls outside any runtime. The compiler must assume that it knows neither the task nor the waker.
fn poll(task: Pin<&mut impl Future<Output = ()>>) -> Poll<()> {
    black_box(task).poll(&mut Context::from_waker(black_box(Waker::noop())))
}

fn by_hand(race: &Race, task: impl Future<Output = ()>) {
    let mut task = pin!(task);
    let _lap = race.start();
    while poll(task.as_mut()).is_pending() {}
}

fn one_by_one<F: Future<Output = ()>>(race: &Race, count: u64, make: impl Fn() -> F) {
    let _lap = race.start();
    for _ in 0..count {
        assert!(poll(pin!(make())).is_ready());
    }
}

fn in_batches<F: Future<Output = ()>>(race: &Race, count: u64, make: impl Fn() -> F) {
    let mut tasks = Vec::from_iter((0..BATCH).map(|_| Box::pin(None)));
    let _lap = race.start();
    for _ in 0..count / BATCH as u64 {
        tasks.iter_mut().for_each(|task| task.set(Some(make())));
        for task in &mut tasks {
            assert!(poll(task.as_mut().as_pin_mut().unwrap()).is_ready());
            task.set(None);
        }
    }
}

thread_local! {
    /// A waker that is woken after the poll that left it, as a channel or a timer would.
    static LEFT: Cell<Option<Waker>> = const { Cell::new(None) };
}

/// What wakes a task that is pending.
enum Wake {
    Itself,
    AfterPoll,
    Never,
}

/// A future that does nothing, and is ready at its last poll.
pub(crate) struct Restless {
    polls: u64,
    wake: Wake,
}

impl Future for Restless {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<()> {
        if self.polls <= 1 {
            return Poll::Ready(());
        }
        self.polls -= 1;
        match self.wake {
            Wake::Itself => context.waker().wake_by_ref(),
            Wake::AfterPoll => LEFT.set(Some(context.waker().clone())),
            Wake::Never => {}
        }
        Poll::Pending
    }
}
