//! What the workers of one computation share within a process.

use std::collections::{BTreeMap, HashSet};
use std::io::Write;
use std::sync::atomic::{AtomicU8, Ordering};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::{fmt, io};

use flowgauge::{Run, ServeError};
use timely::worker::Worker;

use crate::frontier::Book;
use crate::outline::{Outline, Tenancy};
use crate::watch::{Beacon, Watcher};
use crate::{Attached, lock};

/// The workers of one timely computation, reporting to a run that you have started.
///
/// Use it in place of [`attach`](crate::attach) to choose the run's settings, to read its report, or
/// if the process runs several computations at once. Each needs a run of its own.
///
/// ```no_run
/// let run = flowgauge::Run::builder("reachability").label("graph", "roads").start()?;
/// let computation = flowgauge_timely::Computation::new(&run);
/// timely::execute(timely::Config::process(4), move |worker| {
///     let _status = computation.attach(worker);
///     // Build and run dataflows.
/// })?;
/// run.finish();
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Computation(Arc<Watched>);

/// The watcher is joined when the last worker lets go, so that it is never the one to end the run.
struct Watched {
    _watcher: Option<Watcher>,
    shared: Arc<Shared>,
}

pub(crate) struct Shared {
    pub(crate) run: Run,
    /// By worker index. The first worker to attach gives it its length.
    places: OnceLock<Box<[AtomicU8]>>,
    pub(crate) beacons: Mutex<Vec<Arc<Beacon>>>,
    /// Those that the watcher has not taken yet.
    pub(crate) new_books: Mutex<Vec<Box<dyn Book>>>,
    /// By dataflow index.
    pub(crate) outlines: Mutex<BTreeMap<usize, Weak<Outline>>>,
    /// By the index that the operators' ids have.
    pub(crate) tenancies: Mutex<BTreeMap<usize, Weak<Tenancy>>>,
    warned: Mutex<HashSet<&'static str>>,
}

/// Where a worker is. timely does not tell, so a worker is here if it has attached, and elsewhere if
/// it has been heard from first. Once known, it stays so.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Place {
    Here = 1,
    Elsewhere = 2,
}

impl Computation {
    /// A computation that no worker has attached to yet.
    pub fn new(run: &Run) -> Self {
        let shared = Shared::new(run);
        let watcher = flowgauge::ENABLED.then(|| Watcher::start(&shared));
        let watcher = watcher.transpose().unwrap_or_else(|error| {
            run.warn(&format!(
                "Who holds the frontier is unknown, because the system would not start a thread: {error}."
            ));
            None
        });
        Self(Arc::new(Watched {
            _watcher: watcher,
            shared,
        }))
    }

    /// Observes every dataflow that `worker` builds from now on. Call it on each worker.
    pub fn attach(&self, worker: &Worker) -> Attached {
        Attached::new(self, worker)
    }

    pub(crate) fn shared(&self) -> &Shared {
        &self.0.shared
    }

    /// The computation that the process's other workers have started, or a new one.
    pub(crate) fn of_process(worker: &Worker) -> Result<Self, flowgauge::Error> {
        static NEWEST: Mutex<(Weak<Watched>, Vec<bool>)> = Mutex::new((Weak::new(), Vec::new()));
        let (newest, joined) = &mut *lock(&NEWEST);
        let has_room = joined.len() == worker.peers() && !joined[worker.index()];
        let computation = match has_room.then(|| newest.upgrade()).flatten() {
            Some(watched) => Self(watched),
            None => {
                let run = Run::builder(&program_name())
                    .label("engine", "timely")
                    .start()?;
                match run.server() {
                    Ok(server) => tell(format_args!("workflow status at {}", server.url())),
                    Err(ServeError::Collected(page)) => {
                        tell(format_args!("workflow status at {page}"))
                    }
                    Err(_) => {}
                }
                *joined = vec![false; worker.peers()];
                Self::new(&run)
            }
        };
        *newest = Arc::downgrade(&computation.0);
        joined[worker.index()] = true;
        Ok(computation)
    }
}

impl fmt::Debug for Computation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Computation").finish_non_exhaustive()
    }
}

impl Shared {
    fn new(run: &Run) -> Arc<Self> {
        Arc::new(Self {
            run: run.clone(),
            places: OnceLock::new(),
            beacons: Mutex::default(),
            new_books: Mutex::default(),
            outlines: Mutex::default(),
            tenancies: Mutex::default(),
            warned: Mutex::default(),
        })
    }

    /// Adds a worker. Returns whether it is the first, or `None` if it is of another computation.
    pub(crate) fn join(&self, beacon: &Arc<Beacon>, peers: usize) -> Option<bool> {
        let places = self
            .places
            .get_or_init(|| (0..peers).map(|_| AtomicU8::new(0)).collect());
        let mut beacons = lock(&self.beacons);
        if places.len() != peers || beacons.iter().any(|other| other.worker == beacon.worker) {
            return None;
        }
        self.settle(beacon.worker, Place::Here);
        beacons.push(Arc::clone(beacon));
        Some(beacons.len() == 1)
    }

    /// The workers of all processes.
    pub(crate) fn peers(&self) -> usize {
        self.places.get().map_or(0, |places| places.len())
    }

    pub(crate) fn place(&self, worker: usize) -> Option<Place> {
        // Nothing else is published with it, and a worker that has sent something has attached first.
        match self.places.get()?.get(worker)?.load(Ordering::Relaxed) {
            0 => None,
            1 => Some(Place::Here),
            _ => Some(Place::Elsewhere),
        }
    }

    /// Says where `worker` is, unless that is known.
    #[inline]
    pub(crate) fn settle(&self, worker: usize, place: Place) {
        let known = self.places.get().and_then(|places| places.get(worker));
        if let Some(known) = known.filter(|known| known.load(Ordering::Relaxed) == 0) {
            let _ = known.compare_exchange(0, place as u8, Ordering::Relaxed, Ordering::Relaxed);
        }
    }

    /// Reports a mistake in the set-up, once however many workers make it. It also goes to stderr,
    /// since a timely program often has no tracing subscriber and may have nothing else to show.
    pub(crate) fn warn(&self, text: &'static str) {
        if lock(&self.warned).insert(text) {
            self.run.warn(text);
            tell(format_args!("warning: {text}"));
        }
    }
}

/// Unlike `eprintln!`, it does not panic if stderr is closed.
pub(crate) fn tell(text: fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr(), "flowgauge: {text}");
}

fn program_name() -> String {
    let program = std::env::current_exe().ok();
    let name = program.as_deref().and_then(|path| path.file_stem());
    name.map_or_else(
        || "timely".into(),
        |name| name.to_string_lossy().into_owned(),
    )
}
