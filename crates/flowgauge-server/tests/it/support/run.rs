//! A made-up run whose figures are easy to tell.

use std::sync::Arc;

use flowgauge_proto::*;
use flowgauge_status::{Pipeline, Settings, Snapshot};

const SECOND: u64 = 1_000_000_000;

/// A chain of operators, sampled once a second. In each second, each channel carries 10 records of
/// 100 bytes and holds 600 of its 800 bytes of credit. The last operator is always busy, and all
/// others are busy for a quarter of the time and blocked for the rest.
pub(crate) struct Run {
    fold: Pipeline,
    topology: Topology,
    seconds: u64,
}

impl Run {
    /// `read`, then `write`, with two workers each.
    pub(crate) fn new(id: &str) -> Self {
        Self::chain(id, &["read", "write"], 2, |_| {})
    }

    pub(crate) fn long(id: &str, operators: usize, workers: u32) -> Self {
        let names: Vec<_> = (0..operators)
            .map(|number| format!("step-{number}"))
            .collect();
        Self::chain(
            id,
            &names.iter().map(String::as_str).collect::<Vec<_>>(),
            workers,
            |_| {},
        )
    }

    pub(crate) fn chain(
        id: &str,
        names: &[&str],
        workers: u32,
        adjust: impl Fn(&mut Link),
    ) -> Self {
        let mut topology = Topology::default();
        for (operator, name) in (0..).zip(names) {
            topology.operators.push(Operator {
                id: name.to_string(),
                ..Default::default()
            });
            topology
                .workers
                .extend((0..workers).map(|index| Worker { operator, index }));
            let Some(source) = operator.checked_sub(1) else {
                continue;
            };
            let unit = Unit::Bytes.into();
            let mut link = Link {
                source,
                target: operator,
                unit,
                ..Default::default()
            };
            adjust(&mut link);
            topology.links.push(link);
            topology.channels.extend((0..workers).map(|index| Channel {
                link: source,
                source_worker: Some(index),
                target_worker: Some(index),
                ..Default::default()
            }));
        }
        let info = RunInfo {
            id: id.into(),
            name: "etl".into(),
            interval_nanos: SECOND,
            ..Default::default()
        };
        let mut fold = Pipeline::new(info, Settings::default());
        fold.extend(&topology).unwrap();
        Self {
            fold,
            topology,
            seconds: 0,
        }
    }

    pub(crate) fn tick(&mut self) -> Arc<Snapshot> {
        self.sample(State::Running)
    }

    pub(crate) fn complete(&mut self) -> Arc<Snapshot> {
        self.sample(State::Completed)
    }

    pub(crate) fn sample(&mut self, state: State) -> Arc<Snapshot> {
        self.seconds += 1;
        let (nanos, records) = (self.seconds * SECOND, self.seconds * 10);
        let bytes = if self
            .topology
            .links
            .iter()
            .all(|link| link.unit() == Unit::Bytes)
        {
            100
        } else {
            0
        };
        let worker = |worker: &Worker| {
            let last = worker.operator as usize + 1 == self.topology.operators.len();
            let data_nanos = if last { nanos } else { nanos / 4 };
            WorkerSample {
                state: if state == State::Paused {
                    State::Running
                } else {
                    state
                }
                .into(),
                starts: 1,
                times: Some(Times {
                    data_nanos,
                    blocked_nanos: nanos - data_nanos,
                    ..Default::default()
                }),
                activity: Activity::Data.into(),
                ..Default::default()
            }
        };
        let channel = ChannelSample {
            sent_messages: records,
            sent_records: records,
            sent_bytes: records * bytes,
            taken_messages: records,
            taken_records: records,
            taken_bytes: records * bytes,
            maximum: 800,
            queued: 600,
            blocked_nanos: nanos / 4 * 3,
            observed_nanos: nanos,
            filled_nanos: nanos / 4 * 3,
            ..Default::default()
        };
        let operator = OperatorSample {
            moved_at_nanos: nanos,
            ..Default::default()
        };
        let sample = Sample {
            sequence: self.seconds,
            elapsed_nanos: nanos,
            state: state.into(),
            operators: vec![operator; self.topology.operators.len()],
            workers: self.topology.workers.iter().map(worker).collect(),
            channels: vec![channel; self.topology.channels.len()],
            ..Default::default()
        };
        self.fold.push(&sample).unwrap()
    }
}
