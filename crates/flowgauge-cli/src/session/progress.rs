//! What stderr shows while a run goes on.

use std::io::{self, IsTerminal};

use flowgauge_status::{Snapshot, Verdict};

use crate::{output, summary};

/// A log gets a line when the verdict changes, though not more often than this.
const SHORTEST_GAP_SECONDS: f64 = 1.0;
/// With no change, it gets one this often.
const LONGEST_GAP_SECONDS: f64 = 10.0;

/// The live line. A terminal has it rewritten in place.
pub(super) struct Progress {
    in_place: bool,
    shown_at: f64,
    verdict: Option<Verdict>,
}

impl Progress {
    pub(super) fn new() -> Self {
        Self {
            in_place: io::stderr().is_terminal() && !output::terminal_is_dumb(),
            shown_at: 0.0,
            verdict: None,
        }
    }

    pub(super) fn show(&mut self, snapshot: &Snapshot) {
        let status = snapshot.status();
        let gap = status.run.elapsed_seconds - self.shown_at;
        let now = &status.verdict;
        let same = |shown: &Verdict| {
            (shown.kind, &shown.operators, &shown.links) == (now.kind, &now.operators, &now.links)
        };
        let log_gap = if self.verdict.as_ref().is_some_and(same) {
            LONGEST_GAP_SECONDS
        } else {
            SHORTEST_GAP_SECONDS
        };
        if self.in_place && gap > 0.0 {
            output::live_line(&summary::line(status));
        } else if gap >= log_gap {
            output::note(summary::line(status));
        } else {
            return;
        }
        (self.shown_at, self.verdict) = (status.run.elapsed_seconds, Some(now.clone()));
    }
}
