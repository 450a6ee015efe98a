//! What has to be known of a compressed frame before a decoder is trusted with it.

/// Undoes DICOM's run-length coding into little-endian samples. The library's decoder panics on a short segment.
pub(super) fn run_lengths(frame: &[u8], pixels: usize, width: usize) -> Option<Vec<u8>> {
    /// Two bytes stand for 128 at most.
    const TIGHTEST: usize = 64;
    let (header, _) = frame.get(..64).filter(|_| pixels * width <= frame.len() * TIGHTEST)?.as_chunks();
    let word = |index: usize| u32::from_le_bytes(header[index]) as usize;
    let mut samples = vec![0; pixels * width];
    // Each segment has one byte of every sample, the highest first.
    for segment in 0..Some(width).filter(|&width| word(0) == width)? {
        let (mut rest, mut bytes) = (frame.get(word(1 + segment)..)?, Vec::with_capacity(pixels));
        while bytes.len() < pixels {
            match rest.split_off_first()?.cast_signed() {
                -128 => {}
                repeats @ ..0 => {
                    bytes.resize(bytes.len() + 1 + usize::from(repeats.unsigned_abs()), *rest.split_off_first()?);
                }
                count => bytes.extend(rest.split_off(..=usize::from(count.unsigned_abs()))?),
            }
        }
        samples
            .iter_mut()
            .skip(width - 1 - segment)
            .step_by(width)
            .zip(bytes)
            .for_each(|(sample, byte)| *sample = byte);
    }
    Some(samples)
}

/// Whether a JPEG or JPEG 2000 stream is of one channel and of this size. Decoders go by the stream's own word.
pub(super) fn has_size(stream: &[u8], [columns, rows]: [u64; 2]) -> bool {
    /// A decoder sets aside much for each tile.
    const SMALLEST_TILE: u64 = 16;
    let number = |at: usize, bytes: usize| {
        Some(stream.get(at..at + bytes)?.iter().fold(0, |it, &byte| it << 8 | u64::from(byte)))
    };
    let check = || {
        if !stream.starts_with(&[0xff, 0xd8]) {
            let size = stream.windows(4).position(|mark| mark == [0xff, 0x4f, 0xff, 0x51])? + 8;
            let field = |index: usize| number(size + 4 * index, 4);
            let is_tiled_sanely = field(4)? >= SMALLEST_TILE.min(columns) && field(5)? >= SMALLEST_TILE.min(rows);
            let own = [field(0)?.checked_sub(field(2)?)?, field(1)?.checked_sub(field(3)?)?, number(size + 32, 2)?];
            return Some(own == [columns, rows, 1] && is_tiled_sanely);
        }
        let mut at = 2;
        loop {
            match number(at, 2)? {
                0xffff => at += 1,
                0xffc0..=0xffc3 => {
                    return Some([number(at + 7, 2)?, number(at + 5, 2)?, number(at + 9, 1)?] == [columns, rows, 1]);
                }
                _ => at += 2 + number(at + 2, 2)? as usize,
            }
        }
    };
    check() == Some(true)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn run_lengths_are_undone_and_a_short_segment_is_refused() {
        let mut frame = [2_u32, 64, 66].map(u32::to_le_bytes).concat();
        frame.resize(64, 0);
        frame.extend([0xfe, 1, 0x80, 2, 7, 8, 9]);
        assert_eq!(run_lengths(&frame, 3, 2).unwrap(), [7, 1, 8, 1, 9, 1]);
        assert_eq!(run_lengths(&frame[..frame.len() - 1], 3, 2), None);
    }

    #[test]
    fn a_stream_that_claims_another_size_is_told() {
        let jpeg = [0xff, 0xd8, 0xff, 0xe0, 0, 2, 0xff, 0xc3, 0, 11, 16, 0, 3, 0, 4, 1];
        assert!(has_size(&jpeg, [4, 3]) && !has_size(&jpeg, [3, 4]));
    }
}
