//! What every websocket has in common: its limits, its part in a flush, and its closing.
//!
//! A route takes an [`Upgrade`] and then loops: send all that is new, and wait with
//! [`Client::next`]. There is no queue. A client that stops reading holds up its own loop and
//! nothing else, and finds only the newest state when it goes on.

mod seats;

use std::{
    error::Error as _,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use axum::{
    extract::{
        FromRequestParts, WebSocketUpgrade,
        ws::{CloseFrame, Message, WebSocket, close_code},
    },
    http::{StatusCode, request::Parts},
    response::Response,
};
use futures_util::FutureExt;
use tokio::time::{sleep, timeout};

pub(crate) use self::seats::Sockets;
use self::seats::{Call, Seat};
use crate::{
    App, Limits,
    meters::{Meters, Reason},
    rate::Rate,
    refusal::Refusal,
};

/// A quiet socket is pinged, so that proxies keep it open and a vanished peer is found out.
const PING_AFTER: Duration = Duration::from_secs(30);
/// How long a client gets to answer a close frame.
const CLOSE_LINGER: Duration = Duration::from_millis(250);
/// Requests are small. The library's default of 128 KiB would be paid for each client.
const BUFFER_BYTES: usize = 4096;

/// A websocket request that has a place under the connection limit.
pub(crate) struct Upgrade {
    upgrade: WebSocketUpgrade,
    seat: Seat,
    limits: Arc<Limits>,
    meters: Arc<Meters>,
}

impl FromRequestParts<App> for Upgrade {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, app: &App) -> Result<Self, Refusal> {
        let upgrade = WebSocketUpgrade::from_request_parts(parts, app)
            .await
            .map_err(|cause| {
                Refusal::new(
                    cause.status(),
                    format!("this route is a websocket: {cause}"),
                )
            })?;
        let limit = app.limits.connections;
        let seat = app.sockets.take_seat(limit).ok_or_else(|| {
            app.meters.refused(Reason::Connections);
            let message = format!("the server has its limit of {limit} connections open");
            Refusal::new(StatusCode::SERVICE_UNAVAILABLE, message)
        })?;
        Ok(Self {
            upgrade,
            seat,
            limits: Arc::clone(&app.limits),
            meters: Arc::clone(&app.meters),
        })
    }
}

impl Upgrade {
    /// Completes the handshake, and runs `session` as a task of its own.
    pub(crate) fn accept<Session>(
        self,
        session: impl FnOnce(Client) -> Session + Send + 'static,
    ) -> Response
    where
        Session: Future<Output = Result<(), Gone>> + Send + 'static,
    {
        let Self {
            upgrade,
            seat,
            limits,
            meters,
        } = self;
        upgrade
            .read_buffer_size(BUFFER_BYTES)
            .write_buffer_size(BUFFER_BYTES)
            .max_frame_size(limits.message_bytes)
            .max_message_size(limits.message_bytes)
            .on_upgrade(async move |socket| {
                let rate = Rate::new(limits.messages_per_second, Instant::now());
                let heard = *seat.calls.borrow();
                let client = Client {
                    socket,
                    seat,
                    heard,
                    rate,
                    limits,
                    meters,
                };
                let (Ok(()) | Err(Gone)) = session(client).await;
            })
    }
}

/// The connection has ended. Where the client could be told why, it was.
#[derive(Debug)]
pub(crate) struct Gone;

/// One open websocket.
pub(crate) struct Client {
    socket: WebSocket,
    seat: Seat,
    /// The call that stood when the session last woke, before it looked for news.
    heard: Call,
    rate: Rate,
    limits: Arc<Limits>,
    meters: Arc<Meters>,
}

impl Client {
    /// Writes one message, waiting while the client does not read.
    pub(crate) async fn send(&mut self, message: Message) -> Result<(), Gone> {
        let mut sending = pin!(self.socket.send(message));
        if let Some(sent) = sending.as_mut().now_or_never() {
            return sent.map_err(|_| Gone);
        }
        self.seat.set_blocked_since(Some(Instant::now()));
        let Ok(sent) = timeout(self.limits.stuck, sending).await else {
            self.meters.refused(Reason::Stuck);
            return Err(Gone);
        };
        self.seat.set_blocked_since(None);
        sent.map_err(|_| Gone)
    }

    /// Waits for `news` or for a text or binary message, and gives the message if that came first.
    /// It may also wake for neither.
    ///
    /// Calling it declares that all that was new at its last return has been sent, which is what a
    /// flush waits for. It must not be cancelled; pass whatever else can wake the session as `news`.
    pub(crate) async fn next(&mut self, news: impl Future) -> Result<Option<Message>, Gone> {
        self.seat.finish_round(self.heard.round);
        if self.heard.closing {
            return Err(self.close(close_code::AWAY, "the server is stopping").await);
        }
        let woken_by = tokio::select! {
            received = self.socket.recv() => Wake::Client(received),
            _ = news => Wake::Server,
            _ = self.seat.calls.changed() => Wake::Server,
            () = sleep(PING_AFTER) => Wake::Silence,
        };
        self.heard = *self.seat.calls.borrow_and_update();
        match woken_by {
            Wake::Server => Ok(None),
            Wake::Silence => self
                .send(Message::Ping(Default::default()))
                .await
                .map(|()| None),
            Wake::Client(None) => Err(Gone),
            Wake::Client(Some(Ok(message))) => self.admit(message).await,
            Wake::Client(Some(Err(error))) => Err(self.close_after(&error).await),
        }
    }

    async fn admit(&mut self, message: Message) -> Result<Option<Message>, Gone> {
        if !self.rate.admit(Instant::now()) {
            self.meters.refused(Reason::Rate);
            let reason = format!(
                "more than {} messages a second",
                self.limits.messages_per_second
            );
            return Err(self.close(close_code::POLICY, &reason).await);
        }
        match message {
            Message::Text(_) | Message::Binary(_) => Ok(Some(message)),
            Message::Ping(_) | Message::Pong(_) => Ok(None),
            Message::Close(_) => {
                // One more read writes the library's answer.
                drop(timeout(CLOSE_LINGER, self.socket.recv()).await);
                Err(Gone)
            }
        }
    }

    async fn close_after(&mut self, error: &axum::Error) -> Gone {
        // axum hides the library's error type, so its text is all there is to tell the cause by.
        if error
            .source()
            .is_some_and(|cause| cause.to_string().contains("too long"))
        {
            let reason = format!(
                "a message may have at most {} bytes",
                self.limits.message_bytes
            );
            self.close(close_code::SIZE, &reason).await
        } else {
            self.close(close_code::PROTOCOL, "that was not a valid websocket frame")
                .await
        }
    }

    /// Ends the connection, with a `reason` of at most 123 bytes.
    pub(crate) async fn close(&mut self, code: u16, reason: &str) -> Gone {
        let frame = Message::Close(Some(CloseFrame {
            code,
            reason: reason.into(),
        }));
        let farewell = async {
            if self.socket.send(frame).await.is_ok() {
                while let Some(Ok(_)) = self.socket.recv().await {}
            }
        };
        drop(timeout(CLOSE_LINGER, farewell).await);
        Gone
    }
}

enum Wake {
    Client(Option<Result<Message, axum::Error>>),
    Server,
    Silence,
}
