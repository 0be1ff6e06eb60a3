//! The tables of the index, and its queries.
//!
//! `runs` contains each row by its place. `terms` lists a run under a hash of every combination of
//! filters that it passes, by state and place. Any page is then a few short ranges of `terms`, and
//! costs the same however many runs there are and however few of them match.

use std::collections::HashSet;

use flowgauge_status::State;
use rusqlite::types::Type;
use rusqlite::{Connection, OptionalExtension, Result, Row, params};

use super::{PLACES_PER_START, Page, Query, first_place};
use crate::{Summary, disk};

pub(super) const VERSION: i64 = 1;

/// Small pages, since a filtered page of runs reads one for nearly every run.
pub(super) const OPTIONS: &str = "PRAGMA page_size = 2048; PRAGMA cache_size = -65536;";

pub(super) const SCHEMA: &str = "
    CREATE TABLE runs (
        place INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        summary TEXT NOT NULL
    ) STRICT;
    CREATE TABLE terms (
        term INTEGER NOT NULL,
        state INTEGER NOT NULL,
        place INTEGER NOT NULL,
        PRIMARY KEY (term, state, place)
    ) STRICT, WITHOUT ROWID;";

/// A run with more labels than this is listed under each by itself, not under each combination.
const COMBINED_LABELS: usize = 4;

/// The values of `flowgauge.v1.State`.
const STATE_CODES: std::ops::RangeInclusive<i32> = 0..=7;

type Label<'a> = (&'a String, &'a String);

/// One combination of filters. `many` marks the runs that have too many labels to combine.
fn term(name: Option<&str>, pinned: bool, many: bool, labels: &[Label]) -> i64 {
    let flag = |on: bool| if on { "1" } else { "0" };
    let head = [
        flag(name.is_some()),
        name.unwrap_or(""),
        flag(pinned),
        flag(many),
    ];
    let labels = labels
        .iter()
        .flat_map(|(key, value)| [key.as_str(), value.as_str()]);
    disk::stable_hash(head.into_iter().chain(labels)) as i64
}

fn terms_of_run(run: &Summary) -> Vec<i64> {
    let labels: Vec<Label> = run.labels.iter().collect();
    let mut sets: Vec<(bool, Vec<Label>)> = vec![(false, Vec::new())];
    for &label in &labels {
        if labels.len() > COMBINED_LABELS {
            sets.push((true, vec![label]));
        } else {
            let with_label =
                |(_, set): &(bool, Vec<_>)| (false, [set.as_slice(), &[label]].concat());
            sets.extend(sets.iter().map(with_label).collect::<Vec<_>>());
        }
    }
    let mut terms = Vec::new();
    for (many, labels) in &sets {
        for name in [None, Some(run.name.as_str())] {
            terms.push(term(name, false, *many, labels));
            terms.extend(run.pinned.then(|| term(name, true, *many, labels)));
        }
    }
    terms
}

/// The terms under which all runs that pass the query are listed, each under just one.
fn terms_of_query(query: &Query) -> Vec<i64> {
    let labels: Vec<Label> = query.labels.iter().collect();
    let term = |many, labels| term(query.name.as_deref(), query.only_pinned, many, labels);
    match labels.get(..1) {
        Some(first) => vec![term(false, &labels), term(true, first)],
        None => vec![term(false, &[])],
    }
}

fn state_code(state: State) -> i32 {
    flowgauge_proto::State::from(state).into()
}

fn placed_row(row: &Row) -> Result<(i64, Summary)> {
    let summary = serde_json::from_str(row.get_ref(1)?.as_str()?)
        .map_err(|cause| rusqlite::Error::FromSqlConversionFailure(1, Type::Text, cause.into()))?;
    Ok((row.get(0)?, summary))
}

pub(super) struct Tables<'a>(pub(super) &'a Connection);

