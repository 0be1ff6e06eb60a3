//! Bounds the processor time that goes into asking the kernel about threads, for all runs together.
//!
//! Samples come first, since they give the exact part. Looks between samples get what is left. So with
//! more threads, more runs or a slower kernel, each thread is asked less often and the cost stays the same.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use flowgauge_probe::{CpuMeter, PerProcess};

use crate::switch::lock;

/// The shares of a core, for the questions of samples and in all. The promise is 0.5%.
const FOR_SAMPLES: f64 = 0.002;
const IN_ALL: f64 = 0.0038;
/// The most unused time that is saved up, in seconds. It lets a new run's first samples ask every thread.
const BURST: f64 = 0.004;

/// Only the sampler's thread uses it, so the lock is never contended.
static BUDGET: PerProcess<Mutex<Budget>> =
    PerProcess::new(|| Mutex::new(Budget::new(Instant::now())));

/// Two token buckets, in seconds of processor time. A debt is paid off before more is spent.
struct Budget {
    filled_at: Instant,
    for_samples: f64,
    in_all: f64,
}

impl Budget {
    fn new(now: Instant) -> Self {
        Self {
            filled_at: now,
            for_samples: BURST,
            in_all: BURST,
        }
    }

    fn fill(&mut self, now: Instant) -> &mut Self {
        let passed = now.saturating_duration_since(self.filled_at).as_secs_f64();
        self.filled_at = now;
        self.for_samples = (self.for_samples + passed * FOR_SAMPLES).min(BURST);
        self.in_all = (self.in_all + passed * IN_ALL).min(BURST);
        self
    }

    fn charge_look(&mut self, cost: Duration) -> Duration {
        self.in_all -= cost.as_secs_f64();
        Duration::from_secs_f64((-self.in_all).max(0.0) / IN_ALL)
    }
}

/// The processor time that a sample may spend now.
pub(crate) fn sample_allowance() -> Duration {
    Duration::from_secs_f64(lock(&BUDGET).fill(Instant::now()).for_samples.max(0.0))
}

/// Takes what a sample's questions have cost from the [`sample_allowance`].
pub(crate) fn charge_questions(cost: Duration) {
    lock(&BUDGET).for_samples -= cost.as_secs_f64();
}

/// Does all of a sample's work on threads, and takes its cost from what is left for looks.
pub(crate) fn charge_sample(work: impl FnOnce()) {
    let began = own_cpu();
    work();
    let cost = own_cpu().saturating_sub(began).as_secs_f64();
    let mut budget = lock(&BUDGET);
    // Some of that work is done whatever the budget says, so the debt has a floor. Otherwise a run with
    // very many threads would end the looks for good.
    budget.in_all = (budget.in_all - cost).max(budget.in_all.min(-BURST));
}

/// Returns how long the next look must wait.
pub(crate) fn charge_look(cost: Duration) -> Duration {
    lock(&BUDGET).fill(Instant::now()).charge_look(cost)
}

/// The calling thread's processor time. Costs are in this, so that a wait for a core is no cost.
pub(crate) fn own_cpu() -> Duration {
    thread_local! {
        static METER: CpuMeter = {
            let meter = CpuMeter::default();
            meter.bind();
            meter
        };
    }
    Duration::from_nanos(METER.with(CpuMeter::read).unwrap_or(0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn looks_of_any_cost_stay_under_half_a_percent() {
        for cost in [50, 700, 20_000].map(Duration::from_micros) {
            let start = Instant::now();
            let (mut budget, mut now, mut spent) = (Budget::new(start), start, Duration::ZERO);
            while now < start + Duration::from_secs(20) {
                now += budget.fill(now).charge_look(cost);
                spent += cost;
            }
            let share = spent.div_duration_f64(now - start);
            assert!((0.003..0.005).contains(&share), "{share} at {cost:?}");
        }
    }
}
