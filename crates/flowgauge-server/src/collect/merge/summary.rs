//! All of the merged sample that is no sum of counters: states, gauges, holds and warnings.

use flowgauge_proto::{Coverage, GaugeSample, Hold, Sample};
use flowgauge_status::{
    State,
    input::MOST_NOTES,
    words::{counted, duration, list},
};

use super::{
    clock::Time,
    process::{Process, Standing},
    totals::Totals,
};

/// The worst comes first.
const ENDS: [State; 4] = [
    State::Failed,
    State::Killed,
    State::Interrupted,
    State::Completed,
];

fn members(processes: &[Process]) -> impl Iterator<Item = &Process> + Clone {
    processes.iter().filter(|process| process.is_shown())
}

fn is_paused(process: &Process) -> bool {
    !process.silent && State::from(process.counted.state()) == State::Paused
}

/// The state of the run, and why it has failed.
pub(super) fn state(processes: &[Process], is_last: bool, sample: &mut Sample) {
    let end = |process: &Process| process.end().unwrap_or(State::Interrupted);
    let mut live = members(processes).filter(|process| !process.counted_end());
    let state = match is_last {
        true => (ENDS.into_iter())
            .find(|&worst| members(processes).any(|process| end(process) == worst))
            .unwrap_or(State::Interrupted),
        false if live.clone().next().is_some() && live.all(is_paused) => State::Paused,
        false => State::Running,
    };
    sample.set_state(state.into());
    let culprit = members(processes)
        .filter(|process| is_last && !process.counted.error.is_empty())
        .min_by_key(|process| process.sampled_until());
    sample.error = culprit.map_or_else(String::new, |culprit| match processes {
        [_] => culprit.counted.error.clone(),
        _ => format!("process {}: {}", culprit.label(), culprit.counted.error),
    });
}

/// The states that engines have set and their gauges, and which operators are silent.
pub(super) fn operators(processes: &[Process], totals: &mut Totals, coverage: &mut Coverage) {
    let rows = &mut totals.sample_mut().operators;
    let (mut states, mut silent) = (vec![None; rows.len()], vec![false; rows.len()]);
    rows.iter_mut().for_each(|row| row.gauges.clear());
    for process in members(processes) {
        let positions = &process.positions;
        for (own, (&position, &hosts)) in
            positions.operators.iter().zip(&positions.hosts).enumerate()
        {
            let row = process.counted.operators.get(own);
            let state = match row.map_or(State::Unknown, |row| row.state().into()) {
                state if hosts && is_paused(process) && !state.has_ended() => State::Paused,
                state => state,
            };
            if hosts || state != State::Unknown {
                let joint = &mut states[position as usize];
                *joint = Some(joint.map_or(state, |other| joint_state(other, state)));
            }
            silent[position as usize] |= hosts && process.silent;
            let number = |own| *positions.numbers.get(&(position, own)).unwrap_or(&own);
            let gauges = row.into_iter().flat_map(|row| &row.gauges);
            rows[position as usize]
                .gauges
                .extend(gauges.map(|gauge| GaugeSample {
                    worker: gauge.worker.map(number),
                    value: gauge.value.filter(|_| !process.silent),
                    ..gauge.clone()
                }));
        }
    }
    for (row, state) in rows.iter_mut().zip(states) {
        row.set_state(state.unwrap_or(State::Unknown).into());
    }
    let positions = (0..).zip(silent).filter(|(_, silent)| *silent);
    coverage.silent_operators = positions.map(|(position, _)| position).collect();
}

/// Where processes disagree, the state is left to follow from the workers.
fn joint_state(first: State, second: State) -> State {
    let either = |state: &State| first == *state || second == *state;
    if first == second {
        first
    } else if first.has_ended() && second.has_ended() {
        ENDS.into_iter().find(either).unwrap_or(first)
    } else if either(&State::Paused) {
        State::Paused
    } else {
        State::Unknown
    }
}

pub(super) fn holds(processes: &[Process], is_last: bool) -> Vec<Hold> {
    let mut holds: Vec<Hold> = Vec::new();
    let speaks = |process: &&Process| !process.silent && (is_last || !process.counted_end());
    for stuck in [true, false] {
        for process in members(processes).filter(speaks) {
            let position = |own: &u32| process.positions.operators.get(*own as usize).copied();
            for hold in (process.counted.holds.iter()).filter(|hold| hold.stuck == stuck) {
                if holds.len() < MOST_NOTES && holds.iter().all(|other| other.text != hold.text) {
                    holds.push(Hold {
                        cause: hold.cause.as_ref().and_then(position),
                        victims: hold.victims.iter().filter_map(position).collect(),
                        ..hold.clone()
                    });
                }
            }
        }
    }
    holds
}

/// `lacking` is the number of channels of which an end has not been reported.
pub(super) fn warnings(
    processes: &[Process],
    lacking: usize,
    now: Time,
    is_last: bool,
) -> Vec<String> {
    let mut warnings = Vec::new();
    let silent: Vec<_> = members(processes)
        .filter(|process| process.silent)
        .collect();
    if let Some(last_seen) = silent.iter().map(|process| process.last_seen()).max() {
        let (who, [has, its]) = subject(&silent);
        let age = duration((now - last_seen).max(0) as f64 / 1e9);
        warnings.push(match is_last {
            true => format!(
                "{who} stopped reporting. Totals lack whatever came after {its} last report."
            ),
            false => format!(
                "{who} {has} not reported for {age}. Totals stand as last heard, and {its} rates \
                 and queues are unknown."
            ),
        });
    }
    let has_failed = |process: &&Process| process.end().is_some_and(|end| end != State::Completed);
    let failed: Vec<_> = members(processes).filter(has_failed).collect();
    if !failed.is_empty() && !is_last {
        let (who, [has, _]) = subject(&failed);
        warnings.push(format!("{who} {has} ended without completing."));
    }
    let gone: Vec<_> = (processes.iter())
        .filter(|process| process.standing != Standing::Member && process.newest.is_some())
        .collect();
    if !gone.is_empty() {
        let (who, [_, its]) = subject(&gone);
        warnings.push(format!(
            "{who} started again. Totals go on from {its} last report, and lack whatever came after it."
        ));
    }
    if lacking > 0 {
        warnings.push(format!(
            "No process has reported the other end of {}, so some workers may be missing from all figures.",
            counted(lacking as u64, "channel")
        ));
    }
    if let Some((process, unknown)) =
        members(processes).find_map(|one| Some((one, one.unknown.as_ref()?)))
    {
        warnings.push(format!(
            "Process {} has sent {unknown}, which this collector does not know and has left out. Check its \
             spelling, or upgrade the collector.",
            process.label()
        ));
    }
    for warning in members(processes).flat_map(|process| &process.counted.warnings) {
        if warnings.len() < MOST_NOTES && !warnings.contains(warning) {
            warnings.push(warning.clone());
        }
    }
    warnings
}

/// Processes as the subject of a sentence, with the forms of "has" and "its" that go with it.
fn subject(processes: &[&Process]) -> (String, [&'static str; 2]) {
    let mut labels: Vec<_> = processes.iter().map(|process| process.label()).collect();
    labels.sort_unstable();
    labels.dedup();
    match &labels[..] {
        [only] => (format!("Process {only}"), ["has", "its"]),
        _ => (
            format!("Processes {}", list(labels.iter())),
            ["have", "their"],
        ),
    }
}
