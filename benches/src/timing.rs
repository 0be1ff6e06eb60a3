//! Timing variants side by side.

use std::time::Instant;

/// The mean time of one call of `operation`, over `calls` of them.
#[inline(always)]
pub fn nanos_each(calls: u64, mut operation: impl FnMut()) -> f64 {
    let began = Instant::now();
    for _ in 0..calls {
        operation();
    }
    began.elapsed().as_secs_f64() * 1e9 / calls as f64
}

/// Each variant's lowest figure over `rounds`. The variants take turns, so that a slow spell of the
/// machine falls on all of them.
pub fn best_of<const N: usize>(
    rounds: u32,
    mut variants: [&mut dyn FnMut() -> f64; N],
) -> [f64; N] {
    let mut best = [f64::INFINITY; N];
    for _ in 0..rounds {
        for (best, variant) in best.iter_mut().zip(&mut variants) {
            *best = best.min(variant());
        }
    }
    best
}

/// The middle value, or the mean of the two in the middle. Not a number if there is no value.
pub fn median(values: impl IntoIterator<Item = f64>) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    match values.len() {
        0 => f64::NAN,
        count => values[(count - 1) / 2].midpoint(values[count / 2]),
    }
}
