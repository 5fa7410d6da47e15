//! Describes the layout of a record. Its JSON and its validation are derived from that.

use std::ops::Range;

use bytemuck::Pod;

/// A `Pod` type that describes its own bytes. Derive it for records and newtypes.
///
/// There is no implementation for floats or `usize`, so neither can be put in the state.
///
/// `#[since(2)]` on a field says that rules revision 2 added it. The images of older revisions
/// omit it, and it reads as zero after a rollback, so their rules must not use it.
#[diagnostic::on_unimplemented(
    message = "the state cannot hold a `{Self}`",
    note = "write `Fx` for a float, `u32` for a `usize`, `Flag` for a `bool` and `Tag<E>` for an enum",
    note = "for an `Option`, write a `Flag` beside the value"
)]
pub trait Value: Pod {
    /// The layout of the type.
    const SHAPE: Shape;
}

/// The layout of a [`Value`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Shape {
    /// An unsigned integer of this many bytes.
    Unsigned(usize),
    /// A signed integer of this many bytes.
    Signed(usize),
    /// An [`Fx`](crate::Fx).
    Fixed,
    /// A [`Flag`](crate::Flag).
    Flag,
    /// A [`Tag`](crate::Tag) with these names, and the rules revision that added each.
    Choice(&'static [&'static str], &'static [u16]),
    /// An array: the shape of an item, and the length.
    Array(&'static Shape, usize),
    /// Named fields.
    Record(&'static [Field]),
}

/// One field of a record.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// The field's name in the source and in JSON.
    pub name: &'static str,
    /// The field's byte offset within the record.
    pub offset: usize,
    /// The rules revision that added it; 0 if it was always there.
    pub since: u16,
    /// The field's layout.
    pub shape: &'static Shape,
}

impl Field {
    pub(crate) fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.shape.size()
    }
}

impl Shape {
    /// The size in memory, which has no padding.
    pub(crate) fn size(&self) -> usize {
        match *self {
            Self::Unsigned(bytes) | Self::Signed(bytes) => bytes,
            Self::Fixed => 4,
            Self::Flag | Self::Choice(..) => 1,
            Self::Array(item, len) => item.size() * len,
            Self::Record(fields) => fields.last().map_or(0, |field| field.range().end),
        }
    }

    pub(crate) const fn newest_revision(&self) -> u16 {
        match *self {
            Self::Array(item, _) => item.newest_revision(),
            Self::Record(mut fields) => {
                let mut newest = 0;
                while let [field, rest @ ..] = fields {
                    newest = later(newest, later(field.since, field.shape.newest_revision()));
                    fields = rest;
                }
                newest
            }
            _ => 0,
        }
    }

    /// Visits each number, flag and tag that exists in `revision`, with its byte range. The value
    /// starts at byte `start`.
    pub(crate) fn leaves(
        &self,
        revision: u16,
        start: usize,
        visit: &mut impl FnMut(&Self, Range<usize>),
    ) {
        match *self {
            Self::Array(item, len) => {
                let size = item.size();
                (0..len).for_each(|index| item.leaves(revision, start + index * size, visit));
            }
            Self::Record(fields) => {
                for field in fields.iter().filter(|field| field.since <= revision) {
                    field.shape.leaves(revision, start + field.offset, visit);
                }
            }
            _ => visit(self, start..start + self.size()),
        }
    }
}

const fn later(a: u16, b: u16) -> u16 {
    if a > b { a } else { b }
}

/// Checks that every flag and tag in a section holds one of the values of a rules revision.
pub(crate) fn check_choices(section: &dyn super::Section, revision: u16) -> Result<(), String> {
    let mut result = Ok(());
    let all = Shape::Array(section.shape(), section.records());
    all.leaves(u16::MAX, 0, &mut |shape, range| {
        let names = match shape {
            Shape::Flag => &["false", "true"],
            Shape::Choice(names, since) => &names[..super::count_in(since, revision)],
            _ => return,
        };
        let byte = section.bytes()[range.start];
        if usize::from(byte) >= names.len() {
            result = Err(format!("{byte} stands for none of {}", names.join(", ")));
        }
    });
    result
}

macro_rules! integers {
    ($shape:ident: $($integer:ty),*) => {
        $(impl Value for $integer {
            const SHAPE: Shape = Shape::$shape(size_of::<Self>());
        })*
    };
}

integers!(Unsigned: u8, u16, u32, u64);
integers!(Signed: i8, i16, i32, i64);

impl<T: Value, const N: usize> Value for [T; N] {
    const SHAPE: Shape = Shape::Array(&T::SHAPE, N);
}

impl Value for () {
    const SHAPE: Shape = Shape::Record(&[]);
}
