//! What flowgauge adds to a message, a poll and a task, beside its peers. `docs/performance.md` has the figures.
//!
//! | Option | Effect |
//! |---|---|
//! | `--check` | Exit non-zero on a miss. For a known miss, only past its guard |
//! | `--rounds N` | So many rounds in place of 15 |
//! | `--only TEXT` | Only the cases whose names hold `TEXT` |
//! | `--quick` | Only the bare channel, the control and flowgauge on |
//! | `--built` | Measure the programs as they are, without building them |
//!
//! # Method
//!
//! On and off are two binaries. Each variant is a process, and one driver gives the variants turns
//! of 100,000 messages of 8 bytes, at a capacity of 1,024. Threads are pinned to the cores.
//!
//! In each of 15 rounds, every variant is a new process. A variant's time in a round is the best of
//! five turns on one thread, the mean of five turns on two threads, and a single turn with four
//! senders. hotpath has one turn, apart from the others, since it works off its queues long
//! afterwards. A ratio is to the bare channel of the same binary in the same round, and the median
//! over the rounds is reported.
//!
//! Every figure includes the processor time of the variant's own threads, measured over half a
//! second of unbroken work on one thread. valgrind counts the instructions. The heap is compared
//! between the first tenth of each load and its end.

mod subject;
mod timings;

use std::process::{Command, ExitCode};

use flowgauge_benches::Targets;

use self::timings::{
    BARE, CONTROL, HOTPATH, METRICS, ON, PROMETHEUS, THREADS, TOKIO_METRICS, Timings, VARIANTS,
    Variant,
};

/// The case whose channel is kept, with its calls wrapped. The other channels are drop-in ones.
const WRAPPED: &str = "flume";

const CASES: [&str; 12] = [
    "crossbeam",
    "crossbeam-unbounded",
    "std",
    "std-unbounded",
    "tokio",
    "tokio-unbounded",
    WRAPPED,
    "poll-yielding",
    "poll-woken",
    "poll-pending",
    "task-short",
    "task-batch",
];

/// For a case of polls or tasks: the most that flowgauge may add, as a share of what tokio-metrics adds.
fn share_of_tokio_metrics(case: &str) -> Option<f64> {
    match case {
        "poll-yielding" | "poll-woken" => Some(0.25),
        "poll-pending" => Some(0.2),
        "task-short" | "task-batch" => Some(0.5),
        _ => None,
    }
}

/// The growth of the heap that still counts as flat. One byte kept per sender or task is 14 times that.
const FLAT_BYTES: f64 = 65_536.0;

fn option(name: &str) -> Option<String> {
    std::env::args()
        .skip_while(|argument| argument != name)
        .nth(1)
}

fn flag(name: &str) -> bool {
    std::env::args().any(|argument| argument == name)
}

fn main() -> ExitCode {
    let rounds =
        option("--rounds").map_or(15, |rounds| rounds.parse().expect("a number of rounds"));
    let only = option("--only");
    let is_wanted = |case: &&str| only.as_ref().is_none_or(|text| case.contains(text));
    let cases = Vec::from_iter(CASES.into_iter().filter(is_wanted));
    assert!(
        !cases.is_empty(),
        "--only must be a part of one of {CASES:?}"
    );
    let quick = flag("--quick");
    let variants: &[Variant] = if quick {
        &[BARE, CONTROL, ON]
    } else {
        &VARIANTS
    };
    if !flag("--built") {
        subject::build("on");
        if !quick {
            subject::build("peers");
        }
    }
    let timings = Timings::measure(variants, &cases, rounds);
    print_table(&timings, &cases);

    let mut targets = Targets::default();
    for case in cases {
        if share_of_tokio_metrics(case).is_none() && case != WRAPPED {
            judge_channel(&mut targets, &timings, case);
        }
        if !quick {
            judge_against_peers(&mut targets, &timings, case);
            judge_instructions(&mut targets, case);
        }
    }
    if only.is_none() && !quick {
        judge_memory(&mut targets);
    }
    targets.exit_code()
}

