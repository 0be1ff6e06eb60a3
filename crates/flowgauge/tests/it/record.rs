//! An engine's runs in the store. The recorder is the process's, so tests that break it have their own.

use std::time::Duration;

use flowgauge::testing::ManualRun;
use flowgauge::{Activity, Run, RunBuilder};
use flowgauge_store::Store;
use serde_json::{Value, json};

use crate::manual::{second, seconds};
use crate::serve::{get, in_own_process, log_of};

fn builder(store: &Store) -> RunBuilder {
    Run::builder("etl")
        .store(store.folder())
        .interval(seconds(1))
        .end_timeout(seconds(60))
}

fn stored(store: &Store, id: &str, at: Duration) -> Value {
    json!(store.open(id).unwrap().at(at).unwrap().status())
}

#[test]
fn a_run_is_stored_by_the_time_that_it_has_ended_and_replays_as_it_was_seen() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    let run = ManualRun::start(builder(&store).store_limit(5_000_000)).unwrap();
    let (mut workers, mut seen) = (Vec::new(), Vec::new());
    for number in 0..8 {
        workers.push(run.operator(format!("step{number}").as_str()).worker());
        workers[number / 2].set([Activity::DATA, Activity::STARVED][number % 2]);
        seen.push(second(&run));
    }
    run.advance(seconds(1));
    run.fail("out of memory");
    seen.push(run.sample());
    for (number, live) in seen.iter().enumerate().rev() {
        assert_eq!(&stored(&store, run.id(), seconds(number as u64 + 1)), live);
    }
    assert_eq!(
        (&seen[8]["run"]["error"], store.limit()),
        (&json!("out of memory"), flowgauge_store::DEFAULT_LIMIT)
    );
}

/// Their window is longer than the stretch of samples that a replay reads.
#[test]
fn latencies_replay_as_they_were_seen() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path());
    let run = ManualRun::start(builder(&store)).unwrap();
    let link = run.link(&run.operator("read"), &run.operator("write"));
    let (sender, receiver) = link.credit_channel(100);
    let mut seen = Vec::new();
    for number in 1..=25 {
        sender.send(run.stamp(), flowgauge::Size::bytes(1)).unwrap();
        run.advance(Duration::from_millis(900 - 30 * number));
        receiver.recv().unwrap().finish();
        run.advance(Duration::from_millis(100 + 30 * number));
        seen.push(run.sample());
    }
    run.advance(seconds(1));
    run.finish();
    for number in [24, 12, 3] {
        assert_eq!(
            stored(&store, run.id(), seconds(number as u64 + 1)),
            seen[number]
        );
    }
    let report = json!(store.open(run.id()).unwrap().report().unwrap());
    assert_eq!(seen[24]["links"][0]["queueWait"]["count"], 7);
    assert_eq!(report["links"][0]["queueWait"]["count"], 25);
    assert_eq!(report["run"]["latency"]["longestSeconds"], 0.87);
}

#[cfg(unix)]
#[test]
fn a_slow_disk_does_not_stall_the_view() {
    in_own_process(&[], || {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path());
        let mut disk = flowgauge_store::testing::HungDisk::new(&store);
        let quick = builder(&store).interval(Duration::from_millis(10));
        let (bus, events) = std::sync::mpsc::channel();
        let tell = move |_: &flowgauge::Event| Ok(bus.send(())?);
        let run = quick
            .serve(false)
            .bus(std::sync::Arc::new(tell))
            .start()
            .unwrap();
        disk.await_recorder();
        while run
            .snapshot()
            .is_none_or(|snapshot| snapshot.sequence() < 20)
        {
            events.recv_timeout(seconds(60)).unwrap();
        }
        // Nor does it hold up the end of a run for longer than that run allows.
        let short = builder(&store)
            .serve(false)
            .end_timeout(Duration::from_millis(50));
        short.start().unwrap().finish();
        assert!(store.file(run.id()).is_err());

        drop(disk);
        run.finish();
        assert_eq!(
            stored(&store, run.id(), Duration::MAX)["run"]["state"],
            "completed"
        );
    });
}

#[test]
fn a_store_that_cannot_be_written_leaves_runs_going_with_one_warning() {
    in_own_process(&[], || {
        let not_a_folder = tempfile::NamedTempFile::new().unwrap();
        let store = Store::new(not_a_folder.path());
        let log = log_of(|| {
            for _ in 0..3 {
                let run = ManualRun::start(builder(&store)).unwrap();
                assert_eq!(second(&run)["run"]["state"], "running");
                run.finish();
                assert_eq!(run.sample()["run"]["state"], "completed");
            }
        });
        assert_eq!(log.matches("may not be stored in full").count(), 1, "{log}");
    });
}

#[test]
fn a_run_can_stay_out_of_the_store_and_a_tiny_limit_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let store = Store::new(folder.path().join("store"));
    ManualRun::start(builder(&store).record(false))
        .unwrap()
        .finish();
    ManualRun::start(builder(&store).store("off"))
        .unwrap()
        .finish();
    assert!(!store.folder().exists() && !std::path::Path::new("off").exists());
    let refusal = ManualRun::start(builder(&store).store_limit(10)).unwrap_err();
    assert!(refusal.to_string().contains("store_limit"), "{refusal}");
}

#[test]
fn the_server_lists_the_store_and_changes_it_only_if_allowed() {
    in_own_process(&[("FLOWGAUGE_LISTEN", "127.0.0.1:0")], || {
        let folder = tempfile::tempdir().unwrap();
        let store = Store::new(folder.path());
        for allowed in [false, true] {
            let builder = builder(&store);
            let builder = if allowed {
                builder.allow_store_changes(true)
            } else {
                builder
            };
            let run = builder.start().unwrap();
            run.finish();
            let list = get(run.server().unwrap().address(), "/api/runs", "");
            let says = format!(r#""stored":true,"canChange":{allowed}"#);
            assert!(list.contains(run.id()) && list.contains(&says), "{list}");
        }
    });
}
