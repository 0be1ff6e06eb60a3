//! The shapes of real programs, on a scripted clock. `benches/programs` runs such programs for real.

use flowgauge_status::testing::{Doing::*, Script, Stage};
use flowgauge_status::{Change, Forecast, ForecastError, LimitKind, Rule, State, Status, forecast};

use crate::shapes::*;

fn with_workers(status: &Status, operator: &str, workers: u32) -> Forecast {
    forecast(status, &Change::default().workers(operator, workers)).unwrap()
}

#[track_caller]
fn assert_range(forecast: &Forecast, at_least: f64, speedup: f64) {
    assert_near(forecast.speedup_at_least, at_least);
    assert_near(forecast.speedup, speedup);
}

#[track_caller]
fn assert_says(status: &Status, words: &str) {
    let text = &status.verdict.text;
    assert!(text.contains(words), "{text}");
}

fn warns(status: &Status, words: &str) -> bool {
    status.warnings.iter().any(|text| text.contains(words))
}

/// `read` is blocked on `write`, whose workers take 100 records a second from one queue.
fn blocked_on(workers: usize) -> (Script, Stage, Stage) {
    let mut script = Script::new("blocked");
    let (read, write) = (script.stage("read"), script.stage_of("write", workers));
    let channel = script.connect(
        read,
        Stage {
            workers: 0,
            ..write
        },
        8,
    );
    script.spend(read, &[(Busy, 0.01), (Blocked(channel), 0.99)]);
    script.flow(channel, 100.0).queue(channel, 8);
    (script, read, write)
}

#[test]
fn dropped_sends_are_offered_input_and_retries_are_not() {
    let (mut script, read, _, channel) = pair();
    script.spend(read, &[(Busy, 0.01), (Outside, 0.99)]);
    script.flow(channel, 100.0).queue(channel, 8);
    let status = after(script.refuse(channel, 300.0, 300.0), 2.0);
    assert_eq!(blame(&status), "bottleneck write");
    assert_says(&status, "300 messages a second are dropped");
    let far = with_workers(&status, "write", 16);
    assert_eq!(far.limit.kind, LimitKind::Input);
    assert_range(&far, 4.0, 4.0);

    // The sender sleeps between its tries, which must not make it a bottleneck too.
    script.spend(read, &[(Sleeping, 1.0)]);
    let status = after(script.refuse(channel, 900.0, 0.0), 3.0);
    assert_eq!(blame(&status), "bottleneck write");
    assert_range(&with_workers(&status, "write", 2), 1.0, 2.0);
}

#[test]
fn bursts_that_overflow_an_idle_receivers_queue_are_the_links_fault() {
    let (mut script, read, write, channel) = pair();
    script.spend(read, &[(Busy, 0.01), (Outside, 0.99)]);
    script.spend(write, &[(Busy, 0.2), (Starved(channel), 0.8)]);
    let status = after(script.flow(channel, 100.0).refuse(channel, 50.0, 50.0), 2.0);
    assert_eq!(blame(&status), "link-bound read>write");
}

#[test]
fn ends_that_work_by_turns_gain_from_a_faster_receiver() {
    let (mut script, read, write, channel) = pair();
    script.spend(read, &[(Sleeping, 0.5), (Blocked(channel), 0.5)]);
    script.spend(write, &[(Starved(channel), 0.5), (Sleeping, 0.5)]);
    let live = after(script.flow(channel, 100.0), 4.0);
    assert_eq!(blame(&live), "link-bound read>write");
    let report = script.finish(flowgauge_status::State::Completed);
    for status in [&live, report.status()] {
        assert_range(&with_workers(status, "write", 4), 1.0, 1.6);
    }
}

