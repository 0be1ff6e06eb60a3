//! Real timely computations, observed as a user's would be.

mod arrangements;
mod cluster;
mod lifecycle;
mod lines;
mod links;
mod loggers;
mod program;
mod stuck;
mod time;

#[global_allocator]
static ALLOCATOR: flowgauge_timely::SourceLines = flowgauge_timely::SourceLines::system();
