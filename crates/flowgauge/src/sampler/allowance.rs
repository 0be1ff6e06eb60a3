//! Bounds the sampler's share of a core, for all runs together.

use std::time::{Duration, Instant};

/// The most unused time that is saved up, in seconds. A burst, such as many workers that start at once, is
/// followed at the usual interval until this is spent.
const BURST: f64 = 1.0;

/// A token bucket, in seconds of processor time.
pub(super) struct Allowance {
    /// The share of a core at which it fills.
    limit: f64,
    balance: f64,
    filled_at: Option<Instant>,
}

impl Default for Allowance {
    fn default() -> Self {
        Self {
            limit: 0.0,
            balance: BURST,
            filled_at: None,
        }
    }
}

impl Allowance {
    /// A run starts with this `limit`. The highest counts, for as long as any run is live.
    pub(super) fn admit(&mut self, limit: f64, is_alone: bool) {
        self.limit = if is_alone {
            limit
        } else {
            self.limit.max(limit)
        };
    }

    pub(super) fn limit(&self) -> f64 {
        self.limit
    }

    /// Pays for work that could have waited, and returns for how long its run must now rest.
    ///
    /// That is until the debt is paid, and at most so long that the run keeps to an equal part of the limit
    /// among all `runs`. So a small run is not slowed down by a large one.
    pub(super) fn charge(&mut self, cost: Duration, runs: usize, now: Instant) -> Duration {
        self.fill(now);
        self.balance -= cost.as_secs_f64();
        let owed = (-self.balance).clamp(0.0, cost.as_secs_f64() * runs as f64);
        Duration::from_secs_f64(owed / self.limit)
    }

    /// Whether the debt is so small that a sample which will make later ones cheap may be taken on credit.
    pub(super) fn has_credit(&self) -> bool {
        self.balance > -BURST
    }

    /// Pays for a run's last sample as far as there are savings. It cannot wait, and a debt from any number
    /// of short runs would stop the samples of the long ones.
    pub(super) fn charge_last(&mut self, cost: Duration, now: Instant) {
        self.fill(now);
        self.balance = (self.balance - cost.as_secs_f64()).max(self.balance.min(0.0));
    }

    fn fill(&mut self, now: Instant) {
        let passed = now.saturating_duration_since(self.filled_at.replace(now).unwrap_or(now));
        self.balance = (self.balance + passed.as_secs_f64() * self.limit).min(BURST);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const INTERVAL: Duration = Duration::from_millis(250);

    /// Samples runs of these costs for ten minutes. Returns the share of a core, and each run's samples.
    fn sample(millis: &[f64], limit: f64) -> (f64, Vec<u32>) {
        let (start, mut allowance) = (Instant::now(), Allowance::default());
        allowance.admit(limit, true);
        let (mut now, mut spent) = (start, Duration::ZERO);
        let (mut due, mut samples) = (vec![start; millis.len()], vec![0; millis.len()]);
        while now < start + Duration::from_secs(600) {
            let run = (0..due.len()).min_by_key(|&run| due[run]).unwrap();
            let cost = Duration::from_secs_f64(millis[run] / 1e3);
            now = now.max(due[run]) + cost;
            due[run] = now + allowance.charge(cost, millis.len(), now).max(INTERVAL);
            (spent, samples[run]) = (spent + cost, samples[run] + 1);
        }
        (spent.div_duration_f64(now - start), samples)
    }

    #[test]
    fn runs_of_any_cost_and_number_keep_to_the_limit_and_use_it() {
        for costs in [&[40.0][..], &[900.0], &[1.0; 500], &[300.0, 20.0, 0.1]] {
            for limit in [0.05, 0.01] {
                let (share, _) = sample(costs, limit);
                assert!(
                    (0.9 * limit..limit + 0.004).contains(&share),
                    "{share} for {limit}"
                );
            }
        }
    }

    #[test]
    fn a_small_run_keeps_its_interval_alone_and_beside_a_large_one() {
        assert!(sample(&[10.0], 0.05).1[0] > 2300);
        assert!(sample(&[0.2, 300.0], 0.05).1[0] > 2200);
    }

    #[test]
    fn credit_ends_at_a_debt_of_one_second() {
        let (now, mut allowance) = (Instant::now(), Allowance::default());
        allowance.admit(0.05, true);
        let credit = [1900, 200].map(|millis| {
            allowance.charge(Duration::from_millis(millis), 1, now);
            allowance.has_credit()
        });
        assert_eq!(credit, [true, false]);
    }

    #[test]
    fn last_samples_leave_no_debt() {
        let (now, mut allowance) = (Instant::now(), Allowance::default());
        allowance.admit(0.05, true);
        allowance.charge_last(Duration::from_secs(60), now);
        let rest = allowance.charge(Duration::from_millis(1), 1000, now);
        assert_eq!(rest.as_micros(), 20_000);
    }
}
