//! What every websocket has in common: its limits, its part in a flush, and its closing.
//!
//! A route takes an [`Upgrade`] and then loops: send all that is new, and wait with
//! [`Client::next`]. There is no queue. A client that stops reading holds up its own loop and
//! nothing else, and finds only the newest state when it goes on.

mod budget;
mod encoding;
mod registry;
mod wire;

use std::{
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    extract::ws::{Message, close_code},
    http::{StatusCode, request::Parts},
    response::Response,
};
use bytes::Bytes;
use futures_util::FutureExt;
use hyper::upgrade::OnUpgrade;
use tokio::time::{sleep, timeout};
use tokio_tungstenite::tungstenite::{
    Error, Message as Received,
    protocol::frame::coding::{Control, Data, OpCode},
};

pub(crate) use self::{encoding::Encoding, registry::Sockets};
use self::{
    registry::{Registration, Signal},
    wire::Wire,
};
use crate::{
    Limits,
    meters::{Meters, Reason},
    rate::Rate,
    refusal::Refusal,
};

/// A quiet socket is pinged, so that proxies keep it open and a vanished peer is found out.
const PING_AFTER: Duration = Duration::from_secs(30);
/// How long a client gets to answer a close frame.
const CLOSE_LINGER: Duration = Duration::from_millis(250);

/// A websocket request that has been counted against the connection limit.
pub(crate) struct Upgrade {
    answer: Response,
    connection: OnUpgrade,
    registration: Registration,
    limits: Arc<Limits>,
    meters: Arc<Meters>,
}

impl Upgrade {
    /// Checks a request's handshake, and counts the connection against the limit.
    pub(crate) fn new(
        parts: &mut Parts,
        sockets: &Arc<Sockets>,
        limits: &Arc<Limits>,
        meters: &Arc<Meters>,
    ) -> Result<Self, Refusal> {
        let (answer, connection) = wire::handshake(parts)?;
        let limit = limits.connections;
        let registration = sockets.register(limits).ok_or_else(|| {
            meters.refused(Reason::Connections);
            let message = format!("the server has its limit of {limit} connections open");
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message)
        })?;
        Ok(Self {
            answer,
            connection,
            registration,
            limits: Arc::clone(limits),
            meters: Arc::clone(meters),
        })
    }

    /// Gives this socket its own limits on the size and the rate of messages.
    pub(crate) fn allowing(mut self, bytes: usize, per_second: u32) -> Self {
        let limits = Arc::make_mut(&mut self.limits);
        (limits.message_bytes, limits.messages_per_second) = (bytes, per_second);
        self
    }

    /// Completes the handshake, and runs `session` as a task of its own.
    pub(crate) fn accept<Session>(
        self,
        session: impl FnOnce(Client) -> Session + Send + 'static,
    ) -> Response
    where
        Session: Future<Output = Result<(), Gone>> + Send + 'static,
    {
        let Self {
            answer,
            connection,
            registration,
            limits,
            meters,
        } = self;
        tokio::spawn(async move {
            let connection = connection.await.map_err(|_| Gone)?;
            let wire = Wire::new(connection, limits.message_bytes).await;
            let rate = Rate::new(limits.messages_per_second, Instant::now());
            let last_signal = *registration.signals.borrow();
            session(Client {
                wire,
                registration,
                last_signal,
                rate,
                limits,
                meters,
            })
            .await
        });
        answer
    }
}

/// The connection has ended. Where the client could be told why, it was.
#[derive(Debug)]
pub(crate) struct Gone;

/// One open websocket.
pub(crate) struct Client {
    wire: Wire,
    registration: Registration,
    /// The signal as it was when the session last woke, before the session looked for updates.
    last_signal: Signal,
    rate: Rate,
    limits: Arc<Limits>,
    meters: Arc<Meters>,
}

