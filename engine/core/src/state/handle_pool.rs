use std::ops::{Index, IndexMut};

use super::{Handle, Pool, SectionNames, Stamp, StateField, Value, Visitor, VisitorMut};

/// A [`Pool`] whose records have [`Handle`]s, so that they can refer to each other.
///
/// The records stay packed and in the order of their insertion, and only live ones are hashed. Handles
/// count up, so a lookup is a binary search. It never allocates after [`new`](Self::new).
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HandlePool<T: Value> {
    records: Pool<T>,
    /// Each record's handle, in ascending order.
    handles: Pool<Handle<T>>,
    /// The number of the last handle that was issued.
    issued: u32,
}

impl<T: Value> HandlePool<T> {
    /// An empty pool with room for `capacity` records.
    pub fn new(capacity: usize) -> Self {
        Self { records: Pool::new(capacity), handles: Pool::new(capacity), issued: 0 }
    }

    /// The most records that the pool holds.
    pub fn capacity(&self) -> usize {
        self.records.capacity()
    }

    /// The number of records.
    pub fn len(&self) -> usize {
        self.records.len()
    }

    /// Whether there are no records.
    pub fn is_empty(&self) -> bool {
        self.records.is_empty()
    }

    /// Appends a record. `None` if the pool is full, or has issued all 2³² - 1 handles.
    pub fn insert(&mut self, record: T) -> Option<Handle<T>> {
        let handle = Handle::new(self.issued.checked_add(1)?);
        self.records.try_push(record).ok()?;
        self.handles.try_push(handle).ok()?;
        self.issued = handle.0;
        Some(handle)
    }

    /// Takes a record out, if it is still there. The others keep their order.
    pub fn remove(&mut self, handle: Handle<T>) -> Option<T> {
        let index = self.position(handle)?;
        self.handles.remove(index);
        Some(self.records.remove(index))
    }

    /// Keeps the records for which `keep` is true, in their order.
    pub fn retain(&mut self, mut keep: impl FnMut(Handle<T>, &mut T) -> bool) {
        let mut handles = self.handles.iter_mut();
        self.records.retain(|record| {
            let Some(handle) = handles.next() else { return false };
            if !keep(*handle, record) {
                *handle = Handle::NONE;
            }
            *handle != Handle::NONE
        });
        self.handles.retain(|handle| *handle != Handle::NONE);
    }

    /// Removes every record. Their handles are not issued again.
    pub fn clear(&mut self) {
        self.records.clear();
        self.handles.clear();
    }

    /// A handle's record, if it is still there.
    #[inline]
    pub fn get(&self, handle: Handle<T>) -> Option<&T> {
        self.position(handle).map(|index| &self.records[index])
    }

    /// Like [`get`](Self::get), for writing.
    #[inline]
    pub fn get_mut(&mut self, handle: Handle<T>) -> Option<&mut T> {
        self.position(handle).map(|index| &mut self.records[index])
    }

    /// Each record with its handle, oldest first.
    pub fn iter(&self) -> impl Iterator<Item = (Handle<T>, &T)> {
        self.handles.iter().copied().zip(self.records.iter())
    }

    /// Like [`iter`](Self::iter), for writing.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Handle<T>, &mut T)> {
        self.handles.iter().copied().zip(self.records.iter_mut())
    }

    /// The stamp of its records.
    pub(crate) fn stamp(&self) -> Stamp {
        self.records.stamp()
    }

    /// How many handles it has issued.
    pub(crate) fn issued(&self) -> u32 {
        self.issued
    }

    /// The handles, and their records in the same order.
    pub(crate) fn slices(&self) -> (&[Handle<T>], &[T]) {
        (&self.handles, &self.records)
    }

    /// Like [`slices`](Self::slices), for writing the records.
    pub(crate) fn slices_mut(&mut self) -> (&[Handle<T>], &mut [T]) {
        (&self.handles, &mut self.records)
    }

    #[inline]
    fn position(&self, handle: Handle<T>) -> Option<usize> {
        self.handles.binary_search(&handle).ok().filter(|&index| index < self.records.len())
    }
}

/// Panics if the record is gone.
impl<T: Value> Index<Handle<T>> for HandlePool<T> {
    type Output = T;

    #[track_caller]
    fn index(&self, handle: Handle<T>) -> &T {
        self.get(handle).expect("the handle's record is gone")
    }
}

impl<T: Value> IndexMut<Handle<T>> for HandlePool<T> {
    #[track_caller]
    fn index_mut(&mut self, handle: Handle<T>) -> &mut T {
        self.get_mut(handle).expect("the handle's record is gone")
    }
}

impl<T: Value> StateField for HandlePool<T> {
    #[inline]
    fn sections(&self, names: SectionNames, visitor: &mut impl Visitor) {
        visitor.visit(names.own, &self.records);
        visitor.visit(Some(names.handles), &self.handles);
        visitor.visit(Some(names.issued), &self.issued);
    }

    #[inline]
    fn sections_mut(&mut self, visitor: &mut impl VisitorMut) {
        visitor.visit(&mut self.records);
        visitor.visit(&mut self.handles);
        visitor.visit(&mut self.issued);
    }

    fn check(&self) -> Result<(), &'static str> {
        let is_sound = self.handles.len() == self.records.len()
            && self.handles.is_sorted_by(|earlier, later| earlier < later)
            && self.handles.iter().all(|handle| (1..=self.issued).contains(&handle.0));
        is_sound.then_some(()).ok_or("the handles are not those of the records")
    }
}
