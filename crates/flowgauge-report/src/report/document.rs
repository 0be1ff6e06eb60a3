//! Headings, paragraphs, lists and tables of plain text, not yet in any format.

use unicode_width::UnicodeWidthStr;

use super::words::printable;

/// A cell wider than this is written in full, and does not widen its column.
const WIDEST_COLUMN: usize = 60;

/// A text that can be written as Markdown, as HTML or for a terminal.
#[derive(Clone, Debug, Default)]
pub struct Document {
    pub(super) blocks: Vec<Block>,
}

#[derive(Clone, Debug)]
pub(super) enum Block {
    /// The sentence that the document is about.
    Lead(String),
    Heading(String),
    Paragraph(String),
    List(Vec<String>),
    Table(Table),
}

impl Document {
    pub(crate) fn lead(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Lead(text.into()));
    }

    pub(crate) fn paragraph(&mut self, text: impl Into<String>) {
        self.blocks.push(Block::Paragraph(text.into()));
    }

    /// Adds a list, under a heading if it has one. An empty list adds nothing.
    pub(crate) fn list(&mut self, heading: Option<&str>, items: impl IntoIterator<Item = String>) {
        let items: Vec<String> = items.into_iter().collect();
        if !items.is_empty() {
            self.blocks
                .extend(heading.map(|text| Block::Heading(text.to_owned())));
            self.blocks.push(Block::List(items));
        }
    }

    /// Adds a table under a heading. A table without rows adds nothing.
    pub(crate) fn table(&mut self, heading: &str, table: Table) {
        if !table.rows.is_empty() {
            self.blocks
                .extend([Block::Heading(heading.to_owned()), Block::Table(table)]);
        }
    }

    /// The document for a terminal. It contains no control character but line breaks.
    pub fn to_text(&self) -> String {
        let line = |text: &str| printable(text).chain(['\n']).collect::<String>();
        let mut text = String::new();
        for block in &self.blocks {
            match block {
                Block::Heading(heading) => {
                    text += &line(&heading.to_uppercase());
                    continue;
                }
                Block::Lead(paragraph) | Block::Paragraph(paragraph) => text += &line(paragraph),
                Block::List(items) => {
                    text.extend(items.iter().map(|item| line(&format!("- {item}"))))
                }
                Block::Table(table) => text += &table.to_text(),
            }
            text.push('\n');
        }
        text.pop();
        text
    }
}

/// Rows of text under headings.
#[derive(Clone, Debug)]
pub struct Table {
    pub(super) headings: Vec<String>,
    /// For each column, whether it holds figures and so is set to the right.
    pub(super) figures: Vec<bool>,
    pub(super) rows: Vec<Vec<String>>,
}

impl Table {
    /// A table with these headings. One that begins with `>` is over a column of figures.
    pub fn new<'a>(headings: impl IntoIterator<Item = &'a str>) -> Self {
        let column = |heading: &str| match heading.strip_prefix('>') {
            Some(heading) => (heading.to_owned(), true),
            None => (heading.to_owned(), false),
        };
        let (headings, figures) = headings.into_iter().map(column).unzip();
        Self {
            headings,
            figures,
            rows: Vec::new(),
        }
    }

    /// Adds a row. Cells that it lacks are empty, and those without a heading are left out.
    pub fn push(&mut self, cells: impl IntoIterator<Item = String>) {
        let mut row: Vec<String> = cells.into_iter().collect();
        row.resize(self.headings.len(), String::new());
        self.rows.push(row);
    }

    /// The table for a terminal. It contains no control character but line breaks.
    pub fn to_text(&self) -> String {
        let rows = self.padded(0, |cell| printable(cell).collect());
        rows.iter()
            .map(|row| format!("{}\n", row.join("  ").trim_end()))
            .collect()
    }

    /// The headings and then the rows, escaped, and padded so that the columns line up.
    pub(super) fn padded(&self, narrowest: usize, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let mut rows: Vec<Vec<String>> = std::iter::once(&self.headings)
            .chain(&self.rows)
            .map(|row| row.iter().map(|cell| escape(cell)).collect())
            .collect();
        for (column, &is_figure) in self.figures.iter().enumerate() {
            let widths = rows.iter().map(|row| row[column].width());
            let fitting = widths.filter(|&width| width <= WIDEST_COLUMN);
            let width = fitting.fold(narrowest, usize::max);
            for cell in rows.iter_mut().map(|row| &mut row[column]) {
                let padding = " ".repeat(width.saturating_sub(cell.width()));
                cell.insert_str(if is_figure { 0 } else { cell.len() }, &padding);
            }
        }
        rows
    }
}
