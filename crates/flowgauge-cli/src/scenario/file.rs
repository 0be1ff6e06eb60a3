//! The keys of a scenario file, as they are written.

use serde::Deserialize;
use toml::Spanned;

use super::values::{Amount, Time, Whole};

/// A value with its place in the file, where the key may be left out.
type Placed<T> = Option<Spanned<T>>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Scenario {
    pub(super) name: Option<String>,
    pub(super) duration: Option<Time>,
    #[serde(default)]
    pub(super) operator: Vec<Spanned<Operator>>,
    #[serde(default)]
    pub(super) link: Vec<Spanned<Link>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an [[operator]] table")]
pub(super) struct Operator {
    pub(super) id: Spanned<String>,
    #[serde(default)]
    pub(super) cost: Time,
    pub(super) workers: Option<Whole<1, { super::MAX_WORKERS }>>,
    #[serde(default)]
    pub(super) kind: String,
    #[serde(default)]
    pub(super) scope: String,
    #[serde(default)]
    pub(super) cpu: bool,
    #[serde(rename = "yield")]
    pub(super) selectivity: Option<Amount>,
    pub(super) rate: Placed<Amount>,
    pub(super) records: Placed<Whole<0, { i64::MAX as u64 }>>,
    pub(super) parallelizable: Option<bool>,
    #[serde(default)]
    pub(super) in_order: bool,
    #[serde(default)]
    pub(super) change: Vec<Spanned<Change>>,
}

#[derive(Deserialize)]
#[serde(
    deny_unknown_fields,
    expecting = r#"a change such as {{ at = "2s", cost = "10ms" }}"#
)]
pub(super) struct Change {
    pub(super) at: Time,
    pub(super) cost: Option<Time>,
    pub(super) rate: Placed<Amount>,
    pub(super) hang: Option<bool>,
    pub(super) panic: Option<bool>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "a [[link]] table")]
pub(super) struct Link {
    pub(super) from: Spanned<String>,
    pub(super) to: Spanned<String>,
    pub(super) port: Option<Whole<0, 255>>,
    pub(super) credit: Option<Whole<1, 1_000_000_000>>,
    pub(super) weights: Placed<Vec<Amount>>,
    #[serde(default)]
    pub(super) latency: Time,
}
