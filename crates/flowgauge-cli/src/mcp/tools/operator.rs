//! `get_operator`.

use flowgauge_status::{LinkStatus, names};
use rmcp::schemars;
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Sources, identity, joined, without};

#[derive(Deserialize, schemars::JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Arguments {
    /// The operator's id, or any name, words of a name or file:line that fit only this operator.
    operator: String,
    /// A run's id or the start of it, or the path of a run file or a JSON report. Default: the latest run.
    run: Option<String>,
    /// A moment of a stored run, in seconds since it began. Default: now, or the whole of a run that has ended.
    at: Option<f64>,
}

pub(super) fn call(sources: &Sources, arguments: Arguments) -> anyhow::Result<Value> {
    let status = sources.find(arguments.run.as_deref())?.at(arguments.at)?;
    let operator = names::find(&status, &arguments.operator)?;
    let id = &operator.id;
    let links = |has_it: &dyn Fn(&LinkStatus) -> bool| {
        let mut links: Vec<_> = status.links.iter().filter(|link| has_it(link)).collect();
        links.sort_by(|a, b| {
            b.pressure
                .unwrap_or(0.0)
                .total_cmp(&a.pressure.unwrap_or(0.0))
        });
        json!(links)
    };
    let verdict = status
        .verdicts
        .iter()
        .find(|verdict| verdict.operators.contains(id));
    let hints = status.hints.iter().filter(|hint| hint.operator == *id);
    let suggestions = status
        .suggestions
        .iter()
        .filter(|row| row.operator == *id || row.together_with.contains_key(id));
    let run = &status.run;
    Ok(json!({
        "run": {
            "id": run.id, "name": run.name, "state": run.state,
            "elapsedSeconds": run.elapsed_seconds, "windowSeconds": run.window_seconds,
        },
        "operator": joined(without(json!(operator), &["location", "displayName", "heat", "threadIds"]), identity(operator)),
        "verdict": verdict.map(|verdict| &verdict.text),
        "hints": Vec::from_iter(hints.map(|hint| &hint.text)),
        "suggestions": Vec::from_iter(suggestions.map(|suggestion| &suggestion.text)),
        "linksIn": links(&|link| link.target == *id),
        "linksOut": links(&|link| link.source == *id),
    }))
}
