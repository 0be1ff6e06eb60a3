//! Display names, their abbreviations, the lookup by name, and the headline.

use std::collections::HashSet;

use flowgauge_status::{OtherParts, Status, Throughput, names};
use serde_json::{Value, json};

fn status(mut parts: Value) -> Status {
    parts["scopes"] = json!([{"id": "a", "name": "Iterate"}, {"id": "b", "name": "Region"}]);
    let mut status = serde_json::from_value(parts).unwrap();
    names::assign(&mut status);
    status
}

fn labels(status: &Status) -> Vec<&str> {
    status.operators.iter().map(|row| row.label()).collect()
}

fn namesakes() -> Status {
    let at = |line: u32| json!({"file": "src/bfs.rs", "line": line});
    status(json!({"operators": [
        {"id": "Map@0.1", "name": "Map", "location": at(3), "scope": "a"},
        {"id": "Map@0.2", "name": "Map", "location": at(9), "scope": "b"},
        {"id": "Map@0.3", "name": "Map", "location": at(9), "scope": "a"},
        {"id": "7", "name": "Map"},
        {"id": "Join@0.4", "name": "Join", "location": at(16)},
        {"id": "Scan.1", "name": "Scan: orders.parquet"},
    ]}))
}

#[test]
fn a_shared_name_gets_its_line_or_else_its_scope_or_else_its_address() {
    let status = namesakes();
    assert_eq!(
        labels(&status),
        [
            "Map at bfs.rs:3",
            "Map in Region",
            "Map (0.3)",
            "Map (7)",
            "Join",
            "Scan: orders.parquet"
        ]
    );
    let called = [0, 2, 4].map(|it| status.operators[it].called().to_string());
    assert_eq!(
        called,
        [
            "Map at bfs.rs:3",
            "Map (0.3) at bfs.rs:9",
            "Join at bfs.rs:16"
        ]
    );
}

#[test]
fn display_names_differ_whatever_the_names_are() {
    let mut random = fastrand::Rng::with_seed(18);
    let texts = [
        "a",
        "b",
        "a (1)",
        "a (b)",
        "a in Iterate",
        "a.1",
        "a@1",
        "1",
        "",
    ];
    for _ in 0..500 {
        let mut ids = texts[..8].to_vec();
        random.shuffle(&mut ids);
        let row = |id: &&str| {
            let (name, scope) = (random.choice(texts), random.choice(["a", "b", "none"]));
            json!({"id": id, "name": name, "scope": scope})
        };
        let status = status(json!({"operators": ids[..6].iter().map(row).collect::<Value>()}));
        let labels = labels(&status);
        assert_eq!(labels.iter().collect::<HashSet<_>>().len(), 6, "{labels:?}");
    }
}

#[test]
fn any_unique_name_finds_its_operator() {
    let status = namesakes();
    let find = |text| {
        names::find(&status, text)
            .map(|row| &*row.id)
            .map_err(|it| it.to_string())
    };
    for (text, id) in [
        ("7", "7"),
        ("Map (0.3)", "Map@0.3"),
        ("join", "Join@0.4"),
        ("bfs.rs:16", "Join@0.4"),
        ("Join at bfs.rs:16", "Join@0.4"),
        ("orders", "Scan.1"),
    ] {
        assert_eq!(find(text), Ok(id), "{text}");
    }
    assert_eq!(
        find("Map").unwrap_err(),
        "\"Map\" fits 4 operators; name one of them: Map at bfs.rs:3, Map in Region, Map (0.3), Map (7)"
    );
    for text in ["order", "bfs.rs:1", ""] {
        assert!(
            find(text).unwrap_err().contains("has no operator"),
            "{text}"
        );
    }
}

#[test]
fn cutting_keeps_the_words_that_differ() {
    let names = [
        "com.example.transforms.NormalizeAddress_europe_west_step_01",
        "com.example.transforms.NormalizeAddress_europe_west_step_02",
        "com.example.transforms.NormalizeAddress_asia_step_01",
        "DataSourceExec: orders.parquet",
        "DataSourceExec: ship.parquet",
        "write",
    ];
    let short = names::abbreviate(&names, 22);
    let wanted = [
        ["europe", "01"],
        ["europe", "02"],
        ["com", "asia"],
        ["Data", "orders"],
        ["Data", "ship"],
    ];
    for (short, words) in short.iter().zip(wanted) {
        assert!(short.chars().count() <= 22, "{short}");
        assert!(words.iter().all(|word| short.contains(word)), "{short}");
    }
    assert_eq!(short[5], "write");
}

#[test]
fn names_that_differ_still_differ_when_they_are_cut() {
    let mut random = fastrand::Rng::with_seed(18);
    let pieces = ["a", "B", "_", "…", " ", "é", ")", "0123456789abcdefghij"];
    for _ in 0..300 {
        let mut name = |_| {
            (0..random.usize(..70))
                .map(|_| pieces[random.usize(..8)])
                .collect()
        };
        let start: String = name(0);
        let names: Vec<String> = (0..8).map(|it| start.clone() + &name(it)).collect();
        let names: Vec<&str> = names.iter().map(String::as_str).collect();
        let short = names::abbreviate(&names, random.usize(..30));
        assert_eq!(
            short.iter().collect::<HashSet<_>>().len(),
            names.iter().collect::<HashSet<_>>().len(),
            "{short:?}"
        );
    }
}

#[test]
fn the_headline_counts_what_is_read_when_little_is_delivered() {
    let headline = |delivered: u64| {
        let throughput = Throughput::of(&status(json!({
            "run": {"records": delivered, "recordsPerSecond": delivered},
            "operators": [
                {"id": "scan", "recordsOut": 1000, "recordsOutPerSecond": 500},
                {"id": "sum", "recordsOut": 7, "recordsOutPerSecond": 7},
            ],
            "links": [{"source": "scan", "target": "sum"}],
        })));
        (throughput.verb(), throughput.per_second)
    };
    assert_eq!(headline(1), ("read", Some(500.0)));
    assert_eq!(headline(400), ("delivered", Some(400.0)));
}

#[test]
fn parts_without_a_fault_fold_into_one_line() {
    let others = |kinds: &[&str]| {
        let verdicts: Value = kinds.iter().map(|kind| json!({"kind": kind})).collect();
        let status = status(json!({ "verdicts": verdicts }));
        let others = OtherParts::of(&status);
        (others.listed.len(), others.summary())
    };
    assert_eq!(others(&["stalled", "skew", "input-bound"]), (2, None));
    assert_eq!(
        others(&["stalled", "skew", "input-bound", "input-bound"]),
        (1, Some("2 other parts wait for input.".into()))
    );
}
