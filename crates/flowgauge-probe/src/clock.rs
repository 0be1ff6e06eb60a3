//! Time, from the processor's counter where that is steady and from the system otherwise.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

/// Nanoseconds since a moment that all real clocks of the process share.
///
/// Readings can step back, between cores or after a suspend. Whoever subtracts them must saturate.
#[derive(Clone, Debug)]
pub struct Clock {
    /// Nanoseconds per tick of the processor's counter, times 2^64, or 0 if `source` must be asked.
    ///
    /// quanta decides whether the counter is fit for use and calibrates it. Reading it here saves a
    /// call and half of the arithmetic, on which all else in a step waits.
    scale: u64,
    source: quanta::Clock,
}

impl Clock {
    /// The real clock. The process's first call calibrates it, which takes about a millisecond and
    /// at most 200.
    pub fn real() -> Self {
        static REAL: LazyLock<Clock> = LazyLock::new(|| {
            let source = quanta::Clock::new();
            Clock {
                scale: scale_of(&source).unwrap_or(0),
                source,
            }
        });
        REAL.clone()
    }

    /// A clock that stands still until its second half moves it.
    pub fn manual() -> (Self, ManualClock) {
        let (source, mock) = quanta::Clock::mock();
        (Self { scale: 0, source }, ManualClock(mock))
    }

    /// The present time.
    #[inline(always)]
    pub fn now(&self) -> u64 {
        if self.scale != 0
            && let Some(ticks) = counter()
        {
            return ((u128::from(ticks) * u128::from(self.scale)) >> 64) as u64;
        }
        self.ask_source()
    }

    #[cfg_attr(target_arch = "x86_64", cold)]
    fn ask_source(&self) -> u64 {
        self.source.delta_as_nanos(0, self.source.raw())
    }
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
        let (before, now, after) = (clock.ask_source(), clock.now(), clock.ask_source());
        // The scale is cut to 48 bits, and a move to another core can step the counter back.
        let slack = 1_000_000;
        assert!(
            (before.saturating_sub(slack)..=after + slack).contains(&now),
            "{before} {now} {after}"
        );
    }
}
