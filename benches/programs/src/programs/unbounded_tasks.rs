//! Three named tasks on plain unbounded channels. 200 events a second arrive, `decode` needs 1 ms, and `insert` awaits 12 ms.
//! Right: `insert` is the limit and its backlog grows, or it is said that this cannot be seen. It does not keep up.
use tokio::sync::mpsc::unbounded_channel;

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [listen, decode, insert] = ["listen", "decode", "insert"].map(|id| run.operator(id));

    let (events, mut for_decode) = unbounded_channel::<()>();
    let (rows, mut for_insert) = unbounded_channel::<()>();
    task(&listen, async move {
        let mut arrivals = Arrivals::per_second(200);
        while events.send(()).is_ok() {
            arrivals.next().await;
        }
    });
    task(&decode, async move {
        while for_decode.recv().await.is_some() {
            work(1);
            let _ = rows.send(());
        }
    });
    task(&insert, async move {
        while for_insert.recv().await.is_some() {
            remote(12).await;
            delivered(1);
        }
    });
}
