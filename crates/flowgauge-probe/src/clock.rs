//! Time, from the processor's counter where that is steady and from the system otherwise.

use std::sync::{Arc, LazyLock};
use std::time::Duration;

/// Nanoseconds since a moment that all real clocks of the process share.
///
/// Readings can step back, between cores or after a suspend. Whoever subtracts them must saturate.
#[derive(Clone, Debug)]
pub struct Clock {
    source: quanta::Clock,
    origin: u64,
}

impl Clock {
    /// The real clock. The process's first call calibrates it, which takes about a millisecond and
    /// at most 200.
    pub fn real() -> Self {
        static REAL: LazyLock<Clock> = LazyLock::new(|| {
            let source = quanta::Clock::new();
            Clock {
                origin: source.raw(),
                source,
            }
        });
        REAL.clone()
    }

    /// A clock that stands still until its second half moves it.
    pub fn manual() -> (Self, ManualClock) {
        let (source, mock) = quanta::Clock::mock();
        (Self { source, origin: 0 }, ManualClock(mock))
    }

    /// The present time.
    #[inline(always)]
    pub fn now(&self) -> u64 {
        self.source.delta_as_nanos(self.origin, self.source.raw())
    }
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
