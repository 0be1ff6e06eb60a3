//! 100 events a second arrive. `enrich` has up to 16 calls of 50 ms under way with `buffer_unordered`, on plain channels and with no slots.
//! Right: it keeps up, with 5 calls under way, or it is said that this cannot be seen.
use futures_util::StreamExt;

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [listen, enrich, store] = ["listen", "enrich", "store"].map(|id| run.operator(id));

    let (events, for_enrich) = flume::bounded::<()>(64);
    let (rows, for_store) = flume::bounded::<()>(64);
    task(&listen, async move {
        let mut arrivals = Arrivals::per_second(100);
        while events.send_async(()).await.is_ok() {
            arrivals.next().await;
        }
    });
    task(&enrich, async move {
        let mut enriched = for_enrich
            .into_stream()
            .map(|()| remote(50))
            .buffer_unordered(16);
        while enriched.next().await.is_some() {
            let _ = rows.send_async(()).await;
        }
    });
    task(&store, async move {
        while for_store.recv_async().await.is_ok() {
            remote(2).await;
            delivered(1);
        }
    });
}
