//! What a run says is missing from its picture.

use std::sync::Mutex;

use crossbeam_channel::Sender;
use flowgauge_probe::Process;

use super::Registration;
use crate::switch::lock;
use crate::types::limits;

/// Warnings have a lock apart from the registry's, because the recorder's and the collector's threads
/// warn too, and a declaration must not wait for those threads.
pub(crate) struct Warnings {
    given: Mutex<Vec<String>>,
    announce: Sender<Registration>,
    process: Process,
}

impl Warnings {
    pub(crate) fn new(announce: Sender<Registration>) -> Self {
        Self {
            given: Mutex::default(),
            announce,
            process: Process::current(),
        }
    }

    /// Passes `warning` to the sampler, unless it has been given or too many have.
    pub(crate) fn add(&self, warning: String) {
        // In a forked child, the lock may be held by a thread that is not there.
        if !self.process.is_current() {
            return;
        }
        let mut given = lock(&self.given);
        if given.len() < limits::WARNINGS && !given.contains(&warning) {
            given.push(warning.clone());
            // It fails once the run has ended, when nothing more is read.
            let _ = self.announce.send(Registration::Warning(warning));
        }
    }
}
