//! DICOM: one file of one frame or many, a segmentation, a structure set, or a folder that holds a series.

mod data_set;
mod fields;
mod file;
mod filling;
mod frame;
mod jpeg_2000;
mod packed;
mod pixels;
mod stack;
mod structures;

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use data_set::DataSet;
use dicom_dictionary_std::tags;
use file::File;
use frame::Frame;
use stack::Stack;

use super::{Convert, Format, Hints, Slice, Volume, pixel_grid, unreadable};
use crate::samples::Coding;

const DAMAGED_PIXELS: &str = "its compressed pixels are cut off or damaged.";
const UNSUPPORTED_CODEC: &str = "its pixels are compressed in a way that is not supported, such as lossy JPEG of 12 bits. \
    Decompress it with a DICOM toolkit.";

/// What an archive or a viewer leaves beside a series, and no mask is saved as.
const NOTES: [&str; 12] = ["txt", "md", "json", "xml", "csv", "tsv", "htm", "html", "pdf", "log", "ini", "db"];

/// By its mark, or by a name that promises it, so that a damaged file is an error and not passed over.
pub(super) fn is_dicom(path: &Path) -> bool {
    let is_index = path.file_name().is_some_and(|name| name.eq_ignore_ascii_case("DICOMDIR"));
    super::extension(path).is_some_and(|(_, format)| format == Format::Dicom) || (!is_index && File::has_mark(path))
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

pub(super) fn read_file<T>(path: &Path, hints: &Hints, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let (mut frames, file) = (Reading::new(), File::open(path)?);
    let fields = file.data_set()?;
    if structures::is_structure_set(&fields) {
        return structures::read(&fields, hints, convert);
    }
    frames.add(&fields, &file.syntax, hints, convert)?;
    frames.finish()
}

pub(super) fn read_series<T>(folder: &Path, hints: &Hints, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let (mut frames, mut series) = (Reading::new(), None);
    for path in visible(folder).map_err(unreadable)? {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        let in_file = |why| format!("{name}: {why}");
        let is_note = path.extension().is_none_or(|it| NOTES.iter().any(|note| it.eq_ignore_ascii_case(note)));
        let is_slice = path.is_file() && (is_dicom(&path) || path.metadata().is_ok_and(|file| file.len() == 0));
        let file = is_slice.then(|| File::open(&path)).transpose().map_err(in_file)?;
        let fields = file.as_ref().map(File::data_set).transpose().map_err(in_file)?;
        if let Some((file, fields)) = file.as_ref().zip(fields.as_ref()).filter(|(_, fields)| !is_derived(fields)) {
            let own = fields.word(tags::SERIES_INSTANCE_UID);
            if *series.get_or_insert_with(|| own.to_owned()) != own {
                return Err("it holds more than one series. Give each a folder of its own.".to_owned());
            }
            frames.add(fields, &file.syntax, hints, convert).map_err(in_file)?;
        } else if !hints.is_scan_beside && (is_slice || !is_note || path.is_dir()) {
            return Err(format!("it holds {name} beside the slices of a series. Give the series a folder of its own."));
        }
    }
    frames.finish()
}

/// Whether it is something that was made from a series, and is often exported into its folder.
fn is_derived(file: &DataSet) -> bool {
    let is_of_many_frames = || file.number(tags::NUMBER_OF_FRAMES).is_ok_and(|count| count > Some(1.0));
    match file.word(tags::MODALITY) {
        b"RTSTRUCT" | b"RTPLAN" | b"REG" | b"SR" => true,
        b"SEG" | b"RTDOSE" => is_of_many_frames(),
        _ => false,
    }
}

/// Whether the frames of a file are a film.
fn is_in_time(file: &DataSet) -> bool {
    let counts = [tags::NUMBER_OF_TEMPORAL_POSITIONS, tags::NUMBER_OF_TIME_SLICES, tags::NUMBER_OF_TIME_SLOTS];
    let moments = file
        .items(tags::PER_FRAME_FUNCTIONAL_GROUPS_SEQUENCE)
        .iter()
        .flat_map(|it| it.items(tags::FRAME_CONTENT_SEQUENCE));
    let is_several = |fields: &DataSet, tag| fields.number(tag).is_ok_and(|count| count > Some(1.0));
    [tags::FRAME_TIME, tags::FRAME_TIME_VECTOR, tags::TIME_SLICE_VECTOR]
        .into_iter()
        .any(|tag| !file.word(tag).is_empty())
        || counts.into_iter().any(|tag| is_several(file, tag))
        || moments.into_iter().any(|content| is_several(content, tags::TEMPORAL_POSITION_INDEX))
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

    fn add(&mut self, file: &DataSet, syntax: &str, hints: &Hints, convert: &mut Convert<T>) -> Result<(), String> {
        let pixels = pixels::Pixels::new(file, syntax)?;
        let [columns, rows, count] = pixels.size;
        pixel_grid([columns, rows, count + self.frames.len() as u64])?;
        if *self.size.get_or_insert([columns, rows]) != [columns, rows] {
            return Err("it has another size than the slices before it.".to_owned());
        }
        for segment in file.items(tags::SEGMENT_SEQUENCE) {
            let name = file.label(segment.word(tags::SEGMENT_LABEL));
            self.segments.extend(segment.number(tags::SEGMENT_NUMBER)?.map(|number| (number as i64, name)));
        }
        let is_share = file.word(tags::SEGMENTATION_TYPE) == b"FRACTIONAL";
        let whole =
            file.number(tags::MAXIMUM_FRACTIONAL_VALUE)?.filter(|&it| is_share && hints.wants_shares && it > 0.0);
        self.is_fractional |= is_share;
        self.has_burned_in_text |= file.word(tags::BURNED_IN_ANNOTATION) == b"YES";
        let offsets = file.all_numbers(tags::GRID_FRAME_OFFSET_VECTOR)?;
        for index in 0..count as usize {
            let frame = Frame::new(file, index, &offsets)?;
            // Frames that have places show by those whether they are of one time.
            if index == 1 && frame.position.is_none() && is_in_time(file) {
                return Err("its frames are points in time. Save the one to measure on its own.".to_owned());
            }
            let (slope, is_segment) = (frame.slope / whole.unwrap_or(1.0), frame.segment.is_some() && !is_share);
            let coding = Coding { slope, intercept: frame.intercept, is_segment, is_share, ..pixels.coding };
            let content = pixels.convert(index, coding, convert)?;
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
            number: frame.number,
            segment: frame.segment,
            ..Slice::new(index, content)
        };
        let slices = frames.iter().zip(indices).zip(contents).map(slice).collect();
        Ok(Volume {
            slices,
            segments,
            is_fractional,
            has_burned_in_text,
            ..Volume::new("dicom", grid, is_oriented, Vec::new())
        })
    }
}
