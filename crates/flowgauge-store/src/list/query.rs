//! Which runs to list, as the command line and a URL both spell it.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use flowgauge_status::{State, words};

use crate::Summary;
use crate::error::{Error, Result};

const LARGEST_PAGE: usize = 1000;

const STATES: [State; 6] = [
    State::Running,
    State::Paused,
    State::Completed,
    State::Failed,
    State::Killed,
    State::Interrupted,
];

/// A filter on runs, and which page of them. The default is the newest 100.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    pub(super) name: Option<String>,
    /// Part of a name, or the start of an id, in lower case.
    search: Option<String>,
    workflows: Option<Arc<HashSet<String>>>,
    pub(super) labels: BTreeMap<String, String>,
    pub(super) state: Option<State>,
    pub(super) only_pinned: bool,
    since: Option<u64>,
    until: Option<u64>,
    /// The place of the last run of the page before.
    cursor: Option<i64>,
    pub(super) limit: usize,
}

impl Default for Query {
    fn default() -> Self {
        Self {
            name: None,
            search: None,
            workflows: None,
            labels: BTreeMap::new(),
            state: None,
            only_pinned: false,
            since: None,
            until: None,
            cursor: None,
            limit: 100,
        }
    }
}

impl Query {
    /// Sets `name`, `search`, `label` (as `key=value`, more than once if need be), `state`, `pinned`, `since`,
    /// `until`, `limit` or `cursor`.
    pub fn set(&mut self, key: &str, text: &str) -> Result<&mut Self> {
        let wrong = |rule: &str| {
            Error::Invalid(format!(
                "{key} `{}` is not {rule}",
                words::shorten(text, 80)
            ))
        };
        let moment = || {
            parse_moment(text.trim(), SystemTime::now()).ok_or_else(|| {
                wrong("a time: write 2026-01-31, 2026-01-31T14:00:00Z, or an age such as 7d")
            })
        };
        match key {
            "name" => self.name = Some(text.to_owned()),
            "search" => self.search = Some(text.trim().to_lowercase()),
            "label" => {
                let (label, value) = text.split_once('=').ok_or_else(|| wrong("KEY=VALUE"))?;
                let earlier = self.labels.insert(label.to_owned(), value.to_owned());
                if earlier.is_some_and(|earlier| earlier != value) {
                    return Err(wrong("the only value asked for, and a run has one per key"));
                }
            }
            "state" => {
                let named = |state: &State| state.as_str().eq_ignore_ascii_case(text.trim());
                self.state = Some(STATES.into_iter().find(named).ok_or_else(|| {
                    wrong("one of running, paused, completed, failed, killed and interrupted")
                })?);
            }
            "pinned" => self.only_pinned = text.parse().map_err(|_| wrong("true or false"))?,
            "since" => self.since = Some(moment()?),
            "until" => self.until = Some(moment()?),
            "limit" => {
                self.limit = (text.trim().parse().ok())
                    .filter(|limit| (1..=LARGEST_PAGE).contains(limit))
                    .ok_or_else(|| wrong("a whole number from 1 to 1000"))?;
            }
            "cursor" => {
                let place = i64::from_str_radix(text, 16)
                    .ok()
                    .filter(|place| *place >= 0);
                self.cursor = Some(place.ok_or_else(|| wrong("the `next` of an earlier page"))?);
            }
            _ => {
                let keys = "name, search, label, state, pinned, since, until, limit or cursor";
                let key = words::shorten(key, 80);
                return Err(Error::Invalid(format!(
                    "`{key}` is not a filter: use {keys}"
                )));
            }
        }
        Ok(self)
    }

    /// Leaves out the runs of all but these workflows, whatever else is asked for.
    pub fn among(&mut self, workflows: Arc<HashSet<String>>) -> &mut Self {
        if self.name.is_none() && workflows.len() == 1 {
            // The index finds a name without reading the rows of other workflows.
            self.name = workflows.iter().next().cloned();
        }
        self.workflows = Some(workflows);
        self
    }

