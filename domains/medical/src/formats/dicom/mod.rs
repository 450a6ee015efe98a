//! DICOM: one file of one frame or many, a segmentation, or a folder that holds a series.

mod data_set;
mod fields;
mod file;
mod frame;
mod packed;
mod pixels;
mod stack;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use data_set::DataSet;
use dicom_dictionary_std::tags;
use file::File;
use frame::Frame;
use stack::Stack;

use super::{Convert, Slice, Volume, pixel_grid, unreadable};

/// By its mark, or by a name that promises it, so that a damaged file is an error and not passed over.
pub(super) fn is_dicom(path: &Path) -> bool {
    let has_extension =
        path.extension().is_some_and(|it| ["dcm", "dicom", "ima"].iter().any(|known| it.eq_ignore_ascii_case(known)));
    let is_index = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("DICOMDIR"));
    has_extension || (!is_index && File::has_mark(path))
}

/// Whether some files of a folder are slices of one series. If none are, it is a folder of separate images.
pub(super) fn is_series(folder: &Path) -> bool {
    let place_in_series = |file: &DataSet| {
        let place = file.numbers::<3>(tags::IMAGE_POSITION_PATIENT).ok()??;
        Some((place.map(f64::to_bits), file.word(tags::SERIES_INSTANCE_UID).to_owned()))
    };
    let mut places = HashMap::new();
    let files = visible(folder).unwrap_or_default().into_iter().filter(|path| path.is_file() && is_dicom(path));
    files
        .filter_map(|path| File::peek(&path, tags::IMAGE_POSITION_PATIENT, place_in_series)?)
        .any(|(place, series)| *places.entry(series).or_insert(place) != place)
}

fn visible(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    paths.retain(|path| !path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b".")));
    paths.sort();
    Ok(paths)
}

pub(super) fn read_file<T>(path: &Path, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let (mut frames, file) = (Reading::new(), File::open(path)?);
    frames.add(&file.data_set()?, &file.syntax, convert)?;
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
            let in_file = |why| format!("{name}: {why}");
            let file = File::open(&path).map_err(in_file)?;
            let fields = file.data_set().map_err(in_file)?;
            let own = fields.word(tags::SERIES_INSTANCE_UID);
            if *series.get_or_insert_with(|| own.to_owned()) != own {
                return Err("it holds more than one series. Give each a folder of its own.".to_owned());
            }
            frames.add(&fields, &file.syntax, convert).map_err(in_file)?;
        }
    }
    frames.finish()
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

    fn add(&mut self, file: &DataSet, syntax: &str, convert: &mut Convert<T>) -> Result<(), String> {
        let pixels = pixels::Pixels::new(file, syntax)?;
        let [columns, rows, count] = pixels.size;
        pixel_grid([columns, rows, count + self.frames.len() as u64])?;
        if *self.size.get_or_insert([columns, rows]) != [columns, rows] {
            return Err("it has another size than the slices before it.".to_owned());
        }
        for segment in file.items(tags::SEGMENT_SEQUENCE) {
            let name = file.text(segment.word(tags::SEGMENT_LABEL));
            self.segments.extend(segment.number(tags::SEGMENT_NUMBER)?.map(|number| (number as i64, name)));
        }
        self.is_fractional |= file.word(tags::SEGMENTATION_TYPE) == b"FRACTIONAL";
        self.has_burned_in_text |= file.word(tags::BURNED_IN_ANNOTATION) == b"YES";
        let offsets = file.all_numbers(tags::GRID_FRAME_OFFSET_VECTOR)?;
        for index in 0..count as usize {
            let frame = Frame::new(file, index, &offsets)?;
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
        let slice = |((frame, index), content): ((&Frame, u32), T)| Slice {
            index,
            number: frame.number,
            segment: frame.segment,
            content,
        };
        let slices = frames.iter().zip(indices).zip(contents).map(slice).collect();
        Ok(Volume { format: "dicom", grid, is_oriented, slices, segments, is_fractional, has_burned_in_text })
    }
}
