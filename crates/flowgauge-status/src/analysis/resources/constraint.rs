//! From the resources that are used up to the operators and links to name.

use std::collections::BTreeMap;

use super::{
    Model, Supply,
    list::{Kind, Resource, Resources},
};
use crate::{
    analysis::thresholds::*,
    model::{LinkId, OperatorId},
};

/// What limits the flow of a part, now or under a plan.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Constraint {
    /// Of the resources that tie, the kind that is hardest to enlarge.
    pub(crate) kind: Kind,
    /// The kind that says most about the operators. For example, an operator that is always busy on
    /// the only core is `Work` here, and `Cores` in `kind`.
    pub(crate) shown: Kind,
    /// Sorted.
    pub(crate) operators: Vec<OperatorId>,
    pub(crate) links: Vec<LinkId>,
    /// If the cores of one machine are used up, its position in the status.
    pub(crate) machine: Option<usize>,
    /// The operator whose time the shown resource is, such as the operator that waits in a window.
    pub(crate) user: OperatorId,
    pub(crate) is_skewed: bool,
    pub(crate) is_supposed: bool,
    /// The named operators' part of a shared resource, where no single operator dominates it.
    pub(crate) spread: Option<f64>,
    /// Whether nothing is used up, so that this is only the best account of the flow.
    pub(crate) is_inferred: bool,
    /// Whether it was found a moment ago, and stands only until the next limit is clear.
    pub(crate) is_outdated: bool,
    /// In a run whose limit moved, the share of the run for which this one held.
    pub(crate) share_of_run: Option<f64>,
}

impl Constraint {
    pub(crate) fn is_input(&self) -> bool {
        self.shown == Kind::Input
    }
}

/// Says whether an operator or a link was named lately.
pub(crate) trait RecentlyNamed {
    fn has_operator(&self, operator: OperatorId) -> bool;
    fn has_link(&self, link: LinkId) -> bool;
}

/// Nothing was.
impl RecentlyNamed for () {
    fn has_operator(&self, _: OperatorId) -> bool {
        false
    }

    fn has_link(&self, _: LinkId) -> bool {
        false
    }
}

/// One tight resource, as a limit of its own.
#[derive(Debug)]
pub(super) struct Candidate {
    kind: Kind,
    link: Option<LinkId>,
    machine: Option<usize>,
    user: OperatorId,
    /// The operators that take most of it, with their parts of it, the largest first.
    operators: Vec<(OperatorId, f64)>,
    spread: Option<f64>,
    is_supposed: bool,
    /// How full it is when the flow stops rising.
    full: f64,
}

impl Candidate {
    /// Whether it is used up, and has only one operator to name.
    pub(super) fn is_clear(&self) -> bool {
        self.full >= TIE && self.operators.len() == 1
    }
}

