//! A finding in words, for someone who has never used a profiler.

use super::{
    Facts, evidence,
    finding::{Cause, Finding, Stall, Waiting},
    suggestions::Remedy,
};
use crate::{
    analysis::demand::{self, unit},
    model::{LinkId, OperatorId, State, Verdict, Wait, seconds},
    words::{self, Called, counted, duration, labels, percent},
};

pub(crate) const TOO_EARLY: &str = "Too little is known yet.";
/// The most waits of a deadlock that its sentence spells out.
const WAITS_TOLD: usize = 6;

pub(crate) fn verdict(
    facts: &Facts<'_>,
    part: &[OperatorId],
    finding: &Finding,
    remedy: &Remedy,
) -> Verdict {
    let teller = Teller {
        facts,
        part,
        finding,
    };
    let mut text = match finding.cause {
        Cause::Deadlock => teller.deadlock(),
        Cause::Stalled(stall) => teller.stalled(stall),
        Cause::Held => String::new(),
        Cause::Unclear if finding.hold.is_some() => String::new(),
        Cause::Link => teller.link(),
        Cause::Skew => teller.skew(),
        Cause::Work => teller.work(),
        Cause::Input => teller.input(),
        Cause::TooEarly => TOO_EARLY.to_owned(),
        Cause::Unheard => {
            "A process has stopped reporting, so what holds the flow back is unknown.".to_owned()
        }
        Cause::Paused => teller.paused(),
        Cause::Finished => format!(
            "{} {} finished.",
            labels(facts.status, part),
            if part.len() == 1 { "has" } else { "have" }
        ),
        Cause::Unclear => format!(
            "Nothing that is measured {} the flow back.",
            teller.say("holds", "held")
        ),
    };
    if let Some(sentence) = &remedy.sentence {
        text.push(' ');
        text.push_str(sentence);
    }
    let status = facts.status;
    let mut victims = Vec::new();
    if let Some((hold, _)) = &finding.hold {
        let space = if text.is_empty() { "" } else { " " };
        text += &format!(
            "{space}{} for {}.",
            hold.text,
            duration(seconds(hold.age_nanos as f64))
        );
        if finding.cause == Cause::Held && !hold.victims.is_empty() {
            text += &format!(" Only waiting for it: {}.", labels(status, &hold.victims));
            victims = words::ids(status, &hold.victims);
        }
    }
    let wait = |waiting: &Waiting| {
        let (operator, other) = waiting.ends(&facts.network.links);
        Wait {
            operator: status.operators[operator].id.clone(),
            waits_for: status.operators[other].id.clone(),
            blocked: waiting.blocked,
            link: status.links[waiting.link].to_ref(),
        }
    };
    let mut links: Vec<_> = finding
        .links
        .iter()
        .copied()
        .chain(finding.cycle.iter().map(|wait| wait.link))
        .collect();
    links.sort_unstable();
    links.dedup();
    Verdict {
        kind: finding.kind(),
        operators: words::ids(status, &finding.operators),
        links: links
            .into_iter()
            .map(|link| status.links[link].to_ref())
            .collect(),
        text,
        evidence: evidence::gather(facts, finding),
        cycle: finding.cycle.iter().map(wait).collect(),
        victims,
    }
}

struct Teller<'a> {
    facts: &'a Facts<'a>,
    part: &'a [OperatorId],
    finding: &'a Finding,
}

