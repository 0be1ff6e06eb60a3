//! The binary as its users run it, each time with a free port and a store of its own.

mod apply;
mod cluster;
mod demo;
mod forecast;
mod h2_windows;
mod long_chain;
mod simulate;
mod stored;
mod support;
mod usage;
mod watch;
