//! The two ways to attach a worker: to a run of the program's, or to a run that the process shares.

use std::fmt;
use std::sync::{Arc, Mutex, Weak};

use flowgauge::{Run, ServeError};
use timely::worker::Worker;

use crate::attached::{ATTACHED_ALREADY, Attached};
use crate::lines::Lines;
use crate::lock;
use crate::shared::print_to_stderr;
use crate::watch::Watched;

/// Observes every dataflow that `worker` builds from now on. Call it on each worker, first.
///
/// The process's first worker starts a run that is named after the program, and the run ends with the
/// last. If the status is served, its address goes to stderr. See [`Computation`] for more control.
pub fn attach(worker: &Worker) -> Attached {
    if !flowgauge::ENABLED {
        return Attached::unobserved(worker);
    }
    if Lines::is_attached(worker) {
        print_to_stderr(format_args!("warning: {ATTACHED_ALREADY}"));
        return Attached::unobserved(worker);
    }
    match Computation::of_process(worker) {
        Ok(computation) => computation.attach(worker),
        Err(error) => {
            print_to_stderr(format_args!(
                "warning: worker {} is not observed: {error}",
                worker.index()
            ));
            Attached::unobserved(worker)
        }
    }
}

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

impl Computation {
    /// A computation that no worker has attached to yet.
    pub fn new(run: &Run) -> Self {
        Self(Watched::start(run))
    }

    /// Observes every dataflow that `worker` builds from now on. Call it on each worker.
    pub fn attach(&self, worker: &Worker) -> Attached {
        Attached::new(&self.0, worker)
    }

    /// The computation that the process's other workers have started, or a new one.
    fn of_process(worker: &Worker) -> Result<Self, flowgauge::Error> {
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
                    Ok(server) => {
                        print_to_stderr(format_args!("workflow status at {}", server.url()))
                    }
                    Err(ServeError::Collected(page)) => {
                        print_to_stderr(format_args!("workflow status at {page}"))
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

fn program_name() -> String {
    let program = std::env::current_exe().ok();
    let name = program.as_deref().and_then(|path| path.file_stem());
    name.map_or_else(
        || "timely".into(),
        |name| name.to_string_lossy().into_owned(),
    )
}
