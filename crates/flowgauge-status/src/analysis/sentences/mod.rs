//! Findings in words, for someone who has never used a profiler.
//!
//! Every share in a sentence is a figure of the status, as its tables show it.

mod evidence;
mod gains;
mod limits;
mod outside;
mod stuck;

pub(super) use self::gains::{describe_gain, describe_limit, describe_next};
use super::{
    Facts,
    figures::unit,
    finding::{Awaits, Cause, Finding, Waiting},
    suggestions::Remedy,
    thresholds::{FULL, NOTICEABLE, WORTH_NAMING},
};
use crate::{
    model::{OperatorId, OperatorStatus, State, Status, Verdict, Wait},
    words::{self, Called, counted, duration, labels, percent},
};

pub(super) const TOO_EARLY: &str = "Too little is known yet.";

/// `unseen` are the operators of other parts of which nothing is known.
pub(super) fn verdict(
    facts: &Facts<'_>,
    part: &[OperatorId],
    finding: &Finding,
    remedy: &Remedy,
    unseen: &[OperatorId],
) -> Verdict {
    let status = facts.status;
    let mut sentences = vec![
        Writer {
            facts,
            part,
            finding,
            unseen,
        }
        .sentence(),
    ];
    sentences.extend(remedy.sentence.clone());
    let mut victims = Vec::new();
    if let Some((hold, _)) = &finding.hold {
        let age = duration(crate::model::seconds(hold.age_nanos as f64));
        sentences.push(format!("{} for {age}.", hold.text));
        if finding.cause == Cause::Held && !hold.victims.is_empty() {
            sentences.push(format!(
                "Only waiting for it: {}.",
                labels(status, &hold.victims)
            ));
            victims = words::ids(status, &hold.victims);
        }
    }
    sentences.retain(|sentence| !sentence.is_empty());
    let wait = |waiting: &Waiting| {
        let (operator, other) = waiting.ends(&facts.network.links);
        Wait {
            operator: status.operators[operator].id.clone(),
            waits_for: status.operators[other].id.clone(),
            blocked: waiting.awaits == Awaits::Room,
            reply: waiting.awaits == Awaits::Reply,
            link: status.links[waiting.link].to_ref(),
        }
    };
    let in_cycle = finding.cycle.iter().map(|wait| wait.link);
    let mut links: Vec<_> = finding.links().iter().copied().chain(in_cycle).collect();
    links.sort_unstable();
    links.dedup();
    Verdict {
        kind: finding.kind(),
        operators: words::ids(status, &finding.operators),
        links: links
            .iter()
            .map(|&link| status.links[link].to_ref())
            .collect(),
        text: sentences.join(" "),
        evidence: evidence::gather(facts, finding),
        cycle: finding.cycle.iter().map(wait).collect(),
        victims,
    }
}

/// Puts a failed run's failure first. If the run was also stuck, that follows in the same verdict.
pub(super) fn lead_with_failure(status: &Status, verdicts: &mut Vec<Verdict>) {
    let has_failed = |row: &OperatorStatus| row.state == State::Failed || row.failures > 0;
    let failed = status.operators_by_id().filter(|(_, row)| has_failed(row));
    let failed: Vec<_> = failed.map(|(id, _)| id).collect();
    let mut text = "The run failed".to_owned();
    if !failed.is_empty() {
        text += &format!(" in {}", labels(status, &failed));
    }
    text += &format!(" after {}", duration(status.run.elapsed_seconds));
    if let Some(error) = &status.run.error {
        text += &format!(": {}", error.trim_end_matches(['.', ' ', '\n']));
    }
    match verdicts.first_mut() {
        Some(stuck) => stuck.text = format!("{text}. {}", stuck.text),
        None => verdicts.push(Verdict {
            operators: words::ids(status, &failed),
            text: text + ".",
            ..Verdict::default()
        }),
    }
}

struct Writer<'a> {
    facts: &'a Facts<'a>,
    part: &'a [OperatorId],
    finding: &'a Finding,
    unseen: &'a [OperatorId],
}

