//! `/ingest`, as an engine in another language uses it. The merge has its own tests, on a manual clock.

use flowgauge_proto::{IngestMessage, Message as _, Sample, event::Kind};
use flowgauge_server::{Access, Limits};
use flowgauge_store::Store;
use serde_json::{Value, json};

use crate::guards::HANDSHAKE;
use crate::metrics::scrape;
use crate::paths::files_in;
use crate::support::{Served, Socket, TIMEOUT, TOKEN, eventually, kinds};

fn collector(adjust: impl FnOnce(&mut Limits)) -> Served {
    let served = Served::with(Access::default(), adjust);
    served.app.collect().unwrap();
    served
}

/// The first message of one end of `read -> write`.
fn first(id: &str, sends: bool) -> Value {
    json!({
        "hello": {"run": {"id": id, "name": "etl", "intervalNanos": 10_000_000}, "runKey": "7"},
        "topology": {
            "operators": [{"id": "read"}, {"id": "write"}],
            "links": [{"source": 0, "target": 1, "unbounded": true}],
            "channels": [{"senderRemote": !sends, "receiverRemote": sends}],
        },
    })
}

fn sample(sequence: u64, state: &str, row: Value) -> Value {
    let elapsed = sequence * 1_000_000;
    json!({"sample": {"sequence": sequence, "elapsedNanos": elapsed, "state": state, "channels": [row]}})
}

fn protobuf(message: Value) -> Vec<u8> {
    let message: IngestMessage = serde_json::from_str(&message.to_string()).unwrap();
    message.encode_to_vec()
}

/// A process that has joined, and the id of its run.
fn join(served: &Served, first: Value) -> (Socket, String) {
    let mut socket = served.socket("/ingest");
    let mut reply = socket.ask(first.to_string());
    assert_eq!(reply.error, None);
    (socket, reply.runs.remove(0).id)
}

#[track_caller]
fn assert_refused(
    socket: &mut Socket,
    message: impl Into<tungstenite::Message>,
    code: u16,
    words: &str,
) {
    let error = socket.ask(message).error.unwrap();
    assert!(error.contains(words), "{error}");
    let (closed_with, reason) = socket.closing();
    assert!(
        closed_with == code && error.starts_with(&reason),
        "{closed_with} {reason}"
    );
}

#[test]
fn processes_that_speak_json_and_protobuf_make_one_run_which_is_served_and_stored() {
    let (served, folder) = (collector(|_| {}), tempfile::tempdir().unwrap());
    let store = Store::new(folder.path());
    let _ = served.app.clone().with_store(&store);
    let mut viewer = served.socket("/ws");
    let (mut text, run) = join(&served, first("a", true));
    let mut binary = served.socket("/ingest");
    binary.send(protobuf(first("b", false)));
    assert!(binary.message().is_binary());

    let sent = json!({"sentMessages": 9, "sentRecords": "90"});
    text.send(sample(1, "STATE_COMPLETED", sent).to_string());
    let taken = json!({"takenMessages": 7, "takenRecords": 70});
    binary.send(protobuf(sample(1, "STATE_COMPLETED", taken)));
    assert_eq!((text.closing().0, binary.closing().0), (1000, 1000));
    assert_eq!(viewer.until("completed")[0].run_id, run);
    let report = served.get("/api/status").json();
    assert_eq!(
        (
            &report["links"][0]["records"],
            &report["links"][0]["queued"]
        ),
        (&json!(90), &json!(2))
    );
    assert_eq!(report["operators"][1]["recordsIn"], 70);

    // A process that has missed the close may send its last sample again.
    let mut again = first("a", true);
    again["hello"]["elapsedNanos"] = json!(TIMEOUT.as_nanos() as u64);
    assert_refused(
        &mut served.socket("/ingest"),
        again.to_string(),
        1008,
        "taken already",
    );
    served.app.stop_collecting(TIMEOUT);
    let stored = store.open(&run).unwrap().report().unwrap();
    assert_eq!(serde_json::to_value(stored).unwrap(), report);
}

