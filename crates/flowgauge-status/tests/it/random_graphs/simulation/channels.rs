//! Sending and taking. A channel's counts are kept in its row of the sample.

use std::collections::VecDeque;
use std::ops::Range;

use flowgauge_proto::{Activity, worker_sample::WaitsOn};

use super::{Event, Simulation, nanos, probes::Cause};
use crate::random_graphs::workflow::{Host, Wait, WhenFull};

pub(super) struct Channel {
    pub(super) link: usize,
    /// The indexes of the workers at its ends, within their operators. `None` for a shared queue.
    pub(super) sender: Option<usize>,
    pub(super) receiver: Option<usize>,
    /// At a shared queue: the workers that wait, the earliest first.
    blocked: VecDeque<usize>,
    starved: VecDeque<usize>,
    pub(super) refused: u64,
    pub(super) dropped: u64,
}

impl Channel {
    pub(super) fn new(link: usize, sender: Option<usize>, receiver: Option<usize>) -> Self {
        Self {
            link,
            sender,
            receiver,
            blocked: VecDeque::new(),
            starved: VecDeque::new(),
            refused: 0,
            dropped: 0,
        }
    }
}

/// A worker's channels on one link, which it uses in turn.
pub(super) struct Output {
    pub(super) link: usize,
    pub(super) channels: Range<usize>,
    pub(super) turn: usize,
}

fn join(waiters: &mut VecDeque<usize>, worker: usize) {
    if !waiters.contains(&worker) {
        waiters.push_back(worker);
    }
}

fn leave(waiters: &mut VecDeque<usize>, worker: usize) {
    if !waiters.is_empty() {
        waiters.retain(|&waiter| waiter != worker);
    }
}

