//! Work that runs N at once.

use std::rc::Rc;

use flowgauge::{Activity, FutureExt};
use flowgauge_status::Change;
use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::sync::Semaphore;

use super::{Runtime, assert_blames, assert_near, operator, text};

struct Fetch {
    at_once: usize,
    in_order: bool,
    /// Milliseconds, by the number of the request.
    cost: fn(u64) -> u64,
    store_cost: u64,
    /// Whether the stream is an operator too.
    is_watched: bool,
}

const FETCH: Fetch = Fetch {
    at_once: 4,
    in_order: false,
    cost: |number| 38 + number % 5,
    store_cost: 1,
    is_watched: true,
};

impl Fetch {
    fn run(self) -> (Runtime, Value) {
        let mut runtime = Runtime::new();
        let (fetch, timers) = (runtime.run.operator("fetch"), runtime.timers.clone());
        let (own, clock) = (fetch.clone(), timers.clone());
        let requests = stream::iter(0..)
            .map(move |number| clock.sleep((self.cost)(number)).in_slot(&own, self.at_once));
        let mut pages = match self.in_order {
            true => requests.buffered(self.at_once).boxed_local(),
            false => requests.buffer_unordered(self.at_once).boxed_local(),
        };
        if self.is_watched {
            pages = fetch.stream(pages).boxed_local();
        }
        runtime.spawn(
            "store",
            pages.for_each(move |()| timers.sleep(self.store_cost)),
        );
        let status = runtime.run_for(5);
        (runtime, status)
    }
}

#[test]
fn a_records_time_is_that_in_its_slot_and_no_batchs() {
    for in_order in [true, false] {
        let (_, status) = Fetch { in_order, ..FETCH }.run();
        let path = &status["slowestPath"];
        let seconds = path["estimatedSeconds"].as_f64().unwrap_or_default();
        assert!((0.038..0.046).contains(&seconds), "{path}");
        assert!(text(&status).ends_with("is spent in fetch."), "{path}");
        assert_eq!(operator(&status, "store")["timerBatches"], Value::Null);
    }
}

fn has_stragglers(status: &Value) -> bool {
    status["hints"].to_string().contains("STRAGGLERS")
}

#[test]
fn full_slots_are_the_limit_and_raising_them_gains_what_is_forecast() {
    for is_watched in [true, false] {
        let (runtime, status) = Fetch {
            is_watched,
            ..FETCH
        }
        .run();
        assert_blames(&status, "fetch");
        assert!(
            text(&status).contains("Raise fetch from 4 to 16 at once"),
            "{}",
            text(&status)
        );
        let slots = &operator(&status, "fetch")["slots"];
        assert!(slots["limit"] == 4 && slots["inOrder"] == false, "{slots}");
        assert_near(&slots["utilization"], 0.98);
        let suggestion = &status["suggestions"][0];
        assert!(
            suggestion["kind"] == "RAISE_SLOTS"
                && suggestion["slots"] == 16
                && suggestion["workers"].is_null()
        );
        assert!(!status["hints"].to_string().contains("LOW_PARALLELISM"));

        let finished = |status: &Value| {
            operator(status, "fetch")["slots"]["finished"]
                .as_f64()
                .unwrap()
        };
        let gain = finished(
            &Fetch {
                at_once: 16,
                ..FETCH
            }
            .run()
            .1,
        ) / finished(&status);
        let (at_least, at_most) = runtime.forecast(&Change::default().slots("fetch", 16));
        assert_near(&json!(at_most), gain);
        assert_near(&json!(at_least), 1.0);
    }
}

