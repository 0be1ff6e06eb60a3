//! How figures are rounded and written, in tables and, through [`crate::words`], in sentences.
//!
//! The page's `lib/format.js` writes shares, times and factors in the same way, and
//! `tests/numbers.json` holds both to that. What is unknown is a dash, and never 0.

use std::time::{Duration, UNIX_EPOCH};

use crate::Unit;

/// What stands for a value that cannot be measured.
pub const UNKNOWN: &str = "–";

fn known<T>(value: Option<T>, write: impl FnOnce(T) -> String) -> String {
    value.map_or_else(|| UNKNOWN.to_owned(), write)
}

/// A number to this many decimals. Half rounds up, where `format!` alone would round it to even.
pub(crate) fn fixed(value: f64, decimals: u8) -> String {
    let scale = 10_f64.powi(decimals.into());
    format!("{:.*}", decimals.into(), (value * scale).round() / scale)
}

/// A number to three significant digits, or more if they are before the point.
fn significant(value: f64) -> String {
    match value.abs() {
        99.95.. => fixed(value, 0),
        9.995.. => fixed(value, 1),
        _ => fixed(value, 2),
    }
}

/// A count with its thousands set apart.
pub(crate) fn grouped(count: u64) -> String {
    let digits = count.to_string();
    let mut text = String::new();
    for (position, digit) in digits.chars().enumerate() {
        if position > 0 && (digits.len() - position).is_multiple_of(3) {
            text.push(',');
        }
        text.push(digit);
    }
    text
}

/// A whole number with its thousands set apart.
pub fn count(count: Option<u64>) -> String {
    known(count, grouped)
}

/// A share as a whole percentage.
pub fn percent(share: Option<f64>) -> String {
    known(share, |share| fixed(share * 100.0, 0) + "%")
}

/// A length of time in the unit that suits it, such as `250 µs`, `3.20 s` or `2 h 5 min`.
pub fn duration(seconds: Option<f64>) -> String {
    known(seconds, |seconds| {
        let whole = seconds.round() as u64;
        match seconds {
            0.0 => "0 s".to_owned(),
            86_399.5.. => format!("{} d {} h", whole / 86_400, whole % 86_400 / 3600),
            3599.5.. => format!("{} h {} min", whole / 3600, whole % 3600 / 60),
            99.95.. => format!("{} min {} s", whole / 60, whole % 60),
            0.9995.. => significant(seconds) + " s",
            0.9995e-3.. => significant(seconds * 1e3) + " ms",
            0.9995e-6.. => significant(seconds * 1e6) + " µs",
            _ => significant(seconds * 1e9) + " ns",
        }
    })
}

/// A number per second, such as `98.5/s` or `1,250,000/s`.
pub fn rate(per_second: Option<f64>) -> String {
    known(per_second, |rate| match rate {
        99.95.. => grouped(rate.round() as u64) + "/s",
        _ => scaled(rate, &["/s"]),
    })
}

/// A number for a narrow column, such as `98.2` or `1.25M`.
pub fn compact(value: Option<f64>) -> String {
    known(value, |value| scaled(value, &["", "k", "M", "G", "T"]))
}

/// An amount of credit in its link's unit, such as `8.00 kB` or `8,000 records`.
pub fn credit(amount: Option<u64>, unit: Option<Unit>) -> String {
    known(amount.zip(unit), |(amount, unit)| match unit {
        Unit::Bytes => scaled(amount as f64, &[" B", " kB", " MB", " GB", " TB"]),
        _ => format!("{} {unit}", grouped(amount)),
    })
}

/// `value` in the first of `units` that keeps it under 1,000. What is above 0 never reads as 0.
fn scaled(mut value: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / 1000.0, unit + 1);
    }
    let digits = match value {
        _ if unit == 0 && value.fract() == 0.0 => fixed(value, 0),
        0.0..0.005 => "<0.01".to_owned(),
        _ => significant(value),
    };
    digits + units[unit]
}

/// A moment in RFC 3339 and UTC, to the second. `None` if it is not between 1970 and 9999.
pub fn timestamp(unix_seconds: f64) -> Option<String> {
    const YEAR_10000: f64 = 253_402_300_800.0;
    (0.0..YEAR_10000).contains(&unix_seconds).then(|| {
        let moment = UNIX_EPOCH + Duration::from_secs(unix_seconds as u64);
        humantime::format_rfc3339_seconds(moment).to_string()
    })
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    #[test]
    fn shares_times_and_factors_read_as_on_the_page() {
        let cases: HashMap<&str, Vec<(f64, &str)>> =
            serde_json::from_str(include_str!("../tests/numbers.json")).unwrap();
        for (kind, write) in [
            (
                "percent",
                (|share| percent(Some(share))) as fn(f64) -> String,
            ),
            ("duration", |seconds| duration(Some(seconds))),
            ("factor", crate::words::amount),
        ] {
            for &(value, text) in &cases[kind] {
                assert_eq!(write(value), text, "{kind} of {value}");
            }
        }
    }

    #[test]
    fn little_is_not_zero_and_neither_is_unknown() {
        assert_eq!(
            [0.0, 0.001, 9.87, 1234.5].map(Some).map(rate),
            ["0/s", "<0.01/s", "9.87/s", "1,235/s"]
        );
        assert_eq!(
            [0.0, 0.001, 9.999, 98.24, 999.6, 1.25e6]
                .map(Some)
                .map(compact),
            ["0", "<0.01", "10.0", "98.2", "1.00k", "1.25M"]
        );
        assert_eq!(credit(Some(8000), Some(Unit::Bytes)), "8.00 kB");
        assert_eq!(credit(Some(8000), Some(Unit::Records)), "8,000 records");
        assert_eq!([compact(None), credit(Some(1), None)], [UNKNOWN; 2]);
        assert_eq!([-1.0, 1e300, f64::NAN].map(timestamp), [None, None, None]);
    }
}