#[test]
fn a_window_gains_from_workers_only_as_far_as_requests_queue() {
    for (queued, speedup, kind) in [(0, 1.0, LimitKind::Window), (7, 4.0, LimitKind::Work)] {
        let (mut script, read, write, channel) = pair();
        script.spend(read, &[(AwaitingOperator(write.operator), 1.0)]);
        let status = after(script.flow(channel, 50.0).queue(channel, queued), 2.0);
        assert_eq!(blame(&status), "bottleneck write");
        let forecast = with_workers(&status, "write", 4);
        assert_range(&forecast, speedup, speedup);
        assert_eq!(forecast.limit.kind, kind);
    }
}

#[test]
fn workers_that_pile_up_are_a_backlog() {
    let (mut script, read, write, channel) = pair();
    script.spend(read, &[(Busy, 0.01), (Outside, 0.99)]);
    script
        .spend(write, &[(Starved(channel), 1.0)])
        .flow(channel, 80.0);
    for _ in 0..12 {
        let [served, waiting] = [5, 15].map(|count| script.start_workers(write, count));
        script
            .spend(waiting, &[(Awaiting, 1.0)])
            .end_workers(served, State::Completed);
        script.tick(0.25);
    }
    let status = script.pipeline().latest().unwrap().status().clone();
    assert_eq!(
        (blame(&status), more_workers(&status)),
        ("bottleneck write".into(), vec![])
    );
    assert_eq!(hinted(&status, Rule::BacklogGrowing), ["write"]);
}

#[test]
fn a_long_poll_is_charged_to_the_task_that_holds_the_thread() {
    for (threads, expected) in [(1, "bottleneck archive"), (2, "bottleneck write")] {
        let (mut script, read, write) = blocked_on(1);
        let archive = script.stage("archive");
        let channel = script.connect(read, archive, 256);
        script
            .flow(channel, 100.0)
            .pool(threads, &[read, write, archive]);
        script.spend(write, &[(Awaiting, 1.0)]);
        script.spend(archive, &[(Starved(channel), 0.5), (Busy, 0.5)]);
        Script::add_lengths(&mut script.sample.operators[archive.operator].steps, 0.3, 3);
        let status = after(&mut script, 2.0);
        assert_eq!(blame(&status), expected);
        assert_eq!(
            hinted(&status, Rule::LongPoll).len(),
            usize::from(threads == 1)
        );
    }
}

#[test]
fn a_forecast_is_a_range_unless_the_waits_are_known_to_scale() {
    for doing in [Sleeping, OnNetwork, Awaiting] {
        for (scales, at_least) in [(false, 1.0), (true, 4.0)] {
            let (mut script, _, write) = blocked_on(1);
            script.topology.operators[write.operator].waits_scale = scales;
            let status = after(script.spend(write, &[(doing, 1.0)]), 2.0);
            assert_range(&with_workers(&status, "write", 4), at_least, 4.0);
            assert_near(status.suggestions[0].speedup_at_least, at_least);
            let words = match scales {
                true => "about 4× the throughput;",
                false => "up to 4× the throughput if what write waits on can serve 4 at once",
            };
            assert_says(&status, words);
        }
    }
}

#[test]
fn an_operator_that_mostly_awaits_is_not_capped_by_the_cores() {
    let (mut script, _, write) = blocked_on(1);
    script.spend(write, &[(Computing, 0.001), (Awaiting, 0.999)]);
    script.sample.workers[write.worker].cpu_nanos = Some(1_000_000);
    script.sample.cpu.get_or_insert_default().cores = Some(2.0);
    assert_near(
        with_workers(script.tick(1.0).status(), "write", 8).speedup,
        8.0,
    );
}

#[test]
fn workers_on_one_lock_gain_nothing_from_more_of_them() {
    let (mut script, _, write) = blocked_on(4);
    let status = after(
        script.spend(write, &[(Computing, 0.28), (AwaitingOperator(1), 0.72)]),
        2.0,
    );
    assert_eq!(
        (blame(&status), more_workers(&status)),
        ("bottleneck write".into(), vec![])
    );
    let more = with_workers(&status, "write", 16);
    assert_range(&more, 1.0, 1.0);
    assert_eq!(more.limit.kind, LimitKind::Lock);
    assert_near(with_workers(&status, "write", 1).speedup, 1.0 / 1.12);
}

