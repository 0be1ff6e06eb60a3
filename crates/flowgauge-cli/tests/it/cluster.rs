//! `serve` as the collector of other processes of the command.

use serde_json::Value;

use crate::support::{Running, Sandbox, Server, operator};

const ENDLESS: &str = r#"
name = "endless"
operator = [{ id = "read", cost = "1ms" }, { id = "write", cost = "5ms" }]
link = [{ from = "read", to = "write" }]
"#;

fn simulate(sandbox: &Sandbox, collector: &Server) -> Running {
    let mut command =
        sandbox
            .write("endless.toml", ENDLESS)
            .command(&["simulate", "endless.toml", "--json"]);
    // As if the variable were set for the whole machine.
    command.env("FLOWGAUGE_LISTEN", collector.authority());
    Running::new(
        command
            .env("FLOWGAUGE_COLLECTOR", &collector.0)
            .env("FLOWGAUGE_RUN_KEY", "7"),
    )
}

fn has_workers(count: u64) -> impl Fn(&Value) -> bool {
    move |status| {
        operator(status, "write")["liveWorkers"] == count
            && status["warnings"] == serde_json::json!([])
    }
}

#[cfg(unix)]
#[test]
fn two_processes_make_one_stored_run_with_the_sum_of_their_counts() {
    let sandbox = Sandbox::new();
    let mut serve = sandbox.start(&["serve"]);
    let collector = serve.server();
    let mut processes = [(); 2].map(|()| simulate(&sandbox, &collector));
    assert_eq!(processes[0].server().0, collector.0);
    collector.status_when(|status| {
        has_workers(2)(status) && status["verdict"]["operators"][0] == "write"
    });
    let counts = processes.map(|process| {
        process.signal("INT");
        let ended = process.wait();
        assert!(!ended.stderr.contains("warning"), "{}", ended.stderr);
        let report: Value = serde_json::from_str(&ended.stdout).unwrap();
        operator(&report, "write")["recordsIn"].as_u64().unwrap()
    });
    serve.signal("INT");
    assert_eq!(serve.wait().code, Some(0));

    let json = |arguments| serde_json::from_str::<Value>(&sandbox.run(arguments).stdout).unwrap();
    assert_eq!(
        json(&["runs", "--json"])["runs"].as_array().unwrap().len(),
        1
    );
    let report = json(&["report", "latest", "--format", "json"]);
    assert_eq!(
        operator(&report, "write")["recordsIn"],
        counts[0] + counts[1]
    );
    assert_eq!(operator(&report, "write")["workers"], 2);
}

#[cfg(unix)]
#[test]
fn a_process_that_is_killed_is_silent_until_it_is_started_again() {
    let sandbox = Sandbox::new();
    let mut serve = sandbox.start(&["serve"]);
    let collector = serve.server();
    let [_lasting, doomed] = [(); 2].map(|()| simulate(&sandbox, &collector));
    collector.status_when(has_workers(2));
    drop(doomed);
    let silent =
        collector.status_when(|status| operator(status, "write")["silentSeconds"].is_number());
    assert!(
        operator(&silent, "write")["recordsInPerSecond"].is_null()
            && silent["verdict"]["kind"] == "none"
    );

    let _again = simulate(&sandbox, &collector);
    let whole = collector.status_when(|status| {
        status["warnings"].to_string().contains("started again")
            && operator(status, "write")["liveWorkers"] == 2
            && operator(status, "write")["recordsInPerSecond"].is_number()
    });
    let taken = |status| operator(status, "write")["recordsIn"].as_u64().unwrap();
    assert!(whole["run"]["id"] == silent["run"]["id"] && taken(&whole) > taken(&silent));
}
