//! Numbers for narrow columns, beside those that reports use. What is unknown is a dash, never 0.

use flowgauge_status::Unit;
use flowgauge_status::report::UNKNOWN;
pub(crate) use flowgauge_status::report::{count, duration, percent};

/// A number to three digits, such as `98.2` or `1.25M`.
pub(crate) fn rounded(value: Option<f64>) -> String {
    value.map_or(UNKNOWN.to_owned(), |value| {
        scaled(value, &["", "k", "M", "G", "T"])
    })
}

/// An amount of credit in its link's unit.
pub(crate) fn credit(amount: Option<u64>, unit: Option<Unit>) -> String {
    match amount.zip(unit) {
        Some((bytes, Unit::Bytes)) => scaled(bytes as f64, &[" B", " kB", " MB", " GB", " TB"]),
        Some((_, unit)) => format!("{} {unit}", count(amount)),
        None => UNKNOWN.to_owned(),
    }
}

/// `value` in the first of `units` that keeps it under 1,000.
fn scaled(mut value: f64, units: &[&str]) -> String {
    let mut unit = 0;
    while value >= 999.5 && unit + 1 < units.len() {
        (value, unit) = (value / 1000.0, unit + 1);
    }
    let decimals = match value {
        _ if unit == 0 && value.fract() == 0.0 => 0,
        99.95.. => 0,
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
            [0.0, 9.999, 98.24, 999.6, 1.25e6].map(Some).map(rounded),
            ["0", "10.0", "98.2", "1.00k", "1.25M"]
        );
        assert_eq!(credit(Some(8000), Some(Unit::Bytes)), "8.00 kB");
        assert_eq!(credit(Some(8000), Some(Unit::Records)), "8,000 records");
        assert_eq!([rounded(None), credit(Some(1), None)], [UNKNOWN; 2]);
    }
}
