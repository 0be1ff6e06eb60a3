//! The host's collector, which freezes, dies and comes back.

use std::net::{Ipv4Addr, SocketAddr};

use flowgauge_server::{Access, App, Hub, Server};
use socket2::{Domain, Socket, Type};

use crate::child::{self, Child, Role};
use crate::host::LONG_RUN;
use crate::system;

pub(crate) struct Collector {
    pub(crate) address: SocketAddr,
    process: Option<Child>,
    /// Bound and not listening. While the collector is away, it keeps other programs off the port, and
    /// the host's connections are refused.
    _reservation: Socket,
}

impl Collector {
    pub(crate) fn start() -> Self {
        let reservation = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        reservation.set_reuse_address(true).unwrap();
        let any_port = SocketAddr::from((Ipv4Addr::LOCALHOST, 0));
        reservation.bind(&any_port.into()).unwrap();
        let mut collector = Self {
            address: reservation.local_addr().unwrap().as_socket().unwrap(),
            process: None,
            _reservation: reservation,
        };
        collector.come_back();
        collector
    }

    /// Its connections stay open, and nothing answers, as when its machine has left the network.
    pub(crate) fn freeze(&mut self) -> bool {
        (self.process.as_ref()).is_some_and(|process| system::freeze(process.id()))
    }

    pub(crate) fn kill(&mut self) {
        self.process = None;
    }

    pub(crate) fn come_back(&mut self) {
        let process = Child::start(&Role::Collector(self.address));
        self.process.insert(process).hear()
    }

    /// Whether the host's long run has reached it.
    pub(crate) fn has_the_run(&mut self) -> bool {
        (self.process.as_mut()).is_some_and(|process| process.ask(&()))
    }
}

pub(crate) fn serve(address: SocketAddr) {
    let app = App::new(Hub::new());
    app.collect().unwrap();
    let _server = Server::start(&address.to_string(), app.clone(), Access::default()).unwrap();
    child::say(&());
    for () in child::orders() {
        let runs = app.hub().snapshots();
        child::say(&runs.iter().any(|run| run.run().name == LONG_RUN));
    }
}
