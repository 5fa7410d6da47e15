//! A section as JSON. Fixed-point and 64-bit values are strings, so that no JSON reader rounds
//! them.

use serde_json::Value as Json;

use super::{Section, Shape};
use crate::Fx;

pub(crate) fn to_json(section: &dyn Section, revision: u16) -> Json {
    let shape = match section.pool_capacity() {
        Some(_) => Shape::Array(section.shape(), section.records()),
        None => *section.shape(),
    };
    describe(&shape, section.bytes(), revision)
}

fn describe(shape: &Shape, bytes: &[u8], revision: u16) -> Json {
    match *shape {
        Shape::Unsigned(8) => unsigned(bytes).to_string().into(),
        Shape::Unsigned(_) => unsigned(bytes).into(),
        Shape::Signed(8) => signed(bytes).to_string().into(),
        Shape::Signed(_) => signed(bytes).into(),
        Shape::Fixed => Fx::from_bits(signed(bytes) as i32).to_string().into(),
        // An invalid byte is shown as a number, so that two different states never print alike.
        Shape::Flag if bytes[0] > 1 => bytes[0].into(),
        Shape::Flag => (bytes[0] == 1).into(),
        Shape::Choice(names, _) => {
            names.get(usize::from(bytes[0])).map_or(bytes[0].into(), |&name| name.into())
        }
        Shape::Array(item, len) => {
            let size = item.size();
            (0..len).map(|index| describe(item, &bytes[index * size..][..size], revision)).collect()
        }
        Shape::Record(fields) => fields
            .iter()
            .filter(|field| field.since <= revision)
            .map(|field| (field.name, describe(field.shape, &bytes[field.range()], revision)))
            .collect(),
    }
}

fn unsigned(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

fn signed(bytes: &[u8]) -> i64 {
    let unused_bits = 64 - 8 * bytes.len();
    (unsigned(bytes) << unused_bits).cast_signed() >> unused_bits
}
