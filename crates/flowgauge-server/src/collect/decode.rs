//! From a frame to its message.

use axum::extract::ws::Message;
use flowgauge_proto::{
    IngestMessage, Message as _, Sample,
    bounded::{self, Error},
};
use flowgauge_status::words::shorten;

use crate::refusal::excerpt;

/// The most rows in one message.
const ROWS: usize = 500_000;

/// The message, and the first thing in its JSON that this release does not know.
/// `channels` is how many channel rows the connection's last sample had.
pub(super) fn decode(
    message: Message,
    channels: usize,
) -> Result<(IngestMessage, Option<String>), String> {
    let decoded = match message {
        Message::Text(json) => bounded::decode_proto_json_noting(json.as_bytes(), ROWS),
        other => decode_protobuf(&other.into_data(), channels).map(|read| (read, None)),
    };
    decoded.map_err(|error| match error {
        Error::TooManyRows(_) => format!("the message is too large: {error}"),
        // Long enough for a field's path and all the values that it can take.
        Error::Field(error) => {
            let cause = shorten(&error.to_string(), 400).to_string();
            format!("that is not a flowgauge.v1.IngestMessage: {cause}")
        }
        _ => {
            let cause = excerpt(&error.to_string());
            format!("that is not a flowgauge.v1.IngestMessage: {cause}")
        }
    })
}

/// Growing the list of channels row by row would copy it about once, which is a tenth of all work.
fn decode_protobuf(bytes: &[u8], channels: usize) -> Result<IngestMessage, Error> {
    if channels == 0 {
        return bounded::decode(bytes, ROWS);
    }
    bounded::check::<IngestMessage>(bytes, ROWS)?;
    let mut message = IngestMessage::default();
    message
        .sample
        .insert(Sample::default())
        .channels
        .reserve_exact(channels);
    message.merge(bytes)?;
    // A sample that was sent cannot be empty, since rows never go.
    message
        .sample
        .take_if(|sample| *sample == Sample::default());
    Ok(message)
}
