//! A run on a manual clock, for tests of an engine's hooks. It needs the `testing` feature.
//!
//! ```
//! use flowgauge::{Activity, Run, testing::ManualRun};
//! use std::time::Duration;
//!
//! let run = ManualRun::start(Run::builder("test"))?;
//! let mut worker = run.operator("parse").worker();
//! worker.set(Activity::DATA);
//! run.advance(Duration::from_millis(250));
//! worker.set(Activity::STARVED);
//! run.advance(Duration::from_millis(750));
//! assert_eq!(run.sample()["operators"][0]["busy"], 0.25);
//! # Ok::<(), flowgauge::Error>(())
//! ```

use std::ops::Deref;
use std::time::Duration;

use flowgauge_probe::{Clock, ManualClock};

use crate::{Error, Run, RunBuilder, lifecycle};

/// A [`Run`] whose time passes, and whose samples are taken, only when the test says so.
///
/// It reads no environment variable and no processor time. Its buses work as usual.
#[derive(Debug)]
pub struct ManualRun {
    run: Run,
    clock: ManualClock,
}

impl ManualRun {
    /// Starts the run at time 0.
    pub fn start(builder: RunBuilder) -> Result<Self, Error> {
        Self::start_on(builder, Clock::manual())
    }

    pub(crate) fn start_on(
        builder: RunBuilder,
        (clock, manual): (Clock, ManualClock),
    ) -> Result<Self, Error> {
        // Room to step back in.
        manual.advance(Duration::from_secs(3600));
        let owner = lifecycle::start_manual(builder.config, clock)?;
        Ok(Self {
            run: Run { owner },
            clock: manual,
        })
    }

    /// Lets time pass.
    pub fn advance(&self, time: Duration) {
        self.clock.advance(time);
    }

    /// Steps the clock back, as a faulty one does. It is for flowgauge's own tests.
    #[doc(hidden)]
    pub fn step_back(&self, time: Duration) {
        self.clock.step_back(time);
    }

    /// Takes a sample, and returns the status in the shape of `/api/status`. Once the run has ended,
    /// it returns the report.
    pub fn sample(&self) -> serde_json::Value {
        self.tick();
        self.run
            .snapshot()
            .and_then(|snapshot| serde_json::to_value(snapshot.status()).ok())
            .unwrap_or_default()
    }

    /// Takes a sample and hands it to the run's consumers, as the sampler's thread would.
    pub fn tick(&self) {
        self.run.owner.tick_manually();
    }
}

impl Deref for ManualRun {
    type Target = Run;

    fn deref(&self) -> &Run {
        &self.run
    }
}
