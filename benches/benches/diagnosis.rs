//! What the diagnosis of a large graph costs beside folding it.
//!
//! A fold alone and a whole pipeline take the same samples. The difference is the
//! diagnosis: verdicts, hints, suggestions with their forecasts, and phases.

use std::process::ExitCode;

use flowgauge_benches::{Targets, best_of, nanos_each};
use flowgauge_status::testing::{Doing, FoldOnly, Script, Stage};
use flowgauge_status::{Pipeline, VerdictKind};

const ROUNDS: u32 = 20;

/// Stages in a row, each of which also feeds the one after the next. The one in the middle is slow.
fn ladder(script: &mut Script, operators: usize, is_stuck: bool) {
    let first = script.topology.operators.len();
    let stages: Vec<Stage> = (first..first + operators)
        .map(|id| script.stage(&format!("operator-{id}")))
        .collect();
    for (position, pair) in stages.windows(2).enumerate() {
        let (channel, is_before) = (
            script.connect(pair[0], pair[1], 8),
            position < operators / 2,
        );
        let (waiter, wait) = if is_before {
            (pair[0], Doing::Blocked(channel))
        } else {
            (pair[1], Doing::StarvedOnAny)
        };
        let habits = if is_stuck {
            vec![(wait, 1.0)]
        } else {
            vec![(wait, 0.8), (Doing::Busy, 0.2)]
        };
        let rate = if is_stuck { 0.0 } else { 1000.0 };
        script.spend(waiter, &habits);
        script
            .flow(channel, rate)
            .queue(channel, if is_before { 8 } else { 0 });
        if let Some(&further) = stages.get(position + 2) {
            let channel = script.connect(pair[0], further, 8);
            script.flow(channel, rate);
        }
    }
}

fn one_graph(script: &mut Script, operators: usize) {
    ladder(script, operators, false);
}

fn parts_of_ten(script: &mut Script, operators: usize) {
    (0..operators / 10).for_each(|_| ladder(script, 10, false));
}

fn hung(script: &mut Script, operators: usize) {
    ladder(script, operators, true);
}

/// The nanoseconds that folding a sample takes, and that diagnosing it adds.
fn measure(build: fn(&mut Script, usize), operators: usize, expected: VerdictKind) -> (f64, f64) {
    let mut scripts = [(); 2].map(|()| Script::new("diagnosis"));
    scripts
        .iter_mut()
        .for_each(|script| build(script, operators));
    let [bare_script, full_script] = &mut scripts;
    let mut bare = FoldOnly::new(bare_script);
    let mut full = Pipeline::new(full_script.info.clone(), Default::default());
    full.extend(&full_script.topology)
        .expect("the topology is valid");
    let mut push_bare = || {
        let sample = bare_script.advance(0.25);
        nanos_each(1, || drop(bare.push(sample)))
    };
    let mut push_full = || {
        let sample = full_script.advance(0.25);
        nanos_each(1, || drop(full.push(sample).expect("the sample fits")))
    };
    (0..16).for_each(|_| _ = (push_bare(), push_full()));
    let [folding, both] = best_of(ROUNDS, [&mut push_bare, &mut push_full]);
    assert_eq!(
        full.latest().map(|snapshot| snapshot.status().verdict.kind),
        Some(expected)
    );
    assert!(both > folding, "noise hides the diagnosis");
    (folding, both - folding)
}

/// glibc hands large freed blocks back to the system. The page faults that follow fall on either
/// measurement by chance, and outweigh their difference.
#[allow(unsafe_code)]
fn keep_freed_memory() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    for (setting, value) in [(libc::M_MMAP_MAX, 0), (libc::M_TRIM_THRESHOLD, i32::MAX)] {
        // SAFETY: it takes no pointer, and no other thread runs.
        unsafe { libc::mallopt(setting, value) };
    }
}

fn main() -> ExitCode {
    keep_freed_memory();
    let mut targets = Targets::default();
    for (name, build, verdict) in [
        (
            "one graph",
            one_graph as fn(&mut Script, usize),
            VerdictKind::Bottleneck,
        ),
        ("parts of ten", parts_of_ten, VerdictKind::Bottleneck),
        ("one graph that hangs", hung, VerdictKind::Stalled),
    ] {
        let [(folding, diagnosing), (_, tenfold)] =
            [5_000, 50_000].map(|operators| measure(build, operators, verdict));
        println!(
            "{name}: 5,000 operators fold in {:.2} ms and are diagnosed in {:.2} ms, and 50,000 in {:.1} ms",
            folding / 1e6,
            diagnosing / 1e6,
            tenfold / 1e6
        );
        targets.at_most("diagnosing over folding", diagnosing / folding, 5.0);
        targets.at_most(
            "time per operator at 50,000 over that at 5,000",
            tenfold / diagnosing / 10.0,
            2.0,
        );
    }
    targets.exit_code()
}
