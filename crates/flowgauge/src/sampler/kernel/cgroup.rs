//! The quotas on processor time of the process's cgroup and of those above it, and how much of each is used.
//!
//! `available_parallelism` will not do: it rounds a quota to whole cores, and says nothing of the other
//! processes that share the quota.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::cached::Cached;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Quota {
    /// The inode of the cgroup's folder, which is the same for all of its processes.
    pub(crate) id: u64,
    pub(crate) cores: f64,
    /// The file that counts the time that the cgroup has used.
    usage: Option<PathBuf>,
}

impl Quota {
    /// The processor time that all processes under the quota have used, in nanoseconds.
    pub(crate) fn used(&self) -> Option<u64> {
        let text = fs::read_to_string(self.usage.as_ref()?).ok()?;
        match text
            .lines()
            .find_map(|line| line.strip_prefix("usage_usec "))
        {
            Some(micros) => micros.parse::<u64>().ok()?.checked_mul(1000),
            None => text.trim().parse().ok(),
        }
    }
}

/// The least comes first.
pub(crate) fn quotas() -> Arc<[Quota]> {
    static KNOWN: Cached<Arc<[Quota]>> = Cached::new(Duration::from_secs(5));
    KNOWN.get(|| under(Path::new("/")).into())
}

fn under(root: &Path) -> Vec<Quota> {
    let read = |path: PathBuf| fs::read_to_string(path).ok();
    let groups = read(root.join("proc/self/cgroup")).unwrap_or_default();
    let mounts = read(root.join("proc/self/mountinfo")).unwrap_or_default();
    let find = |controller| {
        locate(&groups, &mounts, controller).map(|(mount, group)| (root.join(mount), group))
    };
    let mut quotas = Vec::new();
    // The name of version 2's one hierarchy is empty.
    for controller in ["", "cpu"] {
        let Some((mount, own)) = find(controller) else {
            continue;
        };
        // Version 1 counts usage in another controller, which tells only if it groups processes alike.
        let accounts = find("cpuacct").filter(|(_, group)| *group == own);
        for group in own.ancestors() {
            let folder = mount.join(group);
            let (limit, usage) = match controller {
                "" => (read(folder.join("cpu.max")), Some(folder.join("cpu.stat"))),
                _ => (
                    read(folder.join("cpu.cfs_quota_us"))
                        .zip(read(folder.join("cpu.cfs_period_us")))
                        .map(|(quota, period)| quota + " " + &period),
                    accounts
                        .as_ref()
                        .map(|(mount, _)| mount.join(group).join("cpuacct.usage")),
                ),
            };
            if let Some(cores) = limit.as_deref().and_then(cores_of) {
                quotas.push(Quota {
                    id: inode(&folder).unwrap_or(0),
                    cores,
                    usage,
                });
            }
        }
    }
    quotas.sort_by(|first, second| first.cores.total_cmp(&second.cores));
    quotas
}

/// Where `controller` is mounted, relative to `/`, and the process's group below that.
fn locate<'a>(groups: &'a str, mounts: &'a str, controller: &str) -> Option<(&'a str, &'a Path)> {
    let has_controller = |list: &str| list.split(',').any(|name| name == controller);
    let group = groups.lines().find_map(|line| {
        let (controllers, group) = line.split_once(':')?.1.split_once(':')?;
        has_controller(controllers).then_some(Path::new(group))
    })?;
    // A line is `ID PARENT DEVICE ROOT PATH … - TYPE SOURCE OPTIONS`. In a container, ROOT is often the group.
    mounts.lines().find_map(|line| {
        let (place, kind) = line.split_once(" - ")?;
        let (mut place, mut kind) = (place.split(' ').skip(3), kind.split(' '));
        let is_it = match kind.next()? {
            "cgroup2" => controller.is_empty(),
            "cgroup" => has_controller(kind.nth(1)?),
            _ => false,
        };
        let below = group.strip_prefix(place.next()?).ok().filter(|_| is_it)?;
        Some((place.next()?.trim_start_matches('/'), below))
    })
}

/// Reads `QUOTA PERIOD`. No limit is written as `max` or -1.
fn cores_of(limit: &str) -> Option<f64> {
    let mut numbers = limit
        .split_whitespace()
        .map(|word| word.parse::<u64>().ok().filter(|&number| number > 0));
    Some(numbers.next()?? as f64 / numbers.next()?? as f64)
}

fn inode(_folder: &Path) -> Option<u64> {
    #[cfg(unix)]
    return Some(std::os::unix::fs::MetadataExt::ino(
        &fs::metadata(_folder).ok()?,
    ));
    #[cfg(not(unix))]
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each quota's cores and used time.
    fn quotas(files: &[(&str, &str)]) -> Vec<(f64, Option<u64>)> {
        let root = tempfile::tempdir().unwrap();
        for (name, text) in files {
            let path = root.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
        under(root.path())
            .iter()
            .map(|quota| (quota.cores, quota.used()))
            .collect()
    }

    #[test]
    fn every_quota_above_the_process_counts_with_its_fraction() {
        assert_eq!(quotas(&[]), []);
        let nested = [
            ("proc/self/cgroup", "0::/node/pod/app\n"),
            (
                "proc/self/mountinfo",
                "1 0 8:1 / / rw - ext4 /dev/sda rw\n9 1 0:2 / /sys/fs/cgroup rw shared:9 - cgroup2 cgroup2 rw\n",
            ),
            ("sys/fs/cgroup/node/pod/app/cpu.max", "max 100000\n"),
            ("sys/fs/cgroup/node/pod/cpu.max", "400000 100000\n"),
            ("sys/fs/cgroup/node/cpu.max", "150000 100000\n"),
            (
                "sys/fs/cgroup/node/cpu.stat",
                "usage_usec 70\nuser_usec 60\n",
            ),
        ];
        assert_eq!(quotas(&nested), [(1.5, Some(70_000)), (4.0, None)]);
        assert_eq!(quotas(&nested[..3]), []);
    }

    #[test]
    fn version_1_is_found_under_whatever_name_it_is_mounted() {
        for controllers in ["4:cpu,cpuacct:/docker/1", "4:cpuacct,cpu:/docker/1"] {
            let container = [
                (
                    "proc/self/cgroup",
                    &*format!("5:cpuset:/x\n{controllers}\n0::/\n"),
                ),
                (
                    "proc/self/mountinfo",
                    "8 1 0:3 / /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n9 1 0:2 /docker/1 /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpuacct,cpu\n",
                ),
                ("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "50000\n"),
                ("sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n"),
                ("sys/fs/cgroup/cpu,cpuacct/cpuacct.usage", "123\n"),
            ];
            assert_eq!(quotas(&container), [(0.5, Some(123))]);
        }
    }
}
