//! A job of 400 files. `hash` takes 3 at once with `for_each_concurrent`, each for 24 ms in `spawn_blocking`. `record` needs 2 ms.
//! Right: the slots of `hash` are the limit, and 6 give 2×. Knob: `slots`.
use futures_util::StreamExt;

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [walk, hash, record] = ["walk", "hash", "record"].map(|id| run.operator(id));

    let (paths, for_hash) = run.link(&walk, &hash).tokio_mpsc::<()>(32);
    let (sums, mut for_record) = run.link(&hash, &record).tokio_mpsc::<()>(32);
    let slots = knob("slots", 3) as usize;
    ends_after(400);
    thread(&walk, move || {
        for _ in 0..400 {
            work(1);
            let _ = paths.blocking_send(());
        }
    });
    task(
        &hash.clone(),
        for_hash.for_each_concurrent(slots, move |()| {
            let (helped, sums) = (hash.clone(), sums.clone());
            let file = async move {
                let _ = tokio::task::spawn_blocking(move || {
                    let _helper = helped.helper();
                    work(24);
                })
                .await;
                let _ = sums.send(()).await;
            };
            file.in_slot(&hash, slots as _)
        }),
    );
    thread(&record, move || {
        while for_record.blocking_recv().is_some() {
            work(2);
            delivered(1);
        }
    });
}
