//! The server as its clients see it, over real sockets on loopback.

mod access;
mod delivery;
mod guards;
mod hub;
mod ingest;
mod limits;
mod merge;
mod metrics;
mod mounted;
mod page;
mod page_types;
mod paths;
mod privacy;
mod requests;
mod stored;
mod stream;
mod support;
mod texera;
