//! What a user has chosen for a workflow, kept by the workflow's name.

#[cfg(feature = "reports")]
mod baseline;
mod files;

use flowgauge_status::words;
use serde::Serialize;
use serde_json::{Map, Value};

use crate::error::{Error, Result};
use crate::file::is_valid_id;

/// The value of [`WorkflowSettings::baseline`] that stands for the workflow's uploaded report.
pub const UPLOADED_BASELINE: &str = "upload";

const VIEWS: [&str; 3] = ["runtime", "throughput", "imbalance"];
const LAYERS: [&str; 6] = [
    "status",
    "heat",
    "flow",
    "workers",
    "suggestions",
    "latency",
];
/// How many of them are on at first. Latency would take the links' labels from flow control.
const DEFAULT_LAYERS: usize = 5;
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
            layers: LAYERS.map(str::to_owned)[..DEFAULT_LAYERS].into(),
            all_labels: false,
            baseline: None,
            dismissed: Vec::new(),
        }
    }
}

impl WorkflowSettings {
    /// These settings with some values replaced. A list may instead be edited, with `{"add": […]}` or
    /// `{"remove": […]}`, which keeps what another client has changed in it. One wrong key or value refuses them all.
    pub fn changed(&self, changes: &Map<String, Value>) -> Result<Self> {
        let mut settings = self.clone();
        for (key, value) in changes {
            let edited = match key.as_str() {
                "layers" => edited(&settings.layers, value),
                "dismissed" => edited(&settings.dismissed, value),
                _ => None,
            };
            let refusal = match settings.set(key, edited.as_ref().unwrap_or(value)) {
                Ok(true) => continue,
                Ok(false) => format!(
                    "`{}` is not a setting: use view, hotThreshold, layers, allLabels, baseline or \
                     dismissed",
                    words::shorten(key, 80)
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
                    .ok_or("a list of status, heat, flow, workers, suggestions and latency")?;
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

/// The list after `edit`, if that is `{"add": […]}` or `{"remove": […]}`.
fn edited(list: &[String], edit: &Value) -> Option<Value> {
    let (action, items) = (edit.as_object().filter(|edit| edit.len() == 1)?.iter()).next()?;
    let items = items
        .as_array()
        .filter(|items| items.len() <= MOST_DISMISSED)?;
    let others = list
        .iter()
        .filter(|kept| !items.iter().any(|item| item == *kept));
    let others = others.map(|kept| Value::from(kept.as_str()));
    match action.as_str() {
        "add" => Some(others.chain(items.iter().cloned()).collect()),
        "remove" => Some(others.collect()),
        _ => None,
    }
}
