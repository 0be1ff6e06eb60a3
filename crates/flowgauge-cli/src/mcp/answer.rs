//! Makes an answer small enough for a model to read, however large the run is.

use anyhow::Context;
use serde_json::{Map, Value};

/// The most bytes of an answer, as a JSON string. With the message around it, that is under 8 kB.
const MOST_BYTES: usize = 7_600;

/// The objects whose keys are the user's own, so that they can be as long as a list.
const MAPS: [&str; 2] = ["labels", "togetherWith"];
/// The object all of whose fields are such maps.
const MAPS_WITHIN: &str = "change";

/// How much of each list and each text is kept.
#[derive(Clone, Copy)]
struct Room {
    entries: usize,
    characters: usize,
}

/// `answer` as JSON, without unknown values and empty lists, and with its numbers rounded. Lists and
/// texts are cut until it fits, so a list must have its most important entries first.
pub(super) fn fit(answer: &Value) -> anyhow::Result<String> {
    let rooms = [
        (50, 1500),
        (20, 1500),
        (10, 1000),
        (7, 800),
        (5, 600),
        (3, 500),
        (2, 400),
        (1, 200),
        (1, 30),
    ];
    let cut = |(entries, characters)| {
        shrink(
            answer,
            Room {
                entries,
                characters,
            },
        )
        .to_string()
    };
    let fits = |text: &String| Value::from(text.as_str()).to_string().len() <= MOST_BYTES;
    rooms
        .into_iter()
        .map(cut)
        .find(fits)
        .context("the answer is too large: use `flowgauge report`")
}

/// An error may quote the client's input, or list a run's names.
pub(super) fn error(error: &anyhow::Error) -> String {
    cut(&format!("{error:#}"), 1000)
}

fn shrink(value: &Value, room: Room) -> Value {
    match value {
        Value::String(text) => cut(text, room.characters).into(),
        Value::Number(number) if number.is_f64() => number.as_f64().map(round).into(),
        Value::Array(list) => list
            .iter()
            .take(room.entries)
            .map(|entry| shrink(entry, room))
            .collect(),
        Value::Object(fields) => shrink_fields(fields, room, false).into(),
        other => other.clone(),
    }
}

fn shrink_fields(fields: &Map<String, Value>, room: Room, are_maps: bool) -> Map<String, Value> {
    let mut kept = Map::new();
    for (name, field) in fields {
        let is_map = are_maps || MAPS.contains(&name.as_str());
        let (shrunk, length) = match field {
            Value::Array(list) => (shrink(field, room), list.len()),
            Value::Object(maps) if name == MAPS_WITHIN => {
                (shrink_fields(maps, room, true).into(), 0)
            }
            Value::Object(map) if is_map => {
                let entry =
                    |(key, value): (&String, _)| (cut(key, room.characters), shrink(value, room));
                (
                    map.iter().take(room.entries).map(entry).collect(),
                    map.len(),
                )
            }
            _ => (shrink(field, room), 0),
        };
        if length > room.entries {
            kept.insert(format!("{name}LeftOut"), (length - room.entries).into());
        }
        if !is_empty(&shrunk) {
            kept.insert(cut(name, room.characters), shrunk);
        }
    }
    kept
}

fn is_empty(value: &Value) -> bool {
    match value {
        Value::Null => true,
        Value::String(text) => text.is_empty(),
        Value::Array(list) => list.is_empty(),
        Value::Object(fields) => fields.is_empty(),
        _ => false,
    }
}

fn cut(text: &str, characters: usize) -> String {
    match text.char_indices().nth(characters) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// To three significant digits, but never coarser than a whole number.
fn round(number: f64) -> f64 {
    match number.abs() >= 100.0 {
        true => number.round(),
        false => format!("{number:.2e}").parse().unwrap_or(number),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn fitted(answer: Value) -> Value {
        serde_json::from_str(&fit(&answer).unwrap()).unwrap()
    }

    #[test]
    fn what_is_unknown_goes_and_what_is_zero_stays() {
        let answer = json!({"a": null, "b": 0, "c": {"d": null}, "e": 0.000_123_456, "f": 12_345.678, "g": false});
        assert_eq!(
            fitted(answer),
            json!({"b": 0, "e": 0.000_123, "f": 12_346.0, "g": false})
        );
    }

    #[test]
    fn lists_maps_and_texts_are_cut_and_what_is_left_out_is_counted() {
        let name = |number| format!("{number}{}", "\"é\u{1}".repeat(300));
        let labels: Map<_, _> = (0..64)
            .map(|number| (name(number), name(number).into()))
            .collect();
        let answer =
            fitted(json!({"operators": Vec::from_iter((0..5000).map(name)), "labels": labels}));
        let kept = answer["operators"].as_array().unwrap();
        assert_eq!(answer["operatorsLeftOut"], 5000 - kept.len());
        assert!(kept[0].as_str().unwrap().ends_with('…'));
        assert_eq!(
            answer["labelsLeftOut"],
            64 - answer["labels"].as_object().unwrap().len()
        );
        let answer = fitted(json!({"change": {"workers": labels}}));
        let (change, kept) = (
            &answer["change"],
            answer["change"]["workers"].as_object().unwrap(),
        );
        assert_eq!(change["workersLeftOut"], 64 - kept.len());
    }
}
