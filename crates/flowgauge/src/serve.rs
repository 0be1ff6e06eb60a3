//! The settings of the process's server, and what a run can tell about it.

// Without the feature, the bodies that would use the builder's arguments are left out.
#![cfg_attr(not(feature = "serve"), allow(unused_variables, unused_mut))]

use std::fmt;
use std::net::SocketAddr;

use crate::{Run, RunBuilder};

/// As `on!`, for what also needs the `serve` feature.
macro_rules! serving {
    ($on:block) => {
        serving!($on else {})
    };
    ($on:block else $off:block) => {{
        #[cfg(feature = "serve")]
        let value = on!($on else $off);
        #[cfg(not(feature = "serve"))]
        let value = $off;
        value
    }};
}
pub(crate) use serving;

/// These take effect with the features `enabled` and `serve`, and compile without them.
///
/// The process has one server, which the first run starts. Later runs share it as it is.
impl RunBuilder {
    /// Where the server listens: `HOST:PORT`, or a port alone for loopback. Port 0 picks a free one,
    /// and `off` starts no listener. The default is `FLOWGAUGE_LISTEN`, or `127.0.0.1:7464`.
    ///
    /// Any address but loopback needs a [`token`](Self::token).
    ///
    /// ```
    /// # fn example() -> Result<(), flowgauge::Error> {
    /// let run = flowgauge::Run::builder("etl").listen("127.0.0.1:0").start()?;
    /// match run.server() {
    ///     Ok(server) => eprintln!("workflow status: {}", server.url()),
    ///     Err(reason) => eprintln!("no workflow status: {reason}"),
    /// }
    /// # Ok(()) }
    /// ```
    pub fn listen(mut self, address: impl fmt::Display) -> Self {
        serving!({ self.config.serve.listen = Some(address.to_string()) });
        self
    }

    /// The secret that every client must show. The default is `FLOWGAUGE_TOKEN`, or none.
    pub fn token(mut self, token: &str) -> Self {
        serving!({ self.config.serve.token = Some(token.to_owned()) });
        self
    }

    /// Lets pages from `origin`, such as `https://ui.example.com`, call the server, and lets the
    /// server be called by that host name. It can be given several times. The default is
    /// `FLOWGAUGE_ALLOWED_ORIGINS`, separated by commas.
    pub fn allow_origin(mut self, origin: &str) -> Self {
        serving!({ self.config.serve.origins.push(origin.to_owned()) });
        self
    }

    /// With `false`, this run starts no server and is shown by none.
    pub fn serve(mut self, serve: bool) -> Self {
        serving!({ self.config.serve.wanted = Some(serve) });
        self
    }
}

impl Run {
    /// The server that shows this run, or why there is none. The run goes on either way.
    pub fn server(&self) -> Result<Server, ServeError> {
        serving!({
            self.owner.core.server.get().cloned().unwrap_or(Err(ServeError::Off))
        } else {
            Err(ServeError::Off)
        })
    }
}

/// Where the process's server can be reached. It serves until it is stopped or the process exits.
#[derive(Clone)]
pub struct Server {
    pub(crate) address: SocketAddr,
    pub(crate) url: String,
}
opaque_debug!(Server);

impl Server {
    /// The address that it listens on, with the real port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The address to open in a browser on this machine. It holds the token, if there is one, so
    /// show it to the user and keep it out of logs.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Sends websocket clients what they are owed and a close frame, and frees the port. It waits
    /// for at most about half a second. The next run starts a server again.
    ///
    /// A process can exit without this. Its clients then see the connection break, after the last
    /// events of the runs that have ended.
    pub fn stop(self) {
        serving!({ crate::live::serve::stop(self.address) });
    }
}

/// Why no listener shows a run. All but `Off` and `Collected` also go to `tracing`, as a warning.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ServeError {
    /// None was asked for: a feature or a setting is off, or a mounted router serves instead.
    Off,
    /// The run is sent to a collector, whose page has this address, and asked for no listener.
    Collected(String),
    /// Another program listens on this address.
    PortTaken(SocketAddr),
    /// The process's server has another token than the run asked for, or none.
    OtherToken,
    /// The system refused the socket or the thread, for this cause.
    System(String),
}

impl fmt::Display for ServeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Off => f.write_str("the server is off"),
            Self::Collected(page) => write!(f, "the run is shown by the collector at {page}"),
            Self::PortTaken(address) => write!(
                f,
                "cannot listen on {address}: the port is taken. \
                 Choose another with FLOWGAUGE_LISTEN; port 0 picks a free one"
            ),
            Self::OtherToken => f.write_str(
                "the run asks for a token that the process's server does not have, so it is not \
                 shown: give every run the same token",
            ),
            Self::System(cause) => f.write_str(cause),
        }
    }
}

impl std::error::Error for ServeError {}
