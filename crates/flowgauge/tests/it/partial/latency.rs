//! Estimates of a record's time that hold for few records, or leave something out.

use flowgauge::{Activity, FutureExt};

use super::Runtime;

/// `read` sends 200 records to `stage`, which passes on each `one_in` by `side` and the rest by `main`. It first
/// gathers `batch` of them, and works for `cost` ms. Returns the report's sentence.
fn sentence(one_in: usize, batch: usize, cost: u64) -> String {
    let mut runtime = Runtime::new();
    let (run, timers) = (&runtime.run, runtime.timers.clone());
    let link = |from, to| {
        run.link(&run.operator(from), &run.operator(to))
            .tokio_mpsc(8)
    };
    let (records, mut input) = link("read", "stage");
    let (main, side) = (link("stage", "main"), link("stage", "side"));
    let pace = timers.clone();
    runtime.spawn("read", async move {
        for _ in 0..200 {
            pace.sleep(10).waits_as(Activity::OUTSIDE).await;
            records.send(()).await.unwrap();
        }
    });
    for (id, mut receiver, cost) in [("main", main.1, 8), ("side", side.1, 30)] {
        let timers = timers.clone();
        runtime.spawn(id, async move {
            while receiver.recv().await.is_some() {
                timers.sleep(cost).await;
            }
        });
    }
    runtime.spawn("stage", async move {
        for first in (0..200).step_by(batch) {
            for _ in 0..batch {
                input.recv().await;
            }
            timers.sleep(cost).await;
            for number in first + 1..=first + batch {
                let output = if number % one_in == 0 {
                    &side.0
                } else {
                    &main.0
                };
                output.send(()).await.unwrap();
            }
        }
    });
    runtime.run_for(5);
    runtime.run.finish();
    let report = runtime.run.sample();
    report["slowestPath"]["text"].as_str().unwrap().to_owned()
}

#[test]
fn a_path_that_few_records_take_is_named() {
    let [few, all] = [sentence(10, 1, 1), sentence(999, 1, 1)];
    assert!(few.starts_with("A record that passes side took"), "{few}");
    assert!(
        all.starts_with("A record took") && !all.contains("or more"),
        "{all}"
    );
}

#[test]
fn time_in_a_batch_or_a_sort_makes_the_estimate_a_lower_bound() {
    for text in [sentence(999, 5, 5), sentence(999, 200, 0)] {
        assert!(text.contains("or more"), "{text}");
    }
}