#[test]
fn a_process_that_asks_for_events_gets_them_until_the_run_ends() {
    let served = collector(|_| {});
    let mut hello = first("a", true);
    hello["hello"]["events"] = json!(true);
    let (mut socket, _) = join(&served, hello);
    socket.send(sample(1, "STATE_RUNNING", json!({"sentMessages": 3})).to_string());
    let events = socket.until("running");
    assert_eq!(
        kinds(&events),
        ["topology", "statistics", "flow", "diagnosis", "running"]
    );
    let Some(Kind::FlowControl(flow)) = &events[2].kind else {
        unreachable!()
    };
    assert_eq!(flow.links[0].messages, Some(3));
    socket.send(sample(2, "STATE_FAILED", json!({})).to_string());
    socket.until("failed");
    assert_eq!(socket.closing().0, 1000);
}

#[test]
fn a_process_that_leaves_is_silent_and_stopping_interrupts_its_run() {
    let served = collector(|_| {});
    let (mut socket, run) = join(&served, first("a", true));
    socket.send(sample(1, "STATE_RUNNING", json!({"sentMessages": 3})).to_string());
    drop(socket);
    let status = || served.get(&format!("/api/status?run={run}")).json();
    eventually("it is silent", || {
        status()["warnings"].to_string().contains("Process a ")
    });
    served.app.stop_collecting(TIMEOUT);
    assert_eq!(status()["run"]["state"], "interrupted");
    assert_eq!(status()["links"][0]["messages"], 3);
    assert_refused(
        &mut served.socket("/ingest"),
        first("b", false).to_string(),
        1013,
        "stopping",
    );
}

#[test]
fn runs_with_other_keys_stay_apart() {
    let served = collector(|limits| limits.collected_runs = 2);
    let with_key = |id: &str, key: &str| {
        let mut message = first(id, true);
        message["hello"]["runKey"] = json!(key);
        message
    };
    let joined = [("a", "1"), ("b", "2"), ("c", "1")].map(|(id, key)| {
        // Long enough that none is taken for silent on a loaded machine.
        let mut message = with_key(id, key);
        message["hello"]["run"]["intervalNanos"] = json!(60_000_000_000_u64);
        join(&served, message)
    });
    assert!(joined[0].1 != joined[1].1 && joined[0].1 == joined[2].1);
    let third = with_key("d", "3").to_string();
    assert_refused(
        &mut served.socket("/ingest"),
        third,
        1013,
        "its limit of 2 live runs",
    );
}

