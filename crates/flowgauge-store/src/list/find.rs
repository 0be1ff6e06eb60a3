//! From what a user calls a stored run to its id.

use super::Query;
use crate::error::{Error, Result};
use crate::{Store, file, inbox};

impl Store {
    /// The id of the run that `text` names: an id or an alias, the start of just one, or `latest`.
    pub fn find(&self, text: &str) -> Result<String> {
        if self.contains(text) {
            return Ok(text.to_owned());
        }
        // The index may name a file that was removed by hand. It is told so, and asked again.
        for _ in 0..100 {
            let ids = self.candidates(text)?;
            if let Some(gone) = ids.iter().find(|id| !self.contains(id)) {
                inbox::announce(self, gone, None)?;
                continue;
            }
            let mut ids = ids.into_iter();
            match (ids.next(), ids.next()) {
                (Some(id), None) => return Ok(id),
                (Some(first), Some(second)) => {
                    let prefix = text.to_owned();
                    return Err(Error::Ambiguous {
                        prefix,
                        first,
                        second,
                    });
                }
                _ if text == "latest" => {
                    let store = self.folder().to_owned();
                    return Err(Error::NoRuns { store });
                }
                _ => break,
            }
        }
        Err(self.no_such_run(text))
    }

    /// The id of the newest run of one workflow.
    pub fn latest_of(&self, workflow: &str) -> Result<String> {
        let page = self.list(Query::default().set("name", workflow)?)?;
        let mut ids = page.runs.into_iter().map(|run| run.id);
        ids.find(|id| self.contains(id))
            .ok_or_else(|| self.no_such_run(&format!("latest of {workflow}")))
    }

    /// The ids that `text` may stand for. Two are enough to know that it is ambiguous.
    fn candidates(&self, text: &str) -> Result<Vec<String>> {
        if text == "latest" {
            let newest = self.list(Query::default().set("limit", "1")?)?;
            return Ok(newest.runs.into_iter().map(|run| run.id).collect());
        }
        if !file::is_valid_id(text) {
            return Ok(Vec::new());
        }
        #[cfg(feature = "index")]
        if let Some(ids) =
            super::index::read(self, &mut Default::default(), |tables| tables.ids(text))
            && !ids.is_empty()
        {
            return Ok(ids);
        }
        // A damaged file has no row, and must still be found to be explained or deleted.
        let ids = self.run_files()?.map(|(id, _)| id);
        let ids: Vec<_> = ids.filter(|id| id.starts_with(text)).take(2).collect();
        match ids.is_empty() {
            true => self.aliased(text),
            false => Ok(ids),
        }
    }
}