impl Simulation<'_> {
    pub(super) fn make_output(&mut self, position: usize) {
        let worker = &mut self.workers[position];
        worker.owed += self.workflow.operators[worker.operator].selectivity;
        while worker.owed >= 1.0 {
            worker.owed -= 1.0;
            for output in &mut worker.outputs {
                let target = &self.workflow.operators[self.workflow.links[output.link].target];
                let is_hot = target.hot_key > 0.0 && self.random.f64() < target.hot_key;
                output.turn += usize::from(!is_hot);
                let offset = if is_hot { 0 } else { output.turn };
                let Range { start, end } = output.channels;
                worker.unsent.push_back(start + offset % (end - start));
            }
        }
    }

    /// Sends what the worker holds, or makes it wait. Returns whether it holds nothing any more.
    pub(super) fn send(&mut self, worker: usize) -> bool {
        let operator = self.workers[worker].operator;
        while let Some(&position) = self.workers[worker].unsent.front() {
            let (channel, row) = (
                &mut self.channels[position],
                &mut self.sample.channels[position],
            );
            let is_full = row.in_flight + row.queued == row.maximum;
            match self.workflow.links[channel.link].when_full {
                WhenFull::Block if is_full => {
                    if channel.sender.is_none() {
                        join(&mut channel.blocked, worker);
                    }
                    let waits_on = Some(WaitsOn::Channel(position as u32));
                    self.set(worker, Activity::Blocked, waits_on, Cause::Unknown);
                    return false;
                }
                WhenFull::Retry(back_off) if is_full => {
                    channel.refused += 1;
                    let wait = match self.workflow.operators[operator].host {
                        Host::Thread => Wait::Sleep,
                        Host::Pool | Host::Lanes { .. } => Wait::Awaited,
                    };
                    self.wait_until(worker, self.now + nanos(back_off), wait);
                    return false;
                }
                WhenFull::Drop if is_full => {
                    (channel.refused, channel.dropped) = (channel.refused + 1, channel.dropped + 1);
                }
                _ => {
                    leave(&mut channel.blocked, worker);
                    row.in_flight += 1;
                    row.sent_messages += 1;
                    row.sent_records += 1;
                    self.operators[operator].moved = true;
                    self.cross(position, Event::RecordArrived(position));
                }
            }
            self.workers[worker].unsent.pop_front();
        }
        true
    }

    /// Takes the worker's next record, or pair of records. Returns whether it has got that.
    pub(super) fn take(&mut self, position: usize) -> bool {
        let worker = &self.workers[position];
        let (operator, count) = (
            &self.workflow.operators[worker.operator],
            worker.inputs.len(),
        );
        let queued = |turn: &usize| self.sample.channels[worker.inputs[*turn]].queued;
        let mut ready = (0..count)
            .map(|offset| (worker.next_input + offset) % count)
            .filter(|turn| queued(turn) > 0 && self.is_needed(position, worker.inputs[*turn]));
        // An operator that pairs takes the longest queue of a port, as turns would skip between its ports.
        let turn = if operator.pairs {
            ready.max_by_key(queued)
        } else {
            ready.next()
        };
        let Some(turn) = turn else {
            self.starve(position);
            return false;
        };
        let worker = &mut self.workers[position];
        let channel = worker.inputs[turn];
        worker.next_input = turn + 1;
        worker.port ^= usize::from(operator.pairs);
        let needs_its_pair = worker.port == 1;
        self.delivered += u64::from(worker.outputs.is_empty() && operator.spawns.is_none());
        self.operators[worker.operator].moved = true;
        leave(&mut self.channels[channel].starved, position);
        let row = &mut self.sample.channels[channel];
        (row.queued, row.in_flight) = (row.queued - 1, row.in_flight + 1);
        (row.taken_messages, row.taken_records) = (row.taken_messages + 1, row.taken_records + 1);
        self.cross(channel, Event::CreditReturned(channel));
        if needs_its_pair {
            return self.take(position);
        }
        self.begin_record(position);
        true
    }

    /// Whether the worker would take a record from this input now.
    fn is_needed(&self, worker: usize, channel: usize) -> bool {
        let worker = &self.workers[worker];
        !self.workflow.operators[worker.operator].pairs
            || self.workflow.links[self.channels[channel].link].port == worker.port
    }

    fn starve(&mut self, position: usize) {
        let worker = &self.workers[position];
        let is_open = |&channel: &usize| {
            let row = &self.sample.channels[channel];
            (!row.sender_closed || row.in_flight > 0) && self.is_needed(position, channel)
        };
        if !worker.inputs.iter().any(is_open) {
            return self.finish_input(position);
        }
        let first = &mut self.channels[worker.inputs[0]];
        let (activity, waits_on) = if self.workflow.operators[worker.operator].pairs {
            let port = WaitsOn::Port(worker.port as u32);
            (Activity::StarvedNamed, Some(port))
        } else if first.receiver.is_none() {
            join(&mut first.starved, position);
            let channel = WaitsOn::Channel(worker.inputs[0] as u32);
            (Activity::StarvedNamed, Some(channel))
        } else {
            (Activity::StarvedAny, None)
        };
        self.set(position, activity, waits_on, Cause::Unknown);
    }

    fn cross(&mut self, channel: usize, event: Event) {
        match nanos(self.workflow.links[self.channels[channel].link].latency) {
            0 => self.handle(event),
            latency => self.schedule(self.now + latency, event),
        }
    }

    pub(super) fn record_arrived(&mut self, position: usize) {
        let row = &mut self.sample.channels[position];
        (row.in_flight, row.queued) = (row.in_flight - 1, row.queued + 1);
        let channel = &mut self.channels[position];
        let receiver = match channel.receiver {
            Some(index) => self.operators[self.workflow.links[channel.link].target].workers[index],
            None => match channel.starved.pop_front() {
                Some(waiter) => waiter,
                None => return,
            },
        };
        let waits = !matches!(self.workers[receiver].activity, Activity::Blocked);
        self.wake(receiver, waits);
    }

    pub(super) fn credit_returned(&mut self, position: usize) {
        self.sample.channels[position].in_flight -= 1;
        let channel = &mut self.channels[position];
        let sender = match channel.sender {
            Some(index) => self.operators[self.workflow.links[channel.link].source].workers[index],
            None => match channel.blocked.pop_front() {
                Some(waiter) => waiter,
                None => return,
            },
        };
        let waits = self.workers[sender].waits_on == Some(WaitsOn::Channel(position as u32));
        self.wake(sender, waits);
    }

    /// A thread that is woken for nothing waits on unnoticed. A task would be polled, so it is woken
    /// only by a channel that it waits on.
    fn wake(&mut self, worker: usize, waits_on_channel: bool) {
        if waits_on_channel || self.workers[worker].executor.is_none() {
            self.woken.push(worker);
        }
    }

    /// Closes the ends of a worker that has ended. A shared end closes with its operator's last worker.
    pub(super) fn close_channels(&mut self, position: usize) {
        let worker = &self.workers[position];
        let is_last = self.operators[worker.operator].live_workers == 0;
        for &channel in &worker.inputs {
            let row = &mut self.sample.channels[channel];
            if is_last || self.channels[channel].receiver.is_some() {
                row.receiver_closed = true;
            }
        }
        for output in &worker.outputs {
            let link = &self.workflow.links[output.link];
            if is_last || !link.shared {
                for row in &mut self.sample.channels[output.channels.clone()] {
                    row.sender_closed = true;
                }
                self.woken.extend(&self.operators[link.target].workers);
            }
        }
    }
}
