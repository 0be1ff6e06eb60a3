//! What was seen live is what a file gives back.

use std::fs;
use std::time::Duration;

use flowgauge_status::testing::{Doing, Script, Stage};
use flowgauge_status::{LinkRef, State};
use flowgauge_store::testing::{Recorded, pipeline};
use flowgauge_store::{Replay, Subject};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{Scratch, assert_fails, assert_shows_only_what_was_seen, moment};

const READ: Stage = Stage {
    operator: 0,
    worker: 0,
    workers: 1,
};
const WRITE: Stage = Stage {
    operator: 1,
    worker: 1,
    workers: 1,
};

/// Makes `write` the bottleneck, or `read`, or has `write` hang.
fn behave(script: &mut Script, way: u8) {
    let (busy, blocked, starved) = (Doing::Busy, Doing::Blocked(0), Doing::Starved(0));
    let (read, write, rate, queued) = match way {
        0 => (
            vec![(busy, 0.2), (blocked, 0.8)],
            vec![(busy, 1.0)],
            100.0,
            8,
        ),
        1 => (
            vec![(busy, 1.0)],
            vec![(busy, 0.3), (starved, 0.7)],
            30.0,
            0,
        ),
        _ => (vec![(blocked, 1.0)], vec![(busy, 1.0)], 0.0, 8),
    };
    script
        .spend(READ, &read)
        .spend(WRITE, &write)
        .flow(0, rate)
        .queue(0, queued);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 6,
        rng_seed: RngSeed::Fixed(5),
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_kept_sample_replays_as_it_was_seen(
        spells in prop::collection::vec((0..3u8, prop::collection::vec(1..400u32, 1..40)), 20..30),
        thinned: bool,
    ) {
        let store = Scratch::new();
        if thinned {
            store.set_limit(400_000).unwrap();
        }
        let mut run = store.begin("a");
        let mut seen = Vec::new();
        for (spell, (way, gaps)) in spells.iter().enumerate() {
            behave(&mut run.script, *way);
            if spell % 10 == 9 {
                let late = run.script.stage(&format!("late{spell}"));
                run.script.connect(WRITE, late, 4);
                run.script.spend(late, &[(Doing::StarvedOnAny, 1.0)]);
            }
            seen.extend(gaps.iter().map(|&millis| run.tick(f64::from(millis) / 1e3)));
            run.flush();
        }
        seen.push(run.end(State::Completed));
        run.flush();

        let mut replay = store.open("a").unwrap();
        let exact = assert_shows_only_what_was_seen(&mut replay, &seen, 1);
        prop_assert!(exact >= 2 && (exact < seen.len()) == thinned, "{exact} of {}", seen.len());
        // Backwards, each moment needs a new fold.
        for live in seen.iter().rev().step_by(17).filter(|_| !thinned) {
            let shown = replay.at(moment(live)).unwrap();
            prop_assert_eq!(shown.status(), live.status());
        }
        prop_assert_eq!(&replay.report().unwrap(), seen.last().unwrap().status());
    }
}

#[test]
fn records_that_take_longer_than_the_lead_in_replay_as_they_were_seen() {
    let store = Scratch::new();
    let mut run = store.begin("a");
    let mut seen = Vec::new();
    for _ in 0..4 {
        run.script.flow(0, 0.0);
        seen.extend(run.run_for(11.75));
        run.script.flow(0, 4.0);
        seen.push(run.tick(0.25));
        run.flush();
    }
    let mut replay = store.open("a").unwrap();
    for live in seen[96..].iter().rev().step_by(7) {
        let write = &live.status().operators[1];
        assert_eq!(write.typical_pause_seconds, Some(12.0));
        assert_eq!(write.records_in_per_second, Some(1.0 / 12.0));
        assert_eq!(replay.at(moment(live)).unwrap().status(), live.status());
    }
}

#[test]
fn a_month_stays_small_and_keeps_exact_totals_and_phases() {
    const DAY: f64 = 86_400.0;
    let store = Scratch::new();
    store.set_limit(2_000_000).unwrap();
    let mut script = pipeline("month");
    script.info.interval_nanos = 60_000_000_000;
    let mut run = Recorded::new(&store, script);
    for day in 0..30 {
        behave(&mut run.script, day % 2);
        run.run_for(DAY);
        assert!(store.bytes("month").len() <= 250_000, "on day {day}");
    }
    let live = run.finish_after(0.0, State::Completed);

    let mut replay = store.open("month").unwrap();
    let report = replay.report().unwrap();
    assert_eq!(&report, live.status());
    assert_eq!(report.run.records, Some(15 * 86_400 * (100 + 30)));
    assert!(report.phases.len() >= 30, "{:?}", report.phases);
    for day in 0..30 {
        let noon = (f64::from(day) + 0.5) * DAY;
        let shown = replay.at(Duration::from_secs_f64(noon)).unwrap();
        assert!(
            noon - shown.status().run.elapsed_seconds < DAY / 2.0,
            "day {day} has no sample"
        );
    }
}

