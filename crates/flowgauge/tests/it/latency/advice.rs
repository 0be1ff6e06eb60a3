//! The sentence on where the time goes, and the two hints.

use std::collections::VecDeque;

use flowgauge::{Activity, Credit, Size, Stamp, current};
use serde_json::Value;

use super::Pipe;

const ONE: Size = Size::records(1);

fn hint<'a>(status: &'a Value, rule: &str) -> Option<&'a str> {
    let mut hints = status["hints"].as_array().unwrap().iter();
    hints.find(|hint| hint["rule"] == rule)?["text"].as_str()
}

/// `score` takes `millis` for a record, and `queued` records wait before it at all times.
fn standing(capacity: u64, queued: u64, millis: u64, is_stamped: bool) -> Value {
    let pipe = Pipe::new();
    let (mut sender, mut receiver) = pipe.link().probes(Credit::messages(capacity));
    let (mut source, _sink) = (pipe.read.worker(), pipe.score.enter());
    source.set(match capacity == queued {
        true => Activity::blocked_on(sender.id()),
        false => Activity::OUTSIDE,
    });
    let mut stamps = VecDeque::new();
    for record in 1..=14_000 / millis {
        while stamps.len() as u64 <= queued {
            sender.sent(ONE);
            stamps.push_back(if is_stamped {
                pipe.run.stamp()
            } else {
                Stamp::default()
            });
        }
        receiver.taken(ONE);
        pipe.pass(millis);
        stamps.pop_front().unwrap().finish();
        if (record * millis).is_multiple_of(500) {
            pipe.run.tick();
        }
    }
    pipe.run.sample()
}

#[test]
fn the_verdict_says_where_the_time_goes_and_marks_an_estimate() {
    for (is_stamped, takes) in [(true, "2 s"), (false, "an estimated 2 s")] {
        let status = standing(1000, 19, 100, is_stamped);
        let sentence =
            format!("A record takes {takes}, of which 1.9 s is spent in the queue before score.");
        assert_eq!(status["slowestPath"]["text"], sentence);
        assert!(
            status["verdict"]["text"]
                .as_str()
                .unwrap()
                .ends_with(&sentence)
        );
        assert_eq!(status["run"]["latency"].is_null(), !is_stamped);
        assert_eq!(hint(&status, "STANDING_QUEUE"), None);
    }
}

#[test]
fn a_full_queue_gets_the_capacity_that_would_do_unless_its_wait_is_short() {
    assert_eq!(
        hint(&standing(200, 200, 10, false), "STANDING_QUEUE"),
        Some(
            "The queue from read to score stays full, which adds 2 s to each record and no throughput. \
             Its capacity in messages is 200, and 2 would keep score as busy."
        )
    );
    assert_eq!(hint(&standing(16, 16, 5, false), "STANDING_QUEUE"), None);
}

/// A record comes every 30 ms. `score` flushes at `size` records, or 100 ms after its last flush.
fn batching(size: usize, has_output: bool) -> Value {
    let pipe = Pipe::new();
    let (mut sender, mut receiver) = pipe.link().probes(Credit::messages(8));
    let open = || {
        pipe.run
            .link(&pipe.score, &pipe.run.operator("store"))
            .probes(Credit::messages(8))
    };
    let mut output = has_output.then(open);
    let (mut source, _batcher) = (pipe.read.worker(), pipe.score.enter());
    source.set(Activity::OUTSIDE);
    let (mut now, mut next_record, mut deadline, mut held) = (0, 5, 100, 0);
    while now < 6000 {
        let waiting = current::during(Activity::starved_on(receiver.id()));
        let until = now.max(deadline.min(next_record));
        pipe.pass(until - now);
        drop(waiting);
        now = until;
        if now >= next_record {
            std::thread::scope(|scope| _ = scope.spawn(|| sender.sent(ONE)));
            receiver.taken(ONE);
            (held, next_record) = (held + 1, next_record + 30);
        }
        if held == size || now >= deadline {
            (held, deadline, now) = (0, now + 100, now + 2);
            pipe.pass(2);
            if let Some((sender, receiver)) = &mut output {
                sender.sent(ONE);
                std::thread::scope(|scope| _ = scope.spawn(|| receiver.taken(ONE)));
            }
            pipe.run.tick();
        }
    }
    pipe.run.sample()
}

#[test]
fn a_batch_that_only_its_timer_ends_is_named_with_or_without_an_output() {
    for has_output in [true, false] {
        let status = batching(500, has_output);
        let text = hint(&status, "BATCH_ON_TIMER").unwrap_or_else(|| panic!("{status}"));
        assert!(
            text.starts_with("The batches of score end by their timer"),
            "{text}"
        );
        let held = status["operators"][1]["timerBatches"]["heldSeconds"].as_f64();
        assert!((0.08..0.09).contains(&held.unwrap()), "{held:?}");
        assert_eq!(status["verdict"]["kind"], "input-bound");
        let verdict = status["verdict"]["text"].as_str().unwrap();
        assert!(
            verdict.ends_with("in score, waiting for its batch's timer."),
            "{verdict}"
        );

        for size in [1, 3] {
            assert_eq!(hint(&batching(size, has_output), "BATCH_ON_TIMER"), None);
        }
    }
}

#[test]
fn a_link_whose_waits_are_unknown_leaves_no_estimate() {
    let pipe = Pipe::new();
    let (mut sender, mut receiver) = pipe.link().probes(Credit::messages(8));
    let onward = pipe.run.link(&pipe.score, &pipe.run.operator("store"));
    let (mut untimed, _receiver) = onward.untimed().probes(Credit::messages(8));
    sender.sent(ONE);
    pipe.pass(100);
    receiver.taken(ONE);
    assert_eq!(pipe.run.sample()["slowestPath"]["estimatedSeconds"], 0.1);
    untimed.sent(ONE);
    pipe.pass(100);
    assert_eq!(pipe.run.sample()["slowestPath"], Value::Null);
}
