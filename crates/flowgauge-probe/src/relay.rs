//! A waker that stands between a task's futures and the executor's waker, so that a hook sees each wake.
//!
//! Lending it for a poll costs no atomic operation. The executor's waker is cloned only once a future clones
//! the relay's, which the future of a short task never does.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::sync::{Arc, OnceLock};
use std::task::{Context, RawWaker, RawWakerVTable, Waker};

/// What a [`Relay`] does with a wake.
pub trait WakeHook: Send + Sync + 'static {
    /// It must wake `task`. `consumes` tells `wake` from `wake_by_ref`.
    fn wake(&self, task: &Waker, consumes: bool);

    /// A future keeps the waker.
    fn cloned(&self) {}
}

/// A task's own handle on its relay. The clones of the waker that it lends may outlive it.
#[derive(Debug)]
pub struct Relay<H>(Arc<Shared<H>>);

#[derive(Debug)]
struct Shared<H> {
    hook: H,
    /// Each use of a constant may have an address of its own, and `Waker::will_wake` compares addresses. Some
    /// futures wake themselves for as long as it is false, so all wakers of a relay take their table from here.
    table: &'static RawWakerVTable,
    /// A clone of the executor's waker. It is set before the first clone of the relay's waker is made, and
    /// stays until the last is gone.
    kept: OnceLock<Waker>,
    /// The executor's waker during [`Relay::lend`]. At other times it dangles.
    ///
    /// Relaxed is enough: another thread reads it only through the lent waker, and whatever has handed it
    /// that reference has ordered the store before.
    lent: AtomicPtr<Waker>,
}

impl<H: WakeHook> Relay<H> {
    /// A relay that leads to no task yet.
    pub fn new(hook: H) -> Self {
        Self(Arc::new(Shared {
            hook,
            table: Shared::<H>::TABLE,
            kept: OnceLock::new(),
            lent: AtomicPtr::default(),
        }))
    }

    /// The hook.
    #[inline(always)]
    pub fn hook(&self) -> &H {
        &self.0.hook
    }

    /// False if it keeps another waker than `task`, to which all of its wakes would go.
    #[inline(always)]
    pub fn can_wake(&self, task: &Waker) -> bool {
        self.0.kept.get().is_none_or(|kept| kept.will_wake(task))
    }

    /// Runs `poll` with a waker that leads through the hook to `task`, provided that the relay
    /// [`can_wake`](Self::can_wake) it. With no relay, `poll` gets `task` itself.
    #[inline(always)]
    pub fn lend<T>(
        relay: Option<&mut Self>,
        task: &Waker,
        poll: impl FnOnce(&mut Context<'_>) -> T,
    ) -> T {
        let waker = relay.map(|Self(shared)| {
            (shared.lent).store(std::ptr::from_ref(task).cast_mut(), Ordering::Relaxed);
            // SAFETY: the functions of the table are thread-safe, and get the pointer that they expect. This
            // waker holds no count of the `Arc`, so it is never dropped, and `poll` gets only a reference
            // that cannot outlive `relay` or `task`.
            ManuallyDrop::new(unsafe { Waker::new(Arc::as_ptr(shared).cast(), shared.table) })
        });
        poll(&mut Context::from_waker(waker.as_deref().unwrap_or(task)))
    }

    /// Lets go of the executor's waker, unless a clone of the relay's waker is alive. Returns whether there
    /// is no such clone.
    #[inline(always)]
    pub fn release_task(&mut self) -> bool {
        self.0.kept.get().is_none() || Arc::strong_count(&self.0) == 1 && self.drop_kept()
    }

    #[inline(never)]
    fn drop_kept(&mut self) -> bool {
        Arc::get_mut(&mut self.0).is_some_and(|shared| shared.kept.take().is_some())
    }
}

/// Each of these functions gets the pointer of a live `Arc<Self>`, from a waker that is lent or is a clone.
/// Only a clone can be consumed, and each clone owns one count of the `Arc`.
impl<H: WakeHook> Shared<H> {
    const TABLE: &'static RawWakerVTable =
        &RawWakerVTable::new(Self::clone, Self::wake, Self::wake_by_ref, Self::drop);