impl<'a> Writer<'a> {
    fn sentence(&self) -> String {
        let status = self.facts.status;
        match (self.finding.cause, &self.finding.limit) {
            (Cause::Deadlock, _) => self.deadlock(),
            (Cause::Stalled(stall), _) => self.stalled(stall),
            (Cause::Link, Some(limit)) => self.link(limit),
            (Cause::Skew, _) => self.skew(),
            (Cause::Work, Some(limit)) => self.bottleneck(limit),
            (Cause::Input, _) => self.input(),
            (Cause::Unseen, _) => self.unseen(),
            (Cause::Abandoned, _) => self.abandoned(),
            (Cause::LongCall, _) => "A long computation holds the flow back.".to_owned(),
            (Cause::TooEarly, _) => TOO_EARLY.to_owned(),
            (Cause::Unheard, _) => {
                "A process has stopped reporting, so what holds the flow back is unknown."
                    .to_owned()
            }
            (Cause::Paused, _) => self.paused(),
            (Cause::Crowded, _) => format!(
                "No core {} free for {}, and other operators {} more of them.",
                self.say("is", "was"),
                labels(status, self.part),
                self.say("take", "took"),
            ),
            (Cause::Finished, _)
                if self.part.len() < status.operators.len()
                    && status.operators.iter().all(|row| row.state.has_ended()) =>
            {
                "All operators have finished.".to_owned()
            }
            (Cause::Finished, _) => {
                let has = if self.part.len() == 1 { "has" } else { "have" };
                format!("{} {has} finished.", labels(status, self.part))
            }
            // The engine's own words follow.
            _ if self.finding.hold.is_some() => String::new(),
            _ if let source = self.row(self.part[0])
                && source.per_item
                && unit(source.starved) >= FULL =>
            {
                format!(
                    "What {} the pace {} not seen: the threads of {} {} {} of the time between its items.",
                    self.say("sets", "set"),
                    self.say("is", "was"),
                    source.called(),
                    self.say("spend", "spent"),
                    percent(unit(source.starved)),
                )
            }
            _ => format!(
                "Nothing that is measured {} the flow back.",
                self.say("holds", "held")
            ),
        }
    }

    /// Picks the present or, for a run that has ended, the past.
    fn say(&self, present: &'static str, past: &'static str) -> &'static str {
        if self.facts.status.run.state.has_ended() {
            past
        } else {
            present
        }
    }

    /// Picks the form for one named operator or link, or for several.
    fn number(&self, one: &'static str, several: &'static str) -> &'static str {
        if self.finding.operators.len() + self.finding.links().len() == 1 {
            one
        } else {
            several
        }
    }

    fn names(&self) -> String {
        labels(self.facts.status, &self.finding.operators)
    }

    fn row(&self, operator: OperatorId) -> &'a OperatorStatus {
        &self.facts.status.operators[operator]
    }

    fn label(&self, operator: OperatorId) -> Called<'a> {
        self.row(operator).called()
    }

    /// ` while 2 operators wait for it`, or nothing if none does.
    fn waiters(&self) -> String {
        let (network, demands) = (self.facts.network, &self.facts.demands.operators);
        // Where nothing is held back, the operators before it and beside it wait only for the input.
        let is_held = (self.part.iter()).any(|&id| demands[id].held_back > NOTICEABLE);
        let after = match &self.finding.operators[..] {
            [only] if !is_held => Some(network.downstream(*only)),
            _ => None,
        };
        let waits = |&&id: &&OperatorId| {
            let demand = &demands[id];
            let is_affected = after.as_ref().is_none_or(|after| after.contains(&id));
            let starved = (demand.starved - demand.outside) * f64::from(is_affected);
            let waited = demand.held_back + starved;
            waited >= WORTH_NAMING && self.finding.operators.binary_search(&id).is_err()
        };
        match self.part.iter().filter(waits).count() as u64 {
            0 => String::new(),
            count => {
                let wait = self.say(if count == 1 { "waits" } else { "wait" }, "waited");
                let (operators, it) = (counted(count, "operator"), self.number("it", "them"));
                format!(" while {operators} {wait} for {it}")
            }
        }
    }

    fn abandoned(&self) -> String {
        let (network, id) = (self.facts.network, self.finding.operators[0]);
        let targets = network.outputs[id].iter();
        let mut targets: Vec<_> = targets.map(|&link| network.links[link].target).collect();
        targets.dedup();
        let have = if targets.len() == 1 { "has" } else { "have" };
        format!(
            "{} {} ended, but {} {} on, with nothing to take its records.",
            labels(self.facts.status, &targets),
            self.say(have, "had"),
            self.names(),
            self.say("goes", "went"),
        )
    }

    fn paused(&self) -> String {
        if self.facts.status.run.state == State::Paused {
            return "The workflow is paused.".to_owned();
        }
        let is_paused = |&id: &OperatorId| self.row(id).state == State::Paused;
        let paused: Vec<_> = self.part.iter().copied().filter(is_paused).collect();
        let is = if paused.len() == 1 { "is" } else { "are" };
        format!("{} {is} paused.", labels(self.facts.status, &paused))
    }
}
