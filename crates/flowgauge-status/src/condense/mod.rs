//! Keeps dormant rows out of the fold, so that a live status costs what is alive.
//!
//! The fold is given a smaller run in place of the true one. In it, the ended workers of an operator are one
//! row, and so are the closed channels of a link, and the ended operators from one line of the program. Those
//! sums are made once, when the dormant rows change. The last sample has no dormant rows, so a report lists
//! every operator.

mod declared;
mod groups;
mod numbering;
mod sums;

use std::{collections::BTreeMap, sync::Arc};

use flowgauge_proto::{
    self as proto, Sample, SlowFigureKind, SlowFigures, TimingKind, Topology,
    worker_sample::WaitsOn,
};

use self::{declared::Declared, groups::Groups, numbering::Numbering};
use crate::{
    dormant::{Dormant, RowSet, without_rows},
    fold::{Fold, FoldError, Replacement},
    model::Renumbering,
};

#[derive(Debug, Default)]
pub(crate) struct Condenser {
    declared: Declared,
    pub(crate) dormant: Arc<Dormant>,
    /// The identity while no row is dormant.
    positions: Positions,
    /// The smaller run's newest sample. Its sums stay as they are.
    sample: Sample,
}

/// Where each item of the true run is in the smaller one.
#[derive(Debug, Default)]
struct Positions {
    scopes: Numbering,
    operators: Numbering,
    workers: Numbering,
    links: Numbering,
    channels: Numbering,
    /// The other way, for the positions in a status: of operators, and of links.
    true_operators: Numbering,
    true_links: Numbering,
}

impl Condenser {
    /// Gives `fold` what is `new` in the topology, or a new smaller run. `last` is the sample that was folded
    /// last, with an empty row for each new item.
    pub(crate) fn update(
        &mut self,
        fold: &mut Fold,
        new: &Topology,
        dormant: &Arc<Dormant>,
        last: &Sample,
    ) -> Result<Option<Renumbering>, FoldError> {
        self.declared.add(new);
        let parents = new.scopes.iter().map(|scope| scope.parent);
        let mut scopes = parents.chain(new.operators.iter().map(|operator| operator.scope));
        let reopens_a_scope =
            scopes.any(|scope| scope.is_some_and(|it| self.positions.scopes.is_summed(it)));
        let is_same = Arc::ptr_eq(&self.dormant, dormant) || *self.dormant == **dormant;
        self.dormant = Arc::clone(dormant);
        if !is_same || reopens_a_scope {
            return self.regroup(fold, last).map(Some);
        }
        match dormant.is_empty() {
            true => fold.extend(new)?,
            false => fold.extend(&self.positions.of_topology(new))?,
        }
        Ok(None)
    }

    fn regroup(&mut self, fold: &mut Fold, last: &Sample) -> Result<Renumbering, FoldError> {
        let groups = Groups::new(self.declared.topology(), &self.dormant, last);
        let before = std::mem::replace(&mut self.positions, groups.positions);
        self.sample = sums::of_dormant_rows(last, &self.dormant, &self.positions);
        let now = &self.positions;
        let replacement = Replacement {
            topology: groups.topology,
            operators: before
                .operators
                .towards(&now.operators, last.operators.len()),
            workers: before.workers.towards(&now.workers, last.workers.len()),
            channels: before.channels.towards(&now.channels, last.channels.len()),
            sums: groups.sums,
        };
        fold.replace(replacement, self.sample(last))
    }

