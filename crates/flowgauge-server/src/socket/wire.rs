//! A websocket that sends shared bytes without copying them.
//!
//! The library copies each message into a buffer per connection, which never shrinks. With large
//! statuses and many clients, that would be most of the host's memory. So the library reads, and
//! writes the control frames, while data frames go straight to the stream.

use std::{io, ops::RangeInclusive};

use axum::{
    body::Body,
    http::{Request, StatusCode, request::Parts},
    response::Response,
};
use bytes::{Buf, Bytes};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::{OnUpgrade, Upgraded};
use hyper_util::rt::TokioIo;
use tokio::io::AsyncWriteExt;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::{
        Error, Message,
        error::ProtocolError,
        handshake::server::create_response_with_body,
        protocol::{
            CloseFrame, Role, WebSocketConfig,
            frame::{FrameHeader, coding::OpCode},
        },
    },
};

use crate::refusal::Refusal;

/// Requests are small. The library's default of 128 KiB would be paid for each client. Only a socket
/// that takes large messages reads more at a time.
const READ_BUFFER_BYTES: RangeInclusive<usize> = 4096..=64 * 1024;

/// Checks a handshake. Gives its answer, and the connection to come once that has been sent.
pub(super) fn handshake(parts: &mut Parts) -> Result<(Response, OnUpgrade), Refusal> {
    let refuse = |cause: &dyn std::fmt::Display| {
        Refusal::bad_request(format!("this route is a websocket: {cause}"))
    };
    let answer = create_response_with_body(&Request::from_parts(parts.clone(), ()), Body::empty)
        .map_err(|cause| match cause {
            Error::Protocol(ProtocolError::MissingSecWebSocketVersionHeader) => Refusal::new(
                StatusCode::UPGRADE_REQUIRED,
                "this route is a websocket of version 13: send `Sec-WebSocket-Version: 13`",
            ),
            Error::Protocol(cause) => refuse(&cause),
            other => refuse(&other),
        })?;
    let connection = parts.extensions.remove();
    Ok((
        answer,
        connection.ok_or_else(|| refuse(&"this connection cannot be upgraded"))?,
    ))
}

pub(super) struct Wire(WebSocketStream<TokioIo<Upgraded>>);

impl Wire {
    pub(super) async fn new(connection: Upgraded, message_bytes: usize) -> Self {
        let (least, most) = READ_BUFFER_BYTES.into_inner();
        let config = WebSocketConfig::default()
            .read_buffer_size((message_bytes / 256).clamp(least, most))
            .write_buffer_size(0)
            .max_frame_size(Some(message_bytes))
            .max_message_size(Some(message_bytes));
        let stream = TokioIo::new(connection);
        Self(WebSocketStream::from_raw_socket(stream, Role::Server, Some(config)).await)
    }

    /// It can be cancelled.
    pub(super) async fn receive(&mut self) -> Option<Result<Message, Error>> {
        self.0.next().await
    }

    /// Writes what the library has queued, such as a pong, and then `frame`, so that the two never
    /// interleave. If it is cancelled, the wire must not be used again.
    pub(super) async fn write(&mut self, frame: Option<(OpCode, Bytes)>) -> io::Result<()> {
        self.0.flush().await.map_err(io::Error::other)?;
        let Some((opcode, payload)) = frame else {
            return Ok(());
        };
        let mut header = Vec::new();
        FrameHeader {
            opcode,
            ..FrameHeader::default()
        }
        .format(payload.len() as u64, &mut header)
        .map_err(io::Error::other)?;
        let stream = self.0.get_mut();
        stream
            .write_all_buf(&mut Bytes::from(header).chain(payload))
            .await?;
        stream.flush().await
    }

    /// Sends a close frame, or answers the client's, and reads on until the client has left.
    /// Closing with input unread would reset the connection, and could lose the last frames.
    pub(super) async fn close(&mut self, code: u16, reason: &str) {
        let frame = CloseFrame {
            code: code.into(),
            reason: reason.into(),
        };
        drop(self.0.close(Some(frame)).await);
        drop(self.0.flush().await);
        let stream = self.0.get_mut();
        if stream.shutdown().await.is_ok() {
            drop(tokio::io::copy(stream, &mut tokio::io::sink()).await);
        }
    }
}
