//! Asks a thread which operator it is in. timely keeps that where only the thread itself can read it.
//!
//! The signal is `SIGURG`, which a process ignores by default. So a late signal does no harm, whether
//! the host has reset the handler meanwhile or a new thread has been given the worker's thread id.

#![allow(unsafe_code)]

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicU64, Ordering};
use std::time::{Duration, Instant};
use std::{mem, ptr};

use super::ThreadPosition;
use crate::lock;

/// How long an answer may take. A thread that blocks the signal, or is stopped, gives none.
const ANSWER_TIMEOUT: Duration = Duration::from_millis(100);
const NO_ANSWER: u64 = 0;
const OUTSIDE: u64 = 1;
const FIRST_OPERATOR: u64 = 2;

const SIGNAL_IN_USE: &str = "Silent workers are not asked which operator they are in, because the program \
    handles or ignores SIGURG itself.";

/// One thread is asked at a time, and only that one answers.
static ASKING: Mutex<()> = Mutex::new(());
static ASKED: AtomicI32 = AtomicI32::new(0);
/// The low 32 bits are the answer. The high 32 bits are the id of the answering thread, so that a late
/// answer is not taken for another thread's.
static ANSWER: AtomicU64 = AtomicU64::new(NO_ANSWER);

pub(crate) struct Thread {
    id: libc::pid_t,
    forbidden: AtomicBool,
}

fn thread_id() -> libc::pid_t {
    // SAFETY: It takes no arguments, cannot fail, and so leaves `errno` alone.
    unsafe { libc::syscall(libc::SYS_gettid) as libc::pid_t }
}

/// The signal handler. It must not take a lock or allocate.
extern "C" fn answer(_: libc::c_int) {
    let thread = thread_id();
    if ASKED.load(Ordering::Relaxed) == thread {
        let operator = timely::scheduling::current::operator_id();
        let place = operator.map_or(OUTSIDE, |identifier| {
            FIRST_OPERATOR.saturating_add(identifier as u64)
        });
        ANSWER.store(
            (thread as u64) << 32 | place.min(u32::MAX.into()),
            Ordering::Relaxed,
        );
    }
}

/// Installs the handler, unless the host has a use for the signal. Returns whether it is ours.
fn install() -> bool {
    let handler = answer as extern "C" fn(libc::c_int) as libc::sighandler_t;
    // SAFETY: All zeros is a valid `sigaction` with an empty mask, both pointers are valid or null
    // as the call allows, and `answer` is safe to run in a signal.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        if libc::sigaction(libc::SIGURG, ptr::null(), &mut action) != 0 {
            return false;
        }
        if action.sa_sigaction != libc::SIG_DFL {
            return action.sa_sigaction == handler;
        }
        action.sa_sigaction = handler;
        action.sa_flags = libc::SA_RESTART | libc::SA_ONSTACK;
        libc::sigaction(libc::SIGURG, &action, ptr::null_mut()) == 0
    }
}

impl Thread {
    pub(super) fn current() -> Self {
        // In a shared library, a thread's first use of a thread-local may allocate. Make that first use
        // here, so that it does not happen in the signal handler.
        std::hint::black_box(timely::scheduling::current::operator_id());
        Self {
            id: thread_id(),
            forbidden: AtomicBool::new(false),
        }
    }

    pub(super) fn forbid(&self) {
        self.forbidden.store(true, Ordering::Relaxed);
    }

    pub(super) fn ask(&self, warn: impl FnOnce(&'static str)) -> Option<ThreadPosition> {
        if self.forbidden.load(Ordering::Relaxed) {
            return None;
        }
        let _asking = lock(&ASKING);
        if !install() {
            warn(SIGNAL_IN_USE);
            return None;
        }
        ANSWER.store(NO_ANSWER, Ordering::Relaxed);
        ASKED.store(self.id, Ordering::SeqCst);
        // SAFETY: It takes only numbers, and fails if this process has no such thread.
        let sent =
            unsafe { libc::syscall(libc::SYS_tgkill, libc::getpid(), self.id, libc::SIGURG) } == 0;
        let deadline = Instant::now() + ANSWER_TIMEOUT;
        while sent && Instant::now() < deadline {
            std::thread::sleep(Duration::from_micros(200));
            let answer = ANSWER.load(Ordering::Relaxed);
            if answer >> 32 == self.id as u64 {
                let operator = (answer & u64::from(u32::MAX)).checked_sub(FIRST_OPERATOR);
                return Some(operator.map_or(ThreadPosition::Outside, |identifier| {
                    ThreadPosition::In(identifier as usize)
                }));
            }
        }
        None
    }
}
