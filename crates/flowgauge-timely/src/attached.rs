//! An attached worker: its options, and the loggers that observe it.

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

use crate::frontier::ToOuter;
use crate::heartbeat::Heartbeat;
use crate::lines::Lines;
use crate::logs::{self, Tees};
use crate::progress;
use crate::record::Recorder;
use crate::watch::Watched;

const TOO_LATE: &str = "A timely worker was attached after it had begun a dataflow, and timely tells \
    a later logger nothing about that one. Call `attach` before the first `worker.dataflow`.";
const NO_LOG: &str =
    "A timely worker is not observed, because it was made without a timer and so has no log.";
const INDEX_TAKEN: &str = "A timely worker was not attached, because its run has one with that index or with \
    another number of peers. Attach each worker once, and give each computation a run of its own.";
pub(crate) const ATTACHED_ALREADY: &str =
    "A timely worker was attached twice. The second call does nothing.";
const RESTAMPED: &str = "The program's own \"timely\" logger still gets every event, but stamped with \
    the time at which its batch was passed on. For the true times, give its closure to `tee` instead.";

/// The options of an attached worker. Set them alike on every worker, before it builds a dataflow.
///
/// The worker stays observed for as long as it lives, whether or not this is kept. Only the
/// `allocator` feature needs it to be kept while dataflows are built.
pub struct Attached {
    worker: Worker,
    /// `None` while flowgauge is off, and if the worker could not be attached.
    observer: Option<Observer>,
}

struct Observer {
    computation: Arc<Watched>,
    recorder: Rc<RefCell<Recorder>>,
    #[cfg(feature = "signal")]
    heartbeat: Arc<Heartbeat>,
    /// Whether this worker listens to the progress logs. Every worker receives all progress updates, so
    /// only the first worker of each process does.
    follows_progress: bool,
    /// The timestamp types whose progress logs are listened to, each with the way to stop listening.
    followed: Vec<(&'static str, logs::Undo)>,
    tees: Tees<TimelyEvent>,
    #[cfg(feature = "differential")]
    differential_tees: crate::arrangements::Readers,
    #[cfg(feature = "allocator")]
    _tracer: crate::lines::allocator::TracerGuard,
}

impl Attached {
    pub(crate) fn new(computation: &Arc<Watched>, worker: &Worker) -> Self {
        if !computation.shared().is_observed() {
            return Self::unobserved(worker);
        }
        let observer = Observer::new(computation, worker);
        let observer = observer
            .map_err(|refusal| computation.shared().warn(refusal))
            .ok();
        Self {
            observer,
            worker: worker.clone(),
        }
        .timestamp::<u64>()
        .timestamp::<usize>()
        .timestamp::<u32>()
        .timestamp::<i32>()
    }

    pub(crate) fn unobserved(worker: &Worker) -> Self {
        Self {
            worker: worker.clone(),
            observer: None,
        }
    }

    /// The run that the worker reports to, if it is observed.
    pub fn run(&self) -> Option<&Run> {
        Some(&self.observer.as_ref()?.computation.shared().run)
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
        if let Some(observer) = &mut self.observer {
            observer
                .followed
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
        match &self.observer {
            Some(observer) => observer.tees.push(logger),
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
        match &self.observer {
            Some(observer) => observer.differential_tees.push(logger),
            None => logs::listen(&self.worker, crate::arrangements::LOG.into(), |_, _| {})
                .0
                .push(logger),
        }
        self
    }

    /// Never sends this worker's thread a signal, although the `signal` feature is on.
    #[cfg(feature = "signal")]
    pub fn without_signal(self) -> Self {
        if let Some(observer) = &self.observer {
            observer.heartbeat.forbid_signal();
        }
        self
    }

    fn follow<T: Timestamp>(mut self, to_outer: Option<ToOuter<T>>) -> Self {
        let name = type_name::<T>();
        if let Some(observer) = self
            .observer
            .as_mut()
            .filter(|observer| observer.follows_progress)
            && observer
                .followed
                .iter()
                .all(|(followed, _)| *followed != name)
        {
            let undo = progress::follow(&self.worker, &observer.recorder, to_outer);
            observer.followed.push((name, undo));
        }
        self
    }
}

impl Observer {
    fn new(computation: &Arc<Watched>, worker: &Worker) -> Result<Self, &'static str> {
        let shared = computation.shared();
        let timer = worker.timer().ok_or(NO_LOG)?;
        if Lines::is_attached(worker) {
            return Err(ATTACHED_ALREADY);
        }
        let heartbeat = Arc::new(Heartbeat::new(worker.index(), timer));
        let follows_progress = shared.join(&heartbeat, worker.peers()).ok_or(INDEX_TAKEN)?;
        if worker.next_dataflow_index() > 0 {
            shared.warn(TOO_LATE);
        }
        if worker.logging().is_some() {
            shared.warn(RESTAMPED);
        }
        let lines = Lines::open(worker);
        #[cfg(feature = "allocator")]
        let tracer = lines.start_tracing(worker);
        let recorder = Recorder::new(
            computation,
            Arc::clone(&heartbeat),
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
            if listener.on_batch(time, events) {
                flush_sizes();
            }
        });
        Ok(Self {
            computation: Arc::clone(computation),
            recorder,
            #[cfg(feature = "signal")]
            heartbeat,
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

/// The `"timely"` logger's handle on the recorder. Dropping it closes the recorder, even if other
/// loggers still have handles.
struct Listener(Rc<RefCell<Recorder>>);

impl Listener {
    /// As [`Recorder::on_batch`].
    #[inline]
    fn on_batch(&self, time: Duration, events: Option<&[(Duration, TimelyEvent)]>) -> bool {
        self.0
            .try_borrow_mut()
            .is_ok_and(|mut recorder| recorder.on_batch(time, events))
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
