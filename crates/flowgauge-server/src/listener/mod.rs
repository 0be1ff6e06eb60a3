//! The server's own socket and thread.
//!
//! The thread has a runtime to itself, so the host needs none, and one that it has is left alone.

mod address;
mod connection;

use std::{
    fmt, io,
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    sync::mpsc,
    thread::JoinHandle,
    time::Duration,
};

use flowgauge_probe::CloseOnFork;
use tokio::{net::TcpListener, runtime::Runtime, sync::oneshot};

use self::connection::Acceptor;
use crate::{Access, App, Error};

/// Where the server listens unless it is told otherwise.
pub const DEFAULT_ADDRESS: &str = "127.0.0.1:7464";

/// How long a server that is dropped waits for its websocket clients to be told.
const CLOSE_TIMEOUT: Duration = Duration::from_millis(500);

/// A running server. Dropping it says goodbye to its clients and frees the port.
pub struct Server {
    address: SocketAddr,
    access: Access,
    running: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
}

impl Server {
    /// Listens on `address`: `HOST:PORT`, or a port alone for loopback. Port 0 picks a free one.
    ///
    /// It may be called from any thread, inside a runtime or not. Once it has returned, the port
    /// takes connections.
    pub fn start(address: &str, app: App, access: Access) -> Result<Self, Error> {
        let wanted = address::resolve(address)?;
        if !wanted.ip().to_canonical().is_loopback() && access.token().is_none() {
            return Err(Error::TokenNeeded(wanted));
        }
        let failed = |cause: io::Error| match cause.kind() {
            io::ErrorKind::AddrInUse => Error::PortTaken(wanted),
            _ => Error::Start {
                address: wanted,
                cause,
            },
        };
        let socket = address::bind(wanted).map_err(failed)?;
        let address = socket.local_addr().map_err(failed)?;

        let acceptor = Acceptor::new(&app, access.clone());
        let (stop, stopped) = oneshot::channel();
        let (report, started) = mpsc::sync_channel(1);
        let serve = move || match make_runtime(socket) {
            Err(cause) => drop(report.send(Err(cause))),
            Ok((runtime, listener)) => {
                drop(report.send(Ok(())));
                runtime.block_on(async {
                    tokio::select! {
                        () = acceptor.accept_all(listener) => {}
                        _ = stopped => {}
                    }
                    drop(tokio::time::timeout(CLOSE_TIMEOUT, app.sockets.close_all()).await);
                });
                runtime.shutdown_background();
            }
        };
        let thread = flowgauge_probe::spawn("flowgauge-serve", serve).map_err(failed)?;
        started
            .recv()
            .unwrap_or_else(|_| Err(io::Error::other("the server's thread ended at once")))
            .map_err(failed)?;
        Ok(Self {
            address,
            access,
            running: Some((stop, thread)),
        })
    }

    /// The address that it listens on, with the real port.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The address to open in a browser on this machine. It contains the token, if there is one, so
    /// show it to the user and keep it out of logs.
    pub fn url(&self) -> String {
        let mut address = self.address;
        if address.ip().is_unspecified() {
            address.set_ip(match address {
                SocketAddr::V4(_) => Ipv4Addr::LOCALHOST.into(),
                SocketAddr::V6(_) => Ipv6Addr::LOCALHOST.into(),
            });
        }
        match self.access.token() {
            Some(token) => format!("http://{address}/?{}", token.as_query()),
            None => format!("http://{address}/"),
        }
    }
}

/// Runs on the server's thread, since a runtime must not be dropped inside the host's.
fn make_runtime(socket: std::net::TcpListener) -> io::Result<(Runtime, CloseOnFork<TcpListener>)> {
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_io()
        .enable_time()
        .max_blocking_threads(4)
        .thread_name("flowgauge-io")
        .build()?;
    let listener = runtime.block_on(async { TcpListener::from_std(socket) })?;
    Ok((runtime, CloseOnFork::new(listener)))
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some((stop, thread)) = self.running.take() {
            drop(stop);
            drop(thread.join());
        }
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Server")
            .field("address", &self.address)
            .finish_non_exhaustive()
    }
}
