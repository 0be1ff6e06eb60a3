//! Numbers as people read them. What is unknown is a dash, never 0.

use flowgauge_status::Unit;

const UNKNOWN: &str = "-";

fn known<T>(value: Option<T>, show: impl FnOnce(T) -> String) -> String {
    value.map_or_else(|| UNKNOWN.to_owned(), show)
}

pub(crate) fn percent(share: Option<f64>) -> String {
    known(share, |share| format!("{:.0}%", share * 100.0))
}

/// An exact count, with its thousands apart.
pub(crate) fn count(count: Option<u64>) -> String {
    known(count, |count| {
        let mut digits = count.to_string();
        for place in (1..digits.len()).rev().skip(2).step_by(3) {
            digits.insert(place, ',');
        }
        digits
    })
}

/// A number to three digits, such as `98.2` or `1.25M`.
pub(crate) fn rounded(value: Option<f64>) -> String {
    known(value, |value| scaled(value, 1.0, &["", "k", "M", "G", "T"]))
}

pub(crate) fn seconds(seconds: Option<f64>) -> String {
    known(seconds, |seconds| match seconds.round() as u64 {
        _ if seconds == 0.0 => "0 s".to_owned(),
        0..100 => scaled(seconds, 1e-9, &[" ns", " µs", " ms", " s"]),
        whole @ 100..3600 => format!("{} min {} s", whole / 60, whole % 60),
        whole => format!("{} h {} min", whole / 3600, whole / 60 % 60),
    })
}

/// An amount of credit in its link's unit.
pub(crate) fn credit(amount: Option<u64>, unit: Option<Unit>) -> String {
    known(amount.zip(unit), |(amount, unit)| match unit {
        Unit::Bytes => scaled(amount as f64, 1.0, &[" B", " kB", " MB", " GB", " TB"]),
        unit => format!("{} {unit}", count(Some(amount))),
    })
}

/// `value` in the first of `units` that keeps it under 1,000. The first stands for `smallest`.
fn scaled(value: f64, smallest: f64, units: &[&str]) -> String {
    let (mut value, mut unit) = (value / smallest, 0);
    while value.abs() >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / 1000.0, unit + 1);
    }
    let decimals = match value.abs() {
        size if size >= 99.95 || (unit == 0 && size.fract() == 0.0) => 0,
        9.995.. => 1,
        _ => 2,
    };
    format!("{value:.decimals$}{}", units[unit])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_short_and_unknown_is_not_zero() {
        assert_eq!(
            [0, 999, 1000, 1_234_567].map(Some).map(count),
            ["0", "999", "1,000", "1,234,567"]
        );
        assert_eq!(
            [0.0, 9.999, 98.24, 999.6, 1.25e6].map(Some).map(rounded),
            ["0", "10.0", "98.2", "1.00k", "1.25M"]
        );
        assert_eq!(
            [0.0021, 4.2, 125.0, 7260.0].map(Some).map(seconds),
            ["2.10 ms", "4.20 s", "2 min 5 s", "2 h 1 min"]
        );
        assert_eq!(credit(Some(8000), Some(Unit::Bytes)), "8.00 kB");
        assert_eq!(
            [percent(None), count(None), rounded(None), seconds(None)],
            ["-"; 4]
        );
    }
}
