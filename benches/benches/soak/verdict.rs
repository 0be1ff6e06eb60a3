//! Judges a trial: that each fault happened, and that the host came to no harm.

use std::collections::BTreeMap;
use std::time::Duration;

use flowgauge_benches::Targets;
use flowgauge_status::{State, Status};

use crate::INTERVAL;
use crate::clients::{READING, RECONNECTING, STUCK};
use crate::disk::SLOW_WRITE;
use crate::pipeline::{JOBS, Pipeline, RECORDS};
use crate::trial::{Holdings, Outcome};

/// The 2 s for which an end may wait, and time to be scheduled.
const LONGEST_END: Duration = Duration::from_millis(2250);

fn millis(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

pub(crate) fn judge(outcome: &mut Outcome, targets: &mut Targets) {
    faults(outcome, targets);
    output(outcome, targets);
    waits(outcome, targets);
    holdings(&outcome.holdings, targets);
    freshness(outcome, targets);
    endings(outcome, targets);
}

fn faults(outcome: &Outcome, targets: &mut Targets) {
    let (account, cycles) = (&outcome.account, outcome.holdings.len());
    let warnings = |words| {
        account
            .warnings
            .iter()
            .filter(move |text| text.contains(words))
    };
    println!(
        "\nFaults. The server dropped {} stuck clients",
        outcome.traffic.dropped
    );
    for (what, count, least) in [
        (
            "clients whose sockets were full",
            outcome.full_sockets,
            STUCK,
        ),
        (
            "reconnections",
            outcome.traffic.reconnections as usize,
            10 * RECONNECTING * cycles,
        ),
        (
            "jobs in the long run",
            account.long_jobs as usize,
            JOBS as usize * cycles,
        ),
        ("short runs", account.short_runs as usize, 10 * cycles),
        (
            "panics of a bus",
            account.bus_panics as usize,
            account.short_runs as usize,
        ),
        (
            "writes to a slow disk",
            account.slow_writes as usize,
            5 * cycles,
        ),
        (
            "writes to a full disk",
            account.full_writes as usize,
            5 * cycles,
        ),
        (
            "warnings of a full disk",
            warnings("No space left").count(),
            1,
        ),
        (
            "freezes of the collector",
            outcome.collector_freezes,
            cycles,
        ),
        (
            "warnings of a lost collector",
            warnings("could not be reached").count(),
            1,
        ),
        (
            "new collectors that got the run",
            outcome.collector_returns,
            cycles,
        ),
        (
            "writes that hung at the exit",
            outcome.hung_writes as usize,
            1,
        ),
    ] {
        targets.at_least(what, count as f64, least as f64);
    }
}

fn output(outcome: &Outcome, targets: &mut Targets) {
    let account = &outcome.account;
    let unobserved = (0..JOBS).map(|job| (job, Pipeline::default().result_of(job)));
    let differing = (account.results.symmetric_difference(&unobserved.collect())).count();
    let taken = |report: &Status, id| report.operator(id).and_then(|found| found.records_in);
    let is_exact = |report: &Status| {
        report.run.state == State::Completed
            && taken(report, "fold") == Some(account.long_jobs * RECORDS)
            && taken(report, "check") == Some(account.messages)
    };
    let long_is_wrong = !outcome.long_report.as_ref().is_some_and(is_exact);
    let short = outcome.short_reports.iter();
    let completed = short.filter(|report| report.run.state == State::Completed);
    let wrong = (completed.clone()).filter(|report| taken(report, "fold") != Some(RECORDS));

    println!(
        "\nOutput and files. Of {} short runs, {} have a file and {} are stored whole",
        account.short_runs,
        outcome.short_reports.len(),
        completed.clone().count()
    );
    targets.at_most("results unlike the unobserved ones", differing as f64, 0.0);
    targets.at_most("other panics", account.other_panics as f64, 0.0);
    targets.at_most(
        "files that did not open",
        outcome.files.failures as f64,
        0.0,
    );
    let miscounted = wrong.count() + usize::from(long_is_wrong);
    targets.at_most("stored runs with a wrong total", miscounted as f64, 0.0);
    // Only a run that ends while the disk is full may be lost.
    let share = completed.count() as f64 / account.short_runs as f64;
    targets.at_least("share of short runs stored whole", share, 0.6);
}

fn waits(outcome: &Outcome, targets: &mut Targets) {
    let account = &outcome.account;
    println!(
        "\nWaits, with {} messages through the hooks",
        account.messages
    );
    for (what, waits) in [
        ("hooks", account.in_hooks),
        ("declarations", account.in_declarations),
        ("starts, and ends that do not wait", account.in_runs),
    ] {
        println!(
            "{what}: {} sleeps in {} stretches of {:.1?} in all, the longest at most {:.1?}",
            waits.sleeps, waits.stretches, waits.watched, waits.longest
        );
    }
    let hooks = account.in_hooks;
    let unexplained = hooks.sleeps - hooks.sleeps_in_faults;
    targets.at_most(
        "sleeps in hooks, page faults apart",
        unexplained as f64,
        0.0,
    );
    // If faults were common, a wait could hide behind one.
    let faulted = hooks.faulted as f64 / hooks.stretches as f64;
    targets.at_most("share of those stretches with a page fault", faulted, 0.01);
    // These allocate, start threads and take short locks, so they may sleep, though never on a fault.
    let longest = account.in_declarations.longest.max(account.in_runs.longest);
    let limit = millis(SLOW_WRITE) / 4.0;
    targets.at_most("ms of the longest other sleep", millis(longest), limit);
}

fn holdings(cycles: &[Holdings], targets: &mut Targets) {
    let first_and_most = |figure: fn(&Holdings) -> usize| {
        let most = cycles[1..].iter().map(figure).max().unwrap();
        (figure(&cycles[0]) as f64, most as f64)
    };
    let ratio = |(first, most): (f64, f64)| most / first;
    let growth = |(first, most): (f64, f64)| most - first;
    println!("\nThe most at the end of a later cycle, against the first");
    targets.guarded(
        "heap, as a ratio",
        ratio(first_and_most(|held| held.heap)),
        1.05,
        1.07,
    );
    targets.at_most(
        "resident memory, as a ratio",
        ratio(first_and_most(|held| held.resident)),
        1.25,
    );
    targets.at_most(
        "more descriptors",
        growth(first_and_most(|held| held.descriptors)),
        0.0,
    );
    targets.at_most(
        "more threads",
        growth(first_and_most(|held| held.threads)),
        0.0,
    );
}

fn freshness(outcome: &mut Outcome, targets: &mut Targets) {
    let ages = &mut outcome.readings.ages;
    ages.sort_by(f64::total_cmp);
    let intervals = |share: f64| {
        let age = ages.get((ages.len().saturating_sub(1) as f64 * share) as usize);
        age.map_or(f64::NAN, |age| age / INTERVAL.as_secs_f64())
    };
    println!(
        "\nThe age of {} updates when replaced, in intervals: {:.2} at the median and {:.2} at most",
        ages.len(),
        intervals(0.5),
        intervals(1.0)
    );
    targets.at_most("at the 99th percentile", intervals(0.99), 2.0);
    let saw_the_end = outcome.readings.saw_the_end as f64;
    targets.at_least(
        "readers that stayed to the end",
        saw_the_end,
        READING as f64,
    );
    targets.at_most(
        "failed reconnections",
        outcome.traffic.failed_reconnections as f64,
        0.0,
    );
}

/// The median and the highest value, from how often each occurred.
fn median_and_most(counts: &BTreeMap<u64, u64>) -> (f64, f64) {
    let repeated = |(&value, &count)| std::iter::repeat_n(value as f64, count as usize);
    let values: Vec<_> = counts.iter().flat_map(repeated).collect();
    (values[values.len() / 2], values[values.len() - 1])
}

fn endings(outcome: &Outcome, targets: &mut Targets) {
    println!("\nDropping a run that waits for its end");
    let (mut usual, mut longest) = (f64::NAN, f64::NAN);
    for (period, counts) in &outcome.account.drops {
        let (median, most) = median_and_most(counts);
        println!("with {period}: {median} ms at the median and {most} ms at most");
        longest = longest.max(most);
        usual = usual.max(median);
    }
    targets.at_most("ms at the median, under the worst fault", usual, 50.0);
    targets.at_most("ms at most", longest, millis(LONGEST_END));
    let exit = outcome.exit.map_or(f64::INFINITY, millis);
    targets.at_most("ms until the process had exited", exit, millis(LONGEST_END));
}
