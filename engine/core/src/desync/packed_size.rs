//! Finds the most bytes that a type can pack to, from its `Deserialize` alone.
//!
//! A value is deserialized from a probe that adds up the largest size of all that it is asked for.
//! Each try measures one more variant of an enum. Once an enum's variants are all measured, later
//! tries take its largest.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};

use crate::{Command, Game, Held};

/// No type of a sane size has this many variants in all.
const MAX_TRIES: usize = 100_000;

/// Warns of a game's held controls or commands, if a value of them can outgrow an input.
pub fn input_warnings<G: Game>() -> Vec<String> {
    let types = [
        ("Held", max_packed_size::<G::Held>(), Held::CAPACITY),
        ("Command", max_packed_size::<G::Command>(), Command::CAPACITY),
    ];
    let warning = |(name, size, room): (&str, Option<usize>, usize)| {
        let size = match size {
            Some(bytes) if bytes <= room => return None,
            Some(bytes) => format!("can pack to {bytes} bytes"),
            None => "holds a list, a string or itself, and so can pack to any size".to_owned(),
        };
        Some(format!(
            "The game's `{name}` {size}. An input has room for {room} bytes, and a larger value is \
             refused."
        ))
    };
    types.into_iter().filter_map(warning).collect()
}

/// `None` if there is no bound. A type that refuses the probe's values is measured up to there.
fn max_packed_size<T: DeserializeOwned>() -> Option<usize> {
    let mut probe = Probe::default();
    for _ in 0..MAX_TRIES {
        probe.bytes = 0;
        probe.has_tried_new = false;
        if let Err(Stop::Unbounded) = T::deserialize(&mut probe) {
            return None;
        }
        if !probe.has_tried_new {
            return Some(probe.bytes);
        }
    }
    None
}

#[derive(Default)]
struct Probe {
    bytes: usize,
    /// The sizes of each enum's variants so far, by the type of the enum's visitor.
    variant_sizes: BTreeMap<&'static str, Vec<usize>>,
    /// Whether this try has taken a variant that was not measured, so that `bytes` is not the most.
    has_tried_new: bool,
    /// The named types that the value in hand lies within.
    enclosing: Vec<&'static str>,
}

#[derive(Debug, thiserror::Error)]
enum Stop {
    #[error("the type has no largest size")]
    Unbounded,
    #[error("the type has refused a value")]
    Refused,
}

impl de::Error for Stop {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::Refused
    }
}

impl Probe {
    /// Visits the contents of a named type. One that holds itself has no bound.
    fn within<V, T>(
        &mut self,
        visit: impl FnOnce(&mut Self) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let name = std::any::type_name::<V>();
        if self.enclosing.contains(&name) {
            return Err(Stop::Unbounded);
        }
        self.enclosing.push(name);
        let value = visit(self);
        self.enclosing.pop();
        value
    }
}

/// Each method counts the longest postcard encoding of its type, and gives a value that few types refuse.
macro_rules! primitives {
    ($($method:ident: $bytes:literal, $visit:ident($($value:literal)?);)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
            self.bytes += $bytes;
            visitor.$visit($($value)?)
        }
    )*};
}

impl<'de> de::Deserializer<'de> for &mut Probe {
    type Error = Stop;

    primitives! {
        deserialize_unit: 0, visit_unit();
        deserialize_bool: 1, visit_bool(false);
        deserialize_char: 5, visit_char('a');
        deserialize_u8: 1, visit_u8(1);
        deserialize_u16: 3, visit_u16(1);
        deserialize_u32: 5, visit_u32(1);
        deserialize_u64: 10, visit_u64(1);
        deserialize_u128: 19, visit_u128(1);
        deserialize_i8: 1, visit_i8(1);
        deserialize_i16: 3, visit_i16(1);
        deserialize_i32: 5, visit_i32(1);
        deserialize_i64: 10, visit_i64(1);
        deserialize_i128: 19, visit_i128(1);
        deserialize_f32: 4, visit_u8(1);
        deserialize_f64: 8, visit_u8(1);
    }

