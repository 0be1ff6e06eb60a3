//! The source puts the whole job into the queue and ends at once.
//! Right: `fetch` is the limit throughout, and 4 workers can give 4×. Knob: `workers`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (list, fetch) = (run.operator("list"), run.operator("fetch"));
    let (senders, receivers): (Vec<_>, Vec<_>) = (0..knob("workers", 1))
        .map(|_| run.link(&list, &fetch).tokio_mpsc::<()>(1024))
        .unzip();
    ends_after(120);
    for mut receiver in receivers {
        task(&fetch, async move {
            while receiver.recv().await.is_some() {
                remote(25).await;
                delivered(1);
            }
        });
    }
    task(&list, async move {
        for sender in senders.iter().cycle().take(120) {
            let _ = sender.send(()).await;
        }
    });
}
