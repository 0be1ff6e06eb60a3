//! How a [`Unit`] is spelled outside of the messages: in the status, in reports and in sentences.

use std::fmt;

use crate::Unit;

impl Unit {
    /// Every unit.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..).map_while(|number| Self::try_from(number).ok())
    }

    /// Its spelling. `Unspecified` stands for a unit of a later version.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Unspecified => "units",
            Self::Messages => "messages",
            Self::Records => "records",
            Self::Bytes => "bytes",
        }
    }
}

impl fmt::Display for Unit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_str())
    }
}
