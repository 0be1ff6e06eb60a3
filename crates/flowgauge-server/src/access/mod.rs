//! Who may talk to the server.
//!
//! The Host check stops a web page that points its own name at this machine. The Origin check stops
//! one that calls the server directly, which browsers allow for websockets. The token stops
//! everyone else. Without a token, the caller must be on this machine, and [`Caller`] tells the
//! owner from its other users.

mod caller;
mod origin;
#[cfg(target_os = "linux")]
mod sockets;
mod token;

use std::{net::SocketAddr, sync::Arc};

use axum::{
    extract::{ConnectInfo, Request},
    http::{StatusCode, header},
};

pub(crate) use self::caller::{Caller, Peer};
use self::{
    origin::{Host, Origin},
    token::Token,
};
use crate::{
    Error,
    error::without_query,
    query::Params,
    refusal::{Refusal, excerpt},
};

/// The token and the allowed origins. The default admits this machine alone.
#[derive(Clone, Debug, Default)]
pub struct Access {
    token: Option<Token>,
    origins: Vec<Origin>,
    host_authenticates: bool,
    /// The user who counts as the owner, in place of the process's user and root.
    owner: Option<u32>,
}

impl Access {
    /// Requires `token` if there is one, and admits pages from `origins` beside the server's own.
    pub fn new(token: Option<&str>, origins: &[String]) -> Result<Self, Error> {
        let parse =
            |text: &String| Origin::parse(text).ok_or_else(|| Error::Origin(without_query(text)));
        Ok(Self {
            token: token.map(Token::new).transpose()?,
            origins: origins.iter().map(parse).collect::<Result<_, _>>()?,
            host_authenticates: false,
            owner: None,
        })
    }

    /// For a router mounted behind the host's own login: callers from other machines need no token.
    #[must_use]
    pub fn host_authenticates(mut self) -> Self {
        self.host_authenticates = true;
        self
    }

    /// Makes the user with this id the only owner, so that a test can call as another user.
    #[cfg(feature = "testing")]
    #[must_use]
    pub fn owned_by(mut self, user: u32) -> Self {
        self.owner = Some(user);
        self
    }

    pub(crate) fn token(&self) -> Option<&Token> {
        self.token.as_ref()
    }

    /// Checks the name under which the server was called.
    pub(crate) fn check_host(&self, request: &Request) -> Result<(), Refusal> {
        let text = host_text(request);
        let guarded = self.token.is_some() || self.host_authenticates;
        let known = Host::parse(text).is_some_and(|host| {
            host.is_loopback()
                || (guarded && host.is_outside_public_dns())
                || self
                    .origins
                    .iter()
                    .any(|origin| origin.host.name == host.name)
        });
        if known {
            return Ok(());
        }
        Err(forbidden(format!(
            "the host {} is not allowed: use localhost, or add its origin to \
             FLOWGAUGE_ALLOWED_ORIGINS",
            excerpt(text)
        )))
    }

    /// Checks the page that makes the call. Programs other than browsers name none, and pass.
    pub(crate) fn check_origin(&self, request: &Request) -> Result<(), Refusal> {
        for value in request.headers().get_all(header::ORIGIN) {
            let text = value.to_str().unwrap_or_default();
            let allowed = Origin::parse(text).is_some_and(|origin| {
                self.origins.contains(&origin)
                    || Host::parse(host_text(request)).is_some_and(|host| origin.is_at(&host))
            });
            if !allowed {
                return Err(forbidden(format!(
                    "the origin {} is not allowed: add it to FLOWGAUGE_ALLOWED_ORIGINS",
                    excerpt(text)
                )));
            }
        }
        Ok(())
    }

    /// Checks the token or, where none is set, that the caller is on this machine.
    pub(crate) fn check_caller(
        &self,
        request: &Request,
        params: &Params,
    ) -> Result<Caller, Refusal> {
        match &self.token {
            Some(token) if token.is_in_query(params) || token.is_in_headers(request.headers()) => {
                Ok(Caller::Trusted)
            }
            Some(_) => Err(Refusal::new(
                StatusCode::UNAUTHORIZED,
                "the token is missing or wrong: add ?token=… to the address, \
                 or send the header Authorization: Bearer …",
            )),
            None if self.host_authenticates => Ok(Caller::Trusted),
            None => match request.extensions().get::<ConnectInfo<SocketAddr>>() {
                Some(ConnectInfo(peer)) if peer.ip().to_canonical().is_loopback() => {
                    let known = request.extensions().get::<Arc<Peer>>().cloned();
                    Ok(Caller::Local {
                        peer: known.unwrap_or_else(|| Peer::new(*peer, None)),
                        owner: self.owner,
                    })
                }
                Some(_) => Err(forbidden(
                    "callers from other machines need a token, and the server has none: \
                     set FLOWGAUGE_TOKEN where it runs",
                )),
                None => Err(forbidden(
                    "the mounted router cannot tell whether the caller is on this machine: give it \
                     a token, serve the app with into_make_service_with_connect_info::<SocketAddr>(), \
                     or declare the app's own login with Mount::behind_own_login()",
                )),
            },
        }
    }
}

/// HTTP/2, which a host's app may speak, has the host in the address and not in a header.
fn host_text(request: &Request) -> &str {
    match request.headers().get(header::HOST) {
        Some(value) => value.to_str().unwrap_or_default(),
        None => request
            .uri()
            .authority()
            .map_or("", |authority| authority.as_str()),
    }
}

fn forbidden(message: impl Into<String>) -> Refusal {
    Refusal::new(StatusCode::FORBIDDEN, message)
}
