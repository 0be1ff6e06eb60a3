//! Scripted workflows and assertions that the tests of the fold and the diagnosis share.

use flowgauge_proto::PortSample;
use flowgauge_status::testing::{Doing::*, Script, Stage};
use flowgauge_status::{Hint, OperatorStatus, Rule, Status, SuggestionKind};

/// Stages in a row, each with one worker. `channels[i]` leads from stage `i` to the next.
pub(crate) struct Chain {
    pub(crate) script: Script,
    pub(crate) stages: Vec<Stage>,
    pub(crate) channels: Vec<usize>,
}

impl Chain {
    /// A steady flow of 100 records a second, in which the stages are busy for these shares.
    pub(crate) fn new(stages: &[(&str, f64)]) -> Self {
        let mut script = Script::new("chain");
        let handles: Vec<_> = stages.iter().map(|(id, _)| script.stage(id)).collect();
        let channels = handles
            .windows(2)
            .map(|pair| script.connect(pair[0], pair[1], 8))
            .collect();
        let mut chain = Self {
            script,
            stages: handles,
            channels,
        };
        chain.pace(&stages.iter().map(|stage| stage.1).collect::<Vec<_>>());
        chain
    }

    /// Those before the busiest stage are blocked for the rest of their time, and the others starved.
    pub(crate) fn pace(&mut self, busy: &[f64]) {
        let top = busy.iter().copied().fold(0.0, f64::max);
        let limit = if top < 1.0 {
            0
        } else {
            busy.iter().position(|&busy| busy == top).unwrap()
        };
        for (position, &busy) in busy.iter().enumerate() {
            let wait = match position {
                _ if position < limit => Blocked(self.channels[position]),
                0 => Outside,
                _ => Starved(self.channels[position - 1]),
            };
            self.script
                .spend(self.stages[position], &[(wait, 1.0 - busy), (Busy, busy)]);
        }
        for (position, &channel) in self.channels.iter().enumerate() {
            self.script
                .flow(channel, 100.0)
                .queue(channel, if position < limit { 8 } else { 0 });
        }
    }

    pub(crate) fn slow_middle() -> Self {
        Self::new(&[
            ("read", 0.2),
            ("parse", 0.1),
            ("score", 1.0),
            ("write", 0.1),
        ])
    }

    pub(crate) fn status_after(&mut self, seconds: f64) -> Status {
        after(&mut self.script, seconds)
    }

    pub(crate) fn kind(&mut self, stage: usize, kind: &str) -> &mut Self {
        self.script.topology.operators[stage].kind = kind.into();
        self
    }

    pub(crate) fn rates(&mut self, rates: &[f64]) -> &mut Self {
        for (&channel, &rate) in self.channels.iter().zip(rates) {
            self.script.flow(channel, rate);
        }
        self
    }
}

/// `read` feeds `write` through one channel, whose position comes last.
pub(crate) fn pair() -> (Script, Stage, Stage, usize) {
    let mut script = Script::new("pair");
    let (read, write) = (script.stage("read"), script.stage("write"));
    let channel = script.connect(read, write, 8);
    (script, read, write, channel)
}

/// One port, with this many records.
pub(crate) fn ports(records: u64) -> Vec<PortSample> {
    vec![PortSample {
        records,
        ..Default::default()
    }]
}

/// `read` feeds four workers of `score`, which are busy for these shares. The first holds it up.
pub(crate) fn fan_out(busy: [f64; 4]) -> Script {
    let mut script = Script::new("fan-out");
    let (read, score) = (script.stage("read"), script.stage_of("score", 4));
    let first = script.connect(read, score, 8);
    script
        .spend(read, &[(Blocked(first), 0.8), (Busy, 0.2)])
        .queue(first, 8);
    for (index, busy) in busy.into_iter().enumerate() {
        script.spend(
            score.only(index),
            &[(StarvedOnAny, 1.0 - busy), (Busy, busy)],
        );
        script.flow(first + index, 100.0 * busy);
    }
    script
}

/// Both ends of a link with a credit of 2 wait for all but this share of the time.
pub(crate) fn long_wire(busy: f64) -> Script {
    let mut script = Script::new("long-wire");
    let (read, write) = (script.stage("read"), script.stage("write"));
    let channel = script.connect(read, write, 2);
    script.spend(read, &[(Busy, busy), (Blocked(channel), 1.0 - busy)]);
    script
        .spend(write, &[(Busy, busy), (Starved(channel), 1.0 - busy)])
        .flow(channel, 50.0);
    script.sample.channels[channel].in_flight = 2;
    script
}

/// Puts each worker on the lane of its own number.
pub(crate) fn share_lanes(script: &mut Script) {
    for (worker, row) in script
        .topology
        .workers
        .iter()
        .zip(&mut script.sample.workers)
    {
        row.lane = Some(worker.index);
    }
}

pub(crate) fn after(script: &mut Script, seconds: f64) -> Status {
    script.run_for(seconds).status().clone()
}

pub(crate) fn operator<'a>(status: &'a Status, id: &str) -> &'a OperatorStatus {
    status.operator(id).unwrap()
}

/// The verdict as `kind name name`.
pub(crate) fn blame(status: &Status) -> String {
    let verdict = &status.verdict;
    let links = verdict
        .links
        .iter()
        .filter(|_| verdict.operators.is_empty());
    let links = links.map(|link| format!(" {}>{}", link.source, link.target));
    verdict
        .operators
        .iter()
        .map(|id| format!(" {id}"))
        .chain(links)
        .fold(verdict.kind.to_string(), |all, name| all + &name)
}

/// The hints of one rule. Clients depend on their parameters, so each is held to the manual's table.
pub(crate) fn hints(status: &Status, rule: Rule) -> Vec<&Hint> {
    let of_rule = status.hints.iter().filter(|hint| hint.rule == rule);
    let hints: Vec<_> = of_rule.collect();
    let manual = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/hints.md");
    let manual = std::fs::read_to_string(manual).unwrap();
    let row = manual
        .lines()
        .find(|row| row.starts_with(&format!("| `{rule}`")));
    let listed = row.unwrap().split('|').nth(3).unwrap();
    for name in hints.iter().flat_map(|hint| hint.parameters.keys()) {
        assert!(
            listed.contains(&format!("`{name}`")),
            "{rule} has no {name}"
        );
    }
    hints
}

pub(crate) fn hinted(status: &Status, rule: Rule) -> Vec<&str> {
    hints(status, rule)
        .into_iter()
        .map(|hint| &*hint.operator)
        .collect()
}

pub(crate) fn more_workers(status: &Status) -> Vec<(&str, u32)> {
    let bumps = status
        .suggestions
        .iter()
        .filter(|suggestion| suggestion.kind == SuggestionKind::BumpWorkers);
    bumps
        .map(|bump| (&*bump.operator, bump.workers.unwrap()))
        .collect()
}

#[track_caller]
pub(crate) fn assert_near(value: impl Into<Option<f64>>, expected: f64) {
    let value = value.into().expect("the value is known");
    assert!(
        (value - expected).abs() <= 1e-3 * expected.abs().max(1e-3),
        "{value} is not {expected}"
    );
}
