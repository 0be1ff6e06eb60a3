//! A job of 30 batches. `resize` gives each to a rayon pool of 4 for 100 ms, and the pool's threads are no helpers. `upload` needs 60 ms.
//! Right: `resize` is the limit, or it is said that this cannot be seen. Knob: `threads`.
use rayon::prelude::*;

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [scan, resize, upload] = ["scan", "resize", "upload"].map(|id| run.operator(id));

    let (batches, for_resize) = run.link(&scan, &resize).crossbeam::<Vec<u64>>(2);
    let (resized, for_upload) = run.link(&resize, &upload).crossbeam::<usize>(2);
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(knob("threads", 4) as usize)
        .build()
        .unwrap();
    ends_after(30 * 40);
    thread(&scan, move || {
        for _ in 0..30 {
            work(10);
            let _ = batches.send(vec![10; 40]);
        }
    });
    thread(&resize, move || {
        for batch in for_resize {
            pool.install(|| batch.par_iter().for_each(|&cost| work(cost)));
            let _ = resized.send(batch.len());
        }
    });
    thread(&upload, move || {
        for count in for_upload {
            work(60);
            delivered(count);
        }
    });
}
