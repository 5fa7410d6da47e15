//! Deserializes a tree of values with typed errors.
//!
//! `serde_json` can do the same, but reports an unknown or missing key only as text. This adapter
//! exists to give serde [`RulesetError`] as its error type, which keeps the [`ErrorKind`].

use std::fmt::Display;

use serde::de::value::{self, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, Error, IntoDeserializer, Unexpected, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use serde_json::{Map, Value as Json};
use serde_path_to_error::Segment;

use super::RulesetError;
use super::document::child;
use super::every;

/// The mistakes that get a hint of their own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum ErrorKind {
    /// A key or a word that this build does not know.
    UnknownName,
    MissingKey,
    Other,
}

/// Deserializes a tree. An error names its key, but has no line yet.
pub(super) fn from_tree<T: DeserializeOwned>(tree: Json, revision: u16) -> Result<T, RulesetError> {
    serde_path_to_error::deserialize(Node::value(tree, revision)).map_err(|error| {
        let mut key = String::new();
        for segment in error.path() {
            match segment {
                Segment::Seq { index } => key += &format!("[{index}]"),
                Segment::Map { key: name } => key = child(&key, name),
                Segment::Enum { .. } | Segment::Unknown => {}
            }
        }
        RulesetError { key, ..error.into_inner() }
    })
}

/// Keeps serde's wording, but says "key" and "word" where it says "field" and "variant".
impl Error for RulesetError {
    fn custom<T: Display>(problem: T) -> Self {
        Self::at("", problem.to_string())
    }

    fn unknown_field(key: &str, expected: &'static [&'static str]) -> Self {
        let problem = value::Error::unknown_field(key, expected).to_string();
        Self { kind: ErrorKind::UnknownName, ..Self::custom(problem.replacen("field", "key", 1)) }
    }

    fn unknown_variant(word: &str, expected: &'static [&'static str]) -> Self {
        let problem = value::Error::unknown_variant(word, expected).to_string();
        Self {
            kind: ErrorKind::UnknownName,
            ..Self::custom(problem.replacen("variant", "word", 1))
        }
    }

    fn missing_field(key: &'static str) -> Self {
        Self { kind: ErrorKind::MissingKey, ..Self::custom(format!("missing key `{key}`")) }
    }
}

struct Node {
    json: Json,
    /// A table's key is always a string, even where the game asks for a number.
    is_key: bool,
    /// The rules revision that the ruleset is read for.
    revision: u16,
}

impl Node {
    fn value(json: Json, revision: u16) -> Self {
        Self { json, is_key: false, revision }
    }

    fn entries(table: Map<String, Json>, revision: u16) -> impl Iterator<Item = (Self, Self)> {
        table.into_iter().map(move |(key, value)| {
            (Self { json: key.into(), is_key: true, revision }, Self::value(value, revision))
        })
    }
}

impl IntoDeserializer<'_, RulesetError> for Node {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! parse_if_key {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, RulesetError> {
            let key = self.json.as_str().filter(|_| self.is_key);
            let parsed = key.and_then(|key| key.parse().ok());
            parsed.map(|json| Self::value(json, self.revision)).unwrap_or(self).deserialize_any(visitor)
        }
    )*};
}

impl<'de> Deserializer<'de> for Node {
    type Error = RulesetError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, RulesetError> {
        match self.json {
            Json::String(text) => visitor.visit_string(text),
            Json::Array(items) => {
                let items = items.into_iter().map(|item| Self::value(item, self.revision));
                SeqDeserializer::new(items).deserialize_any(visitor)
            }
            Json::Object(table) => {
                MapDeserializer::new(Self::entries(table, self.revision)).deserialize_any(visitor)
            }
            scalar => scalar.deserialize_any(visitor).map_err(Error::custom),
        }
    }

    /// TOML has no null, so a value that is present is `Some`.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, RulesetError> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        mut self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, RulesetError> {
        if let (every::REVISION_KEY, Json::Object(table)) = (name, &mut self.json) {
            table.insert(name.to_owned(), self.revision.into());
        }
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, RulesetError> {
        match self.json {
            Json::String(word) => visitor.visit_enum(word.into_deserializer()),
            Json::Object(table) if table.len() == 1 => {
                let entries = MapDeserializer::new(Self::entries(table, self.revision));
                visitor.visit_enum(MapAccessDeserializer::new(entries))
            }
            Json::Object(_) => Err(Error::invalid_value(Unexpected::Map, &"map with a single key")),
            other => other.deserialize_enum(name, variants, visitor).map_err(Error::custom),
        }
    }

    parse_if_key! {
        deserialize_bool deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64
        deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
    }

    forward_to_deserialize_any! {
        i128 u128 f32 f64 char str string bytes byte_buf unit unit_struct seq tuple tuple_struct map
        struct identifier ignored_any
    }
}
