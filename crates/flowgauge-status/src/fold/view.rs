//! The figures of a status, from a reading and a span.

use flowgauge_proto::RunInfo;

use super::{
    heat,
    history::{Counters, Span},
    reading::Reading,
    records::Traffic,
    shape::Shape,
    times::{Times, seconds},
};
use crate::{model::*, settings::Settings};

/// One way to look at the newest reading: over the recent window, or over the whole run.
#[derive(Clone, Copy)]
pub(crate) struct View<'a> {
    pub(crate) shape: &'a Shape,
    pub(crate) reading: &'a Reading,
    pub(crate) span: Span<'a>,
    pub(crate) whole_run: bool,
    pub(crate) state: State,
}

impl<'a> View<'a> {
    pub(crate) fn new(
        shape: &'a Shape,
        reading: &'a Reading,
        from: &'a Counters,
        whole_run: bool,
    ) -> Self {
        Self {
            shape,
            reading,
            span: Span {
                from,
                to: &reading.counters,
            },
            whole_run,
            state: reading.state,
        }
    }

    pub(crate) fn traffic(&self) -> Traffic<'a> {
        Traffic {
            shape: self.shape,
            links: &self.reading.links,
            counters: self.span.to,
        }
    }

    /// The status without its conclusions.
    pub(crate) fn figures(&self, info: &RunInfo, settings: &Settings) -> Status {
        let (mut operators, times): (Vec<OperatorStatus>, Vec<Times>) = self.operators();
        let mut links: Vec<_> = (0..self.reading.links.len())
            .map(|link| self.link(link, &times))
            .collect();
        self.leave_out_the_missing(&mut operators, &mut links);
        heat::score(&self.shape.operators, &mut operators);
        let sinks = || {
            operators
                .iter()
                .zip(&self.shape.operators)
                .filter(|(row, shape)| {
                    let takes_input = !shape.inputs.is_empty() || row.records_in > Some(0);
                    shape.outputs.is_empty() && takes_input
                })
        };
        // Where every record goes on, as around a cycle, nothing is known to be delivered.
        let has_sinks = sinks().next().is_some();
        let known = |nanos: u64| (nanos > 0).then(|| seconds(nanos as f64));
        let (cpu, cpu_before) = (self.span.to.process_cpu, self.span.from.process_cpu);
        let cpu_before = if self.span.from.at == 0 {
            Some(0)
        } else {
            cpu_before
        };
        Status {
            schema_version: SCHEMA_VERSION,
            run: RunStatus {
                id: info.id.as_str().into(),
                name: info.name.as_str().into(),
                state: self.state,
                elapsed_seconds: seconds(self.span.to.at as f64),
                window_seconds: Some(seconds(self.span.nanos())),
                interval_seconds: known(info.interval_nanos),
                started_unix_seconds: known(info.started_unix_nanos),
                labels: info.labels.clone(),
                error: self.reading.error.clone(),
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
                hot_threshold: Some(settings.hot_threshold),
            },
            links,
            scopes: self.scopes(&operators),
            lines: super::lines::group(&operators),
            operators,
            cpu: CpuStatus {
                cores: self.reading.cores,
                used_cores: cpu
                    .zip(cpu_before)
                    .and_then(|(now, before)| self.span.rate(now, before))
                    .map(seconds),
                idle_cores: self.span.idle_cores(),
                seconds: cpu.map(|nanos| seconds(nanos as f64)),
            },
            warnings: self.reading.warnings.clone(),
            ..Status::default()
        }
    }
}
