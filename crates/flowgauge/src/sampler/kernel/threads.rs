//! What Linux says of a thread of this process, in `/proc/self/task`. No signal is sent.
//!
//! A file is opened for each read and closed again. That costs a few microseconds more than keeping it
//! open, but takes none of the host's descriptors, and no read can come from a thread that has ended.

use std::fs::{self, File};
use std::io::Read;
use std::time::Duration;

use super::cached::Cached;
use super::syscalls::{self, Call, Sleep};

/// What a thread is doing at one moment.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ThreadState {
    /// On a core, or waiting for one.
    Running,
    Asleep(Sleep),
    /// In a sleep with a timeout that was interrupted and goes on. The kernel no longer says which.
    Restarted,
}

/// A thread's totals since it started, in nanoseconds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Schedstat {
    pub(crate) on_core: u64,
    /// Ready to run, but waiting for a core. A wait is added when it ends.
    pub(crate) core_wait: u64,
}

/// Whether the kernel tells what threads do. A container may hide the files, and an emulator shows the
/// call numbers of another architecture, so this checks that the calling thread is seen in its `read`.
pub(crate) fn are_visible() -> bool {
    static KNOWN: Cached<bool> = Cached::new(Duration::from_secs(5));
    let is_reading = |line: &str| Some(matches!(syscalls::parse(line)?, Call::Read(_)));
    KNOWN.get(|| {
        own_schedstat().is_some() && read("/proc/thread-self/syscall", is_reading) == Some(true)
    })
}

pub(crate) fn schedstat(thread: u32) -> Option<Schedstat> {
    read(
        &format!("/proc/self/task/{thread}/schedstat"),
        parse_schedstat,
    )
}

pub(crate) fn own_schedstat() -> Option<Schedstat> {
    read("/proc/thread-self/schedstat", parse_schedstat)
}

fn parse_schedstat(line: &str) -> Option<Schedstat> {
    let mut numbers = line.split_whitespace().map(|word| word.parse().ok());
    let (on_core, core_wait, turns) = (numbers.next()??, numbers.next()??, numbers.next()??);
    // A kernel that does not keep these figures gives zeros.
    (turns > 0).then_some(Schedstat { on_core, core_wait })
}

pub(crate) fn state(thread: u32) -> Option<ThreadState> {
    let call = read(
        &format!("/proc/self/task/{thread}/syscall"),
        syscalls::parse,
    )?;
    Some(ThreadState::Asleep(match call {
        Call::Running => return Some(ThreadState::Running),
        Call::Restarted => return Some(ThreadState::Restarted),
        Call::Sleep(sleep) => sleep,
        Call::Read(descriptor) => on_descriptor(thread, descriptor, Sleep::Receive)?,
        Call::Write(descriptor) => on_descriptor(thread, descriptor, Sleep::Send)?,
    }))
}

/// The sleep of a read or write, which is `on_stream` for a socket, a pipe or a terminal.
fn on_descriptor(thread: u32, descriptor: u32, on_stream: Sleep) -> Option<Sleep> {
    // Only the link is read. Asking the file itself for its type could block on a remote file system.
    let target = fs::read_link(format!("/proc/self/task/{thread}/fd/{descriptor}")).ok()?;
    let target = target.to_string_lossy();
    let is = |prefixes: &[&str]| prefixes.iter().any(|prefix| target.starts_with(prefix));
    // A named pipe has a path like a file's, but the kernel function that it sleeps in tells.
    let in_pipe = || {
        read(&format!("/proc/self/task/{thread}/wchan"), |name| {
            Some(name.contains("pipe"))
        })
    };
    Some(
        if is(&[
            "socket:",
            "pipe:",
            "/dev/pts/",
            "/dev/tty",
            "anon_inode:inotify",
        ]) {
            on_stream
        } else if is(&["anon_inode:[timerfd]"]) {
            Sleep::Timer
        } else if is(&["anon_inode:", "/dev/"]) {
            Sleep::Other
        } else if in_pipe() == Some(true) {
            on_stream
        } else {
            Sleep::Disk
        },
    )
}

/// Reads a file of one short line, in one call.
fn read<T>(path: &str, parse: impl FnOnce(&str) -> Option<T>) -> Option<T> {
    let mut buffer = [0; 256];
    let length = File::open(path).ok()?.read(&mut buffer).ok()?;
    parse(str::from_utf8(&buffer[..length]).ok()?)
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::io::Write;
    use std::os::unix::net::UnixStream;
    use std::sync::mpsc;

    use flowgauge_probe::CpuMeter;

    use super::*;

    /// Waits until a thread that runs `body` is seen in `sleep`.
    fn sleeps_in(sleep: Sleep, body: impl FnOnce() + Send + 'static) {
        let (sender, id) = mpsc::channel();
        std::thread::spawn(move || {
            let meter = CpuMeter::default();
            meter.bind();
            sender.send(meter.thread_id().unwrap()).unwrap();
            body();
        });
        let id = id.recv().unwrap();
        let is_seen = (0..30_000).any(|_| {
            std::thread::sleep(Duration::from_millis(1));
            state(id) == Some(ThreadState::Asleep(sleep))
        });
        assert!(is_seen, "{:?} is not {sleep:?}", state(id));
        assert!(schedstat(id).is_some());
    }

    #[test]
    fn real_sleeps_are_told_apart() {
        if !are_visible() {
            return assert_eq!(state(u32::MAX), None);
        }
        let (_sender, receiver) = mpsc::channel::<()>();
        sleeps_in(Sleep::Parked(None), move || receiver.iter().for_each(drop));
        sleeps_in(Sleep::Timer, || std::thread::sleep(Duration::from_secs(60)));
        let (_far, mut near) = UnixStream::pair().unwrap();
        sleeps_in(Sleep::Receive, move || drop(near.read(&mut [0])));
        let (mut reader, _writer) = std::io::pipe().unwrap();
        sleeps_in(Sleep::Receive, move || drop(reader.read(&mut [0])));
        let (_reader, mut writer) = std::io::pipe().unwrap();
        sleeps_in(
            Sleep::Send,
            move || while writer.write(&[0; 4096]).is_ok() {},
        );
    }

    #[test]
    fn a_schedstat_of_zeros_is_unknown() {
        assert_eq!(parse_schedstat("0 0 0\n"), None);
        assert_eq!(
            parse_schedstat("70 5 2\n"),
            Some(Schedstat {
                on_core: 70,
                core_wait: 5
            })
        );
    }
}
