//! Runs that no single resource explains: those whose limit moved, and those whose operators wait for
//! each other by turns.
//!
//! Such a run's time is a sum of stages, each with its own limit. A change gains only in the stages
//! that it touches, and what limited the run is the largest stage.

use std::collections::{BTreeMap, HashMap};

use super::{
    Constraint, Model, Waits,
    list::{Kind, Resources},
};
use crate::{
    analysis::{
        figures::{positive, presence, ratio},
        network::{Network, ids_by_name},
        thresholds::{
            FILLS_ITS_PHASES, FULL, HYSTERESIS_NANOS, MOST_PHASES, NEAR_ENOUGH, WORTH_NAMING,
        },
    },
    model::{LinkId, OperatorId, PartId, Status, VerdictKind, seconds},
};

/// One of a report's phases, by ids.
#[derive(Debug)]
pub(super) struct Phase {
    part: PartId,
    kind: VerdictKind,
    operators: Vec<OperatorId>,
    links: Vec<LinkId>,
    /// Its share of the time for which the run had a verdict.
    share: f64,
}

/// Whether a status is about the whole run, and not about the present.
pub(super) fn is_report(status: &Status) -> bool {
    // In a run's first moments, the window of a live status is the whole run too.
    let is_young = !status.run.state.has_ended()
        && status.run.elapsed_seconds < seconds(HYSTERESIS_NANOS as f64);
    status.run.covers_whole_run() && !is_young
}

/// The phases of a report. A live status has none, since it is about the present.
pub(super) fn phases(status: &Status, network: &Network) -> Vec<Phase> {
    if !is_report(status) || status.phases.is_empty() {
        return Vec::new();
    }
    let length = |phase: &crate::model::Phase| (phase.end_seconds - phase.start_seconds).max(0.0);
    let judged = || {
        status
            .phases
            .iter()
            .filter(|phase| phase.kind != VerdictKind::None)
    };
    let (ids, total) = (ids_by_name(status), judged().map(length).sum::<f64>());
    let mut links = None;
    // Phases may come from a file, which can be at odds with its own operators.
    let resolve = |phase: &crate::model::Phase| {
        let operators = phase.operators.iter().map(|id| ids.get(&**id).copied());
        let operators: Vec<_> = operators.collect::<Option<_>>()?;
        let mut link = |named| {
            let all = || {
                status
                    .links
                    .iter()
                    .map(|link| link.to_ref())
                    .zip(0_usize..)
                    .collect()
            };
            let links: &HashMap<_, _> = links.get_or_insert_with(all);
            links.get(named).copied().map(LinkId::from)
        };
        let links: Vec<_> = phase.links.iter().map(&mut link).collect::<Option<_>>()?;
        let linked = links.first().map(|&link| network.links[link].source);
        let first = operators.first().copied().or(linked)?;
        let (mut kind, mut seconds) = (phase.kind, length(phase));
        if kind <= VerdictKind::Stalled {
            let row = &status.operators[first];
            let records = row.records_in.unwrap_or(0) as f64;
            match ratio(positive(row.busy_seconds), records) >= seconds {
                // Its first record was slow, like all that followed.
                true => kind = VerdictKind::Bottleneck,
                // A stall is called one only after it has lasted for a while.
                false => seconds = seconds.max(positive(row.typical_pause_seconds)),
            }
        }
        Some(Phase {
            part: network.part_of[first],
            kind,
            operators,
            links,
            share: ratio(seconds, total).min(1.0),
        })
    };
    judged().take(4 * MOST_PHASES).filter_map(resolve).collect()
}

#[derive(Debug, Default)]
struct Stage {
    /// Its share of the run's time.
    share: f64,
    /// The part of `share` that is sure to shrink with its limit. The rest is spent waiting for turns.
    sure: f64,
    /// The resources that limit it, by their place in the list. With none and no link, nothing shortens it.
    resources: Vec<usize>,
    links: Vec<LinkId>,
    /// `None` while the run was stuck.
    constraint: Option<Constraint>,
}

#[derive(Debug, Default)]
pub(super) struct Stages {
    list: Vec<Stage>,
    /// The share of the run that a used-up resource explains, and that is therefore in no stage.
    flowing: f64,
    /// Each resource's load with no change, and its load outside the stages that it limits.
    loads: Vec<(f64, f64)>,
}

