//! One moment of a run, in the form that page/data/frame.js reads.
//!
//! The status of 5,000 operators is megabytes of JSON, which no browser parses between two paints.
//! So a frame is a short JSON head, and then the figures that the graph and the tables show as
//! columns of little-endian `f32`, with NaN for unknown. Its size does not depend on the number of
//! workers. Exact counts come in the head, for what is selected.
//!
//! | Bytes | Content |
//! |---|---|
//! | 4 | The length of the head, a multiple of 4 |
//! | … | The head |
//! | 4 × (operators + scopes), per column | [`ITEM_COLUMNS`] |
//! | 4 × links, per column | [`LINK_COLUMNS`] |
//! | 16 × operators | Each worker's busy share in percent, and 255 for no worker |

use flowgauge_status::{
    Hint, LinkStatus, OperatorStatus, OtherParts, ScopeStatus, Snapshot, State, Status, Throughput,
    Verdict,
};
use serde_json::{Value, json};

use super::{forecast::with_gain, heat, view::Selection};

const BARS_PER_OPERATOR: usize = 16;
const NO_BAR: u8 = 255;
/// The most hints, suggestions, verdicts, victims, pieces of evidence, lines and channels in a head.
const MAX_LISTED: usize = 20;
const MAX_WORKERS: usize = 64;
const MAX_NAMES_IN_PHASE: usize = 4;

/// The states, in the order of `STATES` in page/lib/words.js. Any other is 0 there: unknown.
const STATES: [State; 8] = [
    State::Unknown,
    State::Ready,
    State::Running,
    State::Paused,
    State::Completed,
    State::Failed,
    State::Killed,
    State::Interrupted,
];

type Figure<Row> = fn(&Row) -> Option<f64>;

#[rustfmt::skip]
const ITEM_COLUMNS: &[(&str, Figure<OperatorStatus>, Figure<ScopeStatus>)] = &[
    ("state", |row| state(row.state), |row| state(row.state)),
    ("workers", |row| Some(row.workers.into()), |_| None),
    ("slots", |row| Some(row.slots.as_ref()?.limit.into()), |_| None),
    ("slotUtilization", |row| row.slots.as_ref()?.utilization, |_| None),
    ("busy", |row| row.busy, |_| None),
    ("blocked", |row| row.blocked, |_| None),
    ("starved", |row| row.starved, |_| None),
    ("awaiting", |row| row.awaiting, |_| None),
    ("runnable", |row| row.runnable, |_| None),
    ("paused", |row| row.paused, |_| None),
    ("busiestWorker", |row| row.busiest_worker, |row| row.busiest_worker),
    ("recordsInPerSecond", |row| row.records_in_per_second, |_| None),
    ("recordsOutPerSecond", |row| row.records_out_per_second, |_| None),
    ("recordsIn", |row| count(row.records_in), |row| count(row.records_in)),
    ("recordsOut", |row| count(row.records_out), |row| count(row.records_out)),
    ("selfSeconds", |row| row.busy_seconds, |row| row.self_seconds),
    ("inclusiveSeconds", |row| row.busy_seconds, |row| row.inclusive_seconds),
    ("recordSeconds", |row| row.record_time.as_ref()?.mean_seconds, |_| None),
    ("runtime", |row| row.heat.runtime, |row| row.heat.runtime),
    ("throughput", |row| row.heat.throughput, |row| row.heat.throughput),
    ("imbalance", |row| row.heat.imbalance, |row| row.heat.imbalance),
];

const LINK_COLUMNS: &[(&str, Figure<LinkStatus>)] = &[
    ("pressure", |row| row.pressure),
    ("blocked", |row| row.blocked),
    ("overloaded", |row| Some((overload(row) as u8).into())),
    ("utilization", |row| row.utilization),
    ("recordsPerSecond", |row| row.records_per_second),
    ("refusedPerSecond", |row| row.refused_per_second),
    ("droppedPerSecond", |row| row.dropped_per_second),
    ("queueWaitSeconds", |row| {
        row.queue_wait.as_ref()?.mean_seconds
    }),
];

/// How a link is labelled. page/layers/flow.js has the same numbers.
enum Overload {
    None = 0,
    /// Waiting senders explain the pressure, so the label gives the share of time that they wait.
    Blocked = 1,
    /// The engine has flagged the link, and its senders are seen to wait little or not at all.
    Flagged = 2,
    /// Senders give up on messages.
    Dropping = 3,
    /// Sends fail, and their senders try again.
    Refusing = 4,
}

fn overload(link: &LinkStatus) -> Overload {
    match link.blocked.zip(link.pressure) {
        _ if !link.overloaded => Overload::None,
        _ if link.dropped_per_second > Some(0.0) => Overload::Dropping,
        Some((blocked, pressure)) if blocked >= pressure / 2.0 => Overload::Blocked,
        _ if link.refused_per_second > Some(0.0) => Overload::Refusing,
        _ => Overload::Flagged,
    }
}

fn state(state: State) -> Option<f64> {
    let number = STATES.iter().position(|known| *known == state);
    Some(number.unwrap_or(0) as f64)
}

fn count(count: Option<u64>) -> Option<f64> {
    count.map(|count| count as f64)
}

