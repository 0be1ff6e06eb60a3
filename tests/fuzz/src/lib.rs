//! Fuzz targets for all that flowgauge parses. docs/security.md says how to run them.
//!
//! A [`Target`] reads its input as the product does, goes on to all that the product would do with it,
//! and panics if an invariant breaks. Its mutator keeps the input's structure, so that most inputs
//! get past the parser.
//!
//! | Target | Input | Goes on through |
//! |---|---|---|
//! | `run_file` | A run file | Replay in both directions, fold, diagnosis, history, then as `report` |
//! | `ingest` | The frames of up to four connections, in protobuf and JSON, with the times between them | Merge, fold, diagnosis, events, then as `report` |
//! | `report` | A JSON report | Every report format, comparison and forecast |
//! | `scenario` | A scenario file | Its checks, and other worker counts |
//!
//! An input fails if it causes a panic, a share outside 0 to 1, shares that do not sum to 1, a
//! figure that is not finite, a control character in a text report, or a heap of over 2 MiB plus
//! 2,000 times its size. Mutations keep an input's structure and its checksums, and start from
//! recorded runs and the example scenarios, so the corpus may begin empty.

pub mod frames;
mod invariants;
mod mutate;
mod seeds;
mod targets;

// The command is no library, so its reader of scenarios is compiled in from its sources.
#[allow(dead_code)]
#[path = "../../../crates/flowgauge-cli/src/options.rs"]
mod options;
#[allow(dead_code)]
#[path = "../../../crates/flowgauge-cli/src/scenario/mod.rs"]
mod scenario;
/// Stands in for the command's module, which would bring a terminal library with it.
mod output {
    pub(crate) fn one_line(text: &str) -> String {
        text.replace(char::is_control, " ")
    }
}

use fastrand::Rng;

pub use self::targets::{ingest::INGEST, report::REPORT, run_file::RUN_FILE, scenario::SCENARIO};

/// One kind of input.
pub struct Target {
    /// Returns whether the product took the input.
    read: fn(&[u8]) -> bool,
    /// Inputs that the product takes.
    pub seeds: fn() -> &'static [Vec<u8>],
    /// Changes one part of an input, unless it has no structure to go by.
    pub mutate: fn(&[u8], &mut Rng) -> Option<Vec<u8>>,
    /// Makes the checksums right again after a change of bytes.
    repair: fn(&mut [u8]),
}

impl Target {
    /// Runs one input, within memory that is linear in its size. Returns whether the product took it.
    pub fn run(&self, input: &[u8]) -> bool {
        let mut is_taken = false;
        let peak = allocation_counter::measure(|| is_taken = (self.read)(input)).bytes_max;
        let bound = (2 << 20) + 2000 * input.len() as u64;
        assert!(peak <= bound, "{} bytes took {peak}", input.len());
        is_taken
    }

    /// The mutator for libFuzzer, whose own is `blindly`. It brings the seeds in, so that a corpus
    /// may begin empty.
    pub fn next_input(
        &self,
        buffer: &mut [u8],
        [size, most]: [usize; 2],
        seed: u32,
        blindly: fn(&mut [u8], usize, usize) -> usize,
    ) -> usize {
        let mut random = Rng::with_seed(seed.into());
        let next = match random.u8(..100) {
            0 => random.choice((self.seeds)()).cloned(),
            1..10 => None,
            // Running an input costs far more than changing it, so each try makes several changes.
            _ => (0..1 << random.u8(..4)).try_fold(buffer[..size].to_vec(), |input, _| {
                (self.mutate)(&input, &mut random)
            }),
        };
        if let Some(next) = next.filter(|next| next.len() <= most) {
            buffer[..next.len()].copy_from_slice(&next);
            return next.len();
        }
        let size = blindly(buffer, size, most);
        if random.u8(..10) > 0 {
            (self.repair)(&mut buffer[..size]);
        }
        size
    }
}

/// The body of a binary that runs libFuzzer on a [`Target`].
#[macro_export]
macro_rules! fuzz {
    ($target:expr) => {
        libfuzzer_sys::fuzz_target!(|input: &[u8]| {
            $target.run(input);
        });
        libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
            $target.next_input(buffer, [size, most], seed, libfuzzer_sys::fuzzer_mutate)
        });
    };
}
