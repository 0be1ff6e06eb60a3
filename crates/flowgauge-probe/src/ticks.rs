//! The kernel's coarse clock. It moves only at a timer tick, and reading it costs a third of reading the
//! processor's counter.

/// A clock with longer ticks is not used. This is well below the 10 ms from which a poll counts as long.
pub(crate) const LONGEST_TICK_NANOS: u64 = 4_000_000;

pub(crate) use platform::{are_usable, current};

#[cfg(all(any(target_os = "linux", target_os = "android"), not(miri)))]
#[allow(unsafe_code)]
mod platform {
    use std::mem::MaybeUninit;

    type Call = unsafe extern "C" fn(libc::clockid_t, *mut libc::timespec) -> libc::c_int;

    /// What `clock_gettime` or `clock_getres` says of the coarse clock, in nanoseconds. 0 if it fails.
    #[inline(always)]
    fn ask(call: Call) -> u64 {
        let mut time = MaybeUninit::<libc::timespec>::zeroed();
        // SAFETY: both calls write only to `time`, which holds only integers and was zeroed.
        let time = unsafe {
            call(libc::CLOCK_MONOTONIC_COARSE, time.as_mut_ptr());
            time.assume_init()
        };
        time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64
    }

    /// A sandbox may answer with its precise clock, which saves nothing.
    pub(crate) fn are_usable() -> bool {
        (500_000..=super::LONGEST_TICK_NANOS).contains(&ask(libc::clock_getres)) && current() != 0
    }

    /// A number that changes at each tick.
    #[inline(always)]
    pub(crate) fn current() -> u64 {
        ask(libc::clock_gettime)
    }
}

#[cfg(not(all(any(target_os = "linux", target_os = "android"), not(miri))))]
mod platform {
    pub(crate) fn are_usable() -> bool {
        false
    }

    pub(crate) fn current() -> u64 {
        0
    }
}
