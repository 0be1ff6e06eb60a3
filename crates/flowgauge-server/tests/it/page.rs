//! The server's side of the page. tests/browser has the page itself.

use std::{fs, path::Path};

use flowgauge_proto::Scope;
use flowgauge_status::testing::{Doing, Script};
use serde_json::{Value, json};
use tungstenite::Message;

use crate::support::{Run, Served, Socket};

/// What a page receives up to and with its next frame.
struct Update {
    graph: Option<Value>,
    head: Value,
    columns: Vec<u8>,
}

impl Update {
    fn item(&self, column: &str, row: usize) -> f32 {
        let names = self.head["items"]["names"].as_array().unwrap();
        let column = names.iter().position(|name| name == column).unwrap();
        let rows = self.head["items"]["rows"].as_u64().unwrap() as usize;
        f32::from_le_bytes(self.columns.as_chunks().0[column * rows + row])
    }

    fn link(&self, column: &str, row: usize) -> f32 {
        let table = |name: &str| {
            let table = &self.head[name];
            (
                table["names"].as_array().unwrap(),
                table["rows"].as_u64().unwrap() as usize,
            )
        };
        let ((item_names, items), (names, rows)) = (table("items"), table("links"));
        let column = names.iter().position(|name| name == column).unwrap();
        f32::from_le_bytes(
            self.columns.as_chunks().0[item_names.len() * items + column * rows + row],
        )
    }
}

fn update(socket: &mut Socket) -> Update {
    let mut graph = None;
    loop {
        match socket.message() {
            Message::Text(text) => {
                let message: Value = serde_json::from_str(&text).unwrap();
                graph = message.get("graph").cloned().or(graph);
            }
            frame => {
                let bytes = frame.into_data();
                let (length, rest) = bytes.split_first_chunk().unwrap();
                let (head, columns) = rest.split_at(u32::from_le_bytes(*length) as usize);
                let (head, columns) = (serde_json::from_slice(head).unwrap(), columns.to_vec());
                return Update {
                    graph,
                    head,
                    columns,
                };
            }
        }
    }
}

fn look(served: &Served, view: Value) -> (Socket, Update) {
    let mut socket = served.socket("/api/page");
    socket.send(view.to_string());
    let first = update(&mut socket);
    (socket, first)
}

#[test]
fn every_file_of_the_page_is_served_and_linked() {
    let served = Served::new();
    let index = served.get("/");
    assert_eq!(index.body, served.get("/index.html").body);
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("page");
    let mut paths = vec![root.clone()];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(
                fs::read_dir(path)
                    .unwrap()
                    .map(|entry| entry.unwrap().path()),
            );
        } else if !path.ends_with("index.html") {
            let name = path
                .strip_prefix(&root)
                .unwrap()
                .to_str()
                .unwrap()
                .replace('\\', "/");
            let answer = served.get(&format!("/assets/{name}"));
            assert_eq!(answer.status, 200, "add {name} to src/page/assets.rs");
            assert_eq!(answer.body, fs::read_to_string(&path).unwrap());
            assert!(index.body.contains(&format!("\"assets/{name}\"")), "{name}");
        }
    }
    served
        .get("/assets/nothing.js")
        .assert_refused(404, "no file");
}

#[test]
fn the_page_allows_only_itself_and_is_cached_by_its_tag() {
    let served = Served::new();
    let index = served.get("/");
    let policy = index.header("content-security-policy").unwrap();
    assert!(policy.starts_with("default-src 'none'") && !policy.contains("unsafe"));
    let tag = [("If-None-Match", index.header("etag").unwrap())];
    assert_eq!(served.get_with("/assets/main.js", &tag).status, 304);
}

#[test]
fn the_frames_of_a_large_graph_do_not_grow_with_its_workers() {
    let sizes = [1, 64].map(|workers| {
        let served = Served::new();
        served
            .hub
            .publish(Run::long("large", 1_000, workers).tick());
        let (_, first) = look(&served, json!({}));
        assert_eq!(first.item("workers", 999), workers as f32);
        assert!(first.head["detail"].is_null());
        (first.graph.unwrap().to_string().len(), first.columns.len())
    });
    assert_eq!(sizes[0], sizes[1]);
}

#[test]
fn what_is_unknown_is_not_sent_as_zero() {
    let mut script = Script::new("sort");
    let (read, sort, write) = (
        script.stage("read"),
        script.stage("sort"),
        script.stage("write"),
    );
    let input = script.connect(read, sort, 8);
    script.connect(sort, write, 8);
    script
        .flow(input, 1e6)
        .spend(write, &[(Doing::StarvedOnAny, 1.0)]);
    let served = Served::new();
    served.hub.publish(script.run_for(1.0));
    let (_, first) = look(&served, json!({}));
    assert_eq!(first.item("recordsIn", 1), 1e6);
    assert!(first.item("throughput", 1).is_nan());
    assert_eq!(first.item("busy", 2), 0.0);
}

