//! Which and how many cores the process may use.
//!
//! `available_parallelism` will not do by itself on Linux. It rounds a quota to whole cores, and it
//! gives the affinity of the calling thread, which the sampler inherits from a worker that may be pinned.

use std::fs;
use std::ops::RangeInclusive;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::cached::Cached;

/// The numbers of some processors.
pub(crate) type Processors = Arc<[RangeInclusive<u32>]>;

#[derive(Clone)]
pub(crate) struct Allowed {
    /// The processors on which the process's first thread may run.
    pub(crate) affinity: Option<Processors>,
    /// The cores that affinity and the cgroup's quota allow.
    pub(crate) cores: Option<f64>,
}

pub(crate) fn allowed() -> Allowed {
    static KNOWN: Cached<Allowed> = Cached::new(Duration::from_secs(5));
    KNOWN.get(|| {
        let by_files = cfg!(target_os = "linux").then(|| under(Path::new("/")));
        by_files.flatten().unwrap_or_else(|| Allowed {
            affinity: None,
            cores: (std::thread::available_parallelism().ok()).map(|cores| cores.get() as f64),
        })
    })
}

fn under(root: &Path) -> Option<Allowed> {
    let read = |file| fs::read_to_string(root.join(file)).ok();
    let count = |processors: &Processors| {
        let lengths = processors.iter().map(|range| range.size_hint().0);
        lengths.sum::<usize>() as f64
    };
    let status = read("proc/self/status")?;
    let mut lines = status.lines();
    let affinity = ranges(lines.find_map(|line| line.strip_prefix("Cpus_allowed_list:"))?)?;
    // Affinity can name processors that are not plugged in.
    let online = read("sys/devices/system/cpu/online").and_then(|list| ranges(&list));
    let groups = read("proc/self/cgroup").unwrap_or_default();
    let quotas = groups.lines().filter_map(|line| least_quota(root, line));
    let bounds = quotas.chain(online.as_ref().map(count));
    Some(Allowed {
        cores: Some(bounds.fold(count(&affinity), f64::min)),
        affinity: Some(affinity),
    })
}

/// Reads a list such as `0-3,8`.
fn ranges(list: &str) -> Option<Processors> {
    let range = |range: &str| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        Some(first.parse().ok()?..=last.parse().ok()?)
    };
    list.trim().split(',').map(range).collect()
}

/// The least quota of the group on a line of `/proc/self/cgroup`, and of those above it. In a
/// container, the group's own files are often at the top.
fn least_quota(root: &Path, line: &str) -> Option<f64> {
    let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
    let is_unified = controllers.is_empty();
    if !is_unified && !controllers.split(',').any(|name| name == "cpu") {
        return None;
    }
    let mount = root.join("sys/fs/cgroup").join(controllers);
    let quota = |group: &Path| {
        let read = |file| fs::read_to_string(mount.join(group).join(file)).ok();
        let text = match is_unified {
            true => read("cpu.max")?,
            false => read("cpu.cfs_quota_us")? + " " + &read("cpu.cfs_period_us")?,
        };
        // No limit is written as `max` or -1.
        let mut numbers = text.split_whitespace().map(|word| word.parse::<u32>().ok());
        let cores = f64::from(numbers.next()??) / f64::from(numbers.next()??);
        (cores > 0.0).then_some(cores)
    };
    let groups = Path::new(group.trim_start_matches('/')).ancestors();
    groups.filter_map(quota).reduce(f64::min)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cores(files: &[(&str, &str)]) -> Option<f64> {
        let root = tempfile::tempdir().unwrap();
        let status = ("proc/self/status", "Name:\tx\nCpus_allowed_list:\t0-3,8\n");
        for (name, text) in [status].iter().chain(files) {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        under(root.path())?.cores
    }

    #[test]
    fn the_least_of_affinity_and_all_quotas_counts_with_its_fraction() {
        assert_eq!(cores(&[]), Some(5.0));
        assert_eq!(
            cores(&[("sys/devices/system/cpu/online", "0-1\n")]),
            Some(2.0)
        );
        let nested = [
            ("proc/self/cgroup", "0::/pod/app\n"),
            ("sys/fs/cgroup/pod/app/cpu.max", "max 100000\n"),
            ("sys/fs/cgroup/pod/cpu.max", "150000 100000\n"),
        ];
        assert_eq!(cores(&nested), Some(1.5));
        assert_eq!(cores(&nested[..2]), Some(5.0));
        let container = [
            ("proc/self/cgroup", "5:memory:/x\n4:cpu,cpuacct:/docker/1\n"),
            ("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"),
            ("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"),
        ];
        assert_eq!(cores(&container), Some(0.5));
    }
}
