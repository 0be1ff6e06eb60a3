//! Two threads enter decode for each item, which takes a fifth of their time. They then wait for write.
//! Right: write. decode is not busy all of the time.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (decode, write) = (run.operator("decode"), run.operator("write"));
    let (link, (frames, for_write)) = (run.link(&decode, &write), flume::bounded(4));
    for _ in 0..2 {
        let (decode, link, frames) = (decode.clone(), link.clone(), frames.clone());
        std::thread::spawn(move || {
            loop {
                let worker = decode.enter();
                work(4);
                drop(worker);
                drop(link.send(|| frames.send(())));
            }
        });
    }
    thread(&write, move || {
        for () in link.iter(for_write) {
            work(10);
            delivered(1);
        }
    });
}
