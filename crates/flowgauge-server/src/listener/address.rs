//! From the address that a user wrote to a listening socket.

use std::{
    io,
    net::{Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs},
};

use socket2::{Domain, Socket, Type};

use crate::{Error, error::without_query};

/// Left to itself, the kernel would hold megabytes of old events for each client that is stuck.
const SEND_BUFFER_BYTES: usize = 256 * 1024;
/// Room for every client to reconnect at once.
const BACKLOG: i32 = 1024;

/// Reads `HOST:PORT`, the same as an `http://` address, or `PORT` and `:PORT` for loopback.
pub(super) fn resolve(text: &str) -> Result<SocketAddr, Error> {
    let bare = text.trim();
    let bare = bare
        .strip_prefix("http://")
        .unwrap_or(bare)
        .trim_end_matches('/');
    if let Ok(port) = bare.strip_prefix(':').unwrap_or(bare).parse() {
        return Ok((Ipv4Addr::LOCALHOST, port).into());
    }
    // Where a name has both kinds of address, more clients can reach the IPv4 one.
    bare.to_socket_addrs()
        .and_then(|found| {
            found
                .min_by_key(SocketAddr::is_ipv6)
                .ok_or_else(|| io::Error::other("the name has no address"))
        })
        .map_err(|cause| Error::Address {
            text: without_query(text),
            cause,
        })
}

pub(super) fn bind(address: SocketAddr) -> io::Result<TcpListener> {
    let socket = Socket::new(Domain::for_address(address), Type::STREAM, None)?;
    // On Unix this lets a restarted host have its port back. On Windows it would share the port.
    #[cfg(unix)]
    socket.set_reuse_address(true)?;
    // Accepted sockets inherit the size. A system that refuses it keeps its own bound.
    drop(socket.set_send_buffer_size(SEND_BUFFER_BYTES));
    socket.set_nonblocking(true)?;
    socket.bind(&address.into())?;
    socket.listen(BACKLOG)?;
    Ok(socket.into())
}
