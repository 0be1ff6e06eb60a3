//! Four threads on plain channels. `read`, `parse` and `write` are named, and the one that needs 15 ms, before `write`, is not.
//! Right: it is said that the cause cannot be seen. The named stages need 2 ms each, and wait.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, parse, write] = ["read", "parse", "write"].map(|id| run.operator(id));

    let (lines, for_parse) = flume::bounded::<()>(16);
    let (rows, for_translate) = flume::bounded::<()>(16);
    let (translated, for_write) = flume::bounded::<()>(16);
    thread(&read, move || {
        while lines.send(()).is_ok() {
            work(2);
        }
    });
    thread(&parse, move || {
        for () in for_parse {
            work(2);
            let _ = rows.send(());
        }
    });
    std::thread::spawn(move || {
        for () in for_translate {
            work(15);
            let _ = translated.send(());
        }
    });
    thread(&write, move || {
        for () in for_write {
            work(2);
            delivered(1);
        }
    });
}
