//! Eight threads share a pool of 2 connections, which is a channel without a probe.
//! Right: store's slots. More connections help, and more threads do not. Knobs: `slots`, `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (store, slots) = (run.operator("store"), knob("slots", 2) as usize);
    let (give_back, pool) = flume::unbounded();
    (0..slots).for_each(|_| drop(give_back.send(())));
    for _ in 0..knob("workers", 8) {
        let (own, give_back, pool) = (store.clone(), give_back.clone(), pool.clone());
        thread(&store, move || {
            for connection in pool {
                let slot = own.slot(slots);
                let waiting = current::during(Activity::awaiting("postgres"));
                work(10);
                drop((waiting, slot));
                drop(give_back.send(connection));
                delivered(1);
            }
        });
    }
}
