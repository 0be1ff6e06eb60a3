//! Why a server could not be set up.

use std::{io, net::SocketAddr};

/// A setting that cannot be used, or a refusal by the operating system. None contains the token.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The address to listen on cannot be read or resolved.
    #[error("cannot listen on {text:?}: {cause}. Write it as HOST:PORT, such as 127.0.0.1:7464")]
    Address {
        /// The address as it was given, up to its query.
        text: String,
        /// What is wrong with it.
        cause: io::Error,
    },
    /// The address can be reached from other machines, and no token is set.
    #[error(
        "{0} can be reached from other machines, so it needs a token: \
         set FLOWGAUGE_TOKEN, or listen on 127.0.0.1"
    )]
    TokenNeeded(SocketAddr),
    /// The token could not be sent in a header.
    #[error("the token must be 1 to 1024 visible ASCII characters, with no space inside")]
    Token,
    /// An allowed origin is not an origin.
    #[error(
        "{0:?} is not an origin. Write a scheme, a host and optionally a port, \
         such as https://status.example.com:8443"
    )]
    Origin(String),
    /// Another program has the port.
    #[error(
        "cannot listen on {0}: the port is taken. \
         Choose another with FLOWGAUGE_LISTEN; port 0 picks a free one"
    )]
    PortTaken(SocketAddr),
    /// The operating system refused the socket, the thread or the runtime.
    #[error("cannot listen on {address}: {cause}")]
    Start {
        /// The address that was tried.
        address: SocketAddr,
        /// The system's answer.
        cause: io::Error,
    },
}

/// A setting as an error may quote it. The printed address is easily pasted whole, token and all.
pub(crate) fn without_query(text: &str) -> String {
    match text.split_once('?') {
        Some((start, _)) => format!("{start}?…"),
        None => text.to_owned(),
    }
}
