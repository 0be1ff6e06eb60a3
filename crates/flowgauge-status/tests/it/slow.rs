//! Figures that need more than one window: slow rates, typical pauses and trends.

use fastrand::Rng;
use flowgauge_status::testing::{Doing::*, Script};
use flowgauge_status::{Pipeline, Settings, State, Status};

use crate::shapes::*;

const TICK: f64 = 0.25;

/// Ticks once, after this many messages of one record each were sent on channel 0, and taken.
fn tick(script: &mut Script, sent: u64, taken: u64) -> Status {
    let seconds = script.info.interval_nanos as f64 / 1e9;
    script.flow_unevenly(0, sent as f64 / seconds, taken as f64 / seconds);
    script.tick(seconds).status().clone()
}

/// The status at each tick of a run in which one record goes through at each of `times`.
fn records_at(times: &[f64], interval: f64, seconds: f64) -> Vec<Status> {
    let (mut script, ..) = pair();
    script.info.interval_nanos = (interval * 1e9) as u64;
    let until = |tick: u32| {
        times
            .iter()
            .filter(|&&time| time <= f64::from(tick) * interval)
            .count()
    };
    let ticks = 1..=(seconds / interval) as u32;
    let counts = ticks.map(|number| (until(number) - until(number - 1)) as u64);
    counts
        .map(|count| tick(&mut script, count, count))
        .collect()
}

/// `count` times that are `period` apart, each with one record for each of `offsets`.
fn every(period: f64, count: u32, offsets: &[f64]) -> Vec<f64> {
    let starts = (1..=count).map(|number| f64::from(number) * period);
    starts
        .flat_map(|start| offsets.iter().map(move |offset| start + offset))
        .collect()
}

fn rates(status: &Status) -> [f64; 5] {
    [
        status.operators[0].records_out_per_second,
        status.links[0].messages_per_second,
        status.links[0].records_per_second,
        status.operators[1].records_in_per_second,
        status.run.records_per_second,
    ]
    .map(Option::unwrap)
}

fn between(statuses: &[Status], from: f64, to: f64) -> impl Iterator<Item = &Status> {
    let within = move |status: &&Status| (from..=to).contains(&status.run.elapsed_seconds);
    assert!(statuses.iter().any(|status| within(&status)));
    statuses.iter().filter(within)
}

#[test]
fn slow_records_have_their_true_rate_in_every_update() {
    for (period, offsets, interval) in [
        (1.503, &[0.0][..], TICK),
        (1.503, &[0.0], 0.02),
        (1.503, &[0.0; 4], TICK),
        // Four workers in step, whose records fall on both sides of a sample.
        (1.5, &[-0.002, -0.001, 0.001, 0.002], TICK),
        (1.5, &[0.0, 0.375, 0.75, 1.125], TICK),
        (11.0, &[0.0], TICK),
    ] {
        let statuses = records_at(&every(period, 12, offsets), interval, 12.0 * period);
        let truth = offsets.len() as f64 / period;
        for status in between(&statuses, 2.0 * period + TICK, 12.0 * period) {
            let is_true = rates(status)
                .iter()
                .all(|rate| (rate / truth - 1.0).abs() < 0.13);
            let at = status.run.elapsed_seconds;
            assert!(
                is_true,
                "{:?} for {truth} at {at} s, {offsets:?}",
                rates(status)
            );
        }
    }
}

#[test]
fn a_slow_rate_falls_to_zero_when_a_record_is_overdue() {
    let statuses = records_at(&every(1.5, 4, &[0.0]), TICK, 12.0);
    assert!(between(&statuses, 6.0, 8.0).all(|status| rates(status)[0] > 0.6));
    assert!(between(&statuses, 8.5, 12.0).all(|status| rates(status) == [0.0; 5]));
}

#[test]
fn a_fast_flow_has_the_rate_of_its_window_through_stops_and_starts() {
    let (mut script, ..) = pair();
    let counts = [[25; 12], [0; 12], [25; 12], [0; 12]].concat();
    for (number, &count) in counts.iter().enumerate() {
        let window = &counts[number.saturating_sub(3)..=number];
        let truth = window.iter().sum::<u64>() as f64 / (window.len() as f64 * TICK);
        assert_eq!(rates(&tick(&mut script, count, count)), [truth; 5]);
    }
}

