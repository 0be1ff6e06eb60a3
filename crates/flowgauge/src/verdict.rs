//! A run's verdict as a value, for health checks.

use std::fmt;

use crate::Run;

impl Run {
    /// What limits the flow now, or over the whole run once it has ended. `None` before the first sample,
    /// and while off.
    ///
    /// ```
    /// # let run = flowgauge::Run::builder("doc").serve(false).record(false).start()?;
    /// let is_healthy = !run.verdict().is_some_and(|verdict| verdict.is_stuck());
    /// # assert!(is_healthy);
    /// # Ok::<(), flowgauge::Error>(())
    /// ```
    pub fn verdict(&self) -> Option<Verdict> {
        on!({
            let snapshot = self.snapshot()?;
            let verdict = &snapshot.status().verdict;
            Some(Verdict {
                kind: VerdictKind::of(verdict.kind),
                operators: verdict.operators.iter().map(ToString::to_string).collect(),
                text: verdict.text.clone(),
            })
        } else {
            None
        })
    }
}

/// What limits the flow, from [`Run::verdict`]. It displays as its text.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verdict {
    /// The kind of limit.
    pub kind: VerdictKind,
    /// The ids of the operators that it names.
    pub operators: Vec<String>,
    /// The verdict in plain English. The wording may change from release to release.
    pub text: String,
}

impl Verdict {
    /// Whether it is a deadlock or a stall.
    pub fn is_stuck(&self) -> bool {
        matches!(self.kind, VerdictKind::Deadlock | VerdictKind::Stalled)
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.text)
    }
}

/// The kind of a [`Verdict`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum VerdictKind {
    /// Workers wait for each other, and none can go on.
    Deadlock,
    /// Nothing has moved for some time, with work outstanding.
    Stalled,
    /// A link has too little credit.
    LinkBound,
    /// Some workers of an operator limit the flow while its others wait.
    Skew,
    /// The work of some operators limits the flow.
    Bottleneck,
    /// The workflow keeps up, and waits for the outside world.
    InputBound,
    /// Too little is known, or the run is paused.
    None,
}

#[cfg(feature = "enabled")]
impl VerdictKind {
    fn of(kind: flowgauge_status::VerdictKind) -> Self {
        use flowgauge_status::VerdictKind as Status;
        match kind {
            Status::Deadlock => Self::Deadlock,
            Status::Stalled => Self::Stalled,
            Status::LinkBound => Self::LinkBound,
            Status::Skew => Self::Skew,
            Status::Bottleneck => Self::Bottleneck,
            Status::InputBound => Self::InputBound,
            _ => Self::None,
        }
    }
}

#[cfg(all(test, feature = "enabled"))]
mod tests {
    use super::VerdictKind;

    #[test]
    fn every_kind_of_the_status_has_its_namesake() {
        for &kind in flowgauge_status::VerdictKind::ALL {
            assert_eq!(format!("{:?}", VerdictKind::of(kind)), format!("{kind:?}"));
        }
    }
}
