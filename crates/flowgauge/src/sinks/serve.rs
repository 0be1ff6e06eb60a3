//! The process's one server, and the sink that feeds it.

use std::net::SocketAddr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use flowgauge_probe::PerProcess;
use flowgauge_server::{self as server, Access, App, DEFAULT_ADDRESS, Hub};

use crate::sampler::{RunCore, Sink, Tick};
use crate::switch::lock;
use crate::types::config::ServeOptions;
use crate::types::{Config, Endpoint, Error, ServeError};

/// What the listener and all mounted routers show.
pub(crate) static APP: PerProcess<App> = PerProcess::new(|| App::new(Hub::new()));

/// Only threads that start a run or mount a router lock it.
static SERVING: PerProcess<Mutex<Serving>> = PerProcess::new(Mutex::default);
/// A forked child inherits this, so that it opens no port where its parent wanted none.
static IS_MOUNTED: AtomicBool = AtomicBool::new(false);

/// A `ServeError` leaves the run going without a server. A wrong setting is an `Error` instead, and
/// stops its start.
type Outcome = Result<Endpoint, ServeError>;

#[derive(Default)]
struct Serving {
    /// With the settings from which it was started.
    listener: Option<(server::Server, ServeOptions)>,
    /// The token that a run has asked for. If only a later run starts the listener, the token still
    /// applies, because that listener shows the earlier run too.
    token: Option<String>,
    /// An engine that starts a run per query must not log the same trouble for each.
    last_warning: Option<String>,
}

impl ServeOptions {
    fn with_trimmed_token(mut self) -> Self {
        self.token = self.token.map(|token| token.trim().to_owned());
        self
    }

    fn access(&self) -> Result<Access, Error> {
        let access = Access::new(self.token.as_deref(), &self.origins).map_err(wrong_setting)?;
        Ok(if self.behind_own_login {
            access.host_authenticates()
        } else {
            access
        })
    }
}

fn wrong_setting(error: server::Error) -> Error {
    let name = match error {
        server::Error::Token => "token",
        server::Error::Origin(_) => "allowed origins",
        _ => "listen",
    };
    Error::Setting {
        name,
        problem: error.to_string(),
    }
}

pub(crate) fn mount(options: ServeOptions) -> Result<axum::Router, Error> {
    let (collects, is_wanted) = (options.collects, options.wanted != Some(false));
    let access = options.with_trimmed_token().access()?;
    if collects {
        APP.collect().map_err(Error::Thread)?;
    }
    IS_MOUNTED.store(true, Ordering::Relaxed);
    Ok(if is_wanted {
        APP.router(access)
    } else {
        axum::Router::new()
    })
}

pub(crate) fn stop(address: SocketAddr) {
    // The lock is held until the port is free, so that a run which starts meanwhile can have it.
    let mut serving = lock(&SERVING);
    drop(
        serving
            .listener
            .take_if(|(listener, _)| listener.address() == address),
    );
}

/// Starts the listener if this run is the first to want one, and tells the run how that went.
/// `collector` is the page of the collector that the run is sent to.
pub(super) fn open(
    config: &Config,
    run: &RunCore,
    collector: Option<String>,
) -> Result<Option<Arc<dyn Sink>>, Error> {
    let by_default = !config.manual || config.serve.listen.is_some();
    if !config.serve.wanted.unwrap_or(by_default) {
        return Ok(None);
    }
    let options = config.serve.clone().with_trimmed_token();
    let outcome = lock(&SERVING).join(options, run)?;
    // Without a listener, a mounted router or a later listener can still show the run.
    let shown = !matches!(outcome, Err(ServeError::OtherToken));
    if shown && config.serve.collects {
        APP.collect().map_err(Error::Thread)?;
    }
    run.server.get_or_init(|| match (outcome, collector) {
        (Err(ServeError::Off), Some(page)) => Err(ServeError::Collected(page)),
        (outcome, _) => outcome,
    });
    Ok(shown.then(|| Arc::new(ServerSink) as Arc<dyn Sink>))
}

impl Serving {
    fn join(&mut self, mut options: ServeOptions, run: &RunCore) -> Result<Outcome, Error> {
        options.access()?;
        let token_is_settled = self.listener.is_some() || self.token.is_some();
        if token_is_settled && options.token.is_some() && options.token != self.token {
            return Ok(self.fail(ServeError::OtherToken, run));
        }
        options.token = options.token.or_else(|| self.token.clone());
        let token = options.token.clone();
        let outcome = self.listen(options, run)?;
        self.token = token;
        Ok(outcome)
    }

    fn listen(&mut self, options: ServeOptions, run: &RunCore) -> Result<Outcome, Error> {
        let is_off = options
            .listen
            .as_ref()
            .map(|text| text.trim().eq_ignore_ascii_case("off"));
        if let Some((listener, first)) = &self.listener {
            let server = describe(listener);
            let moved = is_off == Some(false) && options.listen != first.listen;
            if moved
                || !options
                    .origins
                    .iter()
                    .all(|origin| first.origins.contains(origin))
            {
                let address = server.address;
                let warning = format!(
                    "the server already listens on {address}, and keeps the address and the \
                     allowed origins that the first run gave it"
                );
                self.warn(warning, run);
            }
            return Ok(Ok(server));
        }
        if is_off.unwrap_or(IS_MOUNTED.load(Ordering::Relaxed)) {
            return Ok(Err(ServeError::Off));
        }
        let address = options.listen.as_deref().unwrap_or(DEFAULT_ADDRESS);
        match server::Server::start(address, APP.clone(), options.access()?) {
            Ok(listener) => {
                let address = listener.address();
                run.log.emit(move || {
                    tracing::info!(target: "flowgauge", %address, "serving the workflow status");
                });
                Ok(Ok(describe(&self.listener.insert((listener, options)).0)))
            }
            Err(server::Error::PortTaken(taken)) => {
                Ok(self.fail(ServeError::PortTaken(taken), run))
            }
            Err(error @ server::Error::Start { .. }) => {
                Ok(self.fail(ServeError::System(error.to_string()), run))
            }
            Err(error) if options.listen_is_variable => {
                let cause = format!("FLOWGAUGE_LISTEN: {error}");
                run.warn_of_setup(format!("{cause}. No port is opened."));
                Ok(Err(ServeError::System(cause)))
            }
            Err(error) => Err(wrong_setting(error)),
        }
    }

    fn fail(&mut self, error: ServeError, run: &RunCore) -> Outcome {
        self.warn(format!("the workflow status is not served: {error}"), run);
        Err(error)
    }

    fn warn(&mut self, warning: String, run: &RunCore) {
        if self.last_warning.as_ref() != Some(&warning) {
            self.last_warning = Some(warning.clone());
            run.log.warn_or_print(warning);
        }
    }
}

fn describe(listener: &server::Server) -> Endpoint {
    Endpoint {
        address: listener.address(),
        url: listener.url(),
    }
}

struct ServerSink;

impl Sink for ServerSink {
    fn accept(&self, tick: &Tick<'_>) {
        APP.observe_sampler_tick(tick.cost);
        APP.hub().publish(Arc::clone(tick.snapshot));
    }

    fn flush(&self, deadline: Instant) {
        APP.flush(deadline.saturating_duration_since(Instant::now()));
    }
}
