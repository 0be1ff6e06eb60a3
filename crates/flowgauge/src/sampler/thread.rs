//! The process's one sampler thread, which decides when each run is sampled.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};
use flowgauge_probe::PerProcess;
use flowgauge_proto::State;

use super::allowance::Allowance;
use super::kernel::{budget, clocksource, suspension::SuspensionDetector};
use super::looks::Looks;
use super::observer::Observer;
use super::sink::Sink;
use crate::Error;
use crate::switch::lock;
use crate::types::{config::DEFAULT_INTERVAL, limits};

/// How long an early sample waits, so that things which end together are seen together.
const DEBOUNCE: Duration = Duration::from_millis(10);

/// After this long, the rows that have ended can fall dormant, with the default window.
const UNTIL_DORMANT: Duration = Duration::from_secs(2);

/// Runs are named by their tags. Each live run has at most three commands in the queue.
pub(crate) enum Command {
    Start(Box<Observer>, Permit),
    SampleSoon(u32),
    /// The sender is dropped once the last sample has been passed on.
    End(u32, Sender<()>),
    /// Ends every run in this state and with this cause, and sends back each run's sinks.
    EndAll(State, String, Sender<Arc<dyn Sink>>),
}

static SAMPLER: PerProcess<Mutex<Option<Sender<Command>>>> = PerProcess::new(Mutex::default);
static LIVE_RUNS: PerProcess<AtomicUsize> = PerProcess::new(AtomicUsize::default);

/// Counts one run towards the limit on live runs, until it is dropped.
pub(crate) struct Permit(());

impl Drop for Permit {
    fn drop(&mut self) {
        LIVE_RUNS.fetch_sub(1, Ordering::Relaxed);
    }
}

/// Admits one more run, and returns the sampler's command queue. `None` if too many runs are live.
pub(crate) fn admit() -> Result<Option<(Sender<Command>, Permit)>, Error> {
    let (others, permit) = (LIVE_RUNS.fetch_add(1, Ordering::Relaxed), Permit(()));
    if others >= limits::LIVE_RUNS {
        return Ok(None);
    }
    let mut sampler = lock(&SAMPLER);
    if sampler.is_none() {
        clocksource::check();
        let (sender, commands) = crossbeam_channel::unbounded();
        flowgauge_probe::spawn("flowgauge", move || Sampler::default().serve(&commands))
            .map_err(Error::Thread)?;
        *sampler = Some(sender);
    }
    Ok(sampler.clone().map(|sampler| (sampler, permit)))
}

/// Ends the runs that are still live. One in which a worker has failed ends as failed, whatever `state`
/// is. Each sink of those runs comes out of the returned queue once it has had the last sample.
pub(crate) fn end_all(state: State, cause: String) -> Receiver<Arc<dyn Sink>> {
    let (reply, sinks) = crossbeam_channel::unbounded();
    if let Some(sampler) = &*lock(&SAMPLER) {
        let _ = sampler.send(Command::EndAll(state, cause, reply));
    }
    sinks
}

/// When one run's next sample is due.
#[derive(Clone, Copy)]
struct Schedule {
    interval: Duration,
    regular: Instant,
    early: Option<Instant>,
    /// There is one early sample to each regular one at most, however many workers end.
    early_is_used: bool,
}

impl Schedule {
    /// The first sample comes soon even if the interval is long, so that there is something to see.
    /// None comes earlier, so that a short run costs one sample.
    fn new(interval: Duration, now: Instant) -> Self {
        Self {
            interval,
            regular: now + interval.min(DEFAULT_INTERVAL),
            early: None,
            early_is_used: true,
        }
    }

    fn due(&self) -> Instant {
        self.early.unwrap_or(self.regular)
    }

    fn want_early(&mut self, now: Instant) {
        if !self.early_is_used && now + 2 * DEBOUNCE < self.regular {
            (self.early, self.early_is_used) = (Some(now + DEBOUNCE), true);
        }
    }

