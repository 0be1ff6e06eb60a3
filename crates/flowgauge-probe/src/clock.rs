//! Time, from the processor's counter where that is steady and from the system otherwise.

use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use crate::fallback::Fallback;
use crate::ticks;

static FALLBACK: Fallback = Fallback::new();

/// Nanoseconds since a moment that all real clocks of the process share.
///
/// Readings can step back a little between cores. Whoever subtracts them must saturate. If the
/// processor's counter restarts, as it may after a suspend, time goes on by the system's clock.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Nanoseconds per tick of the processor's counter, times 2^64, or 0 if `source` must be asked.
    ///
    /// quanta decides whether the counter is fit for use and calibrates it. Reading it here saves a
    /// call and half of the arithmetic, on which all else in a step waits.
    scale: u64,
    source: quanta::Clock,
    ticks: Ticks,
}

/// Where a clock's [`tick`](Clock::tick) comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ticks {
    None,
    Kernel,
    Manual,
}

impl Clock {
    /// The real clock. The process's first call calibrates it, which takes about a millisecond and
    /// at most 200.
    pub fn real() -> Self {
        static REAL: LazyLock<Clock> = LazyLock::new(|| {
            let source = quanta::Clock::new();
            let scale = scale_of(&source).unwrap_or(0);
            let ticks = match ticks::are_usable() {
                true => Ticks::Kernel,
                false => Ticks::None,
            };
            let clock = Clock {
                scale,
                source,
                ticks,
            };
            clock.check_counter(true);
            clock
        });
        REAL.clone()
    }

    /// A clock that stands still until its second half moves it.
    pub fn manual() -> (Self, ManualClock) {
        let (source, mock) = quanta::Clock::mock();
        let (scale, ticks) = (0, Ticks::None);
        (
            Self {
                scale,
                source,
                ticks,
            },
            ManualClock(mock),
        )
    }

    /// A [`manual`](Self::manual) clock on which rapid polls go untimed, as they do on the real one.
    pub fn manual_with_ticks() -> (Self, ManualClock) {
        let ((clock, manual), ticks) = (Self::manual(), Ticks::Manual);
        (Self { ticks, ..clock }, manual)
    }

    pub(crate) fn has_ticks(&self) -> bool {
        self.ticks != Ticks::None
    }

    /// A number that changes at least once in [`ticks::LONGEST_TICK_NANOS`], and is cheaper than the time.
    #[inline(always)]
    pub(crate) fn tick(&self) -> u64 {
        match self.ticks {
            Ticks::Kernel => ticks::current(),
            Ticks::Manual | Ticks::None => self.ask_source() / ticks::LONGEST_TICK_NANOS,
        }
    }

    /// The present time.
    #[inline(always)]
    pub fn now(&self) -> u64 {
        if self.scale != 0
            && let Some(ticks) = counter()
        {
            let nanos = self.scaled(ticks);
            if FALLBACK.trusts(nanos) {
                return nanos;
            }
        }
        self.ask_source()
    }

    /// Notes where the processor's counter stands, so that a restart is noticed. One thread calls this
    /// about once a second. Unless the counter `is_fit`, the system's clock takes over for good.
    pub fn check_counter(&self, is_fit: bool) {
        if self.scale != 0 {
            FALLBACK.check(|| self.counter_nanos(), system_nanos());
            if !is_fit {
                FALLBACK.take_over();
            }
        }
    }

    #[inline(always)]
    fn scaled(&self, ticks: u64) -> u64 {
        ((u128::from(ticks) * u128::from(self.scale)) >> 64) as u64
    }

    fn counter_nanos(&self) -> u64 {
        self.scaled(counter().unwrap_or(0))
    }

    #[cfg_attr(target_arch = "x86_64", cold)]
    fn ask_source(&self) -> u64 {
        if self.scale != 0 {
            return FALLBACK.now(|| self.counter_nanos(), system_nanos);
        }
        self.source.delta_as_nanos(0, self.source.raw())
    }
}

fn system_nanos() -> u64 {
    static FIRST: LazyLock<Instant> = LazyLock::new(Instant::now);
    FIRST.elapsed().as_nanos() as u64
}

/// The scale of `source`, if it reads the same counter as [`counter`] and that runs above 1 GHz.
fn scale_of(source: &quanta::Clock) -> Option<u64> {
    // Only a calibrated counter is scaled at all, so the counter is not touched where it is unfit.
    let scale = source.delta_as_nanos(0, 1 << 48).checked_mul(1 << 16)?;
    let (before, raw, after) = (counter()?, source.raw(), counter()?);
    (before..=after).contains(&raw).then_some(scale)
}

#[inline(always)]
#[allow(unsafe_code)]
fn counter() -> Option<u64> {
    #[cfg(all(target_arch = "x86_64", not(miri)))]
    // SAFETY: every x86-64 processor has the instruction, and it touches no memory.
    return Some(unsafe { std::arch::x86_64::_rdtsc() });
    #[cfg(not(all(target_arch = "x86_64", not(miri))))]
    None
}

/// Moves a [`Clock::manual`].
#[derive(Clone, Debug)]
pub struct ManualClock(Arc<quanta::Mock>);

impl ManualClock {
    /// Lets time pass.
    pub fn advance(&self, time: Duration) {
        self.0.increment(time);
    }

    /// Steps back, as a faulty clock does, though not past the beginning.
    pub fn step_back(&self, time: Duration) {
        self.0
            .decrement(time.min(Duration::from_nanos(self.0.value())));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_direct_reading_is_on_the_calibrated_scale() {
        let clock = Clock::real();
        let calibrated = || clock.source.delta_as_nanos(0, clock.source.raw());
        let (before, now, after) = (calibrated(), clock.now(), calibrated());
        // The scale is cut to 48 bits, and a move to another core can step the counter back.
        let slack = 1_000_000;
        assert!(
            (before.saturating_sub(slack)..=after + slack).contains(&now),
            "{before} {now} {after}"
        );
    }
}
