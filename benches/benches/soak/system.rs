//! What Linux tells of threads, processes and sockets, and the calls that std lacks.

#![allow(unsafe_code)]

use std::collections::HashSet;
use std::fs;
use std::time::Duration;

/// Raises the limit on open files, which children inherit, to at least `files`.
pub(crate) fn allow_open_files(files: libc::rlim_t) -> Result<(), String> {
    let mut limit = libc::rlimit {
        rlim_cur: 0,
        rlim_max: 0,
    };
    // SAFETY: `limit` is valid for both calls.
    let is_allowed = unsafe {
        libc::getrlimit(libc::RLIMIT_NOFILE, &mut limit) == 0 && {
            limit.rlim_cur = limit.rlim_cur.max(files);
            libc::setrlimit(libc::RLIMIT_NOFILE, &limit) == 0
        }
    };
    (is_allowed.then_some(()))
        .ok_or_else(|| format!("the soak needs {files} open files: raise `ulimit -Hn`"))
}

pub(crate) fn end_with_parent() {
    // SAFETY: it takes only integers.
    unsafe { libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL as libc::c_ulong) };
}

/// Gives `signal` its default action, which for `SIGPIPE` and `SIGXFSZ` ends the process.
pub(crate) fn reset(signal: libc::c_int) {
    // SAFETY: no handler is installed.
    unsafe { libc::signal(signal, libc::SIG_DFL) };
}

pub(crate) fn send(process: u32, signal: libc::c_int) {
    // SAFETY: it takes only integers.
    unsafe { libc::kill(process as libc::pid_t, signal) };
}

/// Blocks `signal` on this thread, does `work`, and then takes the signal with `sigwait`.
pub(crate) fn take_after(signal: libc::c_int, work: impl FnOnce()) {
    // SAFETY: a set holds only integers, and each pointer is valid for its call.
    unsafe {
        let mut set: libc::sigset_t = std::mem::zeroed();
        libc::sigemptyset(&mut set);
        libc::sigaddset(&mut set, signal);
        libc::pthread_sigmask(libc::SIG_BLOCK, &set, std::ptr::null_mut());
        work();
        assert_eq!(libc::sigwait(&set, &mut 0), 0);
    }
}

/// Whether a thread of `process` has raised `signal`, and keeps it blocked.
pub(crate) fn is_pending_on_a_thread(process: u32, signal: libc::c_int) -> bool {
    let pending = |thread: fs::DirEntry| {
        let status = fs::read_to_string(thread.path().join("status")).ok()?;
        let set = status
            .lines()
            .find_map(|line| line.strip_prefix("SigPnd:"))?;
        u64::from_str_radix(set.trim(), 16).ok()
    };
    let threads = fs::read_dir(format!("/proc/{process}/task")).into_iter();
    (threads.flatten().flatten().filter_map(pending)).any(|set| set >> (signal - 1) & 1 == 1)
}

/// Does what `ulimit -f` does.
pub(crate) fn limit_file_size(bytes: libc::rlim_t) {
    let (rlim_cur, rlim_max) = (bytes, bytes);
    // SAFETY: the limit is valid for the read.
    unsafe { libc::setrlimit(libc::RLIMIT_FSIZE, &libc::rlimit { rlim_cur, rlim_max }) };
}

/// Does `work` in a forked child. Returns whether that ends well within ten seconds.
pub(crate) fn in_fork(work: impl FnOnce()) -> bool {
    let mut status = -1;
    // SAFETY: the child exits without returning, and `status` is valid for the write.
    unsafe {
        let child = libc::fork();
        if child == 0 {
            libc::alarm(10);
            let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work));
            std::process::exit(outcome.is_err().into());
        }
        libc::waitpid(child, &mut status, 0);
    }
    status == 0
}

/// Stops a child in its tracks. Returns whether it has stopped.
pub(crate) fn freeze(child: u32) -> bool {
    let (child, mut status) = (child as libc::pid_t, 0);
    // SAFETY: `status` is valid for the write, and all else is integers.
    unsafe {
        libc::kill(child, libc::SIGSTOP);
        libc::waitpid(child, &mut status, libc::WUNTRACED);
    }
    libc::WIFSTOPPED(status)
}

/// How often this thread has gone to sleep, on a lock, a disk or anything else, and how often it has
/// had a page fault. Being preempted does not count.
pub(crate) fn sleeps_and_faults() -> [u64; 2] {
    // SAFETY: `rusage` holds only integers, and is valid for the write.
    let usage = unsafe {
        let mut usage: libc::rusage = std::mem::zeroed();
        assert_eq!(libc::getrusage(libc::RUSAGE_THREAD, &mut usage), 0);
        usage
    };
    [usage.ru_nvcsw, usage.ru_minflt + usage.ru_majflt].map(|count| count as u64)
}

/// For how long this thread has been ready, and had no core. Zero on a kernel that does not tell.
pub(crate) fn time_without_a_core() -> Duration {
    let text = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanos = text.split(' ').nth(1).and_then(|word| word.parse().ok());
    Duration::from_nanos(nanos.unwrap_or(0))
}

pub(crate) fn resident_bytes(process: u32) -> usize {
    let text = fs::read_to_string(format!("/proc/{process}/smaps_rollup")).unwrap();
    let line = text.lines().find_map(|line| line.strip_prefix("Rss:"));
    let kibibytes = line.unwrap().trim_end_matches("kB").trim();
    kibibytes.parse::<usize>().unwrap() * 1024
}

pub(crate) fn descriptors(process: u32) -> usize {
    fs::read_dir(format!("/proc/{process}/fd")).unwrap().count()
}

pub(crate) fn threads(process: u32) -> usize {
    fs::read_dir(format!("/proc/{process}/task"))
        .unwrap()
        .count()
}

/// The open connections of the server on `port` that have bytes to send: each peer, and how many.
pub(crate) fn send_queues(port: u16) -> HashSet<(String, String)> {
    const ESTABLISHED: &str = "01";
    let (table, port) = (fs::read_to_string("/proc/net/tcp"), format!(":{port:04X}"));
    let queue = |line: &str| {
        let [_, own, peer, state, queues, ..] = line.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let (unsent, _) = queues.split_once(':')?;
        (own.ends_with(&port) && state == ESTABLISHED && unsent != "00000000")
            .then(|| (peer.to_owned(), unsent.to_owned()))
    };
    table.unwrap().lines().filter_map(queue).collect()
}
