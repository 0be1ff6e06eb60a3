use flowgauge_status::testing::{Doing, Script};
use flowgauge_status::{Graph, State};
use serde_json::json;

use super::*;

const FORMATS: [Format; 6] = [
    Format::Markdown,
    Format::Text,
    Format::Json,
    Format::Html,
    Format::Folded,
    Format::Dot,
];

fn nested() -> Status {
    serde_json::from_value(json!({
        "schemaVersion": 1,
        "run": {"id": "r1", "name": "etl", "state": "completed", "elapsedSeconds": 4.0, "records": 1200},
        "scopes": [
            {"id": "o", "name": "outer", "selfSeconds": 0.1, "inclusiveSeconds": 4.1},
            {"id": "i", "name": "inner", "parent": "o", "selfSeconds": 0.0, "inclusiveSeconds": 4.0},
        ],
        "operators": [
            {"id": "read_files", "workers": 1, "busySeconds": 0.8, "busy": 0.2, "recordsOut": 1200},
            {"id": "score", "scope": "i", "workers": 2, "busySeconds": 4.0, "busy": 0.5},
            {"id": "o", "scope": "o", "scopeSelf": true, "busySeconds": 0.1},
            {"id": "write"},
        ],
        "links": [{"source": "read_files", "target": "score", "blocked": 0.8, "overloaded": true, "channels": 2}],
        "verdict": {"kind": "bottleneck", "operators": ["score"], "text": "score holds the flow back."},
        "hints": [{"rule": "WORKER_SKEW", "operator": "score", "text": "One worker carries score."}],
    }))
    .unwrap()
}

#[test]
fn markdown_starts_with_the_verdict_and_has_the_tree_links_and_hints() {
    let expected = "\
**score holds the flow back.**

Run r1 of etl: completed after 4.00 s, 1,200 records delivered.

## Hints

- One worker carries score. (WORKER_SKEW)

## Operators

| Operator   | Workers |   Self | Inclusive | Busy | Starved | Blocked | Busiest |  In |   Out |
| ---------- | ------: | -----: | --------: | ---: | ------: | ------: | ------: | --: | ----: |
| read_files |       1 | 800 ms |    800 ms |  20% |       – |       – |       – |   – | 1,200 |
| outer/     |         | 100 ms |    4.10 s |      |         |         |       – |   – |     – |
| · inner/   |         |    0 s |    4.00 s |      |         |         |       – |   – |     – |
| · · score  |       2 | 4.00 s |    4.00 s |  50% |       – |       – |       – |   – |     – |
| write      |       0 |      – |         – |    – |       – |       – |       – |   – |     – |

## Links

| Link               | Records | Blocked | Utilization | Fullest | Longest wait | Channels | Overloaded |
| ------------------ | ------: | ------: | ----------: | ------: | -----------: | -------: | ---------- |
| read_files → score |       – |     80% |           – |       – |            – |        2 | yes        |
";
    assert_eq!(Format::Markdown.render(&nested()), expected);
}

#[test]
fn folded_stacks_hold_self_time_and_dot_holds_the_clusters() {
    assert_eq!(
        Format::Folded.render(&nested()),
        "etl;read_files 800000\netl;outer;inner;score 4000000\netl;outer 100000\n"
    );
    let dot = Format::Dot.render(&nested());
    let starts = dot
        .lines()
        .skip(5)
        .map(|line| line.trim().split(['[', '=']).next().unwrap().trim());
    assert_eq!(
        starts.collect::<Vec<_>>().join("|"),
        "n0|subgraph cluster_0 {|label|subgraph cluster_1 {|label|n1|}|n2|}|n3|n0 -> n1|}"
    );
}

