//! The routes over stored runs: with no engine, inside one, and with no store.

use std::io::{Read, Write};

use flowgauge_report::report::Format;
use flowgauge_server::Access;
use flowgauge_status::State;
use flowgauge_store::Store;
use flowgauge_store::testing::{Recorded, pipeline};
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::support::{Answer, Served, request_with_body};

pub(crate) fn scratch() -> (Store, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    (Store::new(folder.path()), folder)
}

pub(crate) fn alone(store: &Store) -> Served {
    let served = Served::with(Access::default(), |limits| limits.upload_bytes = 50_000);
    let _ = served.app.clone().with_store(store);
    served
}

/// Begins a run that started `hour` hours after the first, and moves `rate` records a second.
pub(crate) fn begin(store: &Store, id: &str, hour: u64, rate: f64) -> Recorded {
    let mut script = pipeline(id);
    script.info.started_unix_nanos += hour * 3_600_000_000_000;
    script.flow(0, rate);
    Recorded::new(store, script)
}

pub(crate) fn send(served: &Served, method: &str, target: &str, body: impl AsRef<[u8]>) -> Answer {
    request_with_body(served.address, method, target, &[], body.as_ref())
}

fn ids(served: &Served, query: &str) -> Vec<Value> {
    let runs = served.get(&format!("/api/runs?{query}")).json()["runs"].take();
    runs.as_array()
        .unwrap()
        .iter()
        .map(|run| run["id"].clone())
        .collect()
}

#[test]
fn a_stored_run_is_served_as_it_ended_and_as_it_was_at_any_moment() {
    let (store, _folder) = scratch();
    let served = alone(&store);
    served
        .get("/api/status")
        .assert_refused(503, "no run is stored");
    let mut run = begin(&store, "old", 0, 100.0);
    let seen = run.run_for(8.0);
    let end = run.finish_after(0.0, State::Completed);
    begin(&store, "new", 1, 100.0).finish_after(1.0, State::Failed);

    assert_eq!(served.get("/api/status").json()["run"]["id"], "new");
    assert_eq!(served.get("/api/status?run=old").body, end.status_json());
    assert_eq!(
        served.get("/api/status?run=old&at=6.1").body,
        seen[23].status_json()
    );
    assert_eq!(
        served.socket("/ws?run=old&format=status").json()["run"]["state"],
        "completed"
    );
    assert_eq!(
        served.socket("/ws?run=old&at=2&format=status").json()["run"]["elapsedSeconds"],
        2.0
    );
    let timeline = served.get("/api/timeline?run=old").json();
    assert_eq!(timeline["replayable"], json!([[0.25, 8.001]]));
    assert_eq!(timeline["phases"], json!(end.status().phases));
    let history = served
        .get("/api/history?run=old&source=read&target=write&points=4")
        .json();
    assert_eq!(
        (&history["seconds"], &history["blocked"]),
        (&json!([2., 4., 6., 8.]), &json!(vec![0.8; 4]))
    );

    for (target, status, words) in [
        ("/api/status?run=other", 404, "no run `other`"),
        ("/api/status?run=..%2Fruns%2Fold", 404, "no run"),
        ("/api/status?at=-1", 400, "number of seconds"),
        ("/api/history", 400, "either an `operator`"),
        ("/api/history?operator=nobody", 404, "no operator"),
        ("/api/report?format=pdf", 400, "not a format"),
        ("/api/runs?pinned=false", 400, "can only be true"),
        ("/api/runs?state=done", 400, "one of running"),
    ] {
        served.get(target).assert_refused(status, words);
    }
    std::fs::write(store.file("old").unwrap(), "overwritten").unwrap();
    served
        .get("/api/status?run=old")
        .assert_refused(422, "not a flowgauge run file");
}

#[test]
fn a_socket_follows_a_run_that_another_process_writes_and_then_the_next() {
    let (store, _folder) = scratch();
    let served = alone(&store);
    let mut socket = served.socket("/ws?format=status");
    let mut until = |id: &str, state: &str, elapsed: f64| {
        let is_reached = |run: &Value| {
            run["id"] == id && run["state"] == state && run["elapsedSeconds"] == elapsed
        };
        while !is_reached(&socket.json()["run"]) {}
    };
    let mut run = begin(&store, "a", 0, 100.0);
    run.run_for(1.0);
    until("a", "running", 1.0);
    run.run_for(20.0);
    until("a", "running", 21.0);
    drop(run);
    until("a", "interrupted", 21.0);
    begin(&store, "b", 1, 100.0).finish_after(1.0, State::Completed);
    until("b", "completed", 1.001);
}

