//! Voxels that lie one after another, behind a header or in a file of their own, packed or not.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use flate2::bufread::{MultiGzDecoder, ZlibDecoder};

use super::{ensure_could_hold, unreadable};

/// Of a header in text. Slicer writes some 1,000 bytes for each segment.
const MOST_HEADER_BYTES: u64 = 16 << 20;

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

/// The fields of a header in text. No message quotes a value, which may be a name.
pub(super) struct Fields(HashMap<String, String>);

impl Fields {
    /// Reads lines of a key, a separator and a value, up to the one that `is_last`. Keys lose their case and spaces.
    pub(super) fn read(file: &mut Opened, separator: char, is_last: fn(&str) -> bool) -> Result<Self, String> {
        let (mut fields, mut header) = (HashMap::new(), file.take(MOST_HEADER_BYTES));
        for line in header.by_ref().split(b'\n') {
            let line = line.map_err(unreadable)?;
            let line = imvar_engine::text::decode(&line);
            let line = line.trim();
            if let Some((key, value)) = line.split_once(separator).filter(|_| !line.starts_with('#')) {
                fields.insert(plain(key), value.trim().to_owned());
            }
            if is_last(&plain(line)) {
                return Ok(Self(fields));
            }
        }
        if header.limit() == 0 { Err("its header has no end.".to_owned()) } else { Ok(Self(fields)) }
    }

    /// Of the first of these keys that it has, which are one field's names with `|` between them.
    pub(super) fn text(&self, keys: &str) -> Option<&str> {
        keys.split('|').find_map(|key| self.0.get(&plain(key))).map(String::as_str)
    }

    /// A value that is a keyword, without case and spaces. It is empty if the field is absent.
    pub(super) fn word(&self, keys: &str) -> String {
        plain(self.text(keys).unwrap_or_default())
    }

    pub(super) fn keys(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    /// So many numbers, with spaces, commas or brackets around them.
    pub(super) fn numbers(&self, keys: &str, count: usize) -> Result<Option<Vec<f64>>, String> {
        let parse = |text: &str| {
            let words = text.split([' ', '\t', ',', '(', ')']).filter(|it| !it.is_empty() && *it != "none");
            let numbers: Option<Vec<f64>> = words.map(|word| word.parse().ok()).collect();
            numbers.filter(|all| all.len() == count).ok_or_else(|| unusable(keys))
        };
        self.text(keys).map(parse).transpose()
    }

    pub(super) fn whole(&self, keys: &str) -> Result<Option<i64>, String> {
        self.text(keys).map(|text| text.parse().map_err(|_| unusable(keys))).transpose()
    }

    /// The length of each axis, from the fields that give their number and their lengths.
    pub(super) fn sizes(&self, axes: &str, sizes: &str) -> Result<Vec<u64>, String> {
        let count = self.whole(axes)?.filter(|count| (1..=16).contains(count)).ok_or_else(|| unusable(axes))?;
        let lengths = self.numbers(sizes, count as usize)?.filter(|all| all.iter().all(|it| it.fract() == 0.0));
        Ok(lengths.ok_or_else(|| unusable(sizes))?.into_iter().map(|length| length as u64).collect())
    }
}

fn plain(text: &str) -> String {
    text.replace([' ', '\t'], "").to_ascii_lowercase()
}

pub(super) fn unusable(keys: &str) -> String {
    format!("its `{}` is missing or unusable.", keys.split('|').next().unwrap_or_default())
}

/// The file that a header names, from the header's folder.
pub(super) fn part(header: &Path, name: &str) -> Result<PathBuf, String> {
    if name.split_whitespace().next() == Some("LIST") || (name.contains('%') && name.contains(' ')) {
        return Err("its voxels are in a list of files, which is not supported. Save it as one file.".to_owned());
    }
    Ok(header.with_file_name(name.trim_start_matches("./")))
}
