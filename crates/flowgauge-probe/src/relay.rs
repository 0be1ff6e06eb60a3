//! A waker that stands between a task's futures and the executor's waker, so that a hook sees each wake.
//!
//! The executor's waker lives exactly as long as a future keeps a clone of the relay's. That matters to an executor
//! such as async-task, which frees a detached task when its last waker is gone. Lending the relay's waker for a poll
//! costs no locked instruction.
#![allow(unsafe_code)]

use std::mem::ManuallyDrop;
use std::ptr;
use std::sync::Arc;
use std::sync::atomic::{AtomicPtr, Ordering};
use std::task::{Context, RawWaker, RawWakerVTable, Wake, Waker};

/// What a [`Relay`] does with a wake.
pub trait WakeHook: Send + Sync + 'static {
    /// It must call `wake_task`. `consumes` tells `wake` from `wake_by_ref`.
    fn wake(&self, consumes: bool, wake_task: impl FnOnce());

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
    task: TaskPointers,
}

/// The two pointers of the executor's waker. They own nothing. Each clone of the relay's waker owns one clone of
/// the executor's, which has the same two pointers and so needs no room of its own.
#[derive(Debug)]
struct TaskPointers {
    /// A new task may have the address of one that was freed, whose pointer must not be used for it. So each poll
    /// stores it again. Relaxed is enough: the address stays the same, and whatever hands a waker to another
    /// thread orders the store before.
    data: AtomicPtr<()>,
    table: &'static RawWakerVTable,
}

impl TaskPointers {
    #[inline(always)]
    fn of(waker: &Waker) -> Self {
        Self {
            data: AtomicPtr::new(waker.data().cast_mut()),
            table: waker.vtable(),
        }
    }

    #[inline(always)]
    fn are_of(&self, waker: &Waker) -> bool {
        ptr::eq(self.data.load(Ordering::Relaxed), waker.data())
            && ptr::eq(self.table, waker.vtable())
    }

    /// # Safety
    ///
    /// The result may be used only while a waker with these pointers is alive, and consumed only in place of one.
    #[inline(always)]
    unsafe fn waker(&self) -> ManuallyDrop<Waker> {
        // SAFETY: the pointers are those of a waker, and the caller answers for their use.
        ManuallyDrop::new(unsafe { Waker::new(self.data.load(Ordering::Relaxed), self.table) })
    }
}

impl<H: WakeHook> Relay<H> {
    /// A relay that leads to no task yet.
    pub fn new(hook: H) -> Self {
        Self(Arc::new(Shared {
            hook,
            table: Shared::<H>::TABLE,
            task: TaskPointers::of(Waker::noop()),
        }))
    }

    /// The hook.
    #[inline(always)]
    pub fn hook(&self) -> &H {
        &self.0.hook
    }

    /// Whether a clone of its waker may be alive.
    #[inline(always)]
    pub fn has_clones(&self) -> bool {
        Arc::strong_count(&self.0) > 1
    }

    /// Makes it lead to `task`. That fails while a clone of its waker leads to another.
    #[inline(always)]
    pub fn lead_to(&mut self, task: &Waker) -> bool {
        self.0.task.are_of(task)
            || Arc::get_mut(&mut self.0)
                .map(|shared| shared.task = TaskPointers::of(task))
                .is_some()
    }