#[test]
fn runs_are_listed_pinned_fetched_deleted_and_imported() {
    let (store, _folder) = scratch();
    let served = alone(&store);
    for (hour, id) in ["a", "b", "c"].into_iter().enumerate() {
        begin(&store, id, hour as u64, 100.0).finish_after(1.0, State::Completed);
    }
    let first = served
        .get("/api/runs?limit=2&name=etl&state=&unknown=1")
        .json();
    assert_eq!(
        (&first["stored"], &first["canChange"]),
        (&json!(true), &json!(true))
    );
    assert_eq!(
        ids(
            &served,
            &format!("cursor={}", first["next"].as_str().unwrap())
        ),
        ["a"]
    );

    assert_eq!(send(&served, "PUT", "/api/runs/b/pin", "").status, 204);
    assert_eq!(ids(&served, "pinned=true"), ["b"]);
    send(&served, "DELETE", "/api/runs/b", "").assert_refused(409, "unpin it first");
    assert_eq!(send(&served, "DELETE", "/api/runs/b/pin", "").status, 204);

    let file = std::fs::read(store.file("b").unwrap()).unwrap();
    let (mut stream, mut answer) = (
        std::net::TcpStream::connect(served.address).unwrap(),
        Vec::new(),
    );
    stream
        .write_all(b"GET /api/runs/b/file HTTP/1.0\r\nHost: localhost\r\n\r\n")
        .unwrap();
    stream.read_to_end(&mut answer).unwrap();
    assert!(answer.ends_with(&[b"\r\n\r\n", file.as_slice()].concat()));

    assert_eq!(served.get("/api/status?run=b").status, 200);
    assert_eq!(send(&served, "DELETE", "/api/runs/b", "").status, 204);
    served
        .get("/api/status?run=b")
        .assert_refused(404, "no run");
    assert_eq!(ids(&served, ""), ["c", "a"]);
    let imported = send(&served, "POST", "/api/runs", &file);
    assert_eq!(
        (imported.status, &imported.json()["id"]),
        (201, &json!("b"))
    );
    assert_eq!(ids(&served, ""), ["c", "b", "a"]);

    send(&served, "POST", "/api/runs", "{}").assert_refused(422, "not a flowgauge run file");
    let announced = [("Content-Length", "50001")];
    request_with_body(served.address, "POST", "/api/runs", &announced, &[])
        .assert_refused(413, "50000 bytes");
    send(&served, "DELETE", "/api/runs/..%2Fruns%2Fa", "").assert_refused(404, "no run");
}

#[test]
fn inside_an_engine_nothing_is_deleted_or_imported_unless_it_allows_that() {
    let (store, _folder) = scratch();
    begin(&store, "a", 0, 100.0).finish_after(1.0, State::Completed);
    let file = std::fs::read(store.file("a").unwrap()).unwrap();
    let served = Served::new();
    served.app.attach_store(&store, "etl", None);
    served
        .app
        .attach_store(&Store::new("another"), "etl", Some(true));
    send(&served, "DELETE", "/api/runs/a", "").assert_refused(403, "does not let clients");
    send(&served, "POST", "/api/runs", &file).assert_refused(403, "does not let clients");
    assert_eq!(served.get("/api/runs").json()["canChange"], false);
    // Last week's run is not the engine's newest.
    served
        .get("/api/status")
        .assert_refused(503, "no run has been sampled");
    assert_eq!(served.get("/api/status?run=a").status, 200);
    served.app.attach_store(&store, "etl", Some(true));
    assert_eq!(send(&served, "DELETE", "/api/runs/a", "").status, 204);
}

