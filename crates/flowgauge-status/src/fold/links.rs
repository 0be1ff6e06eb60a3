//! The figures of links.

use super::{
    history::row_of,
    pressure::{OVERLOADED, Pressure},
    times::{Times, seconds, share},
    view::View,
};
use crate::model::LinkStatus;

impl View<'_> {
    pub(crate) fn pressure(&self, link: usize) -> &Pressure {
        let reading = &self.reading.links[link];
        if self.whole_run {
            &reading.whole_run
        } else {
            &reading.recent
        }
    }

    /// `times` holds, per operator, the time of the workers that its shares cover.
    pub(crate) fn link(&self, position: usize, times: &[Times]) -> LinkStatus {
        let (ends, shape) = (
            self.shape.graph.links[position],
            &self.shape.links[position],
        );
        let (reading, pressure, span) = (
            &self.reading.links[position],
            self.pressure(position),
            self.span,
        );
        let (now, before) = (&span.to.links[position], row_of(&span.from.links, position));
        let added = |now: u64, before: u64| now.saturating_sub(before) as f64;

        // One wait can name several channels, so their sum is capped by the time of those who waited.
        let (senders, receivers) = (&times[ends.source], &times[ends.target]);
        let senders_left = !self.whole_run && self.reading.operators[ends.source].state.has_ended();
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
        let waited_on = if senders_left { 0 } else { pressure.waited_on };
        let flagged = share(added(now.flagged, before.flagged), span.nanos()).map(|flagged| {
            if self.whole_run || reading.open > 0 {
                flagged
            } else {
                0.0
            }
        });

        let sees_senders = shape.sees_senders;
        let credit = |amount: u64| (sees_senders && shape.unit.is_some()).then_some(amount);
        let backlog = |amount: u64| credit(amount).filter(|_| shape.sees_queue);
        let has_maximum = !shape.unbounded && reading.channels > 0;
        let fills = has_maximum && shape.sees_queue && pressure.utilization.is_some();
        let sent = self.traffic().sent(position);
        LinkStatus {
            source: self.shape.graph.operators[ends.source].id.clone(),
            target: self.shape.graph.operators[ends.target].id.clone(),
            port: ends.port,
            blocked,
            starved,
            overloaded: pressure.flagged > 0
                || blocked.map_or(waited_on > 0, |blocked| blocked > OVERLOADED),
            pressure: flagged
                .filter(|_| sees_senders || blocked.is_some())
                .map(|flagged| flagged.max(blocked.unwrap_or(pressure.worst_blocked.into()))),
            utilization: pressure
                .utilization
                .filter(|_| fills && shape.unit.is_some()),
            peak_utilization: fills.then_some(pressure.peak_utilization),
            channels: if reading.open == 0 || self.whole_run {
                reading.channels
            } else {
                reading.open
            },
            channels_overloaded: pressure.flagged + waited_on,
            unit: shape.unit,
            unbounded: shape.unbounded,
            maximum: credit(reading.maximum).filter(|_| has_maximum),
            in_flight: credit(reading.in_flight),
            queued: backlog(now.queued),
            available: backlog(reading.available).filter(|_| has_maximum),
            stashed: credit(reading.stashed),
            discarded: backlog(reading.discarded).filter(|_| shape.sees_receivers),
            messages: sees_senders.then_some(now.messages),
            records: sent.records,
            bytes: sent.bytes,
            messages_per_second: span
                .rate(now.messages, before.messages)
                .filter(|_| sees_senders),
            records_per_second: sent
                .records
                .and_then(|records| span.rate(records, before.records)),
            bytes_per_second: sent.bytes.and_then(|bytes| span.rate(bytes, before.bytes)),
            backlog_growth_per_second: backlog(now.queued)
                .filter(|_| span.nanos() > 0.0)
                .map(|queued| (queued as f64 - before.queued as f64) / seconds(span.nanos())),
            blocked_wait_count: sees_senders.then(|| {
                reading
                    .blocked_waits
                    .saturating_add(reading.blocked_senders.into())
            }),
            longest_blocked_seconds: sees_senders.then(|| seconds(reading.longest_blocked as f64)),
        }
    }
}
