use std::fmt;
use std::ops::{Deref, DerefMut};

use super::{Section, Shape, Stamp, Value};

/// A list of records whose capacity is fixed by the setup. It never allocates after
/// [`new`](Self::new), and only its live records are copied and hashed. A frame that takes no
/// mutable access to it does neither.
#[derive(serde::Serialize)]
#[serde(transparent)]
pub struct Pool<T> {
    records: Vec<T>,
    // A `Vec` may round its own capacity up, and differently on each platform.
    #[serde(skip)]
    capacity: usize,
    #[serde(skip)]
    stamp: Stamp,
}

impl<T: Value> Pool<T> {
    /// An empty pool with room for `capacity` records.
    pub fn new(capacity: usize) -> Self {
        Self { records: Vec::with_capacity(capacity), capacity, stamp: Stamp::NONE }
    }

    /// The most records that the pool holds.
    pub fn capacity(&self) -> usize {
        self.capacity
    }

    /// How many more records fit.
    pub fn room(&self) -> usize {
        self.capacity - self.records.len()
    }

    /// Appends a record, or hands it back if the pool is full.
    pub fn try_push(&mut self, record: T) -> Result<(), T> {
        if self.room() == 0 {
            return Err(record);
        }
        self.records_mut().push(record);
        Ok(())
    }

    /// Takes a record out. The others keep their order.
    pub fn remove(&mut self, index: usize) -> T {
        self.records_mut().remove(index)
    }

    /// Keeps the records for which `keep` is true, in their order.
    pub fn retain(&mut self, keep: impl FnMut(&mut T) -> bool) {
        self.records_mut().retain_mut(keep);
    }

    /// Removes every record.
    pub fn clear(&mut self) {
        self.records_mut().clear();
    }
}

impl<T> Pool<T> {
    pub(super) fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Every change goes through here.
    #[inline]
    fn records_mut(&mut self) -> &mut Vec<T> {
        self.stamp = Stamp::NONE;
        &mut self.records
    }
}

impl<T: PartialEq> PartialEq for Pool<T> {
    fn eq(&self, other: &Self) -> bool {
        self.records == other.records && self.capacity == other.capacity
    }
}

impl<T: Eq> Eq for Pool<T> {}

impl<T: fmt::Debug> fmt::Debug for Pool<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut pool = formatter.debug_struct("Pool");
        pool.field("records", &self.records).field("capacity", &self.capacity).finish()
    }
}

impl<T: Value> Clone for Pool<T> {
    fn clone(&self) -> Self {
        let mut copy = Self::new(self.capacity);
        copy.records.extend_from_slice(&self.records);
        copy
    }
}

impl<T> Deref for Pool<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.records
    }
}

impl<T> DerefMut for Pool<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        self.records_mut()
    }
}

impl<T: Value> Section for Pool<T> {
    fn shape(&self) -> &'static Shape {
        const { &T::SHAPE }
    }

    fn newest_revision(&self) -> u16 {
        const { T::SHAPE.newest_revision() }
    }

    fn pool_capacity(&self) -> Option<usize> {
        Some(self.capacity)
    }

    fn records(&self) -> usize {
        self.records.len()
    }

    fn bytes(&self) -> &[u8] {
        bytemuck::cast_slice(&self.records)
    }

    fn overwrite(&mut self, records: usize) -> &mut [u8] {
        assert!(records <= self.capacity, "{records} records in a pool of {}", self.capacity);
        self.records_mut().resize(records, T::zeroed());
        bytemuck::cast_slice_mut(self.records_mut())
    }

    fn stamp_mut(&mut self) -> Option<&mut Stamp> {
        Some(&mut self.stamp)
    }
}
