//! Threads and tasks that several workers share.

#[cfg(feature = "enabled")]
use std::sync::Arc;

#[cfg(feature = "enabled")]
use crate::live::LaneCore;

/// A thread or task on which several workers take turns, from [`Run::lane`](crate::Run::lane) or
/// [`Run::thread_lane`](crate::Run::thread_lane).
///
/// At most one worker of a lane is busy at a time, so the diagnosis adds up their shares and the
/// forecast does not treat them as working side by side. Workers [`join`](crate::Worker::join) it.
/// It retires when its last handle and its last worker are gone.
#[derive(Clone)]
pub struct Lane {
    #[cfg(feature = "enabled")]
    pub(crate) core: Arc<LaneCore>,
}
opaque_debug!(Lane);
