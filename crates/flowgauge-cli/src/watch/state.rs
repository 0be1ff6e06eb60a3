//! What the full-screen view shows, and how keys change it.

use flowgauge_status::names::Labels;
use flowgauge_status::{LinkStatus, OperatorStatus, Status};
use ratatui::crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

use super::sentences::LongNames;
use super::tables::{Column, Listed};

pub(super) enum Link {
    Connecting,
    Connected,
    Lost(String),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Focus {
    Operators,
    Links,
}

/// One table's order and selection. The selection stays with its row when the order changes.
pub(super) struct Cursor<T: Listed> {
    /// Positions in the status's list, as they are shown.
    pub(super) order: Vec<usize>,
    /// The selected place in `order`.
    pub(super) place: usize,
    /// The first place that is in sight.
    pub(super) top: usize,
    /// A position in `T::COLUMNS`. Without one, rows are in the workflow's own order.
    pub(super) sorted_by: Option<usize>,
    pub(super) reversed: bool,
    chosen: Option<T::Key>,
}

impl<T: Listed> Cursor<T> {
    fn new() -> Self {
        Self {
            order: Vec::new(),
            place: 0,
            top: 0,
            sorted_by: None,
            reversed: false,
            chosen: None,
        }
    }

    pub(super) fn selected<'a>(&self, rows: &'a [T]) -> Option<&'a T> {
        rows.get(*self.order.get(self.place)?)
    }

    fn arrange(&mut self, rows: &[T], labels: &Labels) {
        self.order = (0..rows.len()).collect();
        if let Some(column) = self.sorted_by {
            let column: &Column<T> = &T::COLUMNS[column];
            self.order.sort_by(|&left, &right| {
                column.compare(&rows[left], &rows[right], labels, self.reversed)
            });
        } else if self.reversed {
            self.order.reverse();
        }
        let chosen = self.chosen.as_ref();
        let found =
            chosen.and_then(|key| self.order.iter().position(|&row| rows[row].key() == *key));
        self.place = found.unwrap_or(0);
    }

    fn press(&mut self, code: KeyCode, rows: &[T], labels: &Labels) {
        const PAGE: usize = 10;
        let place = match code {
            KeyCode::Up | KeyCode::Char('k') => self.place.saturating_sub(1),
            KeyCode::Down | KeyCode::Char('j') => self.place + 1,
            KeyCode::PageUp => self.place.saturating_sub(PAGE),
            KeyCode::PageDown => self.place + PAGE,
            KeyCode::Home | KeyCode::Char('g') => 0,
            KeyCode::End | KeyCode::Char('G') => usize::MAX,
            KeyCode::Enter => self.place,
            _ => return self.sort(code, rows, labels),
        };
        self.place = place.min(rows.len().saturating_sub(1));
        self.chosen = self.selected(rows).map(T::key);
    }

    fn sort(&mut self, code: KeyCode, rows: &[T], labels: &Labels) {
        let columns = T::COLUMNS.len();
        match (code, self.sorted_by) {
            (KeyCode::Right | KeyCode::Char('s'), None) => self.sorted_by = Some(0),
            (KeyCode::Right | KeyCode::Char('s'), Some(column)) => {
                self.sorted_by = Some(column + 1).filter(|&next| next < columns);
            }
            (KeyCode::Left, column) => self.sorted_by = column.unwrap_or(columns).checked_sub(1),
            (KeyCode::Char('r'), _) => self.reversed = !self.reversed,
            _ => return,
        }
        self.arrange(rows, labels);
    }

    /// Selects the first row that the verdict names.
    fn select_named(&mut self, status: &Status, rows: &[T], labels: &Labels) -> bool {
        let all = T::named(status);
        let named = rows.iter().map(T::key).find(|key| all.contains(key));
        let found = named.is_some();
        if found {
            self.chosen = named;
            self.arrange(rows, labels);
        }
        found
    }
}

pub(super) struct State {
    pub(super) address: String,
    pub(super) link: Link,
    pub(super) status: Option<Status>,
    pub(super) labels: Labels,
    pub(super) long_names: LongNames,
    pub(super) operators: Cursor<OperatorStatus>,
    pub(super) links: Cursor<LinkStatus>,
    pub(super) focus: Focus,
    pub(super) detail: bool,
    pub(super) quit: bool,
}

impl State {
    pub(super) fn new(address: String) -> Self {
        Self {
            address,
            link: Link::Connecting,
            status: None,
            labels: Labels::default(),
            long_names: LongNames::default(),
            operators: Cursor::new(),
            links: Cursor::new(),
            focus: Focus::Operators,
            detail: false,
            quit: false,
        }
    }

    pub(super) fn update(&mut self, status: Status) {
        self.labels = Labels::new(&status);
        self.long_names = LongNames::new(&status);
        self.operators.arrange(&status.operators, &self.labels);
        self.links.arrange(&status.links, &self.labels);
        if status.links.is_empty() {
            self.focus = Focus::Operators;
        }
        self.status = Some(status);
    }

    pub(super) fn press(&mut self, key: KeyEvent) {
        match key.code {
            KeyCode::Char('c') if key.modifiers.contains(KeyModifiers::CONTROL) => self.quit = true,
            KeyCode::Char('q') => self.quit = true,
            KeyCode::Esc => self.detail = false,
            KeyCode::Enter => self.detail = !self.detail,
            _ => {}
        }
        let Some(status) = &self.status else { return };
        match (key.code, self.focus) {
            (KeyCode::Tab | KeyCode::BackTab, Focus::Operators) if !status.links.is_empty() => {
                self.focus = Focus::Links
            }
            (KeyCode::Tab | KeyCode::BackTab, _) => self.focus = Focus::Operators,
            (KeyCode::Char('v'), _) => {
                if self
                    .operators
                    .select_named(status, &status.operators, &self.labels)
                {
                    self.focus = Focus::Operators;
                } else if self.links.select_named(status, &status.links, &self.labels) {
                    self.focus = Focus::Links;
                }
            }
            (code, Focus::Operators) => self.operators.press(code, &status.operators, &self.labels),
            (code, Focus::Links) => self.links.press(code, &status.links, &self.labels),
        }
    }
}
