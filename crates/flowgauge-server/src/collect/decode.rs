//! From a frame to its message.
//!
//! An empty row takes two bytes to send and a hundred times that to hold, so rows are counted before
//! a large message is read.

use axum::extract::ws::Message;
use flowgauge_proto::{DecodeError, IngestMessage, Message as _, Sample};

use crate::refusal::excerpt;

/// The most rows, ports and gauges in one message.
const ROWS: usize = 500_000;

/// An `IngestMessage`, of which nothing is kept but the lengths of its lists.
#[derive(prost::Message)]
struct Outline {
    #[prost(message, optional, tag = "2")]
    topology: Option<TopologyOutline>,
    #[prost(message, optional, tag = "3")]
    sample: Option<SampleOutline>,
}

#[derive(prost::Message)]
struct TopologyOutline {
    #[prost(message, repeated, tag = "1")]
    scopes: Vec<()>,
    #[prost(message, repeated, tag = "2")]
    operators: Vec<()>,
}

#[derive(prost::Message)]
struct SampleOutline {
    #[prost(message, repeated, tag = "5")]
    operators: Vec<()>,
    #[prost(message, repeated, tag = "6")]
    workers: Vec<()>,
    #[prost(message, repeated, tag = "7")]
    channels: Vec<()>,
}

impl Outline {
    /// Those that take much room.
    fn rows(self) -> usize {
        let (topology, sample) = (
            self.topology.unwrap_or_default(),
            self.sample.unwrap_or_default(),
        );
        let lists = [
            topology.scopes,
            topology.operators,
            sample.operators,
            sample.workers,
            sample.channels,
        ];
        lists.iter().map(Vec::len).sum()
    }
}

/// `channels` is how many channel rows the connection's last sample had.
pub(super) fn decode(message: Message, channels: usize) -> Result<IngestMessage, String> {
    let unreadable = |cause: &dyn ToString| {
        let cause = excerpt(&cause.to_string());
        format!("that is not a flowgauge.v1.IngestMessage: {cause}")
    };
    let (is_json, bytes) = (matches!(message, Message::Text(_)), message.into_data());
    if bytes.len() > 2 * ROWS {
        check(match is_json {
            true => bytes.iter().filter(|&&byte| byte == b'{').count(),
            false => Outline::decode(&*bytes)
                .map_err(|cause| unreadable(&cause))?
                .rows(),
        })?;
    }
    let message: IngestMessage = match is_json {
        true => serde_json::from_slice(&bytes).map_err(|cause| unreadable(&cause))?,
        false => decode_protobuf(&bytes, channels).map_err(|cause| unreadable(&cause))?,
    };
    check(message.sample.as_ref().map_or(0, rows))?;
    Ok(message)
}

/// Growing the list of channels row by row would copy it about once, which is a tenth of all work.
fn decode_protobuf(bytes: &[u8], channels: usize) -> Result<IngestMessage, DecodeError> {
    if channels == 0 {
        return IngestMessage::decode(bytes);
    }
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

fn rows(sample: &Sample) -> usize {
    let operators = sample.operators.iter().map(|row| 1 + row.gauges.len());
    let workers = (sample.workers.iter()).map(|row| 1 + row.inputs.len() + row.outputs.len());
    operators.chain(workers).sum::<usize>() + sample.channels.len() + sample.lanes.len()
}

fn check(rows: usize) -> Result<(), String> {
    if rows > ROWS {
        return Err(format!(
            "a message may have at most {ROWS} rows, ports and gauges, and this has {rows}"
        ));
    }
    Ok(())
}