    /// Runs `poll` with a waker that leads through the hook to `task`. With no relay, or with one that does not
    /// [`lead_to`](Self::lead_to) it, `poll` gets `task` itself.
    #[inline(always)]
    pub fn lend<T>(
        relay: Option<&Self>,
        task: &Waker,
        poll: impl FnOnce(&mut Context<'_>) -> T,
    ) -> T {
        let relay = relay.filter(|Self(shared)| shared.task.are_of(task));
        let waker = relay.map(|Self(shared)| {
            (shared.task.data).store(task.data().cast_mut(), Ordering::Relaxed);
            // SAFETY: the functions of the table are thread-safe, and get the pointer that they expect. This
            // waker owns nothing, so it is never dropped, and `poll` gets only a reference that cannot outlive
            // `relay` or `task`.
            ManuallyDrop::new(unsafe { Waker::new(Arc::as_ptr(shared).cast(), shared.table) })
        });
        poll(&mut Context::from_waker(waker.as_deref().unwrap_or(task)))
    }
}

/// Each of these functions gets the pointer of a live `Arc<Self>`, from a waker that is lent or is a clone. Either
/// way, a waker with the pointers of `task` is alive. Only a clone can be consumed, and each clone owns one count
/// of the `Arc` and one such waker.
impl<H: WakeHook> Shared<H> {
    const TABLE: &'static RawWakerVTable =
        &RawWakerVTable::new(Self::clone, Self::wake, Self::wake_by_ref, Self::drop);

    unsafe fn clone(pointer: *const ()) -> RawWaker {
        // SAFETY: see above. The caller's count stays the caller's.
        let shared = ManuallyDrop::new(unsafe { Arc::from_raw(pointer.cast::<Self>()) });
        shared.hook.cloned();
        // SAFETY: see above.
        let task = Waker::clone(&*unsafe { shared.task.waker() });
        let shared = Arc::clone(&shared);
        if !shared.task.are_of(&task) {
            return Distinct::raw_waker(task, shared);
        }
        let table = shared.table;
        std::mem::forget(task);
        RawWaker::new(Arc::into_raw(shared).cast(), table)
    }

    unsafe fn wake(pointer: *const ()) {
        // SAFETY: see above. This takes over what the clone owns.
        let shared = unsafe { Arc::from_raw(pointer.cast::<Self>()) };
        // SAFETY: likewise.
        let task = ManuallyDrop::into_inner(unsafe { shared.task.waker() });
        shared.hook.wake(true, || task.wake());
    }

    unsafe fn wake_by_ref(pointer: *const ()) {
        // SAFETY: see above.
        let shared = unsafe { &*pointer.cast::<Self>() };
        // SAFETY: likewise.
        let task = unsafe { shared.task.waker() };
        shared.hook.wake(false, || task.wake_by_ref());
    }

    unsafe fn drop(pointer: *const ()) {
        // SAFETY: see above. This gives up what the clone owns.
        unsafe { ManuallyDrop::drop(&mut Arc::from_raw(pointer.cast::<Self>()).task.waker()) }
    }
}

/// The clone of a relay's waker, for an executor whose clones have other pointers than their original.
struct Distinct<H> {
    task: Waker,
    shared: Arc<Shared<H>>,
}

impl<H: WakeHook> Distinct<H> {
    #[cold]
    fn raw_waker(task: Waker, shared: Arc<Shared<H>>) -> RawWaker {
        Arc::new(Self { task, shared }).into()
    }
}

impl<H: WakeHook> Wake for Distinct<H> {
    fn wake(self: Arc<Self>) {
        self.shared.hook.wake(true, || self.task.wake_by_ref());
    }