#[test]
fn the_typical_pause_is_known_once_one_has_ended() {
    let pause = |status: &Status| status.operators[1].typical_pause_seconds;
    let slow = records_at(&every(3.5, 5, &[0.0]), TICK, 18.0);
    assert!(between(&slow, 0.0, 3.25).all(|status| pause(status).is_none()));
    between(&slow, 3.5, 18.0).for_each(|status| assert_near(pause(status), 3.5));

    let batches = records_at(&every(4.0, 3, &[0.0; 100]), TICK, 12.0);
    assert_near(pause(batches.last().unwrap()), 4.0);
    for interval in [TICK, 5.0] {
        let fast = records_at(&every(0.1, 200, &[0.0]), interval, 20.0);
        assert!(fast.iter().all(|status| pause(status).is_none()));
    }
}

#[test]
fn a_wait_for_input_is_no_pause() {
    let (mut script, _, write, channel) = pair();
    script.spend(write, &[(Busy, 0.01), (Starved(channel), 0.99)]);
    for number in 1..=60 {
        let count = u64::from(number % 20 == 0);
        assert_eq!(
            tick(&mut script, count, count).operators[1].typical_pause_seconds,
            None
        );
    }
}

fn trend(status: &Status) -> f64 {
    status.links[0].backlog_trend_per_second.unwrap()
}

/// A queue with one server, where arrivals and work come at random. One status per tick.
fn random_queue(seed: u64, capacity: f64, load: f64, seconds: f64) -> Vec<Status> {
    let ((mut script, ..), mut random) = (pair(), Rng::with_seed(seed));
    let (mut queued, mut time, events) = (0, 0.0, capacity * (1.0 + load));
    let statuses = (1..=(seconds / TICK) as u32).map(|number| {
        let (mut sent, mut taken) = (0, 0);
        while time < f64::from(number) * TICK {
            time -= (1.0 - random.f64()).ln() / events;
            if random.f64() < load / (1.0 + load) {
                (sent, queued) = (sent + 1, queued + 1);
            } else if queued > 0 {
                (taken, queued) = (taken + 1, queued - 1);
            }
        }
        tick(&mut script, sent, taken)
    });
    statuses.collect()
}

#[test]
fn a_queue_that_wanders_at_high_load_has_next_to_no_trend() {
    for capacity in [20.0, 200.0, 2_000.0] {
        let statuses = (0..8).flat_map(|seed| random_queue(seed, capacity, 0.95, 60.0));
        let wrong = statuses.filter(|status| trend(status) > 0.0).count();
        assert!(
            wrong <= 5,
            "{wrong} of 1,920 updates at {capacity} a second"
        );
    }
}

#[test]
fn a_queue_fed_three_times_too_fast_has_a_trend_within_a_window() {
    for seed in 0..8 {
        for status in between(&random_queue(seed, 200.0, 3.0, 6.0), 1.0, 6.0) {
            assert!((300.0..500.0).contains(&trend(status)), "{}", trend(status));
        }
    }
}

#[test]
fn a_steady_excess_has_a_trend_until_it_stops() {
    for (sent, taken, within) in [
        (30.0, 10.0, 1.0),
        (103.0, 100.0, 3.0),
        (10_300.0, 10_000.0, 1.0),
        (3.0, 1.0, 5.0),
    ] {
        let (mut script, ..) = pair();
        script.flow(0, taken).run_for(6.0);
        script.flow_unevenly(0, sent, taken).run_for(within - TICK);
        for _ in 0..20 {
            let found = trend(script.tick(TICK).status());
            assert!(
                (found / (sent - taken) - 1.0).abs() < 0.35,
                "{found} for {sent}"
            );
        }
        script
            .flow(0, taken)
            .run_for(if sent > 10.0 { 1.25 } else { 3.0 });
        (0..20).for_each(|_| assert_eq!(trend(script.tick(TICK).status()), 0.0, "{sent}"));
    }
}

