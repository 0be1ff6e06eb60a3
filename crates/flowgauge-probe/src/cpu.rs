//! Processor time of threads, read from the sampler so that the threads themselves pay nothing.

use crate::seqlock::Seqlock;
use crate::sync::Word;

const NEVER_BOUND: u64 = 0;
const BOUND: u64 = 1;
const RELEASED: u64 = 2;

/// The processor time that threads spent while they were bound to it, one at a time.
#[derive(Debug, Default)]
pub struct CpuMeter {
    lock: Seqlock,
    state: Word,
    clock: Word,
    /// Added to the bound thread's clock, with wrapping, this gives the total.
    offset: Word,
}

impl CpuMeter {
    /// Starts counting the calling thread. Two threads must not bind or release at once.
    pub fn bind(&self) {
        self.release();
        let Some(clock) = platform::thread_clock() else {
            return;
        };
        let Some(now) = platform::read(clock) else {
            return;
        };
        self.lock.write(|| {
            self.state.set(BOUND);
            self.clock.set(clock);
            self.offset.add(now.wrapping_neg());
        });
    }

    /// Stops counting. If the bound thread is gone already, the total becomes unknown.
    #[inline]
    pub fn release(&self) {
        if self.state.get() == BOUND {
            self.release_bound();
        }
    }

    fn release_bound(&self) {
        let total = self.read();
        self.lock.write(|| {
            self.state.set(if total.is_some() {
                RELEASED
            } else {
                NEVER_BOUND
            });
            self.offset.set(total.unwrap_or(0));
        });
    }

    /// The system's id of the bound thread.
    pub fn thread_id(&self) -> Option<u32> {
        let (state, clock) = self.lock.read(|| (self.state.get(), self.clock.get()))?;
        // Only Linux binds a meter. The id of a thread's clock there is `!thread_id << 3` and three flags.
        (state == BOUND).then_some(!(clock as i32 >> 3) as u32)
    }

    /// The total in nanoseconds, if it is known.
    pub fn read(&self) -> Option<u64> {
        let loads = || (self.state.get(), self.clock.get(), self.offset.get());
        match self.lock.read(loads)? {
            (BOUND, clock, offset) => Some(offset.wrapping_add(platform::read(clock)?)),
            (RELEASED, _, total) => Some(total),
            _ => None,
        }
    }
}

/// The processor time of the whole process, where the platform tells.
pub fn process_cpu_nanos() -> Option<u64> {
    platform::read(platform::PROCESS_CLOCK)
}

/// The cores on which the thread with this id may run, where the platform tells.
pub fn thread_affinity(thread: u32) -> Option<impl Iterator<Item = u32>> {
    let words = platform::affinity(thread)?;
    let cores = (0..)
        .zip(words)
        .filter(|&(_, word)| word != 0)
        .flat_map(|(index, word)| {
            let bits = (0..usize::BITS).filter(move |bit| word >> bit & 1 == 1);
            bits.map(move |bit| index * usize::BITS + bit)
        });
    Some(cores)
}

/// One bit for each of as many cores as Linux can have.
type CoreMask = [usize; 8192 / usize::BITS as usize];

#[cfg(all(any(target_os = "linux", target_os = "android"), not(miri)))]
#[allow(unsafe_code)]
mod platform {
    use std::mem::MaybeUninit;

    pub(super) const PROCESS_CLOCK: u64 = libc::CLOCK_PROCESS_CPUTIME_ID as u64;

    pub(super) fn thread_clock() -> Option<u64> {
        let mut clock = 0;
        // SAFETY: the thread is the caller, so it lives, and `clock` is valid for the write.
        let status = unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) };
        (status == 0).then_some(clock as u64)
    }

    pub(super) fn affinity(thread: u32) -> Option<super::CoreMask> {
        let mut mask: super::CoreMask = [0; _];
        // SAFETY: the kernel writes at most the given size, and `mask` is aligned as a `cpu_set_t`'s words are.
        let status = unsafe {
            libc::sched_getaffinity(
                thread as libc::pid_t,
                size_of_val(&mask),
                mask.as_mut_ptr().cast(),
            )
        };
        (status == 0).then_some(mask)
    }

    pub(super) fn read(clock: u64) -> Option<u64> {
        let mut time = MaybeUninit::<libc::timespec>::zeroed();
        // SAFETY: `time` is valid for the write. The kernel checks the id, and refuses that of a
        // thread that has ended.
        if unsafe { libc::clock_gettime(clock as libc::clockid_t, time.as_mut_ptr()) } != 0 {
            return None;
        }
        // SAFETY: it holds only integers, and was zeroed.
        let time = unsafe { time.assume_init() };
        Some(time.tv_sec as u64 * 1_000_000_000 + time.tv_nsec as u64)
    }
}

#[cfg(not(all(any(target_os = "linux", target_os = "android"), not(miri))))]
mod platform {
    pub(super) const PROCESS_CLOCK: u64 = 0;

    pub(super) fn thread_clock() -> Option<u64> {
        None
    }

    pub(super) fn affinity(_thread: u32) -> Option<super::CoreMask> {
        None
    }

    pub(super) fn read(_clock: u64) -> Option<u64> {
        None
    }
}

#[cfg(all(test, target_os = "linux", not(flowgauge_loom)))]
mod tests {
    use super::*;

    #[test]
    fn counts_only_while_bound_and_outlives_the_thread() {
        let meter = CpuMeter::default();
        assert_eq!(meter.read(), None);
        std::thread::scope(|scope| {
            scope.spawn(|| {
                meter.bind();
                let own = std::fs::read_link("/proc/thread-self").unwrap();
                assert!(own.ends_with(meter.thread_id().unwrap().to_string()));
                while meter.read().unwrap() < 1_000_000 {}
                meter.release();
            });
        });
        assert_eq!(meter.thread_id(), None);
        let total = meter.read().unwrap();
        assert!((1_000_000..=process_cpu_nanos().unwrap()).contains(&total));
        assert_eq!(meter.read(), Some(total));
    }
}
