//! Events as frames, in the encoding that a client has chosen.

use axum::extract::ws::Message;
use bytes::Bytes;
use flowgauge_proto::{self as proto, Message as _};
use flowgauge_status::Event;

use super::{Client, Gone};

#[derive(Clone, Copy)]
pub(crate) enum Encoding {
    /// In binary frames.
    Protobuf,
    /// In text frames.
    Json,
}

impl Client {
    pub(crate) async fn send_event(
        &mut self,
        event: &Event,
        encoding: Encoding,
    ) -> Result<(), Gone> {
        match encoding {
            Encoding::Protobuf => self.send(Message::Binary(event.protobuf())).await,
            Encoding::Json => self.send_json(event.json()).await,
        }
    }

    pub(crate) async fn send_reply(
        &mut self,
        reply: proto::Reply,
        encoding: Encoding,
    ) -> Result<(), Gone> {
        let event = proto::Event {
            kind: Some(proto::event::Kind::Reply(reply)),
            ..Default::default()
        };
        match encoding {
            Encoding::Protobuf => self.send(Message::binary(event.encode_to_vec())).await,
            Encoding::Json => {
                let json = serde_json::to_vec(&event).map_err(|_| Gone)?;
                self.send_json(json.into()).await
            }
        }
    }

    pub(crate) async fn send_json(&mut self, json: Bytes) -> Result<(), Gone> {
        let text = json.try_into().map_err(|_| Gone)?;
        self.send(Message::Text(text)).await
    }
}
