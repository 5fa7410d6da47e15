use std::cmp::Ordering;
use std::fmt;
use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};
use serde::{Deserialize, Serialize};

use super::{Shape, Value};

/// Names one record of a [`HandlePool`](crate::HandlePool) or one body of a [`Space`](crate::Space).
/// It can be kept in the state, and put in commands and events.
///
/// A pool never issues the same handle twice, so one whose record is gone finds nothing. A rollback
/// takes the issuing back with everything else.
#[derive(Pod, Zeroable, Serialize, Deserialize)]
#[serde(transparent, bound = "")]
#[repr(transparent)]
pub struct Handle<T>(pub(super) u32, #[serde(skip)] PhantomData<T>);

impl<T> Handle<T> {
    /// The handle of nothing, which is also the default.
    pub const NONE: Self = Self::new(0);

    pub(super) const fn new(number: u32) -> Self {
        Self(number, PhantomData)
    }
}

impl<T> Clone for Handle<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Handle<T> {}

impl<T> Default for Handle<T> {
    fn default() -> Self {
        Self::NONE
    }
}

impl<T> PartialEq for Handle<T> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl<T> Eq for Handle<T> {}

impl<T> PartialOrd for Handle<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// An older record's handle is the lesser.
impl<T> Ord for Handle<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.cmp(&other.0)
    }
}

impl<T> fmt::Debug for Handle<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "#{}", self.0)
    }
}

impl<T: Pod> Value for Handle<T> {
    const SHAPE: Shape = u32::SHAPE;
}
