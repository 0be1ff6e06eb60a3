//! A job of 200 rows in two phases: `sort` collects all of them from `read`, which takes 2 s, and then `write` takes 1.2 s.
//! Right: `read` and then `write`. Twice the speed of `read` gives 1.45× on the job. Knob: `cost` of `read`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, sort, write] = ["read", "sort", "write"].map(|id| run.operator(id));
    let (rows, for_sort) = run.link(&read, &sort).crossbeam::<u64>(16);
    let (sorted, for_write) = run.link(&sort, &write).crossbeam::<u64>(16);
    let cost = knob("cost", 10);
    ends_after(200);
    thread(&read, move || {
        for row in (0..200).rev() {
            work(cost);
            let _ = rows.send(row);
        }
    });
    thread(&sort, move || {
        let mut rows: Vec<_> = for_sort.iter().collect();
        rows.sort_unstable();
        for row in rows {
            let _ = sorted.send(row);
        }
    });
    thread(&write, move || {
        for _ in for_write {
            work(6);
            delivered(1);
        }
    });
}
