//! `route` sends each event to `store` and to `audit`, and the link to `store` was reused for both channels. `audit` needs 15 ms.
//! Right: `audit` is the limit, or it is said that this cannot be seen. `store` needs 2 ms, and its queue is empty.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [route, store, audit] = ["route", "store", "audit"].map(|id| run.operator(id));
    let (to_store, for_store) = run.link(&route, &store).crossbeam::<()>(16);
    let (to_audit, for_audit) = run.link(&route, &store).crossbeam::<()>(16);
    thread(&route, move || {
        loop {
            work(1);
            let _ = to_store.send(());
            let _ = to_audit.send(());
        }
    });
    thread(&store, move || {
        for () in for_store {
            work(2);
        }
    });
    thread(&audit, move || {
        for () in for_audit {
            work(15);
            delivered(1);
        }
    });
}
