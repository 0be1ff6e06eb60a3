//! What limits a part of the graph that flows.
//!
//! Waits lead to whatever has no time to spare: those before it are blocked and those after it are
//! starved. If nothing is that busy, the time goes to the outside world, to a processor that all
//! share, or to a link on which both ends wait.

use typed_index_collections::ti_vec;

use super::{
    Facts,
    finding::{Cause, Finding},
    hysteresis::{Threshold, Thresholds},
};
use crate::{
    analysis::{
        demand::{self, Demands, SATURATED, WAITS_OUTSIDE, unit},
        network::Network,
    },
    model::{ByOperator, ByPart, LinkId, Measures, OVERLOADED, OperatorId, Status, seconds},
};

/// The load at which an operator has no time to spare.
const FULL: Threshold = Threshold {
    strict: SATURATED,
    loose: 0.75,
};
/// The same where input comes at its own pace and nothing piles up: below this it keeps up.
const FULL_UNPRESSED: Threshold = Threshold {
    strict: 0.97,
    loose: 0.92,
};
/// The part of the highest load that makes a tie.
const TIE: Threshold = Threshold {
    strict: 0.95,
    loose: 0.9,
};
/// The same where nothing is saturated, and loads are less steady.
const ROUGH_TIE: Threshold = Threshold {
    strict: 0.95,
    loose: 0.8,
};
/// The share of time in which both ends of a channel provably waited at once.
const BOTH_WAITED: Threshold = Threshold {
    strict: 0.2,
    loose: 0.12,
};
/// The share of time that each end of a link must wait where no overlap can be proved.
const EACH_WAITED: Threshold = Threshold {
    strict: OVERLOADED,
    loose: 0.06,
};
/// From this load on, an operator is a likelier limit than a link whose waits need not overlap.
const BUSIER_THAN_A_LINK: Threshold = Threshold {
    strict: 0.7,
    loose: 0.78,
};
/// The least load at which an operator that nobody is blocked on is named.
const NOTABLE: Threshold = Threshold {
    strict: 0.25,
    loose: 0.2,
};

/// The share of time that all threads together may wait for input, and still have work at hand.
const SPARE: Threshold = Threshold {
    strict: 1.0 - SATURATED,
    loose: 0.25,
};

/// Fewer hand-overs than this say nothing of how long they usually take.
const FEW_MESSAGES: u64 = 32;

/// Per part, the links on which a sender has waited for credit that a starved receiver gives back.
pub(super) fn contested(
    measures: &Measures,
    status: &Status,
    network: &Network,
    demands: &Demands,
) -> ByPart<Vec<LinkId>> {
    let mut parts: ByPart<_> = ti_vec![Vec::new(); network.parts.len()];
    let is_crowded = demands
        .cores
        .is_some_and(|cores| cores.are_taken || cores.is_machine_full);
    for (link, (ends, row)) in network
        .links
        .keys()
        .zip(network.links.iter().zip(&status.links))
    {
        if unit(row.blocked) == 0.0
            || row.unbounded
            || measures.links[link].receivers_starved == 0.0
        {
            continue;
        }
        // Where nothing travels, both ends wait only until a thread that was woken gets a core. That
        // is the link's fault only if cores are free, and it happens again and again.
        let has_delay = measures.links[link].has_delay || row.in_flight > Some(0);
        let is_young = row.messages < Some(FEW_MESSAGES) && status.run.elapsed_seconds < 2.0;
        if !has_delay && (is_crowded || is_young) {
            continue;
        }
        // Operators that are fused hand over without a queue, and wait for each other by turns.
        let group = |operator: OperatorId| status.operators[operator].thread_group;
        let is_fused = group(ends.source).is_some() && group(ends.source) == group(ends.target);
        if !(is_fused && row.maximum.unwrap_or_default() == 0) {
            parts[network.part_of[ends.source]].push(link);
        }
    }
    parts
}

pub(crate) struct Search<'a> {
    pub(crate) facts: &'a Facts<'a>,
    pub(crate) part: &'a [OperatorId],
    pub(crate) thresholds: Thresholds<'a>,
}

