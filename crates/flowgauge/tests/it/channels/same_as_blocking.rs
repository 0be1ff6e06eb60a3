//! Random operations give the same results on crossbeam's and std's channels as on ours.

use std::time::{Duration, Instant};

use proptest::prelude::*;

use super::{Pipe, seeded};

/// Which operation, and on which of the handles.
type Operations = Vec<(u8, usize)>;

fn operations() -> impl Strategy<Value = Operations> {
    prop::collection::vec((0..26_u8, 0..4_usize), 0..60)
}

/// Each operation's result, and what the link must show after all of them.
#[derive(Debug, Default, PartialEq)]
struct Trace {
    results: Vec<String>,
    sent: u64,
    taken: u64,
}

impl Trace {
    fn note(&mut self, result: impl std::fmt::Debug) {
        self.results.push(format!("{result:?}"));
    }

    fn send<E: std::fmt::Debug>(&mut self, result: Result<(), E>) {
        self.sent += u64::from(result.is_ok());
        self.note(result);
    }

    fn take<E: std::fmt::Debug>(&mut self, result: Result<usize, E>) {
        self.taken += u64::from(result.is_ok());
        self.note(result);
    }

    #[allow(unused_variables, reason = "there is no status while off")]
    fn check(&self, pipe: &Pipe) {
        #[cfg(feature = "testing")]
        assert_eq!(
            pipe.counts(["messages", "discarded"]),
            [self.sent, self.sent - self.taken]
        );
    }
}

fn pick<T>(handles: &[T], which: usize) -> Option<&T> {
    handles.get(which % handles.len().max(1))
}

/// An operation that blocks is made only where it returns at once.
macro_rules! crossbeam_trace {
    ($module:path, $channel:expr, $operations:expr) => {{
        use $module as module;
        let (sender, receiver) = $channel;
        let (mut senders, mut receivers, mut trace) =
            (vec![sender], vec![receiver], Trace::default());
        for (message, &(operation, which)) in $operations.iter().enumerate() {
            match (operation, pick(&senders, which), pick(&receivers, which)) {
                (0..=2, Some(sender), _) => trace.send(sender.try_send(message)),
                (3..=5, Some(sender), receiver) if !sender.is_full() || receiver.is_none() => {
                    trace.send(sender.send(message));
                }
                (6, Some(sender), _) => trace.send(sender.send_timeout(message, Duration::ZERO)),
                (7, Some(sender), _) => trace.send(sender.send_deadline(message, Instant::now())),
                (8, _, Some(receiver)) => trace.take(receiver.try_recv()),
                (9 | 10, sender, Some(receiver)) if !receiver.is_empty() || sender.is_none() => {
                    trace.take(receiver.recv());
                }
                (11, _, Some(receiver)) => trace.take(receiver.recv_timeout(Duration::ZERO)),
                (12, _, Some(receiver)) => trace.take(receiver.recv_deadline(Instant::now())),
                (13, _, Some(receiver)) => receiver
                    .try_iter()
                    .for_each(|taken| trace.take(Ok::<_, ()>(taken))),
                (14, Some(sender), Some(receiver)) => module::select_biased! {
                    recv(receiver) -> result => trace.take(result),
                    send(sender, message) -> result => trace.send(result),
                    default => trace.note("default"),
                },
                (15, Some(sender), _) => module::select! {
                    send(sender, message) -> result => trace.send(result),
                    default(Duration::ZERO) => trace.note("timeout"),
                },
                (16 | 17, Some(sender), Some(receiver)) => {
                    let mut select = module::Select::new_biased();
                    let (sending, _) = (select.send(sender), select.recv(receiver));
                    if operation == 17 {
                        select.remove(sending);
                    }
                    trace.note((select.try_ready(), select.ready_timeout(Duration::ZERO)));
                    match select.select_timeout(Duration::ZERO) {
                        Ok(chosen) if chosen.index() == sending => {
                            trace.send(chosen.send(sender, message))
                        }
                        Ok(chosen) => trace.take(chosen.recv(receiver)),
                        Err(error) => trace.note(error),
                    }
                }
                (18, Some(end), _) => trace.note((
                    end,
                    end.len(),
                    end.is_empty(),
                    end.capacity(),
                    end.same_channel(&senders[0]),
                )),
                (19, _, Some(end)) => trace.note((
                    end,
                    end.len(),
                    end.is_full(),
                    end.capacity(),
                    end.same_channel(&receivers[0]),
                )),
                (20, Some(sender), _) => senders.push(sender.clone()),
                (21, _, Some(receiver)) => receivers.push(receiver.clone()),
                (22, ..) => drop(senders.pop()),
                (23, ..) => drop(receivers.pop()),
                (24, _, Some(receiver)) => module::select_biased! {
                    recv(receiver) -> result => trace.take(result),
                    recv(receivers[0]) -> _ => unreachable!("it is the same channel"),
                    default => trace.note("default"),
                },
                (25, _, Some(receiver)) => module::select! {
                    recv(receiver) -> result => trace.take(result),
                    default(Duration::ZERO) => trace.note("timeout"),
                },
                _ => {}
            }
        }
        trace
    }};
}

