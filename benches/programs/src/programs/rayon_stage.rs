//! A thread gives each batch to a rayon pool of 4. Only the sends are wrapped.
//! Right: resize, which is busy all of the time.
use rayon::prelude::*;

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (read, resize) = (run.operator("read"), run.operator("resize"));
    let (link, (batches, for_resize)) =
        (run.link(&read, &resize), std::sync::mpsc::sync_channel(2));
    thread(&read, move || {
        while link.send(|| batches.send(vec![2; 32])).is_ok() {
            work(2)
        }
    });
    thread(&resize.clone(), move || {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(4)
            .build()
            .unwrap();
        for batch in for_resize {
            pool.install(|| {
                batch
                    .par_iter()
                    .for_each_init(|| resize.helper(), |_, &cost| work(cost))
            });
            delivered(batch.len());
        }
    });
}