/// `latest` is where the run has got to, which differs from `shown` in a replay.
pub(super) fn encode(shown: &Snapshot, latest: &Status, selection: Option<&Selection>) -> Vec<u8> {
    let status = shown.status();
    let mut head = head(shown, latest, selection).to_string().into_bytes();
    head.resize(head.len().next_multiple_of(4), b' ');
    let mut frame = (head.len() as u32).to_le_bytes().to_vec();
    frame.append(&mut head);

    let mut put = |figure: Option<f64>| {
        frame.extend_from_slice(&figure.map_or(f32::NAN, |value| value as f32).to_le_bytes());
    };
    let is_replay = status.run.elapsed_seconds < latest.run.elapsed_seconds
        || status.run.state != latest.run.state;
    for (name, of_operator, of_scope) in ITEM_COLUMNS {
        if is_replay && let Some(scores) = heat::of_moment(name, status, shown.graph()) {
            scores.into_iter().for_each(&mut put);
            continue;
        }
        status.operators.iter().map(of_operator).for_each(&mut put);
        status.scopes.iter().map(of_scope).for_each(&mut put);
    }
    for (_, of_link) in LINK_COLUMNS {
        status.links.iter().map(of_link).for_each(&mut put);
    }
    for operator in &status.operators {
        let mut bars = [NO_BAR; BARS_PER_OPERATOR];
        for (bar, busy) in bars.iter_mut().zip(&operator.worker_busy) {
            *bar = (busy * 100.0).round() as u8;
        }
        frame.extend_from_slice(&bars);
    }
    frame
}

fn head(shown: &Snapshot, latest: &Status, selection: Option<&Selection>) -> Value {
    let status = shown.status();
    let phases = latest.phases.iter().map(|phase| {
        json!({
            "startSeconds": phase.start_seconds,
            "endSeconds": phase.end_seconds,
            "kind": phase.kind,
            "operators": first(&phase.operators, MAX_NAMES_IN_PHASE),
            "links": first(&phase.links, MAX_NAMES_IN_PHASE),
            "more": phase.operators.len().max(phase.links.len()) > MAX_NAMES_IN_PHASE,
        })
    });
    let suggestions = (first(&status.suggestions, MAX_LISTED).iter())
        .map(|suggestion| with_gain(json!(suggestion), suggestion.speedup));
    let others = OtherParts::of(status);
    let verdicts =
        |all: &[&Verdict]| Value::from_iter(first(all, MAX_LISTED).iter().copied().map(verdict));
    json!({
        "run": status.run,
        "latest": {
            "state": latest.run.state,
            "elapsedSeconds": latest.run.elapsed_seconds,
            "phases": phases.collect::<Value>(),
        },
        "verdict": verdict(&status.verdict),
        "throughput": Throughput::of(status),
        "otherVerdicts": verdicts(&others.listed),
        "idleParts": others.summary().map(|text| json!({ "text": text, "verdicts": verdicts(&others.folded) })),
        "hints": first(&status.hints, MAX_LISTED),
        "hintCount": status.hints.len(),
        "suggestions": suggestions.collect::<Value>(),
        "lines": first(&status.lines, MAX_LISTED),
        "slowestPath": status.slowest_path,
        "warnings": status.warnings,
        "cpu": status.cpu,
        "detail": selection.and_then(|selection| detail(shown, selection)),
        "items": {
            "names": ITEM_COLUMNS.iter().map(|column| column.0).collect::<Value>(),
            "rows": status.operators.len() + status.scopes.len(),
        },
        "links": {
            "names": LINK_COLUMNS.iter().map(|column| column.0).collect::<Value>(),
            "rows": status.links.len(),
        },
    })
}

fn first<T>(items: &[T], most: usize) -> &[T] {
    &items[..items.len().min(most)]
}

fn verdict(verdict: &Verdict) -> Value {
    json!({
        "kind": verdict.kind,
        "operators": verdict.operators,
        "links": verdict.links,
        "text": verdict.text,
        "evidence": first(&verdict.evidence, MAX_LISTED),
        "cycle": verdict.cycle,
        "victims": first(&verdict.victims, MAX_LISTED),
    })
}

fn detail(shown: &Snapshot, selection: &Selection) -> Option<Value> {
    let status = shown.status();
    let hints = |about: &dyn Fn(&Hint) -> bool| -> Vec<&Hint> {
        let hints = status.hints.iter().filter(|hint| about(hint));
        hints.take(MAX_LISTED).collect()
    };
    match selection {
        Selection::Operator(id) => {
            let mut workers = shown.workers(id)?;
            if workers.len() > MAX_WORKERS {
                workers.sort_by(|a, b| b.busy.unwrap_or(-1.0).total_cmp(&a.busy.unwrap_or(-1.0)));
            }
            Some(json!({
                "operator": status.operator(id)?,
                "workers": first(&workers, MAX_WORKERS),
                "hints": hints(&|hint| *hint.operator == **id),
            }))
        }
        Selection::Link(link) => Some(json!({
            "link": status.link(&link.source, &link.target, link.port)?,
            "channels": first(&shown.channels(link)?, MAX_LISTED),
            "hints": hints(&|hint| hint.link.as_ref() == Some(link)),
        })),
        Selection::Scope(_) => None,
    }
}
