//! The `sql` example, which `cargo test` builds beside the tests.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

use crate::common::operator;

fn sql(folder: &Path, arguments: &[&str]) -> Output {
    let program = std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .join("examples/sql");
    let mut command = Command::new(program);
    command
        .env_clear()
        .env("FLOWGAUGE_LISTEN", "127.0.0.1:0")
        .env("FLOWGAUGE_STORE", folder.join("store"));
    command
        .current_dir(folder)
        .args(arguments)
        .output()
        .expect("build the example first: cargo test builds it, and cargo test --test does not")
}

fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    std::fs::create_dir(folder.path().join("a [b]")).unwrap();
    std::fs::write(
        folder.path().join("a [b]/Trips.csv"),
        "city,fare\n1,10\n1,20\n2,5\n",
    )
    .unwrap();
    std::fs::write(
        folder.path().join("cities.tsv"),
        "id\tname\n1\tOslo\u{1b}[2J\n2\tLima\n",
    )
    .unwrap();
    folder
}

#[test]
fn joins_files_by_their_names_and_prints_rows_or_the_report() {
    let folder = folder();
    let copied = sql(
        folder.path(),
        &["COPY cities TO 'places.parquet'", "cities.tsv"],
    );
    assert!(copied.status.success(), "{copied:?}");
    let query = "SELECT name, sum(fare) FROM Trips JOIN places ON id = city GROUP BY name";
    let arguments = [query, "a [b]/Trips.csv", "places.parquet", "--json"];

    let rows = sql(folder.path(), &arguments[..3]);
    let (table, said) = (
        String::from_utf8_lossy(&rows.stdout),
        String::from_utf8_lossy(&rows.stderr),
    );
    assert!(
        rows.status.success() && table.contains("| 30 ") && !table.contains('\u{1b}'),
        "{rows:?}"
    );
    assert!(
        said.contains("http://127.0.0.1:") && said.contains("DataSourceExec: places.parquet"),
        "{said}"
    );

    let report: Value = serde_json::from_slice(&sql(folder.path(), &arguments).stdout).unwrap();
    assert_eq!(report["run"]["state"], "completed");
    assert_eq!(operator(&report, "HashJoinExec.1")["recordsOut"], 3);
}

#[test]
fn failed_query_exits_1_with_its_report() {
    let output = sql(
        folder().path(),
        &["SELECT 1 / (id - 1) FROM cities", "cities.tsv", "--json"],
    );
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        serde_json::from_slice::<Value>(&output.stdout).unwrap()["run"]["state"],
        "failed"
    );
}

#[test]
fn bad_input_exits_2_and_names_the_cause() {
    let folder = folder();
    std::fs::write(folder.path().join("broken.parquet"), "not Parquet").unwrap();
    std::fs::write(folder.path().join("notes.txt"), "").unwrap();
    for (arguments, cause) in [
        (&["SELECT 1", "missing.csv"][..], "missing.csv"),
        (&["SELECT 1", "broken.parquet"], "broken.parquet"),
        (&["SELECT 1", "notes.txt"], "must end in"),
        (
            &["SELECT 1", "cities.tsv", "cities.tsv"],
            "the table cities already",
        ),
        (&["SELECT nope FROM cities", "cities.tsv"], "nope"),
        (&["SELECT 1", "--interval", "1ms"], "out of range"),
        (&["EXPLAIN SELECT 1", "--json"], "no report"),
    ] {
        let output = sql(folder.path(), arguments);
        assert_eq!(
            (output.status.code(), output.stdout.len()),
            (Some(2), 0),
            "{output:?}"
        );
        assert!(
            String::from_utf8_lossy(&output.stderr).contains(cause),
            "{output:?}"
        );
    }
}
