//! A status in the JSON of Texera's workflow websocket.

use std::collections::BTreeMap;

use axum::extract::ws::Utf8Bytes;
use flowgauge_proto::RunInfo;
use flowgauge_status::{LinkStatus, OperatorStatus, PortStatus, Snapshot, State, Status, Unit};
use serde::Serialize;

pub(crate) const HEARTBEAT_RESPONSE: &str = r#"{"type":"HeartBeatResponse"}"#;

/// How many failed operators an error event names.
const MOST_ERRORS: usize = 16;

/// Whether a run may be shown in a tab whose address has this `wid` and `cuid`.
///
/// A run names its Texera workflow by the label `wid`, or else by having the number as its name. A run
/// that names none is shown in every tab.
pub(crate) fn belongs_to(run: &RunInfo, wid: Option<&str>, cuid: Option<&str>) -> bool {
    let label = |key| run.labels.get(key).map(String::as_str);
    let number = Some(run.name.as_str()).filter(|name| name.parse::<u64>().is_ok());
    [(label("wid").or(number), wid), (label("cuid"), cuid)]
        .into_iter()
        .all(|(own, asked)| own.zip(asked).is_none_or(|(own, asked)| own == asked))
}

/// The two events of every update.
pub(crate) struct Frames {
    pub(crate) statistics: Utf8Bytes,
    pub(crate) flow_control: Utf8Bytes,
}

impl Frames {
    pub(crate) fn of(snapshot: &Snapshot) -> Self {
        let status = snapshot.status();
        let mut linked = vec![Linked::default(); snapshot.graph().operators.len()];
        for link in &snapshot.graph().links {
            linked[link.source.index()].outputs = true;
            linked[link.target.index()].inputs = true;
        }
        let operator_statistics = (status.operators.iter().zip(linked))
            .map(|(operator, linked)| (&*operator.id, Statistics::of(operator, linked)))
            .collect();
        // An empty list is what makes Texera clear its overlay.
        let links = if snapshot.has_ended() {
            &[][..]
        } else {
            &status.links
        };
        Self {
            statistics: Event::Statistics {
                operator_statistics,
            }
            .encode(),
            flow_control: Event::FlowControl {
                links: links.iter().map(Link::of).collect(),
            }
            .encode(),
        }
    }
}

/// The events that tell of a run's new state.
///
/// Texera's run clock starts and stops with the duration. It ignores the state `Failed`, and goes by the
/// error that follows.
pub(crate) fn change_of_state(status: &Status) -> Vec<Utf8Bytes> {
    let run = &status.run;
    let duration = Event::Duration {
        duration: (run.elapsed_seconds * 1e3).round() as u64,
        is_running: !run.state.has_ended(),
    };
    let mut events = vec![duration.encode(), state_event(run.state)];
    if matches!(run.state, State::Failed | State::Interrupted) {
        let fatal_errors = FatalError::of(status);
        events.push(Event::Error { fatal_errors }.encode());
    }
    events
}

pub(crate) fn state_event(run: State) -> Utf8Bytes {
    let state = match run {
        State::Ready => "Initializing",
        State::Running => "Running",
        State::Paused => "Paused",
        State::Completed => "Completed",
        State::Failed | State::Interrupted => "Failed",
        State::Killed => "Killed",
        _ => "Uninitialized",
    };
    Event::State { state }.encode()
}

