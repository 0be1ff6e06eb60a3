//! Finished jobs whose operators did not all work at the same time.
//!
//! A sort takes all of its input before it sends anything, so the operators before it and those after
//! it work in separate *segments* of the run. An operator that is busy for 30% of the run may then have
//! been busy for all of its segment. Each segment has its own loads and its own limit, and the run
//! takes as long as its segments together.
//!
//! The segments are read off the report: the operators before a sort end early, and those after it
//! begin with one long wait. All times here are shares of the run, from 0 to 1.

use std::{collections::HashMap, ops::Range};

use super::{
    Constraint, Model,
    list::{Kind, Resource, Resources},
};
use crate::{
    analysis::{
        figures::{positive, presence, ratio, sent_credit, unit},
        thresholds::{
            FULL, NEAR_ENOUGH, NOTICEABLE, SHORTEST_OUTER_SEGMENT, SHORTEST_SEGMENT, SOME, TIE,
            WORTH_NAMING,
        },
    },
    model::{LengthSummary, LinkId, OperatorId},
};

#[derive(Debug)]
pub(super) struct Segments {
    /// Where one segment ends and the next begins, with 0 first and 1 last.
    cuts: Vec<f64>,
    /// Each operator's load in each segment, over its load in the whole run.
    intensities: HashMap<OperatorId, Vec<f64>>,
    /// For each segment, the load of each resource with no change.
    loads: Vec<Vec<f64>>,
}

impl Segments {
    fn spans(&self) -> impl Iterator<Item = Range<f64>> {
        self.cuts.windows(2).map(|cuts| cuts[0]..cuts[1])
    }

    /// The load of each resource in one segment, apart from what other parts of the graph take.
    fn loads_in(&self, segment: usize, resources: &Resources) -> Vec<f64> {
        let intensity = |id| self.intensities.get(&id).map_or(1.0, |all| all[segment]);
        let load = |resource: &Resource| {
            let terms = resources.terms(resource).iter();
            let used: f64 = terms.map(|&(id, weight)| weight * intensity(id)).sum();
            used / (1.0 - resource.fixed)
        };
        resources.list.iter().map(load).collect()
    }
}

