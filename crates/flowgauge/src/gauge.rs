//! Figures that an engine defines for itself.

#[cfg(feature = "enabled")]
use std::sync::Arc;

use crate::Operator;
#[cfg(feature = "enabled")]
use crate::sampler::GaugeCell;

/// How the workers' parts of a [`Gauge`] make the operator's figure.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Combine {
    /// They add up, as the records that each worker keeps do.
    Sum,
    /// The highest counts, as for something of which each worker has a copy.
    Highest,
}

/// One worker's part of a figure that the engine defines, from [`Operator::gauge`].
///
/// Its value is unknown until it is set, and again once this is dropped. Its peak stays.
///
/// ```
/// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
/// use flowgauge::Combine;
///
/// let mut kept = run.operator("join").gauge("rows in the table", 0, Combine::Sum);
/// kept.set(120_000);
/// # Ok::<(), flowgauge::Error>(())
/// ```
pub struct Gauge {
    #[cfg(feature = "enabled")]
    cell: Arc<GaugeCell>,
}
opaque_debug!(Gauge);

impl Gauge {
    /// This is its value from now on.
    #[inline]
    pub fn set(&mut self, value: u64) {
        on!({ self.cell.set(value) });
    }
}

impl Drop for Gauge {
    fn drop(&mut self) {
        on!({ self.cell.release() });
    }
}

impl Operator {
    /// Opens a figure that is shown with the operator under `name`: the part of the worker with this
    /// index, or with `None` the whole. It may outlive the worker.
    pub fn gauge(&self, name: &str, worker: impl Into<Option<u32>>, combine: Combine) -> Gauge {
        on!({
            let highest = combine == Combine::Highest;
            Gauge { cell: self.run.add_gauge(&self.core, name, worker.into(), highest) }
        } else {
            Gauge {}
        })
    }
}
