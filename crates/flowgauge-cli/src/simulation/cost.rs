//! Spending a record's cost, so that the mean is exact.
//!
//! A worker must be busy for the sum of its records' costs. All time in which it did not wait
//! counts towards that sum: an oversleep, and also the microseconds of taking and sending a record.

use std::hint::black_box;
use std::time::Duration;

use cpu_time::ThreadTime;

use crate::session::{Aborted, Control};

pub(super) struct CostClock {
    on_processor: bool,
    cost: Duration,
    /// The reading of the clock at which all costs so far are paid.
    paid_at: Option<Duration>,
}

impl CostClock {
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

    pub(super) fn spend(&mut self, cost: Duration, control: &Control) -> Result<(), Aborted> {
        let on_processor = self.on_processor;
        let clock = || {
            if on_processor {
                ThreadTime::now().as_duration()
            } else {
                control.elapsed()
            }
        };
        let paid_at = self.owe(cost, clock);
        if !on_processor {
            return control.sleep_until(paid_at);
        }
        while clock() < paid_at {
            control.check()?;
            // Reading the clock is a system call. This keeps most of the time in user space.
            black_box((0..500_u64).fold(0, |sum, step| black_box(sum ^ step)));
        }
        control.check()
    }

    /// Adds a record's cost. The sum restarts when the cost changes, so that the overhead of many
    /// cheap records does not pay for the expensive ones after them.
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
        let mut cost_clock = CostClock::new(false);
        assert_eq!(cost_clock.owe(ms(10), || ms(100)), ms(110));
        assert_eq!(cost_clock.owe(ms(10), || ms(113)), ms(120));
        cost_clock.waited(ms(50));
        assert_eq!(cost_clock.owe(ms(10), || ms(171)), ms(180));
        assert_eq!(cost_clock.owe(ms(5), || ms(500)), ms(505));
    }
}
