//! The verdict and the forecast for the limits of real programs, which `plant::KINDS` lists.

use std::fmt::{self, Write};

use fastrand::Rng;
use flowgauge_status::{Status, forecast, numbers::percent};

use super::plant::{self, KINDS, Planted};
use super::truth::{self, Unseen};
use super::workflow::{Workflow, id};
use super::{change, for_each_seed, observe, seeds};
use crate::shapes::blame;

const GRAPHS_PER_KIND: u64 = 20;
/// By how much a forecast may miss the simulated gain.
const TOLERANCE: f64 = 0.1;
/// A kind of which this many draws in a row have no clear truth is badly planted.
const MOST_DISCARDS: usize = 30;

struct Trial {
    kind: &'static str,
    /// The draws before this one that had no clear truth.
    discarded: usize,
    is_named: bool,
    is_in_range: bool,
    /// Where nothing is unseen: whether the forecast is a single figure.
    is_single: Option<bool>,
    /// Where all that is unseen scales: whether the gain reaches the top of the range.
    reaches_top: Option<bool>,
    gains: bool,
}

/// Draws workflows of the seed's kind until one has a clear truth. Returns that workflow, its
/// throughput, and how many draws were discarded.
fn draw(seed: u64, random: &mut Rng) -> (Planted, f64, usize) {
    let (kind, plant) = plant::kind_of(seed);
    for discarded in 0..MOST_DISCARDS {
        let planted = plant(random);
        let throughput = truth::throughput(&planted.workflow, seed);
        if truth::is_clear(&planted, seed, throughput) {
            return (planted, throughput, discarded);
        }
    }
    panic!("seed {seed}: no draw of \"{kind}\" has a clear truth");
}

fn trial(seed: u64) -> Trial {
    let mut random = Rng::with_seed(seed);
    let (planted, throughput, discarded) = draw(seed, &mut random);
    let before = observe::run(&planted.workflow, seed);
    let mut misses = Vec::new();

    // The limit of a finite job moves, so only its report is judged.
    let judged = match planted.workflow.operators[0].records {
        Some(_) => vec![&before.report],
        None => before.settled(),
    };
    let wrong = judged.iter().find(|status| blame(status) != planted.blame);
    if let Some(wrong) = wrong {
        let found: Vec<_> = judged.iter().map(|status| blame(status)).collect();
        misses.push(format!("WRONG CAUSE: {found:?}\n{}", figures(wrong)));
    }

    let (change, changed) = change::draw(&planted, 0.5, &mut random);
    let gain = truth::throughput(&changed, seed) / throughput;
    let forecast = forecast(&before.report, &change)
        .unwrap_or_else(|error| panic!("seed {seed}: no forecast of {change:?}: {error}"));
    let (least, most) = observe::speedups(&forecast);
    let (floor, ceiling) = (gain * (1.0 - TOLERANCE), gain * (1.0 + TOLERANCE));
    let unseen = truth::unseen(&planted.workflow);
    let trial = Trial {
        kind: plant::kind_of(seed).0,
        discarded,
        is_named: wrong.is_none(),
        is_in_range: least <= ceiling && most >= floor,
        is_single: (unseen == Unseen::Nothing).then_some((most - least).abs() < 1e-6),
        reaches_top: (unseen == Unseen::Scales).then_some(most <= ceiling),
        gains: (gain - 1.0).abs() > 0.2,
    };
    let faults = [
        (Some(trial.is_in_range), "OUTSIDE THE RANGE"),
        (trial.is_single, "A NEEDLESS RANGE"),
        (trial.reaches_top, "TOP NOT REACHED"),
    ];
    if let Some((_, fault)) = faults.iter().find(|(holds, _)| *holds == Some(false)) {
        misses.push(format!(
            "{fault}: forecast {least:.2} to {most:.2}, simulated {gain:.2}, unseen: {unseen:?}\n    {}\n{}",
            forecast.text,
            figures(&before.report)
        ));
    }
    if !misses.is_empty() {
        println!(
            "seed {seed} ({}): planted {}\n  {}{}",
            trial.kind,
            planted.blame,
            misses.join("  "),
            description(&planted.workflow)
        );
    }
    trial
}

