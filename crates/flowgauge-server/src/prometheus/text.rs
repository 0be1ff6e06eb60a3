//! Prometheus's text format, version 0.0.4, written straight into one string.

use std::fmt::Write;

use crate::meters::Histogram;

/// Label pairs, escaped once and then used for many series.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Labels(String);

impl Labels {
    /// These labels and one more. `value` may be any text.
    pub(super) fn and(&self, name: &'static str, value: &str) -> Self {
        let mut text = self.0.clone();
        if !text.is_empty() {
            text.push(',');
        }
        text.push_str(name);
        text.push_str("=\"");
        for character in value.chars() {
            match character {
                '\\' => text.push_str(r"\\"),
                '"' => text.push_str("\\\""),
                '\n' => text.push_str(r"\n"),
                // The format has no escape for these, and they must not reach a terminal. Replacing
                // them all by one mark would merge series, so each is spelled out.
                _ if character.is_control() => {
                    text.push('\\');
                    text.extend(character.escape_unicode());
                }
                _ => text.push(character),
            }
        }
        text.push('"');
        Self(text)
    }
}

#[derive(Default)]
pub(crate) struct Text(String);

impl Text {
    /// Begins a family. Its heading is written with its first series, so an empty one leaves none.
    pub(super) fn family(
        &mut self,
        name: &'static str,
        kind: &'static str,
        help: &'static str,
    ) -> Family<'_> {
        Family {
            text: &mut self.0,
            name,
            heading: Some((kind, help)),
        }
    }

    pub(super) fn finish(self) -> String {
        self.0
    }
}

pub(super) struct Family<'a> {
    text: &'a mut String,
    name: &'static str,
    heading: Option<(&'static str, &'static str)>,
}

impl Family<'_> {
    /// Writes one series, unless its value is unknown.
    pub(super) fn series(&mut self, labels: &Labels, value: impl Into<Option<f64>>) {
        if let Some(value) = value.into().filter(|value| value.is_finite()) {
            self.line("", labels, value);
        }
    }

    /// Writes a histogram, unless nothing was observed.
    pub(super) fn histogram(&mut self, labels: &Labels, histogram: &Histogram) {
        let buckets: Vec<_> = histogram.cumulative().collect();
        let Some(&(_, count @ 1..)) = buckets.last() else {
            return;
        };
        for (bound, up_to_bound) in buckets {
            let bound = if bound.is_finite() {
                bound.to_string()
            } else {
                "+Inf".to_owned()
            };
            self.line("_bucket", &labels.and("le", &bound), up_to_bound as f64);
        }
        self.line("_sum", labels, histogram.sum().as_secs_f64());
        self.line("_count", labels, count as f64);
    }

    fn line(&mut self, suffix: &str, Labels(labels): &Labels, value: f64) {
        let name = self.name;
        // Writing to a string cannot fail.
        if let Some((kind, help)) = self.heading.take() {
            let _ = writeln!(self.text, "# HELP {name} {help}\n# TYPE {name} {kind}");
        }
        let _ = if labels.is_empty() {
            writeln!(self.text, "{name}{suffix} {value}")
        } else {
            writeln!(self.text, "{name}{suffix}{{{labels}}} {value}")
        };
    }
}
