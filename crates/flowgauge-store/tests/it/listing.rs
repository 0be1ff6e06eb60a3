//! The list, with the index or without, and what can be done to a run.

use std::fs;
use std::path::Path;

use flowgauge_report::report::Format;
use flowgauge_status::State;
use flowgauge_store::testing::{Recorded, pipeline};
use flowgauge_store::{Error, Query, Resolved};
use serde_json::json;

use crate::support::{Scratch, assert_fails};

const MIDNIGHT: u64 = 1_769_817_600_000_000_000;
const HOUR: u64 = 3_600_000_000_000;

fn record(store: &Scratch, id: &str, hour: u64, name: &str, labels: &[(&str, &str)], state: State) {
    let mut script = pipeline(id);
    script.info.name = name.into();
    script.info.started_unix_nanos = MIDNIGHT + hour * HOUR;
    script.info.labels = labels
        .iter()
        .map(|&(key, value)| (key.into(), value.into()))
        .collect();
    Recorded::new(store, script).finish_after(0.5, state);
}

#[test]
fn a_row_has_every_column() {
    let store = Scratch::new();
    let mut script = pipeline("a");
    script.info.labels.insert("team".into(), "data".into());
    let live = Recorded::new(&store, script).finish_after(4.0, State::Completed);
    assert_eq!(
        serde_json::to_value(store.page(&[])).unwrap(),
        json!({"next": null, "warnings": [], "runs": [{
            "id": "a", "name": "etl", "labels": {"team": "data"}, "state": "completed",
            "startedAt": "2026-01-31T00:00:00Z", "startedUnixNanos": MIDNIGHT,
            "elapsedSeconds": 4.001, "records": 400, "recordsPerSecond": 400.0 / 4.001,
            "verdict": {"kind": "bottleneck", "operators": ["write"], "text": live.status().verdict.text},
            "pinned": false, "fileBytes": store.bytes("a").len(),
        }]})
    );
}

#[test]
fn filters_combine_and_treat_names_as_text() {
    let store = Scratch::new();
    let odd = "x' OR 1=1; DROP TABLE runs --%";
    record(&store, "a", 0, "etl", &[("team", "data")], State::Completed);
    record(
        &store,
        "b",
        1,
        "etl",
        &[("team", "web"), ("q", "x=1")],
        State::Failed,
    );
    record(
        &store,
        "c",
        2,
        odd,
        &[("team", "data"), ("q", "x=1")],
        State::Failed,
    );
    store.set_pinned("b", true).unwrap();
    let cases: [(&[(&str, &str)], &str); 13] = [
        (&[], "cba"),
        (&[("search", "ETL"), ("state", "failed")], "b"),
        (&[("search", "no such")], ""),
        (&[("name", "etl")], "ba"),
        (&[("name", odd)], "c"),
        (&[("name", "%")], ""),
        (&[("label", "team=data")], "ca"),
        (&[("label", "team=data"), ("label", "q=x=1")], "c"),
        (&[("state", "failed"), ("name", "etl")], "b"),
        (&[("pinned", "true")], "b"),
        (&[("since", "2026-01-31T01:00Z")], "cb"),
        (&[("until", "2026-01-31T01:00Z")], "a"),
        (&[("since", "2026-02-01")], ""),
    ];
    for (filters, expected) in cases {
        assert_eq!(store.ids(filters).concat(), expected, "{filters:?}");
    }
    for (key, text, words) in [
        ("state", "done", "one of running"),
        ("label", "team", "KEY=VALUE"),
        ("limit", "0", "from 1 to 1000"),
        ("cursor", "-5", "earlier page"),
        ("since", "01/02/2026", "2026-01-31"),
    ] {
        assert_fails(Query::default().set(key, text), words);
    }
}

