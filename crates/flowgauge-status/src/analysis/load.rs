//! Each operator's load as the verdict sees it: its demand, corrected by what only the fold knows.

use typed_index_collections::ti_vec;

use crate::{
    analysis::{
        demand::{self, Demands, WAITS_OUTSIDE, unit},
        network::Network,
    },
    model::{ByOperator, Measures, OVERLOADED, OperatorId, Spread, Status, seconds},
};

const FEW_RECORDS: u64 = 100;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Load {
    /// How near it is to having no time to spare, from 0 to 1. On shared threads the operator that
    /// takes most has the threads' load, and the others their part of that.
    pub(crate) level: f64,
    /// The same in the later half of the window.
    pub(crate) lately: f64,
    /// The share of time that its busiest worker was taken up.
    pub(crate) peak: f64,
    /// `peak` over the mean of its other workers.
    pub(crate) skew: f64,
    /// The share of its time spent waiting for the outside world.
    pub(crate) outside: f64,
    /// Whether a source at or before it always has input ready.
    pub(crate) eagerly_fed: bool,
    /// Whether such a source is blocked, and so would deliver more if it could.
    pub(crate) throttled: bool,
}

pub(crate) fn measure(
    measures: &Measures,
    status: &Status,
    network: &Network,
    demands: &Demands,
) -> ByOperator<Load> {
    let mut loads: ByOperator<_> = ti_vec![Load::default(); status.operators.len()];
    for &position in network.parts.iter().flatten() {
        let operator = &status.operators[position];
        let has_left = !measures.whole_run && operator.state.has_ended();
        let mut load = if has_left {
            // What it waited for until then still explains why the others have time to spare.
            Load {
                outside: demands.operators[position].outside * f64::from(operator.workers > 0),
                ..Load::default()
            }
        } else {
            own_load(measures, status, demands, position)
        };
        if network.is_root(position) {
            if measures.operators[position].has_short_tasks {
                // Between its tasks it waits for the outside world to start the next.
                load.outside = load.outside.max(1.0 - operator.mean_workers.unwrap_or(1.0));
            }
            let outputs = || {
                network.outputs[position]
                    .iter()
                    .map(|&link| &status.links[link])
            };
            let blocked = operator.blocked.map_or_else(
                || outputs().any(|link| link.overloaded),
                |share| share > OVERLOADED,
            );
            load.eagerly_fed = load.outside < WAITS_OUTSIDE;
            load.throttled = load.eagerly_fed && blocked && !has_left;
        }
        for link in network.feeds(position) {
            // What an operator leaves waiting, because it needs another input first, does not drive it.
            let starved_elsewhere = unit(operator.starved) - unit(status.links[link].starved);
            if status.links[link].overloaded
                && starved_elsewhere > OVERLOADED
                && network.inputs[position].len() > 1
            {
                continue;
            }
            let source = loads[network.links[link].source];
            load.eagerly_fed |= source.eagerly_fed;
            load.throttled |= source.throttled;
        }
        loads[position] = load;
    }
    loads
}

fn own_load(measures: &Measures, status: &Status, demands: &Demands, position: OperatorId) -> Load {
    let (operator, demand) = (&status.operators[position], demands.operators[position]);
    let measured = &measures.operators[position];
    let taken_up = if demand.pressed {
        measured.busy_or_awaiting
    } else {
        measured.busy
    };
    let mut load = Load {
        level: demand.peak,
        peak: demand.peak,
        skew: 1.0,
        outside: demand.outside,
        ..Load::default()
    };

    // No key decides which worker does a scope's own work.
    let can_be_spread = operator.workers > 1 && !operator.scope_self;
    if can_be_spread && !demand.has_reserves && !measures.operators[position].has_short_tasks {
        let Spread { peak, mean } = taken_up.workers;
        load.skew = demand::skew(peak, mean, operator.workers);
        if demand.unseen > 0.0 {
            load.peak = load.peak.max(peak);
        }
    }
    // A handful of records cannot fall evenly.
    let is_brief = measures.now < super::FIRST_VERDICT_NANOS;
    if is_brief && operator.records_in.max(operator.records_out) < Some(FEW_RECORDS) {
        load.skew = 1.0;
    }
    // A window that holds only a step or two says little: any worker in a step fills it.
    let steps = operator
        .steps
        .filter(|steps| steps.p50_seconds > seconds(measures.window_nanos) / 4.0);
    if let Some(steps) = steps.filter(|_| !measures.whole_run) {
        let Spread { peak, mean } = taken_up.workers_so_far;
        let has_had_turns = steps.count >= 4 * u64::from(operator.workers);
        load.skew = if has_had_turns {
            load.skew.min(demand::skew(peak, mean, operator.workers))
        } else {
            1.0
        };
        if !demand.pressed && steps.count >= u64::from(operator.workers) {
            load.peak = peak;
        }
    }
    load.level = match demands.group_of(operator) {
        Some((_, group)) if group.largest > 0.0 => {
            load.peak.max(group.load * demand.peak / group.largest)
        }
        _ => load.peak,
    };
    load.lately = match taken_up
        .later_half
        .filter(|_| taken_up.window > 0.0 && steps.is_none())
    {
        Some(later_half) => unit(Some(load.level * later_half / taken_up.window)),
        None => load.level,
    };
    load
}