macro_rules! std_trace {
    ($channel:expr, $try_send:ident, $capacity:expr, $operations:expr) => {{
        let (sender, receiver) = $channel;
        let (mut senders, mut receiver, mut trace) =
            (vec![sender], Some(receiver), Trace::default());
        for (message, &(operation, which)) in $operations.iter().enumerate() {
            let queued = (trace.sent - trace.taken) as usize;
            match (operation, pick(&senders, which), &receiver) {
                (0..=4, Some(sender), _) => trace.send(sender.$try_send(message)),
                (5..=9, Some(sender), receiver) if queued < $capacity || receiver.is_none() => {
                    trace.send(sender.send(message));
                }
                (10..=12, _, Some(receiver)) => trace.take(receiver.try_recv()),
                (13..=15, sender, Some(receiver)) if queued > 0 || sender.is_none() => {
                    trace.take(receiver.recv())
                }
                (16 | 17, _, Some(receiver)) => trace.take(receiver.recv_timeout(Duration::ZERO)),
                (18, _, Some(receiver)) => receiver
                    .try_iter()
                    .for_each(|taken| trace.take(Ok::<_, ()>(taken))),
                (19, sender, receiver) => trace.note((sender, receiver)),
                (20 | 21, Some(sender), _) => senders.push(sender.clone()),
                (22, ..) => drop(senders.pop()),
                (23, ..) => receiver = None,
                _ => {}
            }
        }
        trace
    }};
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn crossbeam(capacity in prop::option::of(0..4_usize), operations in operations()) {
        let pipe = Pipe::new();
        let (bare, ours) = match capacity {
            Some(capacity) => (crossbeam_channel::bounded(capacity), pipe.link().crossbeam(capacity)),
            None => (crossbeam_channel::unbounded(), pipe.link().crossbeam_unbounded()),
        };
        let expected = crossbeam_trace!(crossbeam_channel, bare, operations);
        prop_assert_eq!(&crossbeam_trace!(flowgauge::channel::crossbeam, ours, operations), &expected);
        expected.check(&pipe);
    }

    #[test]
    fn std_bounded(capacity in 0..4_usize, operations in operations()) {
        let pipe = Pipe::new();
        let expected = std_trace!(std::sync::mpsc::sync_channel(capacity), try_send, capacity, operations);
        prop_assert_eq!(&std_trace!(pipe.link().std_mpsc(capacity), try_send, capacity, operations), &expected);
        expected.check(&pipe);
    }

    #[test]
    fn std_unbounded(operations in operations()) {
        let pipe = Pipe::new();
        let expected = std_trace!(std::sync::mpsc::channel(), send, usize::MAX, operations);
        prop_assert_eq!(&std_trace!(pipe.link().std_mpsc_unbounded(), send, usize::MAX, operations), &expected);
        expected.check(&pipe);
    }
}
