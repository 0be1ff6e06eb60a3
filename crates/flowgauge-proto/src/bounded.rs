//! Reading a message from outside, with a limit on its rows.
//!
//! An empty row takes two bytes to send and a hundred times that to hold, so a limit on bytes is no
//! limit on memory. Rows are therefore counted, without allocating, before any is decoded.
//!
//! A row is an entry of any list or map, at any depth, that is not a number. Numbers take at most
//! eight times their bytes.

mod json;
mod proto_json;
mod protobuf;
mod spelling;

pub use self::{
    json::{check_json, decode_json},
    proto_json::{FieldError, decode_proto_json, decode_proto_json_noting},
    protobuf::{Counted, check, decode, lengths},
};

/// The fewest bytes in which a row can be written, in either encoding.
const SHORTEST_ROW: usize = 2;

/// Why some bytes were not read.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// They hold more rows than this limit.
    #[error("it has more than the limit of {0} rows, in all of its lists together")]
    TooManyRows(usize),
    /// They are not the message in protobuf.
    #[error(transparent)]
    Protobuf(#[from] prost::DecodeError),
    /// They are not the message in JSON.
    #[error(transparent)]
    Json(#[from] serde_json::Error),
    /// They are JSON, and a field of the message has a wrong value.
    #[error(transparent)]
    Field(#[from] FieldError),
}
