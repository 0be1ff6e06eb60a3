//! The sentences of a deadlock and of a stall.

use super::Writer;
use crate::{
    analysis::{
        figures::{is_parked, unit},
        finding::{Stall, Waiting},
    },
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
                format!("{it} {is} busy with one piece of work, which may be very long or may hang")
            }
            Stall::Awaiting => format!("{it} {is} {}", self.awaited()),
            Stall::Entangled => format!(
                "{} workers {} for each other, through locks or channels that have no probe",
                self.number("Its", "Their"),
                self.say("wait", "waited")
            ),
            Stall::WithoutThread => {
                format!(
                    "{it} {is} ready to run, but no thread {} it up",
                    self.say("picks", "picked")
                )
            }
            Stall::HoldsRoom => format!(
                "{it} {is} waiting for room in a queue that {is} empty. The room is reserved on the sending \
                 side, as by a permit or by an earlier send that is no longer polled"
            ),
            Stall::NotTaking => format!("{it} {is} not getting the input that {is} ready for it"),
        };
        let quiet = duration(self.finding.quiet_seconds);
        format!(
            "{} {has} made no progress for {quiet}{}. {doing}.",
            self.names(),
            self.waiters()
        )
    }

    /// What the first stalled operator is waiting for, as far as that is known.
    fn awaited(&self) -> String {
        let (network, id) = (self.facts.network, self.finding.operators[0]);
        let Some(other) = network.awaited(id).next() else {
            return match is_parked(self.row(id)) {
                true => "waiting for another thread, through something that has no probe",
                false => "waiting on something outside the workflow, such as a database, or trying it again and again",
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
                "{waiting}. But {other} {} for room at {}, so this is likely a deadlock",
                self.say("waits", "waited"),
                self.label(id)
            ),
            false => waiting,
        }
    }

    pub(super) fn deadlock(&self) -> String {
        let cycle = &self.finding.cycle;
        let step = |waiting: &Waiting| {
            let (operator, other) = waiting.ends(&self.facts.network.links);
            let what = if waiting.blocked {
                "room at"
            } else {
                "input from"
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
            "Deadlock: {} {} for {} and {} go on. {}{}.",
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
        )
    }
}
