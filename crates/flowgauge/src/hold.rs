//! What an engine knows, and flowgauge cannot see, about why a run does not go on.

#[cfg(feature = "enabled")]
use std::sync::Arc;
use std::time::Duration;

#[cfg(feature = "enabled")]
use crate::types::{clip, limits};
use crate::{Operator, Run};

/// Something that holds a run up, in the engine's own words: a watermark that stands still, a lock,
/// a barrier. See [`Run::set_holds`].
#[derive(Clone)]
#[must_use]
pub struct Hold {
    #[cfg(feature = "enabled")]
    hold: flowgauge_proto::Hold,
    /// The run of the operators that it names.
    #[cfg(feature = "enabled")]
    run: Option<u32>,
}
opaque_debug!(Hold);

impl Hold {
    /// Work waits for it, and has for `age`. Once it is as old as a stall, the verdict is `stalled`.
    ///
    /// `text` is a sentence without its full stop, which " for 9 s" can follow.
    pub fn stuck(text: &str, age: Duration) -> Self {
        let mut hold = Self::idle(text, age);
        on!({ hold.hold.stuck = true });
        hold
    }

    /// No work is known to wait for it. It is added to the verdict of a run that is idle.
    pub fn idle(text: &str, age: Duration) -> Self {
        on!({
            let (text, age_nanos) = (clip(text), crate::types::nanos(age));
            Self { hold: flowgauge_proto::Hold { text, age_nanos, ..Default::default() }, run: None }
        } else {
            Self {}
        })
    }

    /// The operator that is the cause.
    pub fn cause(mut self, operator: &Operator) -> Self {
        on!({ self.hold.cause = self.position(operator) });
        self
    }

    /// Operators that only wait for the cause, the nearest first. The first 64 are kept.
    pub fn victims<'a>(mut self, operators: impl IntoIterator<Item = &'a Operator>) -> Self {
        on!({
            let operators = operators.into_iter().take(limits::VICTIMS);
            self.hold.victims = operators
                .filter_map(|operator| self.position(operator))
                .collect();
        });
        self
    }

    #[cfg(feature = "enabled")]
    fn position(&mut self, operator: &Operator) -> Option<u32> {
        let run = *self.run.get_or_insert(operator.run.tag);
        operator.core.position.filter(|_| run == operator.run.tag)
    }
}

impl Run {
    /// Says what holds the run up now, the most important first, in place of what was said before.
    /// Each goes on ageing until the next call. The first 32 are kept.
    ///
    /// ```
    /// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
    /// # let (read, window) = (run.operator("read"), run.operator("window"));
    /// use flowgauge::Hold;
    /// use std::time::Duration;
    ///
    /// let text = "Partition 3 has kept the watermark at 12:00";
    /// run.set_holds([Hold::stuck(text, Duration::from_secs(9)).cause(&read).victims([&window])]);
    /// // Once it moves again:
    /// run.set_holds([]);
    /// # Ok::<(), flowgauge::Error>(())
    /// ```
    pub fn set_holds(&self, holds: impl IntoIterator<Item = Hold>) {
        on!({
            let run = &self.owner.core;
            let own = |hold: &Hold| hold.run.is_none_or(|tag| tag == run.tag);
            let holds = holds.into_iter().filter(own).take(limits::HOLDS);
            let holds = holds.map(|hold| hold.hold).collect();
            run.holds.store(Some(Arc::new((run.clock.now(), holds))));
        });
    }

    /// Says why the picture is incomplete, in the status and in the host's log. A text shows once,
    /// and a run keeps its first 32.
    pub fn warn(&self, text: &str) {
        on!({ self.owner.core.warn(clip(text)) });
    }
}
