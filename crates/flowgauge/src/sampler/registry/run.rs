//! What all handles of one run share.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use arc_swap::ArcSwapOption;
use crossbeam_channel::{Receiver, Sender};
use flowgauge_probe::{
    ChannelCell, Clock, LaneCell, OnceBox, PerProcess, Process, SharedHistogram, Slab, TouchedRows,
    WorkerCell,
};
use flowgauge_proto::{RunInfo, State};
use flowgauge_status::Snapshot;

use super::state::SharedState;
use super::warnings::Warnings;
use super::{Registration, Registry};
use crate::sampler::{Command, Log};
use crate::switch::lock;
use crate::types::{Endpoint, ServeError, clip, limits};

/// How and when a run ended.
pub(crate) struct End {
    pub(crate) state: State,
    pub(crate) error: String,
    pub(crate) at: u64,
}

pub(crate) struct RunCore {
    pub(crate) info: RunInfo,
    /// Tells this run from the others of the process. It is never 0.
    pub(crate) tag: u32,
    /// In a forked child, nothing observes the run.
    pub(crate) process: Process,
    pub(crate) clock: Clock,
    pub(crate) began_at: u64,
    pub(crate) workers: Arc<Slab<WorkerCell>>,
    pub(crate) channels: Arc<Slab<ChannelCell>>,
    pub(crate) lanes: Arc<Slab<LaneCell>>,
    /// The rows that have begun a new life, which the sampler may have stopped reading.
    pub(crate) touched: TouchedRows,
    /// The latencies of stamped records that the sampler has yet to take.
    pub(crate) latencies: SharedHistogram<7>,
    /// Only the engine's threads lock it, so they never wait for the sampler.
    registry: Mutex<Registry>,
    warnings: Arc<Warnings>,
    /// Running or paused. Once `end` is set, this no longer counts.
    pub(crate) state: SharedState,
    pub(crate) end: OnceLock<End>,
    first_failure: OnceBox<String>,
    /// Set while the sampler has been asked for an early sample and has not taken it.
    pub(crate) sample_wanted: AtomicBool,
    sampler: Option<Sender<Command>>,
    /// The engine's latest [`Hold`](crate::Hold)s, and when it set them.
    pub(crate) holds: ArcSwapOption<(u64, Vec<flowgauge_proto::Hold>)>,
    pub(crate) log: Log,
    pub(crate) latest: ArcSwapOption<Snapshot>,
    pub(crate) server: OnceLock<Result<Endpoint, ServeError>>,
}

unwind_safe!(RunCore);

impl RunCore {
    /// A run that begins now, and the queue on which its topology reaches its reader. The limits on
    /// the topology bound that queue.
    pub(crate) fn new(
        info: RunInfo,
        clock: Clock,
        sampler: Option<Sender<Command>>,
    ) -> (Arc<Self>, Receiver<Registration>) {
        static RUNS: AtomicU32 = AtomicU32::new(0);
        let (announce, registrations) = crossbeam_channel::unbounded();
        let warnings = Arc::new(Warnings::new(announce.clone()));
        let run = Self {
            info,
            tag: RUNS.fetch_add(1, Ordering::Relaxed) % u32::MAX + 1,
            process: Process::current(),
            began_at: clock.now(),
            clock,
            workers: Arc::default(),
            channels: Arc::default(),
            lanes: Arc::default(),
            touched: TouchedRows::default(),
            latencies: SharedHistogram::default(),
            registry: Mutex::new(Registry::new(announce, Arc::clone(&warnings))),
            warnings,
            state: SharedState::default(),
            end: OnceLock::new(),
            first_failure: OnceBox::new(),
            sample_wanted: AtomicBool::new(false),
            sampler,
            holds: ArcSwapOption::empty(),
            log: Log::here(),
            latest: ArcSwapOption::empty(),
            server: OnceLock::new(),
        };
        run.state.set_unless_ended(State::Running);
        (Arc::new(run), registrations)
    }

    /// A run that observes nothing, and starts no thread.
    pub(crate) fn inert() -> Arc<Self> {
        // The real clock would first have to be calibrated.
        Self::new(RunInfo::default(), Clock::manual().0, None).0
    }

    /// Whether it stands in for a run that is not there, is switched off, or was inherited by a forked
    /// child. It observes nothing.
    pub(crate) fn is_inert(&self) -> bool {
        self.info.id.is_empty() || !self.process.is_current()
    }

    /// `None` if the run is inert. In a forked child, the lock may be held by a thread that is not there.
    pub(crate) fn registry(&self) -> Option<MutexGuard<'_, Registry>> {
        (!self.is_inert()).then(|| lock(&self.registry))
    }

    /// Puts `warning` in the status and the host's log, once.
    pub(crate) fn warn(&self, warning: String) {
        self.warnings.add(warning);
    }

    /// Warns of a fault in how the process was set up. It applies to every run, so only the first run
    /// gets the warning. Without a subscriber it goes to stderr.
    pub(crate) fn warn_of_setup(&self, warning: String) {
        static GIVEN: PerProcess<Mutex<Vec<String>>> = PerProcess::new(Mutex::default);
        let mut given = lock(&GIVEN);
        if given.len() < limits::WARNINGS && !given.contains(&warning) {
            given.push(warning.clone());
            self.log.print_if_unheard(&warning);
            self.warn(warning);
        }
    }

    /// Asks for a sample ahead of the next regular one, because something has ended or paused.
    pub(crate) fn sample_soon(&self) {
        if !self.sample_wanted.load(Ordering::Relaxed)
            && !self.sample_wanted.swap(true, Ordering::Relaxed)
        {
            self.tell_sampler(Command::SampleSoon(self.tag));
        }
    }

    pub(crate) fn tell_sampler(&self, command: Command) {
        if let Some(sampler) = &self.sampler
            && self.process.is_current()
        {
            // The sampler's thread never ends, so this cannot fail.
            let _ = sampler.send(command);
        }
    }

    /// Says that the run has ended now. Returns false if it had ended before.
    pub(crate) fn set_end(&self, state: State, cause: &str) -> bool {
        let (error, at) = (clip(cause), self.clock.now());
        self.end.set(End { state, error, at }).is_ok()
    }

    /// Keeps the first failure, as the cause of a run that ends without being told how.
    pub(crate) fn record_failure(&self, cause: impl FnOnce() -> String) {
        self.first_failure.get_or_init(|| Box::new(cause()));
    }

    pub(crate) fn first_failure(&self) -> Option<&str> {
        self.first_failure.get().map(String::as_str)
    }
}
