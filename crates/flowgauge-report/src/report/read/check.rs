//! What a report cannot say, however it was edited.

use std::collections::HashSet;
use std::io;
use std::ops::RangeInclusive;

use flowgauge_status::Status;
use flowgauge_status::words::shorten;
use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

/// No measured figure lies outside this but 0, and no ratio of two that lie inside overflows.
const MAGNITUDES: RangeInclusive<f64> = 1e-40..=1e40;

pub(super) fn check(status: &Status) -> Result<(), String> {
    let run = (
        &status.run,
        &status.cpu,
        &status.machines,
        &status.phases,
        &status.lines,
        &status.slowest_path,
    );
    figures(&run).map_err(|fault| format!("in the run, {fault}"))?;
    let place = |kind: &str, id: &str, fault| format!("in {kind} `{}`, {fault}", shorten(id, 80));
    let mut ids = HashSet::new();
    for row in &status.operators {
        if !ids.insert(&row.id) {
            let id = shorten(&row.id, 80);
            return Err(format!("two operators have the id `{id}`"));
        }
        figures(row).map_err(|fault| place("operator", &row.id, fault))?;
    }
    for row in &status.links {
        let ends = [&row.source, &row.target];
        if let Some(end) = ends.into_iter().find(|end| !ids.contains(end)) {
            let end = shorten(end, 80);
            return Err(format!("a link names `{end}`, which is no operator"));
        }
        figures(row).map_err(|fault| place("link", &row.to_ref().to_string(), fault))?;
    }
    for row in &status.machines {
        let exists = |last: &u32| (*last as usize) < status.operators.len();
        if !row.operators.is_sorted_by(u32::lt) || !row.operators.last().is_none_or(exists) {
            let fault = "`operators` must be positions of operators, in rising order";
            return Err(format!("in machine `{}`, {fault}", shorten(&row.name, 80)));
        }
    }
    for row in &status.scopes {
        figures(row).map_err(|fault| place("scope", &row.id, fault))?;
    }
    Ok(())
}

/// Checks every float within `row`, by serialising it to nowhere. A new field is thus checked
/// without being listed.
fn figures(row: &impl Serialize) -> serde_json::Result<()> {
    row.serialize(&mut Serializer::with_formatter(
        io::sink(),
        RangeCheck::default(),
    ))
}

/// What is wrong with a float, if anything. Its name in JSON gives its range: a time, a rate or a
/// number of cores is an amount, and any other float is a share.
fn problem(name: &str, value: f64) -> Option<&'static str> {
    let has_unit = ["seconds", "Second", "cores", "Cores"]
        .iter()
        .any(|unit| name.contains(unit));
    let (value, is_share) = match name {
        // Settings, which were not measured.
        "hotThreshold" | "skewRatio" => return None,
        "backlogGrowthPerSecond" => (value.abs(), false),
        "meanWorkers" => (value, false),
        _ => (value, !has_unit),
    };
    if is_share && !(0.0..=1.0).contains(&value) {
        Some("is not a share from 0 to 1")
    } else if value < 0.0 {
        Some("is negative")
    } else if value != 0.0 && !MAGNITUDES.contains(&value) {
        Some("cannot have been measured")
    } else {
        None
    }
}

/// A JSON formatter that fails at a float which is out of range.
#[derive(Default)]
struct RangeCheck {
    /// The last string that was written. Before a float or a list of floats, that is its key.
    key: String,
}

impl Formatter for RangeCheck {
    fn write_string_fragment<W: ?Sized>(&mut self, _: &mut W, text: &str) -> io::Result<()> {
        text.clone_into(&mut self.key);
        Ok(())
    }

    fn write_f64<W: ?Sized>(&mut self, _: &mut W, value: f64) -> io::Result<()> {
        let name = &self.key;
        match problem(name, value) {
            Some(problem) => Err(io::Error::other(format!(
                "`{name}` is {value:?}, which {problem}"
            ))),
            None => Ok(()),
        }
    }
}
