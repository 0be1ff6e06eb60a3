//! How names are written in reports and lists.

use std::borrow::Cow;

/// The text, cut to at most `characters` with an ellipsis if it is longer.
pub fn shorten(text: &str, characters: usize) -> Cow<'_, str> {
    if text.chars().nth(characters).is_none() {
        return text.into();
    }
    let start = text.chars().take(characters.saturating_sub(1));
    start.chain(['…']).collect()
}

/// The start of a name, with `_` for all but ASCII letters, digits and `-`: safe as a file's name.
pub fn file_stem(name: &str) -> String {
    let safe = |character: char| match character {
        'a'..='z' | 'A'..='Z' | '0'..='9' | '-' => character,
        _ => '_',
    };
    name.chars().take(40).map(safe).collect()
}

/// The characters of a text, with U+FFFD for those that end a line, steer a terminal or reorder the
/// text around them.
pub(super) fn printable(text: &str) -> impl Iterator<Item = char> {
    text.chars().map(|character| match character {
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => '\u{fffd}',
        _ if character.is_control() => '\u{fffd}',
        _ => character,
    })
}
