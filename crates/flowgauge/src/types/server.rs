//! Where a run is served, or why it is not.

use std::fmt;
use std::net::SocketAddr;

/// Where the process's server listens.
#[derive(Clone)]
pub(crate) struct Endpoint {
    pub(crate) address: SocketAddr,
    /// The address of its page, with the token.
    pub(crate) url: String,
}

/// Why no listener shows a run. All but `Off` and `Collected` also go to `tracing`, as a warning, or
/// to stderr if there is no subscriber.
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
    /// The system refused the socket or the thread, or `FLOWGAUGE_LISTEN` is wrong, for this cause.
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
