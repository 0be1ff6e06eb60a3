//! Hooks for the worker that runs on this thread, from code that has no handle on it.
//!
//! A worker is current inside [`Operator::enter`](crate::Operator::enter),
//! [`Worker::step`](crate::Worker::step) and a poll of
//! [`FutureExt::in_worker`](crate::FutureExt::in_worker). With none, these do nothing.
//!
//! ```
//! # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
//! # fn read_socket() {}
//! use flowgauge::{Activity, Size, current};
//!
//! let _worker = run.operator("listen").enter();
//! {
//!     let _waiting = current::during(Activity::OUTSIDE);
//!     read_socket();
//! }
//! current::output(0, Size::bytes(512));
//! # Ok::<(), flowgauge::Error>(())
//! ```

#[cfg(feature = "enabled")]
use crate::hooks::stack::{self, Undo};
use crate::switch::ThisThread;
use crate::{Activity, Size};
#[cfg(feature = "enabled")]
use flowgauge_probe::Direction;

/// The worker does this until the guard is dropped, and then goes back to what it was doing.
///
/// It is for code that blocks. A task uses [`pending`] or
/// [`FutureExt::waits_as`](crate::FutureExt::waits_as).
#[inline]
pub fn during(activity: Activity<'_>) -> Guard {
    Guard {
        #[cfg(feature = "enabled")]
        undo: Undo::during(activity),
        thread: ThisThread::default(),
    }
}

/// Times one step of a worker that has a thread to itself, until the guard is dropped. Inside
/// another step of the same worker, it is a part of that one.
#[inline]
pub fn step() -> Guard {
    Guard {
        #[cfg(feature = "enabled")]
        undo: Undo::step(),
        thread: ThisThread::default(),
    }
}

/// Says what the task waits on, from a future that is about to return `Pending`.
///
/// If several futures say so in one poll, being blocked comes before being starved, and the wait
/// names all of their channels. If none does, the task is awaiting.
#[inline]
pub fn pending(activity: Activity<'_>) {
    on!({ crate::hooks::WaitReason::for_whole_poll(activity) });
}

/// [`Worker::input`](crate::Worker::input) for the current worker.
#[inline]
pub fn input(port: u32, size: Size) {
    on!({
        stack::with_current(|core| core.count(Direction::Input, port, size));
    });
}

/// [`Worker::output`](crate::Worker::output) for the current worker.
#[inline]
pub fn output(port: u32, size: Size) {
    on!({
        stack::with_current(|core| core.count(Direction::Output, port, size));
    });
}

/// Ends what [`during`] or [`step`] began, when it is dropped.
#[must_use = "the activity ends when this is dropped"]
pub struct Guard {
    #[cfg(feature = "enabled")]
    undo: Option<Undo>,
    thread: ThisThread,
}
opaque_debug!(Guard);

impl Guard {
    /// Whether there was a current worker.
    #[cfg(feature = "enabled")]
    pub(crate) fn has_worker(&self) -> bool {
        self.undo.is_some()
    }
}

impl Drop for Guard {
    #[inline]
    fn drop(&mut self) {
        on!({
            if let Some(undo) = self.undo {
                undo.apply();
            }
        });
    }
}
