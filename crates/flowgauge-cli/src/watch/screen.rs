//! The full-screen view's loop: it owns the terminal, and gives it back however it ends.

use std::io::{Write, stdout};
use std::time::Instant;

use anyhow::Context;
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use ratatui::crossterm::event::{self, Event, KeyEventKind};
use ratatui::crossterm::{cursor, execute, terminal};

use super::connection::{Connection, Update};
use super::state::{Link, State};
use super::view;
use crate::signals::{POLL, Signals};
use crate::{output, summary};

/// Raw mode and the alternate screen, for as long as this lives.
struct FullScreen;

impl FullScreen {
    fn enter() -> std::io::Result<Self> {
        terminal::enable_raw_mode()?;
        let entered = Self;
        execute!(stdout(), terminal::EnterAlternateScreen)?;
        Ok(entered)
    }
}

impl Drop for FullScreen {
    fn drop(&mut self) {
        // The terminal may be gone, as when ssh hangs up. There is then nothing to restore.
        let _ = execute!(stdout(), terminal::LeaveAlternateScreen, cursor::Show);
        let _ = terminal::disable_raw_mode();
        let _ = stdout().flush();
    }
}

pub(crate) fn show(connection: &Connection, deadline: Option<Instant>) -> anyhow::Result<()> {
    let mut state = State::new(connection.address.to_string());
    interact(connection, deadline, &mut state)?;
    // Leaving the alternate screen erases the view, so the last status is printed as a line.
    match &state.status {
        Some(status) => output::print(summary::line(status).trim_start()),
        None => Ok(()),
    }
}

fn interact(
    connection: &Connection,
    deadline: Option<Instant>,
    state: &mut State,
) -> anyhow::Result<()> {
    let signals = Signals::catch()?;
    let _screen = FullScreen::enter().context("cannot take over the terminal")?;
    let mut terminal = Terminal::new(CrosstermBackend::new(stdout()))?;
    let mut changed = true;
    while !state.quit
        && signals.take().is_none()
        && deadline.is_none_or(|deadline| Instant::now() < deadline)
    {
        if changed {
            terminal.draw(|frame| view::draw(frame, state))?;
        }
        changed = event::poll(POLL)?;
        if changed
            && let Event::Key(key) = event::read()?
            && key.kind != KeyEventKind::Release
        {
            state.press(key);
        }
        for update in connection.updates.try_iter().take(8) {
            changed = true;
            match update {
                Update::Connected => state.link = Link::Connected,
                Update::Lost(cause) => state.link = Link::Lost(cause),
                Update::Status(status, _) => state.update(*status),
                Update::Refused(error) => return Err(error),
            }
        }
    }
    Ok(())
}
