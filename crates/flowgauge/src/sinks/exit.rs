//! Ends the runs that are still live when the process exits, as by `process::exit`, which drops nothing.
#![cfg_attr(not(any(unix, windows)), allow(dead_code))]

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Instant;

use flowgauge_proto::State;

use super::flush::{BACKGROUND_TIMEOUT, wait_for_background};
use crate::sampler::{self, log};

/// Has the process call the handler as it exits. Only the first call does anything.
pub(crate) fn install_handler() {
    static INSTALLED: AtomicBool = AtomicBool::new(false);
    if !INSTALLED.swap(true, Ordering::Relaxed) {
        #[cfg(any(unix, windows))]
        platform::install();
    }
}

/// `status` is the process's exit status, where the C library tells it.
fn end_runs(status: Option<c_int>) {
    // A panic here would abort a process that was about to exit well.
    let _ = std::panic::catch_unwind(|| {
        let (state, cause) = match status {
            Some(0) => (State::Completed, String::new()),
            Some(status) => (
                State::Failed,
                format!("the process exited with status {status}"),
            ),
            None => (State::Killed, String::new()),
        };
        let deadline = Instant::now() + BACKGROUND_TIMEOUT;
        let ended = sampler::end_all(state, cause);
        // All last samples are taken before the first flush, which may use up the time.
        let sinks = Vec::from_iter(std::iter::from_fn(|| ended.recv_deadline(deadline).ok()));
        sinks.iter().for_each(|sink| sink.flush(deadline));
        wait_for_background(deadline);
        log::flush(deadline);
    });
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
mod platform {
    use std::ffi::{c_int, c_void};

    // SAFETY: this is the signature that glibc gives it. It only passes `argument` on to `handler`.
    unsafe extern "C" {
        safe fn on_exit(handler: extern "C" fn(c_int, *mut c_void), argument: *mut c_void)
        -> c_int;
    }

    pub(super) fn install() {
        extern "C" fn handler(status: c_int, _: *mut c_void) {
            super::end_runs(Some(status));
        }
        on_exit(handler, std::ptr::null_mut());
    }
}

#[cfg(all(any(unix, windows), not(all(target_os = "linux", target_env = "gnu"))))]
#[allow(unsafe_code)]
mod platform {
    // SAFETY: this is the signature that the C standard gives it, and any such function may be passed.
    unsafe extern "C" {
        safe fn atexit(handler: extern "C" fn()) -> std::ffi::c_int;
    }

    pub(super) fn install() {
        extern "C" fn handler() {
            super::end_runs(None);
        }
        atexit(handler);
    }
}
