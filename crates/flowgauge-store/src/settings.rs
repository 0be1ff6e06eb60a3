//! What a user has chosen for a workflow, kept by the workflow's name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use flowgauge_status::{Status, report};
use serde::Serialize;
use serde_json::{Map, Value};

use crate::error::{Context, Error, Result};
use crate::file::is_valid_id;
use crate::{REPORT_LIMIT, Resolved, Store, disk};

/// The value of [`WorkflowSettings::baseline`] that stands for the workflow's uploaded report.
pub const UPLOADED_BASELINE: &str = "upload";

const FILE_LIMIT: u64 = 4 << 20;
const SETTINGS_FILE: &str = "settings.json";
const VIEWS: [&str; 3] = ["runtime", "throughput", "imbalance"];
const LAYERS: [&str; 5] = ["status", "heat", "flow", "workers", "suggestions"];
const MOST_DISMISSED: usize = 1000;
const LONGEST_DISMISSED: usize = 2000;

/// How a workflow is shown. All of its runs share these.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct WorkflowSettings {
    /// What the heat map shows: `runtime`, `throughput` or `imbalance`.
    pub view: String,
    /// The heat from which an operator is shown as hot, from 0 to 1.
    pub hot_threshold: f64,
    /// The layers that are on: of `status`, `heat`, `flow`, `workers` and `suggestions`.
    pub layers: Vec<String>,
    /// Whether every link is labelled, and not only those under pressure.
    pub all_labels: bool,
    /// What to compare with: a run's id, or [`UPLOADED_BASELINE`].
    pub baseline: Option<String>,
    /// The ids of the suggestions that were dismissed.
    pub dismissed: Vec<String>,
}

impl Default for WorkflowSettings {
    fn default() -> Self {
        Self {
            view: VIEWS[0].to_owned(),
            hot_threshold: flowgauge_status::Settings::default().hot_threshold,
            layers: LAYERS.map(str::to_owned).into(),
            all_labels: false,
            baseline: None,
            dismissed: Vec::new(),
        }
    }
}

impl WorkflowSettings {
    /// These settings with some values replaced. One wrong key or value refuses them all.
    pub fn changed(&self, changes: &Map<String, Value>) -> Result<Self> {
        let mut settings = self.clone();
        for (key, value) in changes {
            let refusal = match settings.set(key, value) {
                Ok(true) => continue,
                Ok(false) => format!(
                    "`{}` is not a setting: use view, hotThreshold, layers, allLabels, baseline or \
                     dismissed",
                    report::shorten(key, 80)
                ),
                Err(rule) => format!("`{key}` must be {rule}"),
            };
            return Err(Error::Invalid(refusal));
        }
        Ok(settings)
    }

    /// Returns whether the key is known, or what its value would have to be.
    fn set(&mut self, key: &str, value: &Value) -> Result<bool, &'static str> {
        let texts = |most: usize, allowed: fn(&str) -> bool| -> Option<Vec<String>> {
            let items = value.as_array().filter(|items| items.len() <= most)?;
            let text = |item: &Value| item.as_str().filter(|text| allowed(text)).map(Into::into);
            items.iter().map(text).collect()
        };
        match key {
            "view" => {
                let view = value.as_str().filter(|view| VIEWS.contains(view));
                self.view = view.ok_or("runtime, throughput or imbalance")?.to_owned();
            }
            "hotThreshold" => {
                let threshold = value.as_f64().filter(|heat| (0.0..=1.0).contains(heat));
                self.hot_threshold = threshold.ok_or("a number from 0 to 1")?;
            }
            "layers" => {
                self.layers = texts(LAYERS.len(), |layer| LAYERS.contains(&layer))
                    .ok_or("a list of status, heat, flow, workers and suggestions")?;
            }
            "allLabels" => self.all_labels = value.as_bool().ok_or("true or false")?,
            "baseline" if value.is_null() => self.baseline = None,
            "baseline" => {
                let id = value.as_str().filter(|id| is_valid_id(id));
                self.baseline = Some(id.ok_or("a run's id, \"upload\" or null")?.to_owned());
            }
            "dismissed" => {
                self.dismissed = texts(MOST_DISMISSED, |id| id.len() <= LONGEST_DISMISSED)
                    .ok_or("a list of up to 1,000 texts of up to 2,000 bytes")?;
            }
            _ => return Ok(false),
        }
        Ok(true)
    }
}

