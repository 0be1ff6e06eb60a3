//! The messages of `proto/flowgauge/v1`, with protobuf (prost) and proto3 JSON (serde) encodings.
//!
//! The code is generated and committed, so that building needs no `protoc`. After a change to a
//! `.proto` file, run `FLOWGAUGE_REGENERATE=1 cargo test -p flowgauge-proto`.
//!
//! This crate knows how messages are encoded, and nothing of what they mean. Those that come from
//! outside are read through [`bounded`].

pub mod bounded;
mod topology;
mod unit;

pub use generated::*;
pub use prost::encoding::{decode_varint, encode_varint};
pub use prost::{DecodeError, Message};

#[allow(missing_docs, clippy::all)]
mod generated {
    include!("generated/flowgauge.v1.rs");
    include!("generated/flowgauge.v1.serde.rs");
    include!("generated/enum_values.rs");
    include!("generated/event_kind.rs");
}
