use ratatui::Terminal;
use ratatui::backend::TestBackend;
use ratatui::crossterm::event::KeyCode;
use serde_json::json;

use super::*;

fn status(score: &str, read_busy: f64) -> Status {
    serde_json::from_value(json!({
        "run": { "name": score, "state": "running", "elapsedSeconds": 3.0 },
        "operators": [
            { "id": "sort", "workers": 1 },
            { "id": "read", "workers": 1, "busy": read_busy, "starved": 0.0, "blocked": 1.0 - read_busy },
            { "id": score, "kind": score, "workers": 2, "busy": 0.75, "workerBusy": [1.0, 0.5], "recordsIn": 1234 },
        ],
        "links": [{ "source": "read", "target": score, "blocked": 0.8, "unit": "bytes", "queued": 8000, "queueWait": { "meanSeconds": 1.7, "p50Seconds": 1.5, "longestSeconds": 2.0 } }],
        "verdict": { "kind": "bottleneck", "operators": [score], "text": format!("{score} holds the flow back") },
        "hints": [{ "operator": score, "text": format!("{score} is slow") }],
    }))
    .unwrap()
}

fn watching(status: Status, keys: &[KeyCode]) -> State {
    let mut state = State::new("http://127.0.0.1:1".into());
    state.update(status);
    keys.iter().for_each(|&key| state.press(key.into()));
    state
}

fn screen(state: &mut State, width: u16, height: u16) -> String {
    let mut terminal = Terminal::new(TestBackend::new(width, height)).unwrap();
    terminal.draw(|frame| draw(frame, state)).unwrap();
    let rows = terminal
        .backend()
        .buffer()
        .content
        .chunks(usize::from(width).max(1));
    rows.map(|row| row.iter().map(|cell| cell.symbol()).collect::<String>() + "\n")
        .collect()
}

fn order(state: &State) -> Vec<&str> {
    state
        .operators
        .order
        .iter()
        .map(|&row| &*state.status.as_ref().unwrap().operators[row].id)
        .collect()
}

#[test]
fn the_screen_has_the_verdict_the_bars_and_the_links() {
    let screen = screen(&mut watching(status("score", 0.2), &[]), 80, 24);
    for expected in [
        "bottleneck  score holds the flow back",
        "▶ score",
        "75% ███",
        "read → score",
        "1.70 s",
        "• score is slow",
    ] {
        assert!(screen.contains(expected), "{expected} is not in\n{screen}");
    }
    let unknown = screen.lines().find(|line| line.contains("sort  ")).unwrap();
    assert!(
        !unknown.contains('%') && !unknown.contains('·'),
        "{unknown}"
    );
}

#[test]
fn sorting_puts_the_unknown_last_and_the_selection_stays_with_its_row() {
    let mut state = watching(
        status("score", 0.2),
        &[KeyCode::Down, KeyCode::Right, KeyCode::Right],
    );
    assert_eq!(
        (order(&state), state.operators.place),
        (vec!["score", "read", "sort"], 1)
    );
    state.update(status("score", 0.9));
    assert_eq!(
        (order(&state), state.operators.place),
        (vec!["read", "score", "sort"], 0)
    );
    state.press(KeyCode::Char('r').into());
    assert_eq!(order(&state), ["score", "read", "sort"]);
}

#[test]
fn detail_is_of_the_selected_operator_or_link() {
    let mut state = watching(status("score", 0.2), &[KeyCode::Char('v'), KeyCode::Enter]);
    assert!(screen(&mut state, 80, 24).contains("records in  1,234"));
    state.press(KeyCode::Tab.into());
    assert!(screen(&mut state, 160, 24).contains("queued      8.00 kB"));
}

#[test]
fn figures_from_before_a_lost_connection_are_marked() {
    let mut state = watching(status("score", 0.2), &[]);
    assert!(!screen(&mut state, 80, 24).contains("Out of date"));
    state.link = Link::Lost("no answer".into());
    assert!(screen(&mut state, 80, 24).contains("Out of date: no answer"));
}

#[test]
fn no_size_of_terminal_panics_and_no_name_controls_it() {
    for keys in [
        &[][..],
        &[KeyCode::End, KeyCode::Enter],
        &[KeyCode::Tab, KeyCode::Enter],
    ] {
        let mut state = watching(status("\u{1b}[2J\u{9b}\u{202e}日本", 7.0), keys);
        for width in [0, 1, 9, 40, 80, 200] {
            for height in [0, 1, 7, 9, 14, 50] {
                assert!(
                    !screen(&mut state, width, height).contains(['\u{1b}', '\u{9b}', '\u{202e}'])
                );
            }
        }
    }
}

#[test]
fn a_link_goes_by_the_names_of_its_operators() {
    let mut status = status("score", 0.2);
    status.operators[1].name = "orders".into();
    let mut state = watching(status, &[KeyCode::Tab, KeyCode::Enter]);
    let screen = screen(&mut state, 160, 24);
    assert_eq!(screen.matches("orders → score").count(), 2, "{screen}");
}

#[test]
fn shares_that_read_the_same_keep_their_order() {
    let by_busy = [KeyCode::Right, KeyCode::Right];
    for read_busy in [0.749, 0.751] {
        let state = watching(status("score", read_busy), &by_busy);
        assert_eq!(order(&state), ["read", "score", "sort"]);
    }
}

#[test]
fn a_change_of_several_operators_is_advised_once() {
    let mut status = status("score", 0.2);
    let part = |operator| json!({ "operator": operator, "text": "grow both" });
    status.suggestions = serde_json::from_value(json!([part("read"), part("score")])).unwrap();
    let screen = screen(&mut watching(status, &[]), 80, 30);
    assert_eq!(screen.matches("grow both").count(), 1, "{screen}");
}

