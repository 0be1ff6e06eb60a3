//! Keeps flowgauge's threads and writes away from the host's signals.

use std::io;
use std::thread::{Builder, JoinHandle};

use crate::fork::StartingThread;

/// Starts a thread that takes no asynchronous signal, and whose writes fail rather than raise
/// `SIGPIPE` or `SIGXFSZ`. Every thread of flowgauge's libraries starts here, or from such a thread.
pub fn spawn(name: &str, body: impl FnOnce() + Send + 'static) -> io::Result<JoinHandle<()>> {
    let starting = StartingThread::new();
    let body = move || {
        drop(starting);
        body();
    };
    // A thread inherits its mask, so there is no moment at which the new thread could take a signal.
    without_signals(|| Builder::new().name(name.to_owned()).spawn(body))
}

/// Does `work` with the calling thread's asynchronous signals blocked, and then restores its mask.
/// On Linux, a `SIGPIPE` or `SIGXFSZ` that `work` raises is discarded.
pub fn without_signals<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(all(unix, not(miri)))]
    let _blocked = mask::Blocked::new();
    work()
}

#[cfg(all(unix, not(miri)))]
#[allow(unsafe_code)]
mod mask {
    use std::{mem, ptr};

    use libc::{c_int, sigset_t};

    /// The thread's own faults. If one of these is blocked, it kills the process without running the
    /// host's handler.
    const SYNCHRONOUS: [c_int; 6] = [
        libc::SIGBUS,
        libc::SIGFPE,
        libc::SIGILL,
        libc::SIGSEGV,
        libc::SIGSYS,
        libc::SIGTRAP,
    ];

    pub(super) struct Blocked {
        mask_before: sigset_t,
        #[cfg(any(target_os = "linux", target_os = "android"))]
        pending_before: sigset_t,
    }

    impl Blocked {
        pub(super) fn new() -> Self {
            // SAFETY: a set holds only integers, and each call gets pointers to live sets.
            unsafe {
                let (mut blocked, mut own): (sigset_t, Self) = mem::zeroed();
                libc::sigfillset(&mut blocked);
                for signal in SYNCHRONOUS {
                    libc::sigdelset(&mut blocked, signal);
                }
                libc::pthread_sigmask(libc::SIG_BLOCK, &blocked, &mut own.mask_before);
                #[cfg(any(target_os = "linux", target_os = "android"))]
                libc::sigpending(&mut own.pending_before);
                own
            }
        }
    }

    impl Drop for Blocked {
        fn drop(&mut self) {
            #[cfg(any(target_os = "linux", target_os = "android"))]
            for signal in [libc::SIGPIPE, libc::SIGXFSZ] {
                // SAFETY: as in `new`. With a timeout of zero, `sigtimedwait` does not wait.
                unsafe {
                    // A signal that was pending already is the host's.
                    if libc::sigismember(&self.pending_before, signal) == 0 {
                        let (mut set, no_time): (sigset_t, libc::timespec) = mem::zeroed();
                        libc::sigemptyset(&mut set);
                        libc::sigaddset(&mut set, signal);
                        libc::sigtimedwait(&set, ptr::null_mut(), &no_time);
                    }
                }
            }
            // SAFETY: `new` has filled the set.
            unsafe { libc::pthread_sigmask(libc::SIG_SETMASK, &self.mask_before, ptr::null_mut()) };
        }
    }
}