#[test]
fn idle_workers_at_a_lock_are_no_bottleneck() {
    let mut script = Script::new("receiver in a mutex");
    let (listen, pool) = (script.stage("listen"), script.stage_of("pool", 8));
    let channel = script.connect(listen, Stage { workers: 0, ..pool }, 8);
    script
        .spend(listen, &[(Busy, 0.01), (Outside, 0.99)])
        .flow(channel, 50.0);
    let idle = [
        (Sleeping, 0.03),
        (Starved(channel), 0.125),
        (AwaitingOperator(1), 0.845),
    ];
    assert_eq!(
        blame(&after(script.spend(pool, &idle), 2.0)),
        "input-bound listen"
    );

    // Half of these workers wait for a job, on a condition variable that has no probe.
    let mut script = Script::new("condvar");
    let pool = script.stage_of("pool", 8);
    script.spend(pool, &[(Computing, 0.5), (AwaitingOperator(0), 0.5)]);
    assert_eq!(blame(&after(&mut script, 2.0)), "none pool");
}

#[test]
fn a_parked_thread_is_blamed_only_if_nothing_else_explains_the_flow() {
    let (mut script, read, write) = blocked_on(1);
    script.spend(write, &[(Parked, 1.0)]);
    let status = after(&mut script, 2.0);
    assert_eq!(blame(&status), "bottleneck write");
    assert!(warns(&status, "write waits on something that has no probe"));

    // It waits for tickets that `compress` answers.
    let compress = script.stage("compress");
    let jobs = script.connect(read, compress, 8);
    let status = after(
        script.spend(compress, &[(Sleeping, 1.0)]).flow(jobs, 100.0),
        4.0,
    );
    assert_eq!(blame(&status), "bottleneck compress");
    let faster = forecast(&status, &Change::default().faster("compress", 3.0));
    assert_range(&faster.unwrap(), 1.0, 3.0);
}

#[test]
fn a_slow_operator_behind_a_channel_without_a_probe_is_named() {
    let (mut script, _, write) = blocked_on(1);
    let store = script.stage("store");
    script.spend(write, &[(Computing, 0.6), (Parked, 0.4)]);
    let status = after(script.spend(store, &[(Sleeping, 1.0)]), 2.0);
    let kinds: Vec<_> = status
        .verdicts
        .iter()
        .map(|verdict| verdict.kind.as_str())
        .collect();
    assert_eq!(
        (blame(&status), kinds),
        ("bottleneck store".into(), vec!["bottleneck", "none"])
    );
    assert!(warns(&status, "store has no link"));
}

#[test]
fn a_timer_beside_the_flow_is_no_bottleneck() {
    let mut chain = Chain::new(&[("read", 0.1), ("write", 0.2)]);
    let [alone, ticker] = ["alone", "ticker"].map(|id| chain.script.stage(id));
    let ticks = chain.script.connect(ticker, chain.stages[1], 1);
    let turns = [(Sleeping, 0.99), (Computing, 0.01)];
    chain
        .script
        .spend(alone, &turns)
        .spend(ticker, &turns)
        .flow(ticks, 5.0);
    chain
        .script
        .spend(chain.stages[1], &[(Busy, 0.2), (StarvedOnAny, 0.8)]);
    assert_eq!(blame(&chain.status_after(2.0)), "input-bound read");
}

#[test]
fn good_news_needs_a_source_that_is_seen_to_wait_for_input() {
    let cases = [
        (1, Outside, "input-bound listen"),
        (1, Awaiting, "bottleneck listen"),
        (40, Awaiting, "none listen"),
        (1, Parked, "none listen"),
        (0, Busy, "none listen"),
    ];
    for (workers, doing, expected) in cases {
        let mut script = Script::new("source");
        let (listen, store) = (script.stage_of("listen", workers), script.stage("store"));
        let channel = script.connect(
            Stage {
                workers: 0,
                ..listen
            },
            store,
            8,
        );
        script
            .spend(listen, &[(Busy, 0.01), (doing, 0.99)])
            .flow(channel, 50.0);
        let status = after(
            script.spend(store, &[(Busy, 0.3), (Starved(channel), 0.7)]),
            2.0,
        );
        assert_eq!(
            (blame(&status), more_workers(&status)),
            (expected.into(), vec![])
        );
        assert_eq!(
            status.verdict.text.contains("keeps up with its input"),
            doing == Outside
        );
        assert_eq!(warns(&status, "listen has no worker"), workers == 0);
    }
}

