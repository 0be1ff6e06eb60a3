//! What is known of the thread of one worker's row, and how that changes the row.

use flowgauge_probe::{ActivityKind, WorkerCell};
use flowgauge_proto::{Activity, Times, WorkerSample};

use super::locks::{Locks, Sleeper};
use super::split::{Interval, Sleeps, Split};
use super::{Kernel, Scan};
use crate::sampler::kernel::syscalls::Sleep;
use crate::sampler::kernel::threads::{Schedstat, ThreadState};

/// Sleep under this part of an interval is too little to look for its cause.
const NEGLIGIBLE: u64 = 100;

/// Busy time that the row shows in other states.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Moved {
    from_data: u64,
    from_control: u64,
    to_awaiting: u64,
    to_outside: u64,
}

/// The sleep in which the last look found the thread. It lasts while the thread's processor time stands still.
#[derive(Clone, Copy)]
struct OpenSleep {
    sleep: Sleep,
    cpu: u64,
    first_seen: u64,
}

#[derive(Default)]
pub(super) struct Thread {
    /// The position of the row.
    pub(super) position: u32,
    /// The system's id of the thread that the row has, or had last.
    id: u32,
    /// While busy, and while awaiting.
    sleeps: [Sleeps; 2],
    open_sleep: Option<OpenSleep>,
    /// Whether enough of its last interval was sleep, or it is new.
    pub(super) wants_looks: bool,
    schedstat: Schedstat,
    /// Its wait for a core per time on a core, between the last two readings of `schedstat`.
    wait_ratio: f64,
    /// The hooks' own figures at the last sample.
    times: Times,
    cpu: u64,
    step: Option<u64>,
    moved: Moved,
    moved_in_step: u64,
    /// When busy time was last moved.
    moved_at: Option<u64>,
}

impl Thread {
    /// If samples have shown the row before, its time so far stays as it is: moving it would lower a total.
    pub(super) fn new(position: u32, earlier: Option<&WorkerSample>) -> Self {
        Self {
            position,
            wants_looks: true,
            times: earlier.and_then(|row| row.times).unwrap_or_default(),
            cpu: earlier.and_then(|row| row.cpu_nanos).unwrap_or(0),
            ..Self::default()
        }
    }

    /// For a `row` that was dormant, and has had time `moved`.
    pub(super) fn resume(position: u32, row: &WorkerSample, moved: Moved) -> Self {
        let mut thread = Self::new(position, Some(row));
        thread.times.data_nanos += moved.from_data;
        thread.times.control_nanos += moved.from_control;
        thread.times.awaiting_nanos -= moved.to_awaiting;
        thread.times.starved_outside_nanos -= moved.to_outside;
        Self { moved, ..thread }
    }

    /// The time that its row shows in other states than the hooks do, if there is any.
    pub(super) fn moved(&self) -> Option<Moved> {
        Some(self.moved).filter(|moved| *moved != Moved::default())
    }

    fn follow(&mut self, id: u32) {
        if std::mem::replace(&mut self.id, id) != id {
            (self.open_sleep, self.schedstat) = (None, Schedstat::default());
        }
    }

    /// Notes what the thread sleeps in, if its worker is busy or awaiting. A probed channel's own sleep is
    /// in neither state, so it is never counted.
    pub(super) fn look(&mut self, cell: &WorkerCell, kernel: &impl Kernel, now: u64) -> Option<()> {
        let id = kernel.thread_id(cell)?;
        self.follow(id);
        let activity = || {
            cell.read(now, &Default::default())
                .map(|now| (now.activity, now.activity_nanos))
        };
        let before = activity()?;
        let state = match before.0.kind() {
            ActivityKind::Data | ActivityKind::Control => 0,
            ActivityKind::Awaiting if !before.0.has_target() => 1,
            _ => return None,
        };
        let (cpu, last) = (kernel.cpu(cell)?, self.open_sleep.take());
        let open = match last.filter(|last| last.cpu == cpu) {
            Some(unchanged) => unchanged,
            None => {
                let sleep = match kernel.state(id)? {
                    ThreadState::Running => return None,
                    ThreadState::Asleep(sleep) => sleep,
                    ThreadState::Restarted => last?.sleep,
                };
                // The worker may have changed its state meanwhile, or have ended and left its id to another.
                (activity()? == before).then_some(OpenSleep {
                    sleep,
                    cpu,
                    first_seen: now,
                })?
            }
        };
        self.open_sleep = Some(open);
        self.sleeps[state].add(open.sleep);
        Some(())
    }

    /// Tells `locks` of the futexes that looks have found in this interval.
    pub(super) fn note_futexes(&self, operator: u32, locks: &mut Locks, now: u64) {
        for address in self.sleeps.iter().flat_map(Sleeps::fresh_futexes) {
            locks.saw(
                address,
                Sleeper {
                    thread: self.id,
                    operator,
                },
                now,
            );
        }
    }

