//! One buffer goes from `fill` to `drain` and comes back on a plain channel. `fill` needs 10 ms and `drain` 12, so they work by turns.
//! Right: the round trip is the limit. A second buffer gives 1.8×, and more workers or a longer queue nothing. Knobs: `buffers`, `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [fill, drain] = ["fill", "drain"].map(|id| run.operator(id));
    let (full, for_drain) = run.link(&fill, &drain).crossbeam::<()>(8);
    let (give_back, empty) = flume::unbounded();
    for _ in 0..knob("buffers", 1) {
        let _ = give_back.send(());
    }
    thread(&fill, move || {
        for buffer in empty {
            work(10);
            let _ = full.send(buffer);
        }
    });
    for _ in 0..knob("workers", 1) {
        let (full, give_back) = (for_drain.clone(), give_back.clone());
        thread(&drain, move || {
            for buffer in full {
                work(12);
                delivered(1);
                let _ = give_back.send(buffer);
            }
        });
    }
}
