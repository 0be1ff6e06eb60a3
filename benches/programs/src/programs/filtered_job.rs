//! A job of 750 lines. Three `parse` threads need 6 ms for each, `filter` keeps one in five, and `write` needs 20 ms for those.
//! Right: `write` is the limit, and with 4 workers `parse` is, at about 2×. Knob: `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, parse, filter, write] =
        ["read", "parse", "filter", "write"].map(|id| run.operator(id));

    let (lines, for_parse) = run.link(&read, &parse).crossbeam::<u64>(64);
    let (events, for_filter) = run.link(&parse, &filter).crossbeam(64);
    let (errors, for_write) = run.link(&filter, &write).crossbeam(64);
    ends_after(150);
    thread(&read, move || {
        for line in 0..750 {
            work(1);
            let _ = lines.send(line);
        }
    });
    for _ in 0..3 {
        let (for_parse, events) = (for_parse.clone(), events.clone());
        thread(&parse, move || {
            for line in for_parse {
                work(6);
                let _ = events.send(line);
            }
        });
    }
    thread(&filter, move || {
        for event in for_filter {
            if event % 5 == 0 {
                let _ = errors.send(event);
            }
        }
    });
    for _ in 0..knob("workers", 1) {
        let for_write = for_write.clone();
        thread(&write, move || {
            for _ in for_write {
                work(20);
                delivered(1);
            }
        });
    }
}
