//! The tables of operators and of links.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::hash::Hash;

use flowgauge_status::names::{Labels, abbreviate};
use flowgauge_status::numbers::{compact, duration, percent};
use flowgauge_status::{LinkRef, LinkStatus, Name, OperatorStatus, State, Status};
use ratatui::Frame;
use ratatui::layout::{Constraint, Rect};
use ratatui::style::{Color, Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, Borders, Row, Table};

use super::state::Cursor;
use crate::output::one_line;

// The terminal's own palette, so that it suits light and dark themes. No meaning rests on colour.
pub(super) const BUSY: Color = Color::Yellow;
pub(super) const STARVED: Color = Color::Cyan;
pub(super) const BLOCKED: Color = Color::Magenta;

const NUMBER_WIDTH: u16 = 8;
/// A share in figures, such as ` 100% `.
const PERCENT_WIDTH: u16 = 6;
const LONGEST_BAR: u16 = 20;

/// What a table lists.
pub(super) trait Listed: Sized + 'static {
    type Key: Eq + Hash;
    const TITLE: &str;
    /// The name comes first.
    const COLUMNS: &[Column<Self>];
    fn key(&self) -> Self::Key;
    /// The rows that the verdict names.
    fn named(status: &Status) -> HashSet<&Self::Key>;
}

pub(super) enum Column<T> {
    Name(fn(&T, &Labels) -> String),
    Number(&'static str, fn(&T) -> Option<f64>),
    Time(&'static str, fn(&T) -> Option<f64>),
    Share(&'static str, Color, fn(&T) -> Option<f64>),
}

impl Listed for OperatorStatus {
    type Key = Name;
    const TITLE: &str = "Operators";
    const COLUMNS: &[Column<Self>] = &[
        Column::Name(|operator, _| match operator.state {
            State::Completed => format!("{} ✓", operator.label()),
            // The bars leave these two out, so say where most of the time went.
            State::Running if operator.awaiting > Some(0.5) => {
                format!("{} (awaiting)", operator.label())
            }
            State::Running if operator.runnable > Some(0.5) => {
                format!("{} (runnable)", operator.label())
            }
            State::Running | State::Unknown => operator.label().to_owned(),
            state => format!("{} ({state})", operator.label()),
        }),
        Column::Share("busy", BUSY, |operator| operator.busy),
        Column::Share("starved", STARVED, |operator| operator.starved),
        Column::Share("blocked", BLOCKED, |operator| operator.blocked),
        Column::Number("workers", |operator| Some(operator.workers.into())),
        Column::Number("in/s", |operator| operator.records_in_per_second),
        Column::Number("out/s", |operator| operator.records_out_per_second),
        Column::Time("per rec", |operator| {
            operator.record_time.as_ref()?.mean_seconds
        }),
    ];

    fn key(&self) -> Name {
        self.id.clone()
    }

    fn named(status: &Status) -> HashSet<&Name> {
        status.verdict.operators.iter().collect()
    }
}

impl Listed for LinkStatus {
    type Key = LinkRef;
    const TITLE: &str = "Links";
    const COLUMNS: &[Column<Self>] = &[
        Column::Name(|link, labels| labels.of_link(&link.to_ref())),
        Column::Share("blocked", BLOCKED, |link| link.blocked),
        Column::Share("in use", Color::Blue, |link| link.utilization),
        Column::Share("fullest", Color::Blue, |link| link.peak_utilization),
        Column::Time("wait", |link| link.queue_wait.as_ref()?.mean_seconds),
        Column::Number("rec/s", |link| link.records_per_second),
        Column::Number("channels", |link| {
            (!link.inferred).then_some(link.channels.into())
        }),
        Column::Number("overload", |link| {
            (!link.inferred).then_some(link.channels_overloaded.into())
        }),
    ];

    fn key(&self) -> LinkRef {
        self.to_ref()
    }

    fn named(status: &Status) -> HashSet<&LinkRef> {
        status.verdict.links.iter().collect()
    }
}

impl<T> Column<T> {
    /// Names rise and figures fall. What is unknown comes last in both directions.
    pub(super) fn compare(&self, left: &T, right: &T, labels: &Labels, reversed: bool) -> Ordering {
        let ordering = match self {
            Self::Name(name) => name(left, labels).cmp(&name(right, labels)),
            _ => match (self.figure(left), self.figure(right)) {
                (Some(left), Some(right)) => right.total_cmp(&left),
                (left, right) => return left.is_none().cmp(&right.is_none()),
            },
        };
        if reversed {
            ordering.reverse()
        } else {
            ordering
        }
    }

    /// Shares that read the same are equal, so that their rows do not trade places all the time.
    fn figure(&self, row: &T) -> Option<f64> {
        match self {
            Self::Name(_) => None,
            Self::Number(_, value) | Self::Time(_, value) => value(row),
            Self::Share(_, _, value) => value(row).map(|share| (share * 100.0).round()),
        }
    }

    fn title(&self) -> &'static str {
        match self {
            Self::Name(_) => "name",
            Self::Number(title, _) | Self::Time(title, _) | Self::Share(title, ..) => title,
        }
    }

    fn heading(&self, sorted: bool) -> Line<'static> {
        let title = if sorted {
            self.title().underlined()
        } else {
            self.title().into()
        };
        match self {
            Self::Name(_) => Line::from(vec!["  ".into(), title]),
            Self::Number(..) | Self::Time(..) => Line::from(title).right_aligned(),
            Self::Share(_, colour, _) => Line::from(vec![" ".into(), title.fg(*colour)]),
        }
    }
}

/// A share as a percentage and a bar, exact to an eighth of a cell.
pub(super) fn bar(share: Option<f64>, length: u16, colour: Color) -> Vec<Span<'static>> {
    const PARTS: [&str; 8] = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"];
    let mut spans = vec![format!("{:>5} ", percent(share)).into()];
    if let Some(share) = share {
        let eighths = (share.clamp(0.0, 1.0) * f64::from(length) * 8.0).round() as usize;
        spans.push(format!("{}{}", "█".repeat(eighths / 8), PARTS[eighths % 8]).fg(colour));
        spans.push("·".repeat(usize::from(length) - eighths.div_ceil(8)).dim());
    }
    spans
}