    /// `sample` as the fold is to see it.
    pub(crate) fn sample<'a>(&'a mut self, sample: &'a Sample) -> &'a Sample {
        if self.dormant.is_empty() {
            return sample;
        }
        let (dormant, to, old) = (
            &*self.dormant,
            &self.positions,
            std::mem::take(&mut self.sample),
        );
        let mut new = Sample {
            operators: old.operators,
            workers: old.workers,
            channels: old.channels,
            timings: dormant.timings.pick_others(&sample.timings),
            ..without_rows(sample)
        };
        copy_awake(
            &sample.operators,
            &dormant.operators,
            &to.operators,
            &mut new.operators,
            |row| to.of_operator_row(row),
        );
        copy_awake(
            &sample.workers,
            &dormant.workers,
            &to.workers,
            &mut new.workers,
            |row| to.of_worker_row(row),
        );
        copy_awake(
            &sample.channels,
            &dormant.channels,
            &to.channels,
            &mut new.channels,
            |_| {},
        );
        for timing in &mut new.timings {
            timing.position = match timing.kind() {
                TimingKind::EndToEnd => 0,
                TimingKind::QueueWait => to.channels.of(timing.position),
                _ => to.operators.of(timing.position),
            };
        }
        for hold in &mut new.holds {
            for operator in hold.cause.iter_mut().chain(&mut hold.victims) {
                *operator = to.operators.of(*operator);
            }
        }
        let mut refusals = BTreeMap::<u32, proto::Refusals>::new();
        for row in &sample.refusals {
            let channel = to.channels.of(row.channel);
            let sum = refusals.entry(channel).or_default();
            (sum.channel, sum.refused, sum.dropped) = (
                channel,
                sum.refused + row.refused,
                sum.dropped + row.dropped,
            );
        }
        new.refusals = refusals.into_values().collect();
        self.sample = new;
        &self.sample
    }

    /// What [`sample`](Self::sample) last returned, given the same `sample`.
    pub(crate) fn newest<'a>(&'a self, sample: &'a Sample) -> &'a Sample {
        match self.dormant.is_empty() {
            true => sample,
            false => &self.sample,
        }
    }

    /// The fold's `figures` by their positions in the true run, as a run file keeps them.
    pub(crate) fn true_figures(&self, figures: Arc<SlowFigures>) -> Arc<SlowFigures> {
        if self.dormant.is_empty() {
            return figures;
        }
        let restore = |position: &mut u32, is_link: bool| {
            let Positions {
                true_links,
                true_operators,
                ..
            } = &self.positions;
            let numbering = if is_link { true_links } else { true_operators };
            let is_single = !numbering.is_summed(*position);
            *position = numbering.of(*position);
            is_single
        };
        let mut figures = Arc::unwrap_or_clone(figures);
        figures.figures.retain_mut(|figure| {
            use SlowFigureKind::{LinkBytes, LinkMessages, LinkRecords};
            let is_link = matches!(figure.kind(), LinkMessages | LinkRecords | LinkBytes);
            restore(&mut figure.position, is_link)
        });
        figures.timings.retain_mut(|timing| match timing.kind() {
            TimingKind::EndToEnd => true,
            kind => restore(&mut timing.position, kind == TimingKind::QueueWait),
        });
        Arc::new(figures)
    }
}

/// Copies the rows that are not dormant to their places in `smaller`.
fn copy_awake<T: Clone + Default>(
    rows: &[T],
    dormant: &RowSet,
    numbering: &Numbering,
    smaller: &mut Vec<T>,
    renumber: impl Fn(&mut T),
) {
    smaller.resize_with(numbering.length(rows.len()), T::default);
    for position in dormant.others(rows.len()) {
        let row = &mut smaller[numbering.of(position as u32) as usize];
        row.clone_from(&rows[position]);
        renumber(row);
    }
}

impl Positions {
    fn of_topology(&self, new: &Topology) -> Topology {
        let mut new = new.clone();
        let parents = new.scopes.iter_mut().map(|scope| &mut scope.parent);
        for scope in parents.chain(new.operators.iter_mut().map(|operator| &mut operator.scope)) {
            *scope = scope.map(|scope| self.scopes.of(scope));
        }
        let ends = new
            .links
            .iter_mut()
            .flat_map(|link| [&mut link.source, &mut link.target]);
        for operator in ends.chain(new.workers.iter_mut().map(|worker| &mut worker.operator)) {
            *operator = self.operators.of(*operator);
        }
        for channel in &mut new.channels {
            channel.link = self.links.of(channel.link);
        }
        new
    }

    fn of_operator_row(&self, row: &mut proto::OperatorSample) {
        row.started_by = row.started_by.map(|other| self.operators.of(other));
        for wait in std::mem::take(&mut row.waited_for) {
            let operator = self.operators.of(wait.operator);
            match row.waited_for.iter_mut().find(|it| it.operator == operator) {
                Some(known) => known.nanos += wait.nanos,
                None => row.waited_for.push(proto::WaitedFor { operator, ..wait }),
            }
        }
    }

    fn of_worker_row(&self, row: &mut proto::WorkerSample) {
        if let Some(WaitsOn::Channel(channel)) = &mut row.waits_on {
            *channel = self.channels.of(*channel);
        }
    }
}