#[test]
fn samples_that_come_far_less_often_than_the_interval_still_show_a_trend() {
    let (mut script, ..) = pair();
    script.flow_unevenly(0, 30.0, 10.0);
    let trends = [(); 6].map(|()| trend(script.tick(4.0).status()).round());
    assert_eq!(trends[3..], [20.0; 3]);
}

#[test]
fn one_burst_is_no_trend() {
    for burst in [&[5_000][..], &[2_000, 3_000]] {
        let (mut script, ..) = pair();
        for extra in [&[0; 8], burst, &[0; 24]].concat() {
            assert_eq!(trend(&tick(&mut script, 25 + extra, 25)), 0.0);
        }
    }
}

#[test]
fn a_queue_that_a_timer_empties_has_no_trend() {
    for period in [0.1, 0.3, 0.7, 1.0, 1.3, 2.1, 4.0] {
        let ((mut script, ..), mut taken) = (pair(), 0);
        for number in 1..=120 {
            let now = f64::from(number) * TICK;
            let emptied = ((now / period + 1e-9).floor() * period * 1000.0).round() as u64;
            let status = tick(
                &mut script,
                250,
                emptied - std::mem::replace(&mut taken, emptied),
            );
            assert!(
                now < period || trend(&status) == 0.0,
                "at {now} s of {period}"
            );
        }
    }
}

#[test]
fn a_report_has_the_trend_that_the_run_ended_with() {
    for (seconds_steady, left_per_second) in [(0.0, 200.0), (4.0, 0.0)] {
        let (mut script, ..) = pair();
        script.flow_unevenly(0, 300.0, 100.0).run_for(4.0);
        script.flow(0, 100.0).run_for(seconds_steady + TICK);
        let report = script.finish(State::Completed);
        assert_near(trend(report.status()), left_per_second * 4.0 / 4.25);
    }
}

#[test]
fn workers_that_pile_up_have_a_trend_also_in_the_report() {
    let (mut script, _, write, _) = pair();
    let mut started = vec![write];
    for _ in 0..16 {
        started.push(script.start_workers(write, 10));
        script.tick(TICK);
    }
    let live = script.pipeline().latest().unwrap().status().clone();
    assert_near(live.operators[1].worker_trend_per_second, 40.0);
    assert_near(live.operators[1].workers_started_per_second, 40.0);
    assert_eq!(live.operators[0].worker_trend_per_second, Some(0.0));
    for stage in started {
        script.end_workers(stage, State::Completed);
    }
    let report = script.finish(State::Completed);
    assert_near(
        report.status().operators[1].worker_trend_per_second,
        161.0 / 4.0,
    );
}

#[test]
fn a_replay_from_the_middle_has_the_same_trends() {
    let ((mut script, ..), mut random) = (pair(), Rng::with_seed(5));
    let mut seen = Vec::new();
    for number in 0..240 {
        let excess = if number % 80 < 50 { 30.0 } else { 0.0 };
        script.flow_unevenly(0, 1000.0 + excess + 20.0 * random.f64(), 1010.0);
        let snapshot = script.tick(0.05 + 0.1 * random.f64());
        seen.push((script.sample.clone(), snapshot));
    }
    assert!(seen.iter().any(|(_, live)| trend(live.status()) > 0.0));
    let memory = script.pipeline().memory();
    assert!(memory.as_secs_f64() <= 8.0);
    for (last, (sample, live)) in seen.iter().enumerate().skip(100).step_by(3) {
        let oldest = sample.elapsed_nanos - memory.as_nanos() as u64;
        let first = seen
            .iter()
            .rposition(|(old, _)| old.elapsed_nanos <= oldest)
            .unwrap();
        let mut replay = Pipeline::new(script.info.clone(), Settings::default());
        replay.extend(&script.topology).unwrap();
        let replayed = seen[first..=last]
            .iter()
            .map(|(sample, _)| replay.push(sample).unwrap());
        let replayed = replayed.fold(None, |_, newest| Some(newest)).unwrap();
        assert_eq!(replayed.status().links, live.status().links);
        assert_eq!(replayed.status().operators, live.status().operators);
    }
}
