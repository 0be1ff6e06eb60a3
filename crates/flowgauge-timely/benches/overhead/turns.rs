//! Lets one thread at a time work.

use std::sync::mpsc::{Receiver, Sender, channel};

use timely::worker::Worker;

/// One thread's place in a ring. All must take the same number of steps.
pub(crate) struct Turn {
    mine: Receiver<()>,
    next: Sender<()>,
    steps: u64,
    steps_in_a_turn: u64,
}

impl Turn {
    /// It is the last one's turn.
    pub(crate) fn ring(threads: usize, steps_in_a_turn: u64) -> Vec<Self> {
        let (mut senders, receivers): (Vec<_>, Vec<_>) = (0..threads).map(|_| channel()).unzip();
        senders.rotate_right(1);
        senders[0].send(()).expect("its receiver is here");
        let turns = receivers.into_iter().zip(senders);
        turns
            .map(|(mine, next)| Self {
                mine,
                next,
                steps: 0,
                steps_in_a_turn,
            })
            .collect()
    }

    /// Returns at once if the thread before this one has finished.
    pub(crate) fn wait(&self) {
        let _ = self.mine.recv();
    }

    pub(crate) fn step(&mut self, worker: &mut Worker) {
        worker.step();
        self.steps += 1;
        if self.steps.is_multiple_of(self.steps_in_a_turn) {
            let _ = self.next.send(());
            self.wait();
        }
    }
}
