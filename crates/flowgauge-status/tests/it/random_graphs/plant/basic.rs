//! The basic limits: an operator's work, two that tie, a hot key, a link's credit, and the input.

use fastrand::Rng;

use super::Planted;
use super::draft::{Draft, NOMINAL, Sources, between, pick, steady};
use crate::random_graphs::workflow::{Workflow, id};

/// Returns the name of the kind that was drawn, and the workflow.
pub(crate) fn any(random: &mut Rng) -> (&'static str, Planted) {
    let (mut draft, main) = Draft::graph(random, NOMINAL, Sources::Several);
    let can_skew = draft.parallel(&main[1..]);
    let (kind, mut planted) = match random.u32(..100) {
        0..12 => {
            draft.operator(0).arrivals = steady(NOMINAL);
            return ("input", draft.input_bound().allow_fewer_workers());
        }
        12..24 => ("link", link(random, draft, &main)),
        24..39 if !can_skew.is_empty() => {
            let limit = pick(random, &can_skew);
            let operator = draft.operator(limit);
            (operator.workers, operator.hot_key) = (random.usize(2..=4), between(random, 0.4, 0.7));
            ("skew", full(draft, "skew", vec![limit]))
        }
        39..49 => {
            let limits = vec![pick(random, &main), pick(random, &main[1..])];
            ("tie", full(draft, "bottleneck", limits))
        }
        _ => ("work", full(draft, "bottleneck", vec![pick(random, &main)])),
    };
    // Input may come at a rate that the limit keeps the source from ever reaching.
    if random.f64() < 0.1 {
        planted.workflow.operators[0].arrivals = steady(NOMINAL * between(random, 1.3, 4.0));
    }
    (kind, planted.allow_fewer_workers())
}

fn full(mut draft: Draft, verdict: &str, mut limits: Vec<usize>) -> Planted {
    limits.sort_unstable();
    limits.dedup();
    for &position in &limits {
        draft.set_load(position, 1.0);
    }
    draft.planted(verdict, limits)
}

/// Gives a link just the latency at which its credit carries the nominal flow.
fn link(random: &mut Rng, mut draft: Draft, main: &[usize]) -> Planted {
    let target = pick(random, &main[1..]);
    let source = draft.input(target).source;
    let channels = draft.operator(source).workers * draft.operator(target).workers;
    let (flow, credit) = (draft.output(source), random.u64(2..=4));
    let link = draft.input(target);
    (link.credit, link.latency) = (credit, (channels as u64 * credit) as f64 / flow / 2.0);
    Planted {
        blame: format!("link-bound {}>{}", id(source), id(target)),
        ..draft.planted("link-bound", Vec::new())
    }
}

/// The limit has a key that is only a little hot, so that its skew is on either side of the threshold.
pub(crate) fn mild_skew(random: &mut Rng) -> Workflow {
    let (mut draft, main) = Draft::graph(random, NOMINAL, Sources::One);
    let limit = pick(random, &main[1..]);
    let operator = draft.operator(limit);
    (operator.workers, operator.hot_key) = (random.usize(2..=4), between(random, 0.03, 0.25));
    draft.set_load(limit, 1.0);
    draft.workflow
}
