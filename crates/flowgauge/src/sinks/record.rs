//! The process's one recorder, and the sink that feeds it.

use std::sync::{Arc, Once, OnceLock};
use std::time::Instant;

use flowgauge_probe::PerProcess;
use flowgauge_store::{Plan, Recorder, Recording, SMALLEST_LIMIT, Store};

use crate::sampler::{RunCore, Sink, Tick};
use crate::types::{Config, Error};

static RECORDER: PerProcess<OnceLock<std::io::Result<Recorder>>> = PerProcess::new(OnceLock::new);

/// Begins to record the run, without touching the disk. If the run `is_served`, so is its store.
#[cfg_attr(not(feature = "serve"), allow(unused_variables))]
pub(super) fn open(
    config: &Config,
    run: &Arc<RunCore>,
    is_served: bool,
) -> Result<Option<Recording>, Error> {
    let options = &config.record;
    if options.wanted == Some(false) || config.manual && options.folder.is_none() {
        return Ok(None);
    }
    if let Some(limit @ ..SMALLEST_LIMIT) = options.limit {
        return Err(Error::Setting {
            name: "store_limit",
            problem: format!("{limit} bytes is too little: it must be at least {SMALLEST_LIMIT}"),
        });
    }
    let store = match Store::locate(options.folder.as_deref()) {
        Ok(store) => store,
        Err(flowgauge_store::Error::Off) => return Ok(None),
        Err(cause) => return Ok(warn_not_stored(run, &cause)),
    };
    let recorder = match RECORDER.get_or_init(Recorder::start) {
        Ok(recorder) => recorder,
        Err(cause) => return Ok(warn_not_stored(run, cause)),
    };
    #[cfg(feature = "serve")]
    if is_served {
        super::serve::APP.attach_store(&store, &run.info.name, options.allow_changes);
    }
    let (core, log) = (Arc::downgrade(run), run.log.clone());
    let warn = move |warning: String| match core.upgrade() {
        Some(run) if run.end.get().is_none() => run.warn(warning),
        // No further status will be made that could show it.
        _ => log.emit(move || tracing::warn!(target: "flowgauge", "{warning}")),
    };
    Ok(Some(recorder.begin(Plan {
        store,
        limit: options.limit,
        info: run.info.clone(),
        settings: config.settings.clone(),
        warn: Box::new(warn),
    })))
}

/// The cause applies to every run of the process, so only the first run gets the warning.
fn warn_not_stored(run: &RunCore, cause: &dyn std::fmt::Display) -> Option<Recording> {
    static WARNED: Once = Once::new();
    WARNED.call_once(|| run.warn(format!("Runs are not stored: {cause}")));
    None
}

impl Sink for Recording {
    fn accept(&self, tick: &Tick<'_>) {
        if let Some(topology) = tick.topology {
            self.extend(topology.clone());
        }
        self.push(Arc::clone(tick.sample), Arc::clone(tick.snapshot));
    }

    fn flush(&self, deadline: Instant) {
        self.wait_unless_behind(deadline.saturating_duration_since(Instant::now()));
    }
}
