use std::{sync::LazyLock, time::Duration};

use fastrand::Rng;
use flowgauge_proto::{Message, Sample};
use flowgauge_status::input::{Dormant, RowSet};
use flowgauge_store::{Replay, Result, Subject};

use crate::{Target, frames, invariants, mutate, seeds};

/// A run file: opened, replayed forwards and backwards, charted, listed and reported.
pub const RUN_FILE: Target = Target {
    read: |input| replay(input).is_ok(),
    seeds: || &SEEDS,
    mutate,
    repair: frames::repair,
};

static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let mut files = seeds::run_files();
    files.push(with_partial_samples(&files[0]));
    files
});

/// The file as if its first worker and its first channel had been dormant after its first sample.
fn with_partial_samples(file: &[u8]) -> Vec<u8> {
    let dormant = Dormant {
        workers: RowSet::from_iter([0]),
        channels: RowSet::from_iter([0]),
        ..Dormant::default()
    };
    let mut all = frames::split(file).unwrap();
    for frame in all
        .iter_mut()
        .filter(|(kind, _)| *kind == frames::SAMPLE)
        .skip(1)
    {
        let partial = dormant.omit_from(&Sample::decode(&frame.1[..]).unwrap());
        *frame = (frames::PARTIAL_SAMPLE, partial.encode_to_vec());
    }
    frames::join(&all, false)
}

fn replay(input: &[u8]) -> Result<()> {
    let mut replay = Replay::from_bytes("the input", input.to_vec())?;
    let report = replay.report()?;
    invariants::folded(&report);
    assert_eq!(replay.summary()?.state, report.run.state);

    let first = replay.at(Duration::ZERO)?;
    let mut last = first.clone();
    for (from, to) in replay.replayable().into_iter().take(2) {
        // Just before the end, where the status would be the report.
        last = replay.at(to.saturating_sub(Duration::from_nanos(1)))?;
        invariants::snapshot(&last);
        invariants::snapshot(&replay.at(from + (to - from) / 2)?);
    }
    let again = replay.at(Duration::ZERO)?;
    assert_eq!(again.status(), first.status(), "seeking changed a status");

    let subject = match (report.links.first(), report.operators.first()) {
        (Some(link), _) if input.len().is_multiple_of(2) => Some(Subject::Link(link.to_ref())),
        (_, operator) => operator.map(|row| Subject::Operator(row.id.to_string())),
    };
    if let Some(subject) = subject {
        let history = replay.history(&subject, 3)?;
        assert!(history.seconds.len() <= 3 && history.seconds.is_sorted());
        for column in history.columns.values() {
            assert_eq!(column.len(), history.seconds.len());
            assert!(column.iter().flatten().all(|value| value.is_finite()));
        }
    }
    let plain = frames::split(input).map(|all| frames::join(&all, false));
    invariants::uses(&report, last.status(), plain.as_deref().unwrap_or(input));
    Ok(())
}

fn mutate(input: &[u8], random: &mut Rng) -> Option<Vec<u8>> {
    let mut all = frames::split(input)?;
    // A report rests on the topology and the last sample.
    let chosen = match random.u8(..8) {
        0 => None,
        1 | 2 => all.iter_mut().find(|(kind, _)| *kind == frames::TOPOLOGY),
        3 | 4 => all.last_mut(),
        _ => random.choice(&mut all),
    };
    match chosen {
        Some((_, payload)) => *payload = mutate::value(payload, random),
        None => mutate::rearrange(&mut all, random),
    }
    Some(frames::join(&all, random.u8(..10) == 0))
}
