//! Opens run files.

use std::path::Path;

use flowgauge_status::Status;
use flowgauge_store::{Query, Replay, Store};

/// A count of the attempts to open a file or to list a store. Each failure is printed.
#[derive(Default)]
pub(crate) struct Openings {
    pub(crate) opened: u64,
    pub(crate) failures: u64,
}

impl Openings {
    /// The report of every run in `store`. Opening a file checks each of its frames.
    pub(crate) fn open_all(&mut self, store: &Path) -> Vec<Status> {
        let mut reports = Vec::new();
        // Not from the store's own list, which leaves out what it cannot read.
        for entry in std::fs::read_dir(store.join("runs")).into_iter().flatten() {
            let path = entry.unwrap().path();
            if path.extension().is_some_and(|ending| ending == "fgrun") {
                match Replay::open(path).and_then(|mut replay| replay.report()) {
                    Ok(report) => reports.push(report),
                    Err(error) => self.fail(&error),
                }
            }
        }
        match Store::new(store).list(&Query::default()) {
            Ok(page) => page.warnings.iter().for_each(|warning| self.fail(warning)),
            Err(error) => self.fail(&error),
        }
        self.opened += reports.len() as u64;
        reports
    }

    fn fail(&mut self, cause: &dyn std::fmt::Display) {
        self.failures += 1;
        println!("{cause}");
    }
}
