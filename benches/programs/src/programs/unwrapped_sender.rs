//! Two sources feed one channel, and only the slow one's sends are wrapped. The other is no operator.
//! Right: `write` is the limit.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [audit, write] = ["audit", "write"].map(|id| run.operator(id));
    let (output, input) = (run.link(&audit, &write), run.link(&audit, &write));
    let (sender, receiver) = flume::bounded::<()>(32);
    let other = sender.clone();
    std::thread::spawn(move || while other.send(()).is_ok() {});
    thread(&audit, move || {
        let mut events = Arrivals::per_second(5);
        loop {
            events.wait();
            drop(output.send(|| sender.send(())));
        }
    });
    for _ in 0..knob("workers", 1) {
        let rows = input.iter(receiver.clone());
        thread(&write, move || {
            for () in rows {
                work(5);
                delivered(1);
            }
        });
    }
}
