//! The figures of a status, from an aggregate and a period.

use flowgauge_proto::{RunInfo, Sample};

use super::{
    aggregate::Aggregate, heat, history::Period, index::TopologyIndex, pace::Pace,
    records::Traffic, times::Times, timings::Timings, trends::Trends,
};
use crate::{model::*, settings::Settings};

/// One way to look at the newest aggregate: over the recent window, or over the whole run.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) topology: &'a TopologyIndex,
    pub(crate) aggregate: &'a Aggregate,
    pub(crate) period: Period<'a>,
    /// The newest sample, from which the pressure on links over the whole run is taken.
    pub(crate) sample: &'a Sample,
    pub(crate) trends: &'a Trends,
    pub(crate) pace: &'a Pace,
    pub(crate) timings: &'a Timings,
    /// The time of the sample before the newest.
    pub(crate) previous: u64,
    pub(crate) whole_run: bool,
    pub(crate) state: State,
}

impl<'a> View<'a> {
    pub(crate) fn traffic(&self) -> Traffic<'a> {
        Traffic {
            topology: self.topology,
            links: &self.aggregate.links,
            counters: self.period.to,
        }
    }

    /// The `slow` rate of a total that `operator` adds to, if it has one and is still running.
    /// Otherwise the rate over the period.
    pub(crate) fn rate(
        &self,
        operator: OperatorId,
        slow: Option<f64>,
        now: u64,
        before: u64,
    ) -> Option<f64> {
        let states = [self.state, self.aggregate.operators[operator].state];
        slow.filter(|_| !self.whole_run && states == [State::Running; 2])
            .or_else(|| self.period.rate(now, before))
    }

    /// A `live` trend as it is shown. A report has what was `left` at the end, over the run's length.
    pub(crate) fn trend(&self, live: f64, left: u64) -> Option<f64> {
        match self.whole_run && live > 0.0 {
            true => self.period.rate(left, 0),
            false => Some(live),
        }
    }

    /// The status without its conclusions.
    pub(crate) fn figures(&self, info: &RunInfo, settings: &Settings) -> Status {
        let (mut operators, times): (Vec<OperatorStatus>, ByOperator<Times>) = self.operators();
        let mut links: Vec<_> = self
            .aggregate
            .links
            .keys()
            .map(|link| match self.topology.graph.links[link].inferred {
                true => self.inferred_link(link, &operators),
                false => self.link(link, &times),
            })
            .collect();
        self.leave_out_the_missing(&mut operators, &mut links);
        heat::score(&self.topology.operators.raw, &mut operators);
        let sinks = || {
            operators
                .iter()
                .zip(&self.topology.operators)
                .filter(|(row, info)| {
                    let takes_input = !info.inputs.is_empty() || row.records_in > Some(0);
                    info.outputs.is_empty() && takes_input
                })
        };
        // Without a sink, as in a pure cycle, the number of records delivered is unknown.
        let has_sinks = sinks().next().is_some();
        let known = |nanos: u64| (nanos > 0).then(|| seconds(nanos as f64));
        let mut status = Status {
            schema_version: SCHEMA_VERSION,
            run: RunStatus {
                id: info.id.as_str().into(),
                name: info.name.as_str().into(),
                state: self.state,
                elapsed_seconds: seconds(self.period.to.at as f64),
                window_seconds: Some(seconds(self.period.nanos())),
                interval_seconds: known(info.interval_nanos),
                started_unix_seconds: known(info.started_unix_nanos),
                labels: info.labels.clone(),
                error: self.aggregate.error.clone(),
                records: sinks()
                    .try_fold(0, |sum: u64, (sink, _)| {
                        Some(sum.saturating_add(sink.records_in?))
                    })
                    .filter(|_| has_sinks),
                records_per_second: sinks()
                    .try_fold(0.0, |sum, (sink, _)| {
                        Some(sum + sink.records_in_per_second?)
                    })
                    .filter(|_| has_sinks),
                latency: None,
                hot_threshold: Some(settings.hot_threshold),
                skew_ratio: Some(settings.skew_ratio),
            },
            links,
            scopes: self.scopes(&operators),
            lines: super::lines::group(&operators),
            operators,
            cpu: self.period.cpu(),
            machines: (self.aggregate.machines.iter())
                .map(|machine| self.period.machine(machine))
                .collect(),
            warnings: self.aggregate.warnings.clone(),
            ..Status::default()
        };
        self.add_timings(&mut status);
        status
    }
}