/// A rule with a title, above a part of the screen.
pub(super) fn section(title: Span<'static>) -> Block<'static> {
    let rule = Style::new().dim();
    let title = Line::from(vec!["─ ".into(), title.not_dim(), " ".into()]);
    Block::new()
        .borders(Borders::TOP)
        .border_style(rule)
        .title(title)
}

/// Draws the rows that are in sight. `name_width` is shared, so that the tables' bars line up.
pub(super) fn draw<T: Listed>(
    frame: &mut Frame<'_>,
    area: Rect,
    (status, labels, rows): (&Status, &Labels, &[T]),
    cursor: &mut Cursor<T>,
    focused: bool,
    name_width: u16,
) {
    let in_sight = usize::from(area.height.saturating_sub(2)).max(1);
    cursor.top = cursor.top.min(rows.len().saturating_sub(in_sight));
    cursor.top = cursor
        .top
        .clamp((cursor.place + 1).saturating_sub(in_sight), cursor.place);

    // A narrow terminal gives up the figures on the right before the bars get too short to read.
    let room = |numbers: u16| {
        area.width
            .saturating_sub(name_width + numbers * (NUMBER_WIDTH + 1))
            / 3
    };
    let numbers = (0..=4)
        .rev()
        .find(|&numbers| room(numbers) > PERCENT_WIDTH + 5)
        .unwrap_or(0);
    let bar_length = room(numbers)
        .saturating_sub(PERCENT_WIDTH + 1)
        .min(LONGEST_BAR);
    let columns = &T::COLUMNS[..4 + usize::from(numbers)];

    let named = T::named(status);
    let name = |row| match &columns[0] {
        Column::Name(name) => name(row, labels),
        _ => String::new(),
    };
    let names: Vec<_> = rows.iter().map(name).collect();
    let names: Vec<_> = names.iter().map(String::as_str).collect();
    let names = abbreviate(&names, usize::from(name_width).saturating_sub(2));
    let shown = cursor
        .order
        .iter()
        .enumerate()
        .skip(cursor.top)
        .take(in_sight)
        .map(|(place, &position)| {
            let row = &rows[position];
            Row::new(columns.iter().map(|column| match column {
                Column::Name(_) => {
                    let name = Span::from(one_line(&names[position]).into_owned());
                    let name = if focused && place == cursor.place {
                        name.reversed()
                    } else {
                        name
                    };
                    Line::from(if named.contains(&row.key()) {
                        vec!["▶ ".red().bold(), name.bold()]
                    } else {
                        vec!["  ".into(), name]
                    })
                }
                Column::Number(_, value) => Line::from(compact(value(row))).right_aligned(),
                Column::Time(_, value) => Line::from(duration(value(row))).right_aligned(),
                Column::Share(_, colour, value) => Line::from(bar(value(row), bar_length, *colour)),
            }))
        });
    let widths = columns.iter().map(|column| match column {
        Column::Name(_) => Constraint::Length(name_width),
        Column::Number(..) | Column::Time(..) => Constraint::Length(NUMBER_WIDTH),
        Column::Share(..) => Constraint::Length(PERCENT_WIDTH + bar_length),
    });
    let headings = columns
        .iter()
        .enumerate()
        .map(|(number, column)| column.heading(cursor.sorted_by == Some(number)));

    let mut title = T::TITLE.to_owned();
    if rows.len() > in_sight {
        title += &format!(
            " {} to {} of {}",
            cursor.top + 1,
            cursor.top + in_sight,
            rows.len()
        );
    }
    if let Some(column) = cursor.sorted_by {
        title += &format!(", by {}", T::COLUMNS[column].title());
    }
    if cursor.reversed {
        title += ", reversed";
    }
    let block = section(if focused { title.bold() } else { title.into() });
    frame.render_widget(
        Table::new(shown, widths)
            .header(Row::new(headings))
            .block(block),
        area,
    );
}
