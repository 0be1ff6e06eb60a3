//! Links that nobody declared.

use std::rc::Rc;

use flowgauge::{Activity, FutureExt};
use serde_json::Value;
use tokio::sync::{Mutex, mpsc};

use super::{Runtime, assert_blames, assert_near, operator, text};

/// Each link as `a → b`, or as `a waits for b`.
fn links(status: &Value) -> Vec<String> {
    let words = |link: &Value| {
        assert_eq!(link["inferred"], true);
        let how = if link["undirected"] == true {
            "waits for"
        } else {
            "→"
        };
        format!(
            "{} {how} {}",
            link["source"].as_str().unwrap(),
            link["target"].as_str().unwrap()
        )
    };
    let mut links: Vec<_> = status["links"]
        .as_array()
        .unwrap()
        .iter()
        .map(words)
        .collect();
    links.sort();
    links
}

/// Stages `a`, `b` and so on, which take so many milliseconds a record, and are spawned in `order`.
fn chain(costs: &[u64], order: &[usize], capacity: usize) -> Value {
    let mut runtime = Runtime::new();
    let (mut stages, mut input) = (Vec::new(), None::<mpsc::Receiver<()>>);
    for (index, &cost) in costs.iter().enumerate() {
        let (output, next) = mpsc::channel(capacity);
        let (timers, mut input, is_last) = (
            runtime.timers.clone(),
            input.replace(next),
            index + 1 == costs.len(),
        );
        stages.push(Some(async move {
            loop {
                if let Some(input) = &mut input {
                    input.recv().await;
                }
                timers.sleep(cost).await;
                if !is_last {
                    output.send(()).await.unwrap();
                }
            }
        }));
    }
    for &index in order {
        runtime.spawn(
            ["a", "b", "c", "d", "e"][index],
            stages[index].take().unwrap(),
        );
    }
    runtime.run_for(2)
}

#[test]
fn tasks_that_are_only_named_get_their_graph_and_their_verdict() {
    let status = chain(&[1, 10, 2], &[0, 1, 2], 4);
    assert_eq!(links(&status), ["a → b", "b → c"]);
    assert_blames(&status, "b");
    let link = (status["links"].as_array().unwrap().iter())
        .find(|link| link["source"] == "a")
        .unwrap();
    assert_near(&link["blocked"], 0.9);
    for unknown in [
        "queued",
        "maximum",
        "messages",
        "recordsPerSecond",
        "refused",
    ] {
        assert!(link[unknown].is_null(), "{unknown}");
    }
    assert!(operator(&status, "b")["recordsIn"].is_null());
    assert!(
        status["verdict"]["evidence"]
            .to_string()
            .contains("a: waiting for b 90% of the time")
    );
}

#[test]
fn a_verdict_that_cites_a_wait_for_another_operator_says_where_it_leads() {
    let status = chain(&[0, 1, 0, 0, 5], &[0, 1, 2, 3, 4], 1);
    assert_blames(&status, "e");
    assert!(
        text(&status).contains("from there the waits lead to e"),
        "{}",
        text(&status)
    );
}

#[test]
fn no_link_points_against_the_data_however_the_tasks_start() {
    let orders = [
        [0, 1, 2],
        [0, 2, 1],
        [1, 0, 2],
        [1, 2, 0],
        [2, 0, 1],
        [2, 1, 0],
    ];
    let all_costs = [
        [0, 5, 0],
        [0, 5, 1],
        [1, 5, 0],
        [5, 1, 1],
        [5, 0, 0],
        [0, 0, 5],
        [1, 1, 5],
        [0, 1, 5],
    ];
    for (costs, order) in all_costs
        .iter()
        .flat_map(|costs| orders.map(|order| (costs, order)))
    {
        for capacity in [1, 16] {
            let links = links(&chain(costs, &order, capacity));
            let directed: Vec<_> = links.iter().filter(|link| link.contains('→')).collect();
            let is_true = |link: &&String| ["a → b", "b → c"].contains(&link.as_str());
            assert!(
                links.len() == 2 && directed.iter().all(is_true),
                "{costs:?} {order:?} {capacity}: {links:?}"
            );
            if costs[1] == 5 || !costs.contains(&0) {
                assert_eq!(
                    directed.len(),
                    2,
                    "{costs:?} {order:?} {capacity}: {links:?}"
                );
            }
        }
    }
}

