use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use bytemuck::{Pod, Zeroable};
use serde::{Serialize, Serializer};

use super::{Choice, Field, Shape, Value};

/// An array in the state with one `T` for each of the `N` variants of `E`, such as
/// `PerChoice<Hero, u32, { Hero::COUNT }>`.
///
/// It has the image of `[T; N]`, but leaves out the variants that are newer than the match. So the
/// enum can grow, and old replays keep their hashes.
pub type PerChoice<E, T, const N: usize> = PerChoiceOf<PhantomData<E>, [T; N]>;

/// The type behind [`PerChoice`]. Its parameters are wrapped for the reason that
/// [`Tagged`](super::Tagged) gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub struct PerChoiceOf<Marker, Array>(Array, PhantomData<Marker>);

impl<E: Choice, T: Value, const N: usize> PerChoice<E, T, N> {
    const FIELDS: [Field; N] = {
        assert!(N == E::ALL.len(), "the length of a `PerChoice` is the enum's `COUNT`");
        let mut fields = [Field { name: "", offset: 0, since: 0, shape: &T::SHAPE }; N];
        let mut index = 0;
        while index < N {
            fields[index].name = E::NAMES[index];
            fields[index].offset = index * size_of::<T>();
            fields[index].since = E::SINCE[index];
            index += 1;
        }
        fields
    };
}

impl<E: Choice, T: Value, const N: usize> Value for PerChoice<E, T, N> {
    const SHAPE: Shape = Shape::Record(&Self::FIELDS);
}

impl<E, T: Default, const N: usize> Default for PerChoice<E, T, N> {
    fn default() -> Self {
        Self(std::array::from_fn(|_| T::default()), PhantomData)
    }
}

impl<E: Choice, T, const N: usize> Index<E> for PerChoice<E, T, N> {
    type Output = T;

    #[inline]
    fn index(&self, choice: E) -> &T {
        &self.0[choice.index()]
    }
}

impl<E: Choice, T, const N: usize> IndexMut<E> for PerChoice<E, T, N> {
    #[inline]
    fn index_mut(&mut self, choice: E) -> &mut T {
        &mut self.0[choice.index()]
    }
}

impl<E, T: Serialize, const N: usize> Serialize for PerChoice<E, T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0[..].serialize(serializer)
    }
}
