//! Loads that come close to the limit without being it.

use fastrand::Rng;

use super::Planted;
use super::draft::{Draft, NOMINAL, Sources, between, pick, steady};
use crate::random_graphs::workflow::{Arrivals, WhenFull};

/// Makes one of these operators busy for 80% to 95% of its time.
fn nearly_fill(random: &mut Rng, draft: &mut Draft, among: &[usize]) {
    draft.set_load(pick(random, among), between(random, 0.8, 0.95));
}

pub(super) fn steady_input(random: &mut Rng) -> Planted {
    let (mut draft, main) = Draft::graph(random, NOMINAL, Sources::Several);
    draft.choose_engine(random);
    nearly_fill(random, &mut draft, &main);
    draft.operator(0).arrivals = steady(NOMINAL);
    draft.input_bound().allow_fewer_workers()
}

/// The source has time to spare, and the queues have room for the bursts. Otherwise a burst would wait
/// outside, where no probe can tell it from an overload.
pub(super) fn random_input(random: &mut Rng) -> Planted {
    let per_second = 2.0 * NOMINAL;
    let (mut draft, main) = Draft::graph(random, per_second, Sources::One);
    draft.choose_engine(random);
    nearly_fill(random, &mut draft, &main[1..]);
    draft.operator(0).arrivals = Some(Arrivals {
        per_second,
        random: true,
    });
    let when_full = pick(random, &[WhenFull::Block, WhenFull::Grow]);
    for link in &mut draft.workflow.links {
        (link.credit, link.when_full) = (256, when_full);
    }
    draft.input_bound()
}

/// One operator is full, and another is busy for 76% to 88% of its time.
pub(super) fn runner_up(random: &mut Rng) -> Planted {
    let (mut draft, mut main) = Draft::graph(random, NOMINAL, Sources::Several);
    draft.choose_engine(random);
    random.shuffle(&mut main);
    draft.set_load(main[0], 1.0);
    draft.set_load(main[1], between(random, 0.76, 0.88));
    draft.bottleneck(main[0]).allow_fewer_workers()
}
