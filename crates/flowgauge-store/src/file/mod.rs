//! The run file: a magic number, a format version, and then frames. docs/run-file.md has the layout.
//!
//! This module knows bytes and messages. What they mean for a status is left to [`crate::Replay`].

mod contents;
mod declared;
mod frame;
mod reader;
mod thin;
mod writer;

pub(crate) use declared::Declared;
pub(crate) use frame::{Frame, Kind};
pub(crate) use reader::RunFile;
pub use reader::workflow_in;
pub(crate) use thin::{lead_in, replayable};
pub(crate) use writer::FileWriter;

/// The first byte is not ASCII, and the line break shows a transfer that treated the file as text.
pub(crate) const MAGIC: [u8; 8] = *b"\x89FGRUN\r\n";

/// The format that this release writes, and the newest that it reads.
pub(crate) const VERSION: u32 = 1;

/// The most rows in a frame of topology or in a sample.
const ROW_LIMIT: usize = 4_000_000;

/// The magic number and the version.
const PREAMBLE_BYTES: usize = MAGIC.len() + size_of::<u32>();

pub(crate) fn preamble() -> Vec<u8> {
    [MAGIC.as_slice(), &VERSION.to_le_bytes()].concat()
}

pub(crate) const ID_RULE: &str = "a run's id must be 1 to 64 ASCII letters, digits, `-` and `_`";

/// Whether a run's id is one that may become a file's name.
pub(crate) fn is_valid_id(id: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_');
    (1..=64).contains(&id.len()) && id.bytes().all(allowed)
}
