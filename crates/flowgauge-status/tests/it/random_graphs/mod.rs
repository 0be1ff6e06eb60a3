//! The diagnosis against a simulation that shares no code with it.
//!
//! `cargo test -p flowgauge-status random_graphs -- --nocapture` prints the figures and every miss.
//! The seeds that run by default are those that the diagnosis was tuned on. For a figure to report,
//! choose others, as in `FLOWGAUGE_SEEDS=100000..102100`. To look at one miss, give its seed alone.

mod basic_limits;
mod change;
mod observe;
mod plant;
mod properties;
mod real_limits;
mod simulation;
mod simulator_checks;
mod truth;
mod workflow;

use std::ops::Range;

/// The seeds that `FLOWGAUGE_SEEDS` names, or else these.
fn seeds(default: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("FLOWGAUGE_SEEDS") else {
        return default;
    };
    let seeds = match text.split_once("..") {
        Some((first, end)) => first.parse().and_then(|first| Ok(first..end.parse()?)),
        None => text.parse().map(|seed| seed..seed + 1),
    };
    let seeds = seeds.ok().filter(|seeds| !seeds.is_empty());
    seeds.expect("FLOWGAUGE_SEEDS should be a seed, or a range such as 1000..2000")
}

/// What `trial` gives for each seed, in no particular order. It runs on two threads.
fn for_each_seed<T: Send>(seeds: Range<u64>, trial: fn(u64) -> T) -> Vec<T> {
    std::thread::scope(|scope| {
        let halves = [0, 1].map(|half| {
            let seeds = seeds.clone().skip(half).step_by(2);
            scope.spawn(move || seeds.map(trial).collect::<Vec<_>>())
        });
        halves
            .into_iter()
            .flat_map(|half| half.join().unwrap())
            .collect()
    })
}
