//! `scan` needs 6 ms for a file, and repeats `try_send` with a 2 ms sleep until there is room. `upload` needs 18 ms.
//! Right: `upload` alone is the limit, though `scan` never blocks. Nothing is lost. Knobs: `workers`, and `scan` for its cost.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (scan, upload) = (run.operator("scan"), run.operator("upload"));
    let (sender, receiver) = run.link(&scan, &upload).crossbeam::<()>(8);
    let cost = knob("scan", 6);
    thread(&scan, move || {
        loop {
            work(cost);
            while sender.try_send(()).is_err() {
                work(2);
            }
        }
    });
    for _ in 0..knob("workers", 1) {
        let receiver = receiver.clone();
        thread(&upload, move || {
            for () in receiver {
                work(18);
                delivered(1);
            }
        });
    }
}
