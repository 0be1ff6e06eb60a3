//! The waits of threads that are workers, on the manual clock.

use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use flowgauge::channel::crossbeam::{self, Select, select};

use super::Pipe;
use super::flavours::{FLAVOURS, Flavour, Receiver, all_kinds};
use crate::manual::check;

const BLOCKED_WAITS: &str = "/operators/0/blockedWaits/count";
const STARVED_WAITS: &str = "/operators/1/starvedWaits/count";

/// Runs `test` beside a source whose channel is full. Each call of `send` makes the source send once.
/// Each call of `release` makes room, and returns once that send has ended.
fn with_full_channel(flavour: Flavour, test: impl FnOnce(&Pipe, &mut Source)) {
    let pipe = Pipe::new();
    let (sender, receiver) = flavour.open(&pipe, Some(1));
    let (orders, ordered) = std::sync::mpsc::channel();
    let (done, finished) = std::sync::mpsc::channel();
    let operator = &pipe.source;
    thread::scope(|scope| {
        scope.spawn(move || {
            let _worker = operator.enter();
            for () in ordered {
                sender.put(0);
                let _ = done.send(());
            }
        });
        orders.send(()).unwrap();
        finished.recv().unwrap();
        pipe.run.tick();
        test(
            &pipe,
            &mut Source {
                orders,
                finished,
                receiver,
                waits: 0,
            },
        );
    });
}

struct Source {
    orders: std::sync::mpsc::Sender<()>,
    finished: std::sync::mpsc::Receiver<()>,
    receiver: Receiver,
    waits: u64,
}

impl Source {
    fn send(&mut self, pipe: &Pipe) {
        self.orders.send(()).unwrap();
        self.waits += 1;
        pipe.until(BLOCKED_WAITS, self.waits);
    }

    fn release(&mut self) {
        self.receiver.take().unwrap();
        self.finished.recv().unwrap();
    }
}

#[test]
fn an_open_wait_shows_in_every_window() {
    for flavour in FLAVOURS {
        with_full_channel(flavour, |pipe, source| {
            source.send(pipe);
            for _ in 0..60 {
                let status = pipe.after(1000);
                check!(status["operators"][0]["blocked"], 1.0);
                check!(status["links"][0]["blocked"], 1.0);
            }
            source.release();
            check!(pipe.after(1000)["links"][0]["blocked"], 0.0);
        });
    }
}

#[test]
fn an_open_wait_counts_once() {
    for flavour in FLAVOURS {
        with_full_channel(flavour, |pipe, source| {
            pipe.after(2000);
            source.send(pipe);
            check!(pipe.after(3000)["operators"][0]["idleSeconds"], 3.0);
            pipe.after(2000);
            source.release();
            check!(pipe.after(3000)["operators"][0]["idleSeconds"], 5.0);
            pipe.run.finish();
            check!(pipe.run.sample()["links"][0]["blocked"], 0.5);
        });
    }
}

#[test]
fn many_short_waits_are_told_from_one_long_one() {
    for flavour in FLAVOURS {
        for (waits, millis) in [(20, 1), (1, 20)] {
            with_full_channel(flavour, |pipe, source| {
                for _ in 0..waits {
                    source.send(pipe);
                    pipe.run.advance(Duration::from_millis(millis));
                    source.release();
                }
                let link = &pipe.run.sample()["links"][0];
                check!(link["blocked"], 1.0);
                check!(link["longestBlockedSeconds"], millis as f64 / 1000.0);
                assert_eq!(link["blockedWaitCount"], waits);
            });
        }
    }
}

#[test]
fn the_victim_of_a_slow_sink_is_blocked_and_not_busy() {
    for flavour in FLAVOURS {
        with_full_channel(flavour, |pipe, map| {
            for _ in 0..10 {
                pipe.run.advance(Duration::from_millis(1));
                map.send(pipe);
                pipe.run.advance(Duration::from_millis(9));
                map.release();
            }
            let map = &pipe.run.sample()["operators"][0];
            check!(map["busy"], 0.1);
            check!(map["blocked"], 0.9);
        });
    }
}