#[test]
fn the_holder_of_a_lock_is_named_and_given_no_workers() {
    let (mut script, read, write) = blocked_on(1);
    let refresh = script.stage("refresh");
    script
        .pool(2, &[read, write, refresh])
        .spend(refresh, &[(Busy, 0.01), (Awaiting, 0.99)]);
    script.spend(
        write,
        &[(Awaiting, 0.2), (AwaitingOperator(refresh.operator), 0.8)],
    );
    let status = after(&mut script, 2.0);
    assert_eq!(
        (blame(&status), more_workers(&status)),
        ("bottleneck refresh".into(), vec![])
    );
}

#[test]
fn processor_time_of_no_operator_is_warned_of() {
    for (process_nanos, is_warned) in [(1_800_000_000, true), (1_100_000_000, false)] {
        let (mut script, read, write) = blocked_on(1);
        script.sample.workers[read.worker].cpu_nanos = Some(0);
        script.sample.workers[write.worker].cpu_nanos = Some(990_000_000);
        let cpu = script.sample.cpu.get_or_insert_default();
        (cpu.cores, cpu.process_nanos) = (Some(4.0), Some(process_nanos));
        let status = script.tick(1.0).status().clone();
        assert_eq!(
            warns(&status, "45% of the process's processor time"),
            is_warned
        );
        assert_eq!(status.warnings.len(), usize::from(is_warned));
    }
}

#[test]
fn a_burst_that_is_caught_up_with_leaves_a_run_input_bound() {
    let mut chain = Chain::new(&[("listen", 0.01), ("sink", 0.0)]);
    for _ in 0..2 {
        chain.pace(&[0.01, 1.0]);
        assert_eq!(blame(&chain.status_after(3.0)), "bottleneck sink");
        chain.pace(&[0.01, 0.01]);
        chain.status_after(2.0);
    }
    let report = chain.script.finish(State::Completed);
    assert_eq!(blame(report.status()), "input-bound listen");
    assert_range(&with_workers(report.status(), "sink", 4), 1.0, 1.0);
}

#[test]
fn a_job_that_is_queued_at_once_is_limited_by_its_worker() {
    let mut script = Script::new("four records");
    let (list, fetch) = (script.stage("list"), script.stage("fetch"));
    let channel = script.connect(list, fetch, 1024);
    script
        .pool(2, &[list, fetch])
        .spend(fetch, &[(Awaiting, 1.0)]);
    script.flow_unevenly(channel, 4000.0, 0.0).tick(0.001);
    script
        .end_workers(list, State::Completed)
        .flow_unevenly(channel, 0.0, 2.0);
    assert_eq!(blame(&after(&mut script, 1.5)), "bottleneck fetch");
    script.run_for(0.5);
    let report = script.finish(State::Completed);
    for (workers, speedup) in [(3, 2.0), (4, 4.0), (16, 4.0)] {
        assert_near(
            with_workers(report.status(), "fetch", workers).speedup,
            speedup,
        );
    }
}

/// `blocked_on`, after a second of flow and with none since.
fn stopped() -> (Script, Stage, Stage) {
    let (mut script, read, write) = blocked_on(1);
    script.run_for(1.0);
    script.spend(read, &[(Blocked(0), 1.0)]).flow(0, 0.0);
    (script, read, write)
}

