//! The layout of the full-screen view.

use flowgauge_status::names::Labels;
use flowgauge_status::numbers::{compact, duration};
use flowgauge_status::words::shorten;
use flowgauge_status::{OtherParts, Status, Throughput, Tone};
use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};
use ratatui::style::{Color, Stylize};
use ratatui::text::Line;
use ratatui::widgets::{Padding, Paragraph, Wrap};

use super::detail::{self, bullet, text};
use super::sentences::LongNames;
use super::state::{Focus, Link, State};
use super::tables::{self, Column, Listed, section};
use crate::output::one_line;
use crate::summary;

/// From this width on, the detail stands beside the tables.
const WIDE: u16 = 130;
const DETAIL_WIDTH: u16 = 60;
/// The verdict has room for this many characters whatever it says, so that the tables hold still.
const VERDICT_ROOM: u16 = 440;
const MOST_VERDICTS: usize = 3;

pub(super) fn draw(frame: &mut Frame<'_>, state: &mut State) {
    let area = frame.area();
    let lines = VERDICT_ROOM
        .div_ceil(area.width.max(1))
        .min(area.height / 4);
    let [header, verdict, body, footer] =
        Layout::vertical([Length(2), Length(lines.max(3)), Fill(1), Length(1)]).areas(area);
    frame.render_widget(Paragraph::new(heading(state, area.width)), header);
    frame.render_widget(keys(), footer);
    match &state.status {
        Some(status) => frame.render_widget(wrapped(verdicts(status, &state.long_names)), verdict),
        None => frame.render_widget(wrapped(waiting(state)), verdict.union(body)),
    }
    let rest = if state.detail {
        draw_detail(frame, body, state)
    } else {
        body
    };
    draw_tables(frame, rest, state);
}

fn wrapped(lines: Vec<Line<'static>>) -> Paragraph<'static> {
    Paragraph::new(lines).wrap(Wrap { trim: false })
}

fn heading(state: &State, width: u16) -> Vec<Line<'static>> {
    let Some(status @ Status { run, .. }) = &state.status else {
        return vec!["flowgauge".bold().into()];
    };
    let throughput = Throughput::of(status);
    let figures = format!(
        "  {}  {}  {} {}/s  ",
        run.state,
        duration(Some(run.elapsed_seconds)),
        compact(throughput.per_second),
        throughput.noun()
    );
    let room = usize::from(width).saturating_sub(figures.len()).max(10);
    let first = Line::from(vec![
        one_line(&shorten(&run.name, room)).into_owned().bold(),
        figures.into(),
        one_line(&state.address).into_owned().dim(),
    ]);
    let second = match (&state.link, &run.error) {
        (_, Some(error)) => text(error).red(),
        (Link::Lost(_), _) if run.state.has_ended() => {
            text("The run has ended and its server is gone. Figures are over the whole run.").dim()
        }
        _ if run.state.has_ended() => {
            text("The run has ended. Figures are over the whole run.").dim()
        }
        (Link::Lost(cause), _) => text(&format!(" Out of date: {cause}. Trying again. "))
            .red()
            .reversed(),
        _ => Line::default(),
    };
    vec![first, second]
}

fn verdicts(status: &Status, long_names: &LongNames) -> Vec<Line<'static>> {
    let others = OtherParts::of(status);
    let lines = std::iter::once(&status.verdict)
        .chain(others.listed.iter().copied())
        .take(MOST_VERDICTS)
        .map(|verdict| {
            let sentence = long_names.cut_in(&verdict.text);
            let colour = match verdict.kind.tone() {
                Tone::Unknown => return text(&sentence),
                Tone::Stuck => Color::Red,
                Tone::Healthy => Color::Green,
                Tone::Link | Tone::Work => Color::Yellow,
            };
            let badge = format!(" {} ", verdict.kind).fg(colour).reversed().bold();
            Line::from(vec![
                badge,
                " ".into(),
                one_line(&sentence).into_owned().into(),
            ])
        });
    lines
        .chain(others.summary().map(|line| text(&line).dim()))
        .collect()
}

fn waiting(state: &State) -> Vec<Line<'static>> {
    let address = &state.address;
    match &state.link {
        Link::Connecting => vec![text(&format!("Connecting to {address}."))],
        Link::Connected => vec![text(&format!(
            "Connected to {address}. Waiting for a run to start."
        ))],
        Link::Lost(cause) => vec![
            text(&format!(
                "No connection to {address}: {cause}. Trying again."
            )),
            Line::default(),
            text(
                "Start an engine there, or pass the address that yours printed. `flowgauge demo` starts one to look at.",
            ),
        ],
    }
}

