//! BACKLOG_GROWING: an unbounded queue keeps growing.

use super::{Context, LocatedHint, keep_best};
use crate::{
    analysis::demand::kept_share,
    model::{LinkId, Rule},
    words::{amount, grouped},
};

pub(super) fn find(context: &Context<'_>) -> Vec<LocatedHint> {
    // One burst fills a queue too. A backlog that keeps growing does so in each half of the window.
    let keeps_growing =
        |link: LinkId| context.measures.links[link].grew_in_both_halves != Some(false);
    let unbounded = context
        .status
        .links_by_id()
        .filter(|(_, link)| link.unbounded && context.is_old_enough());
    let growing = unbounded.filter_map(|(position, link)| {
        let kept = Some(kept_share(context.status, link))
            .filter(|kept| *kept > 0.0 && *kept >= context.settings.backlog_share)?;
        let is_enough = link.records.max(link.messages)? >= context.settings.hint_records;
        (is_enough && keeps_growing(position)).then_some((kept, position))
    });
    keep_best(growing, |position| {
        let (link, ends) = (
            &context.status.links[position],
            context.network.links[position],
        );
        let (growth, queued, unit) = (
            link.backlog_growth_per_second.unwrap_or_default(),
            link.queued.unwrap_or_default(),
            link.unit.unwrap_or(crate::model::Unit::Messages),
        );
        let (source, target) = (context.label(ends.source), context.label(ends.target));
        let text = format!(
            "The queue from {source} to {target} grows by {} {unit} a second and holds {}. It has no limit, so memory can run out: bound it, or speed up {target}.",
            amount(growth),
            grouped(queued),
        );
        let located = context
            .link_hint(Rule::BacklogGrowing, position, text)
            .number("growthPerSecond", growth);
        located
            .number("queued", queued as f64)
            .word("unit", unit.as_str())
    })
}
