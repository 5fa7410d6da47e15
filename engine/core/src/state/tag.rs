//! Enums and booleans in a form that a `Pod` record can hold.

use std::fmt;
use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use serde::Serialize;

use super::{Shape, Value};

/// An enum without fields. Derive it. New variants go at the end, since images store the index, and
/// have `#[since(N)]` for the rules revision that added them.
pub trait Choice: Copy + Eq + 'static {
    /// Every variant, in order.
    const ALL: &'static [Self];
    /// The variants' names in snake case.
    const NAMES: &'static [&'static str];

    /// For each variant, the rules revision that added it, or 0. It never decreases.
    const SINCE: &'static [u16];

    /// The variants that a rules revision has. A rule that draws or loops over variants takes them
    /// from here or from an [`Every`](crate::ruleset::Every), so that old replays play as they did.
    fn all_in(revision: u16) -> &'static [Self] {
        &Self::ALL[..count_in(Self::SINCE, revision)]
    }

    /// The variant's position.
    fn index(self) -> usize;

    /// The variant's name in snake case.
    fn name(self) -> &'static str {
        Self::NAMES[self.index()]
    }

    /// The variant of that name, in any letter case.
    fn from_name(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|choice| choice.name().eq_ignore_ascii_case(name))
    }
}

/// How many variants a rules revision has, given their [`Choice::SINCE`].
pub(crate) fn count_in(since: &[u16], revision: u16) -> usize {
    since.partition_point(|&since| since <= revision)
}

/// A [`Choice`] stored in one byte, and shown by name in JSON.
pub type Tag<E> = Tagged<PhantomData<E>>;

/// The type behind [`Tag`]. Deriving `Pod` requires the type parameter to be `Pod` too. An enum is
/// not, so it is wrapped in `PhantomData`, which always is.
#[derive(Clone, Copy, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[serde(transparent)]
#[repr(transparent)]
pub struct Tagged<Marker>(u8, #[serde(skip)] PhantomData<Marker>);

impl<E: Choice> Tag<E> {
    /// The stored variant. An invalid byte reads as the first variant.
    #[inline]
    pub fn get(self) -> E {
        E::ALL.get(usize::from(self.0)).copied().unwrap_or(E::ALL[0])
    }
}

impl<E: Choice> From<E> for Tag<E> {
    #[inline]
    fn from(choice: E) -> Self {
        Self(choice.index() as u8, PhantomData)
    }
}

impl<E: Choice> PartialEq<E> for Tag<E> {
    #[inline]
    fn eq(&self, choice: &E) -> bool {
        self.get() == *choice
    }
}

impl<E: Choice> Default for Tag<E> {
    fn default() -> Self {
        Self(0, PhantomData)
    }
}

impl<E: Choice> fmt::Debug for Tag<E> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.get().name())
    }
}

impl<E: Choice> Value for Tag<E> {
    const SHAPE: Shape = Shape::Choice(E::NAMES, E::SINCE);
}

/// A boolean stored in one byte.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Pod, Zeroable, Serialize)]
#[repr(transparent)]
pub struct Flag(u8);

impl Flag {
    /// Whether it is set.
    #[inline]
    pub fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Flag {
    #[inline]
    fn from(set: bool) -> Self {
        Self(set.into())
    }
}

impl Value for Flag {
    const SHAPE: Shape = Shape::Flag;
}