#[test]
fn pages_hold_still_while_runs_come_and_go() {
    let store = Scratch::new();
    for number in 0..9 {
        // Three begin in each same nanosecond.
        record(
            &store,
            &number.to_string(),
            number / 3,
            "etl",
            &[],
            State::Completed,
        );
    }
    let all = store.ids(&[]);
    let (mut paged, mut page) = (Vec::new(), store.page(&[("limit", "3")]));
    record(&store, "newest", 9, "etl", &[], State::Completed);
    store.delete(&all[0]).unwrap();
    while let Some(cursor) = page.next {
        paged.extend(page.runs.into_iter().map(|run| run.id));
        page = store.page(&[("limit", "2"), ("cursor", &cursor)]);
    }
    assert_eq!(page.runs.len(), 2, "a last page that is full has no next");
    paged.extend(page.runs.into_iter().map(|run| run.id));
    assert_eq!(paged, all);
}

#[test]
fn the_row_of_a_live_run_keeps_up() {
    let store = Scratch::new();
    let mut run = store.begin("a");
    for second in [1.0, 2.0, 3.0] {
        run.run_for(1.0);
        let row = &store.page(&[]).runs[0];
        assert!(
            row.state == State::Running && second - row.elapsed_seconds < 1.0,
            "{row:?}"
        );
    }
    run.script.sample.set_state(State::Paused.into());
    run.run_for(0.25);
    assert_eq!(store.ids(&[("state", "paused")]), ["a"]);
}

#[test]
fn a_mailed_file_imports_once_and_a_pin_guards_it() {
    let (theirs, ours) = (Scratch::new(), Scratch::new());
    let live = theirs.record("a");
    let mail = theirs.bytes("a");
    for _ in 0..2 {
        assert_eq!(
            ours.import("mail", mail.as_slice()).unwrap(),
            theirs.page(&[]).runs[0]
        );
    }
    assert_eq!(ours.page(&[]), theirs.page(&[]));
    assert_eq!(&ours.open("a").unwrap().report().unwrap(), live.status());
    assert_fails(
        ours.import("mail", &mail[..mail.len() - 1]),
        "already stored",
    );

    ours.set_pinned("a", true).unwrap();
    assert!(ours.page(&[]).runs[0].pinned);
    assert_fails(ours.delete("a"), "unpin it first");
    ours.set_pinned("a", false).unwrap();
    assert!(ours.ids(&[("pinned", "true")]).is_empty());
    assert_eq!(ours.bytes("a"), mail);
    ours.delete("a").unwrap();
    assert!(ours.ids(&[]).is_empty() && ours.files_in("runs") == 0);
    for id in ["a", "../runs/a", ""] {
        assert_fails(ours.delete(id), "no run");
        assert_fails(ours.set_pinned(id, true), "no run");
    }
}

#[test]
fn a_run_is_found_by_id_prefix_latest_file_or_report() {
    let store = Scratch::new();
    assert_fails(store.find("latest"), "no run is stored");
    assert!(!store.folder().exists(), "looking made a store");
    for (hour, id) in ["abc", "abd1", "ab", "x9"].into_iter().enumerate() {
        record(&store, id, hour as u64, "etl", &[], State::Completed);
    }
    let find = |text: &Path| Resolved::find(text, || Ok(store.clone())).map(|found| found.report);
    for (text, id) in [("ab", "ab"), ("abd", "abd1"), ("latest", "x9")] {
        assert_eq!(&*find(Path::new(text)).unwrap().run.id, id);
    }
    assert_fails(store.find("a"), "several runs begin with `a`");
    assert_fails(store.find("b"), "no run `b`");
    assert_fails(find(Path::new("old.json")), "cannot read old.json");

    let (report, saved) = (
        find(Path::new("abc")).unwrap(),
        store.folder().join("saved"),
    );
    for bytes in [
        store.bytes("abc"),
        Format::Json.render(&report).into_bytes(),
    ] {
        fs::write(&saved, bytes).unwrap();
        assert_eq!(
            Resolved::find(&saved, || Err(Error::Off)).unwrap().report,
            report
        );
    }
    fs::remove_file(store.file("x9").unwrap()).unwrap();
    assert_eq!(store.find("latest").unwrap(), "ab");
}
