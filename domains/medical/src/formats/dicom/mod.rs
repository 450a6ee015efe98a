//! DICOM: one file of one frame or many, a segmentation, a structure set, or a folder that holds a series.

mod data_set;
mod elements;
mod fields;
mod file;
mod filling;
mod frame;
mod jpeg_2000;
mod packed;
mod pixels;
mod purpose;
mod reading;
mod stack;
mod structures;

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use data_set::DataSet;
use dicom_dictionary_std::tags;
use file::File;
use imvar_engine::is_harmless_file;
use reading::Reading;

use super::{Convert, Format, Hints, Volume, unreadable};
use crate::unapplied::{Content, Purpose};

const DAMAGED_PIXELS: &str = "its compressed pixels are cut off or damaged.";
const UNSUPPORTED_CODEC: &str = "its pixels are compressed in a way that is not supported, such as lossy JPEG of 12 bits or \
    lossy HTJ2K. Decompress it with a DICOM toolkit.";

/// What an archive or a viewer leaves beside a series, and no mask is saved as.
const NOTES: [&str; 12] = ["txt", "md", "json", "xml", "csv", "tsv", "htm", "html", "pdf", "log", "ini", "db"];

/// By its mark, or by a name that promises it, so that a damaged file is an error and not passed over.
pub(super) fn is_dicom(path: &Path) -> bool {
    super::extension(path).is_some_and(|(_, format)| format == Format::Dicom) || File::has_mark(path)
}

/// Whether some files of a folder are slices of one series. If none are, it is a folder of separate images.
pub(super) fn is_series(folder: &Path) -> bool {
    let place_in_series = |file: &DataSet| {
        let place = file.numbers::<3>(tags::IMAGE_POSITION_PATIENT).ok()??;
        Some((place.map(f64::to_bits), file.word(tags::SERIES_INSTANCE_UID).to_owned()))
    };
    let mut places = HashMap::new();
    let files = listed(folder).unwrap_or_default().into_iter().filter(|path| path.is_file() && is_dicom(path));
    files
        .filter_map(|path| File::peek(&path, tags::IMAGE_POSITION_PATIENT, place_in_series)?)
        .any(|(place, series)| *places.entry(series).or_insert(place) != place)
}

/// All that is in it and is not harmless.
fn listed(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut paths: Vec<_> = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<_>>()?;
    paths.retain(|path| !path.file_name().is_some_and(is_harmless_file));
    paths.sort();
    Ok(paths)
}

pub(super) fn read_file<T: Clone>(path: &Path, hints: &Hints, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let (mut frames, file) = (Reading::new(), File::open(path)?);
    let fields = file.data_set()?;
    if structures::is_structure_set(&fields) {
        return structures::read(&fields, hints, convert);
    }
    frames.add(&fields, &file.syntax, hints, convert)?;
    frames.finish()
}

pub(super) fn read_series<T: Clone>(
    folder: &Path,
    hints: &Hints,
    convert: &mut Convert<T>,
) -> Result<Volume<T>, String> {
    let (mut frames, mut series, mut notes) = (Reading::new(), None, Vec::new());
    for path in listed(folder).map_err(unreadable)? {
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
        } else if !hints.is_scan_beside {
            if is_slice || !is_note || !path.is_file() {
                return Err(format!(
                    "it holds {name} beside the slices of a series. Give the series a folder of its own."
                ));
            }
            notes.push((format!("file {name}"), fs::read(&path).map_err(unreadable).map_err(in_file)?));
        }
    }
    let mut volume = frames.finish()?;
    notes.into_iter().for_each(|(name, bytes)| volume.unapplied.state(name, Purpose::Meaning, Content::Hidden(bytes)));
    Ok(volume)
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
