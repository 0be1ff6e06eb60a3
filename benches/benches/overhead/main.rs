//! What flowgauge adds to a message and to a poll, beside its peers. `docs/performance.md` has the method.
//!
//! | Option | Effect |
//! |---|---|
//! | `--check` | Exit non-zero on a miss |
//! | `--rounds N` | So many rounds in place of 21 |
//! | `--only TEXT` | Only the timed cases whose names hold `TEXT` |
//! | `--built` | Measure the programs as they are, without building them |

mod subject;
mod timings;

use std::process::{Command, ExitCode};

use flowgauge_benches::Targets;

use self::timings::{THREADS, Timings, VARIANTS};

const CASES: [&str; 8] = [
    "crossbeam",
    "crossbeam-unbounded",
    "std",
    "std-unbounded",
    "tokio",
    "tokio-unbounded",
    "poll-yielding",
    "poll-woken",
];

/// The growth of the heap that still counts as flat. One byte kept per sender or task is 14 times that.
const FLAT_BYTES: f64 = 65_536.0;

fn option(name: &str) -> Option<String> {
    std::env::args()
        .skip_while(|argument| argument != name)
        .nth(1)
}

fn main() -> ExitCode {
    let rounds =
        option("--rounds").map_or(21, |rounds| rounds.parse().expect("a number of rounds"));
    let only = option("--only");
    let is_wanted = |case: &&str| only.as_ref().is_none_or(|text| case.contains(text));
    let cases = Vec::from_iter(CASES.into_iter().filter(is_wanted));
    if !std::env::args().any(|argument| argument == "--built") {
        subject::build();
    }
    let mut timings = Timings::default();
    (0..rounds).for_each(|round| timings.add_round(&cases, round));
    print_table(&timings, &cases);

    let mut targets = Targets::default();
    for case in cases {
        if case.starts_with("poll") {
            judge_polls(&mut targets, &timings, case);
        } else {
            judge_channel(&mut targets, &timings, case);
        }
    }
    if only.is_none() {
        judge_instructions(&mut targets);
        judge_memory(&mut targets);
    }
    targets.exit_code()
}

fn print_table(timings: &Timings, cases: &[&'static str]) {
    println!("Nanoseconds per message or poll, background included, and the ratio to bare.\n");
    let row = |cells: [&str; 5]| {
        let [case, variant, one, two, four] = cells;
        println!("| {case:19} | {variant:15} | {one:>15} | {two:>15} | {four:>15} |");
    };
    row([
        "Case",
        "Variant",
        "One thread",
        "Two threads",
        "Four senders",
    ]);
    row(["---", "---", "--:", "--:", "--:"]);
    for &case in cases {
        let mut heading = case;
        for (variant, ..) in VARIANTS {
            let cell = |threads| {
                let ratio = timings.paired([variant, "bare"], case, threads, |it, bare| it / bare);
                Some(format!(
                    "{:.1} ({ratio:.2}×)",
                    timings.nanos(variant, case, threads)?
                ))
            };
            if let [Some(one), Some(two), Some(four)] = THREADS.map(cell) {
                row([std::mem::take(&mut heading), variant, &one, &two, &four]);
            }
        }
    }
    println!();
}

/// What `variant` adds to `base` on one thread.
fn added(timings: &Timings, variant: &'static str, base: &'static str, case: &'static str) -> f64 {
    timings.paired([variant, base], case, 1, |it, base| it - base)
}

fn judge_channel(targets: &mut Targets, timings: &Timings, case: &'static str) {
    for (threads, name, limit) in [(1, "one thread", 1.05), (2, "two threads", 1.10)] {
        let ratio = timings.paired(["flowgauge on", "bare"], case, threads, |on, bare| {
            on / bare
        });
        targets.at_most(&format!("{case}, on over bare, {name}"), ratio, limit);
    }
    if timings.nanos("control", case, 1).is_some() {
        // The peers do not try first, so what they add is over the bare channel.
        let peers =
            ["prometheus", "metrics", "hotpath"].map(|peer| added(timings, peer, "bare", case));
        let cheapest = peers.into_iter().fold(f64::NAN, f64::min);
        let ours = added(timings, "flowgauge on", "control", case);
        let what = format!(
            "{case}, {ours:.1} ns over the control, over the cheapest peer's {cheapest:.1} ns"
        );
        targets.at_most(&what, ours / cheapest, 0.125);
    }
}

fn judge_polls(targets: &mut Targets, timings: &Timings, case: &'static str) {
    let [peer, ours] =
        ["tokio-metrics", "flowgauge on"].map(|variant| added(timings, variant, "bare", case));
    let what =
        format!("{case}, the {peer:.1} ns that tokio-metrics adds, over flowgauge's {ours:.1} ns");
    targets.at_least(&what, peer / ours, 4.0);
}

fn judge_instructions(targets: &mut Targets) {
    for case in CASES {
        let [off, bare] = ["flowgauge", "bare"].map(|variant| {
            subject::instructions(variant, case).unwrap_or_else(|error| {
                eprintln!("Counting instructions needs valgrind: {error}");
                f64::NAN
            })
        });
        let what = format!("{case}, {off:.1} instructions while off, over {bare:.1} bare");
        targets.at_most(&what, off / bare, 1.005);
    }
}

fn judge_memory(targets: &mut Targets) {
    let output = Command::new(subject::program("overhead-memory"))
        .output()
        .expect("a built program");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    for line in String::from_utf8_lossy(&output.stdout).lines() {
        let (growth, what) = line.split_once(' ').expect("a figure and its name");
        let what = format!("{what}, bytes of growth");
        targets.at_most(&what, growth.parse().expect("a number"), FLAT_BYTES);
    }
}
