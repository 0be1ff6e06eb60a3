//! The client behind `flowgauge watch`. It only displays the server's status, and judges nothing.

mod address;
mod connection;
mod detail;
pub(crate) mod lines;
pub(crate) mod screen;
mod sentences;
mod state;
mod tables;
mod view;
mod visit;

pub(crate) use address::Address;
pub(crate) use connection::Connection;
pub(crate) use visit::{Visit, visit};
