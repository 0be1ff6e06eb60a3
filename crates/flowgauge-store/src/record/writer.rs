//! Writes one run into a store. Everything here may wait for the disk.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use flowgauge_proto::{Message, Sample};
use flowgauge_status::{Phase, Snapshot, State};

use super::Plan;
use super::backlog::{Backlog, Item};
use super::quota::{Quota, Quotas};
use crate::error::{Error, Result};
use crate::file::{self, FileWriter, Kind};
use crate::inbox::WriteLock;
use crate::limit::Ledger;
use crate::phases::{self, PhaseEdit};
use crate::{Store, Summary, replay};

/// The size at which a file is thinned, unless that is over an eighth of a size limit.
const FILE_BUDGET: u64 = 32 << 20;

/// A run that would write more bytes than this per second has only some of its samples written.
const BYTES_PER_SECOND: u128 = 4 << 20;

/// Even then, no more than this passes between two samples in the file.
const LONGEST_GAP: Duration = Duration::from_millis(800);

/// A run's file, from its making to its end.
#[derive(Debug)]
pub(super) struct RunWriter {
    store: Store,
    quota: Option<Rc<RefCell<Quota>>>,
    write_lock: WriteLock,
    file: FileWriter,
    interval: u64,
    memory: u64,
    budget: u64,
    /// The size past which the file is next thinned.
    thin_at: u64,
    /// The size up to which the store's ledger has been charged.
    paid: u64,
    /// The phases as the file has them.
    phases: Vec<Phase>,
    /// The row that the inbox has last been given, or will be given at the end.
    row: Option<Summary>,
}

impl RunWriter {
    pub(super) fn create(plan: &Plan, quotas: &mut Quotas) -> Result<Self> {
        let Plan { store, info, .. } = plan;
        if !file::is_valid_id(&info.id) {
            return Err(Error::Invalid(file::ID_RULE.to_owned()));
        }
        if let Some(limit) = plan.limit {
            store.raise_default_limit(limit)?;
        }
        let limit = store.limit().min(plan.limit.unwrap_or(u64::MAX));
        let budget = FILE_BUDGET.min(limit / 8);
        let settings = serde_json::to_vec(&plan.settings).unwrap_or_default();
        let write_lock = WriteLock::new(store, &info.id)?;
        let path = store.run_path(&info.id);
        let file = match FileWriter::create(store.folder(), path, info, &settings) {
            Ok(file) => file,
            Err(error) => return write_lock.release(None).and(Err(error)),
        };
        Ok(Self {
            store: store.clone(),
            quota: quotas.join(plan),
            write_lock,
            file,
            interval: info.interval_nanos,
            memory: replay::memory_nanos(info, &plan.settings),
            budget,
            thin_at: budget,
            paid: 0,
            phases: Vec::new(),
            row: None,
        })
    }

    /// Writes the backlog. After an error, what was not written is still in it.
    pub(super) fn write(&mut self, backlog: &mut Backlog) -> Result<()> {
        self.restore()?;
        match self.append(backlog) {
            // The store was removed just now, and after a run's last sample there is no next try.
            Err(error) if error.is_not_found() => {
                self.restore().and_then(|()| self.append(backlog))
            }
            appended => appended,
        }
    }

    /// Goes on in a new file if the store, or the run's file, was removed. Samples are cumulative, so
    /// the new file has the whole run's totals.
    fn restore(&mut self) -> Result<()> {
        self.write_lock.restore()?;
        if self.file.restore()? {
            (self.thin_at, self.paid, self.row) = (self.budget, 0, None);
            self.phases.clear();
        }
        Ok(())
    }

