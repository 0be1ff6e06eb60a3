//! Disks that are slow, full or closed, and processes that die.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use flowgauge_status::State;
use flowgauge_store::testing::{Recorded, pipeline};
use flowgauge_store::{Recorder, Store};

use crate::support::{Scratch, assert_fails, assert_shows_only_what_was_seen};

#[cfg(unix)]
#[test]
fn a_hung_disk_holds_up_nothing_and_loses_neither_topology_nor_totals() {
    let store = Scratch::new();
    let mut disk = flowgauge_store::testing::HungDisk::new(&store);
    let mut run = store.begin("a");
    disk.await_recorder();
    // So many channels that the recorder cannot hold every sample.
    let (left, right) = (
        run.script.stage_of("left", 150),
        run.script.stage_of("right", 150),
    );
    run.script.connect(left, right, 8);
    let mut seen = Vec::new();
    for tick in 0..60 {
        run.script.stage(&format!("added{tick}"));
        seen.push(run.tick(0.5));
    }
    seen.push(run.end(State::Completed));
    assert!(!run.recording.wait_unless_behind(Duration::from_secs(1)));
    assert!(!run.recording.wait_unless_behind(Duration::MAX));
    assert_fails(store.file("a"), "no run `a`");

    drop(disk);
    run.flush();
    let mut replay = store.open("a").unwrap();
    assert_eq!(&replay.report().unwrap(), seen.last().unwrap().status());
    assert_eq!(replay.report().unwrap().operators.len(), 64);
    assert!(
        replay.replayable()[0].0 > Duration::from_secs(5),
        "no sample was dropped"
    );
    assert!(assert_shows_only_what_was_seen(&mut replay, &seen, 10) > 1);
    assert!(run.warnings.lock().unwrap().is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_gives_one_warning_and_recording_resumes_when_there_is_room() {
    let store = Scratch::new();
    let mut run = store.begin("a");
    let mut seen = run.run_for(2.0);
    let (path, aside) = (store.file("a").unwrap(), store.folder().join("aside"));
    fs::rename(&path, &aside).unwrap();
    std::os::unix::fs::symlink("/dev/full", &path).unwrap();
    for tick in 0..20 {
        run.script.stage(&format!("added{tick}"));
        seen.extend(run.run_for(0.5));
    }
    // A write that fails for lack of room can leave a part of its frame.
    fs::write(
        &aside,
        [fs::read(&aside).unwrap(), vec![7; 100_000]].concat(),
    )
    .unwrap();
    fs::rename(&aside, &path).unwrap();
    seen.extend(run.run_for(12.0));
    seen.push(run.finish_after(0.0, State::Completed));

    let warnings = run.warnings.lock().unwrap();
    assert!(
        warnings.len() == 1 && warnings[0].contains("No space left"),
        "{warnings:?}"
    );
    let mut replay = store.open("a").unwrap();
    assert_eq!(replay.replayable().len(), 2);
    assert!(assert_shows_only_what_was_seen(&mut replay, &seen, 1) > 16);
    assert_eq!(&replay.report().unwrap(), seen.last().unwrap().status());
}

#[test]
fn a_store_that_cannot_be_written_gives_one_warning_for_all_runs() {
    let store = Scratch::new();
    // Permissions do not bind root, and a file in the folder's place binds everyone.
    fs::write(store.folder(), "").unwrap();
    let recorder = Recorder::start().unwrap();
    let warnings_of = |id: &str| {
        let mut run = Recorded::with(&recorder, &store, pipeline(id));
        assert_eq!(
            run.finish_after(1.0, State::Completed).status().run.records,
            Some(100)
        );
        run.warnings.lock().unwrap().clone()
    };
    let first = warnings_of("a");
    assert!(
        first.len() == 1 && first[0].contains("run a goes on"),
        "{first:?}"
    );
    assert!(warnings_of("b").is_empty() && warnings_of("c").is_empty());

    fs::remove_file(store.folder()).unwrap();
    assert!(warnings_of("d").is_empty());
    assert_eq!(store.ids(&[]), ["d"]);
    fs::remove_dir_all(store.folder()).unwrap();
    fs::write(store.folder(), "").unwrap();
    assert_eq!(warnings_of("e").len(), 1);
}

#[test]
fn a_store_that_is_removed_in_mid_run_is_written_again() {
    let store = Scratch::new();
    let mut run = store.begin("a");
    let mut seen = run.run_for(2.0);
    for part in ["", "runs", "inbox"] {
        run.script.stage(&format!("before-{part}"));
        seen.extend(run.run_for(1.0));
        fs::remove_dir_all(store.folder().join(part)).unwrap();
        seen.extend(run.run_for(12.0));
        assert_eq!(store.ids(&[("state", "running")]), ["a"], "{part}");
        assert!(assert_shows_only_what_was_seen(&mut store.open("a").unwrap(), &seen, 1) > 0);
    }
    fs::remove_dir_all(store.folder()).unwrap();
    let last = run.finish_after(0.0, State::Completed);
    let report = store.open("a").unwrap().report().unwrap();
    assert_eq!(report.run.records, last.status().run.records);
    assert_eq!(
        (report.operators.len(), &report.phases),
        (5, &last.status().phases)
    );
    assert_eq!(store.ids(&[("state", "completed")]), ["a"]);
    assert!(run.warnings.lock().unwrap().is_empty());
}

#[test]
fn a_copy_made_while_the_run_was_live_gives_way_to_a_later_one() {
    let (theirs, ours) = (Scratch::new(), Scratch::new());
    let mut run = theirs.begin("a");
    run.run_for(1.0);
    let early = theirs.bytes("a");
    run.finish_after(1.0, State::Completed);
    let finished = theirs.bytes("a");
    let (mut other, elsewhere) = (pipeline("a"), Scratch::new());
    other.info.started_unix_nanos += 1;
    Recorded::new(&elsewhere, other).finish_after(3.0, State::Completed);

    ours.import("early", &early[..]).unwrap();
    ours.set_pinned("a", true).unwrap();
    assert_eq!(ours.ids(&[("state", "interrupted")]), ["a"]);
    assert_fails(
        ours.import("other", &elsewhere.bytes("a")[..]),
        "already stored",
    );
    assert!(ours.import("finished", &finished[..]).unwrap().pinned);
    assert_eq!(
        ours.ids(&[("state", "completed"), ("pinned", "true")]),
        ["a"]
    );
    assert_fails(ours.import("early", &early[..]), "already stored");
    assert_eq!(ours.bytes("a"), finished);
}

#[test]
fn an_id_that_is_taken_or_is_a_path_harms_no_file() {
    let store = Scratch::new();
    store.record("a");
    let before = store.bytes("a");
    for (id, words) in [("a", "already stored"), ("../a", "id must be")] {
        let mut run = store.begin(id);
        run.finish_after(2.0, State::Failed);
        assert!(run.warnings.lock().unwrap()[0].contains(words));
    }
    assert_eq!((store.bytes("a"), store.files_in("runs")), (before, 1));
    assert_eq!(store.page(&[]).runs[0].state, State::Completed);
}

#[test]
fn runs_past_the_bound_on_open_files_are_stored_when_they_end() {
    let (store, recorder) = (Scratch::new(), Recorder::start().unwrap());
    let begin = |number: usize| Recorded::with(&recorder, &store, pipeline(&number.to_string()));
    let mut runs: Vec<Recorded> = (0..140).map(begin).collect();
    runs.iter_mut().for_each(|run| drop(run.run_for(0.5)));
    assert_eq!(store.files_in("runs"), 128);
    for (number, run) in runs.iter_mut().enumerate().rev() {
        let last = run.finish_after(0.0, State::Completed);
        assert_eq!(
            &store.open(&number.to_string()).unwrap().report().unwrap(),
            last.status()
        );
    }
}

/// Runs the calling test again in a child, which does `work` in the store and prints `ready`.
fn in_child(store: &Store, name: &str) -> Child {
    Command::new(std::env::current_exe().unwrap())
        .args([
            "--exact",
            std::thread::current().name().unwrap(),
            "--nocapture",
        ])
        .env("CHILD_STORE", store.folder())
        .env("CHILD_NAME", name)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap()
}

fn as_child() -> Option<(Store, String)> {
    Some((
        Store::new(std::env::var_os("CHILD_STORE")?),
        std::env::var("CHILD_NAME").ok()?,
    ))
}

#[test]
fn a_killed_process_leaves_an_interrupted_run_with_all_its_samples() {
    if let Some((store, name)) = as_child() {
        let mut run = Recorded::new(&store, pipeline(&name));
        run.run_for(3.0);
        println!("ready");
        let _ = std::io::stdin().read(&mut [0]);
        return;
    }
    let store = Scratch::new();
    let mut child = in_child(&store, "a");
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().ends_with("ready")));
    let mut replay = store.open("a").unwrap();
    assert_eq!(store.ids(&[("state", "running")]), ["a"]);
    assert_fails(store.delete("a"), "still being recorded");

    let before = store.bytes("a");
    child.kill().unwrap();
    child.wait().unwrap();
    let row = &store.page(&[("state", "interrupted")]).runs[0];
    assert_eq!((row.elapsed_seconds, row.records), (3.0, Some(300)));
    assert!(store.ids(&[("state", "running")]).is_empty());
    replay.refresh().unwrap();
    assert_eq!(
        replay.at(Duration::MAX).unwrap().status().run.state,
        State::Interrupted
    );
    assert_eq!(store.bytes("a"), before);
}