#[test]
fn bad_messages_are_refused_with_their_cause_and_harm_no_other_process() {
    let served = collector(|limits| limits.collected_items = 200);
    let (mut good, run) = join(&served, first("good", true));
    for (message, words) in [
        ("{", "not a flowgauge.v1.IngestMessage"),
        (
            r#"{"sample": {"sequence": -1}}"#,
            "not a flowgauge.v1.IngestMessage",
        ),
        (r#"{"sample": {}}"#, "first message needs a hello"),
        (
            r#"{"hello": {"run": {"id": "a"}}}"#,
            "hello.run.name is required",
        ),
    ] {
        assert_refused(&mut served.socket("/ingest"), message, 1008, words);
    }
    assert_refused(
        &mut served.socket("/ingest"),
        vec![0xff; 9],
        1008,
        "not a flowgauge.v1",
    );
    let many = vec![json!({}); 200];
    for (number, (message, code, words)) in (0..).zip([
        (
            json!({"hello": {}}),
            1008,
            "only a connection's first message",
        ),
        (
            json!({"topology": {"workers": [{"operator": 5}]}}),
            1008,
            "names operator 5",
        ),
        (json!({"sample": {"workers": [{}]}}), 1008, "1 worker rows"),
        (
            json!({"topology": {"channels": many}}),
            1013,
            "its limit is 200",
        ),
    ]) {
        let (mut socket, _) = join(&served, first(&format!("bad {number}"), false));
        assert_refused(&mut socket, message.to_string(), code, words);
    }
    good.send(sample(1, "STATE_COMPLETED", json!({"sentMessages": 3})).to_string());
    let report = || served.get(&format!("/api/status?run={run}")).json();
    eventually("the run ends", || report()["run"]["state"] == "completed");
    assert_eq!(
        (
            &report()["links"][0]["messages"],
            &report()["links"][0]["channels"]
        ),
        (&json!(3), &json!(1))
    );
}

#[test]
fn messages_have_a_limit_on_their_size_and_on_their_rows() {
    let served = collector(|limits| limits.ingest_bytes = 2_000_000);
    // The field `sample`, with empty channel rows and nothing else.
    let rows = [7 << 3 | 2, 0].repeat(500_001);
    let mut message = vec![3 << 3 | 2];
    prost::encode_length_delimiter(rows.len(), &mut message).unwrap();
    message.extend(rows);
    assert_refused(
        &mut served.socket("/ingest"),
        message,
        1008,
        "limit of 500000 rows",
    );

    let mut socket = served.socket("/ingest");
    let sample = Sample {
        error: "x".repeat(2_000_000),
        ..Sample::default()
    };
    socket.send(sample.encode_to_vec());
    assert_eq!(
        socket.closing(),
        (1009, "a message may have at most 2000000 bytes".into())
    );
}

#[test]
fn rows_are_counted_in_json_too() {
    let served = collector(|_| {});
    let many = |entry: &str| vec![entry; 500_001].join(",");
    for message in [
        format!(r#"{{"topology": {{"links": [{}]}}}}"#, many("{}")),
        format!(r#"{{"sample": {{"warnings": [{}]}}}}"#, many(r#""""#)),
    ] {
        let mut socket = served.socket("/ingest");
        assert_refused(&mut socket, message, 1008, "limit of 500000 rows");
    }
}

#[test]
fn ports_and_gauges_take_room_in_the_collector_wherever_they_have_been() {
    let served = collector(|limits| limits.collected_items = 200);
    let (mut socket, _) = join(&served, first("a", true));
    let gauges = json!({"gauges": vec![json!({}); 80]});
    let sample = |sequence, rows| json!({"sample": {"sequence": sequence, "operators": rows}});
    // Repeating them takes no more room, and moving them to another operator does.
    for sequence in 1..4 {
        socket.send(sample(sequence, json!([gauges, {}])).to_string());
    }
    socket.send(tungstenite::Message::Ping(Default::default()));
    assert!(socket.frame().is_pong());
    let moved = sample(4, json!([{}, gauges])).to_string();
    assert_refused(&mut socket, moved, 1013, "its limit is 200");
}

#[test]
fn a_token_reaches_no_file_of_the_store() {
    let (served, folder) = (Served::with_token(&[]), tempfile::tempdir().unwrap());
    let _ = served.app.clone().with_store(&Store::new(folder.path()));
    served.app.collect().unwrap();
    let mut socket = served.socket(&format!("/ingest?token={TOKEN}"));
    let run = socket.ask(first("a", true).to_string()).runs.remove(0).id;
    socket.send(sample(1, "STATE_COMPLETED", json!({})).to_string());
    assert_eq!(socket.closing().0, 1000);
    served.app.stop_collecting(TIMEOUT);
    // The file is compressed, so what it holds is looked at too.
    let mut replay = Store::new(folder.path()).open(&run).unwrap();
    let report = replay.report().unwrap();
    let mut written = format!("{report:?} {replay:?}");
    for (_, bytes) in files_in(folder.path()) {
        written += &String::from_utf8_lossy(&bytes);
    }
    assert!(written.contains("etl") && !written.contains("s3cret"));
}

#[test]
fn a_connection_without_a_hello_is_closed() {
    let served = collector(|limits| limits.handshake = std::time::Duration::from_millis(300));
    // On a loaded machine the handshake itself can miss so short a limit.
    let socket = std::iter::repeat_with(|| Socket::try_connect(served.address, "/ingest"));
    let closing = socket.take(100).flatten().next().unwrap().closing();
    assert_eq!(closing, (1008, "no hello has come in time".into()));
}

#[test]
fn a_server_inside_an_engine_collects_nothing() {
    let answer = Served::new().get_with("/ingest", &HANDSHAKE);
    answer.assert_refused(404, "send to `flowgauge serve`");
}

/// A process without a key.
fn keyless(id: &str, topology: Value) -> Value {
    let run = json!({"id": id, "name": "etl", "intervalNanos": 20_000_000});
    json!({"hello": {"run": run}, "topology": topology})
}

fn storing_collector() -> (Served, Store, tempfile::TempDir) {
    let (served, folder) = (collector(|_| {}), tempfile::tempdir().unwrap());
    let store = Store::new(folder.path());
    let _ = served.app.clone().with_store(&store);
    (served, store, folder)
}

#[test]
fn copies_of_a_job_without_a_key_stay_apart_and_their_own_ids_open_them() {
    let (served, store, _folder) = storing_collector();
    let whole = json!({
        "operators": [{"id": "read"}, {"id": "write"}],
        "workers": [{"operator": 0}, {"operator": 1}],
        "links": [{"source": 0, "target": 1}],
        "channels": [{}],
    });
    let jobs = [("healthy", "completed"), ("crashed", "failed")];
    let sockets = jobs.map(|(id, _)| join(&served, keyless(id, whole.clone())).0);
    for (mut socket, (_, state)) in sockets.into_iter().zip(jobs) {
        let mut last = sample(1, &format!("STATE_{}", state.to_uppercase()), json!({}));
        last["sample"]["workers"] = json!([{}, {}]);
        socket.send(last.to_string());
        assert_eq!(socket.closing().0, 1000);
    }
    served.app.stop_collecting(TIMEOUT);
    for (id, state) in jobs {
        assert_eq!(
            served.get(&format!("/api/status?run={id}")).json()["run"]["state"],
            state
        );
        for text in [id, &id[..4]] {
            let report = store
                .open(&store.find(text).unwrap())
                .unwrap()
                .report()
                .unwrap();
            assert_eq!(report.run.state.as_str(), state);
        }
    }
}

#[test]
fn runs_without_a_key_become_one_when_a_channel_joins_them_however_late() {
    let (served, store, _folder) = storing_collector();
    let mut declared = first("any", true)["topology"].take();
    declared["channels"] = json!([]);
    let parts = ["sender", "receiver"].map(|id| {
        let mut hello = keyless(id, declared.clone());
        hello["hello"]["events"] = json!(true);
        // Long enough that neither is taken for silent on a loaded machine.
        hello["hello"]["run"]["intervalNanos"] = json!(60_000_000_000_u64);
        let (mut socket, run) = join(&served, hello);
        let operators = json!([{"failures": 1}, {}]);
        let sample = json!({"sequence": 1, "elapsedNanos": 1000, "operators": operators});
        socket.send(json!({"sample": sample}).to_string());
        socket.until("running");
        (socket, run)
    });
    assert_eq!(served.app.hub().snapshots().len(), 2);
    let failures = r#"flowgauge_operator_failures_total{workflow="etl",operator="read"}"#;
    assert_eq!(scrape(&served, "")[failures], 2.0);
    let [(mut sender, first_run), (mut receiver, run)] = parts;
    for (socket, sends) in [(&mut sender, true), (&mut receiver, false)] {
        let half = json!({"senderRemote": !sends, "receiverRemote": sends});
        socket.send(json!({"topology": {"channels": [half]}}).to_string());
    }
    eventually("they are one", || served.app.hub().snapshots().len() == 1);
    for (socket, row) in [
        (&mut sender, json!({"sentMessages": 9, "sentRecords": 90})),
        (
            &mut receiver,
            json!({"takenMessages": 7, "takenRecords": 70}),
        ),
    ] {
        let mut last = sample(2, "STATE_COMPLETED", row);
        last["sample"]["operators"] = json!([{"failures": 1}, {}]);
        socket.send(last.to_string());
    }
    for socket in [&mut sender, &mut receiver] {
        assert_eq!(socket.until("completed").last().unwrap().run_id, run);
    }
    served.app.stop_collecting(TIMEOUT);
    assert!(store.file(&first_run).is_err());
    let series = scrape(&served, "");
    let runs = series
        .iter()
        .filter(|(name, _)| name.starts_with("flowgauge_runs_total"));
    assert_eq!(
        (series[failures], runs.map(|(_, count)| count).sum()),
        (2.0, 1.0)
    );
    for id in ["sender", "receiver", &first_run] {
        assert_eq!(store.find(id).unwrap(), run);
        let report = served.get(&format!("/api/status?run={id}")).json();
        assert_eq!(report["operators"][0]["recordsOut"], 90);
        assert_eq!(report["operators"][1]["recordsIn"], 70);
    }
}

#[test]
fn json_as_jackson_writes_it_and_enum_values_of_a_later_release_are_taken() {
    let json = r#"{
        "hello": {"run": {"id": "a", "name": "etl", "labels": null, "intervalNanos": 1.0E9}, "runKey": "7", "events": null},
        "topology": {
            "scopes": null, "operators": [{"id": "read", "name": null}, {"id": "write"}], "workers": [{}],
            "links": [{"source": 0, "target": 1.0, "unit": "UNIT_OF_LATER"}], "channels": [{}]
        },
        "sample": {
            "sequence": 1, "state": "STATE_COMPLETED", "error": null, "cpu": null,
            "workers": [{"activity": 99, "channel": 0, "port": null}], "channels": [{"sentMessages": 1000.0}]
        }
    }"#;
    let mut later: IngestMessage =
        flowgauge_proto::bounded::decode_proto_json(json.as_bytes(), 100).unwrap();
    later.topology.as_mut().unwrap().links[0].unit = 99;
    later.sample.as_mut().unwrap().workers[0].activity = 99;
    for message in [
        tungstenite::Message::text(json),
        later.encode_to_vec().into(),
    ] {
        let (served, is_json) = (collector(|_| {}), message.is_text());
        let (mut viewer, mut socket) = (served.socket("/ws?format=json"), served.socket("/ingest"));
        socket.send(message);
        socket.message();
        assert_eq!(socket.closing().0, 1000);
        while viewer.json()["runState"]["state"] != "STATE_COMPLETED" {}
        let status = served.get("/api/status").json();
        assert_eq!(status["links"][0]["messages"], 1000);
        let warning =
            "Process a has sent the value `UNIT_OF_LATER`, which this collector does not know";
        assert_eq!(status["warnings"].to_string().contains(warning), is_json);
    }
}

#[test]
fn a_wrong_value_in_json_is_refused_by_the_name_of_its_field() {
    let served = collector(|_| {});
    let (mut socket, _) = join(&served, first("a", true));
    let wrong = sample(1, "STATE_RUNNING", json!({"queued": -5}));
    assert_refused(
        &mut socket,
        wrong.to_string(),
        1008,
        "sample.channels[0].queued: -5 is not",
    );
}

#[test]
fn a_misspelt_enum_value_is_refused_with_all_of_the_right_ones() {
    let served = collector(|_| {});
    let (mut socket, _) = join(&served, first("a", true));
    let words = "sample.state: \"STATE_COMPLETE\" is not one of STATE_READY, STATE_RUNNING, STATE_PAUSED, \
                 STATE_COMPLETED, STATE_FAILED, STATE_KILLED, STATE_INTERRUPTED";
    let wrong = sample(1, "STATE_COMPLETE", json!({}));
    assert_refused(&mut socket, wrong.to_string(), 1008, words);
}
