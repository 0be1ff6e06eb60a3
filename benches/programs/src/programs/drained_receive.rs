//! A writer waits for one row in a wrapped call, and then drains the channel in calls that are not wrapped.
//! Right: it keeps up, and nothing piles up. With `cost=30` the writer is the limit.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, write] = ["read", "write"].map(|id| run.operator(id));
    let (output, input) = (run.link(&read, &write), run.link(&read, &write));
    let (sender, receiver) = std::sync::mpsc::sync_channel::<()>(64);
    thread(&read, move || {
        let mut packets = Arrivals::per_second(50);
        loop {
            packets.wait();
            (0..8).for_each(|_| drop(output.send(|| sender.send(()))));
        }
    });
    thread(&write, move || {
        while input.recv(|| receiver.recv()).is_ok() {
            work(1);
            let batch = 1 + receiver.try_iter().take(7).count();
            work(knob("cost", 4));
            delivered(batch);
        }
    });
}