    fn wake_by_ref(self: &Arc<Self>) {
        self.shared.hook.wake(false, || self.task.wake_by_ref());
    }
}

#[cfg(all(test, not(flowgauge_loom)))]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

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
        fn wake(&self, _consumes: bool, wake_task: impl FnOnce()) {
            self.0.fetch_add(1, Ordering::Relaxed);
            wake_task();
        }
    }

    impl Wake for Wakes {
        fn wake(self: Arc<Self>) {
            self.0.fetch_add(1, Ordering::Relaxed);
        }
    }

    /// A clone of a clone, which has the table that all further clones have.
    fn shared_waker(executor: &Arc<Wakes>) -> Waker {
        Waker::from(Arc::clone(executor)).clone()
    }

    /// A waker of which each clone is an allocation of its own.
    fn boxed_waker(executor: &Arc<Wakes>) -> Waker {
        fn raw(inner: Waker) -> RawWaker {
            RawWaker::new(Box::into_raw(Box::new(inner)).cast(), &TABLE)
        }
        // SAFETY: each gets the pointer of a box that `raw` has made, and that its waker owns.
        static TABLE: RawWakerVTable = unsafe {
            RawWakerVTable::new(
                |pointer| raw((*pointer.cast::<Waker>()).clone()),
                |pointer| Box::from_raw(pointer.cast::<Waker>().cast_mut()).wake(),
                |pointer| (*pointer.cast::<Waker>()).wake_by_ref(),
                |pointer| drop(Box::from_raw(pointer.cast::<Waker>().cast_mut())),
            )
        };
        // SAFETY: as above.
        unsafe { Waker::from_raw(raw(shared_waker(executor))) }
    }

    fn poll<T>(relay: &mut Relay<Wakes>, task: &Waker, poll: impl FnOnce(&Waker) -> T) -> T {
        assert!(relay.lead_to(task));
        Relay::lend(Some(relay), task, |context| poll(context.waker()))
    }

    #[test]
    fn a_waker_that_is_only_lent_wakes_each_polls_task_and_keeps_none() {
        let mut relay = Relay::new(Wakes::default());
        for waker_of in [shared_waker, boxed_waker] {
            let executor = Arc::default();
            poll(&mut relay, &waker_of(&executor), Waker::wake_by_ref);
            assert_eq!((executor.count(), Arc::strong_count(&executor)), (1, 1));
        }
        assert_eq!(relay.hook().count(), 2);
    }

    #[test]
    fn the_executors_waker_goes_with_the_last_clone_whether_that_wakes_or_not() {
        for waker_of in [shared_waker, boxed_waker] {
            for (end, wakes) in [(Waker::wake as fn(Waker), 1), (drop, 0)] {
                let (mut relay, executor) = (Relay::new(Wakes::default()), Arc::default());
                let first = poll(&mut relay, &waker_of(&executor), Waker::clone);
                let last = first.clone();
                drop(first);
                assert!(relay.has_clones() && Arc::strong_count(&executor) == 2);
                end(last);
                assert!(!relay.has_clones() && Arc::strong_count(&executor) == 1);
                assert_eq!([executor.count(), relay.hook().count()], [wakes; 2]);
            }
        }
    }

    #[test]
    fn a_clone_will_wake_what_later_polls_lend_and_binds_the_relay_to_its_task() {
        let (mut relay, executor) = (Relay::new(Wakes::default()), Arc::default());
        let task = shared_waker(&executor);
        let clone = poll(&mut relay, &task, Waker::clone);
        assert!(poll(&mut relay, &task, |lent| lent.will_wake(&clone)));
        assert!(!relay.lead_to(Waker::noop()));
        let other = Waker::noop();
        Relay::lend(Some(&relay), other, |context| context.waker().wake_by_ref());
        assert_eq!(executor.count(), 0);
        drop(clone);
        assert!(relay.lead_to(other));
    }

    #[test]
    fn threads_may_clone_a_lent_waker_at_once_and_the_clones_outlive_the_relay() {
        for waker_of in [shared_waker, boxed_waker] {
            let (mut relay, executor) = (Relay::new(Wakes::default()), Arc::default());
            let clones = poll(&mut relay, &waker_of(&executor), |waker| {
                let wake_and_clone = || {
                    waker.wake_by_ref();
                    waker.clone()
                };
                std::thread::scope(|scope| {
                    let threads = [(); 4].map(|()| scope.spawn(wake_and_clone));
                    threads.map(|thread| thread.join().unwrap())
                })
            });
            drop(relay);
            clones.into_iter().for_each(Waker::wake);
            assert_eq!((executor.count(), Arc::strong_count(&executor)), (8, 1));
        }
    }
}
