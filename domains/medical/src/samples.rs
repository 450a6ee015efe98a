//! One slice as its file stores it, and the values that this stands for.

/// How a number is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Number {
    Unsigned,
    Signed,
    Float,
}

/// How the samples of a slice are stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Coding {
    pub(crate) number: Number,
    /// 1, 2, 4 or 8.
    pub(crate) bytes: usize,
    /// How many of the lowest bits hold a whole number.
    pub(crate) bits: u32,
    pub(crate) is_big_endian: bool,
    pub(crate) slope: f64,
    pub(crate) intercept: f64,
    /// Whether it only says which pixels are in a segment, so that no threshold applies.
    pub(crate) is_segment: bool,
    /// Whether it says how much of each pixel is in a segment.
    pub(crate) is_share: bool,
}

pub(crate) struct Samples<'b> {
    pub(crate) bytes: &'b [u8],
    pub(crate) columns: u32,
    pub(crate) coding: Coding,
}

impl Coding {
    /// Numbers that are the values themselves, in the machine's order of bytes.
    pub(crate) fn plain(number: Number, bytes: usize) -> Self {
        let is_big_endian = cfg!(target_endian = "big");
        Self {
            number,
            bytes,
            bits: 8 * bytes as u32,
            is_big_endian,
            slope: 1.0,
            intercept: 0.0,
            is_segment: false,
            is_share: false,
        }
    }

    #[inline]
    pub(crate) fn value(&self, sample: &[u8]) -> f64 {
        let word = word(sample, self.is_big_endian);
        let unused = u64::BITS - self.bits;
        let stored = match self.number {
            Number::Unsigned => (word << unused >> unused) as f64,
            Number::Signed => ((word << unused).cast_signed() >> unused) as f64,
            Number::Float if self.bytes == 4 => f32::from_bits(word as u32).into(),
            Number::Float => f64::from_bits(word),
        };
        stored * self.slope + self.intercept
    }
}

impl Samples<'_> {
    /// Calls `found` with the row, the first column, the column after the last, and the value of each stretch of equal
    /// samples. Masks are nearly all long stretches, which are passed over a row or a word at a time.
    pub(crate) fn stretches<E>(&self, mut found: impl FnMut(u32, u32, u32, f64) -> Result<(), E>) -> Result<(), E> {
        let width = self.coding.bytes;
        for (bytes, row) in self.bytes.chunks_exact(self.columns as usize * width).zip(0..) {
            if bytes[width..] == bytes[..bytes.len() - width] {
                found(row, 0, self.columns, self.coding.value(&bytes[..width]))?;
                continue;
            }
            let mut start = 0;
            while start < bytes.len() {
                // A stretch lasts as long as each byte is the one a sample before it.
                let (these, next) = (&bytes[start..], &bytes[start + width..]);
                let same = common_length(these, next);
                let end = start + width + (same & !(width - 1));
                let [first, last] = [start, end].map(|at| (at >> width.trailing_zeros()) as u32);
                found(row, first, last, self.coding.value(&these[..width]))?;
                start = end;
            }
        }
        Ok(())
    }
}

/// How many of their first bytes are the same.
#[inline]
fn common_length(a: &[u8], b: &[u8]) -> usize {
    let mut same = 0;
    for (&a, &b) in a.as_chunks().0.iter().zip(b.as_chunks().0) {
        match u128::from_le_bytes(a) ^ u128::from_le_bytes(b) {
            0 => same += a.len(),
            differing => return same + differing.trailing_zeros() as usize / 8,
        }
    }
    same + a[same..].iter().zip(&b[same..]).take_while(|(a, b)| a == b).count()
}

/// Up to eight bytes as a whole number.
#[inline]
pub(crate) fn word(bytes: &[u8], is_big_endian: bool) -> u64 {
    let append = |word: u64, &byte: &u8| word << 8 | u64::from(byte);
    if is_big_endian { bytes.iter().fold(0, append) } else { bytes.iter().rfold(0, append) }
}

/// One byte for each sample of 1, 2 or 4 bits, of which the first is the highest in its byte.
pub(crate) fn unpacked(row: &[u8], bits: usize, columns: usize) -> impl Iterator<Item = u8> {
    (0..columns).map(move |column| row[column * bits / 8] >> (8 - bits - column * bits % 8) & (u8::MAX >> (8 - bits)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twelve_signed_bits_are_extended_and_rescaled_in_stretches() {
        let coding =
            Coding { bits: 12, is_big_endian: true, slope: 2.0, intercept: 10.0, ..Coding::plain(Number::Signed, 2) };
        let bytes = [[0x0f, 0xff].repeat(40), [0x0f, 0x00].repeat(2)].concat();
        let mut found = Vec::new();
        let push = |row, start, end, value| {
            found.push((row, start, end, value));
            Ok::<_, ()>(())
        };
        Samples { bytes: &bytes, columns: 42, coding }.stretches(push).unwrap();
        assert_eq!(found, [(0, 0, 40, 8.0), (0, 40, 42, -502.0)]);
    }
}
