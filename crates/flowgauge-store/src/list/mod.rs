//! The list of runs, newest first: from the index, or without one from the folder.
//!
//! Runs are sorted by a unique key, the index's column `place`: the run's start in nanoseconds,
//! raised a little if another run has that key. A cursor is such a key, so runs that come and go do
//! not shift later pages.

mod find;
#[cfg(feature = "index")]
mod index;
mod query;
mod row;
mod scan;
#[cfg(feature = "index")]
mod tables;

use std::path::PathBuf;

use serde::Serialize;

pub use query::Query;

use crate::error::Result;
use crate::{Store, Summary};

/// How far a place may be raised: by this many runs that began in the same nanosecond.
const PLACES_PER_START: i64 = 1_000_000;

const MOST_WARNINGS: usize = 20;

fn first_place(started_unix_nanos: u64) -> i64 {
    started_unix_nanos.min(i64::MAX as u64 - (1 << 40)) as i64
}

/// One page of runs, newest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Page {
    /// The runs.
    pub runs: Vec<Summary>,
    /// The cursor of the next page, if there is one.
    pub next: Option<String>,
    /// What was wrong with the store, such as a file that cannot be listed. At most 20.
    pub warnings: Vec<String>,
}

impl Page {
    /// The page that a query picks from runs in any order.
    pub fn of(mut runs: Vec<Summary>, query: &Query) -> Self {
        runs.sort_by(|a, b| (a.started_unix_nanos, &a.id).cmp(&(b.started_unix_nanos, &b.id)));
        let mut place = -1;
        let placed = runs.into_iter().map(|run| {
            place = first_place(run.started_unix_nanos).max(place + 1);
            (place, run)
        });
        let places = query.places();
        let within: Vec<_> = placed.filter(|(place, _)| places.contains(place)).collect();
        let Ok(page) =
            Self::fill::<std::convert::Infallible>(within.into_iter().rev().map(Ok), query);
        page
    }

    /// Takes the page from candidates that come newest first, and reads no further than it must.
    fn fill<E>(
        candidates: impl Iterator<Item = Result<(i64, Summary), E>>,
        query: &Query,
    ) -> Result<Self, E> {
        let mut page = Self::default();
        let mut last_place = 0;
        for candidate in candidates {
            let (place, run) = candidate?;
            if !query.matches(&run) {
                continue;
            }
            if page.runs.len() == query.limit {
                page.next = Some(query::cursor(last_place));
                break;
            }
            page.runs.push(run);
            last_place = place;
        }
        Ok(page)
    }
}

/// What a listing found wrong and worked around.
#[derive(Default)]
struct Warnings(Vec<String>);

impl Warnings {
    fn add(&mut self, warning: impl ToString) {
        let warning = warning.to_string();
        if self.0.len() < MOST_WARNINGS && !self.0.contains(&warning) {
            self.0.push(warning);
        }
    }

    /// A run's row. One file that cannot be read must not hide the others.
    fn row(&mut self, row: Result<Option<Summary>>) -> Option<Summary> {
        row.unwrap_or_else(|error| {
            self.add(error);
            None
        })
    }
}

/// Held while the index is in use. It is made before the index, and never removed.
fn index_lock_path(store: &Store) -> PathBuf {
    store.folder().join("index.lock")
}

/// Whether the store may have an index, which has to be told of runs that are removed.
pub(crate) fn may_have_index(store: &Store) -> bool {
    index_lock_path(store).exists()
}

impl Store {
    /// One page of runs. With the `index` feature this is one query, and opens no run file unless
    /// a writer has died. Without it, the folder is read.
    pub fn list(&self, query: &Query) -> Result<Page> {
        let mut warnings = Warnings::default();
        #[cfg(feature = "index")]
        let indexed = index::read(self, &mut warnings, |tables| tables.page(query));
        #[cfg(not(feature = "index"))]
        let indexed = None;
        let mut page = match indexed {
            Some(page) => page,
            None => Page::of(scan::rows(self, &mut warnings)?, query),
        };
        page.warnings = warnings.0;
        Ok(page)
    }
}
