//! What a credit hook and a timed step cost, with the sampler running at its shortest interval.

use std::hint::black_box;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use flowgauge::{Activity, Credit, Run, Size};
use flowgauge_benches::{Targets, best_of, nanos_each};
use flowgauge_probe::Clock;

/// Enough for every round of the cheapest hook to span a sample.
const HOOKS: u64 = 20_000_000;
const STEPS: u64 = 1_000_000;
const ROUNDS: u32 = 15;

fn main() -> Result<ExitCode, flowgauge::Error> {
    let run = Run::builder("hooks")
        .interval(Duration::from_millis(10))
        .start()?;
    let (source, target) = (run.operator("source"), run.operator("target"));
    let link = run.link(&source, &target);
    let (mut sender, mut receiver) = link.probes(Credit::bytes(1 << 20));
    let mut acknowledger = link.send_probe(Credit::bytes(1 << 20).acknowledged());
    let mut stasher = link.send_probe(Credit::bytes(1 << 20).acknowledged());
    let (counter, size) = (AtomicU64::new(0), black_box(Size::new(3, 300)));

    // `black_box` makes each call load its running values from memory, as it would in an engine.
    let [fetch_add, sent, taken, acknowledged, stashed] = best_of(
        ROUNDS,
        [
            &mut || {
                nanos_each(HOOKS, || {
                    _ = black_box(&counter).fetch_add(300, Ordering::Relaxed)
                })
            },
            &mut || nanos_each(HOOKS, || black_box(&mut sender).sent(size)),
            &mut || nanos_each(HOOKS, || black_box(&mut receiver).taken(size)),
            &mut || {
                nanos_each(HOOKS, || {
                    black_box(&mut acknowledger).acknowledged(300, 600)
                })
            },
            &mut || nanos_each(HOOKS, || black_box(&mut stasher).set_stashed(300)),
        ],
    );

    let clock = Clock::real();
    let (mut runnable, mut starved) = (target.worker(), target.worker());
    starved.set(Activity::STARVED);
    let [two_reads, step, step_after_wait] = best_of(
        ROUNDS,
        [
            &mut || {
                nanos_each(STEPS, || {
                    _ = (
                        black_box(black_box(&clock).now()),
                        black_box(black_box(&clock).now()),
                    )
                })
            },
            &mut || nanos_each(STEPS, || _ = black_box(&black_box(&mut runnable).step())),
            &mut || nanos_each(STEPS, || _ = black_box(&black_box(&mut starved).step())),
        ],
    );

    let mut targets = Targets::default();
    println!("an uncontended fetch_add takes {fetch_add:.2} ns");
    let what = |hook: &str, nanos: f64| format!("{hook}, {nanos:.2} ns, over fetch_add");
    targets.at_most(&what("set_stashed", stashed), stashed / fetch_add, 0.5);
    // These miss on a Zen 3, where a `fetch_add` is unusually cheap.
    for (hook, nanos, guard) in [
        ("sent", sent, 0.65),
        ("taken", taken, 0.65),
        ("acknowledged", acknowledged, 0.6),
    ] {
        targets.guarded(&what(hook, nanos), nanos / fetch_add, 0.5, guard);
    }
    println!("two clock reads take {two_reads:.2} ns");
    let what = |case: &str, nanos: f64| format!("{case}, {nanos:.2} ns, over two clock reads");
    targets.at_most(&what("a step", step), step / two_reads, 1.25);
    let what = what("a step that ends a wait", step_after_wait);
    targets.guarded(&what, step_after_wait / two_reads, 1.25, 1.3);
    Ok(targets.exit_code())
}