fn keys() -> Line<'static> {
    let keys = [
        ("q", "quit"),
        ("↑↓", "move"),
        ("enter", "detail"),
        ("tab", "table"),
        ("←→", "sort"),
        ("r", "reverse"),
        ("v", "cause"),
    ];
    keys.into_iter()
        .flat_map(|(key, action)| [key.bold(), format!(" {action}  ").dim()])
        .collect()
}

/// Draws the selected row's detail, and gives the room that is left.
fn draw_detail(frame: &mut Frame<'_>, area: Rect, state: &State) -> Rect {
    let selected = state.status.as_ref().and_then(|status| match state.focus {
        Focus::Operators => {
            let operator = state.operators.selected(&status.operators)?;
            Some((
                operator.label().to_owned(),
                detail::operator(status, operator),
            ))
        }
        Focus::Links => {
            let link = state.links.selected(&status.links)?;
            Some((
                (state.long_names).cut_in(&state.labels.of_link(&link.to_ref())),
                detail::link(status, link),
            ))
        }
    });
    let Some((title, lines)) = selected else {
        return area;
    };
    let [rest, pane] = if area.width >= WIDE {
        Layout::horizontal([Fill(1), Length(DETAIL_WIDTH)])
            .spacing(2)
            .areas(area)
    } else {
        // Advice may wrap. In a small terminal the detail takes the tables' place.
        let height: usize = lines
            .iter()
            .map(|line| line.width() / usize::from(area.width.max(1)) + 1)
            .sum();
        let left = usize::from(area.height).saturating_sub(height + 2) as u16;
        Layout::vertical([Length(if left < 3 { 0 } else { left }), Fill(1)]).areas(area)
    };
    let block = section(one_line(&title).into_owned().bold()).padding(Padding::left(2));
    frame.render_widget(wrapped(lines).block(block), pane);
    rest
}

fn draw_tables(frame: &mut Frame<'_>, area: Rect, state: &mut State) {
    let Some(status) = &state.status else { return };
    // A title, a heading, the rows and a blank line.
    let wanted = |rows: usize| {
        if rows == 0 {
            0
        } else {
            u16::try_from(rows + 3).unwrap_or(u16::MAX)
        }
    };
    let (for_operators, for_links) = (wanted(status.operators.len()), wanted(status.links.len()));
    let links_height = match state.focus {
        // With room for one table only, the one in focus has it.
        Focus::Operators if area.height < 8 => 0,
        Focus::Links if area.height < 8 => area.height,
        _ => for_links.min(
            area.height
                .saturating_sub(for_operators)
                .max(area.height * 2 / 5),
        ),
    };
    let operators_height = for_operators.min(area.height - links_height);
    let [operators, links, rest] =
        Layout::vertical([Length(operators_height), Length(links_height), Fill(1)]).areas(area);

    let labels = &state.labels;
    let longest = longest_name(&status.operators, labels).max(longest_name(&status.links, labels));
    let name_width = (longest + 2).min(usize::from(area.width) * 2 / 5).max(10) as u16;
    let focused = state.focus == Focus::Operators;
    tables::draw(
        frame,
        operators,
        (status, labels, &status.operators),
        &mut state.operators,
        focused,
        name_width,
    );
    // Each end of a link gets half of the room, so that neither is cut away.
    let room = usize::from(name_width) - 2;
    let ends =
        (longest > room).then(|| Labels::abbreviated(status, (room - " → ".chars().count()) / 2));
    tables::draw(
        frame,
        links,
        (status, ends.as_ref().unwrap_or(labels), &status.links),
        &mut state.links,
        !focused,
        name_width,
    );

    let advice: Vec<_> = summary::advice(status)
        .take(rest.height.into())
        .map(|advice| bullet(&state.long_names.cut_in(advice)))
        .collect();
    if !advice.is_empty() && !state.detail && rest.height > 1 {
        frame.render_widget(
            wrapped(advice).block(section("Hints".into()).padding(Padding::left(2))),
            rest,
        );
    }
}

fn longest_name<T: Listed>(rows: &[T], labels: &Labels) -> usize {
    let Column::Name(name) = T::COLUMNS[0] else {
        return 0;
    };
    rows.iter()
        .map(|row| Line::from(name(row, labels)).width())
        .max()
        .unwrap_or(0)
}

#[cfg(test)]
mod tests;
