//! The library as an engine uses it.

#[cfg(all(feature = "serve", feature = "testing"))]
mod apply;
#[cfg(all(feature = "serve", feature = "testing"))]
mod serve;
