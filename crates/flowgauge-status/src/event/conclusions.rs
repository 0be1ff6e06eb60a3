//! From the conclusions of a status to their message.

use flowgauge_proto::{self as proto, parameter::Value};

use super::figures::link_ref;
use crate::model::*;

pub(super) fn diagnosis(status: &Status) -> proto::DiagnosisEvent {
    proto::DiagnosisEvent {
        verdict: Some(verdict(&status.verdict)),
        verdicts: status.verdicts.iter().map(verdict).collect(),
        hints: status.hints.iter().map(hint).collect(),
        suggestions: status.suggestions.iter().map(suggestion).collect(),
        phases: status.phases.iter().map(phase).collect(),
    }
}

fn ids(names: &[Name]) -> Vec<String> {
    names.iter().map(ToString::to_string).collect()
}

fn verdict(from: &Verdict) -> proto::Verdict {
    proto::Verdict {
        kind: from.kind.to_string(),
        operators: ids(&from.operators),
        links: from.links.iter().map(link_ref).collect(),
        text: from.text.clone(),
        evidence: from.evidence.iter().map(evidence).collect(),
        victims: ids(&from.victims),
        cycle: from.cycle.iter().map(wait).collect(),
    }
}

fn evidence(from: &Evidence) -> proto::Evidence {
    proto::Evidence {
        figure: from.figure.clone(),
        operator: from.operator.as_deref().map(str::to_owned),
        link: from.link.as_ref().map(link_ref),
        value: from.value,
        text: from.text.clone(),
    }
}

fn wait(from: &Wait) -> proto::Wait {
    proto::Wait {
        operator: from.operator.to_string(),
        waits_for: from.waits_for.to_string(),
        blocked: from.blocked,
        link: Some(link_ref(&from.link)),
    }
}

fn hint(from: &Hint) -> proto::Hint {
    let parameters = from.parameters.iter().map(|(name, parameter)| {
        let value = match parameter {
            Parameter::Number(number) => Value::Number(*number),
            Parameter::Text(text) => Value::Text(text.to_string()),
        };
        (name.clone(), proto::Parameter { value: Some(value) })
    });
    proto::Hint {
        rule: from.rule.to_string(),
        operator: from.operator.to_string(),
        link: from.link.as_ref().map(link_ref),
        text: from.text.clone(),
        parameters: parameters.collect(),
        gain: from.gain,
    }
}

fn suggestion(from: &Suggestion) -> proto::Suggestion {
    let others = from.together_with.iter();
    proto::Suggestion {
        id: from.id.clone(),
        kind: from.kind.to_string(),
        operator: from.operator.to_string(),
        workers: from.workers,
        together_with: others
            .map(|(id, workers)| (id.to_string(), *workers))
            .collect(),
        speedup: from.speedup,
        link: from.link.as_ref().map(link_ref),
        text: from.text.clone(),
    }
}

fn phase(from: &Phase) -> proto::Phase {
    proto::Phase {
        start_seconds: from.start_seconds,
        end_seconds: from.end_seconds,
        kind: from.kind.to_string(),
        operators: ids(&from.operators),
        links: from.links.iter().map(link_ref).collect(),
    }
}