impl Stages {
    /// What limited the run for longest.
    pub(super) fn longest(&self) -> Option<Constraint> {
        let named = self.list.iter().filter(|stage| stage.constraint.is_some());
        let longest = named.max_by(|one, other| one.share.total_cmp(&other.share))?;
        longest.constraint.clone()
    }
}

impl Model<'_> {
    /// The phases of a run in which the resources at `tight` were not the limit, although their load,
    /// `top`, explains the run as a whole.
    pub(super) fn other_stages(
        &self,
        part: PartId,
        sources: &[OperatorId],
        resources: &Resources,
        tight: &[usize],
        top: f64,
    ) -> Option<Stages> {
        if !self.phases.iter().any(|phase| phase.part == part) {
            return None;
        }
        let mut list = self.stages_by_phases(part, sources, resources);
        // Where work piles up or is dropped, a gain is in more work done, and not in less time.
        let mut operators = self.network.parts[part].iter();
        let is_input = (tight.iter()).any(|&place| resources.list[place].kind == Kind::Input)
            || operators.any(|&id| self.demands.operators[id].offered > 1.0 / NEAR_ENOUGH);
        list.retain(|stage| match &stage.constraint {
            Some(constraint) if constraint.shown == Kind::Input => !is_input,
            Some(_) => {
                stage.links.is_empty() && !stage.resources.iter().any(|at| tight.contains(at))
            }
            None => true,
        });
        // A resource that was used up for 90% of the run leaves at most 10% to other limits.
        let limited = |stage: &&mut Stage| stage.constraint.is_some();
        let claimed: f64 = list
            .iter_mut()
            .filter(limited)
            .map(|stage| stage.share)
            .sum();
        let scale = ratio(1.0 - top, claimed).clamp(0.0, 1.0);
        for stage in list.iter_mut().filter(limited) {
            stage.share *= scale;
            stage.sure = stage.share;
        }
        let flowing = 1.0 - list.iter().map(|stage| stage.share).sum::<f64>();
        (flowing < 1.0).then(|| finish(list, flowing.max(0.0), resources))
    }

    /// The stages of a report in which nothing was used up, if its phases tell them.
    pub(super) fn phased_stages(
        &self,
        part: PartId,
        sources: &[OperatorId],
        resources: &Resources,
    ) -> Option<Stages> {
        let of_part = self.phases.iter().filter(|phase| phase.part == part);
        if of_part.map(|phase| phase.share).sum::<f64>() < WORTH_NAMING {
            return None;
        }
        let mut list = self.stages_by_phases(part, sources, resources);
        self.hand_out_the_rest(&mut list, resources);
        Some(finish(list, 0.0, resources)).filter(|stages| stages.longest().is_some())
    }

    /// The stages of operators that take turns, going by their loads alone. `None` if all are too idle.
    pub(super) fn turn_stages(
        &self,
        sources: &[OperatorId],
        resources: &Resources,
    ) -> Option<Stages> {
        let place = *by_load(resources).first()?;
        let top = &resources.list[place];
        let is_grouped = top.kind == Kind::Group;
        if top.load
            < if is_grouped {
                f64::MIN_POSITIVE
            } else {
                WORTH_NAMING
            }
        {
            return None;
        }
        // Where all run side by side, their waits for each other may shrink with their work. In a job
        // whose sources end early, each works at its own time.
        let is_present = |&source: &OperatorId| presence(&self.status.operators[source]) >= FULL;
        let share = if !is_grouped && sources.iter().all(is_present) {
            1.0
        } else {
            top.load
        };
        let mut list = vec![self.stage(vec![place], share, false, resources)];
        self.hand_out_the_rest(&mut list, resources);
        Some(finish(list, 0.0, resources))
    }

    fn stages_by_phases(
        &self,
        part: PartId,
        sources: &[OperatorId],
        resources: &Resources,
    ) -> Vec<Stage> {
        let phases: Vec<_> = self
            .phases
            .iter()
            .filter(|phase| phase.part == part)
            .collect();
        let mut places = HashMap::new();
        // Of an operator's workers and its slots, the fuller stands for it.
        for place in by_load(resources).into_iter().rev() {
            let terms = resources.terms(&resources.list[place]);
            places.extend(terms.iter().map(|term| (term.0, place)));
        }
        // Input that waits to be read is not lost, so what came before a wait for input cost no time.
        // On shared threads, the program makes its next input only once the last is done.
        let is_input = |phase: &&Phase| phase.kind == VerdictKind::InputBound;
        let is_paced = |&id: &OperatorId| {
            self.demands.operators[id].outside > 0.0
                && self.status.operators[id].thread_group.is_none()
        };
        let caught_up = phases
            .iter()
            .rposition(is_input)
            .filter(|_| sources.iter().all(is_paced));

        let (mut inputs, mut input, mut stuck) = (Vec::new(), 0.0, 0.0);
        let (mut links, mut work) = (BTreeMap::<_, f64>::new(), BTreeMap::<_, (f64, f64)>::new());
        for (number, phase) in phases.iter().enumerate() {
            match phase.kind {
                VerdictKind::InputBound => {
                    inputs.clone_from(&phase.operators);
                    input += phase.share;
                }
                _ if caught_up > Some(number) => input += phase.share,
                VerdictKind::Deadlock | VerdictKind::Stalled => stuck += phase.share,
                VerdictKind::LinkBound => *links.entry(&phase.links).or_default() += phase.share,
                _ => {
                    let named = phase
                        .operators
                        .iter()
                        .filter_map(|id| places.get(id).copied());
                    let mut named: Vec<_> = named.collect();
                    named.sort_unstable();
                    named.dedup();
                    let (share, skewed) = work.entry(named).or_default();
                    *share += phase.share;
                    *skewed += if phase.kind == VerdictKind::Skew {
                        phase.share
                    } else {
                        0.0
                    };
                }
            }
        }
        let fixed = |share: f64, constraint| Stage {
            share,
            sure: share,
            constraint,
            ..Stage::default()
        };
        let mut list = vec![fixed(stuck, None)];
        list.extend(inputs.first().map(|&source| {
            let operators = inputs.clone();
            fixed(
                input,
                Some(Constraint {
                    operators,
                    ..bare(Kind::Input, source, input)
                }),
            )
        }));
        for (links, share) in links.into_iter().filter(|(links, _)| !links.is_empty()) {
            let constraint = Constraint {
                links: links.clone(),
                ..bare(Kind::Link, self.network.links[links[0]].source, share)
            };
            list.push(Stage {
                links: links.clone(),
                ..fixed(share, Some(constraint))
            });
        }
        for (places, (share, skewed)) in work.into_iter().filter(|(places, _)| !places.is_empty()) {
            let mut stage = self.stage(places, share, skewed > share / 2.0, resources);
            if let Some(constraint) = &mut stage.constraint {
                constraint.share_of_run = Some(share);
            }
            list.push(stage);
        }
        list
    }

    /// The stage of the resources at `places`, which are said to limit `share` of the run.
    fn stage(
        &self,
        places: Vec<usize>,
        share: f64,
        was_skewed: bool,
        resources: &Resources,
    ) -> Stage {
        let load = places
            .iter()
            .map(|&place| resources.list[place].load)
            .fold(0.0, f64::max);
        let is_grouped = resources.list[places[0]].kind == Kind::Group;
        let candidate = |&place: &usize| self.candidate(resources, place, 1.0);
        let candidates: Vec<_> = places.iter().map(candidate).collect();
        let constraint = self
            .constraint(&candidates, false, &())
            .map(|constraint| Constraint {
                is_inferred: true,
                // Workers that take turns are uneven at any one moment, without any key being hot.
                is_skewed: constraint.is_skewed && (is_grouped || was_skewed),
                ..constraint
            });
        // An operator cannot save more time than it takes, unless others' waits shrink with it.
        let sure = share.min(load);
        let is_coupled = !is_grouped && load < FILLS_ITS_PHASES * share;
        Stage {
            share: if is_coupled { share } else { sure },
            sure,
            resources: places,
            links: Vec::new(),
            constraint,
        }
    }

    /// Gives the time that no stage has to the other resources, the busiest first.
    fn hand_out_the_rest(&self, list: &mut Vec<Stage>, resources: &Resources) {
        for place in by_load(resources).into_iter().take(MOST_PHASES) {
            let rest = 1.0 - list.iter().map(|stage| stage.share).sum::<f64>();
            let own = list.iter().filter(|stage| stage.resources.contains(&place));
            let left = resources.list[place].load - own.map(|stage| stage.share).sum::<f64>();
            let more = rest.min(left);
            match list.iter_mut().find(|stage| stage.resources == [place]) {
                _ if more <= 0.0 => {}
                Some(stage) => (stage.share, stage.sure) = (stage.share + more, stage.sure + more),
                None => list.push(self.stage(vec![place], more, false, resources)),
            }
        }
    }

    /// The run's time under the plan over its time now, and the limit of the longest stage then.
    /// `gain` is what the plan gains where the flow is explained. `is_side_by_side` says that all
    /// operators are taken to work all along, for want of segments.
    pub(super) fn time_in_stages<'s>(
        &self,
        stages: &'s Stages,
        resources: &Resources,
        gain: f64,
        waits: Waits,
        is_side_by_side: bool,
    ) -> (f64, Option<&'s Constraint>) {
        let change = |place: usize| match stages.loads[place].0 {
            before @ f64::MIN_POSITIVE.. => resources.list[place].load / before,
            _ => 1.0,
        };
        // A stage gets no shorter than the work that others do during it.
        let floor = (0..stages.loads.len())
            .filter(|_| is_side_by_side)
            .map(|place| stages.loads[place].1 * change(place))
            .fold(0.0, f64::max);
        let (mut time, mut longest) = (1.0 - stages.flowing * (1.0 - 1.0 / gain), (0.0, None));
        for stage in &stages.list {
            let of_links = stage.links.iter().map(|&link| self.link_time(link, waits));
            let factor = (stage.resources.iter().copied().map(change).chain(of_links))
                .reduce(f64::max)
                .map_or(1.0, |factor| factor.max(floor.min(1.0)));
            let share = if waits == Waits::Scale {
                stage.share
            } else {
                stage.sure
            };
            time -= share * (1.0 - factor);
            if stage.constraint.is_some() && stage.share * factor > longest.0 {
                longest = (stage.share * factor, stage.constraint.as_ref());
            }
        }
        (time.max(1e-9), longest.1)
    }
}

