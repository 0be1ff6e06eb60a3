//! A program's own size limit. It covers the workflows that were given that limit, and no others.
//!
//! The store's limit is its user's, and applies as well. See [`crate::limit`].

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::path::PathBuf;
use std::rc::Rc;

use super::Plan;
use crate::error::Result;
use crate::limit::{self, Ledger};
use crate::{Store, disk};

/// The most pairs of a store and a limit, and the most workflows of one pair. Past either, those so
/// far are forgotten, and their runs are left to the store's limit.
const MOST_QUOTAS: usize = 1000;
const MOST_WORKFLOWS: usize = 100_000;

/// The quotas of one process, by the store's folder and the limit.
#[derive(Default)]
pub(super) struct Quotas(HashMap<(PathBuf, u64), Rc<RefCell<Quota>>>);

impl Quotas {
    /// The quota that the run counts towards. Its workflow leaves any quota that it had before.
    pub(super) fn join(&mut self, plan: &Plan) -> Option<Rc<RefCell<Quota>>> {
        let limit = plan.limit?;
        let (folder, workflow) = (plan.store.folder(), disk::stable_hash([&*plan.info.name]));
        for ((other_folder, other_limit), other) in &self.0 {
            if other_folder == folder && *other_limit != limit {
                other.borrow_mut().workflows.remove(&workflow);
            }
        }
        if self.0.len() >= MOST_QUOTAS {
            self.0.clear();
        }
        let shared = self.0.entry((folder.to_owned(), limit)).or_default();
        let mut quota = shared.borrow_mut();
        quota.limit = limit;
        if quota.workflows.len() >= MOST_WORKFLOWS {
            quota.workflows.clear();
        }
        quota.workflows.insert(workflow);
        Some(Rc::clone(shared))
    }
}

/// The workflows that share a limit in one store. A workflow is known by the hash of its name.
#[derive(Debug, Default)]
pub(super) struct Quota {
    limit: u64,
    workflows: HashSet<u64>,
    /// The bytes that may be added before the runs are measured again.
    room: u64,
    /// The workflow of each stored run, so that a file is opened once. The store's limit bounds it.
    workflow_of_run: HashMap<String, u64>,
}

impl Quota {
    /// Accounts for new bytes, and drops the oldest runs of these workflows if they are too many.
    pub(super) fn charge(&mut self, store: &Store, _locked: &Ledger, bytes: u64) -> Result<()> {
        if let Some(room) = self.room.checked_sub(limit::footprint(bytes)) {
            self.room = room;
            return Ok(());
        }
        let mut runs = limit::measure(store)?;
        if runs.iter().map(|run| run.bytes).sum::<u64>() > limit::low_water(self.limit) {
            let known = std::mem::take(&mut self.workflow_of_run);
            runs.retain(|run| {
                let read = || Some(disk::stable_hash([&*store.workflow_of(&run.id)?]));
                let Some(workflow) = known.get(&run.id).copied().or_else(read) else {
                    return false;
                };
                self.workflow_of_run.insert(run.id.clone(), workflow);
                self.workflows.contains(&workflow)
            });
            limit::drop_oldest(store, runs, self.limit)?;
        }
        // Never more, since other processes of the program may be adding runs too.
        self.room = self.limit / 10;
        Ok(())
    }
}
