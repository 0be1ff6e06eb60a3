//! The workers of tasks that have ended, kept whole for their operator's next tasks.
//!
//! Making a worker and taking it apart costs more than all of a short task's hooks: an allocation, the
//! operator's lock, and the counts of several `Arc`s. With a task per request, a spare worker saves all that.
//!
//! A spare holds its row and keeps its run in memory, so the spares are given up when either is wanted back.

use flowgauge_probe::{PerProcess, Spares};

use super::{WorkerCore, pool};
use crate::sampler::{OperatorCore, RunCore};

/// A worker is kept only if its row has had this many. Until then, tasks take the lowest free index.
const FREQUENT_STARTS: u64 = 32;

static SPARES: PerProcess<Spares<Box<WorkerCore>>> = PerProcess::new(Spares::default);

/// `None` for an operator past the limit.
#[inline(always)]
fn key(run: &RunCore, operator: &OperatorCore) -> Option<u64> {
    Some(u64::from(run.tag) << 32 | u64::from(operator.position?))
}

#[inline(always)]
pub(super) fn take(run: &RunCore, operator: &OperatorCore) -> Option<Box<WorkerCore>> {
    SPARES.take(key(run, operator)?, pool::slot())
}

/// A spare with this index, if one is at hand. Otherwise it frees the rows of all the operator's spares, since
/// one of them may be the row that the caller must get.
pub(super) fn take_or_release(
    run: &RunCore,
    operator: &OperatorCore,
    index: u32,
) -> Option<Box<WorkerCore>> {
    let spare = take(run, operator)?;
    if spare.row.index == index {
        return Some(spare);
    }
    spare.release();
    release_of_operator(run, operator);
    None
}

/// Keeps a worker that has ended if it is likely to be wanted soon, and otherwise frees its row.
#[inline(always)]
pub(super) fn keep_or_release(core: Box<WorkerCore>) {
    let is_frequent =
        core.is_reusable && core.lane.is_none() && core.row.writer.starts() >= FREQUENT_STARTS;
    let refused = match key(&core.run, &core.operator).filter(|_| is_frequent) {
        Some(key) => SPARES.keep(key, pool::slot(), core, |core| {
            core.run.end.get().is_none() && !core.operator.state.has_ended()
        }),
        None => Some(core),
    };
    if let Some(core) = refused {
        core.release();
    }
}

/// Frees the rows of an operator's spares.
pub(crate) fn release_of_operator(run: &RunCore, operator: &OperatorCore) {
    if let Some(key) = key(run, operator) {
        SPARES
            .take_each(key)
            .into_iter()
            .for_each(WorkerCore::release);
    }
}

/// Call it once the run has ended. No spare of the run is kept from then on.
pub(crate) fn release_of_run(run: &RunCore) {
    drop(SPARES.take_all(|key| key >> 32 == u64::from(run.tag)));
}
