//! The store's size limit.

use std::fs::{self, File};
use std::time::{Duration, UNIX_EPOCH};

use flowgauge_status::State;
use flowgauge_store::testing::{Recorded, pipeline};
use flowgauge_store::{DEFAULT_LIMIT, Recorder, Store};
use serde_json::json;

use crate::support::{Scratch, assert_fails};

/// The clock of a disk is too coarse to order files that were written in a row.
fn date(store: &Store, id: &str, seconds: u64) {
    let file = File::options()
        .write(true)
        .open(store.file(id).unwrap())
        .unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(seconds))
        .unwrap();
}

#[test]
fn the_oldest_runs_make_room_and_those_in_use_stay() {
    let store = Scratch::new();
    assert_eq!(store.limit(), DEFAULT_LIMIT);
    store.set_limit(200_000).unwrap();
    let mut live = store.begin("live");
    live.run_for(1.0);
    for id in ["pinned", "baseline", "newer"] {
        store.record(id);
    }
    store.set_pinned("pinned", true).unwrap();
    store
        .change_settings("etl", json!({"baseline": "baseline"}).as_object().unwrap())
        .unwrap();
    assert_eq!(store.ids(&[]).len(), 4);
    fs::write(store.file("newer").unwrap(), b"\x89FGRUN\r\n\x02\0\0\0").unwrap();
    let spared = ["live", "pinned", "baseline", "newer"];
    spared.iter().for_each(|id| date(&store, id, 0));

    for number in 1..=60 {
        store.record(&number.to_string());
        date(&store, &number.to_string(), number);
        // Each of these runs takes two blocks of 4,096 bytes.
        assert!(store.files_in("runs") * 8192 <= 200_000);
    }
    assert!(spared.iter().all(|id| store.file(id).is_ok()));
    let mut kept: Vec<u64> = store
        .ids(&[])
        .iter()
        .filter_map(|id| id.parse().ok())
        .collect();
    kept.sort_unstable();
    assert_eq!(kept.len() + spared.len(), store.files_in("runs"));
    assert!(
        kept.len() >= 16 && kept.iter().copied().eq(kept[0]..=60),
        "{kept:?}"
    );
}

#[test]
fn short_runs_that_nobody_lists_leave_a_bounded_store() {
    let (store, recorder) = (Scratch::new(), Recorder::start().unwrap());
    store.set_limit(400_000).unwrap();
    store.record("first");
    assert_eq!(store.ids(&[]), ["first"]);
    for number in 0..1500 {
        let mut run = Recorded::with(&recorder, &store, pipeline(&number.to_string()));
        run.end(State::Completed);
        run.flush();
    }
    assert!(store.files_in("runs") <= 48 && store.files_in("inbox") <= 1100);
    let listed = store.ids(&[]);
    assert_eq!(listed.len(), store.files_in("runs"));
    assert!(listed.iter().all(|id| store.file(id).is_ok()));
}

#[test]
fn the_limit_belongs_to_the_store_and_a_damaged_one_drops_nothing() {
    let store = Scratch::new();
    (0..20).for_each(|number| drop(store.record(&number.to_string())));
    assert_fails(store.set_limit(5), "at least 100 kB");
    store.set_limit(100_000).unwrap();
    assert_eq!(
        (Store::new(store.folder()).limit(), store.files_in("runs")),
        (100_000, 10)
    );
    assert_fails(
        store.import("big", &[0; 95_000][..]),
        "larger than the limit",
    );

    fs::write(store.folder().join("limit"), "lots").unwrap();
    let warnings = (20..30).flat_map(|number| {
        let mut run = store.begin(&number.to_string());
        run.finish_after(1.0, State::Completed);
        run.warnings.lock().unwrap().clone()
    });
    assert!(
        warnings
            .last()
            .unwrap()
            .contains("is damaged, so no run is dropped")
    );
    assert_eq!(store.files_in("runs"), 20);
}

/// Records a short run of `workflow`, for a program whose own limit is `limit`.
fn record_within(limit: u64, recorder: &Recorder, store: &Store, workflow: &str, id: &str) {
    let mut script = pipeline(id);
    script.info.name = workflow.to_owned();
    Recorded::within(Some(limit), recorder, store, script).finish_after(0.0, State::Completed);
}

#[test]
fn a_programs_limit_drops_only_runs_of_its_own_workflows() {
    let store = Scratch::new();
    store.set_limit(5_000_000_000).unwrap();
    (0..30).for_each(|number| drop(store.record(&format!("other{number}"))));
    // The program is started twice, and has two workflows.
    for start in 0..2 {
        let recorder = Recorder::start().unwrap();
        for number in start * 20..(start + 1) * 20 {
            let (workflow, id) = (["even", "odd"][number % 2], number.to_string());
            record_within(100_000, &recorder, &store, workflow, &id);
            date(&store, &id, number as u64);
        }
    }
    assert_eq!(store.ids(&[("name", "etl")]).len(), 30);
    assert_eq!(store.limit(), 5_000_000_000);
    // Each of these runs takes two blocks of 4,096 bytes.
    assert!((store.files_in("runs") - 30) * 8192 <= 100_000);
    assert!((30..40).all(|number| store.file(&number.to_string()).is_ok()));
}

#[test]
fn a_programs_limit_raises_the_default_and_never_the_users() {
    let (store, recorder) = (Scratch::new(), Recorder::start().unwrap());
    record_within(100_000, &recorder, &store, "small", "a");
    assert_eq!(store.limit(), DEFAULT_LIMIT);
    record_within(5 * DEFAULT_LIMIT, &recorder, &store, "large", "b");
    record_within(2 * DEFAULT_LIMIT, &recorder, &store, "medium", "c");
    assert_eq!(store.limit(), 5 * DEFAULT_LIMIT);
    store.set_limit(200_000).unwrap();
    record_within(9 * DEFAULT_LIMIT, &recorder, &store, "large", "d");
    assert_eq!(store.limit(), 200_000);
}
