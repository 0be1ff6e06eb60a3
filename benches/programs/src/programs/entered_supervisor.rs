//! `thumbnail` is entered on the thread that supervises its pool and sleeps between checks. The three pool threads are no workers.
//! Right: it keeps up with 100 images a second, at a quarter of the pool's time, or it is said that this cannot be seen.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [listen, thumbnail, save] = ["listen", "thumbnail", "save"].map(|id| run.operator(id));
    let (images, for_pool) = run.link(&listen, &thumbnail).crossbeam::<()>(16);
    let (small, for_save) = run.link(&thumbnail, &save).crossbeam::<()>(16);
    thread(&listen, move || {
        let mut socket = Arrivals::per_second(100);
        loop {
            socket.wait();
            let _ = images.send(());
        }
    });
    thread(&thumbnail, move || {
        let pool = [(); 3].map(|()| {
            let (images, small) = (for_pool.clone(), small.clone());
            std::thread::spawn(move || {
                for image in images {
                    work(8);
                    let _ = small.send(image);
                }
            })
        });
        while !pool.iter().any(|thread| thread.is_finished()) {
            work(100);
        }
    });
    thread(&save, move || {
        for () in for_save {
            work(1);
            delivered(1);
        }
    });
}
