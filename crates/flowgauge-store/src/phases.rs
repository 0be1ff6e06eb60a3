//! The phases of a run: the one conclusion in a run file, because thinning drops the samples that
//! they were drawn from.

use flowgauge_status::Phase;
use serde::{Deserialize, Serialize};

/// The most phases that a file may have. The diagnosis keeps a quarter of this.
const MOST_PHASES: usize = 256;

/// Another release may judge the same samples differently.
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// The payload of a phases frame: keep the first `keep` of the list so far, and add these.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PhaseEdit {
    keep: usize,
    phases: Vec<Phase>,
    /// The release that drew them. Empty in the files of the first release.
    release: String,
}

impl PhaseEdit {
    /// The edit that makes `new` of `old`.
    pub(crate) fn between(old: &[Phase], new: &[Phase]) -> Self {
        let keep = old
            .iter()
            .zip(new)
            .take_while(|(old, new)| old == new)
            .count();
        let phases = new[keep..].to_vec();
        Self {
            keep,
            phases,
            release: RELEASE.to_owned(),
        }
    }

    pub(crate) fn is_of_this_release(&self) -> bool {
        self.release == RELEASE
    }

    /// Checks an edit that was read, before it is applied to `list`.
    pub(crate) fn check(&self, list: &[Phase]) -> Result<(), &'static str> {
        if self.keep.min(list.len()) + self.phases.len() > MOST_PHASES {
            return Err("there are more phases than the limit of 256");
        }
        let is_time =
            |seconds: f64| seconds == 0.0 || (1e-9..=u64::MAX as f64 / 1e9).contains(&seconds);
        let has_times = |phase: &Phase| is_time(phase.start_seconds) && is_time(phase.end_seconds);
        if !self.phases.iter().all(has_times) {
            return Err("a phase has a time that no run can have");
        }
        Ok(())
    }

    pub(crate) fn apply(self, list: &mut Vec<Phase>) {
        list.truncate(self.keep);
        list.extend(self.phases);
    }

    pub(crate) fn to_json(&self) -> Vec<u8> {
        serde_json::to_vec(self).unwrap_or_default()
    }
}

/// The phases at a moment of a run that was under way, from those stored before or after it. The
/// last one always lasts until that moment, which is why its growth need not be stored.
pub(crate) fn as_of(stored: &[Phase], seconds: f64) -> Vec<Phase> {
    let begun = stored.partition_point(|phase| phase.start_seconds < seconds);
    let mut phases = stored[..begun.max(1).min(stored.len())].to_vec();
    if let Some(last) = phases.last_mut() {
        last.end_seconds = seconds;
    }
    phases
}
