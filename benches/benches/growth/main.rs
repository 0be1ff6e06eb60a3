//! Whether time and memory grow linearly: every stage that a graph goes through, at 5,000 operators
//! and at ten times that, on graphs of five shapes.
//!
//! After `--`, `--size 500` starts from another size, and `--only layout` picks stages by name.

mod meter;
mod shapes;
mod stages;

use std::process::ExitCode;

use flowgauge_benches::Targets;

use meter::{Cost, PeakAllocator};
use shapes::{Case, Shape};
use stages::STAGES;

#[global_allocator]
static ALLOCATOR: PeakAllocator = PeakAllocator;

const ROUNDS: usize = 3;
/// Too little for any recursion over the large graphs.
const STACK_BYTES: usize = 256 << 10;
/// Work that grows with the square gives 10. Sorting and caches that overflow give up to about 2.5.
const MOST_TIME: f64 = 3.0;
/// A list or a map that grows by doubling can be half empty.
const MOST_HEAP: f64 = 2.0;

fn option(name: &str) -> Option<String> {
    std::env::args().skip_while(|word| word != name).nth(1)
}

fn main() -> ExitCode {
    let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
    let measuring = thread.spawn(measure_all).expect("a thread starts");
    measuring.join().expect("every stage does its job")
}

fn measure_all() -> ExitCode {
    let size = option("--size").map_or(5_000, |size| size.parse().expect("a number of operators"));
    let only = option("--only").unwrap_or_default();
    let mut targets = Targets::default();
    for shape in Shape::ALL {
        let cases = [size, 10 * size].map(|operators| Case::new(shape, operators));
        for (stage, measure) in STAGES.iter().filter(|(stage, _)| stage.contains(&only)) {
            let mut best = [Cost::MOST; 2];
            for _ in 0..ROUNDS {
                for (best, case) in best.iter_mut().zip(&cases) {
                    *best = best.least(measure(case));
                }
            }
            let [small, large] = best;
            println!(
                "{shape:?}, {stage}: {:.1} ms and {:.1} MB, then {:.1} ms and {:.1} MB",
                small.seconds * 1e3,
                small.peak_bytes / 1e6,
                large.seconds * 1e3,
                large.peak_bytes / 1e6
            );
            let time = large.seconds / small.seconds / 10.0;
            let heap = large.peak_bytes / small.peak_bytes / 10.0;
            targets.at_most("time per operator, large over small", time, MOST_TIME);
            targets.at_most("peak heap per operator, likewise", heap, MOST_HEAP);
        }
    }
    targets.exit_code()
}
