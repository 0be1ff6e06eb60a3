//! What timing adds to a message, and how near the sampled queue waits come to the true ones.
//!
//! The true waits are those of real threads on the real clock, which put the time into every message.

use std::hint::black_box;
use std::process::ExitCode;
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use flowgauge::{Credit, Link, Run, Size};
use flowgauge_benches::{Targets, best_of, nanos_each};

/// The variants take turns, so each has a larger share of its messages timed than if it ran all the time.
const MESSAGES: u64 = 500_000;
const ROUNDS: u32 = 300;
const TRIAL: Duration = Duration::from_secs(3);

/// One end of a channel that only counts, as the hooks would without timing.
#[derive(Default)]
#[repr(align(128))]
struct Counts([AtomicU64; 3]);

struct CountOnly(Box<Counts>);

impl CountOnly {
    #[inline(always)]
    fn count(&mut self, [records, bytes]: [u64; 2]) {
        for (word, more) in self.0.0.iter().zip([bytes, records, 1]) {
            word.store(word.load(Ordering::Relaxed) + more, Ordering::Release);
        }
    }
}

fn costs(targets: &mut Targets) -> Result<(), flowgauge::Error> {
    let run = Run::builder("latency").start()?;
    let (source, target) = (run.operator("source"), run.operator("target"));
    let (link, size) = (run.link(&source, &target), black_box(Size::new(3, 300)));
    let amounts = black_box([3, 300]);
    let _worker = target.enter();

    let (mut sender, mut receiver) = link.probes(Credit::bytes(1 << 20));
    let (mut sends, mut takes) = (CountOnly(Box::default()), CountOnly(Box::default()));
    let channel = |link: &Link| {
        let (sender, receiver) = link.crossbeam::<u64>(1024);
        // A queue that is never empty, so that a timed message has others before it.
        (0..100).for_each(|_| _ = sender.send(0));
        move || {
            nanos_each(MESSAGES, || {
                _ = black_box((sender.send(1), receiver.recv()))
            })
        }
    };
    let [hooks, count_only, timed, untimed, stamp] = best_of(
        ROUNDS,
        [
            &mut || {
                nanos_each(MESSAGES, || {
                    black_box(&mut sender).sent(size);
                    black_box(&mut receiver).taken(size);
                })
            },
            &mut || {
                nanos_each(MESSAGES, || {
                    black_box(&mut sends).count(amounts);
                    black_box(&mut takes).count(amounts);
                })
            },
            &mut channel(&link.clone().port(1)),
            &mut channel(&link.clone().port(2).untimed()),
            &mut || nanos_each(MESSAGES / 50, || black_box(run.stamp()).finish()),
        ],
    );
    let what = format!("ns that timing adds to the two hooks, {hooks:.2} against {count_only:.2}");
    targets.guarded(&what, hooks - count_only, 0.5, 0.6);
    let what =
        format!("ns that the timed messages add on crossbeam, {timed:.2} against {untimed:.2}");
    targets.at_most(&what, timed - untimed, 0.5);
    println!("a stamp, made and finished, takes {stamp:.0} ns");
    Ok(())
}

struct Trial {
    name: &'static str,
    senders: u64,
    receivers: u32,
    capacity: usize,
    /// In microseconds: a sender's pause before its message of this number, and the work on a message.
    gap: fn(u64, &mut fastrand::Rng) -> f64,
    work: fn(u64, &mut fastrand::Rng) -> f64,
}

fn exponential(mean: f64, random: &mut fastrand::Rng) -> f64 {
    -mean * (1.0 - random.f64()).ln()
}

const STEADY: Trial = Trial {
    name: "a steady queue",
    senders: 1,
    receivers: 1,
    capacity: 100_000,
    gap: |_, _| 0.0,
    work: |_, _| 100.0,
};

const TRIALS: [Trial; 6] = [
    Trial {
        capacity: 500,
        ..STEADY
    },
    Trial {
        name: "random arrivals at 80% load",
        gap: |_, random| exponential(250.0, random),
        work: |_, random| exponential(200.0, random),
        ..STEADY
    },
    Trial {
        name: "bursts",
        gap: |number, _| if number % 3000 == 0 { 600_000.0 } else { 0.0 },
        ..STEADY
    },
    Trial {
        name: "four senders",
        senders: 4,
        gap: |_, random| exponential(1000.0, random),
        work: |_, _| 200.0,
        ..STEADY
    },
    Trial {
        name: "three receivers",
        receivers: 3,
        capacity: 500,
        ..STEADY
    },
    Trial {
        name: "a stall",
        gap: |_, _| 250.0,
        work: |number, _| if number == 2000 { 1_000_000.0 } else { 100.0 },
        ..STEADY
    },
];

fn micros(micros: f64) -> Duration {
    Duration::from_secs_f64(micros / 1e6)
}

/// The true waits in order, and the run's report.
fn play(trial: &Trial) -> Result<(Vec<Duration>, serde_json::Value), flowgauge::Error> {
    let run = Run::builder("latency").start()?;
    let link = run.link(&run.operator("source"), &run.operator("target"));
    let (sender, receiver) = link.crossbeam::<Instant>(trial.capacity);
    let began = Instant::now();
    let mut waits: Vec<_> = thread::scope(|scope| {
        for seed in 0..trial.senders {
            let (sender, mut random, mut due) =
                (sender.clone(), fastrand::Rng::with_seed(seed), began);
            scope.spawn(move || {
                for number in (0..).take_while(|_| began.elapsed() < TRIAL) {
                    due += micros((trial.gap)(number, &mut random));
                    thread::sleep(due.saturating_duration_since(Instant::now()));
                    // The time in a message must not include a wait for room.
                    while sender.try_send(Instant::now()).is_err() {
                        thread::sleep(micros(200.0));
                    }
                }
            });
        }
        drop(sender);
        let take = || {
            let (mut waits, mut random) = (Vec::new(), fastrand::Rng::with_seed(9));
            for (number, sent) in (0..).zip(&receiver) {
                waits.push(sent.elapsed());
                let done = Instant::now() + micros((trial.work)(number, &mut random));
                while Instant::now() < done {}
            }
            waits
        };
        let receivers = Vec::from_iter((0..trial.receivers).map(|_| scope.spawn(take)));
        let waits = receivers.into_iter().map(|receiver| receiver.join());
        waits
            .flat_map(|waits| waits.expect("a receiver does not panic"))
            .collect()
    });
    waits.sort_unstable();
    run.finish();
    let report = run
        .status_json()
        .and_then(|json| serde_json::from_str(&json).ok());
    Ok((waits, report.unwrap_or_default()))
}

fn main() -> Result<ExitCode, flowgauge::Error> {
    let mut targets = Targets::default();
    costs(&mut targets)?;
    for trial in &TRIALS {
        let (waits, report) = play(trial)?;
        let figures = &report["links"][0]["queueWait"];
        for percent in [50, 99] {
            let truth = waits[(waits.len() * percent).div_ceil(100) - 1];
            let figure = figures[format!("p{percent}Seconds")]
                .as_f64()
                .unwrap_or(f64::NAN);
            let (name, timed, all) = (trial.name, &figures["count"], waits.len());
            let what =
                format!("{name}, {timed} of {all} timed: the error of p{percent}, {truth:.1?}");
            targets.at_most(&what, (figure / truth.as_secs_f64() - 1.0).abs(), 0.15);
        }
    }
    Ok(targets.exit_code())
}
