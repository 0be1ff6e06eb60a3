//! Shows each running DataFusion query live, as a flowgauge run with its plan as the graph.
//!
//! ```no_run
//! use datafusion::execution::SessionStateBuilder;
//! use datafusion::prelude::SessionContext;
//! use flowgauge_datafusion::WithFlowgauge;
//!
//! let state = SessionStateBuilder::new().with_default_features().with_flowgauge().build();
//! let session = SessionContext::new_with_state(state);
//! ```
//!
//! Plan nodes are operators, partitions are workers, and plan edges are links. One more operator,
//! `result`, stands for the code that reads the query's rows.
//!
//! # What the host can rely on
//!
//! - Without flowgauge's `enabled` feature nothing is installed.
//! - Results, plan text, metrics and downcasts are those of a session without it.
//! - A query that cannot be observed runs unobserved. It never fails for that reason.
//! - No literal of the query is shown or stored, unless [`Options::literals`] asks for them.

mod advice;
mod dispatch;
mod downcast;
mod execution;
mod graph;
mod metrics;
mod node;
mod options;
mod partition;
mod pollable;
mod rule;
mod size;
mod stream;
mod tasks;
mod text;
mod topic;

pub use options::{Options, Query};
pub use rule::{WithFlowgauge, unobserved};
pub use tasks::set_join_set_tracer;

/// Locks a mutex whose contents stay valid whatever its last holder did.
fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex
        .lock()
        .unwrap_or_else(std::sync::PoisonError::into_inner)
}
