//! A stream fetches 4 pages at once, and one page in eight is slow.
//! Right: fetch. Knobs: `slots`, `in_order` for `buffered`, and the milliseconds of `store`.
use futures_util::{StreamExt, stream};

use crate::kit::*;

pub(crate) fn start(run: &Run) {
    let (fetch, slots, store) = (
        run.operator("fetch"),
        knob("slots", 4) as usize,
        knob("store", 0),
    );
    let own = fetch.clone();
    let get =
        move |page: u64| remote(if page.is_multiple_of(8) { 120 } else { 20 }).in_slot(&own, slots);
    let requests = stream::iter(0..).map(get);
    let pages = match knob("in_order", 0) {
        0 => requests.buffer_unordered(slots).boxed(),
        _ => requests.buffered(slots).boxed(),
    };
    let store_all = fetch.stream(pages).for_each(move |()| async move {
        if store > 0 {
            remote(store).await;
        }
        delivered(1);
    });
    task(&run.operator("store"), store_all);
}
