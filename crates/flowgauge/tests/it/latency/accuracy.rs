//! The sampled waits, against a program that times every message itself.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::Duration;

use flowgauge::{Credit, Size};

use super::Pipe;

const MICROS_PER_SAMPLE: u64 = 250_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Event {
    Send,
    Take,
}

/// Seeded, so that every run of a test is the same.
struct Random(u64);

impl Random {
    /// An exponential time.
    fn micros(&mut self, mean: f64) -> u64 {
        self.0 = (self.0.wrapping_mul(6_364_136_223_846_793_005))
            .wrapping_add(1_442_695_040_888_963_407);
        let uniform = ((self.0 >> 11) + 1) as f64 / (1_u64 << 53) as f64;
        (-mean * uniform.ln()).round() as u64
    }

    fn arrivals(&mut self, count: usize, mean: f64) -> Vec<u64> {
        let mut now = 0;
        Vec::from_iter((0..count).map(|_| {
            now += self.micros(mean);
            now
        }))
    }
}

/// What happens when, in microseconds, if `servers` take from one queue. `service` gets the message's number.
fn serve(
    arrivals: &[u64],
    servers: usize,
    mut service: impl FnMut(usize) -> u64,
) -> Vec<(u64, Event)> {
    let (mut free_at, mut events) = (vec![0; servers], Vec::new());
    for (number, &arrival) in arrivals.iter().enumerate() {
        let free = free_at.iter_mut().min().unwrap();
        let taken = arrival.max(*free);
        *free = taken + service(number);
        events.extend([(arrival, Event::Send), (taken, Event::Take)]);
    }
    events.sort_unstable();
    events
}

/// Plays events on the run's clock, and keeps the true wait of every message.
#[derive(Default)]
struct Player {
    now: u64,
    queued: VecDeque<u64>,
    waits: Vec<u64>,
}

impl Player {
    fn play(&mut self, pipe: &Pipe, events: &[(u64, Event)], mut act: impl FnMut(Event)) {
        for &(at, event) in events {
            while self.now < at {
                let until = at.min((self.now + 1).next_multiple_of(MICROS_PER_SAMPLE));
                pipe.run.advance(Duration::from_micros(until - self.now));
                self.now = until;
                if until.is_multiple_of(MICROS_PER_SAMPLE) {
                    pipe.run.tick();
                }
            }
            act(event);
            match event {
                Event::Send => self.queued.push_back(at),
                Event::Take => self.waits.push(at - self.queued.pop_front().unwrap()),
            }
        }
    }

    /// Returns the share of the messages that were timed.
    #[track_caller]
    fn check(mut self, pipe: &Pipe) -> f64 {
        self.waits.sort_unstable();
        let figures = &pipe.report()["links"][0]["queueWait"];
        for (field, percent) in [("p50Seconds", 50), ("p99Seconds", 99)] {
            let truth = self.waits[(self.waits.len() * percent).div_ceil(100) - 1] as f64 / 1e6;
            let error = figures[field].as_f64().unwrap() - truth;
            assert!(error.abs() <= 0.15 * truth, "{field} is {truth}: {figures}");
        }
        let longest = *self.waits.last().unwrap() as f64 / 1e6;
        assert!(
            figures["longestSeconds"].as_f64().unwrap() <= longest,
            "{figures}"
        );
        figures["count"].as_f64().unwrap() / self.waits.len() as f64
    }
}

/// Checks the hooks, and a drop-in channel that `threads` threads use by turns. Only a sample may be timed.
#[track_caller]
fn check(events: &[(u64, Event)], threads: usize) {
    let (pipe, mut player) = (Pipe::new(), Player::default());
    let (mut sender, mut receiver) = pipe.link().probes(Credit::messages(1 << 30));
    player.play(&pipe, events, |event| match event {
        Event::Send => sender.sent(Size::records(1)),
        Event::Take => receiver.taken(Size::records(1)),
    });
    assert!(player.check(&pipe) < 0.5);

    let (pipe, player) = (Pipe::new(), Mutex::new(Player::default()));
    let (sender, receiver) = pipe.link().crossbeam_unbounded::<()>();
    std::thread::scope(|scope| {
        let (finished, done) = crossbeam_channel::bounded(1);
        let turns = Vec::from_iter((0..threads).map(|_| {
            let (turn, turns) = crossbeam_channel::bounded(1);
            let (sender, receiver, finished) = (sender.clone(), receiver.clone(), finished.clone());
            let (pipe, player) = (&pipe, &player);
            scope.spawn(move || {
                for events in turns {
                    player
                        .lock()
                        .unwrap()
                        .play(pipe, events, |event| match event {
                            Event::Send => sender.send(()).unwrap(),
                            Event::Take => receiver.try_recv().unwrap(),
                        });
                    finished.send(()).unwrap();
                }
            });
            turn
        }));
        for (events, turn) in events.chunks(events.len() / 300).zip(turns.iter().cycle()) {
            turn.send(events).unwrap();
            done.recv_timeout(Duration::from_secs(60)).unwrap();
        }
    });
    assert!(player.into_inner().unwrap().check(&pipe) < 0.5);
}

#[test]
fn a_steady_queue() {
    let arrivals = Vec::from_iter((0..30_000_u64).map(|number| number.saturating_sub(500) * 100));
    check(&serve(&arrivals, 1, |_| 100), 1);
}

#[test]
fn random_arrivals_at_80_percent_load() {
    let mut random = Random(1);
    let arrivals = random.arrivals(40_000, 100.0);
    check(&serve(&arrivals, 1, |_| random.micros(80.0)), 1);
}

#[test]
fn bursts_between_idle_spells() {
    let burst = |number: u64| (0..10_000).map(move |message| number * 1_300_000 + message / 10);
    let arrivals = Vec::from_iter((0..4).flat_map(burst));
    check(&serve(&arrivals, 1, |_| 40), 1);
}

/// Most of the time is quiet, and most of the messages are in the burst.
#[test]
fn one_burst_amid_a_trickle() {
    let mut arrivals = Vec::from_iter((0..2000).map(|message| message * 5000));
    arrivals.extend([4_000_001; 40_000]);
    arrivals.sort_unstable();
    check(&serve(&arrivals, 1, |_| 10), 1);
}

/// Every other message waits, so a fixed even stride would see only one kind.
#[test]
fn a_rhythm_in_the_messages() {
    let arrivals = Vec::from_iter((0..40_000).map(|message| message / 4 * 400));
    check(
        &serve(&arrivals, 1, |number| [50, 0, 200, 10][number % 4]),
        1,
    );
}

#[test]
fn four_senders_and_four_receivers() {
    let mut random = Random(2);
    let arrivals = random.arrivals(40_000, 100.0);
    check(&serve(&arrivals, 4, |_| random.micros(380.0)), 4);
}

#[test]
fn several_receivers_on_a_long_queue() {
    let arrivals = Vec::from_iter((0..30_000_u64).map(|number| number.saturating_sub(3000) * 100));
    check(&serve(&arrivals, 3, |_| 300), 3);
}

#[test]
fn a_stall() {
    let arrivals = Random(3).arrivals(40_000, 200.0);
    let service = |number| if number == 10_000 { 1_000_000 } else { 140 };
    check(&serve(&arrivals, 1, service), 2);
}
