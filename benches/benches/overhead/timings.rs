//! Timing every variant in every case, in rounds.

use std::collections::BTreeMap;
use std::process::Command;

use crate::subject::{Subject, program};

/// A row of the table: its name, its program, and the variant that the program is asked for.
pub(crate) const VARIANTS: [(&str, &str, &str); 10] = [
    ("bare", "overhead-on", "bare"),
    ("control", "overhead-on", "control"),
    ("flowgauge off", "overhead-off", "flowgauge"),
    ("flowgauge on", "overhead-on", "flowgauge"),
    ("flowgauge spans", "overhead-on", "flowgauge-spans"),
    ("prometheus", "overhead-off", "prometheus"),
    ("metrics", "overhead-off", "metrics"),
    ("tokio-metrics", "overhead-off", "tokio-metrics"),
    ("tracing layer", "overhead-off", "tracing"),
    ("hotpath", "overhead-off", "hotpath"),
];

/// The columns: one thread, two threads, and four senders with their receiver.
pub(crate) const THREADS: [u32; 3] = [1, 2, 5];

/// Messages or polls in one turn, which then takes some milliseconds.
const COUNT: u32 = 60_000;

/// Nanoseconds per message or poll in each round, by variant, case and number of threads.
#[derive(Default)]
pub(crate) struct Timings(BTreeMap<(&'static str, &'static str, u32), Vec<f64>>);

fn median(mut values: Vec<f64>) -> Option<f64> {
    values.sort_by(f64::total_cmp);
    values.get(values.len() / 2).copied()
}

impl Timings {
    /// One round. Every variant is a new process, so that no lucky layout of memory lasts.
    pub(crate) fn add_round(&mut self, cases: &[&'static str], round: usize) {
        // hotpath works off its queues long after a turn, which must not fall on another's.
        let (together, apart) = VARIANTS.split_at(VARIANTS.len() - 1);
        for variants in [together, apart] {
            let mut subjects = Vec::from_iter(variants.iter().map(|&(name, binary, variant)| {
                let mut command = Command::new(program(binary));
                command.arg(variant);
                let mut subject = Subject::start(command).expect("a built program");
                subject.ask("set-up 1 1");
                (name, subject, Vec::new())
            }));
            subjects.rotate_left(round % variants.len());
            for (&case, threads) in cases
                .iter()
                .flat_map(|case| THREADS.map(|threads| (case, threads)))
            {
                for (_, subject, turns) in &mut subjects {
                    let nanos = subject.ask(&format!("{case} {threads} {COUNT}"));
                    turns.extend(nanos.map(|nanos| (case, threads, nanos)));
                }
            }
            // Each waits a while for its background to settle, so they do it side by side.
            let backgrounds: Vec<_> = std::thread::scope(|scope| {
                let asking = subjects
                    .iter_mut()
                    .map(|(_, subject, _)| scope.spawn(|| subject.ask("background")));
                Vec::from_iter(asking)
                    .into_iter()
                    .map(|asked| asked.join().unwrap())
                    .collect()
            });
            for ((name, _, turns), background) in subjects.into_iter().zip(backgrounds) {
                let share = background.expect("a time") / turns.len() as f64;
                for (case, threads, nanos) in turns {
                    let rounds = self.0.entry((name, case, threads)).or_default();
                    rounds.push((nanos + share) / f64::from(COUNT));
                }
            }
        }
    }

    fn rounds(&self, variant: &'static str, case: &'static str, threads: u32) -> &[f64] {
        self.0
            .get(&(variant, case, threads))
            .map_or(&[], Vec::as_slice)
    }

    /// The median over the rounds.
    pub(crate) fn nanos(
        &self,
        variant: &'static str,
        case: &'static str,
        threads: u32,
    ) -> Option<f64> {
        median(self.rounds(variant, case, threads).to_vec())
    }

    /// The median over the rounds of what `compare` makes of two variants' turns in the same round.
    pub(crate) fn paired(
        &self,
        variants: [&'static str; 2],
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