#[test]
fn a_source_that_never_works_looks_like_a_sink_that_never_works() {
    let status = chain(&[0, 5], &[0, 1], 4);
    assert_eq!(links(&status), ["a waits for b"]);
    assert!(text(&status).ends_with("The operators that wait for it keep up."));
    assert_eq!(links(&chain(&[5, 0], &[0, 1], 4)), ["b waits for a"]);
}

#[test]
fn a_source_that_is_marked_gives_the_direction() {
    let mut runtime = Runtime::new();
    let ((sender, mut receiver), timers) = (mpsc::channel(4), runtime.timers.clone());
    runtime.spawn("listen", async move {
        loop {
            timers.sleep(5).waits_as(Activity::OUTSIDE).await;
            sender.send(()).await.unwrap();
        }
    });
    runtime.spawn(
        "count",
        async move { while receiver.recv().await.is_some() {} },
    );
    let status = runtime.run_for(2);
    assert_eq!(links(&status), ["listen → count"]);
    assert_eq!(status["verdict"]["kind"], "input-bound");
}

#[test]
fn a_lock_carries_no_data_and_a_signal_to_start_is_no_link() {
    let mut runtime = Runtime::new();
    let lock = Rc::new(Mutex::new(()));
    let (start, started) = tokio::sync::oneshot::channel();
    for (id, cost) in [("long", 9), ("short", 1)] {
        let (lock, timers) = (lock.clone(), runtime.timers.clone());
        runtime.spawn(id, async move {
            loop {
                let _held = lock.lock().await;
                timers.sleep(cost).await;
            }
        });
    }
    for (id, start, started) in [
        ("late", None, Some(started)),
        ("starter", Some(start), None),
    ] {
        let timers = runtime.timers.clone();
        runtime.spawn(id, async move {
            if let Some(started) = started {
                started.await.unwrap();
            }
            timers.sleep(100).await;
            start.map(|start| start.send(()));
            loop {
                timers.sleep(10).await;
            }
        });
    }
    assert_eq!(links(&runtime.run_for(3)), ["short waits for long"]);
}

#[test]
fn a_link_that_is_declared_later_takes_the_place_of_the_inferred_one() {
    let mut runtime = Runtime::new();
    let ((sender, mut receiver), timers) = (mpsc::channel(4), runtime.timers.clone());
    let slow = timers.clone();
    runtime.spawn("a", async move {
        loop {
            timers.sleep(5).await;
            sender.send(()).await.unwrap();
        }
    });
    runtime.spawn("b", async move {
        while receiver.recv().await.is_some() {
            slow.sleep(1).await;
        }
    });
    assert_eq!(links(&runtime.run_for(1)), ["a → b"]);
    let [a, b, c] = ["a", "b", "c"].map(|id| runtime.run.operator(id));
    let _channels = [(&b, &c, 2), (&a, &b, 3)].map(|(source, target, count)| {
        let (sender, receiver) = runtime.run.link(source, target).crossbeam(8);
        (0..count).for_each(|_| sender.send(()).unwrap());
        (sender, receiver)
    });
    let status = runtime.run_for(1);
    let counts = status["links"].as_array().unwrap().iter();
    let counts: Vec<_> = counts
        .map(|link| (link["inferred"] == true, link["queued"].as_u64()))
        .collect();
    assert_eq!(counts, [(false, Some(3)), (false, Some(2))]);
}
