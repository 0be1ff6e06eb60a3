//! The server's routes inside the engine's own axum app.

use crate::Error;
#[cfg(feature = "enabled")]
use crate::{
    environment,
    sampler::Log,
    sinks::serve,
    types::{Config, config::ServeOptions},
};

/// The settings of a router that shows the process's runs. It needs the `serve` feature.
///
/// ```
/// let status = flowgauge::Mount::new().token("s3cret").router()?;
/// let app: axum::Router = axum::Router::new().nest_service("/status", status);
/// # Ok::<(), flowgauge::Error>(())
/// ```
///
/// Once there is a router, runs start no listener of their own unless they are given an address.
///
/// A router cannot see which address the app listens on. So it admits nobody unless it has a
/// [`token`](Self::token), or is [`behind_own_login`](Self::behind_own_login), or the app is served
/// with `into_make_service_with_connect_info::<SocketAddr>()` and the caller is on this machine.
#[derive(Clone, Default)]
#[must_use = "nothing is served without `router`"]
pub struct Mount {
    #[cfg(feature = "enabled")]
    options: ServeOptions,
}
opaque_debug!(Mount);

impl Mount {
    /// The default settings.
    pub fn new() -> Self {
        Self::default()
    }

    /// The secret that every client must show. The default is `FLOWGAUGE_TOKEN`, or none.
    pub fn token(mut self, token: &str) -> Self {
        on!({ self.options.token = Some(token.to_owned()) });
        self
    }

    /// As [`RunBuilder::allow_origin`](crate::RunBuilder::allow_origin). If the app has a public
    /// host name, give its own origin here.
    pub fn allow_origin(mut self, origin: &str) -> Self {
        on!({ self.options.origins.push(origin.to_owned()) });
        self
    }

    /// Declares that the app checks its callers itself, so that none needs a token for being on
    /// another machine. The Host and Origin checks still apply, and so does a token that is set.
    pub fn behind_own_login(mut self) -> Self {
        on!({ self.options.behind_own_login = true });
        self
    }

    /// As [`RunBuilder::allow_ingest`](crate::RunBuilder::allow_ingest): other processes may send
    /// their runs.
    pub fn allow_ingest(mut self, allow: bool) -> Self {
        on!({ self.options.collects = allow });
        self
    }

    /// Every route of the server, to run on the app's runtime. It has no routes while off, or if
    /// `FLOWGAUGE_TOKEN` is wrong.
    pub fn router(self) -> Result<axum::Router, Error> {
        on!({
            let mut config = Config::new("");
            config.serve = self.options;
            for wrong in environment::read_access(&mut config) {
                Log::here().warn_or_print(wrong.warning());
            }
            serve::mount(config.serve)
        } else { Ok(axum::Router::new()) })
    }
}
