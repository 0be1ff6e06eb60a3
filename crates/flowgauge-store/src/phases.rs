//! The phases of a run: the one conclusion in a run file, because thinning drops the samples that
//! they were drawn from.

use flowgauge_status::Phase;
use serde::{Deserialize, Serialize};

/// The payload of a phases frame: keep the first `keep` of the list so far, and add these.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct PhaseEdit {
    keep: usize,
    phases: Vec<Phase>,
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
        Self { keep, phases }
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