impl Model<'_> {
    pub(super) fn candidate(&self, resources: &Resources, place: usize, full: f64) -> Candidate {
        let resource = &resources.list[place];
        let terms = resources.terms(resource);
        let (operators, spread) = match resource.cause {
            Some(cause) => (vec![(cause, 1.0)], None),
            None => self.largest_users(resource, terms),
        };
        Candidate {
            kind: resource.kind,
            link: resource.link,
            machine: resource.machine,
            user: if terms.len() == 1 {
                terms[0].0
            } else {
                operators[0].0
            },
            operators,
            spread,
            is_supposed: resource.is_supposed,
            full,
        }
    }

    /// The operator that dominates a shared resource, with those close behind it. If none does, the
    /// operators of the kind that takes most, and their part of the resource.
    fn largest_users(
        &self,
        resource: &Resource,
        terms: &[(OperatorId, f64)],
    ) -> (Vec<(OperatorId, f64)>, Option<f64>) {
        let total = (resource.load - resource.fixed).max(f64::MIN_POSITIVE);
        let top = terms.iter().map(|term| term.1).fold(0.0, f64::max);
        let largest = |keep: &dyn Fn(OperatorId, f64) -> bool| {
            let mut users: Vec<_> = terms
                .iter()
                .copied()
                .filter(|term| keep(term.0, term.1))
                .collect();
            users.sort_by(|one, other| other.1.total_cmp(&one.1));
            users.truncate(MOST_NAMES);
            users
        };
        let mut users = largest(&|_, weight| weight * DOMINANT_RATIO > top);
        let mut spread = None;
        if users.len() > 1 && top < DOMINANT_SHARE * total {
            let kind = |id: OperatorId| &*self.status.operators[id].kind;
            let mut kinds = BTreeMap::<&str, f64>::new();
            for &(id, weight) in terms.iter().filter(|term| !kind(term.0).is_empty()) {
                *kinds.entry(kind(id)).or_default() += weight;
            }
            let heaviest = kinds
                .into_iter()
                .max_by(|one, other| one.1.total_cmp(&other.1));
            if let Some((heaviest, sum)) = heaviest.filter(|&(_, sum)| sum > top) {
                users = largest(&|id, weight| kind(id) == heaviest && weight > 0.0);
                spread = Some(sum / total);
            }
        }
        if users.is_empty() {
            users.push(terms[0]);
        }
        // Operators of one kind are named together, however unlike their parts are.
        let part = |weight: f64| {
            if spread.is_some() || top == 0.0 {
                1.0
            } else {
                weight / top
            }
        };
        (
            users
                .into_iter()
                .map(|(id, weight)| (id, part(weight)))
                .collect(),
            spread,
        )
    }

    /// Names those of `candidates` that tie, and that the flow would gain most from.
    ///
    /// With `keeps_up`, the sources are known to catch up with their input.
    pub(super) fn constraint(
        &self,
        candidates: &[Candidate],
        keeps_up: bool,
        lately: &impl RecentlyNamed,
    ) -> Option<Constraint> {
        let was_named = |candidate: &Candidate| match (candidate.kind, candidate.link) {
            (Kind::Input, _) => false,
            (_, Some(link)) => lately.has_link(link),
            (_, None) => lately.has_operator(candidate.operators[0].0),
        };
        // An operator that is always busy limits nothing if no more input would come. And a limit
        // that is measured outranks a limit that is supposed.
        let rank = |candidate: &Candidate| {
            let demand = &self.demands.operators[candidate.user];
            let is_overloaded = demand.offered > 1.0;
            let want = match demand.supply {
                _ if candidate.kind == Kind::Input => 1,
                Supply::Excess if !keeps_up || is_overloaded || was_named(candidate) => 3,
                Supply::Ready if !candidate.is_supposed => 2,
                _ if was_named(candidate) && !candidate.is_supposed => 2,
                _ => 0,
            };
            (want, !candidate.is_supposed)
        };
        let ties = |candidate: &&Candidate| candidate.full >= TIE || was_named(candidate);
        let best = candidates.iter().filter(ties).map(rank).max()?;
        let mut tied: Vec<_> = candidates.iter().filter(ties).collect();
        tied.retain(|candidate| rank(candidate) == best);

        let kind = tied.iter().map(|candidate| candidate.kind).min()?;
        let machine = tied.iter().find_map(|candidate| candidate.machine);
        let is_shared = |candidate: &&Candidate| matches!(candidate.kind, Kind::Cores | Kind::Pool);
        if !tied.iter().all(is_shared) {
            tied.retain(|candidate| !is_shared(candidate));
        }
        let first = *(tied.iter()).min_by_key(|one| (one.kind, one.machine.is_none()))?;
        let mut constraint = Constraint {
            kind,
            shown: first.kind,
            operators: Vec::new(),
            links: tied.iter().filter_map(|candidate| candidate.link).collect(),
            machine: first.machine.or(machine),
            user: first.user,
            is_skewed: false,
            is_supposed: first.is_supposed,
            spread: first.spread,
            is_inferred: false,
            is_outdated: false,
            share_of_run: None,
        };
        if constraint.links.is_empty() {
            let users = tied.iter().flat_map(|candidate| &candidate.operators);
            let is_named = |&&(id, part): &&(OperatorId, f64)| {
                part >= if lately.has_operator(id) {
                    STILL_TIES
                } else {
                    TIE
                }
            };
            constraint.operators = users.filter(is_named).map(|user| user.0).collect();
        }
        constraint.links.sort_unstable();
        constraint.operators.sort_unstable();
        constraint.operators.dedup();
        if matches!(first.kind, Kind::Work | Kind::Group) && first.spread.is_none() {
            constraint.is_skewed = constraint.operators.iter().any(|&id| self.is_skewed(id));
            if constraint.is_skewed {
                constraint.operators.retain(|&id| self.is_skewed(id));
            }
        }
        Some(constraint)
    }

    /// Whether a key, or whatever else picks the worker, gives one worker far more than the others.
    pub(crate) fn is_skewed(&self, id: OperatorId) -> bool {
        let operator = &self.status.operators[id];
        let records = operator
            .records_in
            .max(operator.records_out)
            .filter(|&count| count > 0);
        let workers = self.demands.operators[id].workers;
        // No key decides which worker does a scope's own work.
        self.skew(id) >= self.skew_ratio
            && !operator.scope_self
            && records.is_none_or(|records| records as f64 >= FEW_RECORDS * workers)
    }
}
