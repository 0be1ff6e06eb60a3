//! A run's report in each of its formats, and the reading of one.
//!
//! The text formats are renderings of one [`Document`], so they say the same. Each renderer escapes
//! for its own format: whatever a user named an operator stays text.

mod document;
mod dot;
mod folded;
mod html;
mod inside;
pub mod latency;
mod markdown;
mod outline;
mod picture;
mod read;
#[cfg(test)]
mod tests;
pub mod time_split;
mod top;
mod tree;
mod words;

use std::str::FromStr;

pub use document::{Document, Table};
pub use read::{EncodingError, ReadError, decode_text, read};

use flowgauge_status::Status;
use flowgauge_status::words::shorten;

/// A form in which a report can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Markdown, which begins with the verdict.
    Markdown,
    /// The same as plain text, for a terminal.
    Text,
    /// The status itself, which [`read`] takes back.
    Json,
    /// One file with the graph, which loads nothing and has no script.
    Html,
    /// Folded stacks for flame-graph tools: self time in microseconds, under its scopes.
    Folded,
    /// The graph for Graphviz.
    Dot,
}

impl Format {
    /// The report of `status` in this format. As Markdown or text, a large graph has only its summary.
    pub fn render(self, status: &Status) -> String {
        match self {
            Self::Markdown => outline::brief(status).to_markdown(),
            Self::Text => outline::brief(status).to_text(),
            _ => self.render_all(status),
        }
    }

    /// The report with every operator and link, however many there are.
    pub fn render_all(self, status: &Status) -> String {
        match self {
            Self::Markdown => outline::whole(status).to_markdown(),
            Self::Text => outline::whole(status).to_text(),
            Self::Json => serde_json::to_string_pretty(status).unwrap_or_default() + "\n",
            Self::Html => html::render(status),
            Self::Folded => folded::render(status),
            Self::Dot => dot::render(status),
        }
    }

    /// The ending of a file's name, without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Markdown => "md",
            Self::Text => "txt",
            Self::Json => "json",
            Self::Html => "html",
            Self::Folded => "folded",
            Self::Dot => "dot",
        }
    }

    /// Its `Content-Type`.
    pub fn media_type(self) -> &'static str {
        match self {
            Self::Markdown => "text/markdown; charset=utf-8",
            Self::Text | Self::Folded => "text/plain; charset=utf-8",
            Self::Json => "application/json",
            Self::Html => "text/html; charset=utf-8",
            Self::Dot => "text/vnd.graphviz; charset=utf-8",
        }
    }
}

impl FromStr for Format {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        match text.to_ascii_lowercase().as_str() {
            "md" | "markdown" => Ok(Self::Markdown),
            "text" | "txt" => Ok(Self::Text),
            "json" => Ok(Self::Json),
            "html" | "htm" => Ok(Self::Html),
            "folded" => Ok(Self::Folded),
            "dot" | "gv" => Ok(Self::Dot),
            _ => Err(format!(
                "`{}` is not a format: use md, text, json, html, folded or dot",
                shorten(text, 80)
            )),
        }
    }
}
