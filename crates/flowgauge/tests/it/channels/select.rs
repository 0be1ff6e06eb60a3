//! `select!` has crossbeam's syntax and meaning, on and off.

use std::sync::Arc;
use std::time::Duration;

use flowgauge::channel::crossbeam::{RecvError, SendError, after, never, select, select_biased};

use super::Pipe;

#[test]
fn cases_take_blocks_expressions_patterns_and_optional_commas() {
    let (sender, receiver) = Pipe::new().link().crossbeam(1);
    let sent = select! {
        recv(receiver,) -> _ => { "received" }
        recv(never::<()>()) -> _ => { "never" },
        send(sender, (1, 2),) -> result => if result.is_ok() { "sent" } else { "failed" }
    };
    let sum = select!(recv(receiver) -> mut pair => { pair = pair.map(|(a, b)| (b, a)); pair.map(|(a, b)| a - b) });
    let idle = select! { default() => 1, recv(receiver) -> _ => 2, };
    let late = select! { recv(receiver) -> _ => 1, default(Duration::from_micros(1),) => { 2 } };
    assert_eq!(
        (sent, sum, idle, late, select!(default => 3)),
        ("sent", Ok(1), 1, 2, 3)
    );
}

#[test]
fn a_message_is_made_only_if_its_case_is_chosen() {
    let pipe = Pipe::new();
    let (full, _receiver) = pipe.link().crossbeam::<String>(0);
    let (roomy, receiver) = pipe.link().crossbeam(1);
    let text = String::from("moved once");
    select! {
        send(full, text) -> _ => unreachable!(),
        send(roomy, text) -> result => result.unwrap(),
        default => drop(text),
    }
    assert_eq!(receiver.try_recv().unwrap(), "moved once");
}

#[test]
fn a_body_may_leave_a_loop_and_replace_or_drop_a_channel() {
    let pipe = Pipe::new();
    let (sender, mut first) = pipe.link().crossbeam(2);
    let (other, second) = pipe.link().crossbeam(2);
    sender.send(1).unwrap();
    other.send(2).unwrap();
    drop(sender);
    let mut seen = Vec::new();
    loop {
        select_biased! {
            recv(first) -> message => {
                seen.push(message);
                if message.is_ok() {
                    continue;
                }
                first = never();
            }
            recv(second) -> message => {
                seen.push(message);
                drop(second);
                break;
            }
        }
    }
    assert_eq!(seen, [Ok(1), Err(RecvError), Ok(2)]);
    assert_eq!(
        select!(send(other, 3) -> result => result),
        Err(SendError(3))
    );
}

#[test]
fn it_takes_pointers_timers_and_crossbeams_own_channels() {
    let (_sender, receiver) = Pipe::new().link().crossbeam::<()>(1);
    let (shared, absent) = (Arc::new(receiver), None);
    let (bare, from_bare) = crossbeam_channel::bounded(1);
    let mut evaluations = 0;
    let mut choose = || {
        select_biased! {
            recv({ evaluations += 1; &shared }) -> _ => "shared",
            recv(absent.as_ref().unwrap_or(&never::<()>())) -> _ => "absent",
            send(bare, ()) -> _ => "bare",
            recv(after(Duration::from_micros(1))) -> _ => "timer",
        }
    };
    assert_eq!([choose(), choose()], ["bare", "timer"]);
    assert_eq!((evaluations, from_bare.len()), (2, 1));
}

#[test]
fn ready_cases_are_chosen_at_random() {
    let pipe = Pipe::new();
    let (first, second) = (
        pipe.link().crossbeam_unbounded(),
        pipe.link().crossbeam_unbounded(),
    );
    for _ in 0..200 {
        select! {
            send(first.0, ()) -> _ => {}
            send(second.0, ()) -> _ => {}
        }
    }
    assert!(!first.1.is_empty() && !second.1.is_empty());

    for _ in 0..200 {
        first.0.send(()).and(second.0.send(())).unwrap();
    }
    let choices = Vec::from_iter(
        (0..200).map(|_| select!(recv(first.1) -> _ => 1, recv(second.1) -> _ => 2)),
    );
    assert!(choices.contains(&1) && choices.contains(&2));
}
