//! Real timely computations, observed as a user's would be.
//!
//! The allocator wrapper is on: `docs` compiles the lines that install it.

mod arrangements;
mod cluster;
mod docs;
mod example;
mod lifecycle;
mod lines;
mod links;
mod loggers;
mod program;
mod stuck;
mod time;
