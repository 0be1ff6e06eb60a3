//! Four named threads, of which only the first two and the last two have links. The plain channel between is bounded, and `compress` needs 14 ms.
//! Right: `compress` is the limit, and 3 workers give 3×. `parse` only waits for it. Knob: `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, parse, compress, write] =
        ["read", "parse", "compress", "write"].map(|id| run.operator(id));

    let (lines, for_parse) = run.link(&read, &parse).crossbeam::<()>(16);
    let (rows, for_compress) = flume::bounded::<()>(16);
    let (blocks, for_write) = run.link(&compress, &write).crossbeam::<()>(16);
    thread(&read, move || {
        while lines.send(()).is_ok() {
            work(1);
        }
    });
    thread(&parse, move || {
        for () in for_parse {
            work(3);
            let _ = rows.send(());
        }
    });
    for _ in 0..knob("workers", 1) {
        let (for_compress, blocks) = (for_compress.clone(), blocks.clone());
        thread(&compress, move || {
            for () in for_compress {
                work(14);
                let _ = blocks.send(());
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
