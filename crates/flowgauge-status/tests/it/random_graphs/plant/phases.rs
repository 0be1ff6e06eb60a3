//! A finite job that a sort cuts into two phases, each with a limit of its own.

use fastrand::Rng;

use super::Planted;
use super::draft::{Draft, between, pick};
use crate::random_graphs::workflow::Ending;

const RECORDS: f64 = 400.0;

/// The limit of the longer phase is planted. In either phase, the limit may be the sort itself.
pub(super) fn sort(random: &mut Rng) -> Planted {
    let mut seconds = [between(random, 3.0, 4.5), between(random, 0.8, 2.0)];
    random.shuffle(&mut seconds);
    let [intake, output] = seconds.map(|seconds| RECORDS / seconds);
    let sort = random.usize(1..=3);
    let mut draft = Draft::chain(random, intake, sort + 1);
    let mut second_phase = draft.add_tail(random, output);
    second_phase.push(sort);
    draft.choose_engine(random);
    draft.workflow.ending = Ending::EndOfStream;
    draft.operator(0).records = Some(RECORDS as u64);

    let limits = [random.usize(..=sort), pick(random, &second_phase)];
    draft.set_load(limits[0], 1.0);
    let emitting = if limits[1] == sort {
        1.0
    } else {
        draft.set_load(limits[1], 1.0);
        between(random, 0.1, 0.75)
    };
    let operator = draft.operator(sort);
    operator.sort_cost = Some(emitting * operator.workers as f64 / output);
    draft.bottleneck(limits[usize::from(seconds[1] > seconds[0])])
}
