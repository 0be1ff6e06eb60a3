//! Four tasks hash on a runtime of two threads, and yield after each block. A light task feeds them.
//! Right: `hash` is the limit, by its threads, and more tasks gain nothing.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, hash] = ["read", "hash"].map(|id| run.operator(id));
    let mut files = Vec::new();
    for _ in 0..knob("workers", 4) {
        let (sender, mut receiver) = run.link(&read, &hash).tokio_mpsc::<()>(4);
        files.push(sender);
        task(&hash, async move {
            while receiver.recv().await.is_some() {
                for _block in 0..5 {
                    work(2);
                    tokio::task::yield_now().await;
                }
                delivered(1);
            }
        });
    }
    task(&read, async move {
        for sender in files.iter().cycle() {
            drop(sender.send(()).await);
        }
    });
}
