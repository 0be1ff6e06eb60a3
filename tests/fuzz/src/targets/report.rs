use std::sync::LazyLock;

use flowgauge_report::report;
use flowgauge_status::Status;
use flowgauge_store::Resolved;

use crate::{Target, invariants, mutate, seeds};

/// A JSON report: read, rendered in each format, compared and forecast from.
pub const REPORT: Target = Target {
    read,
    seeds: || &SEEDS,
    mutate: |input, random| Some(mutate::value(input, random)),
    repair: |_| {},
};

static REPORTS: LazyLock<Vec<Status>> = LazyLock::new(|| {
    let report = |file| Resolved::from_bytes("a seed", file).unwrap().report;
    seeds::run_files().into_iter().map(report).collect()
});

static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let json = |report| serde_json::to_vec(report).unwrap();
    REPORTS.iter().map(json).collect()
});

fn read(input: &[u8]) -> bool {
    let Ok(status) = report::read(input) else {
        return false;
    };
    invariants::survives_json(&status);
    let original = REPORTS.iter().find(|seed| seed.run.id == status.run.id);
    let text = report::decode_text(input).unwrap();
    invariants::uses(&status, original.unwrap_or(&status), text.as_bytes());
    true
}
