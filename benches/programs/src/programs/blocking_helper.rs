//! A task hands each record to `spawn_blocking`, and waits for it.
//! Right: resize is busy, and waits for no database. Knob: `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (read, resize) = (run.operator("read"), run.operator("resize"));
    let (link, (images, for_resize)) = (run.link(&read, &resize), flume::bounded(8));
    for _ in 0..knob("workers", 1) {
        let (link, for_resize, own) = (link.clone(), for_resize.clone(), resize.clone());
        task(&resize, async move {
            while link.recv_async(for_resize.recv_async()).await.is_ok() {
                let own = own.clone();
                let shrink = move || {
                    let _helper = own.helper();
                    work(15);
                };
                drop(tokio::task::spawn_blocking(shrink).await);
                delivered(1);
            }
        });
    }
    task(&read, async move {
        while link.send_async(images.send_async(())).await.is_ok() {}
    });
}