    /// Asks the kernel what a sample needs: the wait for a core, and a look if there has been none.
    pub(super) fn ask(
        &mut self,
        row: &WorkerSample,
        cell: &WorkerCell,
        kernel: &impl Kernel,
        now: u64,
    ) {
        let Some(id) = kernel.thread_id(cell) else {
            return;
        };
        self.follow(id);
        if self.interval(row).on_core > 0
            && let Some(latest) = kernel.schedstat(id)
            && let Some(ran) = latest
                .on_core
                .checked_sub(self.schedstat.on_core)
                .filter(|&ran| ran > 0)
        {
            self.wait_ratio =
                latest.core_wait.saturating_sub(self.schedstat.core_wait) as f64 / ran as f64;
            self.schedstat = latest;
        }
        let interval = self.interval(row);
        let mut states = interval.asleep().into_iter().zip(&self.sleeps);
        let least = (interval.busy + interval.awaiting) / NEGLIGIBLE;
        if states.any(|(asleep, sleeps)| asleep > least && !sleeps.is_fresh()) {
            self.look(cell, kernel, now);
        }
    }

    /// With `schedstat` read at both ends, the wait for a core is exact. Otherwise the last ratio stands in.
    fn interval(&self, row: &WorkerSample) -> Interval {
        let times = row.times.unwrap_or_default();
        let on_core = row.cpu_nanos.unwrap_or(0).saturating_sub(self.cpu);
        Interval {
            busy: (times.data_nanos + times.control_nanos)
                .saturating_sub(self.times.data_nanos + self.times.control_nanos),
            awaiting: times
                .awaiting_nanos
                .saturating_sub(self.times.awaiting_nanos),
            on_core,
            core_wait: (on_core as f64 * self.wait_ratio).round() as u64,
        }
    }

    /// Ends the interval and corrects `row`. Returns the split, if the thread `is_known`.
    pub(super) fn end_interval(
        &mut self,
        row: &mut WorkerSample,
        is_known: bool,
        is_source: bool,
        locks: &Locks,
        scan: Scan<'_>,
    ) -> Option<Split> {
        let (now, passed) = (scan.now, scan.since_last);
        let (interval, times) = (self.interval(row), row.times.unwrap_or_default());
        let split = is_known.then(|| Split::of(interval, &self.sleeps, self.id, is_source, locks));
        let (to_awaiting, to_outside) = split
            .as_ref()
            .map_or((0, 0), |split| (split.to_awaiting, split.to_outside));
        let moved = to_awaiting + to_outside;
        let from_data = moved.min(times.data_nanos.saturating_sub(self.times.data_nanos));
        self.moved.from_data += from_data;
        self.moved.from_control += moved - from_data;
        self.moved.to_awaiting += to_awaiting;
        self.moved.to_outside += to_outside;

        let asleep: u64 = interval.asleep().iter().sum();
        self.wants_looks = is_known && asleep > passed / NEGLIGIBLE;
        self.sleeps.iter_mut().for_each(Sleeps::end_interval);
        if !self.wants_looks && interval.busy > passed / 2 {
            // It has only computed, so what it once slept in says nothing of its next sleep.
            self.sleeps = Default::default();
        }
        if moved > passed / NEGLIGIBLE {
            self.moved_at = Some(now);
        }
        let cpu = row.cpu_nanos.unwrap_or(self.cpu);
        let step = row.step_nanos.unwrap_or(0);
        self.moved_in_step = match self.step {
            Some(before) if step >= before + interval.busy => self.moved_in_step + moved,
            _ => {
                (u128::from(moved) * u128::from(step.min(interval.busy))
                    / u128::from(interval.busy.max(1))) as u64
            }
        };
        (self.times, self.cpu, self.step) = (times, cpu, row.step_nanos);
        self.correct(row, is_source, now);
        split
    }

    fn correct(&self, row: &mut WorkerSample, is_source: bool, now: u64) {
        if let Some(times) = &mut row.times {
            times.data_nanos -= self.moved.from_data;
            times.control_nanos -= self.moved.from_control;
            times.awaiting_nanos += self.moved.to_awaiting;
            times.starved_outside_nanos += self.moved.to_outside;
        }
        // A stale row repeats what was corrected before.
        if row.stale {
            return;
        }
        row.step_nanos = row
            .step_nanos
            .map(|step| step.saturating_sub(self.moved_in_step));
        if !matches!(row.activity(), Activity::Data | Activity::Control) {
            return;
        }
        // A look at this sample reads the processor time after the row did, so it can be higher.
        let open = self.open_sleep.filter(|open| open.cpu >= self.cpu);
        let since = match open.map(|open| (open.sleep, open.first_seen)) {
            Some((Sleep::Parked(_), since)) => {
                row.set_activity(Activity::Awaiting);
                Some(since)
            }
            Some((Sleep::Receive, since)) if is_source => {
                row.set_activity(Activity::StarvedOutside);
                Some(since)
            }
            _ => self.moved_at,
        };
        if let Some(since) = since {
            row.activity_nanos = row.activity_nanos.min(now.saturating_sub(since));
        }
    }

    /// Puts the hooks' own times back, from which the next scan of the workers goes on.
    pub(super) fn restore(&self, row: &mut WorkerSample) {
        if row.times.is_some() {
            row.times = Some(self.times);
        }
    }
}