impl Tables<'_> {
    pub(super) fn page(&self, query: &Query) -> Result<Page> {
        let is_wanted = |code: &i32| query.state.is_none_or(|state| state_code(state) == *code);
        // Only numbers are written into the statement. SQLite merges the ranges as it reads them.
        let mut ranges = Vec::new();
        for term in terms_of_query(query) {
            ranges.extend(STATE_CODES.filter(is_wanted).map(|state| {
                format!(
                    "SELECT terms.place, summary FROM terms CROSS JOIN runs USING (place) \
                     WHERE term = {term} AND state = {state} AND terms.place BETWEEN ?1 AND ?2"
                )
            }));
        }
        let sql = format!("{} ORDER BY 1 DESC", ranges.join(" UNION ALL "));
        let mut statement = self.0.prepare(&sql)?;
        let rows = statement.query_map(query.places().into_inner(), placed_row)?;
        // `fill` checks each row, which settles further labels and hashes that collide.
        Page::fill(rows, query)
    }

    /// Up to two ids that begin with `prefix`.
    pub(super) fn ids(&self, prefix: &str) -> Result<Vec<String>> {
        // `~` sorts after every character of an id.
        let sql = "SELECT id FROM runs WHERE id >= ?1 AND id < ?1 || '~' ORDER BY id LIMIT 2";
        self.0
            .prepare(sql)?
            .query_map([prefix], |row| row.get(0))?
            .collect()
    }

    pub(super) fn all_ids(&self) -> Result<HashSet<String>> {
        let mut statement = self.0.prepare("SELECT id FROM runs")?;
        statement.query_map([], |row| row.get(0))?.collect()
    }

    pub(super) fn find(&self, id: &str) -> Result<Option<(i64, Summary)>> {
        let sql = "SELECT place, summary FROM runs WHERE id = ?";
        self.0
            .prepare_cached(sql)?
            .query_row([id], placed_row)
            .optional()
    }

    /// Replaces a row as [`Self::find`] gave it.
    pub(super) fn replace(&self, old: Option<(i64, Summary)>, new: Option<Summary>) -> Result<()> {
        let Some((place, old)) = old else {
            return new.map_or(Ok(()), |new| self.insert(&new));
        };
        if new.as_ref() == Some(&old) {
            return Ok(());
        }
        let sql = "DELETE FROM terms WHERE term = ? AND state = ? AND place = ?";
        self.for_each_term(sql, place, &old)?;
        self.0
            .prepare_cached("DELETE FROM runs WHERE place = ?")?
            .execute([place])?;
        match new {
            Some(new) if new.started_unix_nanos == old.started_unix_nanos => self.put(place, &new),
            Some(new) => self.insert(&new),
            None => Ok(()),
        }
    }

    pub(super) fn insert(&self, run: &Summary) -> Result<()> {
        let first = first_place(run.started_unix_nanos);
        // The first free place from the run's start on.
        let sql = "SELECT place FROM runs WHERE place BETWEEN ? AND ? ORDER BY place";
        let mut statement = self.0.prepare_cached(sql)?;
        let mut place = first;
        let range = [first, first + PLACES_PER_START];
        for taken in statement.query_map(range, |row| row.get::<_, i64>(0))? {
            if place != taken? {
                break;
            }
            place += 1;
        }
        self.put(place, run)
    }

    fn put(&self, place: i64, run: &Summary) -> Result<()> {
        let sql = "INSERT INTO runs (place, id, summary) VALUES (?, ?, ?)";
        self.0
            .prepare_cached(sql)?
            .execute(params![place, run.id, run.to_json()])?;
        let sql = "INSERT OR IGNORE INTO terms (term, state, place) VALUES (?, ?, ?)";
        self.for_each_term(sql, place, run)
    }

    fn for_each_term(&self, sql: &str, place: i64, run: &Summary) -> Result<()> {
        let mut statement = self.0.prepare_cached(sql)?;
        for term in terms_of_run(run) {
            statement.execute(params![term, state_code(run.state), place])?;
        }
        Ok(())
    }
}
