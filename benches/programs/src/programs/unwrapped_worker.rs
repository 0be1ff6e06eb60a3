//! A pool has four threads on one channel, and only two of them were made workers and wrap their receives.
//! Right: the run keeps up, or it is said that this cannot be seen. Nothing piles up.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, resize] = ["read", "resize"].map(|id| run.operator(id));
    let (link, (sender, receiver)) = (run.link(&read, &resize), flume::unbounded::<()>());
    let serve = |()| {
        work(8);
        delivered(1);
    };
    for _ in 0..2 {
        let (link, seen, unseen) = (link.clone(), receiver.clone(), receiver.clone());
        thread(&resize, move || link.iter(seen).for_each(serve));
        std::thread::spawn(move || unseen.iter().for_each(serve));
    }
    thread(&read, move || {
        let mut images = Arrivals::per_second(200);
        loop {
            images.wait();
            drop(link.send(|| sender.send(())));
        }
    });
}
