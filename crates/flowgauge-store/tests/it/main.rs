//! The store as engines, commands and other processes use it.

mod damage;
mod faults;
mod fixtures;
#[cfg(feature = "index")]
mod index;
mod limit;
mod listing;
#[cfg(unix)]
mod permissions;
mod recorded;
mod replay;
mod settings;
mod support;