    /// # Safety
    ///
    /// The caller has a waker of this relay for as long as it uses the result.
    #[inline(always)]
    unsafe fn task(&self) -> &Waker {
        // SAFETY: while `kept` is empty there is no clone. So the caller's waker is the lent one, and the
        // call of `lend` that stored the pointer has not returned.
        (self.kept.get()).unwrap_or_else(|| unsafe { &*self.lent.load(Ordering::Relaxed) })
    }

    unsafe fn clone(pointer: *const ()) -> RawWaker {
        // SAFETY: see above. The new count belongs to the new waker.
        unsafe {
            let shared = &*pointer.cast::<Self>();
            shared.kept.get_or_init(|| shared.task().clone());
            shared.hook.cloned();
            Arc::increment_strong_count(pointer.cast::<Self>());
            RawWaker::new(pointer, shared.table)
        }
    }

    unsafe fn wake(pointer: *const ()) {
        // SAFETY: see above. This takes over the waker's count.
        unsafe {
            let shared = Arc::from_raw(pointer.cast::<Self>());
            shared.hook.wake(shared.task(), true);
        }
    }

    unsafe fn wake_by_ref(pointer: *const ()) {
        // SAFETY: see above.
        unsafe {
            let shared = &*pointer.cast::<Self>();
            shared.hook.wake(shared.task(), false);
        }
    }

    unsafe fn drop(pointer: *const ()) {
        // SAFETY: see above. This gives up the waker's count.
        unsafe { Arc::decrement_strong_count(pointer.cast::<Self>()) }
    }
}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use std::sync::atomic::AtomicU32;
    use std::task::Wake;

    use super::*;

    /// Counts wakes, as a hook and as an executor.
    #[derive(Default)]
    struct Wakes(AtomicU32);

    impl Wakes {
        fn count(&self) -> u32 {
            self.0.load(Ordering::Relaxed)
        }
    }

    impl WakeHook for Wakes {
        fn wake(&self, task: &Waker, _consumes: bool) {
            self.0.fetch_add(1, Ordering::Relaxed);
            task.wake_by_ref();
        }
    }

    impl Wake for Wakes {
        fn wake(self: Arc<Self>) {
            self.0.fetch_add(1, Ordering::Relaxed);
        }
    }

    #[test]
    fn a_waker_that_is_only_lent_wakes_each_polls_task_and_keeps_none() {
        let mut relay = Relay::new(Wakes::default());
        for _ in 0..2 {
            let executor = Arc::<Wakes>::default();
            let task = Box::new(Waker::from(Arc::clone(&executor)));
            assert!(relay.can_wake(&task));
            Relay::lend(Some(&mut relay), &task, |context| {
                context.waker().wake_by_ref()
            });
            drop(task);
            assert_eq!((executor.count(), Arc::strong_count(&executor)), (1, 1));
        }
        assert_eq!(relay.hook().count(), 2);
    }

    #[test]
    fn the_task_is_kept_for_as_long_as_a_clone_could_wake_it() {
        let (mut relay, executor) = (Relay::new(Wakes::default()), Arc::<Wakes>::default());
        let task = Waker::from(Arc::clone(&executor));
        let clone = Relay::lend(Some(&mut relay), &task, |context| context.waker().clone());
        assert!(Relay::lend(Some(&mut relay), &task, |context| context
            .waker()
            .will_wake(&clone)));
        drop(task);
        assert!(!relay.release_task() && !relay.can_wake(Waker::noop()));
        clone.wake();
        assert!(relay.release_task() && relay.can_wake(Waker::noop()));
        assert_eq!((executor.count(), Arc::strong_count(&executor)), (1, 1));
    }

    #[test]
    fn threads_may_clone_a_lent_waker_at_once_and_the_clones_outlive_the_relay() {
        let (mut relay, executor) = (Relay::new(Wakes::default()), Arc::<Wakes>::default());
        let clones = Relay::lend(
            Some(&mut relay),
            &Waker::from(Arc::clone(&executor)),
            |context| {
                let waker = context.waker();
                let wake_and_clone = || {
                    waker.wake_by_ref();
                    waker.clone()
                };
                std::thread::scope(|scope| {
                    let threads = [(); 4].map(|()| scope.spawn(wake_and_clone));
                    threads.map(|thread| thread.join().unwrap())
                })
            },
        );
        drop(relay);
        clones.into_iter().for_each(Waker::wake);
        assert_eq!((executor.count(), Arc::strong_count(&executor)), (8, 1));
    }
}
