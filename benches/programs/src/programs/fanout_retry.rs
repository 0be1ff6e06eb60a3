//! After half a second one sink's endpoint refuses everything. It retries, and the other sink gets nothing.
//! Right: `stalled`, naming `failing`. Knobs: `backoff` in ms, `workers` of `failing`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [listen, healthy, failing] = ["listen", "healthy", "failing"].map(|id| run.operator(id));
    let (to_healthy, mut for_healthy) = run.link(&listen, &healthy).tokio_mpsc::<()>(16);
    let (to_failing, for_failing): (Vec<_>, Vec<_>) = (0..knob("workers", 1))
        .map(|_| run.link(&listen, &failing).tokio_mpsc::<()>(16))
        .unzip();
    task(&listen, async move {
        let mut socket = Arrivals::per_second(100);
        for to_failing in to_failing.iter().cycle() {
            socket.next().await;
            let _ = (to_healthy.send(()).await, to_failing.send(()).await);
        }
    });
    task(&healthy, async move {
        while for_healthy.recv().await.is_some() {
            remote(1).await;
            delivered(1);
        }
    });
    let (began, backoff) = (std::time::Instant::now(), knob("backoff", 200));
    for mut for_failing in for_failing {
        task(&failing, async move {
            while for_failing.recv().await.is_some() {
                remote(1).await;
                while began.elapsed() > ms(500) {
                    remote(backoff).await;
                }
            }
        });
    }
}
