//! A disk that fails on demand, with no need for root.
//!
//! The program defines `write` itself, so the linker gives std this one in place of the C library's.
//! A fault then meets whichever thread writes to a file, in code that knows nothing of the soak.

#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering::Relaxed};
use std::thread::sleep;
use std::time::Duration;

use serde::{Deserialize, Serialize};

/// What each write to a slow disk takes.
pub(crate) const SLOW_WRITE: Duration = Duration::from_millis(200);

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Disk {
    Healthy,
    Slow,
    /// A write is cut short after a few bytes, and the next fails with `ENOSPC`.
    Full,
    /// No write returns.
    Hung,
    /// A write stops halfway for a millisecond, between a `true` and a `false` to the parent.
    Halting,
}

const DISKS: [Disk; 5] = [
    Disk::Healthy,
    Disk::Slow,
    Disk::Full,
    Disk::Hung,
    Disk::Halting,
];

static PRESENT: AtomicU8 = AtomicU8::new(Disk::Healthy as u8);
static WRITES: [AtomicU64; DISKS.len()] = [const { AtomicU64::new(0) }; DISKS.len()];

impl Disk {
    /// Makes it the disk of this process.
    pub(crate) fn mount(self) {
        PRESENT.store(self as u8, Relaxed);
    }

    /// The writes that have met it.
    pub(crate) fn writes(self) -> u64 {
        WRITES[self as usize].load(Relaxed)
    }
}

/// Standard output and error may be files too, and are left alone.
fn is_on_disk(file: c_int) -> bool {
    // SAFETY: `stat` holds only integers, and is valid for the write.
    unsafe {
        let mut status: libc::stat = std::mem::zeroed();
        file > libc::STDERR_FILENO
            && libc::fstat(file, &mut status) == 0
            && status.st_mode & libc::S_IFMT == libc::S_IFREG
    }
}

fn real_write(file: c_int, bytes: *const c_void, length: usize) -> isize {
    // SAFETY: the kernel only reads the bytes, and checks that it can.
    unsafe { libc::syscall(libc::SYS_write, file, bytes, length) as isize }
}

#[unsafe(no_mangle)]
extern "C" fn write(file: c_int, bytes: *const c_void, length: usize) -> isize {
    let disk = DISKS[usize::from(PRESENT.load(Relaxed))];
    if matches!(disk, Disk::Healthy) || !is_on_disk(file) {
        return real_write(file, bytes, length);
    }
    let earlier = WRITES[disk as usize].fetch_add(1, Relaxed);
    match disk {
        Disk::Healthy => {}
        Disk::Slow => sleep(SLOW_WRITE),
        Disk::Full if earlier.is_multiple_of(2) => return real_write(file, bytes, length.min(7)),
        Disk::Full => {
            // SAFETY: it points to this thread's `errno`.
            unsafe { *libc::__errno_location() = libc::ENOSPC };
            return -1;
        }
        Disk::Hung => sleep(Duration::MAX),
        Disk::Halting => return write_in_halves(file, bytes, length),
    }
    real_write(file, bytes, length)
}

fn write_in_halves(file: c_int, bytes: *const c_void, length: usize) -> isize {
    let say = |line: &str| real_write(libc::STDOUT_FILENO, line.as_ptr().cast(), line.len());
    let first = real_write(file, bytes, length.div_ceil(2));
    let Ok(written) = usize::try_from(first) else {
        return first;
    };
    say("true\n");
    sleep(Duration::from_millis(1));
    say("false\n");
    first + real_write(file, bytes.wrapping_byte_add(written), length - written).max(0)
}
