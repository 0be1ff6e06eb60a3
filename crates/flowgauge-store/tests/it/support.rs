use std::fmt::Debug;
use std::fs;
use std::ops::Deref;
use std::sync::Arc;
use std::time::Duration;

use flowgauge_status::{Snapshot, State};
use flowgauge_store::testing::{Recorded, pipeline};
use flowgauge_store::{Error, Page, Query, Replay, Store};

pub(crate) struct Scratch {
    store: Store,
    _folder: tempfile::TempDir,
}

impl Scratch {
    pub(crate) fn new() -> Self {
        let _folder = tempfile::tempdir().unwrap();
        let store = Store::new(_folder.path().join("store"));
        Self { store, _folder }
    }

    pub(crate) fn begin(&self, id: &str) -> Recorded {
        Recorded::new(self, pipeline(id))
    }

    pub(crate) fn record(&self, id: &str) -> Arc<Snapshot> {
        self.begin(id).finish_after(1.0, State::Completed)
    }

    pub(crate) fn bytes(&self, id: &str) -> Vec<u8> {
        fs::read(self.file(id).unwrap()).unwrap()
    }

    pub(crate) fn page(&self, filters: &[(&str, &str)]) -> Page {
        let mut query = Query::default();
        for (key, text) in filters {
            query.set(key, text).unwrap();
        }
        self.list(&query).unwrap()
    }

    pub(crate) fn ids(&self, filters: &[(&str, &str)]) -> Vec<String> {
        self.page(filters)
            .runs
            .into_iter()
            .map(|run| run.id)
            .collect()
    }

    pub(crate) fn files_in(&self, folder: &str) -> usize {
        fs::read_dir(self.folder().join(folder)).map_or(0, Iterator::count)
    }
}

impl Deref for Scratch {
    type Target = Store;

    fn deref(&self) -> &Store {
        &self.store
    }
}

pub(crate) fn moment(snapshot: &Snapshot) -> Duration {
    Duration::from_nanos((snapshot.status().run.elapsed_seconds * 1e9).round() as u64)
}

/// Asks for the moment of every `step`-th snapshot that was `seen`. Whatever comes back must be a
/// status that was seen, and the very one where the file says that it can replay. Returns how many
/// were the very one.
#[track_caller]
pub(crate) fn assert_shows_only_what_was_seen(
    replay: &mut Replay,
    seen: &[Arc<Snapshot>],
    step: usize,
) -> usize {
    let stretches = replay.replayable();
    let mut exact = 0;
    for asked in seen.iter().step_by(step).map(|snapshot| moment(snapshot)) {
        let shown = replay.at(asked).unwrap();
        let live = &seen[seen.partition_point(|live| moment(live) < moment(&shown))];
        assert_eq!(shown.status(), live.status(), "asked for {asked:?}");
        assert_eq!(shown.workers("read"), live.workers("read"));
        assert_eq!(shown.sequence(), live.sequence());
        if stretches
            .iter()
            .any(|(from, to)| (from..=to).contains(&&asked))
        {
            assert_eq!(moment(&shown), asked);
            exact += 1;
        }
    }
    exact
}

#[track_caller]
pub(crate) fn assert_fails<T: Debug>(result: Result<T, Error>, words: &str) {
    let message = result.unwrap_err().to_string();
    assert!(message.contains(words), "{message}");
}
