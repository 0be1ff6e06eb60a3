//! A server, runs to feed it, and clients.

mod http;
mod run;
mod socket;

use std::{net::SocketAddr, time::Duration};

use flowgauge_server::{Access, App, Hub, Limits, Server};

pub(crate) use self::{
    http::{Answer, request, request_with_body},
    run::Run,
    socket::{Socket, kinds},
};

/// Only a test that has failed waits this long.
pub(crate) const TIMEOUT: Duration = Duration::from_secs(60);
pub(crate) const TOKEN: &str = "s3cret+/=";
pub(crate) const BEARER: (&str, &str) = ("Authorization", "Bearer s3cret+/=");

pub(crate) struct Served {
    pub(crate) hub: Hub,
    pub(crate) app: App,
    pub(crate) address: SocketAddr,
    pub(crate) server: Server,
}

impl Served {
    pub(crate) fn new() -> Self {
        Self::with(Access::default(), |_| {})
    }

    pub(crate) fn with_token(origins: &[&str]) -> Self {
        let origins: Vec<_> = origins.iter().map(ToString::to_string).collect();
        Self::with(Access::new(Some(TOKEN), &origins).unwrap(), |_| {})
    }

    pub(crate) fn with(access: Access, adjust: impl FnOnce(&mut Limits)) -> Self {
        let mut limits = Limits::default();
        (limits.handshake, limits.flush_budget) = (TIMEOUT, TIMEOUT);
        adjust(&mut limits);
        let hub = Hub::new();
        let app = App::new(hub.clone()).with_limits(limits);
        let server = Server::start("127.0.0.1:0", app.clone(), access).unwrap();
        Self {
            hub,
            app,
            address: server.address(),
            server,
        }
    }

    pub(crate) fn get(&self, target: &str) -> Answer {
        self.get_with(target, &[])
    }

    pub(crate) fn get_with(&self, target: &str, headers: &[(&str, &str)]) -> Answer {
        request(self.address, "GET", target, headers)
    }

    pub(crate) fn socket(&self, target: &str) -> Socket {
        Socket::connect(self.address, target)
    }
}

/// For an effect that has no event to wait on.
pub(crate) fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let began = std::time::Instant::now();
    while !holds() {
        assert!(began.elapsed() < TIMEOUT, "it never happened that {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}
