//! What a client can ask for on `/ws`.

use flowgauge_proto::{FollowRequest, Message, Request, State, event::Kind, request};
use serde_json::json;

use crate::support::{Run, Served, Socket, kinds};

fn following_a_run() -> (Served, Run, Socket) {
    let (served, mut run) = (Served::new(), Run::new("a"));
    served.hub.publish(run.tick());
    let mut socket = served.socket("/ws");
    socket.until("running");
    (served, run, socket)
}

#[test]
fn detail_comes_at_once_and_with_each_update_until_it_is_ended() {
    let (served, mut run, mut socket) = following_a_run();
    let detail = json!({"operators": ["read"], "links": [{"source": "read", "target": "write"}]});
    let reply = socket.ask(json!({"id": 7, "detail": detail}).to_string());
    assert_eq!((reply.id, reply.error), (7, None));
    let sizes = [socket.event(), socket.event()].map(|event| match event.kind {
        Some(Kind::Detail(detail)) => (detail.workers.len(), detail.channels.len()),
        other => panic!("{other:?}"),
    });
    assert_eq!(sizes, [(2, 0), (0, 2)]);

    served.hub.publish(run.sample(State::Paused));
    let update = kinds(&socket.until("paused"));
    assert_eq!(
        update,
        [
            "statistics",
            "flow",
            "diagnosis",
            "detail",
            "detail",
            "paused"
        ]
    );
    socket.ask(r#"{"detail": {}}"#);
    served.hub.publish(run.complete());
    assert!(!kinds(&socket.until("completed")).contains(&"detail"));
}

#[test]
fn a_client_switches_runs_on_the_same_socket() {
    let (served, mut first, mut socket) = following_a_run();
    served.hub.publish(Run::new("b").tick());
    let runs = socket.ask(r#"{"listRuns": {}}"#).runs;
    assert_eq!(
        runs.iter().map(|run| run.id.as_str()).collect::<Vec<_>>(),
        ["b", "a"]
    );

    for (asked, shown) in [("a", "a"), ("b", "b"), ("a", "a"), ("", "b")] {
        let kind = Some(request::Kind::Follow(FollowRequest { run: asked.into() }));
        assert_eq!(
            socket.ask(Request { id: 1, kind }.encode_to_vec()).error,
            None
        );
        let events = socket.until("running");
        assert_eq!((events.len(), events[0].run_id.as_str()), (5, shown));
    }
    served.hub.publish(first.complete());
    socket.assert_quiet();
}

#[test]
fn a_bad_request_gets_its_cause_and_changes_nothing() {
    let (served, mut run, mut socket) = following_a_run();
    for (request, cause) in [
        ("{".to_owned(), "not a flowgauge.v1.Request"),
        (json!({"subscribe": {}}).to_string(), "no known kind"),
        (json!({"follow": {"run": "nope"}}).to_string(), "nope"),
        (
            json!({"detail": {"operators": ["read", "raed"]}}).to_string(),
            r#"no operator "raed""#,
        ),
        (
            json!({"detail": {"links": [{"source": "write", "target": "read"}]}}).to_string(),
            "no link",
        ),
        (
            json!({"detail": {"operators": vec!["read"; 65]}}).to_string(),
            "at most 64",
        ),
    ] {
        let error = socket.ask(request).error.unwrap();
        assert!(error.contains(cause), "{error}");
    }
    assert!(socket.ask(vec![0xff; 3]).error.is_some());
    served.hub.publish(run.complete());
    assert_eq!(
        kinds(&socket.until("completed")),
        ["statistics", "flow", "diagnosis", "completed"]
    );
}
