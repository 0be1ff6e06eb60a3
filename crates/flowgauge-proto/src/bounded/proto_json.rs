//! Reads proto3 JSON as Google's parsers do, and says which field is wrong.
//!
//! The generated code reads only the canonical form. This deserializer stands between it and the text.
//! It leaves out fields that are `null`, and passes `1000.0`, `1e3` and `"1e3"` on as the integer 1000.
//! It also refuses a misspelt enum value, which the generated code would read as unset.

use std::{borrow::Cow, cell::OnceCell, fmt};

use serde::{
    Deserializer,
    de::{
        self, DeserializeOwned, DeserializeSeed, IgnoredAny, IntoDeserializer, MapAccess,
        SeqAccess, Visitor,
    },
    forward_to_deserialize_any,
};

use super::{Error, check_json, spelling::may_be_newer};
use crate::generated::enum_values;

/// Decodes a message of at most `limit` rows from proto3 JSON.
pub fn decode_proto_json<T: DeserializeOwned>(bytes: &[u8], limit: usize) -> Result<T, Error> {
    decode_proto_json_noting(bytes, limit).map(|(message, _)| message)
}

/// As [`decode_proto_json`]. It also names the first field or enum value that this release does not know
/// and has left out, as in ``the field `sentMesages` ``.
pub fn decode_proto_json_noting<T: DeserializeOwned>(
    bytes: &[u8],
    limit: usize,
) -> Result<(T, Option<String>), Error> {
    check_json(bytes, limit)?;
    let text = str::from_utf8(bytes).map_err(<serde_json::Error as de::Error>::custom)?;
    serde_json::from_str::<IgnoredAny>(text)?;
    let unknown = OnceCell::new();
    let message = T::deserialize(Json {
        text: text.trim(),
        field: ("", ""),
        unknown: &unknown,
    })?;
    Ok((message, unknown.into_inner()))
}

/// A value that its field cannot take. It displays as `sample.channels[2].queued: the problem`.
#[derive(Debug, thiserror::Error)]
pub struct FieldError {
    path: String,
    problem: String,
    /// False for an error of the generated code about a single value, which names no cause.
    is_clear: bool,
}

impl FieldError {
    fn clear(problem: String) -> Self {
        Self {
            path: String::new(),
            problem,
            is_clear: true,
        }
    }

    /// The same error, as seen from one level further out.
    fn inside(mut self, step: impl fmt::Display) -> Self {
        self.path.insert_str(0, &step.to_string());
        self
    }
}

impl fmt::Display for FieldError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.strip_prefix('.') {
            Some(path) => write!(formatter, "{path}: {}", self.problem),
            None => formatter.write_str(&self.problem),
        }
    }
}

impl de::Error for FieldError {
    fn custom<T: fmt::Display>(problem: T) -> Self {
        Self {
            path: String::new(),
            problem: problem.to_string(),
            is_clear: false,
        }
    }

    fn duplicate_field(field: &'static str) -> Self {
        Self::clear(format!(
            "{field} is given twice, or with another field of its oneof"
        ))
    }
}

/// Exactly one valid JSON value.
#[derive(Clone, Copy)]
struct Json<'a> {
    text: &'a str,
    /// The message and the field that it is the value of.
    field: (&'static str, &'a str),
    /// The first thing in the whole text that was left out.
    unknown: &'a OnceCell<String>,
}

impl<'a> Json<'a> {
    /// What it says, if it is a string.
    fn string(self) -> Option<Cow<'a, str>> {
        let quoted = self.text.strip_prefix('"')?.strip_suffix('"')?;
        match quoted.contains('\\') {
            true => serde_json::from_str(self.text).ok().map(Cow::Owned),
            false => Some(Cow::Borrowed(quoted)),
        }
    }

    /// Passes a known name of an enum's value, and one that a later release may have added.
    fn check_enum(self, name: &str) -> Result<(), FieldError> {
        let values = enum_values(self.field.0, self.field.1);
        if values.is_empty() || values.contains(&name) {
            Ok(())
        } else if may_be_newer(name, values) {
            self.note_unknown("value", name);
            Ok(())
        } else {
            Err(self.is_not(&format!("one of {}", values[1..].join(", "))))
        }
    }

    fn note_unknown(self, what: &str, name: &str) {
        let name = &name[..name.floor_char_boundary(40)];
        self.unknown.get_or_init(|| format!("the {what} `{name}`"));
    }

    /// The members of an object that is a `message`, or without one a map.
    fn members(self, message: &'static str) -> Result<Members<'a>, FieldError> {
        let text = (self.text.strip_prefix('{')).ok_or_else(|| self.is_not("an object"))?;
        Ok(Members {
            message,
            rest: Values(Self { text, ..self }),
            current: (Cow::default(), self),
        })
    }

    fn is_not(self, expected: &str) -> FieldError {
        let found = match self.text.as_bytes().first() {
            Some(b'{') => "an object",
            Some(b'[') => "a list",
            _ => &self.text[..self.text.floor_char_boundary(40)],
        };
        FieldError::clear(format!("{found} is not {expected}"))
    }
}

