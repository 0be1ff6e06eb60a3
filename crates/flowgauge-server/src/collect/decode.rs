//! From a frame to its message.
//!
//! An empty row takes two bytes to send and a hundred times that to hold, so rows are counted before
//! a large message is read.

use axum::extract::ws::Message;
use flowgauge_proto::{IngestMessage, Message as _, Sample};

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

pub(super) fn decode(message: Message) -> Result<IngestMessage, String> {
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
        false => IngestMessage::decode(&*bytes).map_err(|cause| unreadable(&cause))?,
    };
    check(message.sample.as_ref().map_or(0, rows))?;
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