#[test]
fn slots_that_are_full_of_finished_work_are_not_the_limit() {
    let cost = |number| 10 + number % 7 * 10;
    for is_watched in [true, false] {
        let (_, status) = Fetch {
            cost,
            store_cost: 50,
            is_watched,
            ..FETCH
        }
        .run();
        // Without the stream's link, store's own wait may be one for input.
        let (verdict, kind) = (
            &status["verdict"],
            if is_watched { "bottleneck" } else { "none" },
        );
        assert!(
            verdict["kind"] == kind && verdict["operators"] == json!(["store"]),
            "{verdict}"
        );
        // The futures wake store in the middle of its own wait, which is no wait for them.
        let for_fetch = operator(&status, "store")["waitsFor"][0]["share"].as_f64();
        assert!(
            for_fetch < Some(0.001) && !text(&status).contains("another thread"),
            "{verdict}"
        );
        assert!(operator(&status, "fetch")["slots"]["ready"].as_f64() > Some(0.1));
    }
}

#[test]
fn stragglers_get_a_hint_only_behind_an_ordering() {
    let cost = |number| if number % 8 == 0 { 100 } else { 10 };
    let (_, ordered) = Fetch {
        in_order: true,
        cost,
        ..FETCH
    }
    .run();
    assert!(has_stragglers(&ordered), "{}", ordered["hints"]);
    assert_blames(&ordered, "fetch");
    assert!(
        text(&ordered).contains("await their turn"),
        "{}",
        text(&ordered)
    );
    assert!(!has_stragglers(&Fetch { cost, ..FETCH }.run().1));
    assert!(!has_stragglers(
        &Fetch {
            in_order: true,
            ..FETCH
        }
        .run()
        .1
    ));
}

#[test]
fn a_semaphore_that_tasks_queue_at_is_slots_and_not_a_lock() {
    let mut runtime = Runtime::new();
    let (store, permits) = (runtime.run.operator("store"), Rc::new(Semaphore::new(2)));
    for _ in 0..6 {
        let (store, permits, timers) = (store.clone(), permits.clone(), runtime.timers.clone());
        runtime.spawn("store", async move {
            loop {
                let _permit = permits.acquire().await;
                let _slot = store.slot(2);
                timers
                    .sleep(10)
                    .waits_as(Activity::awaiting("postgres"))
                    .await;
            }
        });
    }
    let status = runtime.run_for(3);
    assert_blames(&status, "store");
    assert!(
        text(&status).contains("Raise store from 2 to 6 at once"),
        "{}",
        text(&status)
    );
    // Six tasks can fill no more than six slots, and more tasks alone would only queue.
    assert_near(
        &json!(runtime.forecast(&Change::default().slots("store", 64)).1),
        3.0,
    );
    assert_near(
        &json!(runtime.forecast(&Change::default().workers("store", 64)).1),
        1.0,
    );
}

#[test]
fn slots_with_room_behind_a_quiet_input_keep_up() {
    let mut runtime = Runtime::new();
    let (run, timers) = (&runtime.run, runtime.timers.clone());
    let (fetch, clock) = (run.operator("fetch"), timers.clone());
    let (sender, receiver) = run.link(&run.operator("listen"), &fetch).tokio_mpsc(4);
    runtime.spawn("listen", async move {
        loop {
            timers.sleep(20).waits_as(Activity::OUTSIDE).await;
            sender.send(()).await.unwrap();
        }
    });
    runtime.spawn(
        "fetch",
        receiver.for_each_concurrent(8, move |()| clock.sleep(40).in_slot(&fetch, 8)),
    );
    let status = runtime.run_for(3);
    assert_eq!(
        status["verdict"]["kind"],
        "input-bound",
        "{}",
        text(&status)
    );
    assert_near(&operator(&status, "fetch")["slots"]["utilization"], 0.25);
}

#[test]
fn slots_that_are_kept_while_their_task_waits_for_the_next_stage_are_not_the_limit() {
    let mut runtime = Runtime::new();
    let (fetch, timers) = (runtime.run.operator("fetch"), runtime.timers.clone());
    let ((sender, receiver), slow) = (flume::bounded(1), timers.clone());
    runtime.spawn("fetch", async move {
        let _slots = [(); 4].map(|()| fetch.slot(4));
        loop {
            timers.sleep(1).await;
            sender.send_async(()).await.unwrap();
        }
    });
    runtime.spawn(
        "store",
        receiver.into_stream().for_each(move |()| slow.sleep(10)),
    );
    assert_blames(&runtime.run_for(3), "store");
}
