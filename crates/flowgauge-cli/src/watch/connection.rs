//! A websocket that reconnects, on a thread of its own.

use std::io::ErrorKind;
use std::net::TcpStream;
use std::thread;
use std::time::Duration;

use anyhow::Context;
use crossbeam_channel::{Receiver, Sender};
use flowgauge_status::Status;
use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use super::Address;

const RETRY_AFTER: Duration = Duration::from_millis(500);
/// After this much silence the server is pinged, and after as much again it counts as lost.
const TIMEOUT: Duration = Duration::from_secs(5);
const MAX_STATUS_BYTES: usize = 256 << 20;

pub(super) enum Update {
    Connected,
    /// A status, and the JSON that it came as, which may have fields of a later version.
    Status(Box<Status>, String),
    /// There is no connection, for this reason. Another try follows.
    Lost(String),
    /// The server will not serve this client, so that trying again is of no use.
    Refused(anyhow::Error),
}

pub(crate) struct Connection {
    pub(super) address: Address,
    /// While this is not read, the server skips statuses.
    pub(super) updates: Receiver<Update>,
}

impl Connection {
    pub(crate) fn open(address: Address) -> anyhow::Result<Self> {
        let (sender, updates) = crossbeam_channel::bounded(1);
        let target = address.clone();
        let keep_connected = move || {
            loop {
                let ending = match connect(&target) {
                    Ok(socket) => listen(socket, &sender),
                    Err(ending) => ending,
                };
                if sender.send(ending).is_err() {
                    return;
                }
                thread::sleep(RETRY_AFTER);
            }
        };
        thread::Builder::new()
            .spawn(keep_connected)
            .context("cannot start a thread")?;
        Ok(Self { address, updates })
    }
}

pub(super) fn connect(address: &Address) -> Result<WebSocket<TcpStream>, Update> {
    let stream = address.remote.connect(TIMEOUT);
    let stream = stream.map_err(|error| Update::Lost(error.to_string()))?;
    let config = WebSocketConfig::default()
        .max_message_size(Some(MAX_STATUS_BYTES))
        .max_frame_size(Some(MAX_STATUS_BYTES));
    match tungstenite::client::client_with_config(address.websocket(), stream, Some(config)) {
        Ok((socket, _)) => Ok(socket),
        Err(HandshakeError::Interrupted(_)) => Err(Update::Lost("no answer".to_owned())),
        Err(HandshakeError::Failure(Error::Http(response))) => {
            let code = response.status();
            let body = serde_json::from_slice::<serde_json::Value>(
                response.body().as_deref().unwrap_or_default(),
            );
            let reason = body
                .ok()
                .and_then(|body| body["error"].as_str().map(|error| format!(": {error}")));
            let cause = format!("{code}{}", reason.unwrap_or_default());
            Err(match code.as_u16() {
                429 | 500.. => Update::Lost(cause),
                401 => refused(format!(
                    "{address} needs the right token: set FLOWGAUGE_TOKEN, or pass --token"
                )),
                _ => refused(format!(
                    "{address} serves no status here, and answers {cause}"
                )),
            })
        }
        Err(HandshakeError::Failure(error)) => Err(Update::Lost(error.to_string())),
    }
}

fn refused(message: String) -> Update {
    Update::Refused(anyhow::Error::msg(message))
}

/// Passes statuses on for as long as the connection lasts, and says how it ended.
fn listen(mut socket: WebSocket<TcpStream>, updates: &Sender<Update>) -> Update {
    let mut pinged = false;
    // If nobody reads the updates any more, the process is about to exit.
    let _ = updates.send(Update::Connected);
    loop {
        match socket.read() {
            Ok(Message::Text(json)) => match serde_json::from_str::<Status>(&json) {
                Ok(status) if status.schema_version > 0 => {
                    pinged = false;
                    let _ =
                        updates.send(Update::Status(Box::new(status), json.as_str().to_owned()));
                }
                _ => {
                    return refused(
                        "the server sends something other than a flowgauge status".to_owned(),
                    );
                }
            },
            Ok(Message::Close(_)) => {
                return Update::Lost("the server has closed the connection".to_owned());
            }
            Ok(_) => pinged = false,
            Err(Error::Io(error)) if error.kind() == ErrorKind::Interrupted => {}
            Err(Error::Io(error))
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut) =>
            {
                if pinged || socket.send(Message::Ping(Default::default())).is_err() {
                    return Update::Lost("no answer".to_owned());
                }
                pinged = true;
            }
            Err(_) => return Update::Lost("the connection broke".to_owned()),
        }
    }
}
