//! Where the measuring threads run, and the processor time that a variant spends on threads of its own.

#![allow(unsafe_code)]

use std::time::Duration;

/// The measuring threads' name, by which they are told from a variant's own.
pub(crate) const MEASURING: &str = "measuring";

/// Keeps the calling thread on one of the processors that it may use, counting round them. Left
/// alone, the system runs two short-lived threads on one processor as often as on two.
pub(crate) fn pin(index: usize) {
    let size = size_of::<libc::cpu_set_t>();
    // SAFETY: a set is plain bits, `size` is its size, and each processor's number is within it.
    unsafe {
        let mut set: libc::cpu_set_t = std::mem::zeroed();
        assert_eq!(libc::sched_getaffinity(0, size, &mut set), 0);
        let allowed = Vec::from_iter((0..8 * size).filter(|&cpu| libc::CPU_ISSET(cpu, &set)));
        libc::CPU_ZERO(&mut set);
        libc::CPU_SET(allowed[index % allowed.len()], &mut set);
        assert_eq!(libc::sched_setaffinity(0, size, &set), 0);
    }
}

/// The time of all live threads but the main one and those that measure.
fn background() -> Duration {
    let main = std::process::id().to_string();
    let nanos = |thread: std::fs::DirEntry| {
        let read = |file| std::fs::read_to_string(thread.path().join(file)).ok();
        if thread.file_name() == *main || read("comm")?.trim() == MEASURING {
            return None;
        }
        let figures = read("schedstat").expect("a kernel that counts each thread's time");
        figures.split(' ').next()?.parse::<u64>().ok()
    };
    let threads = std::fs::read_dir("/proc/self/task").expect("Linux");
    Duration::from_nanos(threads.flatten().filter_map(nanos).sum())
}

/// [`background`], once the variant has worked off what it had queued.
pub(crate) fn settled_background() -> Duration {
    loop {
        let before = background();
        if before.is_zero() {
            return before;
        }
        // Longer than the 50 ms at which hotpath drains its queues.
        std::thread::sleep(Duration::from_millis(60));
        if background() < before + Duration::from_millis(2) {
            return background();
        }
    }
}
