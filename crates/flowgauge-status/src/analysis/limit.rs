//! What limits a part of the graph that flows.
//!
//! Waits lead to whatever has no time to spare: those before it are blocked and those after it are
//! starved. If nothing is that busy, the time goes to the outside world, to a processor that all
//! share, or to a link on which both ends wait.

use super::{
    Case,
    finding::{Cause, Finding},
    hold::{Bar, Held},
};
use crate::{
    analysis::{
        demand::{self, Demands, SATURATED, WAITS_OUTSIDE, unit},
        network::Network,
    },
    fold::{
        history::{Span, row_of},
        pressure::OVERLOADED,
        times::{seconds, share},
        view::View,
    },
    model::Status,
};

/// The load at which an operator has no time to spare.
const FULL: Bar = Bar {
    strict: SATURATED,
    loose: 0.75,
};
/// The same where input comes at its own pace and nothing piles up: below this it keeps up.
const FULL_UNPRESSED: Bar = Bar {
    strict: 0.97,
    loose: 0.92,
};
/// The part of the highest load that makes a tie.
const TIE: Bar = Bar {
    strict: 0.95,
    loose: 0.9,
};
/// The same where nothing is saturated, and loads are less steady.
const ROUGH_TIE: Bar = Bar {
    strict: 0.95,
    loose: 0.8,
};
/// The share of time in which both ends of a channel provably waited at once.
const BOTH_WAITED: Bar = Bar {
    strict: 0.2,
    loose: 0.12,
};
/// The share of time that each end of a link must wait where no overlap can be proved.
const EACH_WAITED: Bar = Bar {
    strict: OVERLOADED,
    loose: 0.06,
};
/// From this load on, an operator is a likelier limit than a link whose waits need not overlap.
const BUSIER_THAN_A_LINK: Bar = Bar {
    strict: 0.7,
    loose: 0.78,
};
/// The least load at which an operator that nobody is blocked on is named.
const NOTABLE: Bar = Bar {
    strict: 0.25,
    loose: 0.2,
};

/// The share of time that all threads together may wait for input, and still have work at hand.
const SPARE: Bar = Bar {
    strict: 1.0 - SATURATED,
    loose: 0.25,
};

/// Fewer hand-overs than this say nothing of how long they usually take.
const FEW_MESSAGES: u64 = 32;

/// Per part, the links on which a sender has waited for credit that a starved receiver gives back.
pub(super) fn contested(
    view: &View<'_>,
    status: &Status,
    network: &Network,
    demands: &Demands,
) -> Vec<Vec<usize>> {
    let mut parts = vec![Vec::new(); network.parts.len()];
    let is_crowded = demands
        .cores
        .is_some_and(|cores| cores.are_taken || cores.is_machine_full);
    for (link, (ends, row)) in network.links.iter().zip(&status.links).enumerate() {
        if unit(row.blocked) == 0.0 || row.unbounded || view.pressure(link).receivers_starved == 0.0
        {
            continue;
        }
        // Where nothing travels, both ends wait only until a thread that was woken gets a core. That
        // is the link's fault only if cores are free, and it happens again and again.
        let has_delay = view.shape.links[link].has_delay || row.in_flight > Some(0);
        let is_young = row.messages < Some(FEW_MESSAGES) && status.run.elapsed_seconds < 2.0;
        if !has_delay && (is_crowded || is_young) {
            continue;
        }
        // Operators that are fused hand over without a queue, and wait for each other by turns.
        let group = |operator: usize| status.operators[operator].thread_group;
        let is_fused = group(ends.source).is_some() && group(ends.source) == group(ends.target);
        if !(is_fused && row.maximum.unwrap_or_default() == 0) {
            parts[network.part_of[ends.source]].push(link);
        }
    }
    parts
}

pub(crate) struct Search<'a> {
    pub(crate) case: &'a Case<'a>,
    pub(crate) part: &'a [usize],
    pub(crate) held: Held<'a>,
}

