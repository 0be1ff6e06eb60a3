//! How figures and names are written in reports and lists.

use std::borrow::Cow;
use std::time::{Duration, UNIX_EPOCH};

/// What stands for a value that cannot be measured.
pub const UNKNOWN: &str = "–";

/// A number to three significant digits, or more if they are before the point.
fn significant(value: f64) -> String {
    let decimals = match value.abs() {
        99.95.. => 0,
        9.995.. => 1,
        _ => 2,
    };
    format!("{value:.decimals$}")
}

/// A length of time in the unit that suits it, such as `250 µs`, `3.20 s` or `2h 05m`.
pub fn duration(seconds: Option<f64>) -> String {
    let Some(seconds) = seconds else {
        return UNKNOWN.to_owned();
    };
    let whole = seconds.round() as u64;
    match seconds {
        0.0 => "0 s".to_owned(),
        86_400.0.. => format!("{}d {:02}h", whole / 86_400, whole % 86_400 / 3600),
        3599.5.. => format!("{}h {:02}m", whole / 3600, whole % 3600 / 60),
        99.95.. => format!("{}m {:02}s", whole / 60, whole % 60),
        0.9995.. => format!("{} s", significant(seconds)),
        0.9995e-3.. => format!("{} ms", significant(seconds * 1e3)),
        0.9995e-6.. => format!("{} µs", significant(seconds * 1e6)),
        _ => format!("{} ns", significant(seconds * 1e9)),
    }
}

/// A whole number with its thousands set apart.
pub fn count(count: Option<u64>) -> String {
    count.map_or_else(|| UNKNOWN.to_owned(), crate::words::grouped)
}

/// A number per second, such as `98.5/s` or `1,250,000/s`.
pub fn rate(per_second: Option<f64>) -> String {
    match per_second {
        None => UNKNOWN.to_owned(),
        Some(rate @ 99.95..) => format!("{}/s", count(Some(rate.round() as u64))),
        Some(rate) if rate > 0.0 && rate < 0.005 => "<0.01/s".to_owned(),
        Some(rate) => format!("{}/s", significant(rate)),
    }
}

/// A share as a whole percentage.
pub fn percent(share: Option<f64>) -> String {
    share.map_or(UNKNOWN.to_owned(), |share| format!("{:.0}%", share * 100.0))
}

/// A moment in RFC 3339 and UTC, to the second. `None` if it is not between 1970 and 9999.
pub fn timestamp(unix_seconds: f64) -> Option<String> {
    const YEAR_10000: f64 = 253_402_300_800.0;
    (0.0..YEAR_10000).contains(&unix_seconds).then(|| {
        let moment = UNIX_EPOCH + Duration::from_secs(unix_seconds as u64);
        humantime::format_rfc3339_seconds(moment).to_string()
    })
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

/// The characters of a text, with U+FFFD for those that end a line, steer a terminal or reorder the
/// text around them.
pub(super) fn printable(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|character| match character {
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ if character.is_control() => '\u{fffd}',
        _ => character,
    })
}
