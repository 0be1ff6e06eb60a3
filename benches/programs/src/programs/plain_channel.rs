//! A first attempt: the second channel was left as it was, so `write` waits on something without a probe.
//! Right: `read` is the limit, nothing is stalled, `write` does next to no work, and a warning says what is not seen.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, parse, write] = ["read", "parse", "write"].map(|id| run.operator(id));
    let (lines, for_parse) = run.link(&read, &parse).crossbeam::<()>(4);
    let (rows, for_write) = std::sync::mpsc::sync_channel::<()>(4);
    thread(&read, move || {
        while lines.send(()).is_ok() {
            work(10);
        }
    });
    thread(&parse, move || {
        for_parse.iter().for_each(|row| drop(rows.send(row)))
    });
    thread(&write, move || for_write.iter().for_each(|()| delivered(1)));
}
