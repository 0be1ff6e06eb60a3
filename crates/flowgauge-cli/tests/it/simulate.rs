//! Counts are exact on any machine. Shares of time are not, so only those of 100% are checked here.

use serde_json::{Value, json};

use crate::support::{Ended, Running, Sandbox, operator, scenario};

fn simulate(text: &str, flags: &[&str]) -> Ended {
    start(&Sandbox::new(), text, flags).wait()
}

fn start(sandbox: &Sandbox, text: &str, flags: &[&str]) -> Running {
    sandbox
        .write("s.toml", text)
        .start(&[&["simulate", "s.toml", "--json"], flags].concat())
}

fn records(report: &Value, id: &str) -> Value {
    json!([
        operator(report, id)["recordsIn"],
        operator(report, id)["recordsOut"]
    ])
}

const ENDLESS: &str = "operator = [{ id = 'read', cost = '1ms' }, { id = 'write' }]
                       link = [{ from = 'read', to = 'write', credit = 1 }]";
const HUNG: &str =
    "operator = [{ id = 'read' }, { id = 'call', change = [{ at = '0s', hang = true }] }]
                    link = [{ from = 'read', to = 'call' }]";

#[test]
fn totals_are_exact_through_forks_joins_yields_and_latency() {
    let text = "
        operator = [
            { id = 'read', workers = 3, records = 100, scope = 'in/files' },
            { id = 'grow', workers = 4, yield = 3, cpu = true, cost = '10us' },
            { id = 'keep', yield = 0.1, kind = 'filter' },
            { id = 'join', workers = 2 },
        ]
        link = [
            { from = 'read', to = 'grow', weights = [7, 0, 2, 1] },
            { from = 'read', to = 'keep', credit = 1, latency = '200us' },
            { from = 'grow', to = 'join' },
            { from = 'keep', to = 'join', port = 1 },
        ]";
    let report = simulate(text, &["--workers", "join=5"]).report("completed");
    assert_eq!(operator(&report, "read")["recordsOut"], 300);
    assert_eq!(operator(&report, "read")["scope"], "in/files");
    assert_eq!(records(&report, "grow"), json!([300, 900]));
    assert_eq!(records(&report, "keep"), json!([300, 30]));
    assert_eq!(operator(&report, "join")["recordsIn"], 930);
    let channels: Vec<_> = report["links"]
        .as_array()
        .unwrap()
        .iter()
        .map(|link| &link["channels"])
        .collect();
    assert_eq!(channels, [12, 3, 20, 5]);
    // Each record counts once, though up to four of its copies reach the sink.
    assert_eq!(report["run"]["latency"]["count"], 300);
}

#[test]
fn latency_is_in_the_report_and_can_fail_a_comparison() {
    let sandbox = Sandbox::new();
    let [_, slow] = ["0ms", "300ms"].map(|latency| {
        let text = format!(
            "operator = [{{ id = 'read', records = 8 }}, {{ id = 'write' }}]
             link = [{{ from = 'read', to = 'write', credit = 8, latency = '{latency}' }}]"
        );
        let mut report = start(&sandbox, &text, &[]).wait().report("completed");
        if latency == "0ms" {
            // However loaded the machine is, the baseline is the faster run.
            report["run"]["latency"]["p50Seconds"] = 0.1.into();
        }
        sandbox.write(&format!("{latency}.json"), report.to_string());
        report
    });
    for figures in [&slow["run"]["latency"], &slow["links"][0]["queueWait"]] {
        assert!(figures["p50Seconds"].as_f64() >= Some(0.29), "{figures}");
    }
    let text = sandbox.run(&["report", "300ms.json"]).stdout;
    for expected in [
        "From end to end: median",
        "Queue read → write",
        "In the queue before write",
    ] {
        assert!(text.contains(expected), "{text}");
    }
    let gate = |run| sandbox.run(&["diff", "0ms.json", run, "--fail-latency-above", "20%"]);
    assert_eq!(gate("0ms.json").code, Some(0));
    let ended = gate("300ms.json");
    assert!(
        ended.code == Some(1) && ended.stderr.contains("median latency grew by"),
        "{ended:?}"
    );
}

#[test]
fn a_cycle_ends_when_its_records_have_died_out() {
    let text = "
        operator = [
            { id = 'read', records = 64 }, { id = 'step', workers = 2 }, { id = 'halve', yield = 0.5 },
            { id = 'write', in_order = true }, { id = 'unfed' },
        ]
        link = [
            { from = 'read', to = 'step' },
            { from = 'step', to = 'halve', credit = 200 },
            { from = 'halve', to = 'step', port = 1, credit = 200, latency = '1ms' },
            { from = 'step', to = 'write', credit = 200 },
            { from = 'read', to = 'write', port = 1, credit = 200 },
            { from = 'unfed', to = 'unfed' },
        ]";
    let report = simulate(text, &[]).report("completed");
    assert_eq!(records(&report, "halve"), json!([127, 63]));
    assert_eq!(operator(&report, "write")["recordsIn"], 127 + 64);
}

#[test]
fn a_join_that_reads_in_order_deadlocks_its_fork() {
    let sandbox = Sandbox::new();
    let mut running = sandbox.start(&["simulate", &scenario("deadlock"), "--for", "1h"]);
    let status = running
        .server()
        .status_when(|status| status["verdict"]["kind"] == "deadlock");
    assert_eq!(records(&status, "right"), json!([9, 8]));
    assert_eq!(operator(&status, "join")["recordsIn"], 18);
}

