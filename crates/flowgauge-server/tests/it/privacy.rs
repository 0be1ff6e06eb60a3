//! Which stored runs a server shows, and to whom.

use flowgauge_status::State;
use flowgauge_store::testing::{Recorded, pipeline};

use crate::stored::{begin, scratch, send};
use crate::support::Served;

/// Every way to read the stored run `id`.
fn reads_of(id: &str) -> Vec<String> {
    let by_query = [
        "/api/status?",
        "/api/status?at=1&",
        "/api/report?",
        "/api/timeline?",
        "/api/history?operator=read&",
        "/api/forecast?operator=write&workers=2&",
        "/api/settings?",
        "/metrics?",
    ];
    let mut targets = Vec::from(by_query.map(|route| format!("{route}run={id}")));
    targets.push(format!("/api/compare?baseline={id}"));
    targets.push(format!("/api/runs/{id}/file"));
    targets
}

#[test]
fn an_engine_serves_only_its_own_workflows() {
    let (store, _folder) = scratch();
    let own = begin(&store, "own", 0, 100.0).finish_after(1.0, State::Completed);
    for id in ["theirs-1", "theirs-2"] {
        let mut script = pipeline(id);
        script.info.name = "payroll".to_owned();
        script.info.started_unix_nanos += 1;
        Recorded::new(&store, script).finish_after(1.0, State::Completed);
    }
    store.set_pinned("theirs-1", true).unwrap();
    let served = Served::new();
    served.hub.publish(own);
    for workflow in ["etl", "another"] {
        served.app.attach_store(&store, workflow, Some(true));
        for (query, runs) in [("", 1), ("?name=payroll", 0), ("?pinned=true", 0)] {
            let list = served.get(&format!("/api/runs{query}")).json();
            assert_eq!(list["runs"].as_array().unwrap().len(), runs, "{list}");
        }
    }
    assert_eq!(
        served.get("/api/status?run=latest").json()["run"]["id"],
        "own"
    );
    assert!(!served.get("/api/status?run=th").body.contains("theirs"));
    for target in reads_of("theirs-1") {
        served
            .get(&target)
            .assert_refused(404, "this engine's workflows");
    }
    let file = std::fs::read(store.file("theirs-2").unwrap()).unwrap();
    for (method, target, body, status) in [
        ("DELETE", "/api/runs/theirs-1/pin", &[][..], 404),
        ("DELETE", "/api/runs/theirs-2", &[], 404),
        ("PUT", "/api/baseline?run=theirs-1", &file, 404),
        ("PUT", "/api/settings", br#"{"baseline": "theirs-1"}"#, 400),
        ("POST", "/api/runs", &file, 403),
    ] {
        assert_eq!(
            send(&served, method, target, body).status,
            status,
            "{target}"
        );
    }
}

#[cfg(target_os = "linux")]
#[test]
fn another_user_sees_live_runs_and_neither_reads_the_store_nor_changes_anything() {
    use flowgauge_server::{Access, route_paths};

    use crate::support::{BEARER, TOKEN};

    const WORDS: &str = "only the user who runs the server";
    let (store, _folder) = scratch();
    begin(&store, "old", 0, 100.0).finish_after(1.0, State::Completed);
    let mut live = begin(&store, "live", 1, 100.0);
    let snapshot = live.run_for(1.0).pop().unwrap();
    let serve = |access: Access| {
        let served = Served::with(access, |_| {});
        let _ = served.app.clone().with_store(&store);
        served.hub.publish(snapshot.clone());
        served
    };
    let user = rustix::process::geteuid().as_raw();
    let owners = serve(Access::default().owned_by(user));
    let others = serve(Access::default().owned_by(user + 1));

    for target in reads_of("old") {
        assert_ne!(owners.get(&target).status, 403, "{target}");
        others.get(&target).assert_refused(403, WORDS);
    }
    for target in ["/api/status?at=0.5", "/api/runs/live/file", "/ingest"] {
        others.get(target).assert_refused(403, WORDS);
    }
    for path in route_paths() {
        for method in ["PUT", "POST", "DELETE"] {
            let target = path.replace("{id}", "old").replace("{*path}", "x");
            send(&others, method, &target, "").assert_refused(403, WORDS);
        }
    }
    let list = others.get("/api/runs");
    assert!(
        list.body.contains(WORDS) && !list.body.contains("\"old\""),
        "{list:?}"
    );
    let mut socket = others.socket("/ws?format=status");
    assert_eq!(socket.json()["run"]["id"], "live");
    for target in [
        "/",
        "/api/status",
        "/metrics",
        "/api/settings",
        "/api/timeline",
    ] {
        assert_eq!(others.get(target).status, 200, "{target}");
    }

    let with_token = serve(Access::new(Some(TOKEN), &[]).unwrap().owned_by(user + 1));
    assert_eq!(
        with_token.get_with("/api/status?run=old", &[BEARER]).status,
        200
    );
    assert_eq!(send(&owners, "DELETE", "/api/runs/old", "").status, 204);
}
