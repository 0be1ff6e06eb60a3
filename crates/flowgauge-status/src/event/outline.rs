//! The messages that change seldom: the topology and the run's state.

use flowgauge_proto as proto;

use super::figures::{link_ref, state};
use crate::{model::*, snapshot::Snapshot};

pub(super) fn topology(snapshot: &Snapshot) -> proto::TopologyEvent {
    let status = snapshot.status();
    proto::TopologyEvent {
        version: snapshot.graph().version,
        operators: status.operators.iter().map(operator).collect(),
        scopes: status.scopes.iter().map(scope).collect(),
        links: status
            .links
            .iter()
            .map(|link| link_ref(&link.to_ref()))
            .collect(),
    }
}

pub(super) fn run_state(run: &RunStatus) -> proto::RunStateEvent {
    proto::RunStateEvent {
        state: state(run.state),
        name: run.name.to_string(),
        labels: run.labels.clone(),
        started_unix_seconds: run.started_unix_seconds,
        interval_seconds: run.interval_seconds,
        error: run.error.clone(),
    }
}

fn operator(from: &OperatorStatus) -> proto::OperatorNode {
    proto::OperatorNode {
        id: from.id.to_string(),
        name: from.name.to_string(),
        kind: from.kind.to_string(),
        parallelizable: from.parallelizable != Some(false),
        scope: from.scope.as_deref().map(str::to_owned),
        location: from
            .location
            .as_ref()
            .map(|location| proto::SourceLocation {
                file: location.file.to_string(),
                line: location.line.unwrap_or_default(),
                column: location.column.unwrap_or_default(),
            }),
        scope_self: from.scope_self,
    }
}

fn scope(from: &ScopeStatus) -> proto::ScopeNode {
    proto::ScopeNode {
        id: from.id.to_string(),
        name: from.name.to_string(),
        parent: from.parent.as_deref().map(str::to_owned),
    }
}