#[test]
fn the_detail_says_what_time_was_made_of_and_what_was_dropped() {
    let status: Status = serde_json::from_value(json!({
        "operators": [
            {
                "id": "parse", "busy": 0.3, "awaiting": 0.7,
                "busyParts": { "computing": 0.25, "disk": 0.05 },
                "waitsFor": [{ "operator": "7", "share": 0.7 }],
            },
            { "id": "7", "name": "store" },
        ],
        "links": [{ "source": "parse", "target": "7", "refused": 4000, "dropped": 1000, "droppedPerSecond": 250.0 }],
        "suggestions": [{ "operator": "7", "togetherWith": { "parse": 2 }, "text": "Grow both." }],
    }))
    .unwrap();
    let lines = detail::operator(&status, &status.operators[0])
        .into_iter()
        .chain(detail::link(&status, &status.links[0]));
    let text: String = lines.map(|line| format!("{line}\n")).collect();
    for expected in [
        "busy with    25% computing\n              5% disk\nwaits for    70% store\nrecords in",
        "• Grow both.",
        "dropped     1,000, 250 per second",
    ] {
        assert!(text.contains(expected), "{expected} is not in\n{text}");
    }
}

#[track_caller]
fn assert_shows(screen: &str, expected: &[&str]) {
    for expected in expected {
        assert!(screen.contains(expected), "{expected} is not in\n{screen}");
    }
}

#[test]
fn long_names_leave_room_for_the_figures_the_advice_and_both_ends_of_a_link() {
    let [first, second] = [1, 2].map(|step| {
        format!("com.example.pipeline.transforms.NormalizeCustomerAddress_europe_west_step_0{step}")
    });
    let sentence = format!("{second} holds {first} back. ").repeat(3) + "Add workers.";
    let status = json!({
        "run": { "name": "nightly-".repeat(10), "state": "running", "recordsPerSecond": 50.0 },
        "operators": [{ "id": first }, { "id": second }],
        "links": [{ "source": first, "target": second }],
        "verdict": { "kind": "bottleneck", "operators": [second], "text": sentence },
    });
    let mut state = watching(serde_json::from_value(status).unwrap(), &[]);
    let expected = ["50 records/s", "workers.", "step_01 → …", "step_02"];
    assert_shows(&screen(&mut state, 80, 24), &expected);
    state.press(KeyCode::Tab.into());
    state.press(KeyCode::Enter.into());
    let screen = screen(&mut state, 80, 24);
    let is_title = |line: &str| {
        line.starts_with('─') && line.contains("step_01 → ") && line.contains("step_02")
    };
    assert!(screen.lines().any(is_title), "{screen}");
}

#[test]
fn the_heading_counts_rows_read_and_idle_parts_are_one_line() {
    let idle = |id| json!({ "kind": "input-bound", "operators": [id], "text": "It keeps up." });
    let cause = json!({ "kind": "bottleneck", "operators": ["sum"], "text": "Too slow." });
    let status = json!({
        "run": { "state": "running", "elapsedSeconds": 2.0, "records": 1, "recordsPerSecond": 0.5 },
        "operators": [
            { "id": "scan", "recordsIn": 0, "recordsOut": 6000, "recordsOutPerSecond": 3000.0 },
            { "id": "sum", "name": "Map", "displayName": "Map at sum.rs:4", "recordsIn": 6000, "recordsOut": 1 },
            { "id": "reader", "recordsIn": 1 },
        ],
        "links": [{ "source": "scan", "target": "sum" }, { "source": "sum", "target": "reader" }],
        "verdict": cause,
        "verdicts": [cause, idle("a"), idle("b"), idle("c")],
    });
    let screen = screen(
        &mut watching(serde_json::from_value(status).unwrap(), &[]),
        100,
        30,
    );
    let expected = [
        "3.00k records read/s",
        "3 other parts wait for input",
        "▶ Map at sum.rs:4",
        "scan → Map at sum.rs:4",
    ];
    assert_shows(&screen, &expected);
    assert!(!screen.contains("It keeps up."), "{screen}");
}

#[test]
fn slots_named_waits_latency_and_inferred_links_show_as_what_they_are() {
    let status = json!({
        "run": { "state": "running" },
        "operators": [
            {
                "id": "fetch", "state": "running", "workers": 1, "awaiting": 0.4, "threadIds": [71, 72],
                "namedWaits": [{ "name": "postgres", "share": 0.4 }],
                "slots": { "limit": 4, "inUse": 3, "utilization": 0.75 },
                "recordTime": { "meanSeconds": 0.012, "p50Seconds": 0.01, "longestSeconds": 0.09 },
            },
            { "id": "store" },
        ],
        "links": [{ "source": "fetch", "target": "store", "inferred": true, "undirected": true, "blocked": 0.3, "starved": 0.6 }],
    });
    let mut state = watching(serde_json::from_value(status).unwrap(), &[]);
    let tables = screen(&mut state, 120, 30);
    assert_shows(
        &tables,
        &["per rec", "12.0 ms", "fetch waits for store (inferred)"],
    );
    let link = tables
        .lines()
        .find(|line| line.contains("(inferred)"))
        .unwrap();
    assert!(
        link.trim_end().ends_with("–        –"),
        "it has no channels to count: {link}"
    );

    state.press(KeyCode::Enter.into());
    let expected = [
        "40% postgres",
        "of 4 slots",
        "per record  median 10.0 ms",
        "perf record -g -t 71,72",
    ];
    assert_shows(&screen(&mut state, 160, 30), &expected);
    state.press(KeyCode::Tab.into());
    let detail = screen(&mut state, 160, 30);
    assert_shows(
        &detail,
        &["Found from which operator wakes which", "waited for    60%"],
    );
    assert!(!detail.contains("queued"), "{detail}");
}
