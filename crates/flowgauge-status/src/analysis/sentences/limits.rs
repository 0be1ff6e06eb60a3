//! The sentences of a part that one of its own operators or links holds back.

use super::Writer;
use super::gains::processor_of;
use crate::{
    analysis::{
        figures::{
            awaiting_unknown, is_parked, main_named_wait, positive, presence, share_waiting_for,
            unit,
        },
        resources::{Constraint, Kind},
        thresholds::{FULL, NOTICEABLE, STILL_TIES},
    },
    model::{LinkId, OperatorId, OperatorStatus},
    words::{self, amount, counted, percent},
};

impl Writer<'_> {
    /// `holds the flow back`, with the share of the run if the limit moved.
    fn holds_back(&self) -> String {
        let holds = self.say(self.number("holds", "hold"), "held");
        let share = self
            .finding
            .limit
            .as_ref()
            .and_then(|limit| limit.share_of_run);
        match share.filter(|share| *share < STILL_TIES) {
            Some(share) => format!("{holds} the flow back for {} of the run", percent(share)),
            None => format!("{holds} the flow back"),
        }
    }

    /// The lowest of one share among the named operators, as `37%`.
    pub(super) fn least(&self, share: impl Fn(&OperatorStatus) -> Option<f64>) -> String {
        let shares = self
            .finding
            .operators
            .iter()
            .map(|&id| unit(share(self.row(id))));
        percent(shares.fold(1.0, f64::min))
    }

    pub(super) fn bottleneck(&self, limit: &Constraint) -> String {
        if let Some(share) = limit.spread {
            return self.spread(limit, share);
        }
        let (it, is) = (self.number("it", "each"), self.say("is", "was"));
        let (user, busy) = (self.row(limit.user), || self.least(|row| row.busy));
        let is_crowded = limit.shown == Kind::Work
            && self.finding.operators.len() == 1
            && unit(user.awaiting) > NOTICEABLE
            && self.facts.demands.threads.crowds_itself(user);
        let why = match if is_crowded { Kind::Pool } else { limit.shown } {
            Kind::Lock => format!(
                "its {}s {} {} of the time waiting for each other, as at a lock or a pool that they share",
                words::worker_noun(self.facts.status),
                self.say("spend", "spent"),
                percent(share_waiting_for(user, user)),
            ),
            // The waiter itself is named if its own work takes longer than the answers.
            Kind::Window
                if self.finding.operators == [limit.user]
                    && !limit.is_supposed
                    && self.is_mostly_at_work(limit.user) =>
            {
                self.work(limit)
            }
            Kind::Window => self.window(limit),
            Kind::Slots => self.slots(limit),
            Kind::HeldThread if !self.finding.operators.contains(&limit.user) => format!(
                "{it} {is} busy {} of the time, in long polls, while {} {} for the same thread",
                busy(),
                user.called(),
                self.say("waits", "waited"),
            ),
            Kind::HeldThread => format!(
                "{it} {is} ready to run, but {} for a thread {} of the time",
                self.say("waits", "waited"),
                self.least(|row| row.runnable)
            ),
            Kind::Pool => format!(
                "{it} {is} busy {} of the time, and the runtime's threads {} no time to spare",
                busy(),
                self.say("have", "had")
            ),
            Kind::Cores => format!(
                "{it} {} the most processor time, and no core {is} free{}",
                self.say("takes", "took"),
                processor_of(self.facts.status, limit.machine).1
            ),
            Kind::Group => self.group(limit),
            _ => self.work(limit),
        };
        format!(
            "{} {}: {why}.{}",
            self.names(),
            self.holds_back(),
            self.overflow()
        )
    }

    fn is_mostly_at_work(&self, id: OperatorId) -> bool {
        let demand = &self.facts.demands.operators[id];
        demand.mean > 3.0 * demand.held_back
    }

    fn work(&self, limit: &Constraint) -> String {
        let first = self.row(self.finding.operators[0]);
        let (it, is) = (self.number("it", "each"), self.say("is", "was"));
        if first.workers == 0 {
            let (takes, comes) = (self.say("takes", "took"), self.say("comes", "came"));
            return format!("{it} {takes} input more slowly than it {comes}");
        }
        let rows = || self.finding.operators.iter().map(|&id| self.row(id));
        if rows().all(|row| unit(row.starved_outside) > unit(row.busy) + unit(row.awaiting)) {
            return format!(
                "{it} {} {} of the time in a wait that is marked as one for input, yet {} its input waiting",
                self.say("spends", "spent"),
                self.least(|row| row.starved_outside),
                self.say("leaves", "left"),
            );
        }
        let awaits = |row: &OperatorStatus| unit(row.awaiting) > NOTICEABLE;
        let works = |row: &OperatorStatus| !awaits(row) || unit(row.busy) > NOTICEABLE;
        let named = main_named_wait(first).filter(|_| self.finding.operators.len() == 1);
        let what = match () {
            () if first.per_item => "for something that has no probe",
            () if is_parked(first) => "for another thread, through something that has no probe",
            () if share_waiting_for(first, first) > unit(first.awaiting) / 2.0 => {
                "for its own other workers"
            }
            () if awaiting_unknown(first) < unit(first.awaiting) / 2.0 => "for other operators",
            () => "on something outside the workflow, such as a database",
        };
        let busy = format!("{is} busy {} of the time", self.least(|row| row.busy));
        let (spends, awaiting) = (self.say("spends", "spent"), || {
            self.least(|row| row.awaiting)
        });
        let waiters = self.waiters();
        let comma = if waiters.is_empty() { "" } else { "," };
        let why = match (rows().all(works), rows().all(awaits)) {
            (true, false) => format!("{it} {busy}{waiters}"),
            (is_busy, true) if let Some(wait) = named => format!(
                "{it} {} for {} {} of the time{}{comma}{waiters}",
                self.say("waits", "waited"),
                wait.name,
                percent(wait.share),
                if is_busy {
                    format!(", and {is} busy {}", percent(unit(first.busy)))
                } else {
                    String::new()
                },
            ),
            (true, true) => {
                format!(
                    "{it} {busy}, and {spends} {} waiting {what}{comma}{waiters}",
                    awaiting()
                )
            }
            (false, true) => {
                format!(
                    "{it} {spends} {} of the time waiting {what}{comma}{waiters}",
                    awaiting()
                )
            }
            (false, false) => format!("{it} {} no time to spare{waiters}", self.say("has", "had")),
        };
        if limit.is_supposed && self.facts.network.is_root(limit.user) {
            return why
                + ". If it spends that time waiting for input, nothing is wrong: mark the wait as Activity::OUTSIDE";
        }
        let has_pauses = |&id: &OperatorId| self.facts.demands.operators[id].peak < FULL;
        let is_by_turns = limit.is_inferred && self.part.iter().all(has_pauses);
        match is_by_turns && limit.share_of_run.is_none_or(|share| share >= STILL_TIES) {
            true => format!(
                "{why}. No operator {is} busy all the time, because they {} turns waiting for each other",
                self.say("take", "took")
            ),
            false => why,
        }
    }

    fn slots(&self, limit: &Constraint) -> String {
        let row = self.row(limit.user);
        let slots = row.slots.as_deref().copied().unwrap_or_default();
        let whose = match self.finding.operators.len() {
            1 => "its".to_owned(),
            _ => format!("{}'s", row.called()),
        };
        let (all, used) = (
            counted(slots.limit.into(), "slot"),
            percent(unit(slots.utilization)),
        );
        let is = if slots.limit == 1 {
            self.say("is", "was")
        } else {
            self.say("are", "were")
        };
        let named = main_named_wait(row).map(|wait| format!(", waiting for {}", wait.name));
        let waiters = self.waiters();
        let comma = if named.is_some() && !waiters.is_empty() {
            ","
        } else {
            ""
        };
        let named = named.unwrap_or_default();
        match slots.in_order && unit(slots.utilization) < FULL {
            true => format!(
                "{whose} {all} {is} at work only {used} of the time, because results {} their turn behind slow ones",
                self.say("await", "awaited")
            ),
            false => format!("{whose} {all} {is} in use {used} of the time{named}{comma}{waiters}"),
        }
    }

    fn window(&self, limit: &Constraint) -> String {
        let (waiter, waits) = (self.row(limit.user), self.say("waits", "waited"));
        let Some(id) = self.facts.network.awaited(limit.user).next() else {
            return format!("{} {waits} for its answers", waiter.called());
        };
        let how = match limit.is_supposed {
            true => ", at a lock or a channel that has no probe",
            false => self.say(
                " before it goes on, so little is in flight at once",
                " before it went on, so little was in flight at once",
            ),
        };
        let (awaited, named) = (self.row(id), &self.finding.operators);
        let share = percent(share_waiting_for(waiter, awaited));
        let onward = match named.contains(&id) || named.contains(&limit.user) {
            true => String::new(),
            false => format!(
                ", and from there the waits {} to {}",
                self.say("lead", "led"),
                words::list(named.iter().map(|&id| self.row(id).called()))
            ),
        };
        format!(
            "{} {waits} for {} {share} of the time{how}{onward}",
            waiter.called(),
            awaited.called()
        )
    }

    fn group(&self, limit: &Constraint) -> String {
        let (first, it) = (
            self.row(self.finding.operators[0]),
            self.number("it", "each"),
        );
        let group = self.facts.demands.threads.group_of(first);
        let rest = match limit.is_inferred
            && first.workers > 1
            && group.is_some_and(|group| group.input_wait.is_some())
        {
            true => self.say(
                ". The threads otherwise wait for each other",
                ". The threads otherwise waited for each other",
            ),
            false => "",
        };
        let work = match first.scope_self {
            true => "its own work, such as tracking progress,".to_owned(),
            false => format!("{it} alone"),
        };
        format!(
            "{work} {} {} of a thread's time. All operators together {} the threads {} busy{rest}",
            self.say("takes", "took"),
            self.least(|row| row.load),
            self.say("keep", "kept"),
            percent(unit(first.thread_load)),
        )
    }

    /// A shared resource of which no operator takes much more than the others.
    fn spread(&self, limit: &Constraint, share: f64) -> String {
        let part = match share {
            0.8.. => "nearly all",
            0.6.. => "about two thirds",
            0.42.. => "about half",
            0.29.. => "about a third",
            0.2.. => "about a quarter",
            _ => "the largest part",
        };
        let (what, why) = match limit.shown {
            Kind::Cores => (
                "the processor time",
                self.say(", and no core is free", ", and no core was free"),
            ),
            _ => ("the threads' time", ""),
        };
        let machine = limit.machine.filter(|_| limit.shown == Kind::Cores);
        let (_, place) = processor_of(self.facts.status, machine);
        format!(
            "No single operator {}{why}{place}. The {} operators ({}) {} {part} of {what}.",
            self.say("dominates", "dominated"),
            self.row(self.finding.operators[0]).kind,
            self.names(),
            self.say("take", "took"),
        )
    }

    /// What is lost or piles up at the first named operator, as a further sentence.
    fn overflow(&self) -> String {
        let id = self.finding.operators[0];
        let inputs = self.facts.network.inputs[id].iter();
        let dropped: f64 = inputs
            .map(|&link| positive(self.facts.status.links[link].dropped_per_second))
            .sum();
        let piling = positive(self.row(id).worker_trend_per_second);
        let (are, label) = (self.say("are", "were"), self.label(id));
        if dropped > 0.0 {
            format!(
                " {} messages a second {are} dropped on the way to {label}.",
                amount(dropped)
            )
        } else if piling > 0.0 {
            let (pile, noun) = (
                self.say("pile", "piled"),
                words::worker_noun(self.facts.status),
            );
            format!(" Its {noun}s {pile} up, by {} a second.", amount(piling))
        } else if let failures @ 1.. = self.row(id).failures {
            let noun = words::worker_noun(self.facts.status);
            format!(
                " It {} lost {} to a failure.",
                self.say("has", "had"),
                counted(failures, noun)
            )
        } else {
            String::new()
        }
    }

    pub(super) fn skew(&self) -> String {
        let operator = self.row(self.finding.operators[0]);
        let noun = words::worker_noun(self.facts.status);
        let whose = match self.finding.operators.len() {
            1 => "its".to_owned(),
            _ => format!("{}'s", operator.called()),
        };
        let is = self.say("is", "was");
        let load = match unit(operator.awaiting) > unit(operator.busy) {
            true => format!(
                "busy or awaiting {} of the time, and others {} idle",
                percent(unit(operator.load_with_awaiting)),
                self.say("are", "were")
            ),
            false => format!(
                "busy {} of the time, against a mean of {}",
                percent(unit(operator.load)),
                percent(unit(operator.busy) * presence(operator))
            ),
        };
        let by = (operator.key.as_ref()).map_or(String::new(), |key| format!(" by {key}"));
        format!(
            "{} {} because work {is} spread unevenly{by}: the busiest of {whose} {} {is} {load}. \
             More {noun}s would help little; spread the records more evenly.",
            self.names(),
            self.holds_back(),
            counted(operator.workers.into(), noun),
        )
    }

    pub(super) fn link(&self, limit: &Constraint) -> String {
        let ends = |link: LinkId| {
            let ends = self.facts.network.links[link];
            (self.label(ends.source), self.label(ends.target))
        };
        let names = limit
            .links
            .iter()
            .map(|&link| format!("from {} to {}", ends(link).0, ends(link).1));
        let (row, (source, target)) = (
            &self.facts.status.links[limit.links[0]],
            ends(limit.links[0]),
        );
        let waits = self.say("waits", "waited");
        let why = match positive(row.dropped_per_second) {
            dropped if dropped > 0.0 => format!(
                "{} messages a second {} dropped for lack of room, yet {target} {waits} to receive {} of the time. Bursts overflow the queue",
                amount(dropped),
                self.say("are", "were"),
                percent(unit(row.starved)),
            ),
            _ => format!(
                "{source} {waits} to send {} of the time, yet {target} {waits} to receive {} of the time",
                percent(unit(row.blocked)),
                percent(unit(row.receiver_starved.or(row.starved))),
            ),
        };
        let link = self.number("link", "links");
        format!(
            "The {link} {} {}: {why}. Give the {link} more credit (a larger buffer).",
            words::list(names),
            self.holds_back(),
        )
    }
}
