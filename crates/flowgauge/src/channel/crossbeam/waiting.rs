//! A thread's wait on several channel ends at once.

use crate::wait::Waitable;

/// Tries `attempt`, and if that fails runs `block` as a wait on `ends`. While off it only blocks.
#[inline]
pub(super) fn try_then_block<'a, S, R, E>(
    select: &mut S,
    ends: impl Iterator<Item = &'a Waitable> + Clone,
    attempt: impl FnOnce(&mut S) -> Result<R, E>,
    block: impl FnOnce(&mut S) -> R,
) -> R {
    on!({ attempt(select).unwrap_or_else(|_| wait_on(ends, || block(select))) } else { block(select) })
}

/// A worker is blocked if any end is a sender's, and otherwise starved. With no end that is on a
/// link, it is awaiting.
#[cfg(feature = "enabled")]
#[cold]
pub(super) fn wait_on<'a, R>(
    ends: impl Iterator<Item = &'a Waitable> + Clone,
    block: impl FnOnce() -> R,
) -> R {
    use crate::hooks::AnonymousWait;
    use crate::{Activity, current};
    use flowgauge_probe::Side;

    let sends = ends.clone().any(|end| end.side == Side::Sender);
    let mut ends = Vec::from_iter(ends.filter(|end| (end.side == Side::Sender) == sends));
    ends.sort_unstable_by_key(|end| (end.channel.id.run, end.channel.id.position));
    ends.dedup_by_key(|end| std::sync::Arc::as_ptr(&end.channel));
    let channels = Vec::from_iter(ends.iter().map(|end| end.channel.id));
    let guard = current::during(match (channels.is_empty(), sends) {
        (true, _) => Activity::AWAITING,
        (false, true) => Activity::blocked_on_several(&channels),
        (false, false) => Activity::starved_on_several(&channels),
    });
    let _waits = (!guard.has_worker()).then(|| {
        Vec::from_iter(
            ends.iter()
                .map(|end| AnonymousWait::new(&*end.channel, end.side)),
        )
    });
    block()
}