impl<'de> Deserializer<'de> for Json<'de> {
    type Error = FieldError;

    /// The generated code asks this way for numbers and enums, and for nothing else.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        let string = self.string();
        let text = string.as_deref().unwrap_or(self.text);
        if let Ok(integer) = text.parse() {
            return visitor.visit_u64(integer);
        } else if let Ok(integer) = text.parse() {
            return visitor.visit_i64(integer);
        }
        // The bounds are 2^64 and -2^63, as floats.
        match text.parse::<f64>() {
            Ok(number) if number.fract() != 0.0 => visitor.visit_f64(number),
            Ok(number) if (0.0..u64::MAX as f64).contains(&number) => {
                visitor.visit_u64(number as u64)
            }
            Ok(number) if (i64::MIN as f64..0.0).contains(&number) => {
                visitor.visit_i64(number as i64)
            }
            Ok(number) => visitor.visit_f64(number),
            Err(_) if string.is_some() => {
                self.check_enum(text).and_then(|()| visitor.visit_str(text))
            }
            Err(_) => Err(self.is_not("a number or a string")),
        }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_bool(
            self.text
                .parse()
                .map_err(|_| self.is_not("true or false"))?,
        )
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_str(
            &self
                .string()
                .ok_or_else(|| self.is_not("a string of Unicode"))?,
        )
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_some(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        let inner = self
            .text
            .strip_prefix('[')
            .ok_or_else(|| self.is_not("a list"))?;
        visitor.visit_seq(Entries(
            Values(Self {
                text: inner,
                ..self
            })
            .enumerate(),
        ))
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        visitor.visit_map(self.members("")?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        message: &'static str,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, FieldError> {
        visitor.visit_map(self.members(message)?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, FieldError> {
        self.note_unknown("field", self.field.1);
        visitor.visit_unit()
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str bytes byte_buf unit unit_struct newtype_struct
        tuple tuple_struct enum identifier
    }
}

/// Reads one field or entry.
fn read<'de, S: DeserializeSeed<'de>>(seed: S, value: Json<'de>) -> Result<S::Value, FieldError> {
    seed.deserialize(value)
        .map_err(|error| match error.is_clear {
            true => error,
            false => value.is_not("of this field's type and range"),
        })
}

/// The entries of a list, or the keys and values of an object in turn, from the text after its bracket.
struct Values<'a>(Json<'a>);

impl<'a> Iterator for Values<'a> {
    type Item = Json<'a>;

    fn next(&mut self) -> Option<Json<'a>> {
        let rest = self
            .0
            .text
            .trim_start_matches([',', ':', ' ', '\t', '\r', '\n']);
        if rest.starts_with([']', '}']) {
            return None;
        }
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<IgnoredAny>();
        stream.next()?.ok()?;
        let (text, rest) = rest.split_at(stream.byte_offset());
        self.0.text = rest;
        Some(Json { text, ..self.0 })
    }
}

struct Entries<'a>(std::iter::Enumerate<Values<'a>>);

impl<'de> SeqAccess<'de> for Entries<'de> {
    type Error = FieldError;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, FieldError> {
        let entry = |(index, value)| {
            read(seed, value).map_err(|error| error.inside(format_args!("[{index}]")))
        };
        self.0.next().map(entry).transpose()
    }
}

struct Members<'a> {
    message: &'static str,
    rest: Values<'a>,
    /// The key that was given last, and its value.
    current: (Cow<'a, str>, Json<'a>),
}

impl<'de> MapAccess<'de> for Members<'de> {
    type Error = FieldError;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, FieldError> {
        while let Some((key, value)) = self.rest.next().zip(self.rest.next()) {
            if value.text != "null" {
                let name = key
                    .string()
                    .ok_or_else(|| key.is_not("a string of Unicode"))?;
                let field = (self.message, key.text.trim_matches('"'));
                self.current = (name, Json { field, ..value });
                return seed
                    .deserialize((*self.current.0).into_deserializer())
                    .map(Some);
            }
        }
        Ok(None)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<S::Value, FieldError> {
        let (key, value) = &self.current;
        read(seed, *value).map_err(|error| error.inside(format_args!(".{key}")))
    }
}
