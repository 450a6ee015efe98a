//! Opens a TIFF file so that its numbers come out as they are stored.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::Path;

use tiff::decoder::Decoder;

const PHOTOMETRIC: u64 = 262;
const BLACK_IS_ZERO: u8 = 1;
const PALETTE: u8 = 3;

/// The decoder refuses a palette, inverts where white is zero, and drops the bands that follow red, green and blue.
/// So it is shown a file that says "black is zero".
pub(super) struct AsGrey {
    file: BufReader<File>,
    position: u64,
    /// Of the byte that says otherwise.
    mended: Option<u64>,
}

pub(super) type Tiff = Decoder<AsGrey>;

pub(super) fn open(path: &Path) -> tiff::TiffResult<Tiff> {
    let mut file = BufReader::new(File::open(path)?);
    let mended = photometric(&mut file)?.filter(|&(_, value)| value <= PALETTE).map(|(place, _)| place);
    file.rewind()?;
    Decoder::new(AsGrey { file, position: 0, mended })
}

/// The place and the value of the lower byte of that tag, in the first directory.
fn photometric(file: &mut BufReader<File>) -> io::Result<Option<(u64, u8)>> {
    let mut header = [0; 2];
    file.read_exact(&mut header)?;
    let is_little = header == *b"II";
    let number = |file: &mut BufReader<File>, bytes: usize| -> io::Result<u64> {
        let mut all = [0; 8];
        file.read_exact(if is_little { &mut all[..bytes] } else { &mut all[8 - bytes..] })?;
        Ok(if is_little { u64::from_le_bytes(all) } else { u64::from_be_bytes(all) })
    };
    let is_big = number(file, 2)? == 43;
    let (wide, count_bytes) = if is_big { (8, 8) } else { (4, 2) };
    file.seek(SeekFrom::Start(wide as u64))?;
    let directory = number(file, wide)?;
    file.seek(SeekFrom::Start(directory))?;
    for _ in 0..number(file, count_bytes)?.min(u16::MAX.into()) {
        let (tag, _type, _count) = (number(file, 2)?, number(file, 2)?, number(file, wide)?);
        if tag == PHOTOMETRIC {
            let place = file.stream_position()? + u64::from(!is_little);
            return Ok(Some((place, number(file, 2)? as u8)));
        }
        number(file, wide)?;
    }
    Ok(None)
}

impl Read for AsGrey {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        if let Some(at) = self.mended.and_then(|it| it.checked_sub(self.position)).filter(|&at| at < count as u64) {
            buffer[at as usize] = BLACK_IS_ZERO;
        }
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for AsGrey {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.position = self.file.seek(to)?;
        Ok(self.position)
    }
}
