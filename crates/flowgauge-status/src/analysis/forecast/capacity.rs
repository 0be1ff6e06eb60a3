//! What one operator needs of its workers, and of the processor, under a plan.

use crate::{
    analysis::{
        demand::{self, Demand, SATURATED, unit},
        network::Network,
    },
    model::{OperatorId, State, Status},
};

/// Below this ratio of the busiest worker to the others, the difference is chance and evens out.
const LASTING_SKEW: f64 = 1.25;
/// The share of its busy time on a core from which an operator does nothing but compute.
const COMPUTES: f64 = 0.8;

/// A change, by the positions of operators.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plan {
    pub(crate) workers: Vec<(OperatorId, u32)>,
    pub(crate) speeds: Vec<(OperatorId, f64)>,
}

impl Plan {
    pub(crate) fn with_workers(workers: impl Iterator<Item = (OperatorId, u32)>) -> Self {
        Self {
            workers: workers.collect(),
            speeds: Vec::new(),
        }
    }

    pub(crate) fn with_speeds(speeds: impl Iterator<Item = (OperatorId, f64)>) -> Self {
        Self {
            workers: Vec::new(),
            speeds: speeds.collect(),
        }
    }
}

/// An operator's needs at the flow that the sources offer now.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Need {
    /// The load of one worker that more workers would share.
    shared: f64,
    /// The further load of its busiest worker, which a hot key keeps in one place.
    hot: f64,
    pub(crate) workers: f64,
    /// The most workers that can make progress at once.
    most_at_once: f64,
    /// The pieces of work that a completed run had for it. More workers than that would have none.
    pieces: f64,
    /// The cores that it keeps busy, if that is known.
    pub(crate) cores: Option<f64>,
}

impl Need {
    /// `crowding` is how many threads there are per core, at least 1, if no core is free.
    pub(crate) fn new(
        status: &Status,
        network: &Network,
        position: OperatorId,
        demand: Demand,
        crowding: Option<f64>,
    ) -> Self {
        let operator = &status.operators[position];
        let workers = f64::from(operator.workers.max(1));
        let cores = operator.cpu_cores.filter(|cores| *cores >= 0.0);
        let busy = unit(operator.busy) * demand::presence(operator) * workers;
        let on_a_core = cores
            .filter(|_| busy > 0.0)
            .map_or(0.0, |cores| (cores / busy).min(1.0));
        // With more threads than cores, time spent waiting for a core looks like work.
        let is_inflated =
            crowding.is_some_and(|crowding| on_a_core >= 0.5 / crowding) && demand.unseen == 0.0;
        let scale = demand.offered * if is_inflated { on_a_core } else { 1.0 };

        let evens_out =
            demand.peak < SATURATED && demand::shares_its_queues(status, network, position);
        let (shared, hot) = if evens_out {
            (demand.mean, 0.0)
        } else if demand::skew(demand.peak, demand.mean, operator.workers) >= LASTING_SKEW {
            let others = demand::others(demand.peak, demand.mean, operator.workers);
            (others, demand.peak - others)
        } else {
            (demand.peak, 0.0)
        };
        Self {
            shared: shared * scale,
            hot: hot * scale,
            workers,
            most_at_once: status
                .cpu
                .cores
                .filter(|_| on_a_core >= COMPUTES)
                .map_or(f64::INFINITY, |cores| cores.max(workers)),
            pieces: (operator.records_in)
                .filter(|&records| records > 0 && status.run.state == State::Completed)
                .map_or(f64::INFINITY, |records| workers.max(records as f64)),
            cores: cores.map(|cores| cores * demand.offered),
        }
    }

    /// The load of its busiest worker, if it had this many.
    pub(crate) fn load(&self, workers: f64) -> f64 {
        self.hot + self.shared * self.workers / workers.min(self.most_at_once).min(self.pieces)
    }

    pub(crate) fn is_skewed(&self, workers: f64) -> bool {
        self.hot > 0.0 && workers > 1.0
    }

    pub(crate) fn lacks_cores(&self, workers: f64) -> bool {
        workers > self.most_at_once
    }

    /// The fewest workers that can bear `level` times the present flow, or that come nearest to it.
    pub(crate) fn workers_for(&self, level: f64) -> f64 {
        let room = (1.0 / level - self.hot).max(self.hot * 0.01);
        (self.shared * self.workers / room)
            .min(self.most_at_once)
            .ceil()
            .max(1.0)
    }
}
