//! For how long each operator usually works between two moves, which tells slow records from a stall.

use crate::model::seconds;

/// Shorter typical pauses are not shown.
const SHORTEST_NANOS: f64 = 1e9;
/// Earlier pauses together weigh no more than this much work, so that the figure follows a change.
const REMEMBERED_NANOS: f64 = 30e9;

/// One operator's pauses. A *pause* is the time for which it is busy or awaiting between two moves.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pauses {
    moved_at: u64,
    /// Its workers' busy and awaiting time, as of the last sample.
    worked: f64,
    /// The pause that has not ended yet.
    open: f64,
    /// The sum of the pauses that have ended, and the sum of their squares.
    sum: f64,
    squares: f64,
}

impl Pauses {
    /// Takes a sample at the time `now`, which is `elapsed` after the one before.
    pub(crate) fn push(&mut self, now: u64, elapsed: u64, moved_at: u64, worked: f64) {
        // Workers that work side by side make no pause longer.
        let work = (worked - self.worked).clamp(0.0, elapsed as f64);
        if moved_at == self.moved_at {
            self.open += work;
        } else {
            let after_move = work.min((now - moved_at) as f64);
            let pause = self.open + work - after_move;
            let fade = (REMEMBERED_NANOS / self.sum).min(1.0);
            // Between two samples that both saw a move, there may have been any number of pauses.
            let square = if self.open > 0.0 { pause * pause } else { 0.0 };
            (self.sum, self.squares) = (self.sum * fade + pause, self.squares * fade + square);
            self.open = after_move;
        }
        (self.moved_at, self.worked) = (moved_at, worked);
    }

    /// Takes a sample before which it is unknown when the operator moved.
    pub(crate) fn resume(&mut self, now: u64, moved_at: u64, worked: f64) {
        self.open = worked.min((now - moved_at) as f64);
        (self.moved_at, self.worked) = (moved_at, worked);
    }

    /// The mean of the pauses that have ended, weighted by their length.
    pub(crate) fn typical_seconds(&self) -> Option<f64> {
        let typical = self.squares / self.sum;
        (typical >= SHORTEST_NANOS).then(|| seconds(typical))
    }
}
