//! Holds the command line and the JSON to `tests/interface.txt`, and the manual to both.
//!
//! Scripts depend on every line of that file. A release may add lines, and must never drop one.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use clap::CommandFactory;
use flowgauge_report::compare::compare;
use flowgauge_status::{
    Forecast, Rule, Settings, State, Status, SuggestionKind, Unit, VerdictKind,
};
use flowgauge_store::{Page, Summary};
use serde_json::{Value, json, to_value};

use crate::commands::diff::Judged;

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

fn add_command(path: &str, command: &clap::Command, names: &mut BTreeSet<String>) {
    names.insert(path.to_owned());
    for argument in command.get_arguments() {
        let long = argument.get_long().map(|name| format!("--{name}"));
        let short = argument.get_short().map(|name| format!("-{name}"));
        let variable = argument.get_env().map(|name| name.display().to_string());
        let all = [long, short, variable].into_iter().flatten();
        names.extend(all.map(|name| format!("{path} {name}")));
        if let Some(long) = argument
            .get_long()
            .filter(|_| argument.get_action().takes_values())
        {
            let values = argument.get_possible_values().into_iter();
            names.extend(values.map(|value| format!("{path} --{long} {}", value.get_name())));
        }
    }
    for inner in command.get_subcommands() {
        add_command(&format!("{path} {}", inner.get_name()), inner, names);
    }
}

fn add_fields(path: &str, value: &Value, names: &mut BTreeSet<String>) {
    for item in value.as_array().into_iter().flatten() {
        add_fields(path, item, names);
    }
    for (key, field) in value.as_object().into_iter().flatten() {
        let path = format!("{path}.{key}");
        add_fields(&path, field, names);
        names.insert(path);
    }
}

/// `diff --json`, of a run that has become slower.
fn diff(status: &Status) -> serde_json::Result<Value> {
    let [before, after] = [1.0, 2.0].map(|seconds| {
        let mut status = status.clone();
        status.run.elapsed_seconds = seconds;
        status
    });
    let comparison = &compare(&before, &after);
    to_value(Judged {
        comparison,
        regressions: &comparison.regressions(0.1),
    })
}

fn interface() -> BTreeSet<String> {
    // One of everything, whose fields reading then fills in.
    let status: Status = serde_json::from_value(json!({
        "operators": [{ "location": {}, "gauges": [{}], "inputs": [{}], "steps": {}, "recordTime": {}, "timerBatches": {}, "waitsFor": [{}], "namedWaits": [{}], "slots": {}, "busyParts": {} }],
        "run": { "latency": {} }, "slowestPath": { "legs": [{}] },
        "links": [{ "queueWait": {} }], "scopes": [{}], "lines": [{}], "machines": [{}], "hints": [{}], "suggestions": [{}], "phases": [{}],
        "verdict": { "links": [{}], "evidence": [{}], "cycle": [{}] },
    }))
    .unwrap();
    let mut names = BTreeSet::new();
    add_command("flowgauge", &crate::Cli::command(), &mut names);
    for (set, values) in [
        ("state", State::SPELLINGS),
        ("verdict", VerdictKind::SPELLINGS),
        ("rule", Rule::SPELLINGS),
        ("suggestion", SuggestionKind::SPELLINGS),
    ] {
        names.extend(values.iter().map(|value| format!("{set} {value}")));
    }
    names.extend(Unit::all().map(|unit| format!("unit {unit}")));
    let mut page = Page::default();
    page.runs.push(Summary::default());
    for (shape, value) in [
        ("status", to_value(&status)),
        ("runs", to_value(page)),
        ("diff", diff(&status)),
        ("forecast", to_value(Forecast::default())),
        ("thresholds", to_value(Settings::default())),
    ] {
        add_fields(shape, &value.unwrap(), &mut names);
    }
    names
}

#[test]
fn no_command_flag_variable_or_field_has_changed() {
    let promised: BTreeSet<_> = read("tests/interface.txt")
        .lines()
        .map(Into::into)
        .collect();
    let present = interface();
    let gone: Vec<_> = promised.difference(&present).collect();
    let new: Vec<_> = present.difference(&promised).collect();
    assert!(gone.is_empty(), "scripts depend on {gone:#?}");
    assert!(new.is_empty(), "add to tests/interface.txt: {new:#?}");
}

#[test]
fn the_manual_names_every_command_flag_variable_and_field() {
    let pages = ["commands", "status", "hints", "latency", "runs"];
    let manual = pages
        .map(|page| read(&format!("../../docs/{page}.md")))
        .concat();
    // Only what stands in backticks counts, since many names are also common words.
    let code = manual.split('`').skip(1).step_by(2);
    let is_in_name = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    let named: BTreeSet<_> = code
        .flat_map(|code| code.split(|letter| !is_in_name(letter)))
        .collect();
    let mut missing = interface();
    missing.retain(|path| !named.contains(path.rsplit([' ', '.']).next().unwrap()));
    assert!(missing.is_empty(), "{missing:#?}");
}
