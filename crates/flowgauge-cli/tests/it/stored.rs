//! `runs`, `report`, `diff` and `serve`.

use flowgauge_status::State;
use flowgauge_store::Store;
use flowgauge_store::testing::{Recorded, pipeline};
use serde_json::Value;

use crate::support::{Ended, Sandbox, scenario};

/// A store with `fast`, and after it `slow`, which moves the same records in half as long again.
fn two_runs() -> Sandbox {
    let sandbox = Sandbox::new();
    for (id, seconds) in [("fast", 2.0), ("slow", 3.0)] {
        let mut script = pipeline(id);
        script.info.started_unix_nanos += seconds as u64 * 1_000_000_000;
        script
            .info
            .labels
            .insert("branch".into(), format!("{id}\u{1b}[2J"));
        script.flow(0, 600.0 / seconds);
        Recorded::new(&Store::new(sandbox.path("store")), script)
            .finish_after(seconds, State::Completed);
    }
    sandbox
}

#[track_caller]
fn stdout(ended: Ended) -> String {
    assert_eq!(ended.code, Some(0), "{ended:?}");
    ended.stdout
}

#[track_caller]
fn json(ended: Ended) -> Value {
    serde_json::from_str(&stdout(ended)).unwrap()
}

#[test]
fn a_simulated_run_is_stored_with_the_report_that_it_printed() {
    let sandbox = Sandbox::new();
    assert!(sandbox.run(&["runs"]).stderr.contains("No run is stored"));
    sandbox.write(
        "tiny.toml",
        "name = 'tiny'\n[[operator]]\nid = 'a'\ncost = '1ms'\nrecords = 200\n",
    );
    let printed = sandbox
        .run(&["simulate", "tiny.toml", "--json", "--store", "other"])
        .report("completed");
    sandbox
        .run(&["report", "latest"])
        .assert_bad_input("no run is stored");
    let id = printed["run"]["id"].as_str().unwrap();
    assert_eq!(
        json(sandbox.run(&["report", &id[..6], "--format", "json", "--store", "other"])),
        printed
    );
    let list = json(sandbox.run(&["runs", "--json", "--store", "other"]));
    assert!(
        list["runs"][0]["id"] == id && list["next"].is_null(),
        "{list}"
    );
}

#[cfg(unix)]
#[test]
fn a_killed_process_leaves_a_run_that_serve_shows_as_interrupted() {
    let sandbox = Sandbox::new();
    let mut serve = sandbox.start(&["serve"]);
    let server = serve.server();
    let simulate = sandbox.start(&["simulate", &scenario("slow-middle"), "--for", "10min"]);
    let live = server.status_when(|status| status["run"]["records"].as_u64() > Some(0));
    assert_eq!(live["run"]["state"], "running");
    simulate.signal("KILL");
    assert_eq!(simulate.wait().code, None);

    let report = server.status_when(|status| status["run"]["state"] == "interrupted");
    assert!(report["run"]["elapsedSeconds"].as_f64() >= live["run"]["elapsedSeconds"].as_f64());
    assert_eq!(json(sandbox.run(&["report", "latest", "--json"])), report);
    assert_eq!(
        json(sandbox.run(&["runs", "--json"]))["runs"][0]["state"],
        "interrupted"
    );
    serve.signal("INT");
    assert_eq!(serve.wait().code, Some(0));
}

#[test]
fn runs_are_listed_paged_pinned_mailed_and_deleted() {
    let sandbox = two_runs();
    let table = stdout(sandbox.run(&["runs"]));
    let cells: Vec<&str> = table
        .lines()
        .nth(1)
        .unwrap()
        .split("  ")
        .map(str::trim)
        .filter(|cell| !cell.is_empty())
        .collect();
    assert_eq!(
        cells.join("|"),
        "slow|etl|completed|2026-01-31 00:00:03|3.00 s|200/s|bottleneck: write|branch=slow\u{fffd}[2J"
    );
    let first = json(sandbox.run(&["runs", "--json", "--limit", "1", "--since", "2026-01-31"]));
    let second = json(sandbox.run(&[
        "runs",
        "--json",
        "--cursor",
        first["next"].as_str().unwrap(),
    ]));
    assert_eq!(second["runs"][0]["id"], "fast");
    sandbox
        .run(&["runs", "--state", "done"])
        .assert_bad_input("one of running");

    let file = stdout(sandbox.run(&["runs", "file", "f"]));
    assert_eq!(
        stdout(sandbox.run(&["runs", "import", file.trim(), "--store", "theirs"])),
        "fast\n"
    );
    assert_eq!(
        stdout(sandbox.run(&["runs", "pin", "latest"])),
        "pinned slow\n"
    );
    sandbox
        .run(&["runs", "delete", "slow"])
        .assert_bad_input("unpin it first");
    sandbox
        .run(&["runs", "delete", "fast", "typo"])
        .assert_bad_input("no run `typo`");
    sandbox
        .run(&["runs", "--name", "x", "delete", "fast"])
        .assert_bad_input("filters and --json are for the list");
    assert_eq!(
        stdout(sandbox.run(&["runs", "delete", "fast"])),
        "deleted fast\n"
    );
    assert_eq!(
        stdout(sandbox.run(&["runs", "size-limit", "5 GB"])),
        "5.0 GB\n"
    );
    assert_eq!(
        json(sandbox.run(&["runs", "--json"]))["runs"]
            .as_array()
            .unwrap()
            .len(),
        1
    );
}

