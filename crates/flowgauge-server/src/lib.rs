//! The websocket and HTTP server of flowgauge. It is internal: use it through `flowgauge`.
//!
//! The sampler leaves snapshots in a [`Hub`]. An [`App`] serves them, either from a [`Server`] on
//! a thread of its own or as a router inside another axum app.
//!
//! - Nothing that a client does can make the publisher wait. There is no queue per client.
//! - Whatever goes to many clients is encoded once.
//! - Every route is in one list, and [`Access`] and [`Limits`] apply to the whole list.
//! - The server displays the status. It computes no score, verdict or hint of its own.

mod access;
mod app;
mod apply;
mod collect;
mod error;
mod find;
mod guard;
mod hub;
mod limits;
mod listener;
mod meters;
mod page;
mod prometheus;
mod query;
mod rate;
mod refusal;
mod routes;
mod socket;
mod stored;
mod texera;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use access::Access;
pub use app::App;
pub use apply::ApplyHandler;
pub use collect::merge;
pub use error::Error;
pub use hub::Hub;
pub use limits::Limits;
pub use listener::{DEFAULT_ADDRESS, Server};
#[cfg(feature = "testing")]
pub use routes::route_paths;

/// Locks without passing a panic on, since the sampler and the host take these locks too.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
