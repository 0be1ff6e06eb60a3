//! `store` takes 100 rows a second with ease, and publishes its count on a wrapped `watch`. `display` shows the latest five times a second.
//! Right: it keeps up. A `watch` holds one value, so nothing piles up before `display`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [listen, store, display] = ["listen", "store", "display"].map(|id| run.operator(id));
    let (rows, mut for_store) = run.link(&listen, &store).tokio_mpsc::<()>(32);
    let (progress, mut latest) = tokio::sync::watch::channel(0_u64);
    let (out, input) = (run.link(&store, &display), run.link(&store, &display));
    task(&listen, async move {
        let mut socket = Arrivals::per_second(100);
        loop {
            socket.next().await;
            let _ = rows.send(()).await;
        }
    });
    task(&store, async move {
        let mut count = 0;
        while for_store.recv().await.is_some() {
            remote(2).await;
            delivered(1);
            count += 1;
            let _ = out.send(|| progress.send(count));
        }
    });
    task(&display, async move {
        while input.recv_async(latest.changed()).await.is_ok() {
            remote(200).await;
        }
    });
}
