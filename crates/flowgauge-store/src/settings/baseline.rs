//! The JSON report that a user uploaded as a workflow's baseline.

use std::path::PathBuf;

use flowgauge_report::report;
use flowgauge_status::Status;

use super::UPLOADED_BASELINE;
use crate::error::{Error, Result};
use crate::resolve::REPORT_LIMIT;
use crate::{Resolved, Store, disk};

impl Store {
    /// Keeps a report for the workflow, in place of the one before, and makes it the baseline.
    pub fn upload_baseline(&self, workflow: &str, baseline: &Status) -> Result<()> {
        let path = self.baseline_path(workflow);
        let json = report::Format::Json.render(baseline).into_bytes();
        if json.len() as u64 > REPORT_LIMIT {
            let (what, limit) = ("the baseline's report".to_owned(), REPORT_LIMIT);
            return Err(Error::TooLarge { what, limit });
        }
        if disk::read(&path, REPORT_LIMIT).ok().flatten().as_ref() != Some(&json) {
            disk::replace(self.folder(), &path, &json)?;
        }
        let choice = [("baseline".to_owned(), UPLOADED_BASELINE.into())];
        self.change_settings(workflow, &choice.into_iter().collect())
    }

    /// The report that was last uploaded for the workflow.
    pub fn uploaded_baseline(&self, workflow: &str) -> Result<Option<Status>> {
        let path = self.baseline_path(workflow);
        let read = |bytes| Resolved::from_bytes(&path.display().to_string(), bytes);
        let resolved = disk::read(&path, REPORT_LIMIT)?.map(read).transpose()?;
        Ok(resolved.map(|resolved| resolved.report))
    }

    fn baseline_path(&self, workflow: &str) -> PathBuf {
        self.workflow_folder(workflow).join("baseline.json")
    }
}