#[test]
fn a_downloaded_report_is_a_baseline_and_settings_outlast_the_server() {
    let (store, _folder) = scratch();
    let served = alone(&store);
    begin(&store, "fast", 0, 100.0).finish_after(2.0, State::Completed);
    let mut slow = begin(&store, "slow", 1, 50.0);
    served.hub.publish(slow.run_for(4.0).pop().unwrap());
    let change = |answer: Answer| answer.json()["run"]["change"].as_f64().unwrap();
    served
        .get("/api/compare")
        .assert_refused(404, "has no baseline");
    let by_id = served.get("/api/compare?baseline=fast").json();
    assert_eq!(
        (
            &by_id["run"]["trend"],
            &by_id["links"][0]["blocked"]["after"]
        ),
        (&json!("slower"), &json!(0.8))
    );

    let report = served.get("/api/report?run=fast&format=json");
    assert_eq!(
        report.header("content-disposition"),
        Some("attachment; filename=\"etl-fast.json\"")
    );
    assert!(
        served
            .get("/api/report?run=fast&format=html")
            .body
            .contains("<svg")
    );
    let from_powershell: Vec<u8> = format!("\u{feff}{}", report.body)
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(
        change(send(&served, "POST", "/api/compare", &from_powershell)),
        by_id["run"]["change"]
    );
    send(&served, "PUT", "/api/baseline", "# Report").assert_refused(422, "not a JSON object");
    assert_eq!(
        send(&served, "PUT", "/api/baseline", &report.body).json()["settings"]["baseline"],
        "upload"
    );
    assert_eq!(
        send(&served, "PUT", "/api/settings", r#"{"view": "imbalance"}"#).status,
        200
    );
    send(&served, "PUT", "/api/settings", r#"{"view": 3}"#).assert_refused(400, "`view` must be");

    let restarted = alone(&Store::new(store.folder()));
    assert_eq!(
        restarted.get("/api/settings?run=fast").json()["settings"]["view"],
        "imbalance"
    );
    assert_eq!(
        change(restarted.get("/api/compare?run=slow")),
        by_id["run"]["change"]
    );
}

#[test]
fn inside_an_engine_an_upload_has_a_limit_on_its_rows() {
    let (store, _folder) = scratch();
    let end = begin(&store, "a", 0, 100.0).finish_after(1.0, State::Completed);
    let file = std::fs::read(store.file("a").unwrap()).unwrap();
    for upload in [file, Format::Json.render(end.status()).into()] {
        // Its topology has six rows.
        for (rows, stands_alone, status) in [(5, false, 413), (100, false, 200), (5, true, 200)] {
            let served = Served::with(Access::default(), |limits| limits.engine_upload_rows = rows);
            if stands_alone {
                let _ = served.app.clone().with_store(&store);
            }
            served.hub.publish(end.clone());
            for (method, route) in [("POST", "/api/compare"), ("PUT", "/api/baseline")] {
                let answer = send(&served, method, route, &upload);
                assert_eq!(answer.status, status, "{rows} {route} {answer:?}");
            }
        }
    }
}

#[test]
fn work_on_an_upload_stops_when_its_client_leaves() {
    let (store, _folder) = scratch();
    let end = begin(&store, "a", 0, 100.0).finish_after(1.0, State::Completed);
    let file = std::fs::read(store.file("a").unwrap()).unwrap();
    store.delete("a").unwrap();
    // With its one blocking thread held, the runtime leaves an upload's work waiting.
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .max_blocking_threads(1)
        .build()
        .unwrap();
    let app = flowgauge_server::App::new(flowgauge_server::Hub::new()).with_store(&store);
    app.hub().publish(end);
    let router = app.router(Access::default().host_authenticates());
    let service = hyper_util::service::TowerToHyperService::new(router);
    for stays in [false, true] {
        for (method, route) in [("PUT", "baseline"), ("POST", "runs")] {
            let (release, held) = std::sync::mpsc::channel::<()>();
            runtime.spawn_blocking(move || held.recv());
            let request = axum::http::Request::builder()
                .method(method)
                .uri(format!("http://localhost/api/{route}"))
                .body(axum::body::Body::from(file.clone()));
            runtime.block_on(async {
                let call = hyper::service::Service::call(&service, request.unwrap());
                let mut handler = Box::pin(call);
                assert!(futures_util::FutureExt::now_or_never(&mut handler).is_none());
                let handler = stays.then_some(handler);
                drop(release);
                tokio::task::spawn_blocking(|| {}).await.unwrap();
                drop(handler);
            });
        }
        assert_eq!(store.uploaded_baseline("etl").unwrap().is_some(), stays);
        assert_eq!(store.file("a").is_ok(), stays);
    }
}

#[test]
fn a_baseline_must_exist_when_it_is_chosen() {
    let (store, _folder) = scratch();
    let served = alone(&store);
    begin(&store, "older", 0, 100.0).finish_after(1.0, State::Completed);
    begin(&store, "newer", 1, 100.0).finish_after(1.0, State::Completed);
    let choose = |baseline: &str| {
        let change = json!({"baseline": baseline, "allLabels": true});
        send(&served, "PUT", "/api/settings", change.to_string())
    };
    for missing in ["other", "old", "latest"] {
        choose(missing).assert_refused(400, "there is no such run");
    }
    choose("upload").assert_refused(400, "no baseline has been uploaded");
    assert_eq!(store.settings("etl").0, Default::default());

    assert_eq!(choose("older").json()["settings"]["baseline"], "older");
    store.delete("older").unwrap();
    assert_eq!(choose("older").status, 200);
}

#[test]
fn without_a_store_the_routes_serve_what_the_hub_holds() {
    let served = Served::new();
    let (mut old, mut new) = (pipeline("old"), pipeline("new"));
    old.run_for(2.0);
    let baseline = old.finish(State::Completed);
    served.hub.publish(baseline.clone());
    served.hub.publish(new.run_for(2.0));
    assert_eq!(ids(&served, "state=running"), ["new"]);
    assert_eq!(served.get("/api/runs").json()["stored"], false);
    assert_eq!(served.get("/api/timeline").json()["replayable"], json!([]));
    assert_eq!(
        served.get("/api/history?operator=read").json()["busy"],
        json!([])
    );
    served
        .get("/api/status?at=1")
        .assert_refused(404, "has no store");
    send(&served, "PUT", "/api/runs/old/pin", "").assert_refused(404, "has no store");
    send(
        &served,
        "PUT",
        "/api/baseline",
        Format::Json.render(baseline.status()),
    );
    assert_eq!(
        served.get("/api/settings").json()["settings"]["baseline"],
        "upload"
    );
    assert_eq!(
        served.get("/api/compare").json()["run"]["trend"],
        "unchanged"
    );
}
