//! The hooks for an engine's own scheduler.

use std::ops::{Deref, DerefMut};

#[cfg(feature = "enabled")]
use crate::hooks::{WorkerCore, stack};
use crate::switch::ThisThread;
use crate::{Activity, Lane, Moment, Size};
#[cfg(feature = "enabled")]
use flowgauge_probe::{Direction, Lifecycle, PackedActivity};

/// One instance of an operator: a thread, a task or a partition.
///
/// | The engine has | Use |
/// |---|---|
/// | A thread per worker | [`enter`](Self::enter) |
/// | Workers that take turns on a thread | [`step`](Self::step), and a [`Lane`] |
/// | A task per worker | [`FutureExt::in_worker`](crate::FutureExt::in_worker) |
/// | A state machine or an event log of its own | [`set`](Self::set), [`during`](Self::during) and the `_at` methods |
///
/// The first three make it the [`current`](crate::current) worker, which flowgauge's channels
/// report their waits to. Dropping it ends it: as failed in a panic, or if its last step panicked,
/// and otherwise as completed.
pub struct Worker {
    /// `None` while it is lent to the thread's stack of current workers, and if it observes nothing.
    #[cfg(feature = "enabled")]
    pub(crate) core: Option<Box<WorkerCore>>,
}
opaque_debug!(Worker);

impl Worker {
    #[cfg(feature = "enabled")]
    #[inline(always)]
    pub(crate) fn with<T>(&mut self, hook: impl FnOnce(&mut WorkerCore) -> T) -> Option<T> {
        self.core.as_deref_mut().map(hook)
    }

    /// Makes it the calling thread's worker, and busy, until the guard is dropped, which ends it.
    /// The thread's processor time is counted as the worker's.
    pub fn enter(mut self) -> Entered {
        on!({
            self.with(|core| core.bind_to_thread());
            Entered { frame: stack::Frame::enter(&mut self.core, false), worker: self, thread: ThisThread::default() }
        } else {
            Entered { worker: self, thread: ThisThread::default() }
        })
    }

    /// Runs one step: the worker is busy and current until the guard is dropped, and then goes back
    /// to what it was doing.
    ///
    /// Steps nest. A busy worker in whose step this one begins is runnable meanwhile, so that it is
    /// not charged for its child. The length of a step is its busy time.
    ///
    /// ```
    /// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
    /// use flowgauge::{Activity, Size, current};
    ///
    /// let mut worker = run.operator("map").worker();
    /// worker.set(Activity::STARVED);
    /// for _ in 0..3 {
    ///     let _step = worker.step();
    ///     current::input(0, Size::RECORD);
    /// }
    /// # Ok::<(), flowgauge::Error>(())
    /// ```
    #[inline(always)]
    pub fn step(&mut self) -> Step<'_> {
        Step {
            #[cfg(feature = "enabled")]
            frame: stack::Frame::enter(&mut self.core, true),
            #[cfg(feature = "enabled")]
            worker: self,
            borrow: std::marker::PhantomData,
        }
    }

    /// The worker does this from now on. The clock is read only if that is a change.
    #[inline]
    pub fn set(&mut self, activity: Activity<'_>) {
        on!({
            self.with(|core| core.set(activity));
        });
    }

    /// The worker does this until the guard is dropped, and then goes back to what it was doing.
    /// The guard gives access to the worker, and may be held across an `await`.
    #[inline]
    pub fn during(&mut self, activity: Activity<'_>) -> During<'_> {
        During {
            #[cfg(feature = "enabled")]
            before: self.with(|core| core.set(activity)),
            #[cfg(feature = "enabled")]
            worker: self,
            #[cfg(not(feature = "enabled"))]
            worker: Worker {},
            borrow: std::marker::PhantomData,
        }
    }

    /// Counts what came in through a port.
    ///
    /// If no worker of an operator counts its input, it is taken from the operator's channels.
    #[inline]
    pub fn input(&mut self, port: u32, size: Size) {
        on!({
            self.with(|core| core.count(Direction::Input, port, size));
        });
    }

    /// Counts what went out through a port: once, however many links carry it.
    ///
    /// If no worker of an operator counts its output, it is taken from the operator's channels.
    #[inline]
    pub fn output(&mut self, port: u32, size: Size) {
        on!({
            self.with(|core| core.count(Direction::Output, port, size));
        });
    }

    /// Says that it takes turns with the other workers of `lane`.
    pub fn join(&mut self, lane: &Lane) {
        on!({
            self.with(|core| core.join(&lane.core));
        });
    }

    /// Reads the clock, for the `_at` methods.
    #[inline]
    pub fn now(&self) -> Moment {
        on!({ Moment { nanos: self.core.as_ref().map_or(0, |core| core.now()) } } else { Moment {} })
    }

    /// [`set`](Self::set), at a moment that has passed. One before the worker's last change counts as
    /// that change's moment.
    #[inline]
    pub fn set_at(&mut self, activity: Activity<'_>, at: Moment) {
        on!({
            self.with(|core| core.set_at(activity, at.nanos));
        });
    }

    /// Begins a step, busy with data, without making the worker current.
    #[inline]
    pub fn begin_step_at(&mut self, at: Moment) {
        on!({
            self.with(|core| core.begin_step(at.nanos));
        });
    }

    /// Ends the step that [`begin_step_at`](Self::begin_step_at) began, and says what comes next.
    #[inline]
    pub fn end_step_at(&mut self, next: Activity<'_>, at: Moment) {
        on!({
            self.with(|core| {
                let next = core.resolve(next, at.nanos);
                core.end_step(next, at.nanos);
            });
        });
    }

    /// Counts `length` of data work that was over by `until`. What the worker was doing fills the rest
    /// of the time, and goes on. It is one step, or a part of the step that is open.
    ///
    /// This is the cheapest way to report a step from a log. See [`Lane::known_until`] for reports
    /// that come late.
    #[inline]
    pub fn worked(&mut self, length: std::time::Duration, until: Moment) {
        on!({
            self.with(|core| core.worked(crate::types::nanos(length), until.nanos));
        });
    }

    /// Ends it as failed.
    pub fn fail(mut self) {
        on!({
            self.with(|core| core.outcome = Lifecycle::Failed);
        });
    }

    /// Ends it as killed or cancelled.
    pub fn kill(mut self) {
        on!({
            self.with(|core| core.outcome = Lifecycle::Killed);
        });
    }
}