impl Model<'_> {
    /// The segments of a part in a report. `None` if its operators all worked side by side.
    pub(super) fn segments(&self, part: &[OperatorId], resources: &Resources) -> Option<Segments> {
        // The loads of operators that take turns on threads add up anyway. Where work piles up or is
        // dropped, a gain is in more work done, and not in less time.
        let is_exempt = |&id: &OperatorId| {
            let demand = &self.demands.operators[id];
            demand.is_grouped || demand.offered > 1.0 / NEAR_ENOUGH
        };
        if !super::stages::is_report(self.status) || part.iter().any(is_exempt) {
            return None;
        }
        let links = part.iter().flat_map(|&id| &self.network.outputs[id]);
        let mut segments = Segments {
            cuts: cuts_between(links.map(|&link| self.flow_span(link)).collect()),
            intensities: HashMap::new(),
            loads: Vec::new(),
        };
        let spans: Vec<_> = segments.spans().collect();
        if spans.len() < 2 {
            return None;
        }
        let intensities = |&id: &OperatorId| Some((id, self.intensities(id, &spans)?));
        segments.intensities = part.iter().filter_map(intensities).collect();
        segments.loads = (0..spans.len())
            .map(|segment| segments.loads_in(segment, resources))
            .collect();
        // If an operator's work does not fit into its segments, they were misread.
        let is_work = |place: usize| resources.list[place].kind == Kind::Work;
        let mut loads = (segments.loads.iter()).flat_map(|loads| loads.iter().enumerate());
        let fits = loads.all(|(place, load)| !is_work(place) || load * FULL <= 1.0);
        fits.then_some(segments)
    }

    /// The run's time under the plan over its time now, and the limit of the longest segment then.
    /// A segment in which nothing was used up is taken to shrink by `gain`, as far as its loads allow.
    pub(super) fn time_in_segments(
        &self,
        segments: &Segments,
        resources: &Resources,
        gain: f64,
    ) -> (f64, Option<Constraint>) {
        let (mut time, mut longest) = (0.0, (0.0, None));
        for (segment, span) in segments.spans().enumerate() {
            let (before, after) = (
                &segments.loads[segment],
                segments.loads_in(segment, resources),
            );
            // A load above 1 comes of a cut that is a little off.
            let changed = |(&before, after): (&f64, f64)| before.min(1.0) * ratio(after, before);
            let loads = before.iter().zip(after).map(changed).enumerate();
            let (place, then) = loads.max_by(|one, other| one.1.total_cmp(&other.1)).unzip();
            let now = before.iter().copied().fold(0.0, f64::max).min(1.0);
            let factor = match now >= FULL * TIE {
                true => positive(then) / now,
                false => positive(then).max(1.0 / gain),
            };
            let length = length(&span) * factor;
            time += length;
            if length > longest.0 && now >= WORTH_NAMING {
                longest = (length, place);
            }
        }
        let candidate = longest.1.map(|place| self.candidate(resources, place, 1.0));
        let limit = self.constraint(candidate.as_slice(), false, &());
        (time.max(1e-9), limit)
    }

    fn share_of_run(&self, seconds: Option<f64>) -> f64 {
        ratio(positive(seconds), self.status.run.elapsed_seconds).min(1.0)
    }

    /// When an operator's workers lived. That is all along, if they come and go or are not watched.
    fn life(&self, id: OperatorId) -> Range<f64> {
        let operator = &self.status.operators[id];
        if operator.workers == 0 || operator.short_lived {
            return 0.0..1.0;
        }
        let busiest_lived = ratio(unit(operator.load), unit(operator.busiest_worker));
        let lived = presence(operator).max(busiest_lived).min(1.0);
        // The time of its last move is only known to within a sample.
        let last_move = 1.0 - self.share_of_run(operator.quiet_seconds);
        let interval = self.share_of_run(self.status.run.interval_seconds);
        match last_move - interval > lived + SOME {
            true => last_move - lived..last_move,
            false => 0.0..lived,
        }
    }

    /// The end of an operator's longest wait among `waits`, which is taken to be its first. It counts
    /// only if `share`, the mean of such waits over the workers, allows that all of them waited so.
    fn after_longest(
        &self,
        id: OperatorId,
        waits: Option<LengthSummary>,
        share: Option<f64>,
    ) -> f64 {
        let life = self.life(id);
        let longest = self.share_of_run(waits.map(|waits| waits.longest_seconds));
        match longest <= unit(share) * length(&life) + SOME {
            true => life.start + longest,
            false => life.start,
        }
    }

    /// When an operator got its first input.
    fn first_input(&self, id: OperatorId) -> f64 {
        let operator = &self.status.operators[id];
        self.after_longest(id, operator.starved_waits, operator.starved)
    }

    /// When an operator got going. The side of a join that is read last begins by waiting to send.
    fn first_work(&self, id: OperatorId) -> f64 {
        let operator = &self.status.operators[id];
        let unblocked = self.after_longest(id, operator.blocked_waits, operator.blocked);
        self.first_input(id).max(unblocked)
    }

    /// From when to when a link's target took records from it.
    fn flow_span(&self, link: LinkId) -> Range<f64> {
        let (ends, row) = (&self.network.links[link], &self.status.links[link]);
        let start = self
            .first_work(ends.source)
            .max(self.first_input(ends.target));
        let (target, life) = (&self.status.operators[ends.target], self.life(ends.target));
        let sent = sent_credit(row) * self.status.run.elapsed_seconds;
        let is_short = row
            .maximum
            .is_some_and(|maximum| maximum as f64 <= NOTICEABLE * sent);
        let first_wait = self.first_input(ends.target) - life.start;
        let kept_up = unit(target.starved) * length(&life) - first_wait >= SOME;
        // Otherwise the queue may have been long, and the target busy with it until it first sent.
        let first_output = || {
            let successors = self.network.successors(ends.target);
            let first = successors.map(|id| self.first_input(id)).reduce(f64::min);
            first.unwrap_or(life.end)
        };
        let last_sent = self.life(ends.source).end;
        match is_short || kept_up {
            true => start..last_sent,
            false => start..last_sent.max(first_output()),
        }
    }

    /// An operator's load in each segment, over its load in the whole run.
    ///
    /// It worked from its first input to its end, less its waits. A sort is starved only in the segment
    /// in which it reads, and blocked only in that in which it sends.
    fn intensities(&self, id: OperatorId, segments: &[Range<f64>]) -> Option<Vec<f64>> {
        let (operator, life) = (&self.status.operators[id], self.life(id));
        let flows = |links: &[LinkId]| {
            let spans = links.iter().map(|&link| self.flow_span(link));
            spans.reduce(|one, other| one.start.min(other.start)..one.end.max(other.end))
        };
        let (reading, sending) = (
            flows(&self.network.inputs[id]),
            flows(&self.network.outputs[id]),
        );
        let start = (reading.as_ref()).map_or(self.first_work(id), |reading| reading.start);
        let working = start..life.end;
        let mut worked = vec![0.0; segments.len()];
        let mut add = |time: f64, span: Option<Range<f64>>| {
            let span = span.as_ref().unwrap_or(&working);
            let places = covering(segments, span);
            let overlap =
                |it: &Range<f64>| length(&(it.start.max(span.start)..it.end.min(span.end)));
            let total: f64 = segments[places.clone()].iter().map(overlap).sum();
            for place in places {
                worked[place] += time * ratio(overlap(&segments[place]), total);
            }
        };
        let [starved, blocked] =
            [operator.starved, operator.blocked].map(|share| unit(share) * length(&life));
        // What it waited before it began to work is in none of its segments.
        let early = (start - life.start).max(0.0);
        add(length(&working), None);
        add(-(starved - early).max(0.0), reading);
        add(-(blocked - (early - starved).max(0.0)).max(0.0), sending);

        let total: f64 = worked.iter().map(|time| time.max(0.0)).sum();
        let intensity = |(time, span): (&f64, _)| time.max(0.0) / total / length(span);
        (total > 0.0).then(|| worked.iter().zip(segments).map(intensity).collect())
    }
}

