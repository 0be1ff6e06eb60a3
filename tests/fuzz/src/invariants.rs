//! What must hold of every status, and of all that is made from one.

use std::{collections::HashSet, sync::Arc};

use flowgauge_report::compare::compare;
use flowgauge_report::report;
use flowgauge_report::report::Format;
use flowgauge_status::{Change, Feed, Snapshot, Status, fewest_workers, forecast};

/// Checks the figures that a fold has given, and the events and the detail that go with them.
pub(crate) fn snapshot(snapshot: &Arc<Snapshot>) {
    let status = snapshot.status();
    folded(status);
    for event in Feed::new().advance(snapshot) {
        assert!(!event.protobuf().is_empty());
    }
    for operator in status.operators.iter().take(8) {
        for row in snapshot.workers(&operator.id).expect("it has the operator") {
            sum_to_one([
                row.busy,
                row.starved,
                row.blocked,
                row.awaiting,
                row.runnable,
                row.paused,
            ]);
        }
    }
    for link in status.links.iter().take(8) {
        for row in snapshot.channels(&link.to_ref()).expect("it has the link") {
            are_shares([row.blocked, row.starved, row.utilization]);
        }
    }
}

/// Checks a status that a fold has given, which is more than an edited report need fulfil.
pub(crate) fn folded(status: &Status) {
    for row in &status.operators {
        sum_to_one([
            row.busy,
            row.starved,
            row.blocked,
            row.awaiting,
            row.runnable,
            row.paused,
        ]);
    }
    let ids: HashSet<_> = status.operators.iter().map(|row| &row.id).collect();
    let named = status.verdicts.iter().flat_map(|one| &one.operators);
    let named = named.chain(status.hints.iter().map(|hint| &hint.operator));
    for id in named.chain(status.suggestions.iter().map(|one| &one.operator)) {
        assert!(ids.contains(id), "{id:?} is named and is no operator");
    }
    survives_json(status);
}

/// JSON has no NaN and no infinity, and reading checks the range of every figure.
pub(crate) fn survives_json(status: &Status) {
    let json = serde_json::to_vec(status).unwrap();
    let read = report::read(&json)
        .unwrap_or_else(|error| panic!("{error}: {}", String::from_utf8_lossy(&json)));
    assert_eq!(&read, status);
}

/// Renders, compares and forecasts. `input` is what both statuses were read from.
pub(crate) fn uses(status: &Status, other: &Status, input: &[u8]) {
    let texts = [Format::Markdown, Format::Text, Format::Folded, Format::Dot];
    for format in texts {
        is_fit_to_show(&format.render(status), input);
    }
    let html = Format::Html.render(status);
    assert!(!html.contains("<script"), "{html}");
    has_only_numbers(&html, input);

    for (before, after) in [(status, other), (other, status)] {
        let comparison = compare(before, after);
        is_fit_to_show(&comparison.document().to_text(), input);
        for regression in comparison.regressions(0.1) {
            has_only_numbers(&regression.text, input);
        }
    }
    let regressions = compare(status, status).regressions(0.0);
    assert!(regressions.is_empty(), "against itself: {regressions:?}");

    let changes = status.operators.iter().take(3).flat_map(|row| {
        let workers = |count| Change::default().workers(row.id.clone(), count);
        [
            workers(4),
            workers(u32::MAX),
            workers(1).faster(row.id.clone(), 2.0),
        ]
    });
    let forecasts = changes.map(|change| forecast(status, &change));
    for answer in forecasts.chain([fewest_workers(status, 100.0)]) {
        let text = answer.map(|answer| {
            for figure in answer
                .records_per_second
                .into_iter()
                .chain([answer.speedup])
            {
                assert!(figure.is_finite() && figure >= 0.0, "{answer:?}");
            }
            answer.text
        });
        has_only_numbers(&text.unwrap_or_else(|error| error.to_string()), input);
    }
}

fn are_shares(shares: impl IntoIterator<Item = Option<f64>>) {
    for share in shares.into_iter().flatten() {
        assert!((0.0..=1.0).contains(&share), "{share} is no share");
    }
}

fn sum_to_one(shares: [Option<f64>; 6]) {
    are_shares(shares);
    match shares.into_iter().sum::<Option<f64>>() {
        Some(sum) => assert!((sum - 1.0).abs() < 1e-9, "{shares:?}"),
        None => assert_eq!(shares, [None; 6]),
    }
}

fn is_fit_to_show(text: &str, input: &[u8]) {
    let steers = |character: char| character.is_control() && character != '\n';
    assert!(!text.contains(steers), "{text:?}");
    has_only_numbers(text, input);
}

/// These words may show only if they are in a name.
fn has_only_numbers(text: &str, input: &[u8]) {
    let rest = text.replace("inferred", "");
    for word in ["NaN", "inf"] {
        let is_name = || String::from_utf8_lossy(input).contains(word);
        assert!(!rest.contains(word) || is_name(), "{text}");
    }
}
