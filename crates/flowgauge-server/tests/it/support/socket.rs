//! A blocking websocket client.

use std::net::{SocketAddr, TcpStream};

use flowgauge_proto::{Event, Message as _, Reply, State, event::Kind};
use socket2::{Domain, Type};
use tungstenite::{Message, WebSocket};

use super::TIMEOUT;

pub(crate) struct Socket(WebSocket<TcpStream>);

impl Socket {
    pub(crate) fn connect(address: SocketAddr, target: &str) -> Self {
        Self::try_connect(address, target).expect("the handshake failed")
    }

    pub(crate) fn try_connect(address: SocketAddr, target: &str) -> Option<Self> {
        // A fixed, small buffer, so that a client that does not read is soon stuck.
        let socket = socket2::Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
        socket.set_recv_buffer_size(128 * 1024).unwrap();
        socket.set_read_timeout(Some(TIMEOUT)).unwrap();
        socket.connect(&address.into()).unwrap();
        let url = format!("ws://{address}{target}");
        Some(Self(
            tungstenite::client(url, TcpStream::from(socket)).ok()?.0,
        ))
    }

    /// From now on, a read that would have to wait fails.
    pub(crate) fn take_only_what_has_arrived(&mut self) {
        self.0.get_ref().set_nonblocking(true).unwrap();
    }

    pub(crate) fn send(&mut self, message: impl Into<Message>) {
        self.0.send(message.into()).unwrap();
    }

    /// The next frame, control frames included.
    pub(crate) fn frame(&mut self) -> Message {
        self.0.read().unwrap()
    }

    pub(crate) fn message(&mut self) -> Message {
        loop {
            match self.frame() {
                Message::Ping(_) | Message::Pong(_) => {}
                message => return message,
            }
        }
    }

    pub(crate) fn json(&mut self) -> serde_json::Value {
        let Message::Text(text) = self.message() else {
            panic!("not a text frame")
        };
        serde_json::from_str(&text).unwrap()
    }

    pub(crate) fn event(&mut self) -> Event {
        match self.message() {
            Message::Binary(bytes) => Event::decode(bytes).unwrap(),
            Message::Text(text) => serde_json::from_str(&text).unwrap(),
            other => panic!("not an event: {other:?}"),
        }
    }

    /// Events up to and including the first of the kind `name`.
    pub(crate) fn until(&mut self, name: &str) -> Vec<Event> {
        let mut events = vec![self.event()];
        while kinds(&events).last() != Some(&name) {
            events.push(self.event());
        }
        events
    }

    /// Sends a request, and gives its reply, which must be the next event.
    #[track_caller]
    pub(crate) fn ask(&mut self, request: impl Into<Message>) -> Reply {
        self.send(request);
        match self.event().kind {
            Some(Kind::Reply(reply)) => reply,
            other => panic!("not a reply: {other:?}"),
        }
    }

    /// Replies come in order, so one that comes next shows that nothing else was on its way.
    #[track_caller]
    pub(crate) fn assert_quiet(&mut self) {
        self.ask(r#"{"listRuns": {}}"#);
    }

    /// The code and the reason with which the server closes, past any other messages.
    pub(crate) fn closing(&mut self) -> (u16, String) {
        loop {
            if let Message::Close(Some(frame)) = self.message() {
                return (frame.code.into(), frame.reason.to_string());
            }
        }
    }
}

/// A name for each event. A run state is named by the state.
pub(crate) fn kinds(events: &[Event]) -> Vec<&'static str> {
    let name = |event: &Event| match event.kind.as_ref().unwrap() {
        Kind::Topology(_) => "topology",
        Kind::OperatorStatistics(_) => "statistics",
        Kind::FlowControl(_) => "flow",
        Kind::Diagnosis(_) => "diagnosis",
        Kind::Gap(_) => "gap",
        Kind::Detail(_) => "detail",
        Kind::Reply(_) => "reply",
        Kind::RunState(run) => match run.state() {
            State::Running => "running",
            State::Paused => "paused",
            State::Completed => "completed",
            State::Failed => "failed",
            State::Killed => "killed",
            other => other.as_str_name(),
        },
    };
    events.iter().map(name).collect()
}
