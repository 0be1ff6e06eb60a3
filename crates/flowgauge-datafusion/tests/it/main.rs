//! The adapter as a DataFusion user sees it.

mod advice;
mod collector;
#[path = "../common/mod.rs"]
mod common;
mod docs;
mod endings;
mod example;
mod hints;
mod names;
mod stage;
mod support;
mod times;
mod tpch;
mod tracer;
