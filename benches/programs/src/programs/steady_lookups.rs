//! 200 events a second go from a thread to `lookup`, which has up to 32 calls of 30 ms under way in order, and on to a writer thread.
//! Right: it keeps up, with about 6 of the 32 slots in use.
use futures_util::StreamExt;

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [consume, lookup, write] = ["consume", "lookup", "write"].map(|id| run.operator(id));

    let (events, for_lookup) = run.link(&consume, &lookup).tokio_mpsc::<()>(64);
    let (rows, mut for_write) = run.link(&lookup, &write).tokio_mpsc::<()>(64);
    thread(&consume, move || {
        let mut arrivals = Arrivals::per_second(200);
        while events.blocking_send(()).is_ok() {
            arrivals.wait();
        }
    });
    task(&lookup.clone(), async move {
        let call = || remote(30).waits_as(Activity::awaiting("redis"));
        let mut found = for_lookup
            .map(|()| call().in_slot(&lookup, 32))
            .buffered(32);
        while found.next().await.is_some() {
            let _ = rows.send(()).await;
        }
    });
    thread(&write, move || {
        while for_write.blocking_recv().is_some() {
            work(2);
            delivered(1);
        }
    });
}
