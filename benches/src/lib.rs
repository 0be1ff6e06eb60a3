//! What the benchmarks share: timing variants side by side, counting the heap, and judging a figure
//! against its target.
//!
//! Each benchmark prints its figures. With `-- --check` it exits non-zero if it misses a target.

mod heap;
mod sampler;
mod targets;
mod timing;

pub use heap::{CountingAllocator, heap_bytes};
pub use sampler::sampler_seconds;
pub use targets::Targets;
pub use timing::{best_of, median, nanos_each};
