//! Takes numbers from the front of some bytes, and never more than there are.

pub(super) struct Cursor<'b>(pub(super) &'b [u8]);

pub(super) const CUT_OFF: &str = "it is cut off";

impl<'b> Cursor<'b> {
    #[inline]
    pub(super) fn take(&mut self, count: usize) -> Result<&'b [u8], String> {
        self.0.split_off(..count).ok_or_else(|| CUT_OFF.to_owned())
    }

    #[inline]
    pub(super) fn array<const N: usize>(&mut self) -> Result<[u8; N], String> {
        let (array, rest) = self.0.split_first_chunk().ok_or(CUT_OFF)?;
        self.0 = rest;
        Ok(*array)
    }

    /// As many bytes as the little-endian count before them says.
    #[inline]
    pub(super) fn counted(&mut self) -> Result<&'b [u8], String> {
        let count = u32::from_le_bytes(self.array()?);
        self.take(count as usize)
    }
}
