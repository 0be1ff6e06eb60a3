//! The small values that hooks take.

use std::time::Duration;

#[cfg(feature = "enabled")]
use flowgauge_proto as proto;

/// How much one message, or one step, holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    pub(crate) records: u64,
    pub(crate) bytes: u64,
}

impl Size {
    /// One record of unknown length.
    pub const RECORD: Self = Self::records(1);

    /// So many records, of so many bytes together. What is always given as 0 shows as unknown.
    #[inline]
    pub const fn new(records: u64, bytes: u64) -> Self {
        Self { records, bytes }
    }

    /// So many records of unknown length.
    #[inline]
    pub const fn records(records: u64) -> Self {
        Self::new(records, 0)
    }

    /// One record of so many bytes.
    #[inline]
    pub const fn bytes(bytes: u64) -> Self {
        Self::new(1, bytes)
    }
}

/// What a channel's credit is counted in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Unit {
    /// Messages, whatever each one holds.
    Messages,
    /// Records, of which a message may hold many.
    Records,
    /// Bytes.
    Bytes,
}

#[cfg(feature = "enabled")]
impl Unit {
    /// The same unit in the messages of `proto/`.
    pub(crate) fn to_wire(self) -> proto::Unit {
        match self {
            Self::Messages => proto::Unit::Messages,
            Self::Records => proto::Unit::Records,
            Self::Bytes => proto::Unit::Bytes,
        }
    }

    pub(crate) fn from_wire(unit: proto::Unit) -> Self {
        match unit {
            proto::Unit::Unspecified | proto::Unit::Messages => Self::Messages,
            proto::Unit::Records => Self::Records,
            proto::Unit::Bytes => Self::Bytes,
        }
    }

    /// How much `counts` is in this unit.
    #[inline(always)]
    pub(crate) fn amount(self, counts: flowgauge_probe::Counts) -> u64 {
        match self {
            Self::Messages => counts.messages,
            Self::Records => counts.records,
            Self::Bytes => counts.bytes,
        }
    }
}

/// How a channel limits its sender.
///
/// ```
/// use flowgauge::{Credit, Unit};
///
/// let semaphore = Credit::messages(64);
/// let amber = Credit::bytes(1_600_000_000).acknowledged();
/// let queue = Credit::unbounded(Unit::Records);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Credit {
    pub(crate) unit: Unit,
    pub(crate) maximum: Option<u64>,
    pub(crate) acknowledged: bool,
}

impl Credit {
    /// At most so many messages.
    pub const fn messages(maximum: u64) -> Self {
        Self {
            maximum: Some(maximum),
            ..Self::unbounded(Unit::Messages)
        }
    }

    /// At most so many records.
    pub const fn records(maximum: u64) -> Self {
        Self {
            maximum: Some(maximum),
            ..Self::unbounded(Unit::Records)
        }
    }

    /// At most so many bytes.
    pub const fn bytes(maximum: u64) -> Self {
        Self {
            maximum: Some(maximum),
            ..Self::unbounded(Unit::Bytes)
        }
    }

    /// No limit. The channel has a backlog, in `unit`, and no utilization.
    pub const fn unbounded(unit: Unit) -> Self {
        Self {
            unit,
            maximum: None,
            acknowledged: false,
        }
    }

    /// The sender keeps the account: what it sends is in flight until it reports an
    /// [acknowledgement](crate::SendProbe::acknowledged).
    ///
    /// Without this, nothing is in flight, and what was sent and not yet taken is queued.
    #[must_use]
    pub const fn acknowledged(self) -> Self {
        Self {
            acknowledged: true,
            ..self
        }
    }
}

/// A reading of flowgauge's clock, from [`Worker::now`](crate::Worker::now).
///
/// One reading can stamp the changes of several workers. Adding and subtracting saturate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    #[cfg(feature = "enabled")]
    pub(crate) nanos: u64,
}

/// A duration in nanoseconds, of which 584 years fit.
#[cfg(feature = "enabled")]
#[inline]
pub(crate) fn nanos(duration: Duration) -> u64 {
    duration.as_nanos().try_into().unwrap_or(u64::MAX)
}

impl Moment {
    /// The time from `earlier` to this moment, or zero if there is none.
    #[inline]
    pub fn since(self, earlier: Self) -> Duration {
        on!({ Duration::from_nanos(self.nanos.saturating_sub(earlier.nanos)) } else { Duration::ZERO })
    }
}

impl std::ops::Add<Duration> for Moment {
    type Output = Self;

    #[inline]
    fn add(self, duration: Duration) -> Self {
        on!({ Self { nanos: self.nanos.saturating_add(nanos(duration)) } } else { self })
    }
}

impl std::ops::Sub<Duration> for Moment {
    type Output = Self;

    #[inline]
    fn sub(self, duration: Duration) -> Self {
        on!({ Self { nanos: self.nanos.saturating_sub(nanos(duration)) } } else { self })
    }
}

#[cfg(all(test, feature = "enabled"))]
mod tests {
    use super::*;

    #[test]
    fn every_unit_on_the_wire_is_the_public_unit_of_the_same_name() {
        let on_wire = Vec::from_iter(proto::Unit::all().skip(1));
        assert_eq!(on_wire.len(), 3);
        for wire in on_wire {
            let unit = Unit::from_wire(wire);
            assert_eq!(format!("{unit:?}"), format!("{wire:?}"));
            assert_eq!(unit.to_wire(), wire);
        }
    }
}
