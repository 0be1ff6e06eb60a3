//! Files of format 1, which every release must open. Never write them again: add a folder instead.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use flowgauge_status::{State, VerdictKind};
use flowgauge_store::{Replay, Resolved};

use crate::support::Scratch;

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("tests/fixtures/v1")
        .join(name)
}

#[test]
fn a_version_1_run_file_replays() {
    let mut replay = Replay::open(fixture("store/runs/thinned.fgrun")).unwrap();
    let saved = Resolved::from_bytes("report", fs::read(fixture("report.json")).unwrap()).unwrap();
    for report in [replay.report().unwrap(), saved.report] {
        assert_eq!(
            (report.run.state, report.run.elapsed_seconds),
            (State::Completed, 40.001)
        );
        assert_eq!(
            (report.run.records, report.run.labels["team"].as_str()),
            (Some(3200), "data")
        );
        assert_eq!(
            report.operator("write").unwrap().busy_seconds,
            Some(32.0002)
        );
        assert_eq!((report.run.latency, &report.slowest_path), (None, &None));
        assert!(report.links.iter().all(|link| link.queue_wait.is_none()));
        assert!(report.operators.iter().all(|row| row.record_time.is_none()));
        let phases = report
            .phases
            .iter()
            .filter(|phase| phase.kind == VerdictKind::Bottleneck);
        assert!(
            phases
                .map(|phase| &*phase.operators[0])
                .eq(["write", "read"])
        );
    }
    assert!(replay.replayable().len() > 1);
    // The file's own thresholds hold, by which hints wait for 39 s.
    let early = replay.at(Duration::from_secs(20)).unwrap();
    assert_eq!(early.status().hints, []);
    let late = replay.at(Duration::from_secs(40)).unwrap();
    assert_ne!(late.status().hints, []);
    assert_eq!(
        (
            late.status().run.state,
            late.status().run.records_per_second
        ),
        (State::Running, Some(20.0))
    );
}

#[test]
fn a_version_1_store_opens_with_its_index_pins_and_settings() {
    let store = Scratch::new();
    let mut folders = vec![PathBuf::new()];
    while let Some(folder) = folders.pop() {
        fs::create_dir_all(store.folder().join(&folder)).unwrap();
        for entry in fs::read_dir(fixture("store").join(&folder))
            .unwrap()
            .map(Result::unwrap)
        {
            let name = folder.join(entry.file_name());
            match entry.path().is_dir() {
                true => folders.push(name),
                false => drop(fs::copy(entry.path(), store.folder().join(name)).unwrap()),
            }
        }
    }
    if cfg!(feature = "index") {
        // Then only the old index can give the row.
        fs::write(store.file("thinned").unwrap(), "").unwrap();
    }
    let filters = [
        ("name", "etl"),
        ("label", "team=data"),
        ("state", "completed"),
        ("pinned", "true"),
    ];
    let page = store.page(&filters);
    assert!(page.warnings.is_empty(), "{page:?}");
    assert_eq!(
        (page.runs[0].id.as_str(), page.runs[0].records),
        ("thinned", Some(3200))
    );
    let (settings, _) = store.settings("etl");
    assert_eq!(
        (settings.view.as_str(), store.limit()),
        ("throughput", 100_000)
    );
}
