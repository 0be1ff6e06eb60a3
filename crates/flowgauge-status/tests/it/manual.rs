//! The manual explains every verdict kind and every hint rule.

use flowgauge_status::{Rule, VerdictKind};

#[track_caller]
fn assert_has_row(page: &str, spelling: &str) {
    let path = format!("{}/../../docs/{page}", env!("CARGO_MANIFEST_DIR"));
    let (text, start) = (
        std::fs::read_to_string(path).unwrap(),
        format!("| `{spelling}`"),
    );
    let has_row = text.lines().any(|line| line.starts_with(&start));
    assert!(
        has_row,
        "no table of docs/{page} has a row for `{spelling}`"
    );
}

#[test]
fn every_verdict_kind_has_a_row() {
    for kind in VerdictKind::ALL {
        assert_has_row("status.md", kind.as_str());
    }
}

#[test]
fn every_hint_rule_has_a_row() {
    for rule in Rule::ALL.iter().filter(|&&rule| rule != Rule::Other) {
        assert_has_row("hints.md", rule.as_str());
    }
}