#[test]
fn an_operation_that_need_not_wait_is_no_wait() {
    for (flavour, capacity) in all_kinds(1) {
        let pipe = Pipe::new();
        let (sender, mut receiver) = flavour.open(&pipe, capacity);
        let _worker = pipe.source.enter();
        assert!(sender.put(1) && receiver.take() == Some(1));
        let source = &pipe.after(10)["operators"][0];
        assert!(
            source["blockedWaits"].is_null() && source["starvedWaits"].is_null(),
            "{source}"
        );
    }
}

#[test]
fn a_receiver_is_starved_on_its_channel() {
    for (flavour, capacity) in all_kinds(1) {
        let pipe = Pipe::new();
        let (sender, mut receiver) = flavour.open(&pipe, capacity);
        let target = &pipe.target;
        thread::scope(|scope| {
            scope.spawn(move || (target.enter(), receiver.take()).1);
            pipe.until(STARVED_WAITS, 1);
            let status = pipe.after(1000);
            drop(sender);
            check!(status["operators"][1]["starved"], 1.0);
            check!(status["links"][0]["starved"], 1.0);
        });
    }
}

type Inputs<'a> = [&'a crossbeam::Receiver<()>; 2];

#[test]
fn a_select_is_starved_on_its_links_and_on_no_other() {
    let with_macro = |[first, second]: Inputs<'_>| {
        select! {
            recv(first) -> _ => {}
            recv(second) -> _ => {}
            recv(crossbeam::never::<()>()) -> _ => {}
        }
    };
    let with_timeout = |[first, second]: Inputs<'_>| {
        select! {
            recv(first) -> _ => {}
            recv(second) -> _ => {}
            default(Duration::from_secs(60)) => {}
        }
    };
    let with_list = |inputs: Inputs<'_>| {
        let mut select = Select::new();
        inputs.into_iter().for_each(|input| _ = select.recv(input));
        let operation = select.select();
        let index = operation.index();
        let _ = operation.recv(inputs[index]);
    };
    for wait in [with_macro as fn(Inputs<'_>), with_timeout, with_list] {
        let pipe = Pipe::new();
        let (senders, receivers): (Vec<_>, Vec<_>) = (0..3)
            .map(|port| pipe.link().port(port).crossbeam(1))
            .unzip();
        let status = thread::scope(|scope| {
            scope.spawn(|| {
                let _worker = pipe.target.enter();
                wait([&receivers[0], &receivers[2]]);
            });
            pipe.until(STARVED_WAITS, 1);
            let status = pipe.after(1000);
            senders[2].send(()).unwrap();
            status
        });
        for (port, starved) in [1.0, 0.0, 1.0].into_iter().enumerate() {
            check!(status["links"][port]["starved"], starved);
        }
        assert_eq!(pipe.run.sample()["operators"][1]["recordsIn"], 1);
    }
}

#[test]
fn a_wait_for_a_timer_is_no_work() {
    let pipe = Pipe::new();
    let finished = AtomicBool::new(false);
    thread::scope(|scope| {
        let timer = scope.spawn(|| {
            let _worker = pipe.source.enter();
            for _ in 0..1000 {
                if !finished.load(Ordering::Relaxed) {
                    crossbeam::after(Duration::from_millis(20)).recv().unwrap();
                }
            }
        });
        while pipe.after(1000)["operators"][0]["awaiting"] != 1.0 {
            assert!(!timer.is_finished(), "it was never seen awaiting");
        }
        finished.store(true, Ordering::Relaxed);
    });
}

#[test]
fn a_select_with_a_send_is_blocked() {
    let pipe = Pipe::new();
    let (sender, receiver) = pipe.link().crossbeam(0);
    let (_orders, ordered) = pipe.run.link(&pipe.target, &pipe.source).crossbeam::<()>(1);
    let status = thread::scope(|scope| {
        scope.spawn(|| {
            let _worker = pipe.source.enter();
            select! {
                recv(ordered) -> _ => unreachable!(),
                send(sender, 7) -> sent => sent.unwrap(),
            }
        });
        pipe.until(BLOCKED_WAITS, 1);
        let status = pipe.after(1000);
        assert_eq!(receiver.recv(), Ok(7));
        status
    });
    check!(status["links"][0]["blocked"], 1.0);
    assert_eq!(pipe.counts(["messages"]), [1]);
}