#[test]
fn a_retry_loop_that_moves_no_record_is_stalled_to_the_end() {
    let (mut script, _, write) = stopped();
    let status = after(script.spend(write, &[(Awaiting, 0.99), (Busy, 0.01)]), 4.0);
    assert_eq!(
        (blame(&status), more_workers(&status)),
        ("stalled write".into(), vec![])
    );
    assert_eq!(
        blame(script.finish(State::Completed).status()),
        "stalled write"
    );
}

#[test]
fn a_stall_that_ends_just_before_the_run_is_not_its_verdict() {
    let (mut script, ..) = stopped();
    assert_eq!(blame(&after(&mut script, 4.0)), "stalled write");
    script.flow(0, 100.0).advance(0.1);
    assert!(!blame(script.finish(State::Completed).status()).starts_with("stalled"));
}

#[test]
fn slow_records_are_no_stall_once_one_has_gone_through() {
    let (mut script, ..) = stopped();
    let mut stalls = Vec::new();
    for _ in 0..3 {
        let is_stalled = |_| blame(script.tick(0.25).status()).starts_with("stalled");
        stalls.push((0..13).map(is_stalled).filter(|&is| is).count());
        script.flow(0, 4.0).tick(0.25);
        script.flow(0, 0.0);
    }
    assert_eq!(stalls, [2, 0, 0]);
    assert_eq!(blame(&after(&mut script, 12.0)), "stalled write");
}

#[test]
fn a_sender_that_waits_on_an_empty_queue_holds_the_room_itself() {
    let (mut script, _, write) = stopped();
    script.spend(write, &[(StarvedOnAny, 1.0)]).queue(0, 0);
    assert_eq!(blame(&after(&mut script, 4.0)), "stalled read");
}

#[test]
fn a_wait_for_an_answer_leads_to_the_operator_that_owes_it() {
    let (mut script, read, write) = stopped();
    let status = after(
        script.spend(write, &[(AwaitingOperator(read.operator), 1.0)]),
        4.0,
    );
    assert_eq!(blame(&status), "stalled write");
    assert_says(
        &status,
        "read waits for room at write, so this is likely a deadlock",
    );

    let (mut script, _, write) = stopped();
    let lookup = script.stage("lookup");
    script.spend(write, &[(AwaitingOperator(lookup.operator), 1.0)]);
    assert_eq!(
        blame(&after(script.spend(lookup, &[(Awaiting, 1.0)]), 4.0)),
        "stalled lookup"
    );
}

#[test]
fn a_failed_run_leads_with_its_failure_and_offers_no_workers() {
    let mut chain = Chain::slow_middle();
    assert_eq!(more_workers(&chain.status_after(2.0)), [("score", 4)]);
    chain.script.end_workers(chain.stages[1], State::Failed);
    chain.script.sample.error = "worker 0 of parse panicked".into();
    let report = chain.script.finish(State::Failed);
    let report = report.status();
    assert_eq!(
        (blame(report), more_workers(report)),
        ("none parse".into(), vec![])
    );
    assert_eq!(
        report.verdict.text,
        "The run failed in parse after 2 s: worker 0 of parse panicked."
    );
    let change = Change::default().workers("score", 4);
    assert_eq!(forecast(report, &change), Err(ForecastError::Failed));
}

#[test]
fn more_channels_do_not_get_round_a_straggler_that_is_awaited_in_order() {
    let mut script = Script::new("reorder");
    let (format, train) = (script.stage_of("format", 4), script.stage("train"));
    let first = script.connect(format, train, 2);
    let mut waits = vec![(Busy, 0.24)];
    for (worker, channel) in (first..first + 4).enumerate() {
        let shares = [(Busy, 0.4), (Blocked(channel), 0.6)];
        script
            .spend(format.only(worker), &shares)
            .flow(channel, 19.0);
        waits.push((Starved(channel), 0.19));
    }
    script.spend(train, &waits);
    let status = after(&mut script, 4.0);
    assert_eq!(
        status.verdict.kind,
        flowgauge_status::VerdictKind::LinkBound
    );
    assert_range(&with_workers(&status, "format", 8), 1.0, 1.0);
}
