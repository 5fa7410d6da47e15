//! The codes from which a run is built. Bits fill each byte from its lowest bit up.

/// Appends bits to a buffer.
pub(super) struct BitWriter<'a> {
    pub(super) bytes: &'a mut Vec<u8>,
    /// How many bits of the last byte are still free.
    pub(super) free: &'a mut u32,
}

impl BitWriter<'_> {
    /// Writes the low `count` bits of a value, whose other bits must be zero.
    #[inline]
    pub(super) fn bits(&mut self, value: u32, count: u32) {
        let mut value = u64::from(value);
        if let Some(last) = self.bytes.last_mut().filter(|_| *self.free > 0) {
            *last |= (value << (8 - *self.free)) as u8;
            value >>= *self.free;
        }
        let added = count.saturating_sub(*self.free).div_ceil(8);
        self.bytes.extend_from_slice(&value.to_le_bytes()[..added as usize]);
        *self.free = *self.free + 8 * added - count;
    }

    #[inline]
    pub(super) fn bit(&mut self, is_set: bool) {
        self.bits(is_set.into(), 1);
    }

    /// The Exp-Golomb code: `n` zeros, a one, and the `n` bits of `number + 1` below its highest.
    pub(super) fn number(&mut self, number: u32) {
        let width = (number + 1).ilog2();
        self.bits(1 << width, width + 1);
        self.bits(number + 1 - (1 << width), width);
    }

    /// A length and that many bytes.
    pub(super) fn string(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u32);
        bytes.iter().for_each(|&byte| self.bits(byte.into(), 8));
    }
}

/// Reads what a [`BitWriter`] wrote. Each method returns `None` at the end of the bytes.
#[derive(Clone, Copy)]
pub(super) struct BitReader<'a> {
    pub(super) bytes: &'a [u8],
    /// How many bits have been read.
    pub(super) position: usize,
}

impl BitReader<'_> {
    /// The next 56 bits or more, with zeros past the end.
    #[inline]
    pub(super) fn peek(&self) -> u64 {
        let rest = self.bytes.get(self.position / 8..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => rest.iter().rfold(0, |word, &byte| word << 8 | u64::from(byte)),
        };
        word >> (self.position % 8)
    }

    pub(super) fn bits_left(&self) -> usize {
        (8 * self.bytes.len()).saturating_sub(self.position)
    }

    #[inline]
    pub(super) fn skip(&mut self, count: u32) -> Option<()> {
        self.position += count as usize;
        (self.position <= 8 * self.bytes.len()).then_some(())
    }

    #[inline]
    pub(super) fn bits(&mut self, count: u32) -> Option<u32> {
        let value = self.peek() & ((1 << count) - 1);
        self.skip(count).map(|()| value as u32)
    }

    #[inline]
    pub(super) fn bit(&mut self) -> Option<bool> {
        self.bits(1).map(|bit| bit == 1)
    }

    #[inline]
    pub(super) fn number(&mut self) -> Option<u32> {
        let width = Some(self.peek().trailing_zeros()).filter(|&width| width < u32::BITS)?;
        self.skip(width + 1)?;
        Some((1 << width) - 1 + self.bits(width)?)
    }

    /// Reads a length and that many bytes into the buffer that `room_for` gives.
    pub(super) fn string<'b>(
        &mut self,
        room_for: impl FnOnce(usize) -> Option<&'b mut [u8]>,
    ) -> Option<()> {
        let len = self.number()? as usize;
        for byte in room_for(Some(len).filter(|&len| len <= self.bits_left() / 8)?)? {
            *byte = self.bits(8)? as u8;
        }
        Some(())
    }
}