impl Client {
    /// Writes one text or binary message, waiting while the client does not read. It must not be
    /// cancelled.
    pub(crate) async fn send(&mut self, message: Message) -> Result<(), Gone> {
        let data = match message {
            Message::Text(_) => Data::Text,
            _ => Data::Binary,
        };
        self.write(Some((OpCode::Data(data), message.into_data())))
            .await
    }

    /// Writes `frame`, if there is one, after whatever the library still owes the client.
    async fn write(&mut self, frame: Option<(OpCode, Bytes)>) -> Result<(), Gone> {
        let mut writing = pin!(self.wire.write(frame));
        if let Some(written) = writing.as_mut().now_or_never() {
            return written.map_err(|_| Gone);
        }
        self.registration.set_blocked(true);
        let Ok(written) = timeout(self.limits.stuck, writing).await else {
            self.meters.refused(Reason::Stuck);
            return Err(Gone);
        };
        self.registration.set_blocked(false);
        written.map_err(|_| Gone)
    }

    /// Waits for `news` or for a text or binary message, and gives the message if that came first.
    /// It may also wake for neither.
    ///
    /// Call it only after sending everything that was new when it last returned: a flush takes the
    /// call as proof of that. It must not be cancelled; pass whatever else can wake the session as
    /// `news`.
    pub(crate) async fn next(&mut self, news: impl Future) -> Result<Option<Message>, Gone> {
        self.registration.finish_round(self.last_signal.round);
        if self.last_signal.closing {
            return Err(self.close(close_code::AWAY, "the server is stopping").await);
        }
        let woken_by = tokio::select! {
            received = self.wire.receive() => Wake::Client(received),
            _ = news => Wake::Server,
            _ = self.registration.signals.changed() => Wake::Server,
            () = sleep(PING_AFTER) => Wake::Silence,
        };
        self.last_signal = *self.registration.signals.borrow_and_update();
        match woken_by {
            Wake::Server => Ok(None),
            Wake::Silence => {
                self.write(Some((OpCode::Control(Control::Ping), Bytes::new())))
                    .await?;
                Ok(None)
            }
            Wake::Client(Some(Ok(received))) => self.admit(received).await,
            Wake::Client(None | Some(Err(Error::Io(_)))) => Err(Gone),
            Wake::Client(Some(Err(Error::Capacity(_)))) => {
                let limit = self.limits.message_bytes;
                let reason = format!("a message may have at most {limit} bytes");
                Err(self.close(close_code::SIZE, &reason).await)
            }
            Wake::Client(Some(Err(Error::Utf8(_)))) => Err(self
                .close(close_code::INVALID, "a text frame must be UTF-8")
                .await),
            Wake::Client(Some(Err(_))) => Err(self
                .close(close_code::PROTOCOL, "that was not a valid websocket frame")
                .await),
        }
    }

    async fn admit(&mut self, received: Received) -> Result<Option<Message>, Gone> {
        if !self.rate.admit(Instant::now()) {
            self.meters.refused(Reason::Rate);
            let reason = format!(
                "more than {} messages a second",
                self.limits.messages_per_second
            );
            return Err(self.close(close_code::POLICY, &reason).await);
        }
        match received {
            Received::Text(text) => Ok(Some(Message::text(text.as_str()))),
            Received::Binary(bytes) => Ok(Some(Message::Binary(bytes))),
            // The pong is written here, or unread ones would pile up in the library's buffer.
            Received::Ping(_) => self.write(None).await.map(|()| None),
            Received::Pong(_) | Received::Frame(_) => Ok(None),
            Received::Close(_) => Err(self.close(close_code::NORMAL, "").await),
        }
    }

    /// Ends the connection, with a `reason` of at most 123 bytes.
    pub(crate) async fn close(&mut self, code: u16, reason: &str) -> Gone {
        drop(timeout(CLOSE_LINGER, self.wire.close(code, reason)).await);
        Gone
    }
}

enum Wake {
    Client(Option<Result<Received, Error>>),
    Server,
    Silence,
}
