//! `archive` writes a file in its poll, for 300 ms per 100 records, and so holds the runtime's one thread.
//! Right: `archive` is named. `index` alone would keep up. Knobs: `fixed=1` for `spawn_blocking`, `workers` of `index`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [fetch, index, archive] = ["fetch", "index", "archive"].map(|id| run.operator(id));
    let runtime = tokio::runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_time()
        .build()
        .unwrap();
    let _inside = Box::leak(Box::new(runtime)).enter();
    let mut outputs = Vec::new();
    for _ in 0..knob("workers", 1) {
        let (sender, mut receiver) = run.link(&fetch, &index).tokio_mpsc::<()>(16);
        outputs.push(sender);
        task(&index, async move {
            while receiver.recv().await.is_some() {
                remote(2).await;
                delivered(1);
            }
        });
    }
    let (to_archive, mut for_archive) = run.link(&fetch, &archive).tokio_mpsc::<()>(256);
    task(&fetch, async move {
        let mut socket = Arrivals::per_second(250);
        for to_index in outputs.iter().cycle() {
            socket.next().await;
            let _ = (to_index.send(()).await, to_archive.send(()).await);
        }
    });
    let fixed = knob("fixed", 0) == 1;
    task(&archive, async move {
        for taken in 1.. {
            for_archive.recv().await;
            match (taken % 100, fixed) {
                (0, false) => work(300),
                (0, true) => tokio::task::spawn_blocking(|| work(300)).await.unwrap(),
                _ => {}
            }
        }
    });
}
