//! What a worker is doing and what it waits on, packed into one word.

/// The ways in which a worker spends time. `Activity` in `sample.proto` says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum ActivityKind {
    Data,
    Control,
    StarvedNamed,
    StarvedAny,
    StarvedOutside,
    Blocked,
    Awaiting,
    Runnable,
    Paused,
    /// The worker has ended or has not begun, and no time is counted.
    Absent,
}

impl ActivityKind {
    /// The number of activities in which time is counted.
    pub const TIMED: usize = Self::Absent as usize;
}

/// What a wait names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Nothing.
    None,
    /// The channel at this position. An awaiting worker waits for the reply to what it sent there.
    Channel(u32),
    /// Any channel of this input port.
    Port(u32),
    /// Several channels, whose wait clocks tell which.
    Several,
    /// Something outside the workflow, by a hash of the name that the program gives it.
    Named(u32),
}

/// An [`ActivityKind`] in the lowest byte, the kind of its [`Target`] in the next, and the target's
/// number in the upper half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackedActivity(pub(crate) u64);

impl PackedActivity {
    /// An activity that names nothing.
    #[inline(always)]
    pub const fn plain(kind: ActivityKind) -> Self {
        Self(kind as u64)
    }

    /// A wait and what it is on.
    #[inline(always)]
    pub const fn on(kind: ActivityKind, target: Target) -> Self {
        let (tag, number) = match target {
            Target::None => (0, 0),
            Target::Channel(position) => (1, position),
            Target::Port(port) => (2, port),
            Target::Several => (3, 0),
            Target::Named(hash) => (4, hash),
        };
        Self(kind as u64 | tag << 8 | (number as u64) << 32)
    }

    /// The activity.
    #[inline(always)]
    pub fn kind(self) -> ActivityKind {
        match self.0 as u8 {
            0 => ActivityKind::Data,
            1 => ActivityKind::Control,
            2 => ActivityKind::StarvedNamed,
            3 => ActivityKind::StarvedAny,
            4 => ActivityKind::StarvedOutside,
            5 => ActivityKind::Blocked,
            6 => ActivityKind::Awaiting,
            7 => ActivityKind::Runnable,
            8 => ActivityKind::Paused,
            _ => ActivityKind::Absent,
        }
    }

    /// What the wait names.
    #[inline(always)]
    pub fn target(self) -> Target {
        let number = (self.0 >> 32) as u32;
        match (self.0 >> 8) as u8 {
            0 => Target::None,
            1 => Target::Channel(number),
            2 => Target::Port(number),
            3 => Target::Several,
            _ => Target::Named(number),
        }
    }

    /// Whether the target is anything but [`Target::None`].
    #[inline(always)]
    pub fn has_target(self) -> bool {
        self.0 > u8::MAX.into()
    }

    /// Whether it is data or control work.
    #[inline(always)]
    pub fn is_busy(self) -> bool {
        self.0 <= ActivityKind::Control as u64
    }

    /// Whether it is a wait for input, from a channel or from the outside world.
    #[inline(always)]
    pub fn is_starved(self) -> bool {
        (ActivityKind::StarvedNamed as u8..=ActivityKind::StarvedOutside as u8)
            .contains(&(self.0 as u8))
    }

    /// Whether a wake ends it.
    #[inline(always)]
    pub fn is_wait(self) -> bool {
        (ActivityKind::StarvedNamed as u8..=ActivityKind::Awaiting as u8).contains(&(self.0 as u8))
    }
}
