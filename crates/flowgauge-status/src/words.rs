//! Numbers and lists as they are said in a sentence.
//!
//! They are rounded by the rules of [`crate::numbers`], and have no zeros at their end.

use std::borrow::Cow;
use std::fmt::{self, Write};

use crate::model::{Location, Name, OperatorId, OperatorStatus, Status};
pub(crate) use crate::numbers::grouped;
use crate::numbers::{self, fixed};

/// How many names a sentence lists before it says "and 5 more".
const NAMES_LISTED: usize = 4;

/// An operator as a sentence calls it: its display name, with its place in the program if that is
/// known and the name is not one that the user chose as an id. For example, `Reduce at bfs.rs:16`.
#[derive(Clone, Copy)]
pub struct Called<'a>(&'a OperatorStatus);

impl OperatorStatus {
    /// The operator as a sentence names it.
    pub fn called(&self) -> Called<'_> {
        Called(self)
    }

    /// What it has in common with others of its sort: its kind, or its name if it has no kind.
    pub fn kind_or_name(&self) -> &str {
        let known = [&self.kind, &self.name]
            .into_iter()
            .find(|it| !it.is_empty());
        known.unwrap_or(&self.id)
    }
}

impl fmt::Display for Called<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = self.0.label();
        formatter.write_str(label)?;
        let Some(location) = self.0.location.as_ref().filter(|_| label != &*self.0.id) else {
            return Ok(());
        };
        match format!(" at {}", place(location)) {
            place if label.ends_with(&place) => Ok(()),
            place => formatter.write_str(&place),
        }
    }
}

/// A place in the program without its folders, as `bfs.rs:16`.
pub(crate) fn place(location: &Location) -> String {
    let file = location.file.rsplit(['/', '\\']).next().unwrap_or_default();
    match location.line {
        Some(line) => format!("{file}:{line}"),
        None => file.to_owned(),
    }
}

/// A share, as `37%`. One that is not 0 never reads as 0, so under 1% it has a decimal.
pub(crate) fn percent(share: f64) -> String {
    match share * 100.0 {
        ..=0.0 => "0%".to_owned(),
        ..0.05 => "under 0.1%".to_owned(),
        percent @ ..0.95 => fixed(percent, 1) + "%",
        _ => numbers::percent(Some(share)),
    }
}

/// An amount to two or three digits, as `0.25`, `3.9`, `4` or `12,400`.
pub(crate) fn amount(value: f64) -> String {
    match value {
        9.95.. => grouped(value.round() as u64),
        0.995.. => without_zeros(&fixed(value, 1)).to_owned(),
        _ => without_zeros(&fixed(value, 2)).to_owned(),
    }
}

/// For how long something has been so, as `40 ms`, `3.2 s` or `10 min`. It is still counting up, so
/// hundredths of a second would only flicker. A time that a table also has is written as it is there.
pub fn duration(seconds: f64) -> String {
    let tenths = (seconds * 10.0).round() / 10.0;
    let text = numbers::duration(Some(if seconds < 1.0 { seconds } else { tenths }));
    match text.split(' ').collect::<Vec<_>>()[..] {
        [number, unit] | [number, unit, "0", _] => format!("{} {unit}", without_zeros(number)),
        _ => text,
    }
}

fn without_zeros(number: &str) -> &str {
    match number.contains('.') {
        true => number.trim_end_matches('0').trim_end_matches('.'),
        false => number,
    }
}

/// Whether a forecast is so near to the present pace that it is called no gain.
pub fn is_no_gain(speedup: f64) -> bool {
    (speedup - 1.0).abs() < 0.05
}

/// A count with its noun, as `1 worker` or `4 workers`.
pub fn counted(count: u64, noun: &str) -> String {
    format!(
        "{} {noun}{}",
        grouped(count),
        if count == 1 { "" } else { "s" }
    )
}

/// `a`, `a and b`, `a, b and c`, or `a, b, c and 5 more`.
pub fn list(items: impl ExactSizeIterator<Item = impl fmt::Display>) -> String {
    let count = items.len();
    let listed = if count > NAMES_LISTED {
        NAMES_LISTED - 1
    } else {
        count
    };
    let mut text = String::new();
    for (position, item) in items.take(listed).enumerate() {
        let before = match position {
            0 => "",
            _ if position + 1 == count => " and ",
            _ => ", ",
        };
        let _ = write!(text, "{before}{item}");
    }
    if listed < count {
        let _ = write!(text, " and {} more", grouped((count - listed) as u64));
    }
    text
}

/// The text, cut to at most `characters` with an ellipsis if it is longer.
pub fn shorten(text: &str, characters: usize) -> Cow<'_, str> {
    if text.chars().nth(characters).is_none() {
        return text.into();
    }
    let start = text.chars().take(characters.saturating_sub(1));
    start.chain(['…']).collect()
}

/// The start of a name, with `_` for all but ASCII letters, digits and `-`: safe as a file's name.
pub fn file_stem(name: &str) -> String {
    let safe = |character: char| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '-' => character,
        _ => '_',
    };
    name.chars().take(40).map(safe).collect()
}

/// The labels of these operators, as a list.
pub(crate) fn labels(status: &Status, operators: &[OperatorId]) -> String {
    list(
        operators
            .iter()
            .map(|&operator| status.operators[operator].called()),
    )
}

pub(crate) fn ids(status: &Status, operators: &[OperatorId]) -> Vec<Name> {
    operators
        .iter()
        .map(|&operator| status.operators[operator].id.clone())
        .collect()
}

/// What the run's engine calls a worker. It can say so with the label `worker_noun`.
pub(crate) fn worker_noun(status: &Status) -> &str {
    status
        .run
        .labels
        .get("worker_noun")
        .map_or("worker", String::as_str)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_as_a_person_would_say_them() {
        assert_eq!(
            [0.0, 0.0001, 0.004, 0.02, 0.996].map(percent),
            ["0%", "under 0.1%", "0.4%", "2%", "100%"]
        );
        assert_eq!(
            [0.0, 0.25, 1.0, 3.94, 3.98, 10.0, 12_400.4].map(amount),
            ["0", "0.25", "1", "3.9", "4", "10", "12,400"]
        );
        assert_eq!(
            [2e-6, 0.04, 0.1, 3.25, 600.0, 150.0].map(duration),
            ["2 µs", "40 ms", "100 ms", "3.3 s", "10 min", "2 min 30 s"]
        );
    }

    #[test]
    fn a_long_list_is_cut_short() {
        let first = |count: u32| list(1..count + 1);
        assert_eq!(
            [1, 2, 4, 9].map(first),
            ["1", "1 and 2", "1, 2, 3 and 4", "1, 2, 3 and 6 more"]
        );
    }
}
