//! What a child of `fork` must not use of its parent's.
//!
//! The child has a copy of all memory and descriptors, and none of flowgauge's threads. So nobody reads
//! its copy of a queue, a lock may be held for ever, and nobody answers on a socket. The child leaves
//! that memory alone and makes its own, and closes those descriptors.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicPtr, AtomicU32, AtomicU64, AtomicUsize, Ordering};

/// Only a child writes it, while it has one thread, so relaxed loads are enough.
static FORKS: AtomicU32 = AtomicU32::new(0);
/// One bit for each of the first 65,536 descriptors: whether a child closes it.
#[cfg(unix)]
static TO_CLOSE: [AtomicU64; 1024] = [const { AtomicU64::new(0) }; _];
static STARTING_THREADS: AtomicUsize = AtomicUsize::new(0);

/// Tells a process from its parent and its children, without a system call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Process(u32);

impl Process {
    /// The calling process.
    pub fn current() -> Self {
        #[cfg(all(unix, not(miri)))]
        handlers::install();
        Self(FORKS.load(Ordering::Relaxed))
    }

    /// False in a child of this process.
    #[inline]
    pub fn is_current(self) -> bool {
        self.0 == FORKS.load(Ordering::Relaxed)
    }
}

/// A static that is made at its first use in each process. No value that has been used is ever dropped.
///
/// It takes no lock, so `make` may run on several threads at once. All but one result are dropped.
pub struct PerProcess<T> {
    newest: AtomicPtr<(Process, T)>,
    make: fn() -> T,
    /// The value is shared between threads, as one in a `OnceLock` is.
    _shared: PhantomData<std::sync::OnceLock<T>>,
}

impl<T> PerProcess<T> {
    /// A value that `make` will make.
    pub const fn new(make: fn() -> T) -> Self {
        Self {
            newest: AtomicPtr::new(std::ptr::null_mut()),
            make,
            _shared: PhantomData,
        }
    }

    /// Stores a new value, unless another thread has already replaced `old`.
    #[cold]
    #[inline(never)]
    fn replace(&self, old: *mut (Process, T)) {
        let made = Box::into_raw(Box::new((Process::current(), (self.make)())));
        let stored =
            (self.newest).compare_exchange(old, made, Ordering::Release, Ordering::Relaxed);
        if stored.is_err() {
            // SAFETY: the box was made above, and no other thread has seen it.
            drop(unsafe { Box::from_raw(made) });
        }
    }
}

impl<T> Deref for PerProcess<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        loop {
            // Pairs with the exchange in `replace`: who sees the pointer sees the value.
            let newest = self.newest.load(Ordering::Acquire);
            // SAFETY: the pointer is null or from a box, and a box that was stored is never freed.
            match unsafe { newest.as_ref() } {
                Some((process, value)) if process.is_current() => return value,
                _ => self.replace(newest),
            }
        }
    }
}

/// A file or socket that a child of `fork` closes at once. Its owner must not be used or dropped in the
/// child, which holds for whatever one of flowgauge's threads owns.
#[derive(Debug)]
pub struct CloseOnFork<T> {
    /// It is dropped first, so no number is marked after its descriptor has been closed.
    _mark: Option<Mark>,
    inner: T,
}

impl<T> CloseOnFork<T> {
    /// Takes over `inner`.
    #[cfg(unix)]
    pub fn new(inner: T) -> Self
    where
        T: std::os::fd::AsRawFd,
    {
        #[cfg(not(miri))]
        handlers::install();
        let (word, bit) = (inner.as_raw_fd() as usize / 64, inner.as_raw_fd() % 64);
        let _mark = TO_CLOSE.get(word).map(|word| {
            word.fetch_or(1 << bit, Ordering::SeqCst);
            Mark(word, 1 << bit)
        });
        Self { _mark, inner }
    }

    /// Takes over `inner`.
    #[cfg(not(unix))]
    pub fn new(inner: T) -> Self {
        Self { _mark: None, inner }
    }
}

impl<T> Deref for CloseOnFork<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.inner
    }
}

impl<T> DerefMut for CloseOnFork<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.inner
    }
}

/// A word of `TO_CLOSE`, and a bit that is set in it until this is dropped.
#[derive(Debug)]
#[cfg_attr(not(unix), allow(dead_code))]
struct Mark(&'static AtomicU64, u64);

impl Drop for Mark {
    fn drop(&mut self) {
        self.0.fetch_and(!self.1, Ordering::SeqCst);
    }
}

/// Holds up a fork, for a short time at most, until it is dropped. std takes a lock of the whole process
/// while a thread starts, and a child that was forked just then could start no thread.
pub(crate) struct StartingThread(());

impl StartingThread {
    pub(crate) fn new() -> Self {
        STARTING_THREADS.fetch_add(1, Ordering::SeqCst);
        Self(())
    }
}

impl Drop for StartingThread {
    fn drop(&mut self) {
        STARTING_THREADS.fetch_sub(1, Ordering::SeqCst);
    }
}

#[cfg(all(unix, not(miri)))]
mod handlers {
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::time::Duration;

    use super::{FORKS, STARTING_THREADS, TO_CLOSE};

    pub(super) fn install() {
        static INSTALLED: AtomicBool = AtomicBool::new(false);
        if !INSTALLED.load(Ordering::Relaxed) && !INSTALLED.swap(true, Ordering::Relaxed) {
            // SAFETY: the handlers use only atomics, a sleep and `close`, which are safe around a fork.
            unsafe { libc::pthread_atfork(Some(before_fork), None, Some(in_child)) };
        }
    }

    extern "C" fn before_fork() {
        for _ in 0..100 {
            if STARTING_THREADS.load(Ordering::SeqCst) == 0 {
                return;
            }
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    extern "C" fn in_child() {
        FORKS.fetch_add(1, Ordering::Relaxed);
        STARTING_THREADS.store(0, Ordering::Relaxed);
        for (first, word) in (0..).step_by(64).zip(&TO_CLOSE) {
            let mut bits = word.load(Ordering::Relaxed);
            while bits != 0 {
                // SAFETY: a `CloseOnFork` owns the descriptor, and is neither used nor dropped here.
                unsafe { libc::close(first + bits.trailing_zeros() as libc::c_int) };
                bits &= bits - 1;
                word.store(bits, Ordering::Relaxed);
            }
        }
    }
}