#[test]
fn reports_come_in_every_format_and_for_any_moment() {
    let sandbox = two_runs();
    for (format, start) in [
        ("md", "**write "),
        ("html", "<!doctype"),
        ("dot", "digraph"),
        ("folded", "etl;read "),
    ] {
        let report = stdout(sandbox.run(&["report", "fast", "--format", format]));
        assert!(report.starts_with(start), "{report}");
        stdout(sandbox.run(&["report", "fast", "-o", &format!("out.{format}")]));
        assert_eq!(
            std::fs::read_to_string(sandbox.path(&format!("out.{format}"))).unwrap(),
            report
        );
    }
    assert_eq!(
        json(sandbox.run(&["report", "slow", "--at", "1600ms", "--json"]))["run"]["elapsedSeconds"],
        1.5
    );
    sandbox
        .run(&["report", "out.md"])
        .assert_bad_input("not a JSON object");
    sandbox
        .run(&["report", "-o", "store/runs/slow.fgrun"])
        .assert_bad_input("must not replace");
    sandbox
        .run(&["report", "-o", "out.pdf"])
        .assert_bad_input("choose one with --format");
}

#[cfg(unix)]
#[test]
fn a_report_replaces_a_file_whole_or_not_at_all() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let sandbox = two_runs();
    sandbox.write("out/old.html", "last week's");
    let (old, link) = (sandbox.path("out/old.html"), sandbox.path("link.html"));
    fs::set_permissions(&old, fs::Permissions::from_mode(0o640)).unwrap();
    symlink(&old, &link).unwrap();
    // Under this limit a write fails after the first block, as on a disk that fills up.
    let script = "trap '' XFSZ; ulimit -f 1; exec \"$0\" report store/runs/fast.fgrun -o \"$1\"";
    for target in ["link.html", "out/new.html"] {
        let ended = std::process::Command::new("sh")
            .args(["-c", script, env!("CARGO_BIN_EXE_flowgauge"), target])
            .current_dir(sandbox.path(""))
            .output()
            .unwrap();
        assert_eq!(ended.status.code(), Some(2), "{ended:?}");
        assert!(
            ended.stderr.starts_with(b"error: cannot write"),
            "{ended:?}"
        );
    }
    assert_eq!(fs::read_to_string(&old).unwrap(), "last week's");
    assert_eq!(fs::read_dir(sandbox.path("out")).unwrap().count(), 1);

    stdout(sandbox.run(&["report", "fast", "-o", "link.html"]));
    assert!(link.is_symlink() && fs::read(&old).unwrap().starts_with(b"<!doctype"));
    assert_eq!(old.metadata().unwrap().permissions().mode() & 0o777, 0o640);
    let piped = stdout(sandbox.run(&["report", "fast", "-o", "/dev/stdout"]));
    assert!(piped.starts_with("**write "), "{piped}");
}

#[test]
fn diff_gates_the_latest_run_of_the_baselines_workflow_and_passes_no_unfinished_one() {
    let sandbox = two_runs();
    let store = Store::new(sandbox.path("store"));
    let record = |id: &str, name: &str, later: u64, state| {
        let mut script = pipeline(id);
        script.info.name = name.into();
        script.info.started_unix_nanos += later * 1_000_000_000;
        script.flow(0, 300.0);
        Recorded::new(&store, script).finish_after(2.0, state);
    };
    record("other", "another workflow", 10, State::Completed);
    let compared = json(sandbox.run(&["diff", "fast", "--json"]));
    assert_eq!(compared["current"]["id"], "slow");
    let compared = json(sandbox.run(&["diff", "latest", "fast", "--json"]));
    assert_eq!(compared["baseline"]["id"], "slow");

    let workflow = pipeline("any").info.name;
    for (later, state) in [(20, State::Failed), (30, State::Killed)] {
        record(state.as_str(), &workflow, later, state);
        let ended = sandbox.run(&["diff", "fast", "latest", "--fail-above", "10%"]);
        assert_eq!(ended.code, Some(1), "{ended:?}");
        assert!(
            ended.stderr.contains(&format!("its state is {state}")),
            "{ended:?}"
        );
    }
    let mut gone = json(sandbox.run(&["report", "fast", "--format", "json"]));
    gone["run"]["name"] = "gone".into();
    sandbox.write("gone.json", gone.to_string());
    sandbox
        .run(&["diff", "gone.json", "--fail-above", "10%"])
        .assert_bad_input("latest of gone");
}

#[test]
fn diff_gates_on_time_per_record() {
    let sandbox = two_runs();
    sandbox.write(
        "baseline.json",
        stdout(sandbox.run(&["report", "fast", "--format", "json"])),
    );
    for baseline in ["fast", "baseline.json", "store/runs/fast.fgrun"] {
        let ended = sandbox.run(&["diff", baseline, "latest", "--fail-above", "10%"]);
        assert_eq!(ended.code, Some(1), "{ended:?}");
        assert!(
            ended.stdout.starts_with("The run takes 50% more time"),
            "{ended:?}"
        );
        assert!(
            ended
                .stderr
                .contains("write: time per record grew by 50.0%"),
            "{ended:?}"
        );
    }
    stdout(sandbox.run(&["diff", "fast", "slow"]));
    stdout(sandbox.run(&["diff", "fast", "slow", "--fail-above", "60 %"]));
    let faster = json(sandbox.run(&["diff", "slow", "fast", "--fail-above", "0%", "--json"]));
    assert!(faster["run"]["trend"] == "faster" && faster["regressions"] == serde_json::json!([]));
    sandbox
        .run(&["diff", "fast", "slow", "--fail-above", "0.1"])
        .assert_bad_input("such as 10%");
    sandbox
        .run(&["diff", "missing.json", "slow"])
        .assert_bad_input("cannot read missing.json");
}
