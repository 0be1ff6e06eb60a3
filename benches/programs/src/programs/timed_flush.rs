//! A task collects rows from a stream, and flushes them to a slow service whenever its timer ticks.
//! Right: `flush` is the limit, since its input fills up during each flush.
use futures_util::StreamExt;

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [read, flush] = ["read", "flush"].map(|id| run.operator(id));
    let (rows, mut from_read) = run.link(&read, &flush).tokio_mpsc::<()>(8);
    task(&read, async move {
        let mut events = Arrivals::per_second(500);
        loop {
            events.next().await;
            drop(rows.send(()).await);
        }
    });
    task(&flush, async move {
        let (mut ticks, mut batch) = (tokio::time::interval(ms(20)), 0);
        loop {
            tokio::select! {
                _ = from_read.next() => batch += 1,
                _ = ticks.tick(), if batch > 0 => {
                    remote(3 * batch).await;
                    delivered(std::mem::take(&mut batch) as usize);
                }
            }
        }
    });
}
