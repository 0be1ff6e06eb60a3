//! The one place where the `enabled` feature chooses between doing something and doing nothing.
//!
//! Each public item is written once. Its fields exist only while on, and its body stands in `on!`,
//! so the signatures of the two builds cannot drift apart.

/// `on!({ … })` runs the block while on. `on!({ … } else { … })` has a value in both builds.
macro_rules! on {
    ($on:block) => {
        on!($on else {})
    };
    ($on:block else $off:block) => {{
        #[cfg(feature = "enabled")]
        let value = $on;
        #[cfg(not(feature = "enabled"))]
        let value = $off;
        value
    }};
}

/// Implements `Debug` as the bare name, for handles whose insides say nothing to a user.
macro_rules! opaque_debug {
    ($name:ident $(<$($parameter:tt),+>)?) => {
        impl $(<$($parameter),+>)? std::fmt::Debug for $name $(<$($parameter),+>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    };
}

/// Keeps a handle unwind-safe while on, as it is while off and empty. A panic can cost figures, and
/// leaves no handle unusable.
#[cfg(feature = "enabled")]
macro_rules! unwind_safe {
    ($name:ty) => {
        impl std::panic::UnwindSafe for $name {}
        impl std::panic::RefUnwindSafe for $name {}
    };
}

/// Makes a guard neither `Send` nor `Sync`, in both builds.
pub(crate) type ThisThread = std::marker::PhantomData<*const ()>;

/// Locks a mutex whose contents stay valid whatever its last holder did.
pub(crate) fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
