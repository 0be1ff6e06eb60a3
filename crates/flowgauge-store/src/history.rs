//! One operator's or link's figures over the whole run, for charts.

use std::collections::BTreeMap;

use flowgauge_status::{LinkRef, LinkStatus, OperatorStatus, Status};
use serde::Serialize;

use crate::error::Result;
use crate::file::Frame;
use crate::{Error, Replay};

const MOST_POINTS: usize = 2000;

type Column<T> = (&'static str, fn(&T) -> Option<f64>);

const OPERATOR_COLUMNS: [Column<OperatorStatus>; 10] = [
    ("busy", |operator| operator.busy),
    ("starved", |operator| operator.starved),
    ("blocked", |operator| operator.blocked),
    ("awaiting", |operator| operator.awaiting),
    ("runnable", |operator| operator.runnable),
    ("paused", |operator| operator.paused),
    ("recordsInPerSecond", |operator| {
        operator.records_in_per_second
    }),
    ("recordsOutPerSecond", |operator| {
        operator.records_out_per_second
    }),
    ("recordTimeP50Seconds", |operator| {
        operator.record_time.as_ref()?.p50_seconds
    }),
    ("recordTimeP99Seconds", |operator| {
        operator.record_time.as_ref()?.p99_seconds
    }),
];

const LINK_COLUMNS: [Column<LinkStatus>; 5] = [
    ("blocked", |link| link.blocked),
    ("utilization", |link| link.utilization),
    ("recordsPerSecond", |link| link.records_per_second),
    ("queueWaitP50Seconds", |link| {
        link.queue_wait.as_ref()?.p50_seconds
    }),
    ("queueWaitP99Seconds", |link| {
        link.queue_wait.as_ref()?.p99_seconds
    }),
];

/// What a history is of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    /// The operator with this id.
    Operator(String),
    /// A link.
    Link(LinkRef),
}

impl Subject {
    /// Whether the status has it.
    pub fn is_in(&self, status: &Status) -> bool {
        match self {
            Self::Operator(id) => status.operator(id).is_some(),
            Self::Link(link) => status.link(&link.source, &link.target, link.port).is_some(),
        }
    }

    /// Its value for each column.
    fn read(&self, status: &Status) -> Vec<(&'static str, Option<f64>)> {
        fn values<T>(row: Option<&T>, columns: &[Column<T>]) -> Vec<(&'static str, Option<f64>)> {
            let value = |(name, read): &Column<T>| (*name, row.and_then(read));
            columns.iter().map(value).collect()
        }
        match self {
            Self::Operator(id) => values(status.operator(id), &OPERATOR_COLUMNS),
            Self::Link(link) => {
                let row = status.link(&link.source, &link.target, link.port);
                values(row, &LINK_COLUMNS)
            }
        }
    }
}

/// Figures over time, as columns of equal length.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct History {
    /// The moment of each point, in seconds since the run began.
    pub seconds: Vec<f64>,
    /// Each figure's mean over the window that ends at the point, or since the point before if that
    /// is longer. So nothing that happened between two points is missed. A percentile is as the live run
    /// showed it at the point.
    #[serde(flatten)]
    pub columns: BTreeMap<&'static str, Vec<Option<f64>>>,
}

impl History {
    /// The subject's columns, without a point.
    pub fn empty(subject: &Subject) -> Self {
        let columns = subject.read(&Status::default());
        Self {
            seconds: Vec::new(),
            columns: columns
                .into_iter()
                .map(|(name, _)| (name, Vec::new()))
                .collect(),
        }
    }
}

impl Replay {
    /// The subject's figures at no more than `points` moments, spread evenly over the run. It has no
    /// point from before the subject was declared.
    pub fn history(&mut self, subject: &Subject, points: usize) -> Result<History> {
        if !(2..=MOST_POINTS).contains(&points) {
            return Err(Error::Invalid(format!(
                "a history has from 2 to {MOST_POINTS} points, not {points}"
            )));
        }
        let mut history = History::empty(subject);
        let mut playhead = self.rewound();
        for frame in spread(self.file.samples(), points.min(self.file.most_folds())) {
            let snapshot = playhead.push(&mut self.file, &frame)?;
            if subject.is_in(snapshot.status()) {
                history.seconds.push(snapshot.status().run.elapsed_seconds);
                for (name, value) in subject.read(snapshot.status()) {
                    history.columns.entry(name).or_default().push(value);
                }
            }
        }
        Ok(history)
    }
}

/// The last sample of each of `points` equal stretches of time. The one that ends the run is left
/// out, since its status is the mean over the whole run.
fn spread(samples: &[Frame], points: usize) -> Vec<Frame> {
    let samples = &samples[..samples.partition_point(|frame| !frame.ends_run())];
    if samples.len() <= points {
        return samples.to_vec();
    }
    let length = samples.last().map_or(0, |last| last.elapsed_nanos);
    let width = length / points as u64 + 1;
    samples
        .chunk_by(|earlier, later| earlier.elapsed_nanos / width == later.elapsed_nanos / width)
        .filter_map(|stretch| stretch.last().copied())
        .collect()
}