    pub(super) fn matches(&self, run: &Summary) -> bool {
        self.name.as_ref().is_none_or(|name| *name == run.name)
            && self.search.as_ref().is_none_or(|text| {
                run.name.to_lowercase().contains(text) || run.id.to_lowercase().starts_with(text)
            })
            && (self.workflows.as_ref()).is_none_or(|names| names.contains(&run.name))
            && self.state.is_none_or(|state| state == run.state)
            && (run.pinned || !self.only_pinned)
            && self
                .since
                .is_none_or(|since| run.started_unix_nanos >= since)
            && self
                .until
                .is_none_or(|until| run.started_unix_nanos < until)
            && (self.labels.iter()).all(|(key, value)| run.labels.get(key) == Some(value))
    }

    /// The places between which the page's runs lie.
    pub(super) fn places(&self) -> RangeInclusive<i64> {
        let beyond = |until: u64| super::first_place(until).saturating_add(super::PLACES_PER_START);
        let end = self.until.map_or(i64::MAX, beyond);
        self.since.map_or(0, super::first_place)..=end.min(self.cursor.unwrap_or(i64::MAX)) - 1
    }
}

pub(super) fn cursor(place: i64) -> String {
    format!("{place:016x}")
}

/// Reads a date, a date and time with or without an offset from UTC, or an age. Returns nanoseconds
/// since 1970.
fn parse_moment(text: &str, now: SystemTime) -> Option<u64> {
    let moment = match humantime::parse_duration(text.trim_end_matches("ago").trim()) {
        Ok(age) => now.checked_sub(age).unwrap_or(UNIX_EPOCH),
        Err(_) => parse_date(text)?,
    };
    let nanos = moment
        .duration_since(UNIX_EPOCH)
        .unwrap_or_default()
        .as_nanos();
    Some(u64::try_from(nanos).unwrap_or(u64::MAX))
}

fn parse_date(text: &str) -> Option<SystemTime> {
    let (date, rest) = text.split_at_checked("2026-01-31".len())?;
    let rest = match rest {
        "" => "00:00",
        _ => rest.strip_prefix(['T', ' '])?.trim_end_matches('Z'),
    };
    let (time, offset) = rest.split_at(rest.find(['+', '-']).unwrap_or(rest.len()));
    let seconds = if time.len() == "14:00".len() {
        ":00"
    } else {
        ""
    };
    let local = humantime::parse_rfc3339(&format!("{date}T{time}{seconds}Z")).ok()?;
    let Some((sign, offset)) = offset.split_at_checked(1) else {
        return Some(local);
    };
    let (hours, minutes) = offset.split_once(':')?;
    let minutes =
        u64::from(hours.parse::<u8>().ok()?) * 60 + u64::from(minutes.parse::<u8>().ok()?);
    match sign {
        "+" => local.checked_sub(Duration::from_secs(minutes * 60)),
        _ => local.checked_add(Duration::from_secs(minutes * 60)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_as_people_write_them() {
        const MIDNIGHT: u64 = 1_769_817_600;
        let now = UNIX_EPOCH + Duration::from_secs(MIDNIGHT + 7 * 86_400);
        for text in [
            "2026-01-31",
            "2026-01-31 00:00",
            "2026-01-31T00:00:00Z",
            "2026-01-31T00:00:00.000Z",
            "2026-01-31T05:30:00+05:30",
            "2026-01-30T16:00-08:00",
            "7d",
            "1 week ago",
        ] {
            assert_eq!(
                parse_moment(text, now),
                Some(MIDNIGHT * 1_000_000_000),
                "{text}"
            );
        }
        for text in [
            "",
            "7",
            "01/02/2026",
            "2026-13-01",
            "2026-01-31T",
            "2026-01-3é",
            "soon",
        ] {
            assert_eq!(parse_moment(text, now), None, "{text}");
        }
    }
}
