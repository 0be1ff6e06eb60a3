//! Three tasks on plain channels, with nothing but their names. store calls a database for each record.
//! Right: store, and links that follow the data. Knob: `workers` of store.
use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (lines, mut for_parse) = tokio::sync::mpsc::channel(16);
    let (rows, for_store) = flume::bounded(16);
    task(&run.operator("read"), async move {
        while lines.send(()).await.is_ok() {}
    });
    task(&run.operator("parse"), async move {
        while for_parse.recv().await.is_some() {
            remote(1).await;
            drop(rows.send_async(()).await);
        }
    });
    for _ in 0..knob("workers", 1) {
        let for_store = for_store.clone();
        task(&run.operator("store"), async move {
            while for_store.recv_async().await.is_ok() {
                remote(20).await;
                delivered(1);
            }
        });
    }
}
