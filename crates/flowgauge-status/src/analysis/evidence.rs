//! The figures that a verdict rests on.

use super::{
    Facts,
    finding::{Cause, Finding},
};
use crate::{
    analysis::demand::{self, unit},
    model::{Evidence, LinkId, OperatorId},
    words::{Called, amount, duration, percent},
};

/// For how many of the operators or links that a verdict names it gives figures.
const SUBJECTS: usize = 4;

pub(crate) fn gather(facts: &Facts<'_>, finding: &Finding) -> Vec<Evidence> {
    let mut file = File {
        facts,
        evidence: Vec::new(),
    };
    for &link in finding.links.iter().take(SUBJECTS) {
        file.blocked(link);
        file.starved(link, facts.measures.links[link].receivers_starved.into());
    }
    for &operator in finding.operators.iter().take(SUBJECTS) {
        match finding.cause {
            Cause::Deadlock | Cause::Stalled(_) => {
                let text = format!("has not moved for {}", duration(finding.quiet_seconds));
                file.of_operator(operator, "quietSeconds", finding.quiet_seconds, &text);
            }
            Cause::Held => {
                let text = format!("has held others up for {}", duration(finding.quiet_seconds));
                file.of_operator(operator, "heldSeconds", finding.quiet_seconds, &text);
            }
            Cause::Input => file.share(
                operator,
                "starvedOutside",
                facts.loads[operator].outside,
                "waiting for the outside world",
            ),
            _ => file.work(operator, finding.cause == Cause::Skew),
        }
        if !matches!(finding.cause, Cause::Input | Cause::Deadlock | Cause::Held) {
            file.neighbours(operator);
        }
    }
    let cpu = &facts.status.cpu;
    if let (Cause::Work, true, Some(used), Some(cores)) = (
        finding.cause,
        facts.demands.no_core_is_free(),
        cpu.used_cores,
        cpu.cores,
    ) {
        let text = format!(
            "cores in use: {} of {}{}",
            amount(used.min(cores)),
            amount(cores),
            if facts.demands.cores.is_some_and(|cores| cores.are_shared) {
                ", and other processes take the rest"
            } else {
                ""
            }
        );
        file.evidence.push(Evidence {
            figure: "usedCores".into(),
            value: used,
            text,
            ..Evidence::default()
        });
    }
    file.evidence
}

struct File<'a> {
    facts: &'a Facts<'a>,
    evidence: Vec<Evidence>,
}

impl File<'_> {
    fn work(&mut self, position: OperatorId, is_skewed: bool) {
        let operator = &self.facts.status.operators[position];
        if operator.workers == 0 {
            return;
        }
        self.share(position, "busy", unit(operator.busy), "busy");
        if is_skewed {
            self.share(
                position,
                "busiestWorker",
                unit(operator.busiest_worker),
                "busiest worker busy",
            );
        }
        if self.facts.demands.operators[position].unseen > 0.1 {
            self.share(
                position,
                "awaiting",
                unit(operator.awaiting),
                "waiting on something outside the workflow",
            );
        }
        if let Some(load) = operator.thread_load {
            self.share(position, "threadLoad", load, "shared threads busy");
        }
    }

    /// The input on which others wait most for an operator, and the output likewise.
    fn neighbours(&mut self, operator: OperatorId) {
        let (network, links) = (self.facts.network, &self.facts.status.links);
        let most = |among: &[LinkId], share: &dyn Fn(LinkId) -> f64| {
            among
                .iter()
                .copied()
                .max_by(|&a, &b| share(a).total_cmp(&share(b)))
                .filter(|&link| share(link) > 0.1)
        };
        if let Some(link) = most(&network.inputs[operator], &|link| unit(links[link].blocked)) {
            self.blocked(link);
        } else if let Some(link) = most(&network.inputs[operator], &|link| {
            demand::kept_share(self.facts.status, &links[link])
        }) {
            let (growth, unit) = (
                links[link].backlog_growth_per_second.unwrap_or_default(),
                links[link].unit.unwrap_or(crate::model::Unit::Messages),
            );
            let text = format!(
                "the queue before {} grows by {} {unit} a second",
                self.label(operator),
                amount(growth)
            );
            self.of_link(link, "backlogGrowthPerSecond", growth, text);
        }
        if let Some(link) = most(&network.outputs[operator], &|link| {
            unit(links[link].starved)
        }) {
            self.starved(link, unit(links[link].starved));
        }
    }

    fn blocked(&mut self, link: LinkId) {
        let (ends, share) = (
            self.facts.network.links[link],
            unit(self.facts.status.links[link].blocked),
        );
        let (source, target) = (self.label(ends.source), self.label(ends.target));
        self.of_link(
            link,
            "blocked",
            share,
            format!(
                "{source}: waiting for room at {target} {} of the time",
                percent(share)
            ),
        );
    }

    fn starved(&mut self, link: LinkId, share: f64) {
        let ends = self.facts.network.links[link];
        let (source, target) = (self.label(ends.source), self.label(ends.target));
        self.of_link(
            link,
            "starved",
            share,
            format!(
                "{target}: waiting for input from {source} {} of the time",
                percent(share)
            ),
        );
    }

    fn share(&mut self, operator: OperatorId, figure: &str, share: f64, doing: &str) {
        self.of_operator(
            operator,
            figure,
            share,
            &format!("{doing} {} of the time", percent(share)),
        );
    }

    fn of_operator(&mut self, position: OperatorId, figure: &str, value: f64, text: &str) {
        let operator = Some(self.facts.status.operators[position].id.clone());
        let text = format!("{}: {text}", self.label(position));
        self.evidence.push(Evidence {
            figure: figure.into(),
            operator,
            link: None,
            value,
            text,
        });
    }

    fn of_link(&mut self, position: LinkId, figure: &str, value: f64, text: String) {
        let link = Some(self.facts.status.links[position].to_ref());
        self.evidence.push(Evidence {
            figure: figure.into(),
            operator: None,
            link,
            value,
            text,
        });
    }

    fn label(&self, operator: OperatorId) -> Called<'_> {
        self.facts.status.operators[operator].called()
    }
}
