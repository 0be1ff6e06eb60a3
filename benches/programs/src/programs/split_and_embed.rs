//! `split` makes 8 passages of each document, `embed` has 4 calls of 40 ms under way, and `upsert` stores ten at a time in 30 ms.
//! Right: `embed` is the limit, by turns with `upsert` in one task. 8 slots give 1.7×, and no buffer lies between them. Knob: `slots`.
use futures_util::StreamExt;

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [load, split, embed, upsert] =
        ["load", "split", "embed", "upsert"].map(|id| run.operator(id));

    let (documents, mut for_split) = run.link(&load, &split).tokio_mpsc::<()>(4);
    let (passages, for_embed) = run.link(&split, &embed).tokio_mpsc::<()>(32);
    let slots = knob("slots", 4) as usize;
    task(&load, async move {
        while documents.send(()).await.is_ok() {
            remote(10).await;
        }
    });
    task(&split, async move {
        while for_split.recv().await.is_some() {
            for _ in 0..8 {
                let _ = passages.send(()).await;
            }
        }
    });
    let calls = embed.clone();
    let vectors = for_embed
        .map(move |()| remote(40).in_slot(&calls, slots as _))
        .buffer_unordered(slots);
    let store = embed
        .stream(vectors)
        .chunks(10)
        .for_each(|batch| async move {
            remote(30).waits_as(Activity::awaiting("qdrant")).await;
            delivered(batch.len());
        });
    task(&upsert, store);
}
