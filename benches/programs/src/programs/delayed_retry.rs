//! 100 rows a second arrive, and one in five fails once. `backoff` holds each of those for 300 ms, all at once, and hands it back.
//! Right: it keeps up. `backoff` always has a row whose time has not come, but it limits nothing.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [listen, load, backoff] = ["listen", "load", "backoff"].map(|id| run.operator(id));
    let (rows, mut fresh) = run.link(&listen, &load).tokio_mpsc::<u64>(32);
    let (failed, mut for_backoff) = run
        .link(&load, &backoff)
        .tokio_mpsc_unbounded::<tokio::time::Instant>();
    let (retries, mut again) = run.link(&backoff, &load).tokio_mpsc::<()>(32);
    task(&listen, async move {
        let mut socket = Arrivals::per_second(100);
        for row in 0.. {
            socket.next().await;
            let _ = rows.send(row).await;
        }
    });
    task(&load, async move {
        loop {
            let fails = tokio::select! { Some(row) = fresh.recv() => row % 5 == 0, Some(()) = again.recv() => false };
            remote(2).await;
            if fails {
                let _ = failed.send(tokio::time::Instant::now() + ms(300));
            } else {
                delivered(1);
            }
        }
    });
    task(&backoff, async move {
        while let Some(due) = for_backoff.recv().await {
            tokio::time::sleep_until(due).await;
            let _ = retries.send(()).await;
        }
    });
}