    serde::forward_to_deserialize_any!(str string bytes byte_buf seq map identifier ignored_any);

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Stop> {
        Err(Stop::Unbounded)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.bytes += 1;
        visitor.visit_some(self)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_unit()
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.within::<V, _>(|probe| visitor.visit_newtype_struct(probe))
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_seq(Fields(self, len))
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.within::<V, _>(|probe| probe.deserialize_tuple(len, visitor))
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_tuple_struct(name, fields.len(), visitor)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let key = std::any::type_name::<V>();
        let sizes = self.variant_sizes.entry(key).or_default();
        let is_new = sizes.len() < variants.len();
        let largest = (0..sizes.len()).max_by_key(|&index| sizes[index]).unwrap_or_default();
        let index = if is_new { sizes.len() } else { largest };
        let (start, had_tried_new) = (self.bytes, std::mem::take(&mut self.has_tried_new));
        self.bytes += if index < 128 { 1 } else { 2 };
        let value = self.within::<V, _>(|probe| visitor.visit_enum(Variant(probe, index as u32)));
        // The variant is measured only once every enum within it has taken its largest.
        if is_new && !self.has_tried_new {
            self.variant_sizes.entry(key).or_default().push(self.bytes - start);
        }
        self.has_tried_new |= is_new || had_tried_new;
        value
    }

    fn is_human_readable(&self) -> bool {
        false
    }
}

/// The fields of a tuple or a struct, and how many are left.
struct Fields<'a>(&'a mut Probe, usize);

impl<'de> de::SeqAccess<'de> for Fields<'_> {
    type Error = Stop;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Stop> {
        let Some(left) = self.1.checked_sub(1) else { return Ok(None) };
        self.1 = left;
        seed.deserialize(&mut *self.0).map(Some)
    }
}

/// An enum's variant, by its index.
struct Variant<'a>(&'a mut Probe, u32);

impl<'de> de::EnumAccess<'de> for Variant<'_> {
    type Error = Stop;
    type Variant = Self;

    fn variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<(T::Value, Self), Stop> {
        seed.deserialize(self.1.into_deserializer()).map(|variant| (variant, self))
    }
}

impl<'de> de::VariantAccess<'de> for Variant<'_> {
    type Error = Stop;

    fn unit_variant(self) -> Result<(), Stop> {
        Ok(())
    }

    fn newtype_variant_seed<T: DeserializeSeed<'de>>(self, seed: T) -> Result<T::Value, Stop> {
        seed.deserialize(self.0)
    }

    fn tuple_variant<V: Visitor<'de>>(self, len: usize, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_seq(Fields(self.0, len))
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.tuple_variant(fields.len(), visitor)
    }
}

#[cfg(test)]
mod tests {
    use serde::{Deserialize, Serialize};

    use super::*;

    #[derive(Serialize, Deserialize)]
    enum Target {
        Nobody,
        Far(i64, Option<u16>),
        Near(u8),
    }

    #[derive(Serialize, Deserialize)]
    enum Action {
        Wait,
        Aim { first: Target, second: Result<u8, Target> },
        Move([i16; 2], char),
    }

    #[derive(Serialize, Deserialize)]
    struct Chain(Option<Box<Chain>>);

    #[test]
    fn the_bound_is_the_size_of_the_largest_value() {
        let far = || Target::Far(i64::MIN, Some(u16::MAX));
        let largest = (Action::Aim { first: far(), second: Err(far()) }, u128::MAX, true);
        assert_eq!(postcard::to_stdvec(&largest).unwrap().len(), 52);
        assert_eq!(max_packed_size::<(Action, u128, bool)>(), Some(52));
        assert_eq!(max_packed_size::<()>(), Some(0));
    }

    #[test]
    fn lists_strings_and_recursion_have_no_bound() {
        assert_eq!(max_packed_size::<Result<u8, Vec<u8>>>(), None);
        assert_eq!(max_packed_size::<(u8, String)>(), None);
        assert_eq!(max_packed_size::<Chain>(), None);
    }
}
