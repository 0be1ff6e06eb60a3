//! The checks on what a process sends, beyond those of the fold.

use std::ops::RangeInclusive;

use flowgauge_proto::{Hello, RunInfo, Sample, Topology};
use flowgauge_status::{
    Settings,
    input::{MOST_NOTES, MOST_TIMINGS, most_buckets},
};

use super::{MergeError, affinity::Affinity};

const TEXT_BYTES: usize = 1024;
const LABELS: usize = 64;
const PERIOD_NANOS: RangeInclusive<u64> = 10_000_000..=60_000_000_000;
const DEFAULT_INTERVAL_NANOS: u64 = 250_000_000;
/// Twenty years. A larger time is a date, and not the age of a run.
const OLDEST_NANOS: u64 = 20 * 365 * 24 * 3600 * 1_000_000_000;
const THREAD_IDS: usize = 64;
/// The most operators that one operator is said to wait for.
pub(super) const WAITED_FOR: usize = 8;
const VICTIMS: usize = 64;
/// As many buckets as `Lengths` has.
pub(super) const BUCKETS: usize = 128;

fn refuse<T>(field: &'static str, problem: impl Into<String>) -> Result<T, MergeError> {
    let problem = problem.into();
    Err(MergeError::Field { field, problem })
}

fn texts<'a>(
    field: &'static str,
    texts: impl IntoIterator<Item = &'a String>,
) -> Result<(), MergeError> {
    if texts.into_iter().any(|text| text.len() > TEXT_BYTES) {
        return refuse(field, format!("has a text of over {TEXT_BYTES} bytes"));
    }
    Ok(())
}

fn elapsed(field: &'static str, nanos: u64) -> Result<(), MergeError> {
    if nanos > OLDEST_NANOS {
        return refuse(field, "is over 20 years: count from the start of the run");
    }
    Ok(())
}

/// The run that `hello` describes, with its interval filled in, and its thresholds.
pub(super) fn hello(hello: &Hello) -> Result<(RunInfo, Settings), MergeError> {
    let mut run = hello.run.clone().unwrap_or_default();
    for (field, text) in [("hello.run.name", &run.name), ("hello.run.id", &run.id)] {
        if text.is_empty() {
            return refuse(field, "is required");
        }
    }
    let names = [
        &hello.run_key,
        &hello.process,
        &hello.instance,
        &hello.host,
        &hello.machine,
    ];
    let labels = run.labels.iter().flat_map(|(key, value)| [key, value]);
    texts("hello", labels.chain(names).chain([&run.name, &run.id]))?;
    if run.labels.len() > LABELS {
        return refuse("hello.run.labels", format!("has over {LABELS} entries"));
    }
    for (field, nanos) in [
        ("hello.run.interval_nanos", run.interval_nanos),
        ("hello.run.window_nanos", run.window_nanos),
    ] {
        if nanos != 0 && !PERIOD_NANOS.contains(&nanos) {
            return refuse(field, "must be from 10 ms to 60 s, in nanoseconds");
        }
    }
    if run.interval_nanos == 0 {
        run.interval_nanos = DEFAULT_INTERVAL_NANOS;
    }
    elapsed("hello.elapsed_nanos", hello.elapsed_nanos)?;
    let settings = match hello.settings.as_str() {
        "" => Ok(Settings::default()),
        json => serde_json::from_str::<Settings>(json).map_err(|error| clipped(error.to_string())),
    };
    match settings.and_then(|settings| settings.problem().map_or(Ok(settings), Err)) {
        Ok(settings) => Ok((run, settings)),
        Err(problem) => refuse("hello.settings", format!("cannot be used: {problem}")),
    }
}

pub(super) fn topology(topology: &Topology) -> Result<(), MergeError> {
    texts("topology", topology.texts())?;
    let mut channels = topology.channels.iter();
    if channels.any(|channel| channel.sender_remote && channel.receiver_remote) {
        let problem = "has one with both ends remote: a process reports only its own ends";
        return refuse("topology.channels", problem);
    }
    Ok(())
}

/// Also cuts it down to what is used of it, since it may wait for slower processes.
pub(super) fn sample(sample: &mut Sample) -> Result<(), MergeError> {
    elapsed("sample.elapsed_nanos", sample.elapsed_nanos)?;
    let gauges = sample.operators.iter().flat_map(|row| &row.gauges);
    texts("sample.operators.gauges", gauges.map(|gauge| &gauge.name))?;
    texts("sample.affinity", [&sample.affinity])?;
    if !sample.affinity.is_empty() && Affinity::parse(&sample.affinity).is_none() {
        return refuse(
            "sample.affinity",
            "must list cores below 8,192 in rising order, as 0-3,8 does",
        );
    }
    (sample.coverage, sample.processes) = (None, Vec::new());
    cut(&mut sample.refusals, sample.channels.len());
    cut(&mut sample.timings, MOST_TIMINGS);
    for row in &mut sample.timings {
        let most = most_buckets(row.kind());
        for distribution in [&mut row.ended, &mut row.open].into_iter().flatten() {
            cut(&mut distribution.weights, most);
        }
    }
    cut(&mut sample.warnings, MOST_NOTES);
    cut(&mut sample.holds, MOST_NOTES);
    for hold in &mut sample.holds {
        cut(&mut hold.victims, VICTIMS);
    }
    for row in &mut sample.operators {
        cut(&mut row.waited_for, WAITED_FOR);
        cut(&mut row.named_waits, WAITED_FOR);
        for wait in &mut row.named_waits {
            wait.name = clipped(std::mem::take(&mut wait.name));
        }
        row.advice = clipped(std::mem::take(&mut row.advice));
        cut(&mut row.thread_ids, THREAD_IDS);
        let series = [
            &mut row.steps,
            &mut row.blocked_waits,
            &mut row.starved_waits,
        ];
        for lengths in series.into_iter().flatten() {
            cut(&mut lengths.counts, BUCKETS);
        }
    }
    let holds = sample.holds.iter_mut().map(|hold| &mut hold.text);
    for text in holds.chain(&mut sample.warnings).chain([&mut sample.error]) {
        *text = clipped(std::mem::take(text));
    }
    Ok(())
}

fn cut<T>(list: &mut Vec<T>, most: usize) {
    list.truncate(most);
    list.shrink_to(most);
}

fn clipped(mut text: String) -> String {
    text.truncate(text.floor_char_boundary(TEXT_BYTES));
    text.shrink_to(TEXT_BYTES);
    text
}
