//! Tasks with nothing but their names, whose source waits for a quiet socket and does not say so.
//! Right: nothing after the source is blamed.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (events, mut for_store) = tokio::sync::mpsc::channel(16);
    task(&run.operator("listen"), async move {
        loop {
            remote(40).await;
            drop(events.send(()).await);
        }
    });
    task(&run.operator("store"), async move {
        while for_store.recv().await.is_some() {
            remote(5).await;
            delivered(1);
        }
    });
}
