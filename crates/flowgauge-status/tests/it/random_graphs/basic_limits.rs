//! The verdict and the forecast for the five basic limits, from states and counts alone.

use std::collections::BTreeMap;

use fastrand::Rng;
use flowgauge_status::forecast;

use super::{change, for_each_seed, observe, plant, simulation};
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
    let (kind, planted) = plant::basic::any(&mut random);
    let before = observe::run(&planted.workflow, seed);
    let found: Vec<_> = before.settled().into_iter().map(blame).collect();
    let is_named = found.iter().all(|found| *found == planted.blame);
    if !is_named {
        println!("seed {seed}: planted {}, found {found:?}", planted.blame);
    }

    let (change, changed) = change::draw(&planted, 0.25, &mut random);
    let predicted = forecast(&before.report, &change).unwrap().speedup;
    let measured = simulation::run(&changed, seed + GRAPHS, None) / before.throughput;
    let error = predicted / measured - 1.0;
    if error.abs() > 0.1 {
        let hidden = match planted.workflow.operators[0].arrivals {
            Some(_) if kind != "input" => ", input rate hidden",
            _ => "",
        };
        println!(
            "seed {seed}: {}{hidden}, {change:?}: forecast {predicted:.2}, simulated {measured:.2}",
            planted.blame
        );
    }
    Trial {
        kind,
        is_named,
        error,
        gains: (measured - 1.0).abs() > 0.2,
    }
}

#[test]
fn the_planted_cause_is_named_and_forecasts_hold() {
    let trials = for_each_seed(0..GRAPHS, trial);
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