/// A settings file as it was read.
#[derive(Default)]
struct Stored {
    /// Holds the keys of later releases too, which a change keeps.
    values: Map<String, Value>,
    settings: WorkflowSettings,
    warnings: Vec<String>,
}

impl Stored {
    fn read(path: &Path) -> Self {
        let mut stored = Self::default();
        let values = disk::read(path, FILE_LIMIT).and_then(|bytes| {
            let Some(bytes) = bytes else {
                return Ok(Map::new());
            };
            let text = report::decode_text(&bytes).map_err(|cause| cause.to_string());
            text.and_then(|text| serde_json::from_str(&text).map_err(|cause| cause.to_string()))
                .map_err(|cause| Error::Invalid(format!("{} is damaged: {cause}", path.display())))
        });
        match values {
            Ok(values) => stored.values = values,
            Err(error) => (stored.warnings).push(format!("{error}. The defaults are used")),
        }
        stored.values.retain(|key, value| {
            let Err(rule) = stored.settings.set(key, value) else {
                return true;
            };
            let path = path.display();
            let warning = format!("`{key}` in {path} is not {rule}. Its default is used");
            stored.warnings.push(warning);
            false
        });
        stored
    }
}

impl Store {
    /// A workflow's settings, and a warning for each damaged value that fell back to its default.
    pub fn settings(&self, workflow: &str) -> (WorkflowSettings, Vec<String>) {
        let stored = Stored::read(&self.workflow_folder(workflow).join(SETTINGS_FILE));
        (stored.settings, stored.warnings)
    }

    /// Replaces some of a workflow's settings. If they are equal to the old, nothing is written.
    pub fn change_settings(&self, workflow: &str, changes: &Map<String, Value>) -> Result<()> {
        let folder = self.workflow_folder(workflow);
        let path = folder.join(SETTINGS_FILE);
        let before = Stored::read(&path);
        if before.settings.changed(changes)? == before.settings && before.warnings.is_empty() {
            return Ok(());
        }
        let lock_path = folder.join("lock");
        let lock = disk::lock_file(&lock_path)?;
        lock.lock().context("lock", &lock_path)?;
        // Another process may have changed other keys since the first reading.
        let mut values = Stored::read(&path).values;
        values.extend(changes.clone());
        disk::replace(&path, format!("{:#}\n", Value::Object(values)).as_bytes())
    }

    /// Keeps a report for the workflow, in place of the one before, and makes it the baseline.
    pub fn upload_baseline(&self, workflow: &str, baseline: &Status) -> Result<()> {
        let path = self.baseline_path(workflow);
        let json = report::Format::Json.render(baseline).into_bytes();
        if disk::read(&path, REPORT_LIMIT).ok().flatten().as_ref() != Some(&json) {
            disk::replace(&path, &json)?;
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

    /// The runs that some workflow is compared with.
    pub(crate) fn baseline_runs(&self) -> Result<HashSet<String>> {
        let workflows = disk::entries(&self.folder().join("workflows"))?;
        let stored = workflows.map(|(_, entry)| Stored::read(&entry.path().join(SETTINGS_FILE)));
        Ok(stored
            .filter_map(|stored| stored.settings.baseline)
            .collect())
    }

    fn baseline_path(&self, workflow: &str) -> PathBuf {
        self.workflow_folder(workflow).join("baseline.json")
    }

    /// A name is free text, so only its harmless characters are used, beside a hash of all of it.
    fn workflow_folder(&self, workflow: &str) -> PathBuf {
        let name = report::file_stem(workflow);
        let hash = disk::stable_hash([workflow]);
        (self.folder().join("workflows")).join(format!("{name}-{hash:016x}"))
    }
}
