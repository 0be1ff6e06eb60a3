//! The processes' queue waits, times per record and latencies, added up.
//!
//! Each duration was measured within one process, so no two clocks are ever compared.

use std::collections::BTreeMap;

use flowgauge_proto::{self as proto, Sample, Timing, TimingKind as Kind};
use flowgauge_status::input::{Distribution, MOST_TIMINGS};

use super::{
    positions::{Positions, Role},
    process::Process,
};

/// The durations that have ended, by their kind and their position in the whole run.
#[derive(Debug, Default)]
pub(super) struct Timings(BTreeMap<(Kind, u32), Option<proto::Distribution>>);

impl Timings {
    /// Adds what a process has timed since its `counted` rows, which then become `next`.
    pub(super) fn count(
        &mut self,
        positions: &Positions,
        counted: &mut Vec<Timing>,
        next: &[Timing],
    ) {
        for row in next {
            let Some(key) = key_of(positions, row) else {
                continue;
            };
            let own = |row: &Timing| (row.kind, row.position);
            let place = counted.binary_search_by_key(&own(row), own);
            let before = place.ok().and_then(|place| counted[place].ended.as_ref());
            let count = |ended: Option<&proto::Distribution>| ended.map_or(0, |ended| ended.count);
            let is_full = self.0.len() >= MOST_TIMINGS && !self.0.contains_key(&key);
            if is_full || place.is_err() && counted.len() >= MOST_TIMINGS {
                continue;
            }
            let total = self.0.entry(key).or_default();
            let has_grown = count(row.ended.as_ref()) > count(before);
            if has_grown {
                let added = Distribution::between(key.0, before, row.ended.as_ref());
                add(total, key.0, &added);
            }
            match place {
                Ok(place) if has_grown => counted[place].clone_from(row),
                Ok(place) => counted[place].open.clone_from(&row.open),
                Err(place) => counted.insert(place, row.clone()),
            }
        }
    }

    /// Sets the timings of the merged sample. What is still open is known only of processes that report.
    pub(super) fn update(&self, processes: &[Process], sample: &mut Sample) {
        let row = |(&(kind, position), ended): (&(Kind, u32), &Option<_>)| Timing {
            kind: kind.into(),
            position,
            ended: ended.clone(),
            open: None,
        };
        sample.timings = self.0.iter().map(row).collect();
        for process in processes
            .iter()
            .filter(|process| process.is_shown() && !process.silent)
        {
            for row in process
                .counted
                .timings
                .iter()
                .filter(|row| row.open.is_some())
            {
                let Some(key) = key_of(&process.positions, row) else {
                    continue;
                };
                let rows = &mut sample.timings;
                if let Ok(place) = rows.binary_search_by_key(&key, |row| (row.kind(), row.position))
                {
                    let open = Distribution::read(key.0, row.open.as_ref());
                    add(&mut rows[place].open, key.0, &open);
                }
            }
        }
    }
}

fn key_of(positions: &Positions, row: &Timing) -> Option<(Kind, u32)> {
    let own = row.position as usize;
    let position = match row.kind() {
        Kind::Unspecified => None,
        Kind::EndToEnd => Some(0),
        Kind::QueueWait => (positions.channels.get(own))
            .and_then(|&(channel, role)| (role == Role::Both).then_some(channel)),
        _ => positions.operators.get(own).copied(),
    };
    Some((row.kind(), position?))
}

fn add(total: &mut Option<proto::Distribution>, kind: Kind, more: &Distribution) {
    let mut sum = Distribution::read(kind, total.as_ref());
    sum.add(more);
    *total = sum.to_proto();
}
