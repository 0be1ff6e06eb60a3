//! Four threads advance a grid in steps and meet at a barrier. One has 30 ms of cells, and the others 6 ms. The barrier is not marked.
//! Right: `simulate` is skewed. Even shares give 2.5×. Knob: `even=1`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [simulate, write] = ["simulate", "write"].map(|id| run.operator(id));
    let (frames, for_write) = run.link(&simulate, &write).crossbeam::<()>(8);
    let barrier = Arc::new(std::sync::Barrier::new(4));
    let costs = if knob("even", 0) == 1 {
        [12; 4]
    } else {
        [30, 6, 6, 6]
    };
    for (index, cost) in costs.into_iter().enumerate() {
        let (barrier, frames) = (barrier.clone(), frames.clone());
        thread(&simulate, move || {
            loop {
                work(cost);
                barrier.wait();
                if index == 1 {
                    let _ = frames.send(());
                }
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
