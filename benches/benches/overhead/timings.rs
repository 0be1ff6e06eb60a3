//! Timing every variant in every case, in rounds.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::{Duration, Instant};

use crate::subject::{Subject, program};

/// A row of the table.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Variant {
    pub(crate) name: &'static str,
    program: &'static str,
    argument: &'static str,
}

const fn with_on(name: &'static str, argument: &'static str) -> Variant {
    Variant {
        name,
        program: "overhead-on",
        argument,
    }
}

const fn with_off(name: &'static str, argument: &'static str) -> Variant {
    Variant {
        name,
        program: "overhead-off",
        argument,
    }
}

pub(crate) const BARE: Variant = with_on("bare", "bare");
pub(crate) const CONTROL: Variant = with_on("control", "control");
pub(crate) const ON: Variant = with_on("flowgauge on", "flowgauge");
const BARE_OFF: Variant = with_off("bare, off binary", "bare");
pub(crate) const PROMETHEUS: Variant = with_off("prometheus", "prometheus");
pub(crate) const METRICS: Variant = with_off("metrics", "metrics");
pub(crate) const TOKIO_METRICS: Variant = with_off("tokio-metrics", "tokio-metrics");
pub(crate) const HOTPATH: Variant = with_off("hotpath", "hotpath");

pub(crate) const VARIANTS: [Variant; 11] = [
    BARE,
    CONTROL,
    ON,
    with_on("flowgauge spans", "flowgauge-spans"),
    BARE_OFF,
    with_off("flowgauge off", "flowgauge"),
    PROMETHEUS,
    METRICS,
    TOKIO_METRICS,
    with_off("tracing layer", "tracing"),
    HOTPATH,
];

impl Variant {
    /// The bare channel of the same binary. Those of the two binaries are compiled differently.
    pub(crate) fn bare(self) -> Self {
        if self.program == BARE.program {
            BARE
        } else {
            BARE_OFF
        }
    }
}

/// The columns: one thread, two threads, and four senders with their receiver.
pub(crate) const THREADS: [u32; 3] = [1, 2, 5];

/// Messages or polls in one turn, which then takes some milliseconds.
const COUNT: u32 = 100_000;

/// For how long a variant works without a pause while its background is measured: two samples.
const SUSTAINED: Duration = Duration::from_millis(500);

#[derive(Default)]
pub(crate) struct Timings {
    /// Nanoseconds per message or poll in each round, by variant, case and number of threads.
    rounds: BTreeMap<(Variant, &'static str, u32), Vec<f64>>,
    /// What a variant's own threads add to each of those.
    backgrounds: BTreeMap<(Variant, &'static str), f64>,
}

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// How many turns a variant has in one column of one round.
fn turns(threads: u32) -> usize {
    if threads <= 2 { 5 } else { 1 }
}

/// What a round's turns come to. A lone thread can only be slowed by the machine, so its best turn
/// counts. Threads that work together fall into a fast rhythm or a slow one, and both count.
fn sum_up(turns: &[f64], threads: u32) -> Option<f64> {
    let best = turns.iter().copied().reduce(f64::min)?;
    let mean = turns.iter().sum::<f64>() / turns.len() as f64;
    Some(if threads == 1 { best } else { mean })
}

impl Variant {
    fn start(self) -> Subject {
        let mut command = Command::new(program(self.program));
        command.arg(self.argument);
        let mut subject = Subject::start(command).expect("a built program");
        subject.ask("set-up 1 1");
        subject
    }

    /// The processor time of its own threads, per message or poll. Between turns a sampler goes on,
    /// so this takes a stretch of work of its own. `None` if it has no such case or no such thread.
    fn background(self, case: &str) -> Option<f64> {
        let mut subject = self.start();
        take_turn(&mut subject, case, 1)?;
        let before = subject.ask("background").filter(|&nanos| nanos > 0.0)?;
        let (began, mut count) = (Instant::now(), 0);
        while began.elapsed() < SUSTAINED {
            take_turn(&mut subject, case, 1);
            count += COUNT;
        }
        Some((subject.ask("background")? - before) / f64::from(count))
    }
}

/// Nanoseconds per message or poll.
fn take_turn(subject: &mut Subject, case: &str, threads: u32) -> Option<f64> {
    Some(subject.ask(&format!("{case} {threads} {COUNT}"))? / f64::from(COUNT))
}

impl Timings {
    pub(crate) fn measure(variants: &[Variant], cases: &[&'static str], rounds: u32) -> Self {
        let mut timings = Self::default();
        for &variant in variants {
            let backgrounds = cases
                .iter()
                .filter_map(|&case| Some(((variant, case), variant.background(case)?)));
            timings.backgrounds.extend(backgrounds);
        }
        (0..rounds).for_each(|_| timings.add_round(variants, cases));
        timings
    }

    /// One round. Every variant is a new process, so that no lucky layout of memory lasts.
    fn add_round(&mut self, variants: &[Variant], cases: &[&'static str]) {
        // hotpath works off its queues long after a turn, which must not fall on another's. It is
        // so far behind that one turn tells.
        let (apart, together) = variants.iter().partition(|&&variant| variant == HOTPATH);
        self.interleave(together, cases, usize::MAX);
        self.interleave(apart, cases, 1);
    }

    fn interleave(&mut self, variants: Vec<Variant>, cases: &[&'static str], most_turns: usize) {
        let mut subjects = Vec::from_iter(
            variants
                .into_iter()
                .map(|variant| (variant, variant.start())),
        );
        for (&case, threads) in cases
            .iter()
            .flat_map(|case| THREADS.map(|threads| (case, threads)))
        {
            let mut taken = BTreeMap::<_, Vec<_>>::new();
            for _ in 0..turns(threads).min(most_turns) {
                subjects.reverse();
                for (variant, subject) in &mut subjects {
                    taken
                        .entry(*variant)
                        .or_default()
                        .extend(take_turn(subject, case, threads));
                }
            }
            for (variant, turns) in taken {
                let background = self.background(variant, case).unwrap_or(0.0);
                let rounds = self.rounds.entry((variant, case, threads)).or_default();
                rounds.extend(sum_up(&turns, threads).map(|nanos| nanos + background));
            }
        }
    }

    /// The part of each figure that the variant's own threads took.
    pub(crate) fn background(&self, variant: Variant, case: &'static str) -> Option<f64> {
        self.backgrounds.get(&(variant, case)).copied()
    }

    fn rounds(&self, variant: Variant, case: &'static str, threads: u32) -> &[f64] {
        self.rounds
            .get(&(variant, case, threads))
            .map_or(&[], Vec::as_slice)
    }

    /// The median over the rounds.
    pub(crate) fn nanos(&self, variant: Variant, case: &'static str, threads: u32) -> Option<f64> {
        median(self.rounds(variant, case, threads).to_vec())
    }

    /// The median over the rounds of what `compare` makes of two variants' times in the same round.
    pub(crate) fn paired(
        &self,
        variants: [Variant; 2],
        case: &'static str,
        threads: u32,
        compare: fn(f64, f64) -> f64,
    ) -> f64 {
        let [first, second] = variants.map(|variant| self.rounds(variant, case, threads));
        let pairs = first.iter().zip(second);
        median(
            pairs
                .map(|(&first, &second)| compare(first, second))
                .collect(),
        )
        .unwrap_or(f64::NAN)
    }
}
