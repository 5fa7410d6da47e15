//! How a game declares its state: `Pod` records in named sections.

mod handle;
mod handle_pool;
mod image;
mod json;
mod pages;
mod per_choice;
mod pool;
mod shape;
mod stamp;
mod tag;
#[cfg(test)]
mod tests;

pub use handle::Handle;
pub use handle_pool::HandlePool;
pub use image::ImageError;
pub(crate) use image::{
    COUNT_BYTES, Sink, pack, pack_count, pack_records, unpack, unpack_count, unpack_records,
};
pub(crate) use json::to_json;
pub(crate) use pages::{PAGE_BYTES, Page, Pages, Run, Writer};
pub use per_choice::{PerChoice, PerChoiceOf};
pub use pool::Pool;
pub(crate) use shape::check_choices;
pub use shape::{Field, Shape, Value};
pub use stamp::Stamp;
pub(crate) use stamp::Stamper;
pub(crate) use tag::count_in;
pub use tag::{Choice, Flag, Tag, Tagged};

/// One part of a game's state. Derive it: every field is then included in the hash, the snapshots
/// and the JSON, and none can be left out.
///
/// On a struct, each field is a [`Value`], a [`Pool`] or [`HandlePool`] of them, or a
/// [`Space`](crate::Space). `#[state(flatten)]` shows a record's fields as the part's own.
/// `#[since(2)]` says that rules revision 2 added a field: older matches neither hash nor restore it,
/// so their rules must not use it. On an enum, each variant wraps one kind of part;
/// `#[state(list = "boards")]` shows the parts of that kind as a list.
pub trait State {
    /// Visits each section that a rules revision has, in order, with its name unless it is
    /// flattened.
    #[doc(hidden)]
    fn sections(&self, revision: u16, visitor: &mut impl Visitor);

    /// Like [`sections`](Self::sections), for writing.
    #[doc(hidden)]
    fn sections_mut(&mut self, revision: u16, visitor: &mut impl VisitorMut);

    /// Runs [`StateField::check`] on every field.
    #[doc(hidden)]
    fn check_fields(&self) -> Result<(), String>;

    /// The JSON list that holds this part, or `None` to show its sections at the top level.
    #[doc(hidden)]
    fn list(&self) -> Option<&'static str>;
}

/// Reads the sections of a [`State`]. It is compiled for each type of section, so a record is copied
/// without a call.
pub trait Visitor {
    /// Reads the next section. It has no name if it is flattened.
    fn visit<S: Section>(&mut self, name: Option<&'static str>, section: &S);
}

/// Like [`Visitor`], for writing.
pub trait VisitorMut {
    /// Writes the next section.
    fn visit<S: Section>(&mut self, section: &mut S);
}

/// A closure as a visitor, for work that is not done in every frame.
pub(crate) struct Each<F>(pub(crate) F);

impl<F: FnMut(Option<&'static str>, &dyn Section)> Visitor for Each<F> {
    fn visit<S: Section>(&mut self, name: Option<&'static str>, section: &S) {
        self.0(name, section);
    }
}

impl<F: FnMut(&mut dyn Section)> VisitorMut for Each<F> {
    fn visit<S: Section>(&mut self, section: &mut S) {
        self.0(section);
    }
}

/// The names in JSON of the sections that one field of a [`State`] can have.
#[derive(Clone, Copy)]
pub struct SectionNames {
    /// The field's name, unless it is flattened.
    pub own: Option<&'static str>,
    /// For the handles of a [`HandlePool`]'s records.
    pub handles: &'static str,
    /// For the number of handles that a [`HandlePool`] has issued.
    pub issued: &'static str,
}

/// A field of a [`State`], which consists of one or more sections.
#[diagnostic::on_unimplemented(
    message = "the state cannot hold a `{Self}`",
    note = "it holds integers of a fixed width, `Fx`, `Flag`, `Tag`, arrays, types declared by \
            `records!`, `Pool`, `HandlePool` and `Space`",
    note = "for an `Option`, write a `Flag` beside the value"
)]
pub trait StateField {
    /// Visits each section in order.
    fn sections(&self, names: SectionNames, visitor: &mut impl Visitor);

    /// Like [`sections`](Self::sections), for writing.
    fn sections_mut(&mut self, visitor: &mut impl VisitorMut);

    /// Checks that sections which came from outside agree with each other.
    fn check(&self) -> Result<(), &'static str> {
        Ok(())
    }
}

#[diagnostic::do_not_recommend]
impl<T: Section> StateField for T {
    #[inline]
    fn sections(&self, names: SectionNames, visitor: &mut impl Visitor) {
        visitor.visit(names.own, self);
    }

    #[inline]
    fn sections_mut(&mut self, visitor: &mut impl VisitorMut) {
        visitor.visit(self);
    }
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

    /// A pool's stamp. A single record has none.
    fn stamp_mut(&mut self) -> Option<&mut Stamp>;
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

    fn stamp_mut(&mut self) -> Option<&mut Stamp> {
        None
    }
}
