//! The figures that a verdict rests on.

use super::gains::processor_of;
use crate::{
    analysis::{
        Facts,
        figures::{kept_share, main_named_wait, positive, refused_share, unit},
        finding::{Cause, Finding},
        thresholds::{NOTICEABLE, SOME},
    },
    model::{Evidence, LinkId, LinkStatus, OperatorId, Unit},
    words::{Called, amount, duration, percent},
};

/// For how many of the operators or links that a verdict names it gives figures.
const SUBJECTS: usize = 4;
/// Past this many figures, no more inferred links are given.
const MOST_FIGURES: usize = 8;

pub(super) fn gather(facts: &Facts<'_>, finding: &Finding) -> Vec<Evidence> {
    let mut list = List {
        facts,
        evidence: Vec::new(),
    };
    for &link in finding.links().iter().take(SUBJECTS) {
        list.pressure(link);
        list.starved(link);
    }
    let quiet = || duration(finding.quiet_seconds);
    for &id in finding.operators.iter().take(SUBJECTS) {
        let operator = &facts.status.operators[id];
        match finding.cause {
            Cause::Deadlock | Cause::Stalled(_) => {
                let text = format!("has not moved for {}", quiet());
                list.of_operator(id, "quietSeconds", finding.quiet_seconds, &text);
            }
            Cause::Held => {
                let text = format!("has held others up for {}", quiet());
                list.of_operator(id, "heldSeconds", finding.quiet_seconds, &text);
            }
            Cause::Input if unit(operator.starved_outside) > 0.0 => {
                list.share(
                    id,
                    "starvedOutside",
                    operator.starved_outside,
                    "waiting for the outside world",
                );
            }
            Cause::Input => list.share(id, "starved", operator.starved, "waiting for input"),
            _ => list.work(id, finding.cause == Cause::Skew),
        }
        if matches!(finding.cause, Cause::Stalled(_) | Cause::Skew | Cause::Work) {
            list.neighbours(id);
        }
    }
    if finding.cause == Cause::Work {
        list.cores(&finding.operators);
    }
    list.evidence
}

struct List<'a> {
    facts: &'a Facts<'a>,
    evidence: Vec<Evidence>,
}