fn print_table(timings: &Timings, cases: &[&'static str]) {
    println!(
        "Nanoseconds per message, poll or task, background included, and the ratio to the same binary's bare.\n"
    );
    let row = |cells: [&str; 6]| {
        let [case, variant, one, two, four, background] = cells;
        println!(
            "| {case:19} | {variant:16} | {one:>15} | {two:>15} | {four:>15} | {background:>10} |"
        );
    };
    row([
        "Case",
        "Variant",
        "One thread",
        "Two threads",
        "Four senders",
        "Background",
    ]);
    row(["---", "---", "--:", "--:", "--:", "--:"]);
    for &case in cases {
        let mut heading = case;
        for variant in VARIANTS {
            let cell = |threads| {
                let ratio = timings.paired([variant, variant.bare()], case, threads, |it, bare| {
                    it / bare
                });
                Some(format!(
                    "{:.1} ({ratio:.2}×)",
                    timings.nanos(variant, case, threads)?
                ))
            };
            if let [Some(one), Some(two), Some(four)] = THREADS.map(cell) {
                let background = timings
                    .background(variant, case)
                    .map_or(String::new(), |nanos| format!("{nanos:.2}"));
                row([
                    std::mem::take(&mut heading),
                    variant.name,
                    &one,
                    &two,
                    &four,
                    &background,
                ]);
            }
        }
    }
    println!();
}

/// What `variant` adds to `base` on one thread.
fn added(timings: &Timings, variant: Variant, base: Variant, case: &'static str) -> f64 {
    timings.paired([variant, base], case, 1, |it, base| it - base)
}

/// A peer that seems to add nothing, or was not measured, must not make a share that would pass.
fn share(ours: f64, peer: f64) -> f64 {
    if peer > 0.0 { ours / peer } else { f64::NAN }
}

/// Where a channel misses its target over bare, the ratio that it must stay under: the worst that was
/// measured, with room for noise.
fn guard(case: &str, threads: u32) -> Option<f64> {
    match (case, threads) {
        ("crossbeam", 1) => Some(1.12),
        ("crossbeam-unbounded" | "std" | "std-unbounded" | "tokio-unbounded", 1) => Some(1.35),
        ("crossbeam", 2) => Some(1.3),
        ("crossbeam-unbounded" | "std-unbounded", 2) => Some(1.4),
        // The two threads fall into a fast rhythm or a slow one, also on the control.
        ("std", 2) => Some(2.0),
        _ => None,
    }
}

fn judge_channel(targets: &mut Targets, timings: &Timings, case: &'static str) {
    for (threads, name, target) in [(1, "one thread", 1.05), (2, "two threads", 1.10)] {
        let ratio = timings.paired([ON, BARE], case, threads, |on, bare| on / bare);
        let what = format!("{case}, on over bare, {name}");
        match guard(case, threads) {
            Some(guard) => targets.guarded(&what, ratio, target, guard),
            None => targets.at_most(&what, ratio, target),
        }
    }
}

fn judge_against_peers(targets: &mut Targets, timings: &Timings, case: &'static str) {
    // The peers do not try first, so what they add is over the bare channel.
    let over_bare = |variant: Variant| added(timings, variant, variant.bare(), case);
    if let Some(limit) = share_of_tokio_metrics(case) {
        let [peer, ours] = [TOKIO_METRICS, ON].map(over_bare);
        let what = format!(
            "{case}, the {ours:.1} ns that flowgauge adds, over tokio-metrics' {peer:.1} ns"
        );
        match case {
            "poll-woken" => targets.guarded(&what, share(ours, peer), limit, 0.38),
            _ => targets.at_most(&what, share(ours, peer), limit),
        }
    } else if case == WRAPPED {
        for (threads, name) in [(1, "one thread"), (2, "two threads")] {
            let [peer, ours] = [HOTPATH, ON].map(|variant| {
                timings.paired([variant, variant.bare()], case, threads, |it, bare| {
                    it - bare
                })
            });
            let what = format!(
                "{case}, {name}, the {ours:.1} ns that flowgauge adds, over hotpath's {peer:.1} ns"
            );
            targets.at_most(&what, share(ours, peer), 0.5);
        }
    } else if timings.nanos(CONTROL, case, 1).is_some() {
        let peers = [PROMETHEUS, METRICS, HOTPATH].map(over_bare);
        let cheapest = peers.into_iter().fold(f64::NAN, f64::min);
        let ours = added(timings, ON, CONTROL, case);
        let what = format!(
            "{case}, the {ours:.1} ns over the control, over the cheapest peer's {cheapest:.1} ns"
        );
        // On a bounded channel the peer may add under 2 ns, so the share is noisy.
        let guard = if case.ends_with("unbounded") {
            0.5
        } else {
            2.0
        };
        targets.guarded(&what, share(ours, cheapest), 0.125, guard);
    }
}

fn judge_instructions(targets: &mut Targets, case: &str) {
    let [off, bare] = ["flowgauge", "bare"].map(|variant| {
        subject::instructions(variant, case).unwrap_or_else(|error| {
            eprintln!("Counting instructions needs valgrind: {error}");
            f64::NAN
        })
    });
    let what = format!("{case}, {off:.1} instructions while off, over {bare:.1} bare");
    targets.at_most(&what, off / bare, 1.005);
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
