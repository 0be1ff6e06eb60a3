//! Counts the rows of a JSON text, whatever it is meant to be.

use std::{cell::Cell, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor},
};

use super::{Error, SHORTEST_ROW};

/// An object with more members than any message has fields is a map, and its further ones are rows.
const MOST_FIELDS: usize = 64;

/// Decodes a JSON text of at most `limit` rows.
pub fn decode_json<T: DeserializeOwned>(bytes: &[u8], limit: usize) -> Result<T, Error> {
    check_json(bytes, limit)?;
    Ok(serde_json::from_slice(bytes)?)
}

/// Refuses a JSON text of more than `limit` rows. One that passes may still fail to decode.
pub fn check_json(bytes: &[u8], limit: usize) -> Result<(), Error> {
    if bytes.len() / SHORTEST_ROW <= limit {
        return Ok(());
    }
    let rows = Cell::new(0);
    let text = Value {
        rows: &rows,
        limit,
        is_entry: false,
        has_numbers: false,
    };
    let walked = text.deserialize(&mut serde_json::Deserializer::from_slice(bytes));
    if rows.get() > limit {
        return Err(Error::TooManyRows(limit));
    }
    Ok(walked?)
}

#[derive(Deserialize, PartialEq)]
#[serde(field_identifier, rename_all = "camelCase")]
enum Key {
    /// The lists of 64-bit numbers, which proto3 JSON writes as texts.
    #[serde(alias = "weights")]
    Counts,
    #[serde(other)]
    Other,
}

/// The walk over one value.
#[derive(Clone, Copy)]
struct Value<'a> {
    rows: &'a Cell<usize>,
    limit: usize,
    /// Whether it stands in a list.
    is_entry: bool,
    /// Whether the texts in it are numbers.
    has_numbers: bool,
}

impl Value<'_> {
    fn count<E: de::Error>(self, is_row: bool) -> Result<(), E> {
        self.rows.set(self.rows.get() + usize::from(is_row));
        if self.rows.get() > self.limit {
            return Err(E::custom("too many rows"));
        }
        Ok(())
    }
}

impl<'de> DeserializeSeed<'de> for Value<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Value<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> Result<(), E> {
        self.count(self.is_entry)
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.count(self.is_entry)
    }

    fn visit_str<E: de::Error>(self, _: &str) -> Result<(), E> {
        self.count(self.is_entry && !self.has_numbers)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.count(self.is_entry)?;
        let entry = Self {
            is_entry: true,
            ..self
        };
        while entries.next_element_seed(entry)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<(), A::Error> {
        self.count(self.is_entry)?;
        let mut seen = 0;
        while let Some(key) = members.next_key::<Key>()? {
            seen += 1;
            self.count(seen > MOST_FIELDS)?;
            members.next_value_seed(Self {
                is_entry: false,
                has_numbers: key == Key::Counts,
                ..self
            })?;
        }
        Ok(())
    }
}
