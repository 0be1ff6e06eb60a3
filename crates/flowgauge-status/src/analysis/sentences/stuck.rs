//! The sentences of a deadlock and of a stall. Each ends with what to do about it.

use std::collections::HashSet;

use super::Writer;
use crate::{
    analysis::{
        figures::{is_parked, main_named_wait, unit},
        finding::{Awaits, Stall, Waiting},
    },
    model::NamedWait,
    words::duration,
};

/// The most waits of a deadlock that its sentence spells out.
const WAITS_TOLD: usize = 6;

impl Writer<'_> {
    pub(super) fn stalled(&self, stall: Stall) -> String {
        let has = self.say(self.number("has", "have"), "had");
        let (it, is) = (self.number("It", "Each"), self.say("is", "was"));
        let doing = match stall {
            Stall::Working => {
                format!(
                    "{it} {is} busy with one piece of work, which may be very long or may hang. \
                 A debugger or a profiler shows where it is"
                )
            }
            Stall::Awaiting => format!("{it} {is} {}", self.awaited()),
            Stall::Entangled => format!(
                "{} workers {} for each other, through locks or channels that have no probe. \
                 Check that they take locks in one order, and hold none while they wait",
                self.number("Its", "Their"),
                self.say("wait", "waited")
            ),
            Stall::WithoutThread => {
                format!(
                    "{it} {is} ready to run, but no thread {} it up. \
                     Look for a task that blocks its thread, and give that work a thread of its own",
                    self.say("picks", "picked")
                )
            }
            Stall::HoldsRoom => format!(
                "{it} {is} waiting for room in a queue that {is} empty. The room is reserved on the sending \
                 side, as by a permit or by an earlier send that is no longer polled. Use it, or drop it"
            ),
            Stall::NotTaking => format!(
                "{it} {is} not getting the input that {is} ready for it. \
                 Check that it still reads that input, and that input wakes it"
            ),
        };
        let quiet = duration(self.finding.quiet_seconds);
        format!(
            "{} {has} made no progress for {quiet}{}. {doing}.",
            self.names(),
            self.waiters()
        )
    }

    /// What the first stalled operator is waiting for, as far as that is known, and what to do.
    fn awaited(&self) -> String {
        let (network, id) = (self.facts.network, self.finding.operators[0]);
        if let Some(NamedWait { name, .. }) = main_named_wait(self.row(id)) {
            return format!(
                "waiting for {name}. Find out why {name} does not answer, and give the call a timeout"
            );
        }
        let mut awaited = network.awaited(id).peekable();
        let has_awaited = awaited.peek().is_some();
        let Some(other) = awaited.find(|&other| !network.is_fed_by(id, other)) else {
            if has_awaited {
                return "waiting on something that has no probe, and not taking its input. \
                    Look for a call that never returns, and give it a timeout"
                    .to_owned();
            }
            return match is_parked(self.row(id)) {
                true => "waiting for another thread, through something that has no probe. \
                    Look for a lock that is never released, or a channel on which nothing is sent",
                false => "waiting on something outside the workflow, such as a database, or trying it again and again. \
                    Check what it calls, and give the call a timeout",
            }
            .to_owned();
        };
        let waits_for_it = network.inputs[id].iter().any(|&link| {
            network.links[link].source == other
                && unit(self.facts.status.links[link].blocked) >= 0.5
        });
        let other = self.label(other);
        let waiting = format!("waiting for an answer, and its last answers came from {other}");
        match waits_for_it {
            true => format!(
                "{waiting}. But {other} {} for room at {}, so this is likely a deadlock. \
                 To break it, keep taking input while waiting for the answer",
                self.say("waits", "waited"),
                self.label(id)
            ),
            false => format!("{waiting}. Find out why {other} does not answer"),
        }
    }

    pub(super) fn deadlock(&self) -> String {
        let cycle = &self.finding.cycle;
        let step = |waiting: &Waiting| {
            let (operator, other) = waiting.ends(&self.facts.network.links);
            let what = match waiting.awaits {
                Awaits::Input => "input from",
                Awaits::Room => "room at",
                Awaits::Reply => "a reply from",
            };
            let waits = self.say("waits", "waited");
            format!(
                "{} {waits} for {what} {}",
                self.label(operator),
                self.label(other)
            )
        };
        let steps: Vec<_> = cycle.iter().take(WAITS_TOLD).map(step).collect();
        format!(
            "Deadlock: {} {} for {} and {} go on. {}{}. {}.",
            self.names(),
            self.say(self.number("waits", "wait"), "waited"),
            self.number("itself", "each other"),
            self.say(
                self.number("cannot", "none can"),
                self.number("could not", "none could")
            ),
            steps.join(", "),
            if cycle.len() > WAITS_TOLD {
                ", and so on"
            } else {
                ""
            },
            self.way_out(),
        )
    }

    /// How to break a deadlock, going by what its operators wait for.
    fn way_out(&self) -> String {
        let (cycle, links) = (&self.finding.cycle, &self.facts.network.links);
        if let Some(wait) = cycle.iter().find(|wait| wait.awaits == Awaits::Reply) {
            let waiter = self.label(links[wait.link].source);
            return format!(
                "To break it, let {waiter} keep taking its input while it waits for the reply"
            );
        }
        let starved = cycle.iter().filter(|wait| wait.awaits == Awaits::Input);
        let starved: HashSet<_> = starved.map(|wait| links[wait.link].target).collect();
        let mut full =
            (cycle.iter().filter(|wait| wait.awaits == Awaits::Room)).map(|wait| links[wait.link]);
        // An operator that waits for one input, while another of its inputs is full.
        match (full.clone().find(|link| starved.contains(&link.target)), full.next()) {
            (Some(link), _) => format!(
                "To break it, let {target} take whichever input is ready, or make the queue from {} to {target} \
                 large enough for all that it must hold",
                self.label(link.source),
                target = self.label(link.target),
            ),
            (None, Some(link)) => format!(
                "To break it, let fewer records into the cycle at once, or make one of its queues unbounded, \
                 such as the one from {} to {}",
                self.label(link.source),
                self.label(link.target),
            ),
            (None, None) => {
                "To break it, let one of them take the message that is waiting for it, before it waits for another"
                    .to_owned()
            }
        }
    }
}
