//! Where runs are found: in the store, in files, and on one server.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, anyhow, bail};
use flowgauge_status::Status;
use flowgauge_store::{Error, Replay, Resolved, Store};

use crate::options;
use crate::watch::{Address, Visit, visit};

/// The server is named by whoever starts the command. A tool's arguments cannot name another, so the
/// token goes nowhere else.
pub(crate) struct Sources {
    /// `None` if only stored runs are read.
    url: Option<String>,
    token: options::Token,
    store: options::Store,
}

pub(super) struct Found {
    /// Over the whole run so far. For a live run that only a server has, over its recent window.
    pub(super) report: Status,
    replay: Option<Replay>,
}

impl From<Resolved> for Found {
    fn from(resolved: Resolved) -> Self {
        Self {
            report: resolved.report,
            replay: resolved.replay,
        }
    }
}

impl From<Status> for Found {
    fn from(report: Status) -> Self {
        Self {
            report,
            replay: None,
        }
    }
}

impl Found {
    /// The status so many `seconds` into the run. By default that of now, or of all of a run that has ended.
    pub(super) fn at(self, seconds: Option<f64>) -> anyhow::Result<Status> {
        let moment = seconds.map(Duration::try_from_secs_f64).transpose();
        let moment = moment.context("`at` must be a number of seconds since the run began")?;
        match (self.replay, moment) {
            (Some(mut replay), _) if moment.is_some() || replay.is_live() => {
                Ok(replay.at(moment.unwrap_or(Duration::MAX))?.status().clone())
            }
            (None, Some(_)) => bail!("`at` needs a stored run or a run file"),
            _ => Ok(self.report),
        }
    }
}

impl Sources {
    pub(crate) fn new(
        url: String,
        token: options::Token,
        store: options::Store,
    ) -> anyhow::Result<Self> {
        let url = (!url.trim().eq_ignore_ascii_case("off")).then_some(url);
        if let Some(url) = &url {
            Address::parse(url, None, None)?;
        }
        Ok(Self { url, token, store })
    }

    pub(super) fn store(&self) -> flowgauge_store::Result<Store> {
        self.store.locate()
    }

    /// Asks the server for its runs, and for the status of `run` or else of its newest.
    pub(super) fn server(&self, run: Option<&str>) -> anyhow::Result<Visit> {
        let url = self
            .url
            .as_deref()
            .context("no server is asked, since its address is `off`")?;
        visit(&Address::parse(url, run, self.token.secret.as_deref())?)
    }

    /// The run that `text` names: an id or its start, a file, or by default the run that began last.
    pub(super) fn find(&self, text: Option<&str>) -> anyhow::Result<Found> {
        let Some(text) = named(text) else {
            return self.latest();
        };
        let path = Path::new(text);
        // Standard input carries the protocol, and a pipe or a device might never end.
        if text == "-" || path.exists() && !path.is_file() && !path.is_dir() {
            bail!("{text} is not a regular file");
        }
        match Resolved::find(path, || self.store()) {
            Err(missing @ Error::NoSuchRun { .. }) => match self.server(Some(text)) {
                Ok(Visit {
                    status: Some(status),
                    ..
                }) => Ok(status.into()),
                Ok(_) => Err(missing.into()),
                Err(cause) => Err(anyhow!("{missing}; and {cause}")),
            },
            found => Ok(found?.into()),
        }
    }

    /// The run to compare with `other`. By default that is the latest of the same workflow.
    pub(super) fn find_beside(&self, text: Option<&str>, other: &Status) -> anyhow::Result<Status> {
        if named(text).is_some() {
            return Ok(self.find(text)?.report);
        }
        match self.latest() {
            Ok(found) if found.report.run.name == other.run.name => Ok(found.report),
            _ => {
                let store = self.store()?;
                Ok(store.open(&store.latest_of(&other.run.name)?)?.report()?)
            }
        }
    }

    fn latest(&self) -> anyhow::Result<Found> {
        let stored = Resolved::find(Path::new("latest"), || self.store());
        let served = self
            .server(None)
            .and_then(|visit| visit.status.context("the server has no run yet"));
        let began = |status: &Status| status.run.started_unix_seconds;
        match (stored, served) {
            (Ok(stored), Ok(served)) if began(&served) > began(&stored.report) => Ok(served.into()),
            (Ok(stored), _) => Ok(stored.into()),
            (Err(_), Ok(served)) => Ok(served.into()),
            (Err(stored), Err(served)) => Err(anyhow!("{stored}; and {served}")),
        }
    }
}

/// The name of a run, unless it means the latest.
fn named(text: Option<&str>) -> Option<&str> {
    text.map(str::trim)
        .filter(|text| !["", "latest"].contains(text))
}
