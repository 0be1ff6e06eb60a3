//! The time from a record's making to the end of the last work on it.

#[cfg(feature = "enabled")]
use std::sync::Arc;
#[cfg(feature = "enabled")]
use std::sync::atomic::{AtomicU64, Ordering};

use crate::Run;
#[cfg(feature = "enabled")]
use crate::sampler::RunCore;

/// When a record was made. Carry it in the record, and [`finish`](Self::finish) it where the work on the
/// record ends. The stamps of a run give its `latency`.
///
/// A clone goes with each copy of the record. The record counts once, when its last stamp is gone, with
/// the time until the latest `finish`. If none of its stamps was finished, as when a filter drops the
/// record, it does not count. The default stamp belongs to no record. While off, a stamp is zero-sized.
///
/// ```
/// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
/// let order = (run.stamp(), "two apples");
/// let copy = order.clone();
/// order.0.finish(); // it is stored
/// copy.0.finish(); // it is indexed too, and now it counts
/// # Ok::<(), flowgauge::Error>(())
/// ```
#[derive(Clone, Default)]
#[must_use = "a record counts only if its stamp is finished"]
pub struct Stamp {
    #[cfg(feature = "enabled")]
    record: Option<Arc<Record>>,
}
opaque_debug!(Stamp);

#[cfg(feature = "enabled")]
struct Record {
    run: Arc<RunCore>,
    made_at: u64,
    /// The time until the latest finish, plus 1. It is 0 before the first.
    finished_after: AtomicU64,
}

impl Run {
    /// The stamp for a record that is made now. It costs an allocation and a clock read, so where records
    /// come by the million, stamp one of each batch.
    #[inline]
    pub fn stamp(&self) -> Stamp {
        Stamp {
            #[cfg(feature = "enabled")]
            record: Some(Arc::new(Record {
                run: Arc::clone(&self.owner.core),
                made_at: self.owner.core.clock.now(),
                finished_after: AtomicU64::new(0),
            })),
        }
    }
}

impl Stamp {
    /// The work on this copy of the record has ended.
    #[inline]
    pub fn finish(self) {
        on!({
            if let Some(record) = self.record {
                let nanos = record.run.clock.now().saturating_sub(record.made_at);
                // Dropping the `Arc` orders this before the record's own drop.
                (record.finished_after).fetch_max(nanos.saturating_add(1), Ordering::Relaxed);
            }
        });
    }
}

#[cfg(feature = "enabled")]
impl Drop for Record {
    fn drop(&mut self) {
        if let Some(nanos) = self.finished_after.get_mut().checked_sub(1) {
            self.run.latencies.add(nanos, 1, 1);
        }
    }
}
