//! Keeps a user's text from steering a terminal.

/// The characters of a text, with U+FFFD for those that end a line, steer a terminal or reorder the
/// text around them.
pub(super) fn printable(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|character| match character {
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ if character.is_control() => '\u{fffd}',
        _ => character,
    })
}
