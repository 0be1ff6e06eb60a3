//! Time by source line.

use std::collections::HashMap;

use crate::model::{LineStatus, OperatorStatus};

/// The most lines in a status.
const MOST_LINES: usize = 100;

/// The lines whose operators have worked longest, with ties in the order of declaration.
pub(super) fn group(operators: &[OperatorStatus]) -> Vec<LineStatus> {
    let (mut lines, mut positions) = (Vec::<LineStatus>::new(), HashMap::new());
    let (mut last_place, mut position) = (None, 0);
    for operator in operators {
        let Some(location) = &operator.location else {
            continue;
        };
        // Consecutive operators mostly share a line, and then the file's path need not be hashed again.
        let place = (&*location.file, location.line);
        if last_place.replace(place) != Some(place) {
            position = *positions.entry(place).or_insert(lines.len());
        }
        if position == lines.len() {
            lines.push(LineStatus {
                file: location.file.clone(),
                line: location.line,
                ..LineStatus::default()
            });
        }
        let line = &mut lines[position];
        line.operators += operator.stands_for.max(1);
        if let Some(seconds) = operator.busy_seconds {
            *line.busy_seconds.get_or_insert(0.0) += seconds;
        }
    }
    let time = |line: &LineStatus| line.busy_seconds.unwrap_or(-1.0);
    lines.sort_by(|first, second| time(second).total_cmp(&time(first)));
    lines.truncate(MOST_LINES);
    lines
}
