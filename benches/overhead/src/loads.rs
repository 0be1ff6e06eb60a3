//! The loops that every variant runs.

use std::hint::black_box;
use std::pin::Pin;
use std::time::Duration;

use flowgauge::{FutureExt, Operator};

use crate::race::{Job, Race};

pub(crate) const CAPACITY: usize = 1024;

/// How much to do, and on how many threads.
#[derive(Clone, Copy)]
pub(crate) struct Load<'a> {
    /// 1 sends and receives in turn. Of more, one receives and the others send.
    pub(crate) threads: u64,
    pub(crate) count: u64,
    /// The operators of the senders and of the receiver, for the variant that has workers.
    pub(crate) operators: [Option<&'a Operator>; 2],
}

fn as_thread(race: &Race, operator: Option<&Operator>, work: impl FnOnce()) {
    let _worker = operator.map(Operator::enter);
    let _lap = race.start();
    work();
}

/// The future is boxed, as a spawned one is.
fn as_task(operator: Option<&Operator>, work: Pin<Box<dyn Future<Output = ()> + '_>>) {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .build()
        .unwrap();
    match operator {
        Some(operator) => runtime.block_on(work.in_operator(operator)),
        None => runtime.block_on(work),
    }
}

impl<'a> Load<'a> {
    pub(crate) fn new(threads: u64, count: u64) -> Self {
        Self {
            threads,
            count,
            operators: [None; 2],
        }
    }

    /// What the sum of all messages must be, when `senders` each send 0, 1, 2 and so on.
    fn sum(self, senders: u64) -> u64 {
        let each = self.count / senders;
        senders * (each * each.saturating_sub(1) / 2)
    }

    /// Passes the messages through a blocking channel.
    pub(crate) fn threads<S: Clone + Send, R: Send>(
        self,
        (sender, receiver): (S, R),
        send: impl Fn(&S, u64) + Sync,
        receive: impl Fn(&R) -> u64 + Sync,
    ) -> Duration {
        let (send, receive, senders) = (&send, &receive, self.threads - 1);
        let [source, target] = self.operators;
        if senders == 0 {
            return Race::run(vec![Box::new(move |race| {
                as_thread(race, source, || {
                    let (sender, receiver) = black_box((&sender, &receiver));
                    let mut sum = 0;
                    for message in 0..self.count {
                        send(sender, message);
                        sum += receive(receiver);
                    }
                    assert_eq!(sum, self.sum(1));
                });
            })]);
        }
        let mut jobs: Vec<Job<'_>> = vec![Box::new(move |race| {
            as_thread(race, target, || {
                let sum: u64 = (0..self.count).map(|_| receive(&receiver)).sum();
                assert_eq!(sum, self.sum(senders));
            });
        })];
        for sender in std::iter::repeat_n(sender, senders as usize) {
            jobs.push(Box::new(move |race| {
                as_thread(race, source, || {
                    (0..self.count / senders).for_each(|message| send(&sender, message));
                });
            }));
        }
        Race::run(jobs)
    }

    /// Passes the messages through an async channel. Each thread has a runtime with one task.
    pub(crate) fn tasks<S: Clone + Send, R: Send>(
        self,
        (sender, mut receiver): (S, R),
        send: impl AsyncFn(&S, u64) + Sync,
        receive: impl AsyncFn(&mut R) -> u64 + Sync,
    ) -> Duration {
        let (send, receive, senders) = (&send, &receive, self.threads - 1);
        let [source, target] = self.operators;
        if senders == 0 {
            return Race::run(vec![Box::new(move |race| {
                let work = async {
                    let _lap = race.start();
                    let mut sum = 0;
                    for message in 0..self.count {
                        send(&sender, message).await;
                        sum += receive(&mut receiver).await;
                    }
                    assert_eq!(sum, self.sum(1));
                };
                as_task(source, Box::pin(work));
            })]);
        }
        let mut jobs: Vec<Job<'_>> = vec![Box::new(move |race| {
            let work = async {
                let _lap = race.start();
                let mut sum = 0;
                for _ in 0..self.count {
                    sum += receive(&mut receiver).await;
                }
                assert_eq!(sum, self.sum(senders));
            };
            as_task(target, Box::pin(work));
        })];
        for sender in std::iter::repeat_n(sender, senders as usize) {
            jobs.push(Box::new(move |race| {
                let work = async {
                    let _lap = race.start();
                    for message in 0..self.count / senders {
                        send(&sender, message).await;
                    }
                };
                as_task(source, Box::pin(work));
            }));
        }
        Race::run(jobs)
    }
}

/// Runs the channel case `$case`, given its six channels, and flume's if the variant has a type for it.
/// `$sent` and `$taken` follow each operation.
///
/// It sends the `Message(u64)` that is in scope. Each variant has a type of its own, so that the
/// channels' code is compiled for it as if it were alone in the program. What is inlined would
/// otherwise depend on the other variants.
macro_rules! channels {
    ($case:expr, $load:expr, $sent:expr, $taken:expr,
        [$crossbeam:expr, $crossbeam_unbounded:expr, $std:expr, $std_unbounded:expr, $tokio:expr, $tokio_unbounded:expr, $($flume:expr,)?]) => {
        match $case {
            "crossbeam" => channels!(@threads $load, $sent, $taken, $crossbeam),
            "crossbeam-unbounded" => channels!(@threads $load, $sent, $taken, $crossbeam_unbounded),
            "std" => channels!(@threads $load, $sent, $taken, $std),
            "std-unbounded" => channels!(@threads $load, $sent, $taken, $std_unbounded),
            "tokio" => channels!(@tasks $load, $sent, $taken, $tokio, .await),
            "tokio-unbounded" => channels!(@tasks $load, $sent, $taken, $tokio_unbounded,),
            $("flume" => channels!(@threads $load, $sent, $taken, $flume),)?
            _ => None,
        }
    };
    (@threads $load:expr, $sent:expr, $taken:expr, $channel:expr) => {
        Some($load.threads(
            $channel,
            |sender, message| {
                sender.send(Message(message)).unwrap();
                $sent;
            },
            |receiver| {
                let Message(message) = receiver.recv().unwrap();
                $taken;
                message
            },
        ))
    };
    (@tasks $load:expr, $sent:expr, $taken:expr, $channel:expr, $($wait:tt)*) => {
        Some($load.tasks(
            $channel,
            async |sender, message| {
                sender.send(Message(message)) $($wait)* .unwrap();
                $sent;
            },
            async |receiver| {
                let Message(message) = receiver.recv().await.unwrap();
                $taken;
                message
            },
        ))
    };
    // The bare channels.
    ($case:expr, $load:expr, $sent:expr, $taken:expr) => {
        channels!($case, $load, $sent, $taken, [
            crossbeam_channel::bounded($crate::loads::CAPACITY),
            crossbeam_channel::unbounded(),
            std::sync::mpsc::sync_channel($crate::loads::CAPACITY),
            std::sync::mpsc::channel(),
            tokio::sync::mpsc::channel($crate::loads::CAPACITY),
            tokio::sync::mpsc::unbounded_channel(),
            flume::bounded($crate::loads::CAPACITY),
        ])
    };
}
pub(crate) use channels;
