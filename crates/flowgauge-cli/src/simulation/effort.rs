//! Spending a record's cost, so that the mean is exact.
//!
//! A worker owes the sum of its records' costs. All time in which it did not wait pays that off:
//! an oversleep, and also the microseconds of taking and sending a record.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;

use crate::session::{Aborted, Orders};

pub(super) struct Effort {
    on_processor: bool,
    cost: Duration,
    /// The reading of the clock at which all costs so far are paid.
    paid_at: Option<Duration>,
}

impl Effort {
    pub(super) fn new(on_processor: bool) -> Self {
        Self {
            on_processor,
            cost: Duration::ZERO,
            paid_at: None,
        }
    }

    /// Leaves a wait out of the account. A processor clock does that by itself.
    pub(super) fn waited(&mut self, length: Duration) {
        if !self.on_processor {
            self.paid_at = self.paid_at.map(|paid_at| paid_at + length);
        }
    }

    pub(super) fn spend(&mut self, cost: Duration, orders: &Orders) -> Result<(), Aborted> {
        let on_processor = self.on_processor;
        let clock = || {
            if on_processor {
                ThreadTime::now().as_duration()
            } else {
                orders.elapsed()
            }
        };
        let paid_at = self.owe(cost, clock);
        if !on_processor {
            return orders.sleep_until(paid_at);
        }
        while clock() < paid_at {
            orders.check()?;
            // Reading the clock is a system call. This keeps most of the time in user space.
            black_box((0..500_u64).fold(0, |sum, step| black_box(sum ^ step)));
        }
        orders.check()
    }

    /// Adds a record's cost. A new cost starts a new account, as what cheap records ran over must
    /// not make dear ones free.
    fn owe(&mut self, cost: Duration, clock: impl FnOnce() -> Duration) -> Duration {
        let so_far = self
            .paid_at
            .filter(|_| cost == self.cost)
            .unwrap_or_else(clock);
        self.cost = cost;
        *self.paid_at.insert(so_far + cost)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn oversleep_is_carried_over_and_waits_are_not() {
        let ms = Duration::from_millis;
        let mut effort = Effort::new(false);
        assert_eq!(effort.owe(ms(10), || ms(100)), ms(110));
        assert_eq!(effort.owe(ms(10), || ms(113)), ms(120));
        effort.waited(ms(50));
        assert_eq!(effort.owe(ms(10), || ms(171)), ms(180));
        assert_eq!(effort.owe(ms(5), || ms(500)), ms(505));
    }
}