#[derive(Serialize)]
#[serde(tag = "type", rename_all_fields = "camelCase")]
enum Event<'a> {
    #[serde(rename = "WorkflowStateEvent")]
    State { state: &'static str },
    #[serde(rename = "OperatorStatisticsUpdateEvent")]
    Statistics {
        operator_statistics: BTreeMap<&'a str, Statistics>,
    },
    #[serde(rename = "FlowControlStatusUpdateEvent")]
    FlowControl { links: Vec<Link<'a>> },
    /// The duration is in milliseconds.
    #[serde(rename = "ExecutionDurationUpdateEvent")]
    Duration { duration: u64, is_running: bool },
    #[serde(rename = "WorkflowErrorEvent")]
    Error { fatal_errors: Vec<FatalError<'a>> },
}

impl Event<'_> {
    /// Only a map with keys that are neither text nor numbers could fail, and there is none.
    fn encode(&self) -> Utf8Bytes {
        serde_json::to_string(self).unwrap_or_default().into()
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct FatalError<'a> {
    r#type: ErrorType,
    timestamp: Timestamp,
    message: &'a str,
    details: &'a str,
    operator_id: &'a str,
    worker_id: &'a str,
}

#[derive(Serialize)]
struct ErrorType {
    name: &'static str,
}

#[derive(Serialize)]
struct Timestamp {
    seconds: u64,
    nanos: u32,
}

impl<'a> FatalError<'a> {
    /// One for each operator that failed, or else one for the run.
    fn of(status: &'a Status) -> Vec<Self> {
        let run = &status.run;
        let details = run.error.as_deref().unwrap_or(match run.state {
            State::Interrupted => "The run's process stopped reporting before the run had ended.",
            _ => "The run has failed, and its engine gave no cause.",
        });
        let ended = run.started_unix_seconds.unwrap_or_default() + run.elapsed_seconds;
        let error = |operator_id| Self {
            r#type: ErrorType {
                name: "EXECUTION_FAILURE",
            },
            timestamp: Timestamp {
                seconds: ended as u64,
                nanos: (ended.fract() * 1e9) as u32,
            },
            message: details.lines().next().unwrap_or_default(),
            details,
            operator_id,
            worker_id: "",
        };
        let failed = status
            .operators
            .iter()
            .filter(|row| row.state == State::Failed);
        let mut errors: Vec<_> = failed.take(MOST_ERRORS).map(|row| error(&row.id)).collect();
        if errors.is_empty() {
            // Texera looks for these words.
            errors.push(error("unknown operator"));
        }
        errors
    }
}

/// On which sides an operator has links.
#[derive(Clone, Copy, Default)]
struct Linked {
    inputs: bool,
    outputs: bool,
}

/// Texera expects numbers, so where there is nothing to count, as at a source's input, this has 0.
/// Only what did happen and was not measured is null.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Statistics {
    operator_state: &'static str,
    aggregated_input_row_count: Option<u64>,
    aggregated_input_size: Option<u64>,
    input_port_metrics: BTreeMap<u32, u64>,
    aggregated_output_row_count: Option<u64>,
    aggregated_output_size: Option<u64>,
    output_port_metrics: BTreeMap<u32, u64>,
    num_workers: u32,
    aggregated_data_processing_time: Option<u64>,
    aggregated_control_processing_time: Option<u64>,
    aggregated_idle_time: Option<u64>,
}

impl Statistics {
    fn of(operator: &OperatorStatus, linked: Linked) -> Self {
        let or_zero_if = |count: Option<u64>, nothing: bool| count.or(nothing.then_some(0));
        let rows_in = or_zero_if(operator.records_in, !linked.inputs);
        let rows_out = or_zero_if(operator.records_out, !linked.outputs);
        let nanos = |seconds: Option<f64>| {
            let nanos = seconds.map(|seconds| (seconds * 1e9).round() as u64);
            or_zero_if(nanos, operator.state == State::Ready)
        };
        let by_port = |ports: &[PortStatus]| {
            ports
                .iter()
                .filter_map(|port| Some((port.port, port.records?)))
                .collect()
        };
        Self {
            operator_state: match operator.state {
                State::Ready => "Ready",
                State::Running => "Running",
                State::Paused => "Paused",
                State::Completed => "Completed",
                // Texera has no state for an interrupted operator. This state is the most neutral.
                _ => "Uninitialized",
            },
            aggregated_input_row_count: rows_in,
            aggregated_input_size: or_zero_if(operator.bytes_in, rows_in == Some(0)),
            input_port_metrics: by_port(&operator.inputs),
            aggregated_output_row_count: rows_out,
            aggregated_output_size: or_zero_if(operator.bytes_out, rows_out == Some(0)),
            output_port_metrics: by_port(&operator.outputs),
            num_workers: operator.workers,
            aggregated_data_processing_time: nanos(operator.data_seconds),
            aggregated_control_processing_time: nanos(operator.control_seconds),
            aggregated_idle_time: nanos(operator.idle_seconds),
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Link<'a> {
    source_operator_id: &'a str,
    target_operator_id: &'a str,
    target_port_id: String,
    overloaded: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    queued_credit_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    available_credit_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_credit_bytes: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    utilization: Option<f64>,
}

impl<'a> Link<'a> {
    fn of(link: &'a LinkStatus) -> Self {
        let in_bytes = |credit: Option<u64>| credit.filter(|_| link.unit == Some(Unit::Bytes));
        Self {
            source_operator_id: &link.source,
            target_operator_id: &link.target,
            target_port_id: link.port.to_string(),
            overloaded: link.overloaded,
            queued_credit_bytes: in_bytes(link.queued),
            available_credit_bytes: in_bytes(link.available),
            max_credit_bytes: in_bytes(link.maximum),
            utilization: link.utilization,
        }
    }
}
