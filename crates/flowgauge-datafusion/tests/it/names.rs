//! Ids, names, and the literals that stay out of them.

use flowgauge_datafusion::Options;
use flowgauge_report::compare::{Presence, compare};
use flowgauge_status::Status;
use serde_json::Value;

use crate::common::{BATCH, operator};
use crate::stage::StageExec;
use crate::support::{Watched, builder, items, plan};

fn ids(report: &Value) -> Vec<&Value> {
    items(report, "operators")
        .map(|operator| &operator["id"])
        .collect()
}

fn assert_no_secret(report: &Value, sql: &str) {
    // A figure may hold any digits, so only texts are searched.
    fn texts(value: &Value) -> Vec<&str> {
        match value {
            Value::String(text) => vec![text],
            Value::Array(items) => items.iter().flat_map(texts).collect(),
            Value::Object(fields) => fields.values().flat_map(texts).collect(),
            _ => Vec::new(),
        }
    }
    let leak = texts(report)
        .into_iter()
        .find(|text| text.contains("hunter2") || text.contains("987654321"));
    assert_eq!(leak, None, "{sql}");
}

#[tokio::test(flavor = "multi_thread")]
async fn ids_and_name_depend_on_the_query_and_not_on_its_literals() {
    let watched = Watched::new(2);
    let query = |bound| {
        format!(
            "SELECT few.n, count(*) FROM few JOIN many USING (n) WHERE few.n > {bound} GROUP BY 1"
        )
    };
    let (first, second) = (
        watched.report_of(&query(5)).await,
        watched.report_of(&query(6)).await,
    );
    assert_eq!(
        (ids(&first), &first["run"]["name"]),
        (ids(&second), &second["run"]["name"])
    );
    let [before, after] =
        [&first, &second].map(|report| serde_json::from_value::<Status>(report.clone()).unwrap());
    let diff = compare(&before, &after);
    let operators = diff.operators.iter().map(|row| row.presence);
    let rows: Vec<_> = operators
        .chain(diff.links.iter().map(|row| row.presence))
        .collect();
    assert_eq!(
        rows,
        vec![Presence::Matched; after.operators.len() + after.links.len()]
    );
    assert_ne!(
        first["run"]["name"],
        watched.report_of("SELECT n FROM few").await["run"]["name"]
    );

    let alone = Watched::new(1).report_of(&query(5)).await;
    for id in [
        "FilterExec.1",
        "FilterExec.2",
        "HashJoinExec.1",
        "AggregateExec.1",
    ] {
        assert_eq!(
            operator(&alone, id)["recordsOut"],
            operator(&first, id)["recordsOut"],
            "{id}"
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn names_say_what_a_node_does() {
    let sql = "SELECT n % 7 AS weekday, sum(n) FROM many WHERE (n + 1) * 2 > abs(n) GROUP BY 1 ORDER BY 1";
    let report = Watched::new(2).report_of(sql).await;
    let name = |id| operator(&report, id)["name"].as_str().unwrap();
    assert_eq!(name("DataSourceExec.1"), "DataSourceExec: n");
    assert_eq!(name("FilterExec.1"), "FilterExec: (n + ?) * ? > abs(n)");
    assert_eq!(
        name("AggregateExec.partial.1"),
        "AggregateExec (partial): sum by n % ?"
    );
}

#[tokio::test(flavor = "multi_thread")]
async fn literals_stay_out_of_the_report() {
    let watched = Watched::new(2);
    for sql in [
        "SELECT 'hunter2', n + 987654321 FROM few ORDER BY 2, 1 LIMIT 987654321",
        "SELECT n FROM few WHERE n::text LIKE '%hunter2%' OR n IN (987654321, 1, 2, 3, 4, 5)",
        "SELECT CASE WHEN n > 987654321 THEN 'hunter2' END, sum(n * 987654321) FROM few GROUP BY 1 ORDER BY 2",
        "SELECT lag(n, 1, 987654321) OVER (PARTITION BY n % 987654321 ORDER BY n) FROM few",
        "SELECT count(*) FROM few JOIN many ON few.n + 987654321 = many.n AND concat(few.n, 'hunter2') > many.n::text",
        "SELECT * FROM (VALUES ('hunter2'), ('b')) UNION ALL SELECT value::text FROM generate_series(987654321, 987654321)",
        "CREATE TABLE made AS SELECT 'hunter2', 987654321",
        "SELECT * FROM made",
    ] {
        assert_no_secret(&watched.report_of(sql).await, sql);
    }
    let stage = StageExec::new(plan(&watched.session, "SELECT n FROM few").await, |rows| {
        rows
    });
    datafusion::physical_plan::collect(
        stage.observed_by(&watched.session),
        watched.session.task_ctx(),
    )
    .await
    .unwrap();
    assert_no_secret(&watched.only_report(), "a node with a literal in its name");
}

#[tokio::test(flavor = "multi_thread")]
async fn literals_and_error_messages_show_only_when_asked_for() {
    let sql = "SELECT n FROM few WHERE concat('hunter2', n)::int > 0";
    let mut reports = Vec::new();
    for literals in [false, true] {
        let watched = Watched::with(builder(1, BATCH), Options::new().literals(literals), 1);
        assert!(
            watched
                .collect(sql)
                .await
                .unwrap_err()
                .to_string()
                .contains("hunter2")
        );
        reports.push(watched.only_report());
    }
    let (without, with) = (&reports[0], &reports[1]);
    assert_no_secret(without, sql);
    assert_eq!(without["run"]["error"], "FilterExec.1 failed: CastError");
    assert!(with["run"]["error"].as_str().unwrap().contains("hunter2"));
    assert!(
        operator(with, "FilterExec.1")["name"]
            .as_str()
            .unwrap()
            .contains("hunter2")
    );
    assert_eq!(
        (ids(with), &with["run"]["name"]),
        (ids(without), &without["run"]["name"])
    );
}
