//! A scenario file as text: its encoding, its lines, and errors that point into it.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::anyhow;
use flowgauge_report::report::decode_text;

use super::Fault;
use crate::output::one_line;

const MAX_FILE_BYTES: u64 = 8 << 20;
/// How much of a line an error quotes.
const QUOTED_CHARACTERS: usize = 120;

pub(super) fn read(path: &Path) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    File::open(path)?
        .take(MAX_FILE_BYTES + 1)
        .read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(io::Error::other(format!(
            "a scenario may have at most {} MiB",
            MAX_FILE_BYTES >> 20
        )));
    }
    Ok(bytes)
}

pub(super) struct Text {
    pub(super) content: String,
    line_breaks: Vec<usize>,
}

impl Text {
    /// Takes UTF-8, or UTF-16 with a byte order mark, with any kind of line ending.
    pub(super) fn decode(bytes: &[u8]) -> Result<Self, Fault> {
        let content =
            decode_text(bytes).map_err(|error| Fault::new(error.line as u32, error.to_string()))?;
        let content = content.replace("\r\n", "\n").replace('\r', "\n");
        let line_breaks = content
            .match_indices('\n')
            .map(|(offset, _)| offset)
            .collect();
        Ok(Self {
            content,
            line_breaks,
        })
    }

    /// The text of a line, counted from 1.
    pub(super) fn line(&self, number: u32) -> &str {
        self.content
            .lines()
            .nth(number as usize - 1)
            .unwrap_or_default()
    }

    /// The line that contains a byte, counted from 1.
    pub(super) fn line_at(&self, offset: usize) -> u32 {
        self.line_breaks
            .partition_point(|&line_break| line_break < offset) as u32
            + 1
    }
}

/// The error that the user sees, with the line quoted where the text is at hand.
pub(super) fn describe(fault: &Fault, path: &Path, text: Option<&Text>) -> anyhow::Error {
    let Fault { line, cause } = fault;
    let quote = text
        .map(|text| text.line(*line))
        .map(|content| {
            content
                .trim()
                .replace('\t', " ")
                .chars()
                .take(QUOTED_CHARACTERS)
                .collect::<String>()
        })
        .filter(|content| !content.is_empty())
        .map(|content| format!("\n  {line} | {}", one_line(&content)))
        .unwrap_or_default();
    anyhow!(
        "{}, line {line}: {}{quote}",
        one_line(&path.to_string_lossy()),
        one_line(cause)
    )
}
