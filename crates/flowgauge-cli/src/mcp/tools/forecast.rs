//! `forecast`.

use std::collections::BTreeMap;

use anyhow::bail;
use flowgauge_status::{Change, fewest_workers, forecast};
use rmcp::schemars;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Sources, joined, without};

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    /// A run's id or the start of it, or the path of a run file or a JSON report. Default: the latest run.
    run: Option<String>,
    /// New worker counts by operator, such as {"score": 4}.
    #[serde(default)]
    workers: BTreeMap<String, u32>,
    /// New limits on the work that an operator has under way at once, such as {"fetch": 32}.
    #[serde(default)]
    slots: BTreeMap<String, u32>,
    /// How many times as fast operators become, such as {"score": 2}.
    #[serde(default)]
    faster: BTreeMap<String, f64>,
    /// Records a second to reach with the fewest workers. It cannot be given with a change.
    target: Option<f64>,
}

pub(super) fn call(sources: &Sources, arguments: Arguments) -> anyhow::Result<Value> {
    let mut change = Change::default();
    change.workers.extend(
        arguments
            .workers
            .into_iter()
            .map(|(name, count)| (name.into(), count)),
    );
    change.faster.extend(
        arguments
            .faster
            .into_iter()
            .map(|(name, factor)| (name.into(), factor)),
    );
    change.slots.extend(
        arguments
            .slots
            .into_iter()
            .map(|(name, count)| (name.into(), count)),
    );
    if (change == Change::default()) == arguments.target.is_none() {
        bail!("give either a change in `workers`, `slots` or `faster`, or a `target`");
    }
    let report = sources.find(arguments.run.as_deref())?.report;
    let forecast = match arguments.target {
        Some(target) => fewest_workers(&report, target)?,
        None => forecast(&report, &change)?,
    };
    let run = json!({"run": {"id": report.run.id, "name": report.run.name}});
    Ok(joined(without(json!(forecast), &["schemaVersion"]), run))
}
