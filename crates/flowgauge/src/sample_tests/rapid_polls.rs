//! Polls that come so fast that most of them are not timed.

use std::cell::Cell;
use std::future::poll_fn;
use std::task::Poll;

use flowgauge_probe::Clock;
use flowgauge_proto::Activity;

use super::*;
use crate::current;

/// Polls enough for the first stretch of untimed ones to have begun.
const WARM_UP: u64 = 32;

/// A run with one task, whose polls and waits take as long as the test says.
struct Rig {
    run: ManualRun,
    operator: Operator,
    /// The true figures.
    polls: Cell<u64>,
    busy: Cell<u64>,
}

impl Rig {
    fn new() -> Self {
        let run = ManualRun::start_on(Run::builder("rapid"), Clock::manual_with_ticks()).unwrap();
        Self {
            operator: run.operator("spin"),
            run,
            polls: Cell::new(0),
            busy: Cell::new(0),
        }
    }

    /// A task whose poll takes as long as `work` says, given the poll's number. It never ends.
    fn task<'a>(&'a self, mut work: impl FnMut(u64, &Waker) -> u64 + 'a) -> Task<'a> {
        let mut numbers = 0..;
        let future = poll_fn(move |context| {
            let nanos = work(numbers.next().unwrap(), context.waker());
            self.pass(nanos);
            self.busy.set(self.busy.get() + nanos);
            self.polls.set(self.polls.get() + 1);
            Poll::Pending
        });
        Box::pin(future.in_operator(&self.operator))
    }

    fn pass(&self, nanos: u64) {
        self.run.advance(Duration::from_nanos(nanos));
    }

    /// Polls `task` so many times, and after each poll waits as long as `wait` says.
    fn spin(&self, task: &mut Task<'_>, polls: u64, wait: impl Fn(u64) -> u64) {
        for number in 0..polls {
            poll(task);
            self.pass(wait(number));
        }
    }

    /// Checks the count of steps, that the times add up, and the busy share. Returns the longest step.
    #[track_caller]
    fn check(&self) -> u64 {
        let sample = sample(&self.run);
        let steps = sample.operators[0].steps.as_ref().unwrap();
        assert_eq!(steps.counts.iter().sum::<u64>(), self.polls.get());
        let times = sample.workers[0].times.unwrap();
        let busy = times.data_nanos + times.control_nanos;
        let all = busy + times.awaiting_nanos + times.runnable_nanos;
        assert_eq!(all, sample.elapsed_nanos);
        let (seen, truth) = (
            busy as f64 / all as f64,
            self.busy.get() as f64 / all as f64,
        );
        assert!((seen - truth).abs() <= 0.02, "{seen} busy, for {truth}");
        steps.longest_nanos
    }
}

#[test]
fn most_rapid_polls_are_untimed_and_yet_all_count() {
    for yields in [false, true] {
        let rig = Rig::new();
        // Two polls that differ from the rest and cancel out. Only a clock could tell.
        let mut task = rig.task(|number, waker| {
            if yields {
                waker.wake_by_ref();
            }
            match number {
                100 => 55,
                101 => 5,
                _ => 30,
            }
        });
        rig.spin(&mut task, 20_000, |_| 70);
        assert_eq!(rig.check(), 30);
        let worker = &sample(&rig.run).workers[0];
        let wait = [Activity::Awaiting, Activity::Runnable][usize::from(yields)];
        assert_eq!(worker.activity(), wait);
        drop(task);
        rig.check();
    }
}

#[test]
fn a_long_poll_is_timed_wherever_it_falls_and_a_long_wait_is_no_poll() {
    for long in (WARM_UP - 2..WARM_UP + 260).step_by(3) {
        let rig = Rig::new();
        let mut task = rig.task(|number, _| if number == long { 4 * MILLI } else { 30 });
        rig.spin(&mut task, long + 2, |_| 70);
        assert_eq!(rig.check(), 4 * MILLI, "poll {long}");

        let rig = Rig::new();
        let wait = |number| if number == long { 4 * MILLI } else { 70 };
        rig.spin(&mut rig.task(|_, _| 30), long + 2, wait);
        assert_eq!(rig.check(), 30, "wait {long}");
    }
}

#[test]
fn a_hang_in_an_untimed_poll_shows_while_it_lasts() {
    let rig = Rig::new();
    let seen = Cell::new(None);
    let mut task = rig.task(|number, _| {
        if number == 100 {
            rig.pass(5000 * MILLI);
            let worker = &sample(&rig.run).workers[0];
            seen.set(
                worker
                    .step_nanos
                    .map(|nanos| (worker.activity(), nanos / MILLI)),
            );
        }
        30
    });
    rig.spin(&mut task, 101, |_| 70);
    assert_eq!(seen.get(), Some((Activity::Data, 5000)));
}

#[test]
fn a_wake_ends_the_wait_after_an_untimed_poll() {
    let (rig, kept) = (Rig::new(), Cell::new(None));
    let mut task = rig.task(|_, waker| {
        kept.set(Some(waker.clone()));
        30
    });
    rig.spin(&mut task, 100, |_| 70);
    rig.pass(MILLI);
    kept.take().unwrap().wake();
    rig.pass(MILLI);
    poll(&mut task);
    let times = sample(&rig.run).workers[0].times.unwrap();
    let expected = (101 * 30, MILLI + 100 * 70, MILLI);
    assert_eq!(
        (times.data_nanos, times.awaiting_nanos, times.runnable_nanos),
        expected
    );
}

#[test]
fn shares_stay_within_two_points_whatever_the_rhythm() {
    // Once in so many polls, a poll or a wait is this long. All are shorter than a tick.
    let rhythms = [
        (2, 200),
        (7, 900),
        (100, 5000),
        (257, 20_000),
        (1000, 400_000),
    ];
    for (period, long) in rhythms {
        let length = |number, usual| {
            if number % period == period / 2 {
                long
            } else {
                usual
            }
        };
        let rig = Rig::new();
        rig.spin(
            &mut rig.task(|number, _| length(number, 30)),
            100_000,
            |_| 70,
        );
        rig.check();
        let rig = Rig::new();
        rig.spin(&mut rig.task(|_, _| 70), 100_000, |number| {
            length(number, 30)
        });
        rig.check();
    }
}

#[test]
fn many_tasks_that_each_spin_and_then_work_are_not_each_wrong() {
    let rig = Rig::new();
    for _ in 0..200 {
        let mut task = rig.task(|number, _| if number == 50 { MILLI } else { 30 });
        rig.spin(&mut task, 60, |_| 70);
        rig.pass(MILLI);
    }
    assert_eq!(rig.check(), MILLI);
}

#[test]
fn hooks_inside_rapid_polls_keep_the_shares() {
    let rig = Rig::new();
    let mut task = rig.task(|_, _| {
        let _control = current::during(crate::Activity::CONTROL);
        10
    });
    rig.spin(&mut task, 100_000, |_| 200);
    rig.check();
}
