//! Listing without the index: in a build that has none, or in a store that cannot be written.

use std::sync::PoisonError;

use super::Warnings;
use crate::error::Result;
use crate::{Store, Summary, inbox};

/// The row of every run. It changes nothing in the store but the leftovers of dead writers.
pub(super) fn rows(store: &Store, warnings: &mut Warnings) -> Result<Vec<Summary>> {
    let mut rows = store.scanned.lock().unwrap_or_else(PoisonError::into_inner);
    let (ids, pending) = (store.run_files()?, inbox::pending(store)?);
    let mut known = std::mem::take(&mut *rows);
    for (id, _) in ids {
        let files = pending.get(&id).map_or(&[][..], Vec::as_slice);
        if let Some(row) = warnings.row(super::row::current(store, &id, files, known.remove(&id))) {
            rows.insert(id, row);
        }
    }
    Ok(rows.values().cloned().collect())
}
