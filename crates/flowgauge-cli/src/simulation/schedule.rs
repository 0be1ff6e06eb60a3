//! The arithmetic of one simulated worker: what holds at a given time, and where records go.
//!
//! Nothing here reads a clock. Times are counted from the start of the run.

use std::time::Duration;

use crate::scenario::{Change, Operator};

/// How a worker behaves now, with the operator's changes applied as time passes.
pub(super) struct Behaviour<'a> {
    pub(super) cost: Duration,
    pub(super) hangs: bool,
    pub(super) panics: bool,
    arrivals: Option<Arrivals>,
    coming: &'a [Change],
}

/// Records that come from outside at even distances, and wait there until they are taken.
struct Arrivals {
    since: Duration,
    per_second: f64,
    taken: u64,
}

impl<'a> Behaviour<'a> {
    pub(super) fn new(operator: &'a Operator) -> Self {
        Self {
            cost: operator.cost,
            hangs: false,
            panics: false,
            arrivals: operator.rate.map(|per_second| Arrivals {
                since: Duration::ZERO,
                per_second,
                taken: 0,
            }),
            coming: &operator.changes,
        }
    }

    /// Applies the changes that are due.
    pub(super) fn advance(&mut self, now: Duration) {
        while let [change, later @ ..] = self.coming
            && change.at <= now
        {
            self.cost = change.cost.unwrap_or(self.cost);
            self.hangs = change.hang.unwrap_or(self.hangs);
            self.panics |= change.panic;
            if let Some(per_second) = change.rate {
                self.arrivals = Some(Arrivals {
                    since: change.at,
                    per_second,
                    taken: 0,
                });
            }
            self.coming = later;
        }
    }

    /// When the next change is due. `Duration::MAX` is never.
    pub(super) fn next_change(&self) -> Duration {
        self.coming
            .first()
            .map_or(Duration::MAX, |change| change.at)
    }

    /// Takes a record from outside if one has arrived. If not, says when to look again.
    pub(super) fn take_arrival(&mut self, now: Duration) -> Result<(), Duration> {
        self.advance(now);
        let Some(arrivals) = &mut self.arrivals else {
            return Ok(());
        };
        let due = Duration::try_from_secs_f64((arrivals.taken + 1) as f64 / arrivals.per_second)
            .map_or(Duration::MAX, |offset| {
                offset.saturating_add(arrivals.since)
            });
        if due > now {
            return Err(due.min(self.next_change()));
        }
        arrivals.taken += 1;
        Ok(())
    }
}

/// Records out per record in, with the fraction carried over.
///
/// It counts in whole parts, since 0.1 added ten times is below 1 in floating point.
pub(super) struct Yield {
    parts_per_record: u128,
    carried: u128,
}

impl Yield {
    const PARTS: u128 = 1_000_000_000_000;

    pub(super) fn new(selectivity: f64) -> Self {
        let fraction = (selectivity.fract() * Self::PARTS as f64).round() as u128;
        Self {
            parts_per_record: selectivity as u128 * Self::PARTS + fraction,
            carried: 0,
        }
    }

    /// How many records the next one gives.
    pub(super) fn next(&mut self) -> u64 {
        let parts = self.carried + self.parts_per_record;
        self.carried = parts % Self::PARTS;
        (parts / Self::PARTS) as u64
    }
}

/// Chooses the target worker for each record of one sender on one link.
pub(super) enum Router<'a> {
    RoundRobin {
        next: usize,
        targets: usize,
    },
    /// Each turn adds the weights to the claims, and the largest claim is served. That spreads a
    /// worker's share evenly over time, where serving it in one go would fill its channel.
    Weighted {
        weights: &'a [f64],
        claims: Vec<f64>,
    },
}

impl<'a> Router<'a> {
    /// Senders start at different targets, so that they do not all visit the same one in step.
    pub(super) fn new(sender: usize, targets: usize, weights: Option<&'a [f64]>) -> Self {
        match weights {
            None => Self::RoundRobin {
                next: sender % targets,
                targets,
            },
            Some(weights) => Self::Weighted {
                weights,
                claims: vec![0.0; targets],
            },
        }
    }

    pub(super) fn next(&mut self) -> usize {
        match self {
            Self::RoundRobin { next, targets } => std::mem::replace(next, (*next + 1) % *targets),
            Self::Weighted { weights, claims } => {
                let mut chosen = 0;
                for (target, weight) in weights.iter().enumerate() {
                    claims[target] += weight;
                    if claims[target] > claims[chosen] {
                        chosen = target;
                    }
                }
                claims[chosen] -= weights.iter().sum::<f64>();
                chosen
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scenario::Scenario;

    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }

    fn source(keys: &str) -> Operator {
        let text = format!("[[operator]]\nid = 'read'\n{keys}");
        Scenario::parse(text.as_bytes(), "test".as_ref())
            .unwrap()
            .operators
            .remove(0)
    }

    #[test]
    fn fractions_of_a_yield_add_up_exactly() {
        for (selectivity, expected) in [
            (0.0, 0),
            (0.02, 20),
            (0.1, 100),
            (0.007, 7),
            (2.3, 2300),
            (1e9, 1_000_000_000_000),
        ] {
            let mut output = Yield::new(selectivity);
            assert_eq!((0..1000).map(|_| output.next()).sum::<u64>(), expected);
        }
    }

    #[test]
    fn routers_give_each_worker_its_share_evenly() {
        let turns =
            |mut router: Router<'_>, count| (0..count).map(|_| router.next()).collect::<Vec<_>>();
        assert_eq!(turns(Router::new(4, 3, None), 4), [1, 2, 0, 1]);
        assert_eq!(
            turns(Router::new(0, 3, Some(&[0.0, 2.0, 1.0])), 6),
            [1, 2, 1, 1, 2, 1]
        );
    }

    #[test]
    fn arrivals_wait_until_they_are_taken() {
        let operator = source("rate = 10");
        let mut behaviour = Behaviour::new(&operator);
        assert_eq!(behaviour.take_arrival(ms(0)), Err(ms(100)));
        assert_eq!(
            (0..9)
                .filter(|_| behaviour.take_arrival(ms(550)).is_ok())
                .count(),
            5
        );
    }

    #[test]
    fn a_change_of_rate_forgets_what_was_not_taken() {
        let operator =
            source("rate = 100\nchange = [{ at = '3s', rate = 2 }, { at = '1s', rate = 0 }]");
        let mut behaviour = Behaviour::new(&operator);
        assert_eq!(behaviour.take_arrival(ms(1000)), Err(ms(3000)));
        assert_eq!(behaviour.take_arrival(ms(3000)), Err(ms(3500)));
        assert_eq!(behaviour.take_arrival(ms(3500)), Ok(()));
    }

    #[test]
    fn a_change_keeps_what_it_does_not_name() {
        let operator = source(
            "cost = '1ms'\nchange = [{ at = '1s', hang = true }, { at = '2s', cost = '5ms' }]",
        );
        let mut behaviour = Behaviour::new(&operator);
        behaviour.advance(ms(1999));
        assert_eq!(
            (behaviour.cost, behaviour.hangs, behaviour.next_change()),
            (ms(1), true, ms(2000))
        );
        behaviour.advance(ms(2000));
        assert_eq!(
            (behaviour.cost, behaviour.hangs, behaviour.panics),
            (ms(5), true, false)
        );
    }
}
