//! Plain values that all other modules use. Nothing here starts a thread or touches a cell.

mod activity;
mod bus;
#[cfg(feature = "enabled")]
pub(crate) mod config;
mod error;
#[cfg(feature = "enabled")]
pub(crate) mod limits;
mod server;
mod suggestion;
mod threshold;
mod units;

pub use activity::{Activity, ChannelId};
pub use bus::{Bus, BusError, Event, EventKind};
pub use error::Error;
pub(crate) use server::Endpoint;
pub use server::ServeError;
pub use suggestion::{ApplyError, Suggestion};
pub use threshold::Threshold;
pub use units::{Credit, Moment, Size, Unit};
#[cfg(feature = "enabled")]
pub(crate) use {config::Config, limits::clip, suggestion::Handler, units::nanos};