    /// A sample that began at `began` has been taken by `now`.
    fn sampled(&mut self, began: Instant, now: Instant) {
        if self.early.take().is_some() && began < self.regular {
            return;
        }
        self.early_is_used = false;
        // Missed samples are not made up for, and the thread rests for as long as it has worked.
        let next = self.regular + self.interval;
        self.regular = if next > now {
            next
        } else {
            now + self.interval
        }
        .max(now + (now - began));
    }

    /// No sample may come before `until`. Returns whether that costs a good part of an interval.
    fn postpone(&mut self, until: Instant) -> bool {
        let delay = until.saturating_duration_since(self.regular);
        (self.regular, self.early_is_used) = (self.regular + delay, true);
        delay > self.interval / 4
    }
}

struct ScheduledRun {
    observer: Box<Observer>,
    schedule: Schedule,
    _permit: Permit,
}

#[derive(Default)]
struct Sampler {
    runs: HashMap<u32, ScheduledRun>,
    due: BTreeSet<(Instant, u32)>,
    looks: Looks,
    allowance: Allowance,
}

impl Sampler {
    fn serve(mut self, commands: &Receiver<Command>) {
        let mut suspensions = SuspensionDetector::new();
        loop {
            // A look is also charged for the sampler's waking up.
            let cpu = budget::own_cpu();
            let next_sample = self.due.first().map(|&(due, _)| due);
            let due = next_sample.into_iter().chain(self.looks.due()).min();
            let sleep =
                due.map(|due| suspensions.limit(due.saturating_duration_since(Instant::now())));
            let command = match sleep {
                Some(sleep) => commands.recv_timeout(sleep).ok(),
                None => commands.recv().ok(),
            };
            clocksource::check();
            if let Some(gap) = suspensions.check(sleep.unwrap_or(Duration::MAX)) {
                for run in self.runs.values_mut() {
                    run.observer.suspended(gap.clone());
                }
            }
            if let Some(tag) = self.looks.take_turn(Instant::now()) {
                self.look(tag, cpu);
            }
            if let Some(command) = command {
                self.handle(command);
            }
            // At most one sample follows each command, so that neither kind of work starves the other.
            if let Some(&(_, tag)) = self.due.first().filter(|(due, _)| *due <= Instant::now()) {
                self.sample(tag);
            }
        }
    }

    fn handle(&mut self, command: Command) {
        match command {
            Command::Start(observer, permit) => {
                let interval = Duration::from_nanos(observer.run.info.interval_nanos);
                (self.allowance).admit(observer.cpu_limit, self.runs.is_empty());
                // Its first look finds out whether it has threads.
                self.looks.offer(observer.run.tag, Instant::now());
                self.enqueue(ScheduledRun {
                    observer,
                    schedule: Schedule::new(interval, Instant::now()),
                    _permit: permit,
                });
            }
            Command::SampleSoon(tag) => {
                if let Some(mut run) = self.take(tag) {
                    run.schedule.want_early(Instant::now());
                    self.enqueue(run);
                }
            }
            Command::End(tag, _sampling) => self.sample(tag),
            Command::EndAll(state, cause, reply) => {
                for tag in Vec::from_iter(self.runs.keys().copied()) {
                    let Observer { run, sinks, .. } = &*self.runs[&tag].observer;
                    match run.first_failure() {
                        Some(failure) => run.set_end(State::Failed, failure),
                        None => run.set_end(state, &cause),
                    };
                    let sinks = sinks.clone();
                    self.sample(tag);
                    sinks.into_iter().for_each(|sink| drop(reply.send(sink)));
                }
            }
        }
    }

