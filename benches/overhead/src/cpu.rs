//! The processor time that a variant spends on threads of its own.

use std::sync::Mutex;
use std::time::Duration;

/// The time of the measuring threads that have ended.
static MEASURING: Mutex<Duration> = Mutex::new(Duration::ZERO);

#[allow(unsafe_code)]
fn read(clock: libc::clockid_t) -> Duration {
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: `time` is valid for writing.
    assert_eq!(unsafe { libc::clock_gettime(clock, &mut time) }, 0);
    Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
}

/// The last thing that a measuring thread does.
pub(crate) fn end_measuring_thread() {
    *MEASURING.lock().unwrap() += read(libc::CLOCK_THREAD_CPUTIME_ID);
}

/// Call it on the main thread, which measures too.
pub(crate) fn background() -> Duration {
    let measuring = read(libc::CLOCK_THREAD_CPUTIME_ID) + *MEASURING.lock().unwrap();
    read(libc::CLOCK_PROCESS_CPUTIME_ID).saturating_sub(measuring)
}

/// [`background`], once the variant has worked off what it had queued.
pub(crate) fn settled_background() -> Duration {
    loop {
        let before = background();
        // Longer than the 50 ms at which hotpath drains its queues.
        std::thread::sleep(Duration::from_millis(60));
        if background() < before + Duration::from_millis(2) {
            return background();
        }
    }
}
