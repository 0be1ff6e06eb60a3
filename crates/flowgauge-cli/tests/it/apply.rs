use serde_json::json;

use crate::support::{Sandbox, operator};

const SCENARIO: &str = "
    operator = [{ id = 'read', records = 20 }, { id = 'clean' }, { id = 'score' }, { id = 'model', parallelizable = false }]
    link = [{ from = 'read', to = 'clean' }, { from = 'clean', to = 'score' }, { from = 'score', to = 'model' }]";

#[test]
fn apply_after_the_end_starts_a_run_with_those_workers_and_the_old_one_as_baseline() {
    let sandbox = Sandbox::new();
    let mut running = sandbox
        .write("s.toml", SCENARIO)
        .start(&["simulate", "s.toml", "--stay"]);
    let server = running.server();
    let old = server.status_when(|status| status["run"]["state"] == "completed");
    assert_eq!(
        server.request("GET", "/api/apply", ""),
        (
            200,
            json!({ "available": true, "onlyWorkersOf": ["read", "clean", "score"] })
        )
    );

    for refused in [
        json!({ "kind": "BUMP_WORKERS", "operator": "model", "workers": 2 }),
        json!({ "kind": "BUMP_WORKERS", "operator": "unknown", "workers": 2 }),
        json!({ "kind": "INSERT_FILTER", "operator": "score", "link": { "source": "read", "target": "clean" } }),
    ] {
        assert_eq!(
            server.request("POST", "/api/apply", &refused.to_string()).0,
            409,
            "{refused}"
        );
    }

    let suggestion = json!({ "kind": "BUMP_WORKERS", "operator": "score", "workers": 4, "togetherWith": { "clean": 2 } });
    let (code, answer) = server.request("POST", "/api/apply", &suggestion.to_string());
    assert_eq!(code, 200, "{answer}");
    let new = server.status_when(|status| {
        status["run"]["id"] == answer["run"] && status["run"]["state"] == "completed"
    });
    assert_eq!(new["run"]["labels"]["baseline"], old["run"]["id"]);
    assert_eq!(
        [
            &operator(&new, "score")["workers"],
            &operator(&new, "clean")["workers"]
        ],
        [4, 2]
    );
}

#[test]
fn more_workers_for_a_source_share_the_same_input() {
    let sandbox = Sandbox::new();
    let mut running = sandbox
        .write("s.toml", SCENARIO)
        .start(&["simulate", "s.toml", "--stay"]);
    let server = running.server();
    server.status_when(|status| status["run"]["state"] == "completed");
    for workers in [3, 7] {
        let suggestion = json!({ "kind": "BUMP_WORKERS", "operator": "read", "workers": workers });
        let (_, answer) = server.request("POST", "/api/apply", &suggestion.to_string());
        let new = server.status_when(|status| {
            status["run"]["id"] == answer["run"] && status["run"]["state"] == "completed"
        });
        let read = operator(&new, "read");
        assert_eq!([&read["workers"], &read["recordsOut"]], [workers, 20]);
    }
}

#[cfg(unix)]
#[test]
fn apply_during_a_run_drains_it_first_and_only_the_last_report_is_printed() {
    let sandbox = Sandbox::new();
    let mut running = sandbox
        .write("text", "a b\n")
        .start(&["demo", "text", "--json"]);
    let server = running.server();
    let old = server.status_when(|_| true)["run"]["id"]
        .as_str()
        .unwrap()
        .to_owned();
    let (_, answer) = server.request(
        "POST",
        "/api/apply",
        r#"{"kind":"BUMP_WORKERS","operator":"compress","workers":3}"#,
    );
    assert_eq!(
        server
            .request("GET", &format!("/api/status?run={old}"), "")
            .1["run"]["state"],
        "completed"
    );
    running.signal("TERM");
    let report = running.wait().report("completed");
    assert_eq!(
        (
            &report["run"]["id"],
            &operator(&report, "compress")["workers"]
        ),
        (&answer["run"], &json!(3))
    );
}
