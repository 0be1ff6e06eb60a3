//! The `reachability` example, which `cargo test` builds beside the tests.

use std::process::Command;

use serde_json::Value;

use crate::program::{list, operator};

/// Runs it beside a file `edges` with this text. Returns its exit code, stdout and stderr.
fn reachability(edges: &str, arguments: &[&str]) -> (Option<i32>, String, String) {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("edges"), edges).unwrap();
    let test = std::env::current_exe().unwrap();
    let output = Command::new(
        test.ancestors()
            .nth(2)
            .unwrap()
            .join("examples/reachability"),
    )
    .env_clear()
    .envs([
        ("FLOWGAUGE_LISTEN", "127.0.0.1:0"),
        ("FLOWGAUGE_STORE", "off"),
    ])
    .current_dir(&folder)
    .args(arguments)
    .output()
    .expect("build the example first: cargo test builds it, and cargo test --test does not");
    let [out, said] = [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
    (output.status.code(), out, said)
}

#[test]
fn reads_an_edge_list_and_takes_timelys_flags() {
    let edges = "\u{feff}# from, to\r\n1 2\r\n2\t3 0.5\r\n\r\n3,1\r\n7 8";
    let (code, out, said) = reachability(edges, &["edges", "-w3", "--rounds=4", "--json"]);
    assert!(code == Some(0) && said.contains("\n3 nodes"), "{said}");
    let report: Value = serde_json::from_str(&out).unwrap();
    assert_eq!(report["run"]["state"], "completed");
    assert_eq!(operator(&report, "Reduce")["workers"], 3);
    assert_eq!(list(&report, "warnings").len(), 0);
}

#[test]
fn generates_a_graph_and_sums_up_by_source_line() {
    let (code, out, said) = reachability("", &["--nodes=100", "--rounds=2"]);
    assert!(
        code == Some(0) && said.contains("http://127.0.0.1:"),
        "{said}"
    );
    assert!(out.contains("reachability/dataflow.rs:"), "{out}");
}

#[test]
fn bad_input_exits_2_and_names_the_cause() {
    for (edges, argument, cause) in [
        ("1 2\n3 x", "edges", "edges:2: expected two node numbers"),
        ("# nothing", "edges", "no edge in it"),
        ("", "missing", "missing: "),
        ("", "-w0", "at least 1"),
        ("", "--nodes=many", "--nodes takes a whole number"),
    ] {
        let (code, out, said) = reachability(edges, &[argument]);
        assert!(
            code == Some(2) && out.is_empty() && said.contains(cause),
            "{said}"
        );
    }
}
