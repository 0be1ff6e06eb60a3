//! Four workers do most of their work under one mutex.
//! Right: `forward` is the limit, and more workers gain nothing. Knobs: `workers`, and `marked=1` to mark the wait.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (read, forward) = (run.operator("read"), run.operator("forward"));
    let (sender, receiver) = run.link(&read, &forward).crossbeam::<()>(16);
    thread(&read, move || {
        while sender.send(()).is_ok() {
            work(1);
        }
    });
    let (lock, marked) = (Arc::new(std::sync::Mutex::new(())), knob("marked", 0) == 1);
    for _ in 0..knob("workers", 4) {
        let (receiver, lock) = (receiver.clone(), lock.clone());
        thread(&forward, move || {
            for () in receiver {
                work(1);
                let waiting = marked.then(|| current::during(Activity::AWAITING));
                let _held = lock.lock().unwrap();
                drop(waiting);
                work(8);
                delivered(1);
            }
        });
    }
}
