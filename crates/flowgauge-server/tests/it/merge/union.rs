//! Which runs without a key are parts of one graph.

use std::time::Duration;

use flowgauge_proto::{Hello, Sample};
use flowgauge_server::merge::{Kinship, Member, Merge};
use serde_json::{Value, json};

const SECOND: Duration = Duration::from_secs(1);

/// A run of one process of `read -> write`, which begins at `now`.
fn part(id: &str, workers: &[(u32, u32)], channels: Value, now: Duration) -> (Merge, Member) {
    let hello = json!({"run": {"id": id, "name": "etl"}});
    let hello: Hello = serde_json::from_str(&hello.to_string()).unwrap();
    let workers =
        (workers.iter()).map(|(operator, index)| json!({"operator": operator, "index": index}));
    let topology = json!({
        "operators": [{"id": "read"}, {"id": "write"}],
        "workers": workers.collect::<Vec<_>>(),
        "links": [{"source": 0, "target": 1}],
        "channels": channels,
    });
    let mut merge = Merge::new(&hello, now).unwrap();
    let member = merge.join(&hello, now).unwrap();
    let topology = serde_json::from_str(&topology.to_string()).unwrap();
    merge.extend(member, topology, 100).unwrap();
    (merge, member)
}

fn sends() -> Value {
    json!({"receiverRemote": true})
}

fn receives() -> Value {
    json!({"senderRemote": true})
}

fn sample(state: &str, row: Value) -> Sample {
    let sample =
        json!({"sequence": 1, "elapsedNanos": 1_000_000_000, "state": state, "channels": [row]});
    serde_json::from_str(&sample.to_string()).unwrap()
}

#[test]
fn parts_have_the_ends_of_a_channel_or_different_workers_of_an_operator() {
    use Kinship::*;
    let (none, both) = (json!([]), json!([sends(), receives()]));
    let (sending, receiving) = (json!([sends()]), json!([receives()]));
    let whole = &[(0, 0), (1, 0)][..];
    for (number, (first, second, expected)) in [
        ((whole, &none), (whole, &none), Rivals),
        ((whole, &both), (whole, &both), Rivals),
        ((&[][..], &both), (&[][..], &both), Rivals),
        ((&[(0, 0)], &sending), (&[(0, 0)], &sending), Rivals),
        ((whole, &none), (&[], &none), Unknown),
        ((&[(0, 0)], &none), (&[(1, 0)], &none), Unknown),
        ((&[(0, 0)], &sending), (&[(1, 0)], &receiving), Parts),
        ((whole, &sending), (whole, &receiving), Parts),
        ((whole, &none), (&[(0, 1), (1, 1)], &none), Parts),
    ]
    .into_iter()
    .enumerate()
    {
        let [first, second] = [("a", first), ("b", second)]
            .map(|(id, (workers, channels))| part(id, workers, channels.clone(), SECOND).0);
        assert_eq!(first.kinship(&second, SECOND), expected, "{number}");
        assert_eq!(second.kinship(&first, SECOND), expected, "{number}");
    }
}

#[test]
fn a_second_sender_joins_a_pair_only_as_the_restart_of_the_first() {
    let (mut pair, sender) = part("a", &[(0, 0)], json!([sends()]), SECOND);
    pair.absorb(part("b", &[(1, 0)], json!([receives()]), SECOND).0);
    let again = part("c", &[(0, 0)], json!([sends()]), 2 * SECOND).0;
    assert_eq!(pair.kinship(&again, 2 * SECOND), Kinship::Rivals);
    pair.leave(sender, SECOND);
    assert_eq!(pair.kinship(&again, 2 * SECOND), Kinship::Parts);
}

#[test]
fn a_run_that_has_been_counted_is_counted_again_whole_where_it_is_absorbed() {
    let (mut sending, sender) = part("a", &[], json!([sends()]), SECOND);
    let (mut whole, receiver) = part("b", &[], json!([receives()]), SECOND);
    let now = 2 * SECOND;
    let sent = sample("STATE_RUNNING", json!({"sentMessages": 9}));
    sending.push(sender, sent, now).unwrap();
    assert_eq!(
        sending.poll(now).unwrap().sample.channels[0].sent_messages,
        9
    );
    let taken = sample("STATE_COMPLETED", json!({"takenMessages": 7}));
    whole.push(receiver, taken, now).unwrap();
    whole.absorb(sending);
    let merged = whole.close(now).unwrap();
    let [channel] = &merged.sample.channels[..] else {
        panic!("{merged:?}")
    };
    assert_eq!((channel.sent_messages, channel.taken_messages), (9, 7));
}
