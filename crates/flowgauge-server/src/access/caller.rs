//! Whether a request comes from the server's owner, or from another user of the machine.
//!
//! Without a token, every user of the machine is let in to see live runs. Only the owner may read
//! stored runs or change anything. Linux lists each socket with its user, so the owner has nothing
//! to show. Other systems do not, so there the owner too must show a token.

use std::net::SocketAddr;
use std::sync::{Arc, OnceLock};

use axum::http::StatusCode;

use crate::refusal::Refusal;

/// The two ends of a connection. The server's own listener keeps one for all requests on it.
#[derive(Debug)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct Peer {
    client: SocketAddr,
    /// A mounted router is not told this end.
    server: Option<SocketAddr>,
    user: OnceLock<u32>,
}

impl Peer {
    pub(crate) fn new(client: SocketAddr, server: Option<SocketAddr>) -> Arc<Self> {
        Arc::new(Self {
            client,
            server,
            user: OnceLock::new(),
        })
    }

    /// Whether the client's socket belongs to `owner`, or by default to this process's user or root.
    #[cfg(target_os = "linux")]
    fn is_of(&self, owner: Option<u32>) -> bool {
        let look_up = || {
            // The kernel can skip a line while other sockets come and go.
            let user = (0..3).find_map(|_| super::sockets::user_of(self.client, self.server))?;
            Some(*self.user.get_or_init(|| user))
        };
        self.user
            .get()
            .copied()
            .or_else(look_up)
            .is_some_and(|user| match owner {
                Some(owner) => user == owner,
                None => user == 0 || user == rustix::process::geteuid().as_raw(),
            })
    }

    #[cfg(not(target_os = "linux"))]
    fn is_of(&self, _owner: Option<u32>) -> bool {
        false
    }
}

/// Who has made a request.
#[derive(Clone, Debug)]
pub(crate) enum Caller {
    /// The server's own process, a client with the token, or one that the host's login has let in.
    Trusted,
    /// A program on this machine. Its user is looked up only if an answer depends on it.
    Local { peer: Arc<Peer>, owner: Option<u32> },
}

impl Caller {
    /// It may wait for the kernel's list of sockets, so call it on a blocking thread.
    pub(crate) fn is_owner(&self) -> bool {
        match self {
            Self::Trusted => true,
            Self::Local { peer, owner } => peer.is_of(*owner),
        }
    }

    /// Refuses all but the owner. It waits as [`Self::is_owner`] does.
    pub(crate) fn require_owner(&self) -> Result<(), Refusal> {
        let message = "only the user who runs the server may read stored runs or change anything, \
                       and this caller is not known to be that user: to let the caller in, set \
                       FLOWGAUGE_TOKEN where the server runs, and give the caller that token";
        match self.is_owner() {
            true => Ok(()),
            false => Err(Refusal::new(StatusCode::FORBIDDEN, message)),
        }
    }
}
