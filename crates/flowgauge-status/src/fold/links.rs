//! The figures of links.

use flowgauge_proto::SlowFigureKind;

use super::{
    history::row_or_zero,
    pressure::{Pressure, PressureCalculator},
    times::Times,
    view::View,
};
use crate::model::{ByOperator, LinkId, LinkStatus, OVERLOADED, OperatorStatus, seconds, share};

impl View<'_> {
    pub(crate) fn pressure(&self, link: LinkId) -> Pressure {
        match self.whole_run {
            true => PressureCalculator {
                topology: self.topology,
                sample: self.sample,
                position: link,
                period: self.period,
            }
            .whole_run(self.period.to.links[link].blocked > 0),
            false => self.aggregate.links[link].recent,
        }
    }

    /// An inferred link has only the time for which each of its operators waited for the other.
    pub(crate) fn inferred_link(
        &self,
        position: LinkId,
        operators: &[OperatorStatus],
    ) -> LinkStatus {
        let ends = self.topology.graph.links[position];
        let (source, target) = (
            &operators[ends.source.index()],
            &operators[ends.target.index()],
        );
        let waited = |waiter: &OperatorStatus, other: &OperatorStatus| {
            let wait = waiter
                .waits_for
                .iter()
                .find(|wait| wait.operator == other.id);
            waiter.awaiting.map(|_| wait.map_or(0.0, |wait| wait.share))
        };
        let blocked = waited(source, target);
        let pressure = blocked.filter(|_| !ends.undirected);
        LinkStatus {
            source: source.id.clone(),
            target: target.id.clone(),
            port: ends.port,
            inferred: true,
            undirected: ends.undirected,
            blocked,
            starved: waited(target, source),
            overloaded: pressure > Some(OVERLOADED),
            pressure,
            ..LinkStatus::default()
        }
    }

    /// `times` has, per operator, the time of the workers that its shares cover.
    pub(crate) fn link(&self, position: LinkId, times: &ByOperator<Times>) -> LinkStatus {
        let (ends, info) = (
            self.topology.graph.links[position],
            &self.topology.links[position],
        );
        let (aggregate, pressure, period) = (
            &self.aggregate.links[position],
            self.pressure(position),
            self.period,
        );
        let (now, before) = (
            &period.to.links[position],
            row_or_zero(&period.from.links, position),
        );
        let added = |now: u64, before: u64| now.saturating_sub(before) as f64;

        // One wait can name several channels, so their sum is capped by the time for which the workers waited.
        let (senders, receivers) = (&times[ends.source], &times[ends.target]);
        let senders_left =
            !self.whole_run && self.aggregate.operators[ends.source].state.has_ended();
        let blocked = match senders_left {
            true => Some(0.0),
            false => share(
                added(now.blocked, before.blocked).min(senders.blocked),
                senders.lived(),
            ),
        };
        let named =
            added(now.starved, before.starved) + added(now.port_starved, before.port_starved);
        let starved = share(
            named.min(receivers.starved_named) + receivers.starved_any,
            receivers.lived(),
        );
        // Waits in calls that are not wrapped are not seen.
        let blocked = blocked.filter(|_| !info.wrapped || info.sees_senders);
        let starved = starved.filter(|_| !info.wrapped || info.sees_receivers);
        let waited_on = if senders_left { 0 } else { pressure.waited_on };
        let flagged = share(added(now.flagged, before.flagged), period.nanos()).map(|flagged| {
            if self.whole_run || aggregate.open > 0 {
                flagged
            } else {
                0.0
            }
        });

        let (refused, refused_before) = (
            period.to.refusals.of(position),
            period.from.refusals.of(position),
        );
        let failed = added(refused.sends, refused_before.sends);
        let refused_share = share(failed, failed + added(now.messages, before.messages))
            .filter(|_| !senders_left)
            .unwrap_or(0.0);
        let refuses = refused_share > OVERLOADED;

        let sees_senders = info.sees_senders;
        // A wrapped call that fails does not say whether the channel was full.
        let sees_failures = sees_senders && !info.wrapped;
        // Only a worker shows whether it has given up on a message, unless the engine says so itself.
        let sees_drops = sees_failures
            && (refused.sends == 0
                || refused.dropped > 0
                || !self.aggregate.operators[ends.source].workers.is_empty());
        let credit = |amount: u64| (sees_senders && info.unit.is_some()).then_some(amount);
        let backlog = |amount: u64| credit(amount).filter(|_| info.sees_queue);
        let has_maximum = !info.unbounded && !info.wrapped && aggregate.channels > 0;
        let fills = has_maximum && info.sees_queue && pressure.utilization.is_some();
        let sent = self.traffic().sent(position);
        let rate = |kind, now, before| {
            self.rate(ends.source, self.pace.figure(kind, position), now, before)
        };
        let messages_rate = rate(SlowFigureKind::LinkMessages, now.messages, before.messages);
        let records_rate = rate(SlowFigureKind::LinkRecords, now.records, before.records);
        let bytes_rate = rate(SlowFigureKind::LinkBytes, now.bytes, before.bytes);
        let left = now.queued.saturating_add(aggregate.discarded);
        LinkStatus {
            source: self.topology.graph.operators[ends.source].id.clone(),
            target: self.topology.graph.operators[ends.target].id.clone(),
            port: ends.port,
            wrapped: info.wrapped,
            inferred: false,
            undirected: false,
            blocked,
            starved,
            receiver_starved: starved.map(|_| pressure.receivers_starved.into()),
            // A wrapped link may stand for many channels, each with one end waiting.
            both_waited: (blocked.and(starved).filter(|_| !info.wrapped))
                .map(|_| pressure.both_waited.into()),
            overloaded: pressure.flagged > 0
                || refuses
                || blocked.map_or(waited_on > 0, |blocked| blocked > OVERLOADED),
            pressure: flagged
                .filter(|_| sees_senders || blocked.is_some())
                .map(|flagged| {
                    flagged
                        .max(blocked.unwrap_or(pressure.worst_blocked.into()))
                        .max(refused_share)
                }),
            utilization: pressure
                .utilization
                .filter(|_| fills && info.unit.is_some()),
            peak_utilization: fills.then_some(pressure.peak_utilization),
            channels: if aggregate.open == 0 || self.whole_run {
                aggregate.channels
            } else {
                aggregate.open
            },
            // If a link refuses that share of its sends, so does at least one of its channels.
            channels_overloaded: (pressure.flagged + waited_on).max(refuses.into()),
            unit: info.unit,
            unbounded: info.unbounded,
            has_delay: info.has_delay,
            maximum: credit(aggregate.maximum).filter(|_| has_maximum),
            in_flight: credit(aggregate.in_flight),
            queued: backlog(now.queued),
            available: backlog(aggregate.available).filter(|_| has_maximum),
            stashed: credit(aggregate.stashed),
            discarded: backlog(aggregate.discarded)
                .filter(|_| info.sees_receivers && !info.wrapped),
            refused: sees_failures.then_some(refused.sends),
            dropped: sees_drops.then_some(refused.dropped),
            messages: sees_senders.then_some(now.messages),
            records: sent.records,
            bytes: sent.bytes,
            messages_per_second: messages_rate.filter(|_| sees_senders),
            records_per_second: sent.records.and(records_rate),
            bytes_per_second: sent.bytes.and(bytes_rate),
            refused_per_second: period
                .rate(refused.sends, refused_before.sends)
                .filter(|_| sees_failures),
            dropped_per_second: period
                .rate(refused.dropped, refused_before.dropped)
                .filter(|_| sees_drops),
            backlog_trend_per_second: backlog(left)
                .and_then(|left| self.trend(self.trends.backlog(position), left)),
            backlog_growth_per_second: backlog(now.queued)
                .filter(|_| period.nanos() > 0.0)
                .map(|queued| (queued as f64 - before.queued as f64) / seconds(period.nanos())),
            queue_wait: None,
            blocked_wait_count: sees_senders.then(|| {
                aggregate
                    .blocked_waits
                    .saturating_add(aggregate.blocked_senders.into())
            }),
            longest_blocked_seconds: sees_senders
                .then(|| seconds(aggregate.longest_blocked as f64)),
        }
    }
}
