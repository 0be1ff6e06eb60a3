//! Threads wait 20 ms for a database, and mark that as the manual says. The processor is idle.
//! Right: `store` is the limit, and 8 workers can give 8×. Knob: `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (read, store) = (run.operator("read"), run.operator("store"));
    let (sender, receiver) = run.link(&read, &store).crossbeam::<()>(2);
    thread(&read, move || while sender.send(()).is_ok() {});
    for _ in 0..knob("workers", 1) {
        let receiver = receiver.clone();
        thread(&store, move || {
            for () in receiver {
                let _waiting = current::during(Activity::AWAITING);
                work(20);
                delivered(1);
            }
        });
    }
}
