//! Values that check themselves while they are read, so that an error carries their place.

use std::time::Duration;

use serde::Deserialize;
use toml::Value;

use crate::options::parse_duration;

/// A duration in quotes, with its unit.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Time(pub(super) Duration);

impl TryFrom<Value> for Time {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        match value {
            Value::String(text) => parse_duration(&text).map(Self),
            Value::Integer(0) => Ok(Self::default()),
            other => Err(format!(
                r#"{} is not a duration: give a unit, in quotes, such as "2ms""#,
                shown(&other)
            )),
        }
    }
}

/// A number from 0 to a billion, with or without a fraction.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Amount(pub(super) f64);

impl TryFrom<Value> for Amount {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        const MAX: f64 = 1e9;
        value
            .as_float()
            .or(value.as_integer().map(|whole| whole as f64))
            .filter(|amount| (0.0..=MAX).contains(amount))
            .map(Self)
            .ok_or_else(|| format!("expected a number from 0 to {MAX}, found {}", shown(&value)))
    }
}

/// A whole number in a range.
#[derive(Clone, Copy, Deserialize)]
#[serde(try_from = "Value")]
pub(super) struct Whole<const MIN: u64, const MAX: u64>(pub(super) u64);

impl<const MIN: u64, const MAX: u64> TryFrom<Value> for Whole<MIN, MAX> {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        // `1e6` is a float in TOML, and a natural way to write a count.
        let from_float = value
            .as_float()
            .filter(|float| float.fract() == 0.0)
            .map(|float| float as i64);
        value
            .as_integer()
            .or(from_float)
            .and_then(|whole| u64::try_from(whole).ok())
            .filter(|whole| (MIN..=MAX).contains(whole))
            .map(Self)
            .ok_or_else(|| {
                format!(
                    "expected a whole number from {MIN} to {MAX}, found {}",
                    shown(&value)
                )
            })
    }
}

fn shown(value: &Value) -> String {
    match value {
        Value::Integer(whole) => whole.to_string(),
        Value::Float(float) => float.to_string(),
        Value::String(text) => format!("the text \"{text}\""),
        other => format!("a value of type {}", other.type_str()),
    }
}
