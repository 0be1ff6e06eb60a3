//! A task beside the pipeline reloads a table, and holds its mutex across the 200 ms download. `enrich` needs that mutex.
//! Right: `refresh` is the cause, and `enrich` alone would keep up. Knobs: `fixed=1` to download first, `workers` of `enrich`.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [listen, enrich, refresh, write] =
        ["listen", "enrich", "refresh", "write"].map(|id| run.operator(id));
    let (rows, mut for_write) = run.link(&enrich, &write).tokio_mpsc::<()>(32);
    let table = Arc::new(tokio::sync::Mutex::new(()));
    let mut outputs = Vec::new();
    for _ in 0..knob("workers", 1) {
        let (sender, mut receiver) = run.link(&listen, &enrich).tokio_mpsc::<()>(32);
        outputs.push(sender);
        let (table, rows) = (table.clone(), rows.clone());
        task(&enrich, async move {
            while receiver.recv().await.is_some() {
                let held = table.lock().await;
                remote(2).await;
                drop(held);
                let _ = rows.send(()).await;
            }
        });
    }
    task(&listen, async move {
        let mut socket = Arrivals::per_second(180);
        for output in outputs.iter().cycle() {
            socket.next().await;
            let _ = output.send(()).await;
        }
    });
    let fixed = knob("fixed", 0) == 1;
    task(&refresh, async move {
        loop {
            remote(50).await;
            if fixed {
                remote(200).await;
                drop(table.lock().await);
            } else {
                let _held = table.lock().await;
                remote(200).await;
            }
        }
    });
    task(&write, async move {
        while for_write.recv().await.is_some() {
            delivered(1);
        }
    });
}