#[test]
fn names_stay_text_in_every_format() {
    let name = "# <img src=x>\n|[a](http://b) *c* \"\\;&lt;\u{1b}[2J 7";
    let mut status = nested();
    status.run.name = name.into();
    status.run.labels.insert(name.into(), name.into());
    (status.operators[0].name, status.scopes[0].name) = (name.into(), name.into());
    (status.verdict.text, status.hints[0].text) = (name.into(), format!("1. {name}"));
    for format in FORMATS {
        let (text, plain) = (format.render(&status), format.render(&nested()));
        assert!(!text.contains('\u{1b}'), "{format:?}");
        assert!(
            format == Format::Json || text.lines().count() == plain.lines().count(),
            "{format:?}"
        );
    }
    let escaped = r#"\# \<img src=x\>�\|\[a\](http\://b) \*c\* "\\;\&lt;�\[2J 7"#;
    let markdown = Format::Markdown.render(&status);
    assert!(
        markdown.starts_with(&format!("**{escaped}**\n")),
        "{markdown}"
    );
    assert!(markdown.contains(&format!("- 1\\. {escaped}")));
    assert!(!Format::Html.render(&status).contains("<img"));
    assert!(Format::Dot.render(&status).contains(r#" \"\\;&amp;lt;"#));
    let stack = Format::Folded
        .render(&status)
        .lines()
        .next()
        .unwrap()
        .to_owned();
    assert!(
        stack.starts_with("_#") && stack.ends_with("_7 800000") && stack.matches(';').count() == 1
    );
}

#[test]
fn html_has_the_graph_and_loads_nothing() {
    let html = Format::Html.render(&nested());
    assert_eq!(
        (
            html.matches("class=\"box").count(),
            html.matches("class=\"frame").count()
        ),
        (4, 2)
    );
    assert!(
        html.contains("box named") && html.contains("link pressed") && html.contains(">80%</text>")
    );
    for fetching in [
        "<script", "<link", "src=", "href=", "url(", "@import", "http:", "https:",
    ] {
        assert!(!html.contains(fetching), "{fetching}");
    }
}

/// The length in each format of a chain in which every operator is one scope deeper.
fn lengths_of_nested_chain(size: usize) -> [usize; 6] {
    let id = |number: usize| number.to_string();
    let status: Status = serde_json::from_value(json!({
        "scopes": (0..size).map(|n| json!({"id": id(n), "parent": n.checked_sub(1).map(id)})).collect::<Vec<_>>(),
        "operators": (0..size).map(|n| json!({"id": id(n), "scope": id(n), "busySeconds": 1})).collect::<Vec<_>>(),
        "links": (1..size).map(|n| json!({"source": id(n - 1), "target": id(n)})).collect::<Vec<_>>(),
    }))
    .unwrap();
    assert_eq!(Graph::of(&status).scopes[size - 1].parent, Some(size - 2));
    let render_all = move || FORMATS.map(|format| format.render_all(&status).len());
    let small_stack = std::thread::Builder::new().stack_size(512 << 10);
    small_stack.spawn(render_all).unwrap().join().unwrap()
}

#[test]
fn deep_scopes_and_long_chains_stay_linear() {
    let [half, whole] = [2500, 5000].map(lengths_of_nested_chain);
    for (half, whole) in half.into_iter().zip(whole) {
        assert!((5000..half * 21 / 10).contains(&whole), "{half} to {whole}");
    }
}

#[test]
fn a_report_is_read_back_however_it_was_saved() {
    let mut script = Script::new("étl 𝄞");
    let (first, second) = (script.stage("read"), script.stage_of("write", 3));
    let channel = script.connect(first, second, 8);
    script
        .spend(first, &[(Doing::Busy, 0.3), (Doing::Blocked(channel), 0.7)])
        .flow(channel, 33.0);
    script.run_for(3.0);
    let report = script.finish(State::Completed);
    let json = Format::Json.render(report.status());
    let windows = format!("\u{feff}{}", json.replace('\n', "\r\n"));
    let utf16 = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
    let saved: [Vec<u8>; 5] = [
        json.clone().into(),
        windows.clone().into(),
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        json.replace("\"workers\":", "\"later\": {\"a\": [1]}, \"workers\":")
            .into(),
    ];
    for bytes in saved {
        assert_eq!(&read(&bytes).unwrap(), report.status());
    }
    for unit in [u16::to_le_bytes, u16::to_be_bytes] {
        let unmarked: Vec<u8> = utf16(&json, unit);
        let error = read(&unmarked).unwrap_err().to_string();
        assert!(
            error.contains("byte order mark: save the file as UTF-8"),
            "{error}"
        );
    }
}

#[test]
fn what_is_not_a_report_is_refused_with_the_cause() {
    let with =
        |rest: &str| format!(r#"{{"schemaVersion": 1, "run": {{"elapsedSeconds": 1}}{rest}}}"#);
    for (text, words) in [
        (String::new(), "it is empty"),
        (Format::Markdown.render(&nested()), "not a JSON object"),
        (r#"{"runs": []}"#.into(), "no `schemaVersion`"),
        (
            r#"{"schemaVersion": 2, "run": 5}"#.into(),
            "use a newer flowgauge",
        ),
        (
            r#"{"schemaVersion": 1, "operators": []}"#.into(),
            "no `run.elapsedSeconds`",
        ),
        (with(""), "no `operators`"),
        (
            with(",\n\"operators\": [{\"workers\": \"4\"}]"),
            "at line 2",
        ),
        (
            with(r#", "operators": [{"id": "a"}, {"id": "a"}]"#),
            "two operators have the id `a`",
        ),
        (
            with(r#", "operators": [{"id": "a", "busySeconds": -1}]"#),
            "in operator `a`, `busySeconds` is -1.0, which is negative",
        ),
        (
            with(r#", "operators": [{"id": "a", "busiestWorker": 36}]"#),
            "`busiestWorker` is 36.0, which is not a share from 0 to 1",
        ),
        (
            with(r#", "operators": [{"id": "a", "steps": {"p90Seconds": -2}}]"#),
            "`p90Seconds` is -2.0, which is negative",
        ),
        (
            with(r#", "operators": [{"id": "a", "workerBusy": [0.5, 2]}]"#),
            "`workerBusy` is 2.0, which is not a share from 0 to 1",
        ),
        (
            with(r#", "operators": [{"id": "a", "recordsInPerSecond": 1e-300}]"#),
            "`recordsInPerSecond` is 1e-300, which cannot have been measured",
        ),
        (
            with(&format!(r#", "operators": [{}0]"#, "0,".repeat(200_000))),
            "more operators than the limit of 200000",
        ),
        (
            with(&format!(
                r#", "operators": [], "hints": [{}[]]"#,
                "[],".repeat(2_000_000)
            )),
            "limit of 2000000 rows",
        ),
        (
            with(r#", "operators": [], "links": [{"source": "x"}]"#),
            "`x`, which is no operator",
        ),
    ] {
        let message = read(text.as_bytes()).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    assert!(
        read(b"{\"caf\xe9\": 1}")
            .unwrap_err()
            .to_string()
            .contains("line 1: this is not UTF-8")
    );
}

#[test]
fn a_report_says_what_time_was_made_of_and_what_was_dropped() {
    let status = serde_json::from_value(json!({
        "run": {"state": "failed", "error": "out of disk"},
        "verdict": {"kind": "none", "operators": ["2"], "text": "store failed: out of disk."},
        "operators": [
            {
                "id": "1", "name": "parse", "busy": 0.3, "awaiting": 0.7, "parked": 0.1,
                "busyParts": {"computing": 0.2, "coreWait": 0.04, "disk": 0.05, "unknown": 0.01},
                "waitsFor": [{"operator": "2", "share": 0.3}, {"operator": "1", "share": 0.25}],
            },
            {"id": "2", "name": "store", "busy": 0.5, "awaiting": 0.5},
        ],
        "links": [{"source": "1", "target": "2", "refused": 4000, "dropped": 1000}],
    }))
    .unwrap();
    let text = Format::Text.render(&status);
    let lines: Vec<String> = (text.lines())
        .map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "))
        .collect();
    let expected = "\
BUSY TIME
Operator Busy Computing Core wait Sleeping Disk Network Unknown
parse 30% 20% 4% 0% 5% 0% 1%

AWAITING
Operator Waits for Share
parse store 30%
parse each other 25%
parse an unknown thread 10%
parse something unseen 5%

LINKS";
    assert!(lines.join("\n").contains(expected), "{text}");
    assert!(
        lines
            .iter()
            .any(|line| line.ends_with("Overloaded Refused Dropped")),
        "{text}"
    );
    assert!(
        lines.iter().any(|line| line.ends_with("no 4,000 1,000")),
        "{text}"
    );
    for format in [Format::Text, Format::Markdown, Format::Dot] {
        assert_eq!(
            format
                .render(&status)
                .matches("store failed: out of disk")
                .count(),
            1
        );
    }
    assert!(Format::Html.render(&status).contains("an unknown thread"));
}

#[test]
fn a_report_has_slots_named_waits_inferred_links_and_a_way_to_the_profiler() {
    let mut status: Status = serde_json::from_value(json!({
        "verdict": {"kind": "bottleneck", "operators": ["store"]},
        "operators": [
            {"id": "fetch", "slots": {"limit": 4, "utilization": 0.975}, "threadIds": [5]},
            {"id": "store", "awaiting": 0.92, "namedWaits": [{"name": "postgres", "share": 0.92}], "threadIds": [7, 8]},
        ],
        "links": [{"source": "fetch", "target": "store", "inferred": true, "undirected": true, "blocked": 0.5}],
    }))
    .unwrap();
    let text = Format::Text.render(&status);
    let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
    for expected in [
        "fetch 3.9 of 4 slots",
        "store postgres 92%",
        "fetch waits for store (inferred) – 50% – – – – no",
        "of store, run: perf record -g -t 7,8 -- sleep 10",
    ] {
        assert!(words.contains(expected), "{expected}: {text}");
    }
    assert!(!text.contains('→') && !text.contains("-t 5"), "{text}");
    assert!(
        Format::Dot
            .render(&status)
            .contains("style=dashed, dir=none")
    );
    let html = Format::Html.render(&status);
    assert!(html.contains(">waits for</text>") && !html.contains("class=\"tip\""));
    status.operators[1].thread_ids.clear();
    assert!(!Format::Text.render(&status).contains("perf"));
}
