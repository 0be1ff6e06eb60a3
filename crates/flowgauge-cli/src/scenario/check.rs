//! From what a file says to a scenario that makes sense.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use toml::Spanned;

use super::text::Text;
use super::{Change, Fault, Link, Operator, Scenario, file, unknown_operator};

const DEFAULT_CREDIT: u64 = 8;
const MAX_SCOPE_DEPTH: usize = 32;

pub(super) fn scenario(text: &Text, path: &Path) -> Result<Scenario, Fault> {
    let written: file::Scenario =
        toml::from_str(&text.content).map_err(|error| unreadable(text, &error))?;
    let targets: HashSet<_> = written
        .link
        .iter()
        .map(|link| link.get_ref().to.get_ref().as_str())
        .collect();

    let mut operators: Vec<Operator> = Vec::new();
    let mut positions = HashMap::new();
    for entry in &written.operator {
        let id = &entry.get_ref().id;
        if let Some(first) = positions.insert(id.get_ref().as_str(), operators.len()) {
            let cause = format!(
                "the id `{}` is already used on line {}",
                id.get_ref(),
                operators[first].line
            );
            return Err(fault(text, id, cause));
        }
        operators.push(operator(
            text,
            entry.get_ref(),
            !targets.contains(id.get_ref().as_str()),
        )?);
    }
    if operators.is_empty() {
        return Err(Fault::new(
            1,
            "there is no operator: add an [[operator]] table with an `id` and a `cost`",
        ));
    }

    let position = |id: &Spanned<String>| {
        let unknown = || fault(text, id, unknown_operator(id.get_ref(), &operators));
        positions
            .get(id.get_ref().as_str())
            .copied()
            .ok_or_else(unknown)
    };
    let links = written
        .link
        .iter()
        .map(|entry| link(text, entry, position))
        .collect::<Result<_, _>>()?;
    if !operators.iter().any(|operator| operator.is_source) {
        let cause = "there is no source: records come from an operator to which no link leads";
        return Err(Fault::new(operators[0].line, cause));
    }

    let file_stem = || {
        path.file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into_owned()
    };
    Ok(Scenario {
        name: written
            .name
            .clone()
            .filter(|name| !name.trim().is_empty())
            .unwrap_or_else(file_stem),
        path: path.display().to_string(),
        duration: written.duration.map(|time| time.0),
        operators,
        links,
    })
}

fn operator(text: &Text, written: &file::Operator, is_source: bool) -> Result<Operator, Fault> {
    let id = written.id.get_ref();
    if id.trim().is_empty() {
        return Err(fault(
            text,
            &written.id,
            "an operator's `id` must not be empty",
        ));
    }
    if !is_source {
        let rates = written.rate.iter().chain(
            written
                .change
                .iter()
                .flat_map(|change| &change.get_ref().rate),
        );
        let records = written
            .records
            .iter()
            .map(|records| ("records", records.span()));
        if let Some((key, span)) = rates
            .map(|rate| ("rate", rate.span()))
            .chain(records)
            .next()
        {
            let cause = format!("`{key}` is for sources only, and a link leads to `{id}`");
            return Err(Fault::new(text.line_at(span.start), cause));
        }
    }
    let scope: Vec<_> = written
        .scope
        .split('/')
        .map(str::trim)
        .filter(|name| !name.is_empty())
        .map(str::to_owned)
        .collect();
    if scope.len() > MAX_SCOPE_DEPTH {
        return Err(fault(
            text,
            &written.id,
            format!("the `scope` of `{id}` is more than {MAX_SCOPE_DEPTH} deep"),
        ));
    }
    let mut changes = written
        .change
        .iter()
        .map(|entry| change(text, entry))
        .collect::<Result<Vec<_>, _>>()?;
    changes.sort_by_key(|change| change.at);
    Ok(Operator {
        id: id.clone(),
        line: text.line_at(written.id.span().start),
        kind: written.kind.clone(),
        scope,
        is_source,
        extra_records: 0,
        workers: written.workers.map_or(1, |workers| workers.0 as u32),
        parallelizable: written.parallelizable.unwrap_or(true),
        in_order: written.in_order,
        cost: written.cost.0,
        cpu: written.cpu,
        selectivity: written.selectivity.map_or(1.0, |amount| amount.0),
        rate: written.rate.as_ref().map(|rate| rate.get_ref().0),
        records: written.records.as_ref().map(|records| records.get_ref().0),
        changes,
    })
}

fn change(text: &Text, entry: &Spanned<file::Change>) -> Result<Change, Fault> {
    let written = entry.get_ref();
    if written.cost.is_none()
        && written.rate.is_none()
        && written.hang.is_none()
        && written.panic.is_none()
    {
        return Err(fault(
            text,
            entry,
            "this change changes nothing: give it `cost`, `rate`, `hang` or `panic`",
        ));
    }
    Ok(Change {
        at: written.at.0,
        cost: written.cost.map(|time| time.0),
        rate: written.rate.as_ref().map(|rate| rate.get_ref().0),
        hang: written.hang,
        panic: written.panic.unwrap_or(false),
    })
}

fn link(
    text: &Text,
    entry: &Spanned<file::Link>,
    position: impl Fn(&Spanned<String>) -> Result<usize, Fault>,
) -> Result<Link, Fault> {
    let written = entry.get_ref();
    if let Some(weights) = &written.weights
        && weights.get_ref().iter().all(|weight| weight.0 == 0.0)
    {
        return Err(fault(
            text,
            weights,
            "`weights` needs at least one number above 0",
        ));
    }
    // Faults that are found later concern the weights if there are any.
    let place = written.weights.as_ref().map_or(entry.span(), Spanned::span);
    Ok(Link {
        line: text.line_at(place.start),
        from: position(&written.from)?,
        to: position(&written.to)?,
        port: written.port.map_or(0, |port| port.0 as u32),
        credit: written.credit.map_or(DEFAULT_CREDIT, |credit| credit.0),
        weights: written
            .weights
            .as_ref()
            .map(|weights| weights.get_ref().iter().map(|weight| weight.0).collect()),
        latency: written.latency.0,
    })
}

fn fault<T>(text: &Text, value: &Spanned<T>, cause: impl Into<String>) -> Fault {
    Fault::new(text.line_at(value.span().start), cause)
}

fn unreadable(text: &Text, error: &toml::de::Error) -> Fault {
    let line = text.line_at(error.span().map_or(0, |span| span.start));
    let mut cause = in_plain_words(error.message());
    // Text that was pasted from a page or a word processor can look right and not be.
    let looks_plain = |character: &char| {
        !character.is_ascii() && (character.is_whitespace() || "“”‘’".contains(*character))
    };
    if let Some(character) = text.line(line).chars().find(looks_plain) {
        cause += &format!(
            " (the line has U+{:04X} where a plain space or quote may be meant)",
            u32::from(character)
        );
    }
    Fault::new(line, cause)
}

/// Serde speaks of fields, maps and sequences. A TOML file has keys, tables and lists.
fn in_plain_words(message: &str) -> String {
    const WORDS: [(&str, &str); 4] = [
        ("unknown field", "unknown key"),
        ("missing field", "missing key"),
        (
            "invalid type: map, expected a sequence",
            "expected a list of tables: write [[name]], or [{ … }]",
        ),
        ("expected a sequence", "expected a list"),
    ];
    WORDS
        .iter()
        .fold(message.trim().to_owned(), |message, (theirs, ours)| {
            message.replacen(theirs, ours, 1)
        })
}
