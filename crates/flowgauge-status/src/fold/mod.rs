//! From a run's topology and samples to its snapshots.
//!
//! A sample is read once, into a [`Reading`]. A [`View`] of that reading over the recent window, or
//! over the whole run, gives the figures, and the diagnosis adds its conclusions to them.

pub(crate) mod channels;
mod coverage;
pub(crate) mod declared;
pub(crate) mod detail;
mod error;
mod gauges;
mod heat;
pub(crate) mod history;
pub(crate) mod lengths;
mod lines;
mod links;
pub(crate) mod operators;
pub(crate) mod pressure;
pub(crate) mod reading;
mod records;
mod scopes;
pub(crate) mod shape;
mod threads;
pub(crate) mod times;
pub(crate) mod view;
pub(crate) mod workers;

use flowgauge_proto::Sample;

pub use self::error::FoldError;

/// The numbers of a sample's operator, worker and channel rows, if each is from `before` to `declared`.
pub fn check_rows(
    sample: &Sample,
    declared: [usize; 3],
    before: [usize; 3],
) -> Result<[usize; 3], FoldError> {
    let counts = reading::rows(sample);
    for (list, item) in ["operator", "worker", "channel"].into_iter().enumerate() {
        let (rows, declared, before) = (counts[list], declared[list], before[list]);
        if !(before..=declared).contains(&rows) {
            return Err(FoldError::Rows {
                item,
                rows,
                declared,
                before,
            });
        }
    }
    Ok(counts)
}
