//! The figures that go to the analysis beside the status.

use super::{
    history::{Counters, Period, row_or_zero},
    times::Times,
    view::View,
};
use crate::model::{
    Hold, LinkId, LinkMeasures, Loads, Measures, OperatorId, OperatorMeasures, Spread, seconds,
    share,
};

impl<'a> View<'a> {
    pub(crate) fn measures(&self) -> Measures {
        let (period, aggregate) = (self.period, self.aggregate);
        let waited_before = period.from.input_wait.unwrap_or(0);
        let operators = aggregate.operators.keys();
        Measures {
            now: period.to.at,
            previous: self.previous,
            jumped_at: aggregate.missing.jumped_at,
            window_nanos: period.nanos(),
            whole_run: self.whole_run,
            input_wait_seconds: (period.to.input_wait)
                .map(|waited| seconds(waited.saturating_sub(waited_before) as f64)),
            holds: aggregate.holds.iter().map(|hold| self.hold(hold)).collect(),
            operators: operators.map(|id| self.operator_measures(id)).collect(),
            links: aggregate
                .links
                .keys()
                .map(|id| self.link_measures(id))
                .collect(),
        }
    }

    /// Leaves out the operators that the engine names and the topology lacks.
    fn hold(&self, hold: &flowgauge_proto::Hold) -> Hold {
        let known = |row: u32| {
            let row = row as usize;
            (row < self.aggregate.operators.len()).then(|| OperatorId::from(row))
        };
        Hold {
            cause: hold.cause.and_then(known),
            victims: hold.victims.iter().copied().filter_map(known).collect(),
            text: hold.text.clone(),
            age_nanos: hold.age_nanos,
            stuck: hold.stuck,
        }
    }

    /// The earlier and the later half of the window, if a sample divides it.
    fn halves(&self) -> Option<[Period<'a>; 2]> {
        let (Period { from, to }, middle) = (self.period, self.middle?);
        Some([Period { from, to: middle }, Period { from: middle, to }])
    }

    fn operator_measures(&self, operator: OperatorId) -> OperatorMeasures {
        let (aggregate, missing) = (&self.aggregate.operators[operator], &self.aggregate.missing);
        let [busy, busy_or_awaiting] = self.loads(operator);
        OperatorMeasures {
            quiet_nanos: self.period.to.at - aggregate.moved_at,
            blocked_nanos: aggregate.blocked_for,
            starved_nanos: aggregate.starved_for,
            has_short_tasks: self.has_short_tasks(operator),
            is_silent: missing.is_silent(operator),
            has_unseen_receivers: missing.has_unseen_receivers(operator),
            busy,
            busy_or_awaiting,
        }
    }

    /// The operator's loads by busy time, and by busy and awaiting time.
    fn loads(&self, operator: OperatorId) -> [Loads; 2] {
        let shares = |times: Times, whole: f64| {
            [times.busy, times.busy + times.awaiting].map(|part| share(part, whole).unwrap_or(0.0))
        };
        let of_lifetime = |times: Times| shares(times, times.lived());
        let add = |spreads: &mut [Spread; 2], shares: [f64; 2]| {
            for (spread, share) in spreads.iter_mut().zip(shares) {
                (spread.peak, spread.mean) = (spread.peak.max(share), spread.mean + share);
            }
        };
        // Each `mean` is a sum until it is divided by `count` below.
        let ([mut workers, mut so_far], mut count) = ([[Spread::default(); 2]; 2], 0.0_f64);
        for worker in self.counted_workers(operator) {
            let times = self.period.worker(worker.row as usize);
            let whole = if self.whole_run {
                self.period.nanos()
            } else {
                times.lived()
            };
            add(&mut workers, shares(times, whole));
            add(
                &mut so_far,
                of_lifetime(self.period.to.workers[worker.row as usize]),
            );
            count += 1.0;
        }
        let averaged = |spread: Spread| Spread {
            mean: spread.mean / count.max(1.0),
            ..spread
        };
        let window = of_lifetime(self.period.operator(operator));
        let later_half = self
            .halves()
            .map(|[_, later]| of_lifetime(later.operator(operator)));
        [0, 1].map(|kind| Loads {
            window: window[kind],
            later_half: later_half.map(|shares| shares[kind]),
            workers: averaged(workers[kind]),
            workers_so_far: averaged(so_far[kind]),
        })
    }

    fn link_measures(&self, link: LinkId) -> LinkMeasures {
        let (aggregate, pressure) = (&self.aggregate.links[link], self.pressure(link));
        let queued = |counters: &Counters| row_or_zero(&counters.links, link).queued;
        let grew = |half: Period<'_>| queued(half.from) < queued(half.to);
        LinkMeasures {
            receivers_starved: pressure.receivers_starved,
            both_waited: pressure.both_waited,
            least_wait_by_halves: self.halves().map(|[earlier, later]| {
                self.lesser_wait(link, earlier)
                    .min(self.lesser_wait(link, later))
            }),
            grew_in_both_halves: self.halves().map(|halves| halves.into_iter().all(grew)),
            has_delay: self.topology.links[link].has_delay,
            has_blocked_sender: aggregate.blocked_senders > 0,
            has_queued: queued(self.period.to) > 0,
            has_in_flight: aggregate.in_flight > 0,
            has_stashed: aggregate.stashed > 0,
        }
    }

    /// The lower of a link's blocked share and its starved share in `period`.
    fn lesser_wait(&self, link: LinkId, period: Period<'_>) -> f64 {
        let (now, before) = (
            row_or_zero(&period.to.links, link),
            row_or_zero(&period.from.links, link),
        );
        let blocked = now.blocked.saturating_sub(before.blocked);
        if blocked == 0 {
            return 0.0;
        }
        let by_name = now.starved.saturating_sub(before.starved) as f64
            + now.port_starved.saturating_sub(before.port_starved) as f64;
        let ends = self.topology.graph.links[link];
        let receivers = period.operator(ends.target);
        let blocked = share(blocked as f64, period.operator(ends.source).lived());
        let starved = share(by_name + receivers.starved_any, receivers.lived());
        blocked.unwrap_or(0.0).min(starved.unwrap_or(0.0))
    }
}
