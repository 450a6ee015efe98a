//! Voxels that lie one after another, behind a header or in a file of their own, packed or not.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use flate2::bufread::{MultiGzDecoder, ZlibDecoder};

use super::{ensure_could_hold, unreadable};

/// Slicer writes some 1,000 bytes for each segment, and the extensions of a NIfTI seldom have more than a megabyte.
pub(super) const MOST_HEADER_BYTES: u64 = 16 << 20;

pub(super) type Opened = BufReader<File>;

pub(super) fn open(path: &Path) -> Result<Opened, String> {
    Ok(BufReader::with_capacity(1 << 16, File::open(path).map_err(unreadable)?))
}

/// The file that a header has its voxels in. Its name is the header's text, and so in no message.
pub(super) fn open_part(part: &Path) -> Result<Opened, String> {
    if part.is_file() { open(part) } else { Err("the file that holds its voxels is missing.".to_owned()) }
}

pub(super) struct Stream {
    source: Box<dyn Read>,
    file_bytes: u64,
    is_packed: bool,
}

impl Stream {
    /// From where a file stands. One that `is_packed` is so by gzip or by zlib.
    pub(super) fn new(mut file: Opened, is_packed: bool) -> Result<Self, String> {
        let file_bytes = file.get_ref().metadata().map_err(unreadable)?.len();
        let source: Box<dyn Read> = match is_packed {
            true if is_gzip(&mut file)? => Box::new(MultiGzDecoder::new(file)),
            true => Box::new(ZlibDecoder::new(file)),
            false => Box::new(file),
        };
        Ok(Self { source, file_bytes, is_packed })
    }

    /// Of a file that is gzipped as a whole, or not at all.
    pub(super) fn whole(mut file: Opened) -> Result<Self, String> {
        let is_packed = is_gzip(&mut file)?;
        Self::new(file, is_packed)
    }

    /// Of voxels that take these many bytes, after so many others; -1 puts them at the end of the file.
    pub(super) fn after(mut file: Opened, is_packed: bool, skipped: i64, bytes: u64) -> Result<Self, String> {
        if skipped == -1 && !is_packed {
            let length = file.get_ref().metadata().map_err(unreadable)?.len();
            let start = file.stream_position().map_err(unreadable)?.max(length.saturating_sub(bytes));
            file.seek(io::SeekFrom::Start(start)).map_err(unreadable)?;
            return Self::new(file, false);
        }
        let mut stream = Self::new(file, is_packed)?;
        stream.skip(skipped.try_into().map_err(|_| "its header does not say where its voxels start.")?)?;
        Ok(stream)
    }

    pub(super) fn skip(&mut self, bytes: u64) -> Result<(), String> {
        io::copy(&mut self.source.by_ref().take(bytes), &mut io::sink()).map(drop).map_err(unreadable)
    }

    /// The next so many, or as many as there are, which belong to a header.
    pub(super) fn bytes(&mut self, count: u64) -> Result<Vec<u8>, String> {
        let mut bytes = Vec::new();
        self.source.by_ref().take(count.min(MOST_HEADER_BYTES + 1)).read_to_end(&mut bytes).map_err(unreadable)?;
        if bytes.len() as u64 > MOST_HEADER_BYTES {
            return Err(format!("its header is past the limit of {} MiB.", MOST_HEADER_BYTES >> 20));
        }
        Ok(bytes)
    }

    pub(super) fn fill(&mut self, bytes: &mut [u8]) -> Result<(), String> {
        self.source.read_exact(bytes).map_err(unreadable)
    }

    /// Makes something of each slice.
    pub(super) fn slices<T>(
        mut self,
        count: u32,
        slice_bytes: u64,
        mut make: impl FnMut(&[u8]) -> Result<T, String>,
    ) -> Result<Vec<T>, String> {
        ensure_could_hold(slice_bytes * u64::from(count), self.file_bytes, self.is_packed)?;
        let mut bytes = vec![0; slice_bytes as usize];
        let contents =
            (0..count).map(|_| self.fill(&mut bytes).and_then(|()| make(&bytes))).collect::<Result<_, _>>()?;
        // Only a read at the end has gzip look at its checksum.
        self.skip(1).map(|()| contents)
    }
}

fn is_gzip(file: &mut Opened) -> Result<bool, String> {
    Ok(file.fill_buf().map_err(unreadable)?.starts_with(&[0x1f, 0x8b]))
}

/// The file that a header names, from the header's folder.
pub(super) fn part(header: &Path, name: &str) -> Result<PathBuf, String> {
    if name.split_whitespace().next() == Some("LIST") || (name.contains('%') && name.contains(' ')) {
        return Err("its voxels are in a list of files, which is not supported. Save it as one file.".to_owned());
    }
    Ok(header.with_file_name(name.trim_start_matches("./")))
}