    /// `cpu` is the sampler's processor time before it slept.
    fn look(&mut self, tag: u32, cpu: Duration) {
        let wants_more = self.runs.get_mut(&tag).is_some_and(|run| {
            run.observer.look();
            run.observer.wants_looks()
        });
        let cost = budget::own_cpu().saturating_sub(cpu);
        // Looks rest by a much smaller budget of their own.
        self.allowance.charge(cost, 0, Instant::now());
        let rest = budget::charge_look(cost);
        self.looks.looked(Instant::now(), rest);
        self.looks.want(tag, wants_more, Instant::now());
    }

    fn sample(&mut self, tag: u32) {
        let Some(mut run) = self.take(tag) else {
            return;
        };
        let (began, cpu) = (Instant::now(), budget::own_cpu());
        run.observer
            .run
            .sample_wanted
            .store(false, Ordering::Relaxed);
        let goes_on = run.observer.tick().is_continue();
        let now = Instant::now();
        (self.looks).want(tag, goes_on && run.observer.wants_looks(), now);
        // Where a thread's processor time is unknown, it reads 0.
        let cost = match budget::own_cpu().saturating_sub(cpu) {
            Duration::ZERO => now - began,
            cost => cost,
        };
        if !goes_on {
            return self.allowance.charge_last(cost, now);
        }
        run.schedule.sampled(began, now);
        let mut rest = self.allowance.charge(cost, self.runs.len() + 1, now);
        if run.observer.has_mostly_ended() && self.allowance.has_credit() {
            rest = rest.min(UNTIL_DORMANT);
        }
        if !rest.is_zero() && run.schedule.postpone(now + rest) {
            run.observer.run.warn(format!(
                "Some samples were put off, to keep the sampler within {}% of a core. Counts are still exact.",
                (self.allowance.limit() * 1e3).round() / 10.0
            ));
        }
        self.enqueue(run);
    }

    fn enqueue(&mut self, run: ScheduledRun) {
        let tag = run.observer.run.tag;
        self.due.insert((run.schedule.due(), tag));
        self.runs.insert(tag, run);
    }

    fn take(&mut self, tag: u32) -> Option<ScheduledRun> {
        let run = self.runs.remove(&tag)?;
        self.due.remove(&(run.schedule.due(), tag));
        Some(run)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    #[test]
    fn samples_keep_their_beat_and_skip_what_was_missed() {
        let start = Instant::now();
        let mut schedule = Schedule::new(ms(250), start);
        schedule.sampled(start + ms(252), start + ms(255));
        assert_eq!(schedule.due(), start + ms(500));
        schedule.sampled(start + ms(2000), start + ms(2001));
        assert_eq!(schedule.due(), start + ms(2251));
    }

    #[test]
    fn a_sample_that_outlasts_the_interval_leaves_half_of_the_core() {
        let start = Instant::now();
        let mut schedule = Schedule::new(ms(10), start);
        schedule.sampled(start + ms(10), start + ms(60));
        assert_eq!(schedule.due(), start + ms(110));
    }

    #[test]
    fn a_sample_that_is_put_off_has_no_early_one_before_it() {
        let start = Instant::now();
        let mut schedule = Schedule::new(ms(250), start);
        schedule.sampled(start + ms(250), start + ms(260));
        assert!(!schedule.postpone(start + ms(300)));
        assert_eq!(schedule.due(), start + ms(500));
        assert!(schedule.postpone(start + ms(2000)));
        schedule.want_early(start + ms(300));
        assert_eq!(schedule.due(), start + ms(2000));
    }

    #[test]
    fn an_end_brings_one_early_sample_per_interval() {
        let start = Instant::now();
        let mut schedule = Schedule::new(ms(60_000), start);
        schedule.want_early(start + ms(5));
        assert_eq!(schedule.due(), start + ms(250));
        schedule.sampled(start + ms(250), start + ms(250));
        schedule.want_early(start + ms(1000));
        assert_eq!(schedule.due(), start + ms(1010));
        schedule.sampled(start + ms(1010), start + ms(1011));
        schedule.want_early(start + ms(2000));
        assert_eq!(schedule.due(), start + ms(60_250));
    }
}
