//! A job of 300 ids in one stream: `fetch` has 8 calls of 20 ms under way, `then` scores each for 10 ms, and `save` takes chunks of 20 in 10 ms.
//! Right: `score` is the limit, and twice its speed gives about 1.7×. No slots are counted. Knob: `cost`.
use futures_util::{StreamExt, stream};

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let [fetch, score, save] = ["fetch", "score", "save"].map(|id| run.operator(id));

    let cost = knob("cost", 10);
    ends_after(300);
    let pages = stream::iter(0..300).map(|_| remote(20)).buffered(8);
    let scores = fetch.stream(pages).then(move |()| remote(cost));
    let batches = score.stream(scores).chunks(20);
    task(
        &save,
        batches.for_each(|batch| async move {
            remote(10).await;
            delivered(batch.len());
        }),
    );
}
