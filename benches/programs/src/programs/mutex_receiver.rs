//! Eight workers share one std receiver behind a mutex, which is held across `recv`. Here they are nearly idle.
//! Right: `input-bound`, with `pool` about 3% busy. Knobs: `workers`, and `marked=1` to mark the wait for the mutex.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (listen, pool) = (run.operator("listen"), run.operator("pool"));
    let (sender, receiver) = run.link(&listen, &pool).std_mpsc::<()>(64);
    thread(&listen, move || {
        let mut socket = Arrivals::per_second(50);
        loop {
            socket.wait();
            let _ = sender.send(());
        }
    });
    let (receiver, marked) = (
        Arc::new(std::sync::Mutex::new(receiver)),
        knob("marked", 0) == 1,
    );
    for _ in 0..knob("workers", 8) {
        let receiver = receiver.clone();
        thread(&pool, move || {
            loop {
                let waiting = marked.then(|| current::during(Activity::STARVED));
                let held = receiver.lock().unwrap();
                drop(waiting);
                let _ = held.recv();
                drop(held);
                work(5);
                delivered(1);
            }
        });
    }
}
