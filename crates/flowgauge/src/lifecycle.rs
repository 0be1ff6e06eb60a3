//! Starting a run, and ending it.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::Receiver;
use flowgauge_probe::Clock;
use flowgauge_proto::State;

use crate::environment;
use crate::hooks::spares;
use crate::sampler::{self, Command, Observer, Registration, RunCore, Sink};
use crate::sinks::{self, FinalFlush, VerdictLog};
use crate::switch::lock;
use crate::types::{Config, Error, limits};

/// The longest that an end waits, whatever the setting.
const LONGEST_END: Duration = Duration::from_secs(60);

/// What the clones of a `Run` share. Other handles share only the core, and do not keep it going.
pub(crate) struct RunOwner {
    pub(crate) core: Arc<RunCore>,
    /// Emptied when the run ends, so that an ended run keeps no sink alive.
    sinks: Mutex<Vec<Arc<dyn Sink>>>,
    end_timeout: Duration,
    /// The server has only a weak reference, so the handler is dropped with the last clone of the
    /// `Run`.
    #[cfg(feature = "serve")]
    _apply: Option<Arc<flowgauge_server::ApplyHandler>>,
    /// The observer of a run that the sampler's thread does not have.
    pub(crate) manual: Mutex<Option<Box<Observer>>>,
}

unwind_safe!(RunOwner);

pub(crate) fn start(mut config: Config) -> Result<Arc<RunOwner>, Error> {
    let mut wrong_variables = environment::read(&mut config);
    if config.enabled == Some(false) && !config.strict_environment {
        config.on_apply = None;
        return Ok(RunOwner::new(RunCore::inert(), Vec::new(), &config));
    }
    if config.strict_environment && !wrong_variables.is_empty() {
        return Err(wrong_variables.remove(0).error);
    }
    let info = config.describe()?;
    let Some((sampler, permit)) = sampler::admit()? else {
        let (core, _) = RunCore::new(info, Clock::real(), None);
        let name = core.info.name.clone();
        core.log.emit(move || {
            tracing::warn!(target: "flowgauge", name, "a run is not observed, because {} others are live", limits::LIVE_RUNS);
        });
        return Ok(RunOwner::new(core, Vec::new(), &config));
    };
    sinks::exit::install_handler();
    let (core, registrations) = RunCore::new(info, Clock::real(), Some(sampler));
    let sinks = sinks::open(&config, &core)?;
    for wrong in wrong_variables {
        core.warn_of_setup(wrong.warning());
    }
    core.tell_sampler(Command::Start(
        observer(&core, registrations, &config, &sinks),
        permit,
    ));
    Ok(RunOwner::new(core, sinks, &config))
}

#[cfg(feature = "testing")]
pub(crate) fn start_manual(mut config: Config, clock: Clock) -> Result<Arc<RunOwner>, Error> {
    config.manual = true;
    sinks::exit::install_handler();
    let (core, registrations) = RunCore::new(config.describe()?, clock, None);
    let sinks = sinks::open(&config, &core)?;
    let observer = observer(&core, registrations, &config, &sinks);
    let owner = RunOwner::new(core, sinks, &config);
    *lock(&owner.manual) = Some(observer);
    Ok(owner)
}

/// The observer of a new run, which feeds the host's log and then `sinks`.
fn observer(
    run: &Arc<RunCore>,
    registrations: Receiver<Registration>,
    config: &Config,
    sinks: &[Arc<dyn Sink>],
) -> Box<Observer> {
    let log: Arc<dyn Sink> = Arc::new(VerdictLog::new(run.log.clone()));
    Observer::new(run, registrations, config, [&[log], sinks].concat())
}

impl RunOwner {
    fn new(core: Arc<RunCore>, sinks: Vec<Arc<dyn Sink>>, config: &Config) -> Arc<Self> {
        let end_timeout = config.end_timeout.min(LONGEST_END);
        Arc::new(Self {
            #[cfg(feature = "serve")]
            _apply: config.on_apply.clone().map(|handler| {
                sinks::apply::offer(&core.info.id, handler, config.resizable.as_deref())
            }),
            core,
            sinks: Mutex::new(sinks),
            end_timeout,
            manual: Mutex::new(None),
        })
    }

    pub(crate) fn set(&self, state: State) {
        self.core.state.set_unless_ended(state);
        self.core.sample_soon();
    }

    pub(crate) fn finish(&self) {
        let (state, cause) = self.outcome();
        self.end(state, cause);
    }

    /// How the run ends if it is not told how.
    fn outcome(&self) -> (State, &str) {
        match self.core.first_failure() {
            Some(cause) => (State::Failed, cause),
            None if std::thread::panicking() => (State::Failed, "the thread that ran it panicked"),
            None => (State::Completed, ""),
        }
    }

    pub(crate) fn end(&self, state: State, cause: &str) {
        self.end_within(self.end_timeout, state, cause);
    }

    fn end_within(&self, timeout: Duration, state: State, cause: &str) {
        if !self.core.process.is_current()
            || self.core.is_inert()
            || !self.core.set_end(state, cause)
        {
            return;
        }
        spares::release_of_run(&self.core);
        let deadline = Instant::now() + timeout;
        let (sampling, sampled) = crossbeam_channel::bounded(0);
        self.core
            .tell_sampler(Command::End(self.core.tag, sampling));
        self.tick_manually();
        let sinks = std::mem::take(&mut *lock(&self.sinks));
        let flush = FinalFlush { sampled, sinks };
        if timeout.is_zero() {
            flush.wait_in_background();
        } else {
            flush.wait(deadline);
        }
    }

    pub(crate) fn tick_manually(&self) {
        lock(&self.manual).take_if(|observer| observer.tick().is_break());
    }
}

impl Drop for RunOwner {
    fn drop(&mut self) {
        if !self.core.process.is_current() {
            // The sinks are the parent's, and dropping them takes locks that its threads may have held.
            if let Ok(sinks) = self.sinks.get_mut() {
                std::mem::forget(std::mem::take(sinks));
            }
            return;
        }
        // A wait on a runtime's thread would hold up all tasks of that thread.
        let timeout = if is_in_runtime() {
            Duration::ZERO
        } else {
            self.end_timeout
        };
        let (state, cause) = self.outcome();
        self.end_within(timeout, state, cause);
    }
}

fn is_in_runtime() -> bool {
    #[cfg(any(feature = "collector", feature = "tokio"))]
    return tokio::runtime::Handle::try_current().is_ok();
    #[cfg(not(any(feature = "collector", feature = "tokio")))]
    false
}
