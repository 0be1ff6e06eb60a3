//! Random workflows with a known limit.
//!
//! Costs are set so that, at a nominal flow, every operator is busy for 10% to 75% of its time, and the
//! planted limit has no time to spare.

use fastrand::Rng;
use flowgauge_status::Change;

use super::simulation::{Link, Operator, Workflow};

/// Records a second from the main source.
const NOMINAL: f64 = 100.0;

pub(super) struct Planted {
    pub(super) workflow: Workflow,
    pub(super) kind: &'static str,
    /// The verdict, as `shapes::blame` writes it.
    pub(super) blame: String,
    /// Whether input comes at a rate that the limit keeps the source from ever reaching.
    pub(super) hides_input_rate: bool,
    limits: Vec<usize>,
}

/// A workflow with the records a second that each operator handles at the nominal flow.
#[derive(Default)]
struct Draft {
    workflow: Workflow,
    flows: Vec<f64>,
}

fn between(random: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * random.f64()
}

impl Draft {
    fn add(&mut self, random: &mut Rng, flow: f64) -> usize {
        let workers = [1, 1, 1, 2, 2, 3][random.usize(..6)];
        self.workflow.operators.push(Operator {
            workers,
            selectivity: 1.0,
            ..Operator::default()
        });
        self.flows.push(flow);
        self.flows.len() - 1
    }

    fn output(&self, operator: usize) -> f64 {
        self.flows[operator] * self.workflow.operators[operator].selectivity
    }

    fn connect(&mut self, random: &mut Rng, source: usize, target: usize) {
        let port = self
            .workflow
            .links
            .iter()
            .filter(|link| link.target == target)
            .count();
        self.workflow.links.push(Link {
            source,
            target,
            port,
            credit: random.u64(4..=10),
            latency: 0.0,
        });
    }

    /// Adds an operator after the last one or, as a fork, after an earlier one. It may also merge in
    /// another branch or a slow feed from outside, or pair each record with one of a further source.
    fn grow(&mut self, random: &mut Rng, main: &mut Vec<usize>) {
        let parent = if random.f64() < 0.25 {
            main[random.usize(..main.len())]
        } else {
            main[main.len() - 1]
        };
        let (flow, other) = (self.output(parent), main[random.usize(..main.len())]);
        let (second, pairs) = match random.u32(..100) {
            0..15 if other != parent => (Some(other), false),
            15..22 => {
                let share = between(random, 0.1, 0.25);
                let feed = self.add(random, flow * share);
                self.workflow.operators[feed].arrivals = Some(self.flows[feed]);
                (Some(feed), false)
            }
            22..29 => (Some(self.add(random, flow)), true),
            _ => (None, false),
        };
        let flow = flow
            + second
                .filter(|_| !pairs)
                .map_or(0.0, |second| self.output(second));
        let position = self.add(random, flow);
        let selectivity = [1.0, 1.0, 1.0, 0.3, 0.6, 2.0][random.usize(..6)];
        let operator = &mut self.workflow.operators[position];
        if (0.25..=2.0).contains(&(flow * selectivity / NOMINAL)) {
            operator.selectivity = selectivity;
        }
        if pairs {
            (operator.pairs, operator.workers) = (true, 1);
        }
        for source in [parent].into_iter().chain(second) {
            self.connect(random, source, position);
        }
        main.push(position);
    }

    /// Makes the operator's busiest worker busy for this share of the time.
    fn set_load(&mut self, position: usize, load: f64) {
        let operator = &mut self.workflow.operators[position];
        let share = operator.hot_key + (1.0 - operator.hot_key) / operator.workers as f64;
        operator.cost = load / (self.flows[position] * share);
    }
}

pub(super) fn workflow(random: &mut Rng) -> Planted {
    let mut draft = Draft::default();
    let mut main = vec![draft.add(random, NOMINAL)];
    for _ in 0..random.usize(2..=6) {
        draft.grow(random, &mut main);
    }
    for position in 0..draft.flows.len() {
        draft.set_load(position, between(random, 0.1, 0.75));
    }
    let pick = |random: &mut Rng, from: usize| main[random.usize(from..main.len())];
    let can_skew: Vec<_> = main[1..]
        .iter()
        .copied()
        .filter(|&position| !draft.workflow.operators[position].pairs)
        .collect();
    let (kind, verdict, mut limits) = match random.u32(..100) {
        0..12 => ("input", "input-bound", Vec::new()),
        12..24 => ("link", "link-bound", Vec::new()),
        24..39 if !can_skew.is_empty() => (
            "skew",
            "skew",
            vec![can_skew[random.usize(..can_skew.len())]],
        ),
        39..49 => ("tie", "bottleneck", vec![pick(random, 0), pick(random, 1)]),
        _ => ("work", "bottleneck", vec![pick(random, 0)]),
    };
    limits.sort_unstable();
    limits.dedup();
    let mut names: Vec<_> = limits
        .iter()
        .map(|position| format!("op{position}"))
        .collect();
    match kind {
        "input" => {
            draft.workflow.operators[0].arrivals = Some(NOMINAL);
            let fed = draft
                .workflow
                .operators
                .iter()
                .enumerate()
                .filter(|(_, operator)| operator.arrivals.is_some());
            names = fed.map(|(position, _)| format!("op{position}")).collect();
        }
        "link" => {
            let target = pick(random, 1);
            let position = draft
                .workflow
                .links
                .iter()
                .position(|link| link.target == target)
                .unwrap();
            let source = draft.workflow.links[position].source;
            let channels =
                draft.workflow.operators[source].workers * draft.workflow.operators[target].workers;
            let (flow, credit) = (draft.output(source), random.u64(2..=4));
            let link = &mut draft.workflow.links[position];
            (link.credit, link.latency) = (credit, (channels as u64 * credit) as f64 / flow / 2.0);
            names = vec![format!("op{source}>op{target}")];
        }
        "skew" => {
            let operator = &mut draft.workflow.operators[limits[0]];
            (operator.workers, operator.hot_key) = (random.usize(2..=4), between(random, 0.4, 0.7));
        }
        _ => {}
    }
    limits
        .iter()
        .for_each(|&position| draft.set_load(position, 1.0));
    let hides_input_rate = kind != "input" && random.f64() < 0.1;
    if hides_input_rate {
        draft.workflow.operators[0].arrivals = Some(NOMINAL * between(random, 1.3, 4.0));
    }
    Planted {
        workflow: draft.workflow,
        kind,
        blame: format!("{verdict} {}", names.join(" ")),
        hides_input_rate,
        limits,
    }
}

/// Mostly a change to the limit, and else to any operator: other workers, or twice the speed.
pub(super) fn change(planted: &Planted, random: &mut Rng) -> (Change, Workflow) {
    let (mut change, mut workflow) = (Change::default(), planted.workflow.clone());
    let at_the_limit = !planted.limits.is_empty() && random.f64() < 0.8;
    let targets = if at_the_limit {
        planted.limits.clone()
    } else {
        vec![random.usize(..workflow.operators.len())]
    };
    for position in targets {
        let (id, operator) = (format!("op{position}"), &mut workflow.operators[position]);
        if operator.pairs || random.f64() < 0.25 {
            operator.cost /= 2.0;
            change = change.faster(id, 2.0);
        } else {
            operator.workers = if operator.workers > 1 && random.f64() < 0.15 {
                1
            } else {
                operator.workers * random.usize(2..=3)
            };
            change = change.workers(id, operator.workers as u32);
        }
    }
    (change, workflow)
}
