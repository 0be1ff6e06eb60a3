//! The processor time of flowgauge's sampler.

use std::fs;

/// `None` on a system other than Linux, and before the first run has started.
pub fn sampler_seconds() -> Option<f64> {
    let mut threads = fs::read_dir("/proc/self/task")
        .ok()?
        .flatten()
        .map(|thread| thread.path());
    let sampler = threads
        .find(|thread| fs::read(thread.join("comm")).is_ok_and(|name| name == b"flowgauge\n"))?;
    let schedstat = fs::read_to_string(sampler.join("schedstat")).ok()?;
    Some(schedstat.split(' ').next()?.parse::<f64>().ok()? / 1e9)
}
