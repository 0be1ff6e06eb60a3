//! How long flushes may still wait for one client to read. The caller passes the time in.

use std::time::{Duration, Instant};

/// The budget refills by the time that passes, divided by this.
const REFILL_DIVISOR: u32 = 100;

pub(super) struct WaitBudget {
    full: Duration,
    left: Duration,
    refilled: Instant,
    /// When the latest blocked write began, and when it ended if it has.
    blocked: Option<(Instant, Option<Instant>)>,
}

impl WaitBudget {
    pub(super) fn new(full: Duration, now: Instant) -> Self {
        Self {
            full,
            left: full,
            refilled: now,
            blocked: None,
        }
    }

    pub(super) fn set_blocked(&mut self, blocked: bool, now: Instant) {
        self.blocked = match self.blocked {
            _ if blocked => Some((now, None)),
            latest => latest.map(|(since, _)| (since, Some(now))),
        };
    }

    /// A flush has waited from `from` until `now`. The part in which a write was blocked is charged.
    pub(super) fn spend(&mut self, from: Instant, now: Instant) {
        let earned = now.saturating_duration_since(self.refilled) / REFILL_DIVISOR;
        let charged = self.blocked.map_or(Duration::ZERO, |(since, until)| {
            until
                .unwrap_or(now)
                .saturating_duration_since(since.max(from))
        });
        self.left = self
            .left
            .saturating_add(earned)
            .min(self.full)
            .saturating_sub(charged);
        self.refilled = now;
    }

    /// How much longer to wait for the write that is blocked. `None` if none is.
    pub(super) fn left(&self, now: Instant) -> Option<Duration> {
        let (since, None) = self.blocked? else {
            return None;
        };
        Some(
            self.left.min(
                self.full
                    .saturating_sub(now.saturating_duration_since(since)),
            ),
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    #[test]
    fn a_client_that_has_long_been_stuck_is_not_waited_for() {
        let start = Instant::now();
        let mut budget = WaitBudget::new(500 * MILLISECOND, start);
        assert_eq!(budget.left(start), None);
        budget.set_blocked(true, start);
        assert_eq!(
            budget.left(start + 100 * MILLISECOND),
            Some(400 * MILLISECOND)
        );
        assert_eq!(budget.left(start + 600 * MILLISECOND), Some(Duration::ZERO));
    }

    #[test]
    fn a_slow_client_costs_its_budget_and_one_percent() {
        let mut now = Instant::now();
        let mut budget = WaitBudget::new(500 * MILLISECOND, now);
        let mut waited = Duration::ZERO;
        // For 100 s, each write takes 100 ms, and a flush begins with each.
        for _ in 0..1000 {
            budget.set_blocked(true, now);
            budget.spend(now, now);
            let wait = budget.left(now).unwrap().min(100 * MILLISECOND);
            budget.spend(now, now + wait);
            waited += wait;
            now += 100 * MILLISECOND;
            budget.set_blocked(false, now);
        }
        assert!(
            (1400 * MILLISECOND..=1500 * MILLISECOND).contains(&waited),
            "{waited:?}"
        );
    }
}
