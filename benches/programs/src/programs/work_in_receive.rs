//! 200 frames a second arrive. `decode` wraps its `next_frame`, which takes one from an unbounded queue and then works for 12 ms.
//! Right: `decode` is the limit and its backlog grows, or it is said that this cannot be seen. Knob: `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [capture, decode, show] = ["capture", "decode", "show"].map(|id| run.operator(id));
    let (raw, for_decode) = flume::unbounded::<()>();
    let (frames, for_show) = run.link(&decode, &show).crossbeam::<()>(8);
    let link = run.link(&capture, &decode);
    thread(&capture, move || {
        let mut camera = Arrivals::per_second(200);
        loop {
            camera.wait();
            let _ = link.send(|| raw.send(()));
        }
    });
    for _ in 0..knob("workers", 1) {
        let (link, raw, frames) = (
            run.link(&capture, &decode),
            for_decode.clone(),
            frames.clone(),
        );
        let next_frame = move || raw.recv().map(|()| work(12));
        thread(&decode, move || {
            while let Ok(frame) = link.recv(&next_frame) {
                let _ = frames.send(frame);
            }
        });
    }
    thread(&show, move || {
        for () in for_show {
            work(1);
            delivered(1);
        }
    });
}
