//! Listing without the index: in a build that has none, or in a store that cannot be written.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use super::Warnings;
use crate::error::Result;
use crate::{Store, Summary, inbox};

/// The rows of the last scan, so that the next one reads only what has changed. The store's size
/// limit bounds them.
#[derive(Debug, Default)]
pub(crate) struct Scanned(Mutex<HashMap<String, Summary>>);

impl Scanned {
    /// The row of every run. It changes nothing in the store but the leftovers of dead writers.
    pub(super) fn rows(&self, store: &Store, warnings: &mut Warnings) -> Result<Vec<Summary>> {
        let mut rows = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let (ids, pending) = (store.run_files()?, inbox::pending(store)?);
        let mut known = std::mem::take(&mut *rows);
        for (id, _) in ids {
            let files = pending.get(&id).map_or(&[][..], Vec::as_slice);
            if let Some(row) = warnings.row(inbox::row(store, &id, files, known.remove(&id))) {
                rows.insert(id, row);
            }
        }
        Ok(rows.values().cloned().collect())
    }
}
