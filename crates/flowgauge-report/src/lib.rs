//! A status as people read it. This crate is internal: use it through `flowgauge`.
//!
//! - [`layout`] places a run's operators, scopes and links, for the page and the HTML report.
//! - [`report`] writes a status in each format, and reads a JSON report back.
//! - [`compare`] sets two runs side by side, and finds regressions.
//!
//! Invariants:
//! - There is no I/O, no clock and no thread here.
//! - No input causes a panic, and nothing recurses over the graph.
//! - The names that a user gave stay text in every format.

pub mod compare;
pub mod layout;
pub mod report;