impl Drop for Worker {
    #[inline]
    fn drop(&mut self) {
        on!({
            if let Some(core) = self.core.take() {
                core.end();
            }
        });
    }
}

/// Keeps a thread working as a worker, from [`Operator::enter`](crate::Operator::enter).
///
/// Dropping it ends the worker: as failed in a panic, and otherwise as completed.
#[must_use = "the worker ends when this is dropped"]
pub struct Entered {
    #[cfg(feature = "enabled")]
    frame: stack::Frame,
    worker: Worker,
    thread: ThisThread,
}
opaque_debug!(Entered);

impl Entered {
    /// Ends the worker as failed.
    pub fn fail(self) {
        on!({
            stack::with_worker(self.frame.worker, |core| core.outcome = Lifecycle::Failed);
        });
    }

    /// Ends the worker as killed or cancelled.
    pub fn kill(self) {
        on!({
            stack::with_worker(self.frame.worker, |core| core.outcome = Lifecycle::Killed);
        });
    }
}

impl Drop for Entered {
    fn drop(&mut self) {
        on!({ self.frame.leave(&mut self.worker.core, |_, _| None) });
    }
}

/// One step of a worker, from [`Worker::step`].
#[must_use = "the step ends when this is dropped"]
pub struct Step<'a> {
    #[cfg(feature = "enabled")]
    frame: stack::Frame,
    #[cfg(feature = "enabled")]
    worker: &'a mut Worker,
    borrow: std::marker::PhantomData<(&'a mut Worker, ThisThread)>,
}
opaque_debug!(Step<'a>);

impl Drop for Step<'_> {
    #[inline(always)]
    fn drop(&mut self) {
        on!({
            let before = self.frame.before;
            self.frame.leave(&mut self.worker.core, |_, _| Some(before));
        });
    }
}

/// Keeps a worker in an activity, from [`Worker::during`].
#[must_use = "the activity ends when this is dropped"]
pub struct During<'a> {
    #[cfg(feature = "enabled")]
    before: Option<PackedActivity>,
    #[cfg(feature = "enabled")]
    worker: &'a mut Worker,
    /// While off all workers are alike, so the guard needs no pointer to one.
    #[cfg(not(feature = "enabled"))]
    worker: Worker,
    borrow: std::marker::PhantomData<&'a mut Worker>,
}
opaque_debug!(During<'a>);

impl Deref for During<'_> {
    type Target = Worker;

    #[inline]
    fn deref(&self) -> &Worker {
        on!({ &*self.worker } else { &self.worker })
    }
}

impl DerefMut for During<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Worker {
        on!({ &mut *self.worker } else { &mut self.worker })
    }
}

impl Drop for During<'_> {
    #[inline]
    fn drop(&mut self) {
        on!({
            if let Some(before) = self.before {
                self.worker.with(|core| core.restore(before));
            }
        });
    }
}
