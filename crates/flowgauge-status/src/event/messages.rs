//! Which parts of a status go into which event. The parts are copied as `model` declares.

use flowgauge_proto::{self as proto, event::Kind};

use super::EventKind;
use crate::{model::*, snapshot::Snapshot};

/// The content of one of the events that every snapshot has.
pub(super) fn content(snapshot: &Snapshot, kind: EventKind) -> Kind {
    // Every field is named, so that a new field does not compile until it has a place in an event.
    let Status {
        schema_version: _,
        run,
        operators,
        links,
        scopes,
        lines,
        verdict,
        verdicts,
        hints,
        suggestions,
        slowest_path,
        phases,
        cpu,
        machines,
        warnings,
    } = snapshot.status();
    // `id` and `elapsed_seconds` are in the envelope of every event.
    let RunStatus {
        id: _,
        elapsed_seconds: _,
        name,
        state,
        window_seconds,
        interval_seconds,
        started_unix_seconds,
        labels,
        error,
        records,
        records_per_second,
        latency,
        hot_threshold,
        skew_ratio,
    } = run;
    match kind {
        EventKind::Topology => Kind::Topology(proto::TopologyEvent {
            version: snapshot.graph().version,
            operators: operators.iter().map(operator_node).collect(),
            scopes: scopes.iter().map(scope_node).collect(),
            links: links.iter().map(|link| link.to_ref().to_proto()).collect(),
        }),
        EventKind::OperatorStatistics => Kind::OperatorStatistics(proto::OperatorStatisticsEvent {
            operators: operators.to_proto(),
            scopes: scopes.to_proto(),
            window_seconds: window_seconds.unwrap_or_default(),
            records: *records,
            records_per_second: *records_per_second,
            latency: latency.to_proto(),
            cpu: cpu.to_proto(),
            machines: machines.to_proto(),
            warnings: warnings.clone(),
            hot_threshold: hot_threshold.unwrap_or_default(),
            skew_ratio: *skew_ratio,
            lines: lines.to_proto(),
        }),
        // Once the run has ended nothing is under pressure, and the rows are only a summary.
        EventKind::FlowControl if state.has_ended() => Kind::FlowControl(proto::FlowControlEvent {
            links: Vec::new(),
            summary: links.to_proto(),
        }),
        EventKind::FlowControl => Kind::FlowControl(proto::FlowControlEvent {
            links: links.to_proto(),
            summary: Vec::new(),
        }),
        EventKind::Diagnosis => Kind::Diagnosis(proto::DiagnosisEvent {
            verdict: verdict.to_proto(),
            verdicts: verdicts.to_proto(),
            hints: hints.to_proto(),
            suggestions: suggestions.to_proto(),
            slowest_path: slowest_path.to_proto(),
            phases: phases.to_proto(),
        }),
        _ => Kind::RunState(proto::RunStateEvent {
            state: state.to_proto(),
            name: name.to_proto(),
            labels: labels.clone(),
            started_unix_seconds: *started_unix_seconds,
            interval_seconds: *interval_seconds,
            error: error.clone(),
        }),
    }
}

/// The fields of an operator that never change, which its statistics leave out.
fn operator_node(from: &OperatorStatus) -> proto::OperatorNode {
    proto::OperatorNode {
        id: from.id.to_proto(),
        name: from.name.to_proto(),
        kind: from.kind.to_proto(),
        parallelizable: from.parallelizable != Some(false),
        scope: from.scope.to_proto(),
        location: from
            .location
            .as_ref()
            .map(|location| proto::SourceLocation {
                file: location.file.to_proto(),
                line: location.line.unwrap_or_default(),
                column: location.column.unwrap_or_default(),
            }),
        scope_self: from.scope_self,
    }
}

fn scope_node(from: &ScopeStatus) -> proto::ScopeNode {
    proto::ScopeNode {
        id: from.id.to_proto(),
        name: from.name.to_proto(),
        parent: from.parent.to_proto(),
    }
}
