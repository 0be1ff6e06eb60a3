//! Each target takes its seeds, and survives the same few changes to them on every run.

use fastrand::Rng;
use flowgauge_fuzz::{INGEST, REPORT, RUN_FILE, SCENARIO, Target};

fn exercise(target: &Target, changes: usize) {
    let (seeds, mut random) = ((target.seeds)(), Rng::with_seed(1));
    assert!(seeds.len() >= 5);
    let (mut taken, mut refused) = (0, 0);
    for (number, seed) in seeds.iter().enumerate() {
        assert!(target.run(seed), "seed {number} was refused");
        let mut input = seed.clone();
        for _ in 0..changes {
            match (target.mutate)(&input, &mut random) {
                Some(next) if target.run(&next) => (input, taken) = (next, taken + 1),
                Some(_) => refused += 1,
                None => {}
            }
        }
    }
    // A mutator whose inputs all pass, or seldom do, tests little.
    assert!(refused > 0 && taken > refused / 4, "{taken}, {refused}");
}

#[test]
fn run_files_keep_the_invariants() {
    exercise(&RUN_FILE, 15);
}

#[test]
fn ingested_messages_keep_the_invariants() {
    exercise(&INGEST, 10);
}

#[test]
fn reports_keep_the_invariants() {
    exercise(&REPORT, 30);
}

#[test]
fn scenarios_keep_the_invariants() {
    exercise(&SCENARIO, 60);
}
