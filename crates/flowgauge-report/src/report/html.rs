//! The report as one HTML file. It has no script, and its policy lets it load nothing.

use std::fmt::{self, Display, Write};

use flowgauge_status::{Status, Tone};

use super::document::{Block, Document, Table};
use super::words::printable;
use super::{outline, picture};

/// Displays a text as HTML, for an element's content or a quoted attribute.
pub(super) struct Escaped<'a>(pub(super) &'a str);

impl Display for Escaped<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        printable(self.0).try_for_each(|character| match character {
            '&' => formatter.write_str("&amp;"),
            '<' => formatter.write_str("&lt;"),
            '>' => formatter.write_str("&gt;"),
            '"' => formatter.write_str("&quot;"),
            '\'' => formatter.write_str("&#39;"),
            _ => formatter.write_char(character),
        })
    }
}

pub(super) fn render(status: &Status) -> String {
    let mut html = String::new();
    // Writing to a string cannot fail.
    let _ = write_page(&mut html, status);
    html
}

fn write_page(html: &mut String, status: &Status) -> fmt::Result {
    let (name, kind) = (Escaped(&status.run.name), status.verdict.kind);
    let tone = match kind.tone() {
        Tone::Stuck => "stuck",
        Tone::Link => "link",
        Tone::Work => "work",
        Tone::Healthy | Tone::Unknown => "plain",
    };
    writeln!(
        html,
        "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" \
         content=\"default-src 'none'; style-src 'unsafe-inline'\">\n\
         <title>{name}: workflow status</title>\n<style>\n{}</style>\n</head>\n<body>\n<main>\n\
         <h1>{name} <span class=\"kind {tone}\">{kind}</span></h1>",
        include_str!("report.css")
    )?;
    write_document(html, &outline::summary(status, usize::MAX))?;
    picture::write(html, status)?;
    write_document(html, &outline::tables(status))?;
    writeln!(html, "</main>\n</body>\n</html>")
}

fn write_document(html: &mut String, document: &Document) -> fmt::Result {
    for block in &document.blocks {
        match block {
            Block::Lead(text) => writeln!(html, "<p class=\"lead\">{}</p>", Escaped(text))?,
            Block::Heading(text) => writeln!(html, "<h2>{}</h2>", Escaped(text))?,
            Block::Paragraph(text) => writeln!(html, "<p>{}</p>", Escaped(text))?,
            Block::List(items) => {
                writeln!(html, "<ul>")?;
                for item in items {
                    writeln!(html, "<li>{}</li>", Escaped(item))?;
                }
                writeln!(html, "</ul>")?;
            }
            Block::Table(table) => write_table(html, table)?,
        }
    }
    Ok(())
}

fn write_table(html: &mut String, table: &Table) -> fmt::Result {
    writeln!(html, "<div class=\"panel\" tabindex=\"0\"><table>")?;
    let rows = table.rows.iter().map(|row| ("td", row));
    for (tag, cells) in std::iter::once(("th", &table.headings)).chain(rows) {
        write!(html, "<tr>")?;
        for (cell, &is_figure) in cells.iter().zip(&table.figures) {
            let class = if is_figure { " class=\"figure\"" } else { "" };
            write!(html, "<{tag}{class}>{}</{tag}>", Escaped(cell))?;
        }
        writeln!(html, "</tr>")?;
    }
    writeln!(html, "</table></div>")
}