#[test]
fn a_hung_worker_is_busy_and_its_sender_blocked_while_it_lasts() {
    let sandbox = Sandbox::new();
    let mut running = start(&sandbox, HUNG, &[]);
    let status = running.server().status_when(|status| {
        operator(status, "call")["busy"] == 1.0 && operator(status, "read")["blocked"] == 1.0
    });
    assert_eq!(operator(&status, "read")["recordsOut"], 9);
    assert_eq!(
        (
            &status["links"][0]["utilization"],
            &status["links"][0]["queued"]
        ),
        (&json!(1.0), &json!(8000))
    );
}

#[test]
fn a_source_without_arrivals_waits_for_the_outside_and_still_stops() {
    let text = "operator = [{ id = 'read', rate = 0 }, { id = 'write' }]\nlink = [{ from = 'read', to = 'write' }]";
    let sandbox = Sandbox::new();
    start(&sandbox, text, &[])
        .server()
        .status_when(|status| operator(status, "read")["starvedOutside"] == 1.0);
    let report =
        simulate(&format!("duration = '1h'\n{text}"), &["--for", "200ms"]).report("completed");
    assert_eq!(operator(&report, "write")["recordsIn"], 0);
}

#[test]
fn a_run_that_does_not_drain_is_killed_a_second_after_its_duration() {
    let report = simulate(&format!("duration = '1s'\n{HUNG}"), &[]).report("killed");
    assert!(report["run"]["elapsedSeconds"].as_f64().unwrap() >= 1.99);
}

#[test]
fn a_panic_fails_the_run_and_names_the_operator() {
    let report = simulate(&HUNG.replace("hang =", "panic ="), &[]).report("failed");
    assert!(
        report["run"]["error"]
            .as_str()
            .unwrap()
            .contains("call panicked")
    );
    assert_eq!(operator(&report, "call")["state"], "failed");
}

#[cfg(unix)]
#[test]
fn a_first_ctrl_c_drains() {
    let sandbox = Sandbox::new();
    let mut running = start(&sandbox, ENDLESS, &[]);
    running
        .server()
        .status_when(|status| operator(status, "write")["recordsIn"].as_u64() > Some(0));
    running.signal("INT");
    let report = running.wait().report("completed");
    assert_eq!(
        operator(&report, "read")["recordsOut"],
        operator(&report, "write")["recordsIn"]
    );
}

#[cfg(unix)]
#[test]
fn a_second_ctrl_c_kills_and_leaves_even_with_stay() {
    let sandbox = Sandbox::new();
    let mut running = start(&sandbox, HUNG, &["--stay"]);
    running
        .server()
        .status_when(|status| operator(status, "call")["recordsIn"] == 1);
    running.signal("INT");
    running.stderr.wait_for("Stopping");
    running.signal("INT");
    running.wait().report("killed");
}

#[cfg(unix)]
#[test]
fn stay_keeps_the_report_up_and_then_exits_as_the_run_did() {
    let sandbox = Sandbox::new();
    let mut running = start(&sandbox, &HUNG.replace("hang =", "panic ="), &["--stay"]);
    let server = running.server();
    running.stderr.wait_for("stays up");
    let served = server.status_when(|status| status["run"]["state"] == "failed");
    running.signal("INT");
    assert_eq!(running.wait().report("failed"), served);
}

#[test]
fn the_run_is_recorded_and_its_stored_report_is_the_one_that_was_printed() {
    let sandbox = Sandbox::new();
    let printed = start(&sandbox, ENDLESS, &["--for", "200ms", "--store", "here"])
        .wait()
        .report("completed");
    let stored = sandbox
        .run(&["report", "latest", "--format", "json", "--store", "here"])
        .report("completed");
    assert_eq!(stored, printed);
}

#[test]
fn a_store_that_cannot_be_written_is_a_warning() {
    let ended = simulate(ENDLESS, &["--for", "200ms", "--store", "s.toml/store"]);
    ended.report("completed");
    assert_eq!(
        ended.stderr.matches("warning: ").count(),
        1,
        "{}",
        ended.stderr
    );
}

#[test]
fn the_summary_is_plain_text_whatever_the_names() {
    let text = r#"
        name = "\u001b[2Jname"
        operator = [{ id = "a\u001b]0;x\u0007\u0000", records = 1500 }, { id = "b\u009b\r" }]
        link = [{ from = "a\u001b]0;x\u0007\u0000", to = "b\u009b\r" }]"#;
    let sandbox = Sandbox::new();
    for flags in [&[][..], &["--json"], &["--workers", "\u{1b}c=1"]] {
        let ended = sandbox
            .write("s.toml", text)
            .run(&[&["simulate", "s.toml"], flags].concat());
        assert!(
            !(ended.stderr + &ended.stdout)
                .contains(|character: char| character.is_control() && character != '\n')
        );
        assert!(
            !flags.is_empty() || ended.stdout.contains("1,500 records delivered"),
            "{}",
            ended.stdout
        );
    }
}

#[test]
fn a_wrong_scenario_or_worker_count_exits_2_before_anything_runs() {
    simulate("\n[[operator]]\nid = 'a'\ncots = '1ms'", &[])
        .assert_bad_input("s.toml, line 4: unknown key `cots`");
    simulate(ENDLESS, &["--workers", "score=2"]).assert_bad_input("unknown operator `score`");
    simulate(ENDLESS, &["--workers", "read=0"]).assert_bad_input("not a number of workers");
    Sandbox::new()
        .run(&["simulate", "missing.toml"])
        .assert_bad_input("cannot read missing.toml");
}
