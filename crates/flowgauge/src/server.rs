//! The process's server, as a run sees it.

use std::net::SocketAddr;

use crate::types::Endpoint;
use crate::{Run, ServeError};

impl Run {
    /// The server that shows this run, or why there is none. The run goes on either way.
    pub fn server(&self) -> Result<Server, ServeError> {
        on!({
                   let run = &self.owner.core;
        let outcome = run.server.get().filter(|_| run.process.is_current()).cloned();
                   outcome.unwrap_or(Err(ServeError::Off)).map(|endpoint| Server { endpoint })
               } else {
                   Err(ServeError::Off)
               })
    }
}

/// Where the process's server can be reached. It serves until it is stopped or the process exits.
#[derive(Clone)]
pub struct Server {
    endpoint: Endpoint,
}
opaque_debug!(Server);

impl Server {
    /// The address that it listens on, with the real port.
    pub fn address(&self) -> SocketAddr {
        self.endpoint.address
    }

    /// The address to open in a browser on this machine. It contains the token, if there is one, so
    /// show it to the user and keep it out of logs.
    pub fn url(&self) -> &str {
        &self.endpoint.url
    }

    /// Sends websocket clients what they are owed and a close frame, and frees the port. It waits
    /// for at most about half a second. The next run starts a server again.
    ///
    /// A process can exit without this. Its clients then see the connection break, after the last
    /// events of the runs that have ended.
    pub fn stop(self) {
        #[cfg(all(feature = "enabled", feature = "serve"))]
        crate::sinks::serve::stop(self.endpoint.address);
    }
}
