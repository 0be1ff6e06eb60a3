//! A document as Markdown, with tables as GitHub reads them. The source lines up too.

use unicode_width::UnicodeWidthStr;

use super::document::{Block, Document, Table};
use super::words::printable;

impl Document {
    /// The document as Markdown. No text in it becomes markup, a link or HTML.
    pub fn to_markdown(&self) -> String {
        let blocks = self.blocks.iter().map(|block| match block {
            Block::Lead(text) => format!("**{}**\n", line(text)),
            Block::Heading(text) => format!("## {}\n", line(text)),
            Block::Paragraph(text) => format!("{}\n", line(text)),
            Block::List(items) => items
                .iter()
                .map(|item| format!("- {}\n", line(item)))
                .collect(),
            Block::Table(table) => table.to_markdown(),
        });
        blocks.collect::<Vec<_>>().join("\n")
    }
}

impl Table {
    fn to_markdown(&self) -> String {
        let mut rows = self.padded(3, escape);
        let rule = rows[0]
            .iter()
            .zip(&self.figures)
            .map(|(heading, &is_figure)| {
                "-".repeat(heading.width() - 1) + if is_figure { ":" } else { "-" }
            });
        rows.insert(1, rule.collect());
        rows.iter()
            .map(|row| format!("| {} |\n", row.join(" | ")))
            .collect()
    }
}

/// Escapes a text that begins a line, where it could also start a list or a block of code.
fn line(text: &str) -> String {
    let mut text = escape(text.trim());
    let digits = text.bytes().take_while(u8::is_ascii_digit).count();
    let markers: &[char] = if digits == 0 {
        &['-', '+']
    } else {
        &['.', ')']
    };
    if text[digits..].starts_with(markers) {
        text.insert(digits, '\\');
    }
    text
}

fn escape(text: &str) -> String {
    let characters: Vec<char> = printable(text).collect();
    let mut escaped = String::with_capacity(text.len());
    for (position, &character) in characters.iter().enumerate() {
        let (before, after) = (&characters[..position], &characters[position + 1..]);
        let is_letter = |neighbour: Option<&char>| neighbour.is_some_and(|it| it.is_alphanumeric());
        let is_markup = match character {
            '\\' | '`' | '*' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' | '$' | '@' => true,
            // Inside a word it is plain, and many operators have one there.
            '_' => !(is_letter(before.last()) && is_letter(after.first())),
            // Bare addresses would become links.
            ':' => after.starts_with(&['/', '/']),
            '.' => before.ends_with(&['w', 'w', 'w']),
            _ => false,
        };
        if is_markup {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}
