//! The run files that were used last, kept open for the next request.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use flowgauge_store::{Replay, Store};

use crate::lock;

/// Each holds a file descriptor, its table of frames and one fold.
const OPEN_FILES: usize = 8;

type Slot = Arc<Mutex<Option<Replay>>>;

/// The open run files by id, the one that was used last at the back.
#[derive(Default)]
pub(crate) struct Replays(Mutex<VecDeque<(String, Slot)>>);

impl Replays {
    /// Works on a run's file as it is now. Requests for one run take turns.
    pub(crate) fn with<T>(
        &self,
        store: &Store,
        id: &str,
        work: impl FnOnce(&mut Replay) -> flowgauge_store::Result<T>,
    ) -> flowgauge_store::Result<T> {
        let slot = self.slot(id);
        let mut slot = lock(&slot);
        // The replay is taken out of its slot, so that a panic drops it and leaves nothing half
        // changed.
        let mut replay = match slot.take() {
            Some(mut replay) => replay.refresh().map(|()| replay)?,
            None => store.open(id)?,
        };
        let result = work(&mut replay);
        *slot = Some(replay);
        result
    }

    fn slot(&self, id: &str) -> Slot {
        let mut open = lock(&self.0);
        let position = open.iter().position(|(open_id, _)| open_id == id);
        let (id, slot) = (position.and_then(|position| open.remove(position)))
            .unwrap_or_else(|| (id.to_owned(), Slot::default()));
        open.push_back((id, slot.clone()));
        if open.len() > OPEN_FILES {
            open.pop_front();
        }
        slot
    }

    /// Closes a run's file, so that the disk gets its space back.
    pub(crate) fn close(&self, id: &str) {
        lock(&self.0).retain(|(open_id, _)| open_id != id);
    }
}
