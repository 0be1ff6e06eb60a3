//! An open lane. Its row in the run is free for reuse once its last handle and worker are gone.

use std::sync::Arc;

use flowgauge_probe::{LaneCell, Slot};

use crate::sampler::RunCore;

pub(crate) struct LaneCore {
    pub(super) run: Arc<RunCore>,
    /// `None` past the limit.
    pub(super) position: Option<u32>,
    pub(crate) cell: Slot<LaneCell>,
}

impl LaneCore {
    pub(crate) fn open(run: &Arc<RunCore>, on_this_thread: bool) -> Arc<Self> {
        let position = run
            .registry()
            .and_then(|mut registry| registry.add_lane(&run.lanes));
        let cell = run.lanes.slot(position);
        if on_this_thread && position.is_some() {
            cell.cpu.bind();
        }
        Arc::new(Self {
            run: Arc::clone(run),
            position,
            cell,
        })
    }

    #[inline]
    pub(crate) fn now(&self) -> u64 {
        self.run.clock.now()
    }
}

impl Drop for LaneCore {
    fn drop(&mut self) {
        if let Some(position) = self.position {
            self.cell.cpu.release();
            self.cell.set_known_until(None);
            if let Some(mut registry) = self.run.registry() {
                registry.retired_lanes.push(position);
            }
        }
    }
}