#[test]
fn a_listing_that_finds_the_last_note_still_empty_does_not_leave_the_run_live() {
    let store = Scratch::new();
    let mut run = store.begin("a");
    run.run_for(2.0);
    run.flush();
    let inbox = store.folder().join("inbox");
    let note = inbox.join("a.last.note");
    fs::write(&note, "").unwrap();
    assert_eq!(store.ids(&[("state", "running")]), ["a"]);

    // The note above stands for the one that the writer leaves.
    run.finish_after(1.0, State::Completed);
    for entry in fs::read_dir(&inbox).unwrap() {
        let path = entry.unwrap().path();
        if path != note {
            fs::remove_file(path).unwrap();
        }
    }
    assert_eq!(store.ids(&[("state", "completed")]), ["a"]);
}

#[test]
fn many_processes_write_one_store_while_others_read_it() {
    if let Some((store, name)) = as_child() {
        for number in 0..25 {
            let mut run = Recorded::new(&store, pipeline(&format!("{name}-{number}")));
            run.finish_after(1.0, State::Completed);
            assert!(run.warnings.lock().unwrap().is_empty());
            assert!(store.list(&Default::default()).unwrap().warnings.is_empty());
        }
        return;
    }
    let store = Scratch::new();
    let mut children = ["a", "b", "c", "d"].map(|name| in_child(&store, name));
    while children
        .iter_mut()
        .any(|child| child.try_wait().unwrap().is_none())
    {
        let page = store.page(&[]);
        assert!(page.warnings.is_empty(), "{:?}", page.warnings);
        assert!(
            page.runs.iter().all(|run| run.state != State::Interrupted),
            "{page:?}"
        );
        if let Some(newest) = page.runs.first() {
            assert_ne!(
                store.open(&newest.id).unwrap().report().unwrap().run.state,
                State::Interrupted
            );
        }
    }
    assert!(
        children
            .iter_mut()
            .all(|child| child.wait().unwrap().success())
    );
    assert_eq!(store.ids(&[("state", "completed")]).len(), 100);
}
