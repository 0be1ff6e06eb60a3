//! The one line that a worker adds, and the options that can follow it.

use std::any::type_name;
use std::cell::RefCell;
use std::fmt;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use flowgauge::Run;
use timely::logging::TimelyEvent;
use timely::order::Product;
use timely::progress::{Timestamp, timestamp::Refines};
use timely::worker::Worker;

use crate::computation::{Computation, tell};
use crate::frontier::{self, ToOuter};
use crate::lines::Lines;
use crate::logs::{self, Tees};
use crate::record::Recorder;
use crate::watch::Beacon;

const TOO_LATE: &str = "A timely worker was attached after it had begun a dataflow, and timely tells \
    a later logger nothing about that one. Call `attach` before the first `worker.dataflow`.";
const NO_LOG: &str =
    "A timely worker is not observed, because it was made without a timer and so has no log.";
const TWICE: &str = "A timely worker was not attached, because its run has one with that index or with \
    another number of peers. Attach each worker once, and give each computation a run of its own.";
const ATTACHED_ALREADY: &str = "A timely worker was attached twice. The second call does nothing.";
const RESTAMPED: &str = "The program's own \"timely\" logger still gets every event, but stamped with \
    the time at which its batch was passed on. For the true times, give its closure to `tee` instead.";

/// Observes every dataflow that `worker` builds from now on. Call it on each worker, first.
///
/// The process's first worker starts a run that is named after the program, and the run ends with the
/// last. If the status is served, its address goes to stderr. See [`Computation`] for more control.
pub fn attach(worker: &Worker) -> Attached {
    if !flowgauge::ENABLED {
        return Attached::unobserved(worker);
    }
    if Lines::is_open(worker) {
        tell(format_args!("warning: {ATTACHED_ALREADY}"));
        return Attached::unobserved(worker);
    }
    match Computation::of_process(worker) {
        Ok(computation) => computation.attach(worker),
        Err(error) => {
            tell(format_args!(
                "warning: worker {} is not observed: {error}",
                worker.index()
            ));
            Attached::unobserved(worker)
        }
    }
}

/// The options of an attached worker. Set them alike on every worker, before it builds a dataflow.
///
/// The worker stays observed for as long as it lives, whether or not this is kept. Only the
/// `allocator` feature needs it to be kept while dataflows are built.
pub struct Attached {
    worker: Worker,
    /// `None` while flowgauge is off, and if the worker could not be attached.
    live: Option<Live>,
}

struct Live {
    computation: Computation,
    recorder: Rc<RefCell<Recorder>>,
    #[cfg(feature = "signal")]
    beacon: Arc<Beacon>,
    /// Every worker hears all progress, so one in each process is enough to listen to it.
    follows_progress: bool,
    /// The progress logs that it listens to, and what puts each back as it was.
    followed: Vec<(&'static str, logs::Undo)>,
    tees: Tees<TimelyEvent>,
    #[cfg(feature = "differential")]
    differential_tees: crate::arrangements::Readers,
    #[cfg(feature = "allocator")]
    _tracer: crate::lines::allocator::Armed,
}

impl Attached {
    pub(crate) fn new(computation: &Computation, worker: &Worker) -> Self {
        if !flowgauge::ENABLED {
            return Self::unobserved(worker);
        }
        let live = Live::new(computation, worker);
        let live = live
            .map_err(|refusal| computation.shared().warn(refusal))
            .ok();
        Self {
            live,
            worker: worker.clone(),
        }
        .timestamp::<u64>()
        .timestamp::<usize>()
        .timestamp::<u32>()
        .timestamp::<i32>()
    }

    fn unobserved(worker: &Worker) -> Self {
        Self {
            worker: worker.clone(),
            live: None,
        }
    }

    /// The run that the worker reports to, if it is observed.
    pub fn run(&self) -> Option<&Run> {
        Some(&self.live.as_ref()?.computation.shared().run)
    }

    /// Follows who holds the frontier in dataflows whose timestamp is `T`, and in their `iterate`
    /// scopes. `u64`, `usize`, `u32` and `i32` are followed without it.
    pub fn timestamp<T: Timestamp>(self) -> Self {
        self.follow::<T>(None)
            .inner_timestamp::<T, Product<T, u64>>()
    }

    /// Follows who holds the frontier in scopes whose timestamp is `Inner`, inside ones whose
    /// timestamp is `Outer`, which must be followed too.
    ///
    /// ```
    /// # timely::execute_directly(|worker| { if false {
    /// use timely::order::Product;
    ///
    /// let _status = flowgauge_timely::attach(worker).inner_timestamp::<u64, Product<u64, u32>>();
    /// # }});
    /// ```
    pub fn inner_timestamp<Outer: Timestamp, Inner: Refines<Outer>>(self) -> Self {
        self.follow::<Inner>(Some(|time| Box::new(time.clone().to_outer())))
    }

