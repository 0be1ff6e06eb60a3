//! `process` names two stages with a plain channel between them: one thread needs 3 ms, and then two threads need 24 ms.
//! Right: `process` is the limit, or it is said that this cannot be seen. Twice its speed gives 2×. Knob: `speed`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, process, write] = ["read", "process", "write"].map(|id| run.operator(id));

    let (lines, for_parse) = run.link(&read, &process).crossbeam::<()>(16);
    let (rows, for_geocode) = flume::bounded::<()>(16);
    let (placed, for_write) = run.link(&process, &write).crossbeam::<()>(16);
    let speed = knob("speed", 1);
    thread(&read, move || {
        while lines.send(()).is_ok() {
            work(1);
        }
    });
    thread(&process, move || {
        for () in for_parse {
            work(3 / speed);
            let _ = rows.send(());
        }
    });
    for _ in 0..2 {
        let (for_geocode, placed) = (for_geocode.clone(), placed.clone());
        thread(&process, move || {
            for () in for_geocode {
                work(24 / speed);
                let _ = placed.send(());
            }
        });
    }
    thread(&write, move || {
        for () in for_write {
            work(2);
            delivered(1);
        }
    });
}