/// A constraint that names nothing yet.
fn bare(kind: Kind, user: OperatorId, share_of_run: f64) -> Constraint {
    Constraint {
        kind,
        shown: kind,
        operators: Vec::new(),
        links: Vec::new(),
        machine: None,
        user,
        is_skewed: false,
        is_supposed: false,
        spread: None,
        is_inferred: true,
        is_outdated: false,
        share_of_run: Some(share_of_run),
    }
}

/// The places of the resources that stand for operators' work, the most loaded first.
fn by_load(resources: &Resources) -> Vec<usize> {
    let is_work = |&place: &usize| {
        matches!(
            resources.list[place].kind,
            Kind::Work | Kind::Slots | Kind::Group
        )
    };
    let mut places: Vec<_> = (0..resources.list.len()).filter(is_work).collect();
    places.sort_by(|&one, &other| {
        resources.list[other]
            .load
            .total_cmp(&resources.list[one].load)
    });
    places
}

fn finish(list: Vec<Stage>, flowing: f64, resources: &Resources) -> Stages {
    let mut limiting = vec![0.0; resources.list.len()];
    for stage in &list {
        stage
            .resources
            .iter()
            .for_each(|&place| limiting[place] += stage.share);
    }
    let loads = resources
        .list
        .iter()
        .zip(limiting)
        .map(|(resource, limiting)| {
            // Where one resource explains the run, its load says nothing about the few other phases.
            let is_work = resource.kind == Kind::Work && flowing == 0.0;
            let elsewhere = ratio(resource.load - limiting, 1.0 - limiting).clamp(0.0, 1.0);
            (resource.load, if is_work { elsewhere } else { 0.0 })
        });
    Stages {
        loads: loads.collect(),
        list,
        flowing,
    }
}