    /// Stops following the timestamp types named so far, the common ones included. Each costs one
    /// worker in the process two clock readings a step, which shows if steps are very short.
    pub fn forget_timestamps(mut self) -> Self {
        if let Some(live) = &mut self.live {
            live.followed
                .drain(..)
                .for_each(|(_, undo)| undo(&self.worker));
        }
        self
    }

    /// Passes the worker's `"timely"` log on, with its true times. `logger` is the closure that you
    /// would have given to `log_register().insert`, which would replace flowgauge's. It works while
    /// flowgauge is off, too.
    pub fn tee(
        self,
        logger: impl FnMut(&Duration, &mut Option<Vec<(Duration, TimelyEvent)>>) + 'static,
    ) -> Self {
        match &self.live {
            Some(live) => live.tees.push(logger),
            None => logs::listen(&self.worker, "timely".into(), |_, _| {})
                .0
                .push(logger),
        }
        self
    }

    /// [`tee`](Self::tee), for the `"differential/arrange"` log.
    #[cfg(feature = "differential")]
    pub fn tee_differential(
        self,
        logger: impl FnMut(
            &Duration,
            &mut Option<Vec<(Duration, differential_dataflow::logging::DifferentialEvent)>>,
        ) + 'static,
    ) -> Self {
        match &self.live {
            Some(live) => live.differential_tees.push(logger),
            None => logs::listen(&self.worker, crate::arrangements::LOG.into(), |_, _| {})
                .0
                .push(logger),
        }
        self
    }

    /// Never sends this worker's thread a signal, although the `signal` feature is on.
    #[cfg(feature = "signal")]
    pub fn without_signal(self) -> Self {
        if let Some(live) = &self.live {
            live.beacon.forbid_signal();
        }
        self
    }

    fn follow<T: Timestamp>(mut self, to_outer: Option<ToOuter<T>>) -> Self {
        let name = type_name::<T>();
        if let Some(live) = self.live.as_mut().filter(|live| live.follows_progress)
            && live.followed.iter().all(|(followed, _)| *followed != name)
        {
            let undo = frontier::follow(&self.worker, &live.recorder, to_outer);
            live.followed.push((name, undo));
        }
        self
    }
}

impl Live {
    fn new(computation: &Computation, worker: &Worker) -> Result<Self, &'static str> {
        let shared = computation.shared();
        let timer = worker.timer().ok_or(NO_LOG)?;
        if Lines::is_open(worker) {
            return Err(ATTACHED_ALREADY);
        }
        let beacon = Arc::new(Beacon::new(worker.index(), timer));
        let follows_progress = shared.join(&beacon, worker.peers()).ok_or(TWICE)?;
        if worker.next_dataflow_index() > 0 {
            shared.warn(TOO_LATE);
        }
        if worker.logging().is_some() {
            shared.warn(RESTAMPED);
        }
        let lines = Lines::open(worker);
        #[cfg(feature = "allocator")]
        let tracer = lines.arm(worker);
        let recorder = Recorder::new(
            computation,
            Arc::clone(&beacon),
            lines,
            worker.next_dataflow_index(),
        );
        let recorder = Rc::new(RefCell::new(recorder));

        #[cfg(feature = "differential")]
        let (differential_tees, flush_sizes) = crate::arrangements::follow(worker, &recorder);
        #[cfg(not(feature = "differential"))]
        let flush_sizes = || {};
        let listener = Listener(Rc::clone(&recorder));
        let (tees, _) = logs::listen(worker, "timely".into(), move |time, events| {
            if listener.hear(time, events) {
                flush_sizes();
            }
        });
        Ok(Self {
            computation: computation.clone(),
            recorder,
            #[cfg(feature = "signal")]
            beacon,
            follows_progress,
            followed: Vec::new(),
            tees,
            #[cfg(feature = "differential")]
            differential_tees,
            #[cfg(feature = "allocator")]
            _tracer: tracer,
        })
    }
}

/// The recorder's place in the `"timely"` logger. Other loggers may keep the recorder for longer.
struct Listener(Rc<RefCell<Recorder>>);

impl Listener {
    /// As [`Recorder::hear`].
    #[inline]
    fn hear(&self, time: Duration, events: Option<&[(Duration, TimelyEvent)]>) -> bool {
        self.0
            .try_borrow_mut()
            .is_ok_and(|mut recorder| recorder.hear(time, events))
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Ok(mut recorder) = self.0.try_borrow_mut() {
            recorder.close();
        }
    }
}

impl fmt::Debug for Attached {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Attached").finish_non_exhaustive()
    }
}
