//! What a worker is doing and what it waits on, packed into one word.

/// The ways in which a worker spends time. `Activity` in `sample.proto` says what each means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Activity {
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

impl Activity {
    /// The number of activities in which time is counted.
    pub const TIMED: usize = Self::Absent as usize;
}

/// What a wait names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    /// Nothing.
    None,
    /// The channel at this position.
    Channel(u32),
    /// Any channel of this input port.
    Port(u32),
    /// Several channels, whose wait clocks tell which.
    Several,
}

/// An [`Activity`] in the lowest byte, the kind of its [`Target`] in the next, and the target's
/// number in the upper half.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Doing(pub(crate) u64);

impl Doing {
    /// An activity that names nothing.
    #[inline(always)]
    pub const fn plain(activity: Activity) -> Self {
        Self(activity as u64)
    }

    /// A wait and what it is on.
    #[inline(always)]
    pub const fn on(activity: Activity, target: Target) -> Self {
        let (kind, number) = match target {
            Target::None => (0, 0),
            Target::Channel(position) => (1, position),
            Target::Port(port) => (2, port),
            Target::Several => (3, 0),
        };
        Self(activity as u64 | kind << 8 | (number as u64) << 32)
    }

    /// The activity.
    #[inline(always)]
    pub fn activity(self) -> Activity {
        match self.0 as u8 {
            0 => Activity::Data,
            1 => Activity::Control,
            2 => Activity::StarvedNamed,
            3 => Activity::StarvedAny,
            4 => Activity::StarvedOutside,
            5 => Activity::Blocked,
            6 => Activity::Awaiting,
            7 => Activity::Runnable,
            8 => Activity::Paused,
            _ => Activity::Absent,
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
            _ => Target::Several,
        }
    }

    /// Whether the target is anything but [`Target::None`].
    #[inline(always)]
    pub fn names_something(self) -> bool {
        self.0 > u8::MAX.into()
    }

    /// Whether it is data or control work.
    #[inline(always)]
    pub fn is_busy(self) -> bool {
        self.0 <= Activity::Control as u64
    }

    /// Whether a wake ends it.
    #[inline(always)]
    pub fn is_wait(self) -> bool {
        (Activity::StarvedNamed as u8..=Activity::Awaiting as u8).contains(&(self.0 as u8))
    }
}
