//! The part of the store that a caller may see: none unless it is the server's owner, and inside an
//! engine only the runs of that engine's workflows. Everything here may wait for the disk.

use axum::http::StatusCode;
use flowgauge_store::{Error, Page, Query, Store};

use crate::App;
use crate::refusal::{Refusal, excerpt};

impl App {
    /// The store, if there is one and the caller may read it.
    pub(crate) fn store(&self) -> Option<&Store> {
        self.stored.store.get().filter(|_| self.caller.is_owner())
    }

    pub(crate) fn has_store(&self) -> bool {
        self.stored.store.get().is_some()
    }

    /// The store, or why the caller has none.
    pub(crate) fn require_store(&self) -> Result<&Store, Refusal> {
        let store = self.stored.require()?;
        self.caller.require_owner().map(|()| store)
    }

    /// The store, if it has a run with exactly this id that the caller may see.
    pub(crate) fn store_with(&self, id: &str) -> Result<&Store, Refusal> {
        let store = self.require_store()?;
        match self.stored.workflows() {
            None => drop(store.file(id)?),
            Some(own)
                if store
                    .workflow_of(id)
                    .is_some_and(|name| own.contains(&name)) => {}
            Some(_) => return Err(not_served(id)),
        }
        Ok(store)
    }

    /// The id of the stored run that `text` names: an id, the start of one, or `latest`.
    pub(crate) fn find_stored(&self, text: &str) -> Result<String, Refusal> {
        let store = self.require_store()?;
        if self.stored.stands_alone() {
            return Ok(store.find(text)?);
        }
        let id = if text == "latest" {
            let mut query = Query::default();
            query.set("limit", "1")?;
            self.list_stored(query)?.runs.pop().map(|newest| newest.id)
        } else {
            match store.find(text) {
                Ok(id) => Some(id),
                Err(Error::NoSuchRun { .. }) => None,
                // The store's own message would name runs of other workflows.
                Err(Error::Ambiguous { .. }) => {
                    let message = format!(
                        "several runs begin with {}: give more of the id",
                        excerpt(text)
                    );
                    return Err(Refusal::bad_request(message));
                }
                Err(error) => return Err(error.into()),
            }
        };
        id.filter(|id| self.store_with(id).is_ok())
            .ok_or_else(|| not_served(text))
    }

    /// The id of the newest stored run of one workflow.
    pub(crate) fn latest_stored_of(&self, workflow: &str) -> Result<String, Refusal> {
        let store = self.require_store()?;
        match self.stored.workflows() {
            Some(own) if !own.contains(workflow) => Err(not_served("latest")),
            _ => Ok(store.latest_of(workflow)?),
        }
    }

    pub(crate) fn list_stored(&self, mut query: Query) -> Result<Page, Refusal> {
        let store = self.require_store()?;
        let Some(own) = self.stored.workflows() else {
            return Ok(store.list(&query)?);
        };
        let mut page = store.list(query.among(own))?;
        // A run file that cannot be read may be of any workflow.
        page.warnings.retain(|warning| !warning.contains(".fgrun"));
        Ok(page)
    }
}

/// The same for a run that is missing and for one of another workflow.
fn not_served(text: &str) -> Refusal {
    let message = format!(
        "no run {} of this engine's workflows is stored: `flowgauge serve` shows every workflow",
        excerpt(text)
    );
    Refusal::new(StatusCode::NOT_FOUND, message)
}