impl Teller<'_> {
    /// Picks the present or, for a run that has ended, the past.
    fn say(&self, present: &'static str, past: &'static str) -> &'static str {
        if self.facts.status.run.state.has_ended() {
            past
        } else {
            present
        }
    }

    /// Picks the form for one named operator or for several.
    fn number(&self, one: &'static str, several: &'static str) -> &'static str {
        if self.finding.operators.len() + self.finding.links.len() == 1 {
            one
        } else {
            several
        }
    }

    fn names(&self) -> String {
        labels(self.facts.status, &self.finding.operators)
    }

    fn label(&self, operator: OperatorId) -> Called<'_> {
        self.facts.status.operators[operator].called()
    }

    fn holds_back(&self) -> String {
        let holds = self.say(self.number("holds", "hold"), "held");
        match self.finding.phase_share.filter(|share| *share < 0.9) {
            Some(share) => format!("{holds} the flow back for {} of the run", percent(share)),
            None => format!("{holds} the flow back"),
        }
    }

    /// ` while 2 operators wait for it`, or nothing if none does.
    fn waiters(&self) -> String {
        let waits = |&&operator: &&OperatorId| {
            let row = &self.facts.status.operators[operator];
            let waited = unit(row.blocked) + unit(row.starved) - self.facts.loads[operator].outside;
            waited >= 0.25 && self.finding.operators.binary_search(&operator).is_err()
        };
        match self.part.iter().filter(waits).count() as u64 {
            0 => String::new(),
            count => {
                let wait = self.say(if count == 1 { "waits" } else { "wait" }, "waited");
                format!(
                    " while {} {wait} for {}",
                    counted(count, "operator"),
                    self.number("it", "them")
                )
            }
        }
    }

    fn work(&self) -> String {
        let position = self.finding.operators[0];
        let (operator, demand) = (
            &self.facts.status.operators[position],
            self.facts.demands.operators[position],
        );
        let (it, is) = (self.number("it", "each"), self.say("is", "was"));
        let least = |of: &dyn Fn(OperatorId) -> f64| {
            self.finding
                .operators
                .iter()
                .map(|&named| of(named))
                .fold(1.0, f64::min)
        };
        let peak = percent(least(&|named| self.facts.loads[named].peak));
        let why = if operator.workers == 0 {
            format!(
                "{it} {} input more slowly than it {}",
                self.say("takes", "took"),
                self.say("comes", "came")
            )
        } else if demand.unseen > demand.mean / 2.0 {
            format!(
                "{it} {} {} of the time waiting on something outside the workflow, such as a database{}",
                self.say("spends", "spent"),
                percent(demand.unseen),
                self.waiters().replacen(" while", ", while", 1),
            )
        } else if let Some((_, group)) = self.facts.demands.group_of(operator) {
            let rest = match self.finding.takes_turns {
                true => self.say(
                    ", and that otherwise wait for each other",
                    ", and that otherwise waited for each other",
                ),
                false => "",
            };
            format!(
                "{it} {} {peak} of the time on threads that {} shared with other operators and busy {} of the time{rest}",
                self.say("takes", "took"),
                self.say("are", "were"),
                percent(group.load),
            )
        } else if demand::is_short_of_threads(self.facts.status, operator) {
            format!(
                "{it} {is} busy {peak} of the time, and ready but without a thread for another {}",
                percent(unit(operator.runnable))
            )
        } else {
            format!("{it} {is} busy {peak} of the time{}", self.waiters())
        };
        format!("{} {}: {why}.", self.names(), self.holds_back())
    }

    fn skew(&self) -> String {
        let position = self.finding.operators[0];
        let (operator, load) = (
            &self.facts.status.operators[position],
            self.facts.loads[position],
        );
        let noun = words::worker_noun(self.facts.status);
        let whose = if self.finding.operators.len() == 1 {
            "its".to_owned()
        } else {
            format!("{}'s", operator.called())
        };
        format!(
            "{} {} because work {} spread unevenly: the busiest of {whose} {} {} {} of the time, and the rest {} on average. \
             More {noun}s would help little; spread the records more evenly.",
            self.names(),
            self.holds_back(),
            self.say("is", "was"),
            counted(operator.workers.into(), noun),
            self.say("works", "worked"),
            percent(load.peak),
            percent(load.peak / load.skew.max(1.0)),
        )
    }

    fn link(&self) -> String {
        let facts = self.facts;
        let ends = |link: LinkId| {
            (
                self.label(facts.network.links[link].source),
                self.label(facts.network.links[link].target),
            )
        };
        let names = self
            .finding
            .links
            .iter()
            .map(|&link| format!("from {} to {}", ends(link).0, ends(link).1));
        let first = self.finding.links[0];
        let waits = self.say("waits", "waited");
        format!(
            "The {} {} {}: {} {waits} to send {} of the time, yet {} {waits} to receive {} of the time. \
             Too little may be under way at once; give the {} more credit (a larger buffer).",
            self.number("link", "links"),
            words::list(names),
            self.holds_back(),
            ends(first).0,
            percent(unit(facts.status.links[first].blocked)),
            ends(first).1,
            percent(facts.measures.links[first].receivers_starved.into()),
            self.number("link", "links"),
        )
    }

    fn input(&self) -> String {
        let outside = self
            .finding
            .operators
            .iter()
            .map(|&source| self.facts.loads[source].outside)
            .fold(1.0, f64::min);
        let is_watched = self
            .finding
            .operators
            .iter()
            .all(|&source| self.facts.status.operators[source].workers > 0);
        let keeps_up = format!(
            "The workflow {} up with its input",
            self.say("keeps", "kept")
        );
        if !is_watched {
            return format!(
                "{keeps_up}, and {} for more from {}.",
                self.say("waits", "waited"),
                self.names()
            );
        }
        let wait = self.say(self.number("waits", "wait"), "waited");
        format!(
            "{keeps_up}: {} {wait} for the outside world {} of the time.",
            self.names(),
            percent(outside)
        )
    }

    fn stalled(&self, stall: Stall) -> String {
        let has = self.say(self.number("has", "have"), "had");
        let (it, is) = (self.number("It", "Each"), self.say("is", "was"));
        let doing = match stall {
            Stall::Working => {
                format!("{it} {is} busy with one piece of work, which may be very long or may hang")
            }
            Stall::Awaiting => {
                format!("{it} {is} waiting on something outside the workflow, such as a database")
            }
            Stall::WithoutThread => format!(
                "{it} {is} ready to run, but no thread {} it up",
                self.say("picks", "picked")
            ),
            Stall::NotTaking => format!("{it} {is} not getting the input that {is} ready for it"),
        };
        format!(
            "{} {has} made no progress for {}{}. {doing}.",
            self.names(),
            duration(self.finding.quiet_seconds),
            self.waiters()
        )
    }

    fn deadlock(&self) -> String {
        let cycle = &self.finding.cycle;
        let step = |waiting: &Waiting| {
            let (operator, other) = waiting.ends(&self.facts.network.links);
            let what = if waiting.blocked {
                "room at"
            } else {
                "input from"
            };
            format!(
                "{} {} for {what} {}",
                self.label(operator),
                self.say("waits", "waited"),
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

    fn paused(&self) -> String {
        if self.facts.status.run.state == State::Paused {
            return "The workflow is paused.".to_owned();
        }
        let is_paused =
            |operator: &OperatorId| self.facts.status.operators[*operator].state == State::Paused;
        let paused: Vec<_> = self.part.iter().copied().filter(is_paused).collect();
        format!(
            "{} {} paused.",
            labels(self.facts.status, &paused),
            if paused.len() == 1 { "is" } else { "are" }
        )
    }
}