#[test]
fn replay_judges_by_the_thresholds_that_held_live() {
    let store = Scratch::new();
    let mut script = pipeline("a");
    script.settings.hot_threshold = 0.125;
    Recorded::new(&store, script).finish_after(1.0, State::Failed);
    let report = store.open("a").unwrap().report().unwrap();
    assert_eq!(
        (report.run.hot_threshold, report.run.state),
        (Some(0.125), State::Failed)
    );
}

#[test]
fn a_reader_follows_a_live_file_through_thinning_to_its_end() {
    let store = Scratch::new();
    store.set_limit(100_000).unwrap();
    let mut run = store.begin("a");
    run.flush();
    let mut replay = store.open("a").unwrap();
    assert_fails(replay.at(Duration::MAX), "no stored status yet");
    let mut shrank = false;
    for _ in 0..40 {
        let before = store.bytes("a").len();
        let live = run.run_for(2.0).pop().unwrap();
        shrank |= store.bytes("a").len() < before;
        replay.refresh().unwrap();
        assert!(replay.is_live());
        assert_eq!(replay.at(Duration::MAX).unwrap().status(), live.status());
    }
    assert!(shrank);
    assert_eq!(replay.report().unwrap(), run.script.report());
    let last = run.finish_after(0.0, State::Killed);
    replay.refresh().unwrap();
    assert_eq!(replay.at(Duration::MAX).unwrap().status(), last.status());
}

#[test]
fn a_copy_of_a_live_file_is_interrupted_and_the_file_is_not() {
    let store = Scratch::new();
    let mut run = store.begin("a");
    run.run_for(2.0);
    let copy = store.folder().join("a.fgrun");
    fs::write(&copy, store.bytes("a")).unwrap();
    let state = |path| Replay::open(path).unwrap().report().unwrap().run.state;
    assert_eq!(state(store.file("a").unwrap()), State::Running);
    assert_eq!(state(copy.clone()), State::Interrupted);
    let report = Replay::open(copy).unwrap().report().unwrap();
    assert_eq!(&report, run.script.interrupt().status());
}

#[test]
fn a_very_large_run_writes_bursts_and_a_sample_in_every_second() {
    let store = Scratch::new();
    let mut script = pipeline("a");
    script.info.interval_nanos = 20_000_000;
    // Text that does not compress stands in for many channels.
    let noise = std::iter::successors(Some(1u64), |state| {
        Some(state.wrapping_mul(6364136223846793005) ^ 1)
    });
    let noise: String = noise
        .take(90_000)
        .map(|state| char::from((state >> 58) as u8 + 48))
        .collect();
    script.sample.error = noise;
    let mut run = Recorded::new(&store, script);
    let mut seen = run.run_for(9.0);
    let after_burst = store.bytes("a").len();
    for _ in 0..4 {
        seen.extend(run.run_for(1.1));
        let stored = store
            .open("a")
            .unwrap()
            .report()
            .unwrap()
            .run
            .elapsed_seconds;
        assert!(seen.last().unwrap().status().run.elapsed_seconds - stored < 1.0);
    }
    assert!(store.bytes("a").len() - after_burst < 8 * 91_000);
    assert!(assert_shows_only_what_was_seen(&mut store.open("a").unwrap(), &seen, 60) > 2);
}

#[test]
fn a_history_misses_nothing_between_its_points() {
    let store = Scratch::new();
    let mut run = store.begin("a");
    behave(&mut run.script, 1);
    run.run_for(42.0);
    behave(&mut run.script, 2);
    run.run_for(1.0);
    behave(&mut run.script, 1);
    run.script.stage("late");
    run.finish_after(57.0, State::Completed);

    let mut replay = store.open("a").unwrap();
    let link = replay
        .history(&Subject::Link(LinkRef::new("read", "write", 0)), 10)
        .unwrap();
    assert_eq!(
        link.seconds,
        (1..=10)
            .map(|point| f64::from(point) * 10.0)
            .collect::<Vec<_>>()
    );
    let blocked: Vec<f64> = link.columns["blocked"].iter().flatten().copied().collect();
    assert_eq!(blocked, [0.0, 0.0, 0.0, 0.0, 0.1, 0.0, 0.0, 0.0, 0.0, 0.0]);
    let late = replay
        .history(&Subject::Operator("late".into()), 2000)
        .unwrap();
    assert_eq!((late.seconds[0], late.seconds.len()), (43.25, 57 * 4));
    assert!(late.columns["busy"].iter().all(|busy| *busy == Some(1.0)));
    assert_fails(
        replay.history(&Subject::Operator("late".into()), 0),
        "from 2 to 2000",
    );
}
