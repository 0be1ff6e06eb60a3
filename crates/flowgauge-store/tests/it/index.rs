//! The SQLite index: that it agrees with the files, and that it can be lost.

use std::fs;

use flowgauge_status::State;
use flowgauge_store::{Page, Query, Summary};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::Scratch;

fn with_three_runs() -> (Scratch, Page) {
    let store = Scratch::new();
    ["a", "b", "c"].iter().for_each(|id| drop(store.record(id)));
    store.set_pinned("b", true).unwrap();
    let page = store.page(&[]);
    (store, page)
}

fn sorted(mut page: Page) -> Vec<Summary> {
    page.runs.sort_by(|a, b| a.id.cmp(&b.id));
    page.runs
}

#[test]
fn a_page_opens_no_run_file() {
    let (store, before) = with_three_runs();
    store.record("d");
    for id in ["a", "b", "c", "d"] {
        fs::write(store.file(id).unwrap(), vec![1; store.bytes(id).len()]).unwrap();
    }
    let after = store.page(&[]);
    assert!(
        after.warnings.is_empty() && after.runs[1..] == before.runs,
        "{after:?}"
    );
    assert_eq!(store.files_in("inbox"), 0);
}

#[test]
fn a_missing_or_damaged_index_is_rebuilt_with_its_pins() {
    let (store, before) = with_three_runs();
    let path = store.folder().join("index.sqlite");
    let sound = fs::read(&path).unwrap();
    let scribbled = [&sound[..2048], &vec![0xaa; sound.len() - 2048]].concat();
    fs::remove_file(&path).unwrap();
    assert_eq!(sorted(store.page(&[])), sorted(before.clone()));
    for bytes in [
        &b"this is not a database, by any means"[..],
        &sound[..3000],
        &scribbled,
    ] {
        fs::write(&path, bytes).unwrap();
        let page = store.page(&[]);
        assert!(page.warnings[0].contains("was rebuilt"), "{page:?}");
        assert_eq!(sorted(page), sorted(before.clone()));
        assert!(store.page(&[]).warnings.is_empty());
    }
}

#[test]
fn the_index_of_a_newer_release_is_left_alone() {
    let (store, before) = with_three_runs();
    let path = store.folder().join("index.sqlite");
    let mut newer = fs::read(&path).unwrap();
    // The last byte of SQLite's `user_version`.
    newer[63] = 2;
    fs::write(&path, &newer).unwrap();
    let page = store.page(&[]);
    assert!(
        page.warnings[0].contains("a newer flowgauge made it"),
        "{page:?}"
    );
    assert_eq!(sorted(page), sorted(before));
    assert_eq!(fs::read(&path).unwrap(), newer);
}

#[test]
fn reindexing_finds_files_that_were_moved_by_hand() {
    let ((store, _), other) = (with_three_runs(), Scratch::new());
    other.record("d");
    fs::write(store.folder().join("runs/d.fgrun"), other.bytes("d")).unwrap();
    fs::rename(
        store.file("a").unwrap(),
        store.folder().join("runs/e.fgrun"),
    )
    .unwrap();
    let warnings = store.reindex().unwrap();
    assert!(
        warnings.len() == 1 && warnings[0].contains("holds run a"),
        "{warnings:?}"
    );
    let ids: Vec<String> = sorted(store.page(&[]))
        .into_iter()
        .map(|run| run.id)
        .collect();
    assert_eq!(ids, ["b", "c", "d"]);
}

const STATES: [State; 3] = [State::Completed, State::Failed, State::Interrupted];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3,
        rng_seed: RngSeed::Fixed(5),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_index_gives_the_pages_that_a_plain_filter_gives(
        rows in prop::collection::vec((0..2u8, 0..3usize, any::<bool>(), 0..128u8), 300),
        queries in prop::collection::vec((0..4u8, 0..6usize, any::<bool>(), any::<(u8, u8)>()), 60),
    ) {
        // Up to seven labels, so that some runs have too many to combine.
        let labels = |bits: u8| (0..7).filter(move |bit| bits >> bit & 1 == 1).map(|bit| format!("k{bit}"));
        let runs: Vec<Summary> = (rows.iter().enumerate())
            .map(|(number, &(name, state, pinned, bits))| {
                let mut run = Summary::default();
                (run.id, run.name) = (number.to_string(), name.to_string());
                (run.state, run.pinned) = (STATES[state], pinned);
                run.started_unix_nanos = number as u64 * 1_000_000_000;
                run.labels = labels(bits).map(|key| (key, "v".to_owned())).collect();
                run
            })
            .collect();
        let store = Scratch::new();
        fs::create_dir_all(store.folder().join("runs")).unwrap();
        flowgauge_store::testing::replace_index(&store, runs.iter().cloned()).unwrap();
        let mut found = 0;
        for (name, state, pinned, (bits, mask)) in queries {
            let mut query = Query::default();
            query.set("limit", "20").unwrap().set("pinned", &pinned.to_string()).unwrap();
            if name < 2 {
                query.set("name", &name.to_string()).unwrap();
            }
            if let Some(state) = STATES.get(state) {
                query.set("state", state.as_str()).unwrap();
            }
            for key in labels(bits & mask) {
                query.set("label", &format!("{key}=v")).unwrap();
            }
            loop {
                let page = store.list(&query).unwrap();
                prop_assert_eq!(&page, &Page::of(runs.clone(), &query));
                found += page.runs.len();
                let Some(cursor) = page.next else { break };
                query.set("cursor", &cursor).unwrap();
            }
        }
        prop_assert!(found > 500);
    }
}
