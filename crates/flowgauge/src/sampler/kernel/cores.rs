//! The cores on which threads may run. Affinity belongs to each thread, not to the process.

use std::collections::BTreeSet;
use std::fs;
use std::sync::Arc;
use std::time::Duration;

use flowgauge_probe::thread_affinity;

use super::cached::Cached;

/// The most threads whose affinity is read at once.
pub(crate) const MAX_THREADS: usize = 1024;

/// The numbers of some cores.
pub(crate) type Cores = BTreeSet<u32>;

/// The cores of all threads of the program. `None` on any system but Linux.
pub(crate) fn of_process() -> Option<Arc<Cores>> {
    static KNOWN: Cached<Option<Arc<Cores>>> = Cached::new(Duration::from_secs(5));
    KNOWN.get(|| {
        let mut cores: Cores = thread_affinity(std::process::id())?.collect();
        let own = fs::read_link("/proc/thread-self").unwrap_or_default();
        for thread in fs::read_dir("/proc/self/task")
            .into_iter()
            .flatten()
            .flatten()
            .take(MAX_THREADS)
        {
            let id = thread.file_name();
            let affinity = id.to_str().and_then(|id| thread_affinity(id.parse().ok()?));
            let more: Vec<_> = affinity
                .into_iter()
                .flatten()
                .filter(|core| !cores.contains(core))
                .collect();
            // flowgauge's own threads keep the affinity of whichever thread started them, and do no work.
            let is_ours = || {
                own.ends_with(&id)
                    || fs::read(thread.path().join("comm"))
                        .is_ok_and(|name| name.starts_with(b"flowgauge-"))
            };
            if !more.is_empty() && !is_ours() {
                cores.extend(more);
            }
        }
        Some(Arc::new(cores))
    })
}

/// The number of cores where affinity is unknown.
pub(crate) fn portable_count() -> Option<f64> {
    static KNOWN: Cached<Option<f64>> = Cached::new(Duration::from_secs(5));
    KNOWN.get(|| Some(std::thread::available_parallelism().ok()?.get() as f64))
}

/// Writes a list such as `0-3,8`.
pub(crate) fn list(cores: &Cores) -> String {
    let cores: Vec<_> = cores.iter().collect();
    let ranges = cores
        .chunk_by(|&&first, &&next| first + 1 == next)
        .map(|range| match range {
            [first, .., last] => format!("{first}-{last}"),
            _ => range[0].to_string(),
        });
    ranges.collect::<Vec<_>>().join(",")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cores_are_listed_as_linux_lists_them() {
        assert_eq!(list(&[0, 1, 2, 3, 8, 10, 11].into()), "0-3,8,10-11");
        assert_eq!(list(&Cores::new()), "");
    }
}
