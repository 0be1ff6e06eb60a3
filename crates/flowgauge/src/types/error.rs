//! Why a run could not start.

use std::{fmt, io};

/// Why [`RunBuilder::start`](crate::RunBuilder::start) refused. It never happens while off.
///
/// Only a wrong setting in the program is an error. Trouble that the host can live with, such as a
/// wrong environment variable, a port that is taken or a full disk, is a warning.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A setting has a value that cannot be used.
    #[non_exhaustive]
    Setting {
        /// The builder method.
        name: &'static str,
        /// What is wrong with its value, and what would do.
        problem: String,
    },
    /// The system would not start a thread that the run needs.
    Thread(io::Error),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting { name, problem } => write!(f, "{name}: {problem}"),
            Self::Thread(_) => f.write_str("the system would not start a thread for flowgauge"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        match self {
            Self::Thread(error) => Some(error),
            _ => None,
        }
    }
}
