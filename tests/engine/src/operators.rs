//! The workflow: how many numbers below a limit are prime, by their last digit.

use std::collections::BTreeMap;
use std::ops::Range;

use crate::bus::{Event, EventBus};
use crate::message::{Batch, Row};
use crate::worker::Logic;

pub(crate) struct Numbers(pub(crate) Range<u64>);

impl Logic for Numbers {
    fn produce(&mut self) -> Option<Batch> {
        let rows: Vec<_> = self
            .0
            .by_ref()
            .take(Batch::MOST_ROWS)
            .map(|value| Row {
                key: value / 2,
                value,
            })
            .collect();
        (!rows.is_empty()).then_some(Batch(rows))
    }
}

pub(crate) struct Primes;

impl Logic for Primes {
    fn process(&mut self, batch: Batch) -> Batch {
        let is_prime = |number: u64| {
            number > 1 && (2..=number.isqrt()).all(|divisor| !number.is_multiple_of(divisor))
        };
        Batch(
            batch
                .0
                .into_iter()
                .filter(|row| is_prime(row.value))
                .collect(),
        )
    }
}

pub(crate) struct CountByLastDigit {
    pub(crate) counts: BTreeMap<u64, u64>,
    pub(crate) bus: EventBus,
}

impl Logic for CountByLastDigit {
    fn process(&mut self, batch: Batch) -> Batch {
        batch
            .0
            .iter()
            .for_each(|row| *self.counts.entry(row.value % 10).or_default() += 1);
        Batch(Vec::new())
    }

    fn produce(&mut self) -> Option<Batch> {
        for (digit, count) in &self.counts {
            self.bus
                .emit(&Event::Result(format!("{count} primes end in {digit}")));
        }
        None
    }
}
