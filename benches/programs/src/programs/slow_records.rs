//! Every record takes 3.5 s, as a video segment or a language model's answer does.
//! Right: once one has gone through, `encode` is a bottleneck and never stalled, at 0.29 records a second. Knob: `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (read, encode) = (run.operator("read"), run.operator("encode"));
    let (sender, receiver) = run.link(&read, &encode).crossbeam::<()>(1);
    ends_after(4);
    thread(&read, move || (0..4).for_each(|_| drop(sender.send(()))));
    for _ in 0..knob("workers", 1) {
        let receiver = receiver.clone();
        thread(&encode, move || {
            for () in receiver {
                work(3500);
                delivered(1);
            }
        });
    }
}
