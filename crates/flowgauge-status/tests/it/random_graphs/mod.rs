//! The diagnosis against a simulation that shares no code with it.
//!
//! `cargo test -p flowgauge-status random_graphs -- --nocapture` prints the figures and every miss.

mod plant;
mod simulation;

use std::collections::BTreeMap;

use fastrand::Rng;
use flowgauge_status::{Status, forecast};

use crate::shapes::blame;

const GRAPHS: u64 = 1000;

struct Trial {
    kind: &'static str,
    is_named: bool,
    /// The forecast speed-up over the simulated one, less 1.
    error: f64,
    gains: bool,
}

fn trial(seed: u64) -> Trial {
    let mut random = Rng::with_seed(seed);
    let planted = plant::workflow(&mut random);
    let before = simulation::run(&planted.workflow, seed, true);
    let (live, report) = before.statuses.unwrap();
    let is_named = live
        .iter()
        .chain([&report])
        .all(|status| blame(status) == planted.blame);
    if !is_named {
        let found: Vec<_> = live.iter().chain([&report]).map(blame).collect();
        println!("seed {seed}: planted {}, found {found:?}", planted.blame);
    }

    let (change, changed) = plant::change(&planted, &mut random);
    let report: Status = serde_json::from_str(&serde_json::to_string(&report).unwrap()).unwrap();
    let predicted = forecast(&report, &change).unwrap().speedup;
    let measured = simulation::run(&changed, seed + GRAPHS, false).throughput / before.throughput;
    let error = predicted / measured - 1.0;
    if error.abs() > 0.1 {
        let hidden = if planted.hides_input_rate {
            ", input rate hidden"
        } else {
            ""
        };
        println!(
            "seed {seed}: {}{hidden}, {change:?}: forecast {predicted:.2}, simulated {measured:.2}",
            planted.blame
        );
    }
    Trial {
        kind: planted.kind,
        is_named,
        error,
        gains: (measured - 1.0).abs() > 0.2,
    }
}

#[test]
fn the_planted_cause_is_named_and_forecasts_hold() {
    let trials: Vec<Trial> = std::thread::scope(|scope| {
        let halves = [0, 1].map(|half| {
            scope.spawn(move || (half..GRAPHS).step_by(2).map(trial).collect::<Vec<_>>())
        });
        halves
            .into_iter()
            .flat_map(|half| half.join().unwrap())
            .collect()
    });
    let mut kinds: BTreeMap<_, [usize; 3]> = BTreeMap::new();
    for trial in &trials {
        for kind in [trial.kind, "all"]
            .into_iter()
            .chain(trial.gains.then_some("all whose throughput changes"))
        {
            let [graphs, named, forecast] = kinds.entry(kind).or_default();
            *graphs += 1;
            *named += usize::from(trial.is_named);
            *forecast += usize::from(trial.error.abs() <= 0.1);
        }
    }
    for (kind, [graphs, named, forecast]) in &kinds {
        println!(
            "{kind}: {graphs} graphs, cause named in {named}, forecast within 10% in {forecast}"
        );
    }
    let [graphs, named, forecast] = kinds["all"];
    assert!(
        named * 100 >= graphs * 99,
        "the cause is named in {named} of {graphs}"
    );
    assert!(
        forecast * 100 >= graphs * 95,
        "the forecast holds in {forecast} of {graphs}"
    );
    // Saying "no gain" every time must not be enough to pass.
    assert!(kinds["all whose throughput changes"][0] * 3 >= graphs);
}