impl List<'_> {
    fn work(&mut self, id: OperatorId, is_skewed: bool) {
        let operator = &self.facts.status.operators[id];
        let only_awaits = unit(operator.busy) < SOME && unit(operator.awaiting) > NOTICEABLE;
        self.share(id, "busy", operator.busy.filter(|_| !only_awaits), "busy");
        let busiest = operator.busiest_worker.filter(|_| is_skewed);
        self.share(id, "busiestWorker", busiest, "busiest worker busy");
        if let Some(slots) = &operator.slots {
            self.share(id, "utilization", slots.utilization, "slots in use");
        }
        let named = main_named_wait(operator).filter(|wait| wait.share > NOTICEABLE);
        if let Some(wait) = named {
            self.share(
                id,
                "namedWaits",
                Some(wait.share),
                &format!("waiting for {}", wait.name),
            );
        }
        let awaiting = (operator.awaiting)
            .filter(|share| *share > NOTICEABLE && named.is_none() && operator.slots.is_none());
        self.share(
            id,
            "awaiting",
            awaiting,
            "waiting on something that has no probe",
        );
        self.share(
            id,
            "threadLoad",
            operator.thread_load,
            "shared threads busy",
        );
    }

    /// The input on which others wait most for an operator, and the output likewise.
    fn neighbours(&mut self, id: OperatorId) {
        let (network, links) = (self.facts.network, &self.facts.status.links);
        let most = |among: &[LinkId], share: fn(&LinkStatus) -> f64| {
            let shares = among.iter().map(|&link| (link, share(&links[link])));
            let top = shares.max_by(|one, other| one.1.total_cmp(&other.1));
            top.filter(|top| top.1 > NOTICEABLE).map(|top| top.0)
        };
        let pressure = |link: &LinkStatus| {
            unit(link.blocked)
                .max(refused_share(link))
                .max(kept_share(link))
        };
        if let Some(link) = most(&network.inputs[id], pressure) {
            self.pressure(link);
        }
        for link in network.inferred_links(id) {
            let ends = network.links[link];
            let (source, target) = self.ends(link);
            let (figure, share, waiter, cause) = match id {
                _ if id == ends.target => ("blocked", links[link].blocked, source, target),
                _ if id == ends.source => ("starved", links[link].starved, target, source),
                _ => continue,
            };
            if unit(share) > NOTICEABLE && self.evidence.len() < MOST_FIGURES {
                let text = format!(
                    "{waiter}: waiting for {cause} {} of the time",
                    percent(unit(share))
                );
                self.of_link(link, figure, unit(share), text);
            }
        }
        if let Some(link) = most(&network.outputs[id], |link| unit(link.starved)) {
            self.starved(link);
        }
    }

    /// How it shows that senders have more for a link than goes through.
    fn pressure(&mut self, link: LinkId) {
        let (row, (source, target)) = (&self.facts.status.links[link], self.ends(link));
        let blocked = unit(row.blocked);
        let (figure, value, text) = if refused_share(row) > blocked {
            let refused = positive(row.refused_per_second);
            let text = format!(
                "{source}: {} sends a second to {target} are refused",
                amount(refused)
            );
            ("refusedPerSecond", refused, text)
        } else if kept_share(row) > blocked {
            let (growth, unit) = (
                row.backlog_growth_per_second.unwrap_or(0.0),
                row.unit.unwrap_or(Unit::Messages),
            );
            let text = format!(
                "the queue before {target} grows by {} {unit} a second",
                amount(growth)
            );
            ("backlogGrowthPerSecond", growth, text)
        } else {
            let text = format!(
                "{source}: waiting for room at {target} {} of the time",
                percent(blocked)
            );
            ("blocked", blocked, text)
        };
        self.of_link(link, figure, value, text);
    }

    fn starved(&mut self, link: LinkId) {
        let (share, (source, target)) =
            (unit(self.facts.status.links[link].starved), self.ends(link));
        let text = format!(
            "{target}: waiting for input from {source} {} of the time",
            percent(share)
        );
        self.of_link(link, "starved", share, text);
    }

    /// The first cores that are taken, of those on which `operators` run.
    fn cores(&mut self, operators: &[OperatorId]) {
        let mut sets = (operators.iter()).flat_map(|&id| self.facts.demands.cores_of(id));
        let Some(taken) = sets.find(|set| set.are_taken) else {
            return;
        };
        let (cpu, place) = processor_of(self.facts.status, taken.machine);
        let (Some(used), Some(all)) = (cpu.used_cores, cpu.cores) else {
            return;
        };
        let rest = if taken.are_shared {
            ", and other processes take the rest"
        } else {
            ""
        };
        self.evidence.push(Evidence {
            figure: "usedCores".into(),
            value: used,
            text: format!(
                "cores in use{place}: {} of {}{rest}",
                amount(used.min(all)),
                amount(all)
            ),
            ..Evidence::default()
        });
    }

    fn share(&mut self, id: OperatorId, figure: &str, share: Option<f64>, doing: &str) {
        if let Some(share) = share {
            self.of_operator(
                id,
                figure,
                share,
                &format!("{doing} {} of the time", percent(share)),
            );
        }
    }

    fn of_operator(&mut self, id: OperatorId, figure: &str, value: f64, text: &str) {
        let operator = &self.facts.status.operators[id];
        self.evidence.push(Evidence {
            figure: figure.into(),
            operator: Some(operator.id.clone()),
            link: None,
            value,
            text: format!("{}: {text}", operator.called()),
        });
    }

    fn of_link(&mut self, link: LinkId, figure: &str, value: f64, text: String) {
        self.evidence.push(Evidence {
            figure: figure.into(),
            operator: None,
            link: Some(self.facts.status.links[link].to_ref()),
            value,
            text,
        });
    }

    fn ends(&self, link: LinkId) -> (Called<'_>, Called<'_>) {
        let (ends, operators) = (self.facts.network.links[link], &self.facts.status.operators);
        (
            operators[ends.source].called(),
            operators[ends.target].called(),
        )
    }
}