    fn append(&mut self, backlog: &mut Backlog) -> Result<()> {
        // Phases go first, so that a file which has its last sample is complete.
        if let Some(snapshot) = &backlog.snapshot {
            self.write_phases(snapshot)?;
        }
        while let Some(item) = backlog.items.front() {
            match item {
                Item::Topology(topology) => {
                    self.file
                        .append(Kind::TOPOLOGY, &topology.encode_to_vec())?;
                }
                Item::Sample(sample, slow, dormant) if self.wants(sample) => {
                    self.file.append_sample(sample, slow, dormant)?
                }
                Item::Sample(..) => {}
            }
            backlog.advance();
        }
        let tidied = self.thin().and(self.pay());
        (backlog.snapshot.take())
            .map_or(Ok(()), |snapshot| self.show(&snapshot))
            .and(tidied)
    }

    /// Ends the recording. If the run's last sample is not in the file, it reads as interrupted.
    pub(super) fn close(mut self) -> Result<()> {
        let paid = self.pay();
        let row = self.row.filter(|row| row.state.has_ended());
        self.write_lock.release(row.as_ref()).and(paid)
    }

    /// Skips samples of a very large run that thinning would drop within seconds. One burst in ten
    /// is still written whole, and enough single samples to bound what a crash loses.
    fn wants(&self, sample: &Sample) -> bool {
        let Some(last) = self.file.last_sample() else {
            return true;
        };
        let now = sample.elapsed_nanos;
        let rate = u128::from(last.size()) * 1_000_000_000 / u128::from(self.interval.max(1));
        let gap_by_next = (now.saturating_add(self.interval)).saturating_sub(last.elapsed_nanos);
        let burst = (self.memory).saturating_add(self.interval.saturating_mul(3));
        rate <= BYTES_PER_SECOND
            || State::from(sample.state()).has_ended()
            || Duration::from_nanos(gap_by_next) > LONGEST_GAP
            || now % burst.saturating_mul(10).max(1) < burst
    }

    fn write_phases(&mut self, snapshot: &Snapshot) -> Result<()> {
        let status = snapshot.status();
        let implied = match snapshot.has_ended() {
            true => self.phases.clone(),
            false => phases::as_of(&self.phases, status.run.elapsed_seconds),
        };
        if implied != status.phases {
            let edit = PhaseEdit::between(&self.phases, &status.phases);
            self.file.append(Kind::PHASES, &edit.to_json())?;
            edit.apply(&mut self.phases);
        }
        Ok(())
    }

    fn thin(&mut self) -> Result<()> {
        if self.file.size() <= self.thin_at {
            return Ok(());
        }
        let phases = PhaseEdit::between(&[], &self.phases).to_json();
        let thinned = self.file.thin(self.memory, self.budget / 2, &phases);
        // What cannot be dropped may be over the budget, and must not be copied again and again.
        self.thin_at = self.budget.max(self.file.size() + self.file.size() / 2);
        thinned
    }

    /// Charges the ledger for a quarter more than the file's size, so that the ledger is seldom
    /// locked.
    fn pay(&mut self) -> Result<()> {
        let size = self.file.size();
        self.paid = self.paid.min(size + size / 4 + 4096);
        if size > self.paid
            && let Some(ledger) = Ledger::lock_if_free(&self.store)?
        {
            let owed = size + size / 4 + 2048 - self.paid;
            self.paid += owed;
            // The program's own runs go first, which may leave room enough in the store.
            if let Some(quota) = &self.quota {
                quota.borrow_mut().charge(&self.store, &ledger, owed)?;
            }
            ledger.charge(owed)?;
        }
        Ok(())
    }

    /// Keeps the run's row in the list no more than a second old.
    fn show(&mut self, snapshot: &Snapshot) -> Result<()> {
        let run = &snapshot.status().run;
        let is_fresh = |row: &Summary| {
            row.state == run.state && run.elapsed_seconds - row.elapsed_seconds < 0.9
        };
        if self.row.as_ref().is_some_and(is_fresh) {
            return Ok(());
        }
        let row = self
            .row
            .insert(Summary::of(snapshot.run(), snapshot.status()));
        row.file_bytes = Some(self.file.size());
        if snapshot.has_ended() {
            return Ok(());
        }
        self.write_lock.show_progress(row)
    }
}
