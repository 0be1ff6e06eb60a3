//! A task selects over two streams, rows and rare commands, and awaits a database for each row.
//! Right: `store` is the limit. It does not wait for commands meanwhile, although that branch is never dropped.
use futures_util::StreamExt;

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, admin, store] = ["read", "admin", "store"].map(|id| run.operator(id));
    let (rows, mut from_read) = run.link(&read, &store).tokio_mpsc::<()>(8);
    let (commands, mut from_admin) = run.link(&admin, &store).tokio_mpsc::<()>(8);
    task(&read, async move {
        while rows.send(()).await.is_ok() {
            remote(1).await;
        }
    });
    task(&admin, async move {
        remote(60_000).waits_as(Activity::OUTSIDE).await;
        drop(commands);
    });
    task(&store, async move {
        loop {
            tokio::select! {
                biased;
                _ = from_admin.next() => {}
                _ = from_read.next() => {
                    remote(10).await;
                    delivered(1);
                }
            }
        }
    });
}