fn length(span: &Range<f64>) -> f64 {
    (span.end - span.start).max(0.0)
}

/// The moments that no link's flow spans, with 0 and 1.
fn cuts_between(mut flows: Vec<Range<f64>>) -> Vec<f64> {
    flows.sort_by(|one, other| one.start.total_cmp(&other.start));
    let (mut cuts, mut flowing_until) = (vec![0.0], 0.0_f64);
    let mut cut = |moment: f64| {
        if (cuts[cuts.len() - 1] + SHORTEST_SEGMENT..=1.0 - SHORTEST_SEGMENT).contains(&moment) {
            cuts.push(moment);
        }
    };
    for (place, flow) in flows.iter().enumerate() {
        let is_apart = match place {
            0 => flow.start >= SHORTEST_OUTER_SEGMENT,
            _ => flow.start > flowing_until - SHORTEST_SEGMENT && flowing_until >= SHORTEST_SEGMENT,
        };
        if is_apart {
            cut(flowing_until);
            cut(flow.start);
        }
        flowing_until = flowing_until.max(flow.end);
    }
    if flowing_until <= 1.0 - SHORTEST_OUTER_SEGMENT {
        cut(flowing_until);
    }
    cuts.push(1.0);
    cuts
}

/// The places of the segments that `span` reaches well into. There is always one.
fn covering(segments: &[Range<f64>], span: &Range<f64>) -> Range<usize> {
    let margin = SHORTEST_SEGMENT.min(length(span) / 2.0);
    let first = segments.partition_point(|segment| segment.end <= span.start + margin);
    let first = first.min(segments.len() - 1);
    let end = segments.partition_point(|segment| segment.start < span.end - margin);
    first..end.max(first + 1)
}
