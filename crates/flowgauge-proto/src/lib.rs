//! The messages of `proto/flowgauge/v1`, with protobuf (prost) and proto3 JSON (serde) encodings.
//!
//! The code is generated and committed, so that building needs no `protoc`. This crate holds no
//! logic. After a change to a `.proto` file, run
//! `FLOWGAUGE_REGENERATE=1 cargo test -p flowgauge-proto`.

pub use generated::*;
pub use prost::{DecodeError, Message};

#[allow(missing_docs, clippy::all)]
mod generated {
    include!("generated/flowgauge.v1.rs");
    include!("generated/flowgauge.v1.serde.rs");
}
