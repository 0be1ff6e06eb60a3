//! A render loop drains a drop-in channel with `try_iter`, and sleeps until its next frame.
//! Right: the run keeps up, or it is said that this cannot be seen. `draw` is not the limit.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, draw] = ["read", "draw"].map(|id| run.operator(id));
    let (sender, receiver) = run.link(&read, &draw).crossbeam::<()>(256);
    thread(&read, move || {
        let mut events = Arrivals::per_second(300);
        loop {
            events.wait();
            drop(sender.send(()));
        }
    });
    thread(&draw, move || {
        loop {
            delivered(receiver.try_iter().count());
            work(33);
        }
    });
}
