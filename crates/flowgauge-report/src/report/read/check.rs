//! What a report cannot say, however it was edited.

use std::collections::HashSet;
use std::ops::RangeInclusive;

use flowgauge_status::words::shorten;
use flowgauge_status::{Heat, LinkStatus, OperatorStatus, ScopeStatus, Status};

/// Every measured figure is 0 or in this range, and the ratio of two such figures cannot overflow.
const MAGNITUDES: RangeInclusive<f64> = 1e-40..=1e40;

/// Checks that each field of `$row` is in its range. The fault names it as JSON does.
macro_rules! figures {
    ($row:expr, shares: [$($share:ident),*], amounts: [$($amount:ident),*]) => {
        $(figure(stringify!($share), $row.$share.into(), true)?;)*
        $(figure(stringify!($amount), $row.$amount.into(), false)?;)*
    };
}

fn figure(field: &str, value: Option<f64>, is_share: bool) -> Result<(), String> {
    let Some(value) = value else {
        return Ok(());
    };
    let problem = if is_share && !(0.0..=1.0).contains(&value) {
        "is not a share from 0 to 1"
    } else if value < 0.0 {
        "is negative"
    } else if value != 0.0 && !MAGNITUDES.contains(&value) {
        "cannot have been measured"
    } else {
        return Ok(());
    };
    let mut words = field.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    let name = words.fold(first, |name, word| {
        name + &word[..1].to_uppercase() + &word[1..]
    });
    Err(format!("`{name}` is {value:?}, which {problem}"))
}

pub(super) fn check(status: &Status) -> Result<(), String> {
    run(status).map_err(|fault| format!("in the run, {fault}"))?;
    let place = |kind: &str, id: &str, fault| format!("in {kind} `{}`, {fault}", shorten(id, 80));
    let mut ids = HashSet::new();
    for row in &status.operators {
        if !ids.insert(&row.id) {
            let id = shorten(&row.id, 80);
            return Err(format!("two operators have the id `{id}`"));
        }
        operator(row).map_err(|fault| place("operator", &row.id, fault))?;
    }
    for row in &status.links {
        let ends = [&row.source, &row.target];
        if let Some(end) = ends.into_iter().find(|end| !ids.contains(end)) {
            let end = shorten(end, 80);
            return Err(format!("a link names `{end}`, which is no operator"));
        }
        link(row).map_err(|fault| place("link", &row.to_ref().to_string(), fault))?;
    }
    for row in &status.scopes {
        scope(row).map_err(|fault| place("scope", &row.id, fault))?;
    }
    Ok(())
}

fn run(status: &Status) -> Result<(), String> {
    figures!(status.run, shares: [], amounts: [elapsed_seconds, window_seconds, records_per_second]);
    figures!(status.cpu, shares: [], amounts: [cores, used_cores, idle_cores, seconds]);
    for phase in &status.phases {
        figures!(phase, shares: [], amounts: [start_seconds, end_seconds]);
    }
    for line in &status.lines {
        figures!(line, shares: [], amounts: [busy_seconds]);
    }
    Ok(())
}

fn operator(row: &OperatorStatus) -> Result<(), String> {
    figures!(row,
        shares: [
            busy, starved, blocked, awaiting, runnable, paused, starved_outside, busiest_worker,
            load, thread_load
        ],
        amounts: [
            mean_workers, records_in_per_second, records_out_per_second, busy_seconds, data_seconds, control_seconds,
            idle_seconds, seconds_per_record, cpu_seconds, cpu_cores, quiet_seconds, silent_seconds
        ]
    );
    for &busy in &row.worker_busy {
        figure("worker_busy", Some(busy), true)?;
    }
    heat(&row.heat)
}

fn link(row: &LinkStatus) -> Result<(), String> {
    figures!(row,
        shares: [blocked, starved, pressure, utilization, peak_utilization],
        amounts: [messages_per_second, records_per_second, bytes_per_second, longest_blocked_seconds]
    );
    figure(
        "backlog_growth_per_second",
        row.backlog_growth_per_second.map(f64::abs),
        false,
    )
}

fn scope(row: &ScopeStatus) -> Result<(), String> {
    figures!(row, shares: [busiest_worker], amounts: [self_seconds, inclusive_seconds]);
    heat(&row.heat)
}

fn heat(heat: &Heat) -> Result<(), String> {
    figures!(heat, shares: [runtime, throughput, imbalance], amounts: []);
    Ok(())
}
