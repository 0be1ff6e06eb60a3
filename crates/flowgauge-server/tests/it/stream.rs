//! What `/ws` and `/api/status` say, and when.

use flowgauge_proto::{Event, State, event::Kind};
use tungstenite::Message;

use crate::support::{Run, Served, TIMEOUT, kinds};

fn picture(state: &str) -> [&str; 5] {
    ["topology", "statistics", "flow", "diagnosis", state]
}

fn pressured_links(events: &[Event]) -> usize {
    let links = events.iter().rev().find_map(|event| match &event.kind {
        Some(Kind::FlowControl(flow)) => Some(&flow.links),
        _ => None,
    });
    links.unwrap().iter().filter(|link| link.overloaded).count()
}

#[test]
fn a_client_that_joins_mid_run_gets_the_whole_picture_and_then_updates() {
    let (served, mut run) = (Served::new(), Run::new("a"));
    served.hub.publish(run.tick());
    served.hub.publish(run.tick());
    let mut socket = served.socket("/ws");
    assert_eq!(kinds(&socket.until("running")), picture("running"));
    served.hub.publish(run.tick());
    let update = socket.until("diagnosis");
    assert_eq!(kinds(&update), ["statistics", "flow", "diagnosis"]);
    assert!(
        update
            .iter()
            .all(|event| event.sequence == 3 && event.run_id == "a")
    );
    socket.assert_quiet();
}

#[test]
fn a_client_may_come_before_the_run_or_after_its_end() {
    let (served, mut run) = (Served::new(), Run::new("a"));
    let mut early = served.socket("/ws");
    early.assert_quiet();
    served.hub.publish(run.complete());
    assert_eq!(kinds(&early.until("completed")), picture("completed"));
    assert_eq!(
        kinds(&served.socket("/ws").until("completed")),
        picture("completed")
    );
}

#[test]
fn pressure_clears_before_each_kind_of_end() {
    for (end, name) in [
        (State::Completed, "completed"),
        (State::Failed, "failed"),
        (State::Killed, "killed"),
    ] {
        let (served, mut run) = (Served::new(), Run::new("a"));
        served.hub.publish(run.tick());
        let mut socket = served.socket("/ws");
        assert_eq!(pressured_links(&socket.until("running")), 1);
        served.hub.publish(run.sample(end));
        assert_eq!(pressured_links(&socket.until(name)), 0);
        socket.assert_quiet();
    }
}

#[test]
fn the_formats_say_the_same() {
    let (served, mut run) = (Served::new(), Run::new("a"));
    served.hub.publish(run.tick());
    assert!(matches!(served.socket("/ws").message(), Message::Binary(_)));
    assert_eq!(served.socket("/ws?format=json").json()["runId"], "a");
    let events = |target| served.socket(target).until("running");
    assert_eq!(events("/ws"), events("/ws?format=json"));

    let mut statuses = served.socket("/ws?format=status");
    assert_eq!(statuses.json(), served.get("/api/status").json());
    served.hub.publish(run.complete());
    assert_eq!(statuses.json()["run"]["state"], "completed");
}

#[test]
fn a_follower_stays_to_the_end_of_its_run_and_then_moves_to_the_newest() {
    let served = Served::new();
    let [mut a, mut b, mut c, mut d] = ["a", "b", "c", "d"].map(Run::new);
    served.hub.publish(a.tick());
    let (mut follower, mut pinned) = (served.socket("/ws"), served.socket("/ws?run=a"));
    follower.until("running");
    for snapshot in [b.complete(), c.tick(), d.tick()] {
        served.hub.publish(snapshot);
    }
    assert!(served.app.flush(TIMEOUT));
    follower.assert_quiet();
    served.hub.publish(a.complete());
    for (id, state, count) in [
        ("a", "completed", 4),
        ("b", "completed", 5),
        ("d", "running", 5),
    ] {
        let events = follower.until(state);
        assert_eq!(events.len(), count);
        assert!(events.iter().all(|event| event.run_id == id), "{events:?}");
    }
    assert!(
        pinned
            .until("completed")
            .iter()
            .all(|event| event.run_id == "a")
    );
    pinned.assert_quiet();
}

#[test]
fn status_is_503_then_the_window_then_the_report() {
    let (served, mut run) = (Served::new(), Run::new("a"));
    served
        .get("/api/status")
        .assert_refused(503, "no run has been sampled yet");
    served.hub.publish(run.tick());
    let answer = served.get("/api/status");
    assert_eq!(answer.header("content-type"), Some("application/json"));
    assert_eq!(answer.json()["links"][0]["blocked"], 0.75);
    served.hub.publish(run.complete());
    served.hub.publish(Run::new("b").tick());
    assert_eq!(served.get("/api/status").json()["run"]["id"], "b");
    let report = served.get("/api/status?run=a").json();
    assert_eq!(report["run"]["state"], "completed");
    assert_eq!(report["operators"][1]["recordsIn"], 40);
}

#[test]
fn wrong_addresses_are_explained() {
    let served = Served::new();
    served
        .get("/api/status?run=nope")
        .assert_refused(404, "nope");
    served.get("/api/statis").assert_refused(404, "/api/status");
    served
        .get("/ws")
        .assert_refused(400, "this route is a websocket");
    let handshake = crate::guards::HANDSHAKE;
    served
        .get_with("/ws?format=xml", &handshake)
        .assert_refused(400, "use protobuf, json or status");
    served
        .get_with("/ws?run=nope", &handshake)
        .assert_refused(404, "nope");
}

#[test]
fn pings_and_a_close_are_answered() {
    let served = Served::new();
    let mut socket = served.socket("/ws");
    socket.send(Message::Ping("there?".into()));
    assert_eq!(socket.frame(), Message::Pong("there?".into()));
    socket.assert_quiet();
    socket.send(Message::Close(None));
    assert!(socket.frame().is_close());
}

#[test]
fn text_that_is_not_utf_8_closes_with_1007() {
    use tungstenite::protocol::frame::{
        Frame,
        coding::{Data, OpCode},
    };
    let served = Served::new();
    let mut socket = served.socket("/ws");
    let frame = Frame::message(vec![b'"', 0xff, b'"'], OpCode::Data(Data::Text), true);
    socket.send(tungstenite::Message::Frame(frame));
    assert_eq!(socket.closing().0, 1007);
}

#[test]
fn a_wrong_version_of_websocket_is_told_the_right_one() {
    let headers = crate::guards::HANDSHAKE
        .map(|(name, value)| (name, if value == "13" { "8" } else { value }));
    let answer = Served::new().get_with("/ws", &headers);
    answer.assert_refused(426, "version 13");
    assert_eq!(answer.header("sec-websocket-version"), Some("13"));
}
