//! The list of tools. Each has a file with its `Arguments` and a `call` function.
//!
//! The comments on the arguments are what the model reads about them.

mod compare;
mod forecast;
mod operator;
mod runs;
mod verdict;

use anyhow::Context;
use flowgauge_status::OperatorStatus;
use rmcp::model::{self, JsonObject, ToolAnnotations};
use serde_json::{Value, json};

use super::Sources;

pub(super) struct Tool {
    pub(super) name: &'static str,
    description: &'static str,
    with_schema: fn(model::Tool) -> model::Tool,
    pub(super) call: fn(&Sources, JsonObject) -> anyhow::Result<Value>,
}

macro_rules! tool {
    ($name:literal, $module:ident, $description:literal) => {
        Tool {
            name: $name,
            description: $description,
            with_schema: model::Tool::with_input_schema::<$module::Arguments>,
            call: |sources, arguments| {
                let arguments = serde_json::from_value(arguments.into());
                $module::call(sources, arguments.context("the arguments are wrong")?)
            },
        }
    };
}

pub(super) const ALL: &[Tool] = &[
    tool!(
        "list_runs",
        runs,
        "List live and stored runs, the newest first, each with its id, state and verdict."
    ),
    tool!(
        "get_verdict",
        verdict,
        "Say what holds a run back: the verdict with its evidence, the operators that it names with their \
         source lines, suggested changes, hints, where the time goes, and how long a record takes. Start here."
    ),
    tool!(
        "get_operator",
        operator,
        "Give all figures of one operator: its source line, its time by state, what it waits for, its slots, its \
         hints, and the links into and out of it with their queue waits."
    ),
    tool!(
        "forecast",
        forecast,
        "Predict what other worker counts, slots or faster operators would gain, and what would limit the run \
         then. Or find the fewest workers for a target rate. It changes nothing. The gain lies between \
         speedupAtLeast and speedup."
    ),
    tool!(
        "compare_runs",
        compare,
        "Compare a run with a baseline: the whole run, both verdicts, and the operators and links that \
         changed most."
    ),
];

impl Tool {
    pub(super) fn describe(&self) -> model::Tool {
        let tool = model::Tool::new(self.name, self.description, JsonObject::new());
        (self.with_schema)(tool)
            .with_annotations(ToolAnnotations::new().read_only(true).open_world(false))
    }
}

/// An operator's place in the user's program, as `file:line`.
fn source(operator: &OperatorStatus) -> Option<String> {
    operator.location.as_ref().map(ToString::to_string)
}

/// What tells an operator from others, and where to find it.
fn identity(operator: &OperatorStatus) -> Value {
    let name = Some(operator.label()).filter(|label| *label != &*operator.id);
    json!({"id": operator.id, "name": name, "source": source(operator)})
}

/// The fields of two objects together.
fn joined(mut first: Value, second: Value) -> Value {
    if let (Some(fields), Value::Object(more)) = (first.as_object_mut(), second) {
        fields.extend(more);
    }
    first
}

/// A struct of the status without some of its fields. A field that the status gains is passed on.
fn without(mut value: Value, fields: &[&str]) -> Value {
    if let Some(object) = value.as_object_mut() {
        object.retain(|name, _| !fields.contains(&name.as_str()));
    }
    value
}
