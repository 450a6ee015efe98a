//! DICOM: one file of one frame or many, a segmentation, or a folder that holds a series.

mod header;
mod packed;
mod pixels;
mod stack;
mod structure;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use dicom_dictionary_std::tags;
use dicom_object::DefaultDicomObject;
use header::{Fields, Frame};
use stack::Stack;

use super::{Convert, Slice, Volume, opening, pixel_grid, unreadable};

/// Of one file, which is in memory whole.
const MOST_BYTES: u64 = 4 << 30;

/// By its mark, or by a name that promises it, so that a damaged file is an error and not passed over.
pub(super) fn is_dicom(path: &Path) -> bool {
    let has_extension =
        path.extension().is_some_and(|it| ["dcm", "dicom", "ima"].iter().any(|known| it.eq_ignore_ascii_case(known)));
    let is_index = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("DICOMDIR"));
    has_extension || (!is_index && opening::<132>(path).is_some_and(|bytes| bytes.ends_with(b"DICM")))
}

/// Whether some files of a folder are slices of one series. If none are, it is a folder of separate images.
pub(super) fn is_series(folder: &Path) -> bool {
    let mut places = HashMap::new();
    visible(folder).unwrap_or_default().iter().filter(|path| path.is_file() && is_dicom(path)).any(|path| {
        let Ok(file) = open(path) else { return false };
        let place = file.numbers::<3>(tags::IMAGE_POSITION_PATIENT).ok().flatten().map(|place| place.map(f64::to_bits));
        place.is_some_and(|place| *places.entry(file.text(tags::SERIES_INSTANCE_UID)).or_insert(place) != place)
    })
}

fn visible(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    paths.retain(|path| !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")));
    paths.sort();
    Ok(paths)
}

pub(super) fn read_file<T>(path: &Path, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let mut frames = Reading::new();
    frames.add(&open(path)?, convert)?;
    frames.finish()
}

pub(super) fn read_series<T>(folder: &Path, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let (mut frames, mut series) = (Reading::new(), None);
    for path in visible(folder).map_err(unreadable)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let is_mask = name.to_ascii_lowercase().contains(".nii");
        if path.is_dir() || is_mask {
            return Err(format!("it holds {name} beside the slices of a series. Give the series a folder of its own."));
        } else if is_dicom(&path) || path.metadata().is_ok_and(|file| file.len() == 0) {
            let file = open(&path).map_err(|why| format!("{name}: {why}"))?;
            let own = file.text(tags::SERIES_INSTANCE_UID);
            if *series.get_or_insert_with(|| own.clone()) != own {
                return Err("it holds more than one series. Give each a folder of its own.".to_owned());
            }
            frames.add(&file, convert).map_err(|why| format!("{name}: {why}"))?;
        }
    }
    frames.finish()
}

/// The library's own errors may quote the header, so none of them is passed on.
fn open(path: &Path) -> Result<DefaultDicomObject, String> {
    if path.metadata().map_err(unreadable)?.len() > MOST_BYTES {
        return Err(format!("it is larger than the limit of {} GiB.", MOST_BYTES >> 30));
    }
    let bytes = fs::read(path).map_err(unreadable)?;
    let file = structure::is_sound(&bytes, MOST_BYTES).then(|| dicom_object::from_reader(&bytes[..]).ok());
    file.flatten().ok_or_else(|| "it is cut off, damaged or no DICOM file.".to_owned())
}

/// The frames that have been read.
struct Reading<T> {
    frames: Vec<(Frame, T)>,
    size: Option<[u64; 2]>,
    segments: BTreeMap<i64, String>,
    is_fractional: bool,
    has_burned_in_text: bool,
}

impl<T> Reading<T> {
    fn new() -> Self {
        Self {
            frames: Vec::new(),
            size: None,
            segments: BTreeMap::new(),
            is_fractional: false,
            has_burned_in_text: false,
        }
    }

    fn add(&mut self, file: &DefaultDicomObject, convert: &mut Convert<T>) -> Result<(), String> {
        let pixels = pixels::Pixels::new(file)?;
        let [columns, rows, count] = pixels.size;
        pixel_grid([columns, rows, count + self.frames.len() as u64])?;
        if *self.size.get_or_insert([columns, rows]) != [columns, rows] {
            return Err("it has another size than the slices before it.".to_owned());
        }
        for segment in file.items(tags::SEGMENT_SEQUENCE) {
            let name = segment.text(tags::SEGMENT_LABEL).unwrap_or_default();
            self.segments.extend(segment.number(tags::SEGMENT_NUMBER)?.map(|number| (number as i64, name)));
        }
        self.is_fractional |= file.text(tags::SEGMENTATION_TYPE).is_some_and(|kind| kind == "FRACTIONAL");
        self.has_burned_in_text |= file.text(tags::BURNED_IN_ANNOTATION).is_some_and(|has| has == "YES");
        for index in 0..count as usize {
            let frame = Frame::new(file, index)?;
            let content = pixels.convert(index, &frame, convert)?;
            self.frames.push((frame, content));
        }
        Ok(())
    }

    fn finish(self) -> Result<Volume<T>, String> {
        let Self { frames, size, segments, is_fractional, has_burned_in_text } = self;
        let (frames, contents): (Vec<_>, Vec<_>) = frames.into_iter().unzip();
        let Stack { grid, is_oriented, indices } =
            Stack::new(&frames, size.ok_or("the folder has no DICOM files.")?, !segments.is_empty())?;
        let slice = |((frame, index), content): ((&Frame, u32), T)| Slice { index, segment: frame.segment, content };
        let slices = frames.iter().zip(indices).zip(contents).map(slice).collect();
        Ok(Volume { format: "dicom", grid, is_oriented, slices, segments, is_fractional, has_burned_in_text })
    }
}
