//! Each operator's load as the verdict sees it: its demand, corrected by what only the fold knows.

use crate::{
    analysis::{
        demand::{self, Demands, WAITS_OUTSIDE, unit},
        network::Network,
    },
    fold::{
        history::{Counters, Span},
        pressure::OVERLOADED,
        times::{Times, seconds, share},
        view::View,
    },
    model::Status,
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

/// `middle` is a reading from the middle of the window, if there is one.
pub(crate) fn measure(
    view: &View<'_>,
    middle: Option<&Counters>,
    status: &Status,
    network: &Network,
    demands: &Demands,
) -> Vec<Load> {
    let mut loads = vec![Load::default(); status.operators.len()];
    for &position in network.parts.iter().flatten() {
        let operator = &status.operators[position];
        let has_left = !view.whole_run && operator.state.has_ended();
        let mut load = if has_left {
            // What it waited for until then still explains why the others have time to spare.
            Load {
                outside: demands.operators[position].outside * f64::from(operator.workers > 0),
                ..Load::default()
            }
        } else {
            own_load(view, middle, status, demands, position)
        };
        if network.is_root(position) {
            if view.has_short_tasks(position) {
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

fn own_load(
    view: &View<'_>,
    middle: Option<&Counters>,
    status: &Status,
    demands: &Demands,
    position: usize,
) -> Load {
    let (operator, demand) = (&status.operators[position], demands.operators[position]);
    let taken_up = |times: Times| times.busy + if demand.pressed { times.awaiting } else { 0.0 };
    let own_share = |times: Times| share(taken_up(times), times.lived()).unwrap_or_default();
    let mut load = Load {
        level: demand.peak,
        peak: demand.peak,
        skew: 1.0,
        outside: demand.outside,
        ..Load::default()
    };

    // No key decides which worker does a scope's own work.
    let can_be_spread = operator.workers > 1 && !operator.scope_self;
    if can_be_spread && !demand.has_reserves && !view.has_short_tasks(position) {
        // A worker that has just started is judged by its own time. In a report, one that was done
        // early had less to do, and is judged by the run's.
        let of_worker = |row: u32| match (view.span.worker(row as usize), view.whole_run) {
            (times, true) => share(taken_up(times), view.span.nanos()).unwrap_or_default(),
            (times, false) => own_share(times),
        };
        let (peak, mean) = peak_and_mean(
            view.counted_workers(position)
                .map(|worker| of_worker(worker.row)),
        );
        load.skew = demand::skew(peak, mean, operator.workers);
        if demand.unseen > 0.0 {
            load.peak = load.peak.max(peak);
        }
    }
    // A handful of records cannot fall evenly.
    let is_brief = view.span.to.at < super::FIRST_VERDICT_NANOS;
    if is_brief && operator.records_in.max(operator.records_out) < Some(FEW_RECORDS) {
        load.skew = 1.0;
    }
    // A window that holds only a step or two says little: any worker in a step fills it.
    let steps = operator
        .steps
        .filter(|steps| steps.p50_seconds > seconds(view.span.nanos()) / 4.0);
    if let Some(steps) = steps.filter(|_| !view.whole_run) {
        let so_far = |row: u32| own_share(view.span.to.workers[row as usize]);
        let (peak, mean) = peak_and_mean(
            view.counted_workers(position)
                .map(|worker| so_far(worker.row)),
        );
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
    let whole = own_share(view.span.operator(position));
    load.lately = match middle.filter(|_| whole > 0.0 && steps.is_none()) {
        Some(from) => unit(Some(
            load.level
                * own_share(
                    Span {
                        from,
                        to: view.span.to,
                    }
                    .operator(position),
                )
                / whole,
        )),
        None => load.level,
    };
    load
}

fn peak_and_mean(shares: impl Iterator<Item = f64>) -> (f64, f64) {
    let (peak, sum, count) = shares.fold((0.0_f64, 0.0, 0.0_f64), |(peak, sum, count), share| {
        (peak.max(share), sum + share, count + 1.0)
    });
    (peak, sum / count.max(1.0))
}
