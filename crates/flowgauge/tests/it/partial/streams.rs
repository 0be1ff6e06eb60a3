//! Streams as operators.

use futures_util::{StreamExt, stream};

use super::{Runtime, assert_blames, assert_near, operator};

#[test]
fn nested_streams_are_linked_and_each_has_only_its_own_time() {
    let mut runtime = Runtime::new();
    let (run, timers) = (&runtime.run, &runtime.timers);
    let [fast, slow] = [1, 18].map(|cost| {
        let timers = timers.clone();
        move |()| timers.sleep(cost)
    });
    let read = run
        .operator("read")
        .stream(stream::repeat(()).then(fast.clone()));
    let enrich = run.operator("enrich").stream(read.then(slow));
    runtime.spawn("store", enrich.for_each(fast));
    let status = runtime.run_for(3);
    assert_blames(&status, "enrich");
    for (id, state, share) in [
        ("read", "blocked", 0.95),
        ("enrich", "awaiting", 0.9),
        ("store", "starved", 0.95),
    ] {
        assert_near(&operator(&status, id)[state], share);
    }
    for link in status["links"].as_array().unwrap() {
        assert_near(&link["messagesPerSecond"], 50.0);
        assert_eq!(link["queued"], 0);
    }
    assert_eq!(status["links"].as_array().unwrap().len(), 2);
}

#[test]
fn a_stream_whose_consumer_is_no_worker_counts_its_items_and_ends_when_it_is_dropped() {
    let mut runtime = Runtime::new();
    let timers = runtime.timers.clone();
    let numbers = runtime.run.operator("numbers").stream(stream::iter(0..100));
    assert_eq!(futures_util::Stream::size_hint(&numbers), (100, Some(100)));
    runtime.spawn_unnamed(numbers.take(10).for_each(move |_| timers.sleep(10)));
    let status = runtime.run_for(1);
    let row = operator(&status, "numbers");
    assert!(
        row["recordsOut"] == 10 && row["state"] == "completed" && row["blocked"] == 1.0,
        "{row}"
    );
}