#[test]
fn a_page_that_has_not_drawn_its_frame_gets_only_the_end() {
    let (served, mut run) = (Served::new(), Run::new("slow-page"));
    served.hub.publish(run.tick());
    let (mut socket, first) = look(&served, json!({}));
    assert!(first.graph.is_some());
    served.hub.publish(run.tick());
    socket.send("next");
    let second = update(&mut socket);
    assert_eq!(second.head["run"]["elapsedSeconds"], 2.0);
    assert!(second.graph.is_none(), "the graph is sent once");

    served.hub.publish(run.tick());
    assert!(served.app.flush(crate::support::TIMEOUT));
    served.hub.publish(run.complete());
    assert_eq!(update(&mut socket).head["run"]["state"], "completed");
}

#[test]
fn a_page_follows_its_run_to_the_end_and_then_the_newest() {
    let (served, mut old) = (Served::new(), Run::new("old"));
    served.hub.publish(old.tick());
    served.hub.publish(Run::new("new").tick());
    let shown = |view| look(&served, view).1.head["run"]["id"].clone();
    assert_eq!(shown(json!({ "run": "old", "follow": true })), "old");
    served.hub.publish(old.complete());
    assert_eq!(shown(json!({ "run": "old", "follow": true })), "new");
    assert_eq!(shown(json!({ "run": "gone", "follow": true })), "new");
    assert_eq!(shown(json!({ "run": "old" })), "old");
}

#[test]
fn a_page_is_told_why_there_is_nothing_to_show() {
    let served = Served::new();
    let mut socket = served.socket("/api/page");
    socket.send("{}");
    assert_eq!(socket.json()["absence"]["waiting"], true);
    socket.send(r#"{"run": "gone"}"#);
    let missing = std::iter::repeat_with(|| socket.json()["absence"].clone())
        .find(|absence| absence["waiting"] == false);
    assert!(missing.unwrap()["text"].as_str().unwrap().contains("gone"));
    socket.send("no view");
    assert!(socket.closing().1.contains("/ws"));
}

#[test]
fn scopes_open_by_themselves_as_far_as_can_be_read() {
    let mut script = Script::new("nested");
    for (id, parent) in [("all", None), ("small", Some(0)), ("large", Some(0))] {
        let (id, name) = (id.into(), String::new());
        script.topology.scopes.push(Scope { id, name, parent });
    }
    for number in 0..40 {
        let stage = script.stage(&format!("operator {number}"));
        script.topology.operators[stage.operator].scope = Some(if number < 2 { 1 } else { 2 });
    }
    let served = Served::new();
    served.hub.publish(script.tick(1.0));
    let boxes = |scopes| {
        let graph = look(&served, json!({ "scopes": scopes })).1.graph.unwrap();
        graph["boxes"].as_array().unwrap().len()
    };
    assert_eq!(boxes(json!({})), 3);
    assert_eq!(boxes(json!({ "open": ["small"] })), 5);
    assert_eq!(boxes(json!({ "base": "open", "closed": ["small"] })), 41);
    assert_eq!(boxes(json!({ "base": "closed" })), 1);
}

#[test]
fn a_forecast_needs_an_operator_and_a_count() {
    let served = Served::new();
    served.hub.publish(Run::new("etl").tick());
    for (query, words) in [
        ("", "name the change"),
        ("operator=read&workers=0", "1 or more"),
        ("operator=read&workers=many", "1 or more"),
        ("operator=read&workers=2&at=-1", "number of seconds"),
    ] {
        served
            .get(&format!("/api/forecast?{query}"))
            .assert_refused(400, words);
    }
}

#[test]
fn the_server_decides_how_a_link_is_labelled_and_what_is_no_gain() {
    let mut script = Script::new("labels");
    let [read, score, write, log] = ["read", "score", "write", "log"].map(|id| script.stage(id));
    let [waited, flagged, free] = [(read, score), (score, write), (write, log)]
        .map(|(source, target)| script.connect(source, target, 8));
    script.spend(read, &[(Doing::Busy, 0.1), (Doing::Blocked(waited), 0.9)]);
    script.spend(write, &[(Doing::Busy, 0.1), (Doing::Starved(flagged), 0.9)]);
    script.spend(log, &[(Doing::Busy, 0.1), (Doing::Starved(free), 0.9)]);
    for channel in [waited, flagged, free] {
        script.flow(channel, 100.0);
    }
    script.queue(waited, 8).run_for(2.0);
    let row = &mut script.sample.channels[flagged];
    (row.overloaded, row.overloaded_nanos) = (true, 1_000_000_000);
    let served = Served::new();
    served.hub.publish(script.tick(0.25));

    let (_, first) = look(&served, json!({}));
    assert_eq!(
        [0, 1, 2].map(|link| first.link("overloaded", link)),
        [1.0, 2.0, 0.0]
    );
    assert_eq!(first.head["suggestions"][0]["noGain"], false);
    for (operator, no_gain) in [("score", false), ("log", true)] {
        let forecast = served.get(&format!("/api/forecast?operator={operator}&workers=2"));
        assert_eq!(forecast.json()["noGain"], no_gain, "{operator}");
    }
}
