//! How a game declares its state: `Pod` records in named sections.

mod image;
mod json;
mod pool;
mod shape;
mod tag;
#[cfg(test)]
mod tests;

pub use image::ImageError;
pub(crate) use image::{max_packed_len, pack, unpack};
pub(crate) use json::to_json;
pub use pool::Pool;
pub(crate) use shape::check_choices;
pub use shape::{Field, Shape, Value};
pub use tag::{Choice, Flag, Tag, Tagged};

/// One part of a game's state. Derive it: every field is then included in the hash, the snapshots
/// and the JSON, and none can be left out.
///
/// On a struct, each field is a [`Value`] or a [`Pool`] of them; `#[state(flatten)]` shows a
/// record's fields as the part's own. On an enum, each variant wraps one kind of part;
/// `#[state(list = "boards")]` shows the parts of that kind as a list.
pub trait State {
    /// Visits each section in order, with its name unless it is flattened.
    #[doc(hidden)]
    fn sections(&self, visit: &mut impl FnMut(Option<&'static str>, &dyn Section));

    /// Like [`sections`](Self::sections), for writing.
    #[doc(hidden)]
    fn sections_mut(&mut self, visit: &mut impl FnMut(Option<&'static str>, &mut dyn Section));

    /// The JSON list that holds this part, or `None` to show its sections at the top level.
    #[doc(hidden)]
    fn list(&self) -> Option<&'static str>;
}

/// One record or a [`Pool`] of records, as the engine handles it.
pub trait Section {
    /// The layout of one record.
    fn shape(&self) -> &'static Shape;

    /// The newest rules revision that added a field to the record.
    fn newest_revision(&self) -> u16;

    /// The most records that a pool holds, or `None` for a single record.
    fn pool_capacity(&self) -> Option<usize>;

    /// The number of live records.
    fn records(&self) -> usize;

    /// The live records.
    fn bytes(&self) -> &[u8];

    /// Sets the number of live records, which must fit, and returns their bytes for overwriting.
    fn overwrite(&mut self, records: usize) -> &mut [u8];
}

impl<T: Value> Section for T {
    fn shape(&self) -> &'static Shape {
        const { &T::SHAPE }
    }

    fn newest_revision(&self) -> u16 {
        const { T::SHAPE.newest_revision() }
    }

    fn pool_capacity(&self) -> Option<usize> {
        None
    }

    fn records(&self) -> usize {
        1
    }

    fn bytes(&self) -> &[u8] {
        bytemuck::bytes_of(self)
    }

    fn overwrite(&mut self, _records: usize) -> &mut [u8] {
        bytemuck::bytes_of_mut(self)
    }
}
