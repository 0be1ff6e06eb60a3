//! A thread feeds a rayon pool of 4 from a channel with `par_bridge`, and the pool's threads are its helpers. 50 files a second arrive.
//! Right: it keeps up, with the pool an eighth full, or it is said that this cannot be seen.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    use rayon::prelude::*;

    let [watch, digest, record] = ["watch", "digest", "record"].map(|id| run.operator(id));
    let (files, for_digest) = run.link(&watch, &digest).crossbeam::<()>(16);
    let (sums, for_record) = run.link(&digest, &record).crossbeam::<()>(16);
    thread(&watch, move || {
        let mut folder = Arrivals::per_second(50);
        loop {
            folder.wait();
            let _ = files.send(());
        }
    });
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(4)
        .build()
        .unwrap();
    thread(&digest.clone(), move || {
        pool.install(|| {
            for_digest.into_iter().par_bridge().for_each_init(
                || digest.helper(),
                |_, file| {
                    work(10);
                    let _ = sums.send(file);
                },
            )
        })
    });
    thread(&record, move || {
        for () in for_record {
            work(1);
            delivered(1);
        }
    });
}
