//! ENGINE_ADVICE: the engine knows why an operator is costly.

use super::{Context, LocatedHint, keep_best};
use crate::{model::Rule, words::percent};

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    let advised = context
        .status
        .operators_by_id()
        .filter_map(|(id, operator)| {
            let (advice, share) = (operator.advice.as_ref()?, context.share_of_work(id));
            // How much of that work the advice would spare is not known.
            Some((share / 2.0, (id, advice, share)))
        });
    keep_best(advised, |(id, advice, share)| {
        let text = format!(
            "{} has done {} of the work. {advice}",
            context.label(id),
            percent(share)
        );
        let hint = context.hint(Rule::EngineAdvice, id, text);
        hint.number("shareOfWork", share)
            .word("advice", advice.clone())
    })
}
