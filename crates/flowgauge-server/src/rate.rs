//! A token bucket that is given the time.

use std::time::Instant;

/// Allows a steady rate, and a burst of two seconds' worth.
#[derive(Debug)]
pub(crate) struct Rate {
    per_second: f64,
    allowance: f64,
    refilled: Instant,
}

impl Rate {
    const BURST_SECONDS: f64 = 2.0;

    pub(crate) fn new(per_second: u32, now: Instant) -> Self {
        let per_second = f64::from(per_second);
        Self {
            per_second,
            allowance: per_second * Self::BURST_SECONDS,
            refilled: now,
        }
    }

    /// Whether one more is allowed now. A refusal uses nothing up.
    pub(crate) fn admit(&mut self, now: Instant) -> bool {
        let earned = now.saturating_duration_since(self.refilled).as_secs_f64() * self.per_second;
        self.allowance = (self.allowance + earned).min(self.per_second * Self::BURST_SECONDS);
        self.refilled = self.refilled.max(now);
        let admitted = self.allowance >= 1.0;
        if admitted {
            self.allowance -= 1.0;
        }
        admitted
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn allowance_returns_with_time_and_never_passes_the_burst() {
        let start = Instant::now();
        let mut rate = Rate::new(10, start);
        let mut admitted_at = |millis| {
            let now = start + Duration::from_millis(millis);
            (0..100).filter(|_| rate.admit(now)).count()
        };
        assert_eq!(admitted_at(0), 20);
        assert_eq!(admitted_at(500), 5);
        assert_eq!(admitted_at(400), 0);
        assert_eq!(admitted_at(3_600_000), 20);
    }
}
