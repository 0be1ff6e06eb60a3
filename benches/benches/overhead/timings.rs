//! Timing every variant in every case, in rounds.

use std::collections::BTreeMap;
use std::process::Command;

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

/// Nanoseconds per message or poll in each round, by variant, case and number of threads.
#[derive(Default)]
pub(crate) struct Timings(BTreeMap<(Variant, &'static str, u32), Vec<f64>>);

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

/// How many turns a variant has in one column of one round, and what they come to.
///
/// A lone thread can only be slowed by the machine, so its best turn counts. Threads that work
/// together can also be lucky.
fn turns(threads: u32) -> (usize, fn(Vec<f64>) -> Option<f64>) {
    match threads {
        1 => (5, |turns| turns.into_iter().reduce(f64::min)),
        2 => (3, median),
        _ => (1, median),
    }
}

/// A variant's process, and its turns so far by case and number of threads.
struct Entrant {
    variant: Variant,
    subject: Subject,
    turns: BTreeMap<(&'static str, u32), Vec<f64>>,
}

impl Entrant {
    fn start(variant: Variant) -> Self {
        let mut command = Command::new(program(variant.program));
        command.arg(variant.argument);
        let mut subject = Subject::start(command).expect("a built program");
        subject.ask("set-up 1 1");
        Self {
            variant,
            subject,
            turns: BTreeMap::new(),
        }
    }

    fn take_turn(&mut self, case: &'static str, threads: u32) {
        if let Some(nanos) = self.subject.ask(&format!("{case} {threads} {COUNT}")) {
            self.turns.entry((case, threads)).or_default().push(nanos);
        }
    }

    /// Its time per message in each case and column, with its background shared out among them all.
    fn finish(mut self) -> impl Iterator<Item = ((Variant, &'static str, u32), f64)> {
        let background = self.subject.ask("background").expect("a time");
        let share = background / self.turns.values().map(Vec::len).sum::<usize>() as f64;
        self.turns
            .into_iter()
            .filter_map(move |((case, threads), nanos)| {
                let nanos = (turns(threads).1(nanos)? + share) / f64::from(COUNT);
                Some(((self.variant, case, threads), nanos))
            })
    }
}

impl Timings {
    /// One round. Every variant is a new process, so that no lucky layout of memory lasts.
    pub(crate) fn add_round(&mut self, variants: &[Variant], cases: &[&'static str]) {
        // hotpath works off its queues long after a turn, which must not fall on another's. It is
        // so far behind that one turn tells.
        let (apart, together) = variants.iter().partition(|&&variant| variant == HOTPATH);
        self.interleave(together, cases, usize::MAX);
        self.interleave(apart, cases, 1);
    }

    fn interleave(&mut self, variants: Vec<Variant>, cases: &[&'static str], most_turns: usize) {
        let mut entrants = Vec::from_iter(variants.into_iter().map(Entrant::start));
        for &case in cases {
            for threads in THREADS {
                for _ in 0..turns(threads).0.min(most_turns) {
                    entrants.reverse();
                    for entrant in &mut entrants {
                        entrant.take_turn(case, threads);
                    }
                }
            }
        }
        // Each waits a while for its background to settle, so they do it side by side.
        std::thread::scope(|scope| {
            let finishing = entrants
                .into_iter()
                .map(|entrant| scope.spawn(|| entrant.finish()));
            for finished in Vec::from_iter(finishing) {
                for (key, nanos) in finished.join().unwrap() {
                    self.0.entry(key).or_default().push(nanos);
                }
            }
        });
    }

    fn rounds(&self, variant: Variant, case: &'static str, threads: u32) -> &[f64] {
        self.0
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
