//! One client's place among the runs.

use std::{future::pending, sync::Arc};

use flowgauge_proto::RunInfo;
use tokio::sync::watch;

use super::{Hub, Published, Slot};
use crate::lock;

/// The runs among which a client follows the newest.
#[derive(Clone)]
pub(crate) struct Wanted(Arc<dyn Fn(&RunInfo) -> bool + Send + Sync>);

impl Wanted {
    pub(crate) fn all() -> Self {
        Self::only(|_| true)
    }

    /// `test` is called with the hub locked, so it must be quick.
    pub(crate) fn only(test: impl Fn(&RunInfo) -> bool + Send + Sync + 'static) -> Self {
        Self(Arc::new(test))
    }

    pub(crate) fn has(&self, run: &RunInfo) -> bool {
        (self.0)(run)
    }
}

/// Yields the snapshots of one run, or of one run after another.
///
/// Without a chosen run it begins with the newest and stays with it to its end. Then it yields the
/// ends of the newer runs that are over, and goes on with the newest. So the snapshots of two runs
/// never mix, and no run is left before its end.
pub(crate) struct Follower {
    hub: Hub,
    published: watch::Receiver<()>,
    /// `None` if it stays with one run.
    moves_on: Option<Wanted>,
    current: Option<Current>,
}

struct Current {
    number: u64,
    snapshots: watch::Receiver<Arc<Published>>,
    yielded: Option<Arc<Published>>,
}

impl Current {
    fn new(number: u64, slot: &Slot) -> Self {
        Self {
            number,
            snapshots: slot.subscribe(),
            yielded: None,
        }
    }

    fn take_new(&mut self) -> Option<Arc<Published>> {
        let latest = Arc::clone(&self.snapshots.borrow_and_update());
        let before = self.yielded.replace(Arc::clone(&latest));
        before
            .is_none_or(|before| !Arc::ptr_eq(&before, &latest))
            .then_some(latest)
    }

    fn is_over(&self) -> bool {
        self.yielded
            .as_ref()
            .is_some_and(|last| last.snapshot.has_ended())
    }
}

impl Follower {
    /// Follows the run with the id `run`, or without one the newest. `None` if the hub lacks it.
    pub(crate) fn new(hub: &Hub, run: Option<&str>) -> Option<Self> {
        Self::among(hub, run, Wanted::all())
    }

    /// The same, but without an id it passes over the runs that are not `wanted`.
    pub(crate) fn among(hub: &Hub, run: Option<&str>, wanted: Wanted) -> Option<Self> {
        let published = hub.subscribe();
        let runs = lock(&hub.0.runs);
        let found = match run {
            Some(id) => Some(runs.find(id)?),
            None => runs.newest(&wanted),
        };
        let current = found.map(|(number, slot)| Current::new(number, slot));
        Some(Self {
            hub: hub.clone(),
            published,
            moves_on: run.is_none().then_some(wanted),
            current,
        })
    }

    /// Yields one snapshot from outside the hub, and nothing after it.
    pub(crate) fn fixed(hub: &Hub, only: Arc<Published>) -> Self {
        let current = Some(Current::new(0, &Slot::new(only)));
        Self {
            hub: hub.clone(),
            published: hub.subscribe(),
            moves_on: None,
            current,
        }
    }

    /// The snapshot that was yielded last.
    pub(crate) fn last(&self) -> Option<&Arc<Published>> {
        self.current.as_ref()?.yielded.as_ref()
    }

    /// All that is new now: at most one snapshot of each run, the oldest run first.
    pub(crate) fn take_new(&mut self) -> Vec<Arc<Published>> {
        self.published.mark_unchanged();
        let mut new: Vec<_> = self
            .current
            .iter_mut()
            .filter_map(Current::take_new)
            .collect();
        if let Some(wanted) = self.moves_on.as_ref().filter(|_| self.awaits_another_run()) {
            let after = self.current.as_ref().map_or(0, |current| current.number);
            let runs = lock(&self.hub.0.runs);
            let mut numbers: Vec<u64> = runs.ended.iter().copied().collect();
            numbers.extend(runs.newest(wanted).map(|(newest, _)| newest));
            numbers.retain(|number| *number > after);
            numbers.sort_unstable();
            numbers.dedup();
            let newer: Vec<_> = numbers
                .into_iter()
                .filter_map(|number| Some(Current::new(number, runs.by_number.get(&number)?)))
                .filter(|run| wanted.has(run.snapshots.borrow().snapshot.run()))
                .collect();
            drop(runs);
            for mut run in newer {
                new.extend(run.take_new());
                self.current = Some(run);
            }
        }
        new
    }

    /// Ends when [`Self::take_new`] may have something. It can be cancelled.
    pub(crate) async fn changed(&mut self) {
        let awaits_another_run = self.awaits_another_run();
        let changed = match &mut self.current {
            _ if awaits_another_run => self.published.changed().await,
            Some(current) => current.snapshots.changed().await,
            None => pending().await,
        };
        if changed.is_err() {
            pending().await
        }
    }

    fn awaits_another_run(&self) -> bool {
        self.moves_on.is_some() && self.current.as_ref().is_none_or(Current::is_over)
    }
}
