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
fn takes_files_and_queries_as_people_have_them() {
    let folder = folder();
    let write = |name: &str, text| std::fs::write(folder.path().join(name), text).unwrap();
    write(
        "semicolons.csv",
        "City;Fare\r\n\"Oslo, N\";10\r\nLima;25\r\n",
    );
    std::fs::create_dir(folder.path().join("days")).unwrap();
    write("days/1.csv", "fare\n15\n");
    write("days/2.csv", "fare\n20\n");
    write("days/_SUCCESS", "done");
    let zipped =
        "COPY (SELECT * FROM trips) TO 'packed.csv.gz' STORED AS CSV OPTIONS (compression gzip)";
    assert!(
        sql(folder.path(), &[zipped, "a [b]/Trips.csv"])
            .status
            .success()
    );
    for (query, file) in [
        (
            "SELECT SUM(Fare) FROM semicolons WHERE City <> '';",
            "semicolons.csv",
        ),
        ("SELECT sum(fare) FROM days", "days/"),
        ("SELECT sum(fare) FROM packed", "packed.csv.gz"),
        (
            "CREATE VIEW paid AS SELECT fare FROM days; SELECT sum(fare) FROM paid",
            "days",
        ),
    ] {
        let output = sql(folder.path(), &[query, file]);
        assert!(
            String::from_utf8_lossy(&output.stdout).contains("| 35 "),
            "{query}: {output:?}"
        );
    }

    let query =
        "SET datafusion.execution.target_partitions = 3; SELECT fare FROM days GROUP BY fare";
    let report =
        serde_json::from_slice(&sql(folder.path(), &[query, "days", "--json"]).stdout).unwrap();
    assert_eq!(operator(&report, "AggregateExec.1")["workers"], 3);
}

#[test]
fn failed_querys_summary_names_the_node() {
    let output = sql(
        folder().path(),
        &[
            "SELECT max(1 / (id - 1)) FROM cities",
            "cities.tsv",
            "--partitions=1",
        ],
    );
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(said.contains("AggregateExec: max  ← failed"), "{said}");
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
