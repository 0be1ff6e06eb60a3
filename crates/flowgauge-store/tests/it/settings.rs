//! Settings per workflow.

use std::fs;
use std::path::PathBuf;

use flowgauge_store::{Result, Store, WorkflowSettings};
use serde_json::{Value, json};

use crate::support::{Scratch, assert_fails};

fn change(store: &Store, workflow: &str, changes: &Value) -> Result<()> {
    store.change_settings(workflow, changes.as_object().unwrap())
}

fn only_file(store: &Store) -> PathBuf {
    let mut folders = fs::read_dir(store.folder().join("workflows")).unwrap();
    folders
        .next()
        .unwrap()
        .unwrap()
        .path()
        .join("settings.json")
}

#[test]
fn settings_survive_a_restart_and_stay_with_their_workflow() {
    let store = Scratch::new();
    let chosen = json!({
        "view": "throughput", "hotThreshold": 0.5, "layers": ["flow"], "allLabels": true,
        "baseline": "abc", "dismissed": ["BUMP_WORKERS:score"],
    });
    change(&store, "../../etl", &chosen).unwrap();
    let restarted = Store::new(store.folder());
    assert_eq!(
        serde_json::to_value(restarted.settings("../../etl").0).unwrap(),
        chosen
    );
    assert_eq!(
        restarted.settings("______etl"),
        (WorkflowSettings::default(), Vec::new())
    );
    assert!(only_file(&store).exists());
}

#[test]
fn an_equal_or_wrong_value_writes_nothing() {
    let store = Scratch::new();
    change(
        &store,
        "etl",
        &json!({"view": "runtime", "hotThreshold": 0.8, "baseline": null}),
    )
    .unwrap();
    assert!(!store.folder().exists());
    change(&store, "etl", &json!({"hotThreshold": 1.0})).unwrap();
    // Any write would change this spelling.
    fs::write(only_file(&store), r#"{"hotThreshold":1.00}"#).unwrap();
    change(
        &store,
        "etl",
        &json!({"hotThreshold": 1, "view": "runtime"}),
    )
    .unwrap();
    for (wrong, words) in [
        (
            json!({"allLabels": true, "hotThreshold": 80}),
            "`hotThreshold` must be a number from 0 to 1",
        ),
        (json!({"layers": ["smoke"]}), "`layers` must be"),
        (json!({"baseline": "../x"}), "`baseline` must be"),
        (json!({"dismissed": vec!["x"; 1001]}), "up to 1,000"),
        (json!({"colour": 1}), "`colour` is not a setting"),
    ] {
        assert_fails(change(&store, "etl", &wrong), words);
    }
    assert_eq!(
        fs::read_to_string(only_file(&store)).unwrap(),
        r#"{"hotThreshold":1.00}"#
    );
}

#[test]
fn a_damaged_value_falls_back_alone_with_a_warning() {
    let store = Scratch::new();
    change(&store, "etl", &json!({"allLabels": true})).unwrap();
    let edited = "\u{feff}{\"view\": \"imbalance\",\r\n\"hotThreshold\": \"high\", \"later\": 1}";
    fs::write(only_file(&store), edited).unwrap();
    let (settings, warnings) = store.settings("etl");
    assert_eq!(
        (settings.view.as_str(), settings.hot_threshold),
        ("imbalance", 0.8)
    );
    assert!(
        warnings.len() == 1 && warnings[0].contains("`hotThreshold`"),
        "{warnings:?}"
    );

    change(&store, "etl", &json!({"allLabels": true})).unwrap();
    let mended: Value = serde_json::from_slice(&fs::read(only_file(&store)).unwrap()).unwrap();
    assert_eq!(
        mended,
        json!({"view": "imbalance", "allLabels": true, "later": 1})
    );

    fs::write(only_file(&store), "{\"view\": ").unwrap();
    let (settings, warnings) = store.settings("etl");
    assert!(settings == WorkflowSettings::default() && warnings[0].contains("is damaged"));
}

#[test]
fn changes_to_different_keys_at_once_are_all_kept() {
    let store = Scratch::new();
    for round in 1..=20 {
        let (threshold, baseline) = (f64::from(round) / 100.0, round.to_string());
        std::thread::scope(|threads| {
            threads.spawn(|| change(&store, "etl", &json!({"hotThreshold": threshold})).unwrap());
            threads.spawn(|| change(&store, "etl", &json!({"baseline": baseline})).unwrap());
        });
        let (settings, _) = store.settings("etl");
        assert_eq!(
            (settings.hot_threshold, settings.baseline),
            (threshold, Some(baseline))
        );
    }
}

#[test]
fn an_uploaded_baseline_is_kept_and_chosen() {
    let store = Scratch::new();
    let report = store.record("a");
    assert_eq!(store.uploaded_baseline("etl").unwrap(), None);
    store.upload_baseline("etl", report.status()).unwrap();
    assert_eq!(
        store.uploaded_baseline("etl").unwrap().as_ref(),
        Some(report.status())
    );
    assert_eq!(store.settings("etl").0.baseline.as_deref(), Some("upload"));
}

#[test]
fn an_edit_of_a_list_keeps_what_another_client_changed() {
    let store = Scratch::new();
    for edit in [
        json!({"layers": ["flow", "heat"], "dismissed": {"add": ["a"]}}),
        json!({"layers": {"remove": ["heat"]}, "dismissed": {"add": ["b"]}}),
        json!({"layers": {"add": ["flow", "status"]}}),
    ] {
        change(&store, "etl", &edit).unwrap();
    }
    assert!(change(&store, "etl", &json!({"layers": {"add": ["no such"]}})).is_err());
    let (settings, warnings) = store.settings("etl");
    assert_eq!(
        json!([settings.layers, settings.dismissed, warnings]),
        json!([["flow", "status"], ["a", "b"], []])
    );
}