impl Search<'_> {
    /// `scratch` has one entry per operator of the run.
    pub(crate) fn find(&self, scratch: &mut ByOperator<bool>) -> Finding {
        self.plain(scratch).unwrap_or_else(|| self.likeliest())
    }

    /// A limit that the figures leave in no doubt.
    pub(crate) fn plain(&self, scratch: &mut ByOperator<bool>) -> Option<Finding> {
        let links: Vec<_> = self
            .links()
            .filter(|&link| self.both_ends_waited_at_once(link))
            .collect();
        if !links.is_empty() {
            return Some(Finding::of_links(links));
        }
        let full = self.saturated(scratch);
        self.name_the_highest(&full, TIE, |operator| {
            self.facts.loads[operator].level * self.facts.demands.operators[operator].offered
        })
    }

    /// The best account of a part in which nothing is saturated.
    pub(crate) fn likeliest(&self) -> Finding {
        let (status, loads) = (self.facts.status, &self.facts.loads);
        let top = self
            .part
            .iter()
            .map(|&operator| loads[operator].level)
            .fold(0.0, f64::max);
        let is_sink =
            |operator: OperatorId| self.facts.network.successors(operator).next().is_none();
        let is_throttled = self
            .part
            .iter()
            .any(|&operator| loads[operator].throttled && is_sink(operator));
        let takes_turns = self.threads_wait_for_each_other();
        let waiting = match takes_turns {
            true => Vec::new(),
            false => self.waiting_sources(),
        };
        if !waiting.is_empty() && !is_throttled {
            return Finding::new(Cause::Input, waiting);
        }
        let is_crowded = self.facts.demands.no_core_is_free()
            || self
                .part
                .iter()
                .any(|&operator| demand::is_short_of_threads(status, &status.operators[operator]));
        let links: Vec<_> = self
            .links()
            .filter(|&link| !is_crowded && self.both_ends_waited(link, top))
            .collect();
        if !links.is_empty() {
            return Finding::of_links(links);
        }
        let waits_more_than_any_works = waiting.iter().any(|&source| loads[source].outside >= top);
        if waits_more_than_any_works {
            return Finding::new(Cause::Input, waiting);
        }
        // When the limit moves, the window holds both the old and the new. Its later half is right first.
        let lately = self.operators(|operator| loads[operator].lately >= FULL_UNPRESSED.strict);
        let is_held_back = is_throttled || is_crowded || takes_turns;
        let notable = || {
            self.operators(|operator| {
                let threshold = if is_held_back {
                    f64::MIN_POSITIVE
                } else {
                    self.thresholds.limiting(operator, NOTABLE)
                };
                loads[operator].level >= threshold
            })
        };
        self.name_the_highest(&lately, ROUGH_TIE, |operator| loads[operator].lately)
            .or_else(|| {
                self.name_the_highest(&notable(), ROUGH_TIE, |operator| loads[operator].level)
            })
            .map_or(Finding::nothing(Cause::Unclear), |finding| Finding {
                takes_turns,
                ..finding
            })
    }

    fn operators(&self, keep: impl Fn(OperatorId) -> bool) -> Vec<OperatorId> {
        self.part
            .iter()
            .copied()
            .filter(|&operator| keep(operator))
            .collect()
    }

    fn links(&self) -> impl Iterator<Item = LinkId> {
        let part = self.facts.network.part_of[self.part[0]];
        self.facts.contested[part].iter().copied()
    }

    fn both_ends_waited_at_once(&self, link: LinkId) -> bool {
        let has_queue = self.facts.status.links[link].maximum != Some(0);
        has_queue
            && f64::from(self.facts.measures.links[link].both_waited)
                >= self.thresholds.link(link, BOTH_WAITED)
    }

    /// With time to spare at both ends, more credit would let more through, whether or not they waited
    /// at the same moments.
    fn both_ends_waited(&self, link: LinkId, top: f64) -> bool {
        let (measures, row) = (self.facts.measures, &self.facts.status.links[link]);
        let (pressure, threshold) = (
            measures.links[link],
            self.thresholds.link(link, EACH_WAITED),
        );
        let source = self.facts.network.links[link].source;
        let shows_delay =
            row.in_flight.is_some_and(|credit| credit > 0) || pressure.both_waited > 0.05;
        self.facts.loads[source].throttled
            && self.facts.status.operators[source].thread_group.is_none()
            && unit(row.blocked) > threshold
            && f64::from(pressure.receivers_starved) > threshold
            && (shows_delay || top < self.thresholds.link(link, BUSIER_THAN_A_LINK))
            && self.waited_all_along(link, threshold / 2.0)
    }

    /// A link that was empty and then full, because the limit moved past it, has both kinds of wait in
    /// one window too, but not in each half of it.
    fn waited_all_along(&self, link: LinkId, threshold: f64) -> bool {
        let least = self.facts.measures.links[link].least_wait_by_halves;
        least.is_none_or(|least| least > threshold)
    }

    /// The operators with no time to spare, but for those whose speed does not matter.
    fn saturated(&self, yields: &mut ByOperator<bool>) -> Vec<OperatorId> {
        let facts = self.facts;
        let is_full = |operator: OperatorId| {
            let load = &facts.loads[operator];
            let has_more_to_do = load.eagerly_fed
                || facts.demands.operators[operator].pressed
                || facts.status.operators[operator].thread_group.is_some();
            load.level
                >= self
                    .thresholds
                    .limiting(operator, if has_more_to_do { FULL } else { FULL_UNPRESSED })
        };
        // A full operator that a blocked source also feeds would stay full without its other inputs.
        let mut full = Vec::new();
        for &operator in self.part.iter().rev() {
            let (is_full, throttled) = (is_full(operator), facts.loads[operator].throttled);
            let feeds_such_a_one = facts.network.successors(operator).any(|next| yields[next]);
            yields[operator] = feeds_such_a_one || is_full && throttled;
            let takes_turns = facts.status.operators[operator].thread_group.is_some();
            if is_full && (throttled || takes_turns || !feeds_such_a_one) {
                full.push(operator);
            }
        }
        full
    }

    /// Names those of `candidates` that tie for the highest score, or the skewed ones among them.
    fn name_the_highest(
        &self,
        candidates: &[OperatorId],
        tie: Threshold,
        score: impl Fn(OperatorId) -> f64,
    ) -> Option<Finding> {
        let top = candidates
            .iter()
            .map(|&operator| score(operator))
            .reduce(f64::max)?;
        let ratio = self.facts.settings.skew_ratio;
        let skew = Threshold {
            strict: ratio,
            loose: 1.0 + (ratio - 1.0) * 0.7,
        };
        let (skewed, even): (Vec<OperatorId>, Vec<OperatorId>) = candidates
            .iter()
            .filter(|&&operator| score(operator) >= top * self.thresholds.limiting(operator, tie))
            .partition(|&&operator| {
                self.facts.loads[operator].skew >= self.thresholds.skewed(operator, skew)
            });
        Some(if skewed.is_empty() {
            Finding::new(Cause::Work, even)
        } else {
            Finding::new(Cause::Skew, skewed)
        })
    }

    /// Whether its threads have time to spare only because each waits for the others. Whenever all are
    /// idle one of them waits for input, so that happens no longer than their waits for it add up to.
    fn threads_wait_for_each_other(&self) -> bool {
        let facts = self.facts;
        let level = |operator: &OperatorId| facts.loads[*operator].level;
        let busiest = (self.part.iter().copied()).max_by(|a, b| level(a).total_cmp(&level(b)));
        let (Some(ended), Some(busiest)) = (facts.measures.input_wait_seconds, busiest) else {
            return false;
        };
        // Another part of the graph may be what keeps the threads going.
        let fills_them = (facts.demands.group_of(&facts.status.operators[busiest]))
            .is_some_and(|(_, group)| group.load > 0.0 && level(&busiest) >= group.load / 2.0);
        // A wait is counted when it ends.
        let quiet = |&operator: &OperatorId| facts.status.operators[operator].quiet_seconds;
        let open = self.part.iter().filter_map(quiet).reduce(f64::min);

        fills_them
            && ended + open.unwrap_or(0.0)
                <= self.thresholds.limiting(busiest, SPARE) * seconds(facts.measures.window_nanos)
    }

    /// The operators that wait for the outside world, unless others hold them up for longer.
    fn waiting_sources(&self) -> Vec<OperatorId> {
        let (status, loads) = (self.facts.status, &self.facts.loads);
        if self
            .part
            .iter()
            .all(|&operator| status.operators[operator].workers == 0)
        {
            return Vec::new();
        }
        let most_work = self
            .part
            .iter()
            .map(|&operator| loads[operator].peak)
            .fold(0.0, f64::max);
        self.operators(|operator| {
            let is_blocked = unit(status.operators[operator].blocked) > OVERLOADED;
            loads[operator].outside
                >= if is_blocked {
                    most_work.max(WAITS_OUTSIDE)
                } else {
                    WAITS_OUTSIDE
                }
        })
    }
}