/// A status's verdict and main figures, a line to a row.
fn figures(status: &Status) -> String {
    let (run, verdict) = (&status.run, &status.verdict.text);
    let mut text = format!(
        "    {} at {:.2} s: {verdict}\n",
        run.state, run.elapsed_seconds
    );
    for it in &status.operators {
        let shares = [
            it.busy,
            it.starved,
            it.starved_outside,
            it.blocked,
            it.awaiting,
            it.runnable,
        ];
        let [busy, starved, outside, blocked, awaiting, runnable] = shares.map(percent);
        writeln!(
            text,
            "    {} ×{}: busy {busy}, starved {starved} (outside {outside}), blocked {blocked}, awaiting {awaiting}, runnable {runnable}",
            it.id, it.workers
        )
        .unwrap();
    }
    text
}

fn description(workflow: &Workflow) -> String {
    let mut text = format!(
        "  WORKFLOW: {:?}, cores {:?}, {} pool threads, gates {:?}\n",
        workflow.ending, workflow.cores, workflow.pool_threads, workflow.gates
    );
    for (position, operator) in workflow.operators.iter().enumerate() {
        writeln!(text, "    {}: {operator:.5?}", id(position)).unwrap();
    }
    for link in &workflow.links {
        writeln!(text, "    {link:.5?}").unwrap();
    }
    text
}

/// In how many of the trials to which a check applies it holds.
struct Score {
    held: usize,
    of: usize,
}

impl Score {
    fn new(trials: &[&Trial], check: impl Fn(&Trial) -> Option<bool>) -> Self {
        let results: Vec<_> = trials.iter().filter_map(|trial| check(trial)).collect();
        Self {
            held: results.iter().filter(|&&held| held).count(),
            of: results.len(),
        }
    }

    fn reaches(&self, percent: usize) -> bool {
        self.held * 100 >= self.of * percent
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{}/{}", self.held, self.of))
    }
}

/// Prints a row of the table, and returns its scores.
fn score(name: &str, trials: &[&Trial]) -> [Score; 5] {
    let scores = [
        Score::new(trials, |trial| Some(trial.is_named)),
        Score::new(trials, |trial| Some(trial.is_in_range)),
        Score::new(trials, |trial| trial.is_single),
        Score::new(trials, |trial| trial.reaches_top),
        Score::new(trials, |trial| Some(trial.gains)),
    ];
    let discarded: usize = trials.iter().map(|trial| trial.discarded).sum();
    let cells = scores.each_ref().map(|score| format!("{score:>11}"));
    println!("{name:28}{}{discarded:>11}", cells.concat());
    scores
}

/// In these, tasks that pile up look like an operator that started late, and one worker's long wait
/// like that of all.
#[test]
fn a_steady_flow_is_not_forecast_as_a_job_with_a_sort() {
    for seed in [200_103, 200_334, 200_959] {
        assert!(trial(seed).is_in_range, "seed {seed}");
    }
}

#[test]
fn the_planted_cause_is_named_and_the_gain_is_in_the_forecasts_range() {
    let trials = for_each_seed(seeds(0..GRAPHS_PER_KIND * KINDS.len() as u64), trial);
    let headings = [
        "named",
        "in range",
        "single",
        "at the top",
        "gains",
        "discarded",
    ];
    let headings = headings.map(|heading| format!("{heading:>11}"));
    println!("{:28}{}", "planted", headings.concat());
    for (kind, _) in KINDS {
        let of_kind: Vec<_> = trials.iter().filter(|trial| trial.kind == kind).collect();
        score(kind, &of_kind);
    }
    let [named, in_range, single, at_the_top, gains] = score("all", &Vec::from_iter(&trials));
    assert!(named.reaches(98), "the cause is named in {named}");
    assert!(
        in_range.reaches(95),
        "the gain is in the range in {in_range}"
    );
    // A wide range must not be enough to pass, and neither must saying "no gain" every time.
    assert!(
        single.reaches(100),
        "with nothing unseen, the forecast is a single figure in {single}"
    );
    assert!(
        at_the_top.reaches(95),
        "where waits scale, the gain reaches the top of the range in {at_the_top}"
    );
    assert!(
        gains.reaches(33) || trials.len() < KINDS.len(),
        "the throughput changes in only {gains}"
    );
}