impl Search<'_> {
    /// `marks` is scratch space, one per operator of the run.
    pub(crate) fn find(&self, marks: &mut [bool]) -> Finding {
        self.plain(marks).unwrap_or_else(|| self.likeliest())
    }

    /// A limit that the figures leave in no doubt.
    pub(crate) fn plain(&self, marks: &mut [bool]) -> Option<Finding> {
        let links: Vec<_> = self
            .links()
            .filter(|&link| self.both_ends_waited_at_once(link))
            .collect();
        if !links.is_empty() {
            return Some(Finding::of_links(links));
        }
        let full = self.saturated(marks);
        self.name_the_highest(&full, TIE, |operator| {
            self.case.loads[operator].level * self.case.demands.operators[operator].offered
        })
    }

    /// The best account of a part in which nothing is saturated.
    pub(crate) fn likeliest(&self) -> Finding {
        let (status, loads) = (self.case.status, &self.case.loads);
        let top = self
            .part
            .iter()
            .map(|&operator| loads[operator].level)
            .fold(0.0, f64::max);
        let is_sink = |operator: usize| self.case.network.successors(operator).next().is_none();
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
        let is_crowded = self.case.demands.no_core_is_free()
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
                let bar = if is_held_back {
                    f64::MIN_POSITIVE
                } else {
                    self.held.limiting(operator, NOTABLE)
                };
                loads[operator].level >= bar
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

    fn operators(&self, keep: impl Fn(usize) -> bool) -> Vec<usize> {
        self.part
            .iter()
            .copied()
            .filter(|&operator| keep(operator))
            .collect()
    }

    fn links(&self) -> impl Iterator<Item = usize> {
        let part = self.case.network.part_of[self.part[0]];
        self.case.contested[part].iter().copied()
    }

    fn both_ends_waited_at_once(&self, link: usize) -> bool {
        let has_queue = self.case.status.links[link].maximum != Some(0);
        has_queue
            && f64::from(self.case.view.pressure(link).both_waited)
                >= self.held.link(link, BOTH_WAITED)
    }

    /// With time to spare at both ends, more credit would let more through, whether or not they waited
    /// at the same moments.
    fn both_ends_waited(&self, link: usize, top: f64) -> bool {
        let (view, row) = (self.case.view, &self.case.status.links[link]);
        let (pressure, bar) = (view.pressure(link), self.held.link(link, EACH_WAITED));
        let source = self.case.network.links[link].source;
        let shows_delay =
            row.in_flight.is_some_and(|credit| credit > 0) || pressure.both_waited > 0.05;
        self.case.loads[source].throttled
            && self.case.status.operators[source].thread_group.is_none()
            && unit(row.blocked) > bar
            && f64::from(pressure.receivers_starved) > bar
            && (shows_delay || top < self.held.link(link, BUSIER_THAN_A_LINK))
            && self.waited_all_along(link, bar / 2.0)
    }

    /// A link that was empty and then full, because the limit moved past it, has both kinds of wait in
    /// one window too, but not in each half of it.
    fn waited_all_along(&self, link: usize, bar: f64) -> bool {
        let (whole, ends) = (self.case.view.span, self.case.network.links[link]);
        let Some(middle) = self.case.middle else {
            return true;
        };
        [
            Span {
                to: middle,
                ..whole
            },
            Span {
                from: middle,
                ..whole
            },
        ]
        .into_iter()
        .all(|half| {
            let (now, before) = (row_of(&half.to.links, link), row_of(&half.from.links, link));
            let blocked = now.blocked.saturating_sub(before.blocked);
            let by_name = now.starved.saturating_sub(before.starved) as f64
                + now.port_starved.saturating_sub(before.port_starved) as f64;
            let receivers = half.operator(ends.target);
            unit(share(blocked as f64, half.operator(ends.source).lived())) > bar
                && unit(share(by_name + receivers.starved_any, receivers.lived())) > bar
        })
    }

    /// The operators with no time to spare, but for those whose speed does not matter.
    fn saturated(&self, yields: &mut [bool]) -> Vec<usize> {
        let case = self.case;
        let is_full = |operator: usize| {
            let load = &case.loads[operator];
            let has_more_to_do = load.eagerly_fed
                || case.demands.operators[operator].pressed
                || case.status.operators[operator].thread_group.is_some();
            load.level
                >= self
                    .held
                    .limiting(operator, if has_more_to_do { FULL } else { FULL_UNPRESSED })
        };
        // A full operator that a blocked source also feeds would stay full without its other inputs.
        let mut full = Vec::new();
        for &operator in self.part.iter().rev() {
            let (is_full, throttled) = (is_full(operator), case.loads[operator].throttled);
            let feeds_such_a_one = case.network.successors(operator).any(|next| yields[next]);
            yields[operator] = feeds_such_a_one || is_full && throttled;
            let takes_turns = case.status.operators[operator].thread_group.is_some();
            if is_full && (throttled || takes_turns || !feeds_such_a_one) {
                full.push(operator);
            }
        }
        full
    }

    /// Names those of `candidates` that tie for the highest score, or the skewed ones among them.
    fn name_the_highest(
        &self,
        candidates: &[usize],
        tie: Bar,
        score: impl Fn(usize) -> f64,
    ) -> Option<Finding> {
        let top = candidates
            .iter()
            .map(|&operator| score(operator))
            .reduce(f64::max)?;
        let ratio = self.case.settings.skew_ratio;
        let skew = Bar {
            strict: ratio,
            loose: 1.0 + (ratio - 1.0) * 0.7,
        };
        let (skewed, even): (Vec<usize>, Vec<usize>) = candidates
            .iter()
            .filter(|&&operator| score(operator) >= top * self.held.limiting(operator, tie))
            .partition(|&&operator| {
                self.case.loads[operator].skew >= self.held.skewed(operator, skew)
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
        let (case, span) = (self.case, self.case.view.span);
        let level = |operator: &usize| case.loads[*operator].level;
        let busiest = (self.part.iter().copied()).max_by(|a, b| level(a).total_cmp(&level(b)));
        let (Some(waited), Some(busiest)) = (span.to.input_wait, busiest) else {
            return false;
        };
        // Another part of the graph may be what keeps the threads going.
        let fills_them = (case.demands.group_of(&case.status.operators[busiest]))
            .is_some_and(|(_, group)| group.load > 0.0 && level(&busiest) >= group.load / 2.0);
        // A wait is counted when it ends.
        let quiet = |&operator: &usize| case.status.operators[operator].quiet_seconds;
        let open = self.part.iter().filter_map(quiet).reduce(f64::min);
        let ended = seconds(waited.saturating_sub(span.from.input_wait.unwrap_or(0)) as f64);
        fills_them
            && ended + open.unwrap_or(0.0)
                <= self.held.limiting(busiest, SPARE) * seconds(span.nanos())
    }

    /// The operators that wait for the outside world, unless others hold them up for longer.
    fn waiting_sources(&self) -> Vec<usize> {
        let (status, loads) = (self.case.status, &self.case.loads);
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
