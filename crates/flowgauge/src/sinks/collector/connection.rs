//! One websocket to a collector. Everything here may wait for the network.

use std::io::{self, ErrorKind};
use std::time::Duration;

use flowgauge_proto::{Event, IngestMessage, Message as _, Sample, event::Kind};
use tungstenite::protocol::{WebSocketConfig, frame::coding::CloseCode};
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use super::address::Address;
use super::stream::TokenStream;
use crate::types::clip;

/// How long connecting to one address may take, and how long a read or a write may make no progress.
const TIMEOUT: Duration = Duration::from_secs(10);
/// A collector sends only short replies.
const REPLY_BYTES: usize = 64 * 1024;
/// The number of the field `sample` in `IngestMessage`, and its wire type.
const SAMPLE_KEY: u8 = 3 << 3 | 2;

/// Why there is no connection.
pub(super) enum Failure {
    /// The next try may well succeed.
    Unreachable(String),
    /// The collector has refused the run, and will do so again.
    Refused(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Unreachable(match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => "no answer".into(),
            _ => error.to_string(),
        })
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let response = match error {
            Error::Io(error) => return error.into(),
            Error::Http(response) => response,
            other => return Self::Unreachable(other.to_string()),
        };
        let body = response.body().as_deref().unwrap_or_default();
        let body: serde_json::Value = serde_json::from_slice(body).unwrap_or_default();
        let status = response.status();
        let message = body["error"]
            .as_str()
            .map_or_else(|| status.to_string(), clip);
        match status.as_u16() {
            429 | 500.. => Self::Unreachable(message),
            401 => Self::Refused(
                "the token is missing or wrong: set FLOWGAUGE_TOKEN to the collector's".into(),
            ),
            _ => Self::Refused(message),
        }
    }
}

pub(super) struct Connection {
    socket: WebSocket<TokenStream>,
    /// The error in the collector's last reply. Its close frame has room for only the start of that
    /// text.
    last_error: Option<String>,
    /// Whether the collector has taken the hello.
    pub(super) is_accepted: bool,
}

impl Connection {
    pub(super) fn open(address: &Address) -> Result<Self, Failure> {
        let stream = address.remote.connect(TIMEOUT)?;
        stream.set_nodelay(true)?;
        let config = WebSocketConfig::default()
            .read_buffer_size(4096)
            .max_frame_size(Some(REPLY_BYTES))
            .max_message_size(Some(REPLY_BYTES));
        let stream = TokenStream::new(stream, address.request_head());
        match tungstenite::client::client_with_config(address.websocket(), stream, Some(config)) {
            Ok((socket, _)) => Ok(Self {
                socket,
                last_error: None,
                is_accepted: false,
            }),
            Err(HandshakeError::Failure(error)) => Err(error.into()),
            Err(HandshakeError::Interrupted(_)) => Err(io::Error::from(ErrorKind::TimedOut).into()),
        }
    }

    /// `message` with `sample` in it, without a copy of the sample.
    pub(super) fn encode(message: &IngestMessage, sample: Option<&Sample>) -> Vec<u8> {
        let mut bytes = message.encode_to_vec();
        if let Some(sample) = sample {
            bytes.push(SAMPLE_KEY);
            // A vector has room for anything.
            let _ = sample.encode_length_delimited(&mut bytes);
        }
        bytes
    }

    pub(super) fn send(&mut self, bytes: Vec<u8>) -> Result<(), Failure> {
        let mut sent = self.socket.send(Message::binary(bytes));
        while matches!(&sent, Err(Error::Io(error)) if error.kind() == ErrorKind::Interrupted) {
            sent = self.socket.flush();
        }
        // A collector that has closed may have said why.
        sent.or_else(|error| self.poll_replies().and(Err(error.into())))
    }

    /// Reads the replies that have arrived, without waiting for more.
    pub(super) fn poll_replies(&mut self) -> Result<(), Failure> {
        self.socket.get_ref().stream.set_nonblocking(true)?;
        let closed = self.read_to_close();
        self.socket.get_ref().stream.set_nonblocking(false)?;
        match closed {
            Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => Ok(()),
            Err(error) => Err(error.into()),
            Ok((code, reason)) => Err(close_failure(code, reason)),
        }
    }

    /// Waits until the collector confirms the last sample, by closing normally.
    pub(super) fn finish(&mut self) -> Result<(), Failure> {
        match self.read_to_close()? {
            (CloseCode::Normal, _) => Ok(()),
            (code, reason) => Err(close_failure(code, reason)),
        }
    }

    fn read_to_close(&mut self) -> Result<(CloseCode, String), Error> {
        loop {
            match self.socket.read() {
                Ok(Message::Binary(bytes)) => {
                    if let Some(Kind::Reply(reply)) =
                        Event::decode(bytes).ok().and_then(|event| event.kind)
                    {
                        self.is_accepted |= reply.error.is_none();
                        self.last_error = reply.error;
                    }
                }
                Ok(Message::Close(frame)) => {
                    let _ = self.socket.flush();
                    let (code, reason) = frame
                        .map_or((CloseCode::Status, String::new()), |frame| {
                            (frame.code, frame.reason.to_string())
                        });
                    return Ok((code, clip(&self.last_error.take().unwrap_or(reason))));
                }
                Ok(_) => {}
                Err(Error::Io(error)) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => return Err(error),
            }
        }
    }
}

fn close_failure(code: CloseCode, reason: String) -> Failure {
    match code {
        CloseCode::Policy | CloseCode::Size => Failure::Refused(reason),
        _ if reason.is_empty() => Failure::Unreachable("it has closed the connection".into()),
        _ => Failure::Unreachable(reason),
    }
}
