//! The only way to stdout and stderr.
//!
//! Names and paths come from users and from other machines. Nothing written here can carry an
//! escape sequence to the terminal, and a reader that has gone away is not an error: the command
//! still ends with the exit code that its work deserves.

use std::borrow::Cow;
use std::fmt::{Display, Write as _};
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Context;
use ratatui::crossterm::terminal;
use unicode_truncate::UnicodeTruncateStr;

static READER_HAS_GONE: AtomicBool = AtomicBool::new(false);
/// True while the cursor stands on a live line.
static LIVE_LINE: AtomicBool = AtomicBool::new(false);
const ERASE_LINE: &str = "\r\u{1b}[K";

/// Writes text to stdout, ending it with a line break unless it is empty or has one.
///
/// Line breaks and tabs are kept, so pass a name that must stay on its line through [`one_line`].
pub(crate) fn print(text: impl Display) -> anyhow::Result<()> {
    let text = text.to_string();
    write_stdout(&many_lines(&text))
}

/// Writes a value to stdout as indented JSON.
pub(crate) fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    print_json_text(&serde_json::to_string_pretty(value)?)
}

/// Writes JSON text to stdout. Control characters become `\u` escapes, which keeps their value.
pub(crate) fn print_json_text(json: &str) -> anyhow::Result<()> {
    write_stdout(&escape_json(json))
}

/// Whether stdout's reader has gone, so that a command which prints without end should stop.
pub(crate) fn reader_has_gone() -> bool {
    READER_HAS_GONE.load(Ordering::Relaxed)
}

/// Writes a line to stderr. A failure is ignored, since there is nowhere left to report it.
pub(crate) fn note(text: impl Display) {
    let line = format!("{}\n", many_lines(&text.to_string()));
    let mut stderr = io::stderr().lock();
    erase_live_line();
    let _ = stderr.write_all(line.as_bytes());
}

/// Writes a warning to stderr, on one line.
pub(crate) fn warn(warning: impl AsRef<str>) {
    note(format_args!("warning: {}", one_line(warning.as_ref())));
}

/// Shows a line on stderr, which must be a terminal, until the next output takes its place.
pub(crate) fn live_line(text: &str) {
    let columns = terminal::size()
        .map(|(columns, _)| columns)
        .ok()
        .filter(|&columns| columns > 2);
    let text = one_line(text);
    // A line that wraps cannot be erased.
    let (shown, _) = text.unicode_truncate(usize::from(columns.unwrap_or(80)) - 2);
    let cut = if shown.len() < text.len() { "…" } else { "" };
    let mut stderr = io::stderr().lock();
    LIVE_LINE.store(true, Ordering::Relaxed);
    let _ = stderr.write_all(format!("{ERASE_LINE}{shown}{cut}").as_bytes());
}

fn erase_live_line() {
    if LIVE_LINE.swap(false, Ordering::Relaxed) {
        let _ = io::stderr().write_all(ERASE_LINE.as_bytes());
    }
}

/// Whether the terminal says that it understands no escape sequences.
pub(crate) fn terminal_is_dumb() -> bool {
    std::env::var_os("TERM").is_some_and(|name| name == "dumb")
}

/// Replaces every control character, line breaks included, by U+FFFD.
pub(crate) fn one_line(text: &str) -> Cow<'_, str> {
    replace(text, controls_terminal)
}

fn many_lines(text: &str) -> Cow<'_, str> {
    replace(text, |character| {
        controls_terminal(character) && !matches!(character, '\n' | '\t')
    })
}

fn replace(text: &str, unwanted: impl Fn(char) -> bool) -> Cow<'_, str> {
    if text.contains(&unwanted) {
        text.replace(unwanted, "\u{fffd}").into()
    } else {
        text.into()
    }
}

/// C0 and C1 controls, Unicode's own line breaks, and the marks that reorder the text around them.
fn controls_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// In valid JSON, C0 controls are white space between values, and the others are inside strings.
fn escape_json(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len());
    for character in json.chars() {
        match character {
            '\r' => {}
            '\n' | '\t' => escaped.push(character),
            _ if controls_terminal(character) => {
                let _ = write!(escaped, "\\u{:04x}", u32::from(character));
            }
            _ => escaped.push(character),
        }
    }
    escaped
}

fn write_stdout(text: &str) -> anyhow::Result<()> {
    let ending = if text.is_empty() || text.ends_with('\n') {
        ""
    } else {
        "\n"
    };
    erase_live_line();
    let mut stdout = io::stdout().lock();
    match write!(stdout, "{text}{ending}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            READER_HAS_GONE.store(true, Ordering::Relaxed);
            Ok(())
        }
        result => result.context("cannot write to standard output"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HOSTILE: &str = "a\u{1b}[2J\u{9b}\u{7f}\r\u{202e}é\n";

    #[test]
    fn control_characters_are_replaced() {
        assert_eq!(one_line(HOSTILE), "a�[2J����é�");
        assert_eq!(many_lines(HOSTILE), "a�[2J����é\n");
    }

    #[test]
    fn json_keeps_its_value_without_raw_controls() {
        let json = escape_json(&serde_json::to_string(HOSTILE).unwrap());
        assert!(!json.contains(controls_terminal));
        assert_eq!(serde_json::from_str::<String>(&json).unwrap(), HOSTILE);
    }
}
