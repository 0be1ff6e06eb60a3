//! `route` deals 150 rows a second in turn to three `store` tasks, each on a plain channel, and only the sends are wrapped. One task hangs on its 20th row.
//! Right: `stalled`, naming `store`, once the queue of that task is full. No workers help.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [listen, route, store] = ["listen", "route", "store"].map(|id| run.operator(id));

    let (rows, mut for_route) = run.link(&listen, &route).tokio_mpsc::<()>(16);
    let shards: Vec<_> = (0..3)
        .map(|shard| {
            let (sender, mut receiver) = tokio::sync::mpsc::channel::<()>(8);
            task(&store, async move {
                let mut count = 0;
                while receiver.recv().await.is_some() {
                    count += 1;
                    if shard == 1 && count == 20 {
                        std::future::pending::<()>().await;
                    }
                    remote(5).await;
                    delivered(1);
                }
            });
            sender
        })
        .collect();
    task(&listen, async move {
        let mut arrivals = Arrivals::per_second(150);
        while rows.send(()).await.is_ok() {
            arrivals.next().await;
        }
    });
    let link = run.link(&route, &store);
    task(&route, async move {
        for shard in shards.iter().cycle() {
            for_route.recv().await;
            let _ = link.send_async(shard.send(())).await;
        }
    });
}
