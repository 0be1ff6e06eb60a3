//! A real log, played to a recorder on a manual clock.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;
use std::time::{Duration, Instant};

use flowgauge::{Run, testing::ManualRun};
use serde_json::Value;
use timely::communication::{Allocator, allocator::Thread};
use timely::dataflow::InputHandleVec;
use timely::dataflow::operators::{Probe, vec::Map};
use timely::logging::{MessagesEvent, ParkEvent, TimelyEvent, TimelyEventBuilder};
use timely::worker::Worker;

use super::Recorder;
use crate::{heartbeat::Heartbeat, lines::Lines, watch::Watched};

const TICK: Duration = Duration::from_micros(1);
const ROUNDS: u64 = 60;

struct Player {
    run: ManualRun,
    recorder: Recorder,
    time: Duration,
    last_message: Option<MessagesEvent>,
}

impl Player {
    /// Plays the rounds of a chain of maps, with three records in each and one `TICK` between events.
    fn after_chain(maps: usize) -> Self {
        let allocator = Allocator::Thread(Thread::default());
        let mut worker = Worker::new(Default::default(), allocator, Some(Instant::now()));
        let log = Rc::new(RefCell::new(Vec::new()));
        let batches = Rc::clone(&log);
        let keep =
            move |_: &Duration, batch: &mut Option<_>| batches.borrow_mut().push(batch.take());
        (worker.log_register().unwrap()).insert::<TimelyEventBuilder, _>("timely", keep);
        let mut input = InputHandleVec::new();
        worker.dataflow::<u64, _, _>(|scope| {
            let numbers = input.to_stream(scope);
            (0..maps)
                .fold(numbers, |numbers, _| numbers.map(|number: u64| number))
                .probe();
        });
        for round in 1..=ROUNDS {
            (0..3).for_each(|number| input.send(number));
            input.advance_to(round);
            worker.step();
        }

        let run = ManualRun::start(Run::builder("test").serve(false)).unwrap();
        let computation = Watched::start(&run);
        // A timer that has yet to start leaves the log's own times as the only ones.
        let heartbeat = Arc::new(Heartbeat::new(
            0,
            Instant::now() + Duration::from_secs(3600),
        ));
        computation.shared().join(&heartbeat, 1);
        let mut player = Self {
            recorder: Recorder::new(&computation, heartbeat, Lines::open(&worker), 0),
            run,
            time: Duration::ZERO,
            last_message: None,
        };
        log.take().into_iter().for_each(|batch| player.play(batch));
        player
    }

    fn play(&mut self, mut batch: Option<Vec<(Duration, TimelyEvent)>>) {
        for (at, event) in batch.iter_mut().flatten() {
            if let TimelyEvent::Messages(message) = event {
                self.last_message = Some(message.clone());
            }
            self.run.advance(TICK);
            self.time += TICK;
            *at = self.time;
        }
        self.recorder.on_batch(self.time, batch.as_deref());
    }

    fn maps(&self) -> Vec<Value> {
        let mut operators = self.run.sample()["operators"].as_array().unwrap().clone();
        operators.retain(|operator| operator["name"] == "FlatMap");
        operators
    }
}

#[test]
fn a_large_busy_worker_reports_late_and_loses_nothing() {
    let small = Player::after_chain(3).maps().remove(1);
    assert_eq!(small["recordsIn"], 3 * ROUNDS);

    let mut large = Player::after_chain(600);
    assert!(large.maps()[599]["recordsIn"].as_u64() < Some(3 * ROUNDS));
    large.play(Some(vec![(TICK, ParkEvent::park(None).into())]));
    large.play(None);
    let maps = large.maps();
    assert_eq!(maps.len(), 600);
    for (map, figure) in maps.iter().flat_map(|map| {
        ["recordsIn", "recordsOut", "busySeconds", "steps"].map(|figure| (map, figure))
    }) {
        assert_eq!(map[figure], small[figure], "{figure} of {}", map["id"]);
    }
    let links = large.run.sample()["links"].take();
    for link in links.as_array().unwrap() {
        assert_eq!(
            (&link["messages"], &link["queued"]),
            (&ROUNDS.into(), &0.into())
        );
    }
}

#[test]
fn counts_too_large_to_buffer_stay_exact() {
    let mut player = Player::after_chain(600);
    let message = player.last_message.clone().unwrap();
    let mut pass = |messages: usize, record_count: i64| {
        let ends = [true, false].map(|is_send| MessagesEvent {
            is_send,
            record_count,
            ..message.clone()
        });
        let events = ends.iter().cycle().take(2 * messages);
        let events: Vec<_> = events
            .map(|end| (player.time, end.clone().into()))
            .collect();
        player.recorder.on_batch(player.time, Some(&events));
    };
    pass(70_000, 1);
    pass(3, 1 << 31);
    pass(1, 1 << 40);
    player.play(Some(vec![(TICK, ParkEvent::park(None).into())]));
    player.play(None);

    let links = player.run.sample()["links"].take();
    let mut links = links.as_array().unwrap().iter();
    let link = links.find(|link| link["messages"] != ROUNDS).unwrap();
    assert_eq!(link["messages"], ROUNDS + 70_004);
    assert_eq!(link["records"], 3 * ROUNDS + 70_000 + (3 << 31) + (1 << 40));
    assert_eq!(link["queued"], 0);
}
