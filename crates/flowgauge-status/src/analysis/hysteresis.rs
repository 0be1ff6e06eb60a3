//! What keeps a verdict from flickering: what was named lately stays until something clearly replaces it.
//!
//! So a resource that was named still ties under a wider margin. And while nothing is used up, as in a
//! window that holds both an old limit and a new one, the last clear verdict stands for that window.
//! Only verdicts that needed neither allowance are remembered, so a verdict depends on the last few
//! seconds alone.

use std::collections::HashMap;

use super::{
    resources::{Constraint, Model, RecentlyNamed},
    thresholds::HYSTERESIS_NANOS,
};
use crate::model::{LinkId, OperatorId, PartId, Renumbering};

/// Each value has the time at which it was found.
#[derive(Debug, Default)]
pub(super) struct RecentVerdicts {
    operators: HashMap<OperatorId, u64>,
    links: HashMap<LinkId, u64>,
    /// The last clear limit of each part, by the part's first operator.
    clear: HashMap<OperatorId, (Constraint, u64)>,
}

impl RecentVerdicts {
    pub(super) fn forget_before(&mut self, now: u64, window_nanos: f64) {
        self.operators.retain(|_, at| now - *at < HYSTERESIS_NANOS);
        self.links.retain(|_, at| now - *at < HYSTERESIS_NANOS);
        let window = (window_nanos as u64).min(HYSTERESIS_NANOS);
        self.clear.retain(|_, (_, at)| now - *at < window);
    }

    pub(super) fn renumber(&mut self, renumbering: &Renumbering) {
        let (operators, links) = (self.operators.iter(), self.links.iter());
        *self = Self {
            operators: operators
                .filter_map(|(&id, &at)| Some((renumbering.operator(id)?, at)))
                .collect(),
            links: links
                .filter_map(|(&id, &at)| Some((renumbering.link(id)?, at)))
                .collect(),
            clear: HashMap::new(),
        };
    }

    /// What limits `part`, whose first operator is `first`.
    pub(super) fn limit(
        &mut self,
        model: &mut Model<'_>,
        part: PartId,
        first: OperatorId,
        now: u64,
    ) -> Option<Constraint> {
        let strict = model.limit(part, &());
        match &strict {
            Some(limit) if !limit.is_inferred => _ = self.clear.insert(first, (limit.clone(), now)),
            _ => {
                if let Some((last, _)) = self.clear.get(&first) {
                    return Some(Constraint {
                        is_outdated: true,
                        // The list of machines may have changed since.
                        machine: None,
                        ..last.clone()
                    });
                }
            }
        }
        let limit = match model.has_close_call(part) {
            true => model.limit(part, self),
            false => strict.clone(),
        };
        if let Some(strict) = strict.filter(|limit| !limit.is_input()) {
            self.operators
                .extend(strict.operators.iter().map(|&id| (id, now)));
            self.links.extend(strict.links.iter().map(|&id| (id, now)));
        }
        limit
    }
}

impl RecentlyNamed for RecentVerdicts {
    fn has_operator(&self, operator: OperatorId) -> bool {
        self.operators.contains_key(&operator)
    }

    fn has_link(&self, link: LinkId) -> bool {
        self.links.contains_key(&link)
    }
}
