//! Who holds the frontier, from the progress updates that one worker receives.
//!
//! Every worker receives every worker's updates, including those of other processes. Each output starts
//! with one capability per worker at the minimum time, so summing the updates gives all capabilities
//! and unread messages.
//!
//! timely may delay an update while something upstream holds the same time or an earlier time. So the
//! state of an operator that only waits (a victim) can be out of date, but that of a cause cannot.

mod causes;
mod time;
mod tracker;

pub(crate) use self::causes::{Cause, causes};
pub(crate) use self::time::ToOuter;
pub(crate) use self::tracker::{Holder, PortLocation, Progress, Tracker, TypedTracker, Updates};
