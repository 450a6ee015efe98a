//! Measures images of several dates.

use std::path::{Path, PathBuf};

use imvar_engine::{Catalog, Measured};
use imvar_report::PassedOver;
use jiff::civil::Date;

use super::folder::{Contents, Skip, is_collection};
use super::{Options, Profiles};

/// What [`measure_series`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Series {
    /// Each image's label, its place in time and its measures, as a [`Trend`](imvar_report::Trend) takes them.
    pub measured: Vec<(String, f64, Measured)>,
    /// The images that could not be measured.
    pub failed: Vec<Measured>,
    /// Whether every image has a date. If not, they are evenly spaced, in the order given.
    pub are_dated: bool,
    /// The files in the folders that were not read.
    pub passed_over: Vec<PassedOver>,
}

/// Measures images, and folders of them, in the order of their dates.
///
/// A date is given as `DATE=PATH` or is in the path, as 2025-01-10 or 20250110.
pub fn measure_series(catalog: &Catalog, paths: &[impl AsRef<Path>], options: &Options) -> anyhow::Result<Series> {
    let (mut profiles, skip) = (Profiles::new(catalog, options)?, Skip::new(&options.skip)?);
    let (mut images, mut passed_over) = (Vec::<(Option<Date>, PathBuf)>::new(), Vec::new());
    for path in paths.iter().map(AsRef::as_ref) {
        super::refuse_password(path)?;
        let given = path.to_str().and_then(|typed| typed.split_once('=')).filter(|_| !path.exists());
        match given.and_then(|(date, image)| Some((date.parse().ok()?, image))) {
            Some((date, image)) => images.push((Some(date), image.into())),
            None if is_collection(path, &profiles) => {
                let contents = Contents::of(path, &profiles, &skip);
                images.extend(contents.images.iter().map(|image| (date_in(image), path.join(image))));
                passed_over.extend(contents.passed_over(path));
            }
            None => images.push((date_in(path), path.to_owned())),
        }
    }
    profiles.prepare(images.iter().map(|(_, image)| image))?;
    let are_dated = images.iter().all(|(date, _)| date.is_some());
    if are_dated {
        images.sort();
    }
    passed_over.sort();

    let paths: Vec<_> = images.iter().map(|(_, image)| image.as_path()).collect();
    let each_alone = |image: &&Path| match profiles.of(image) {
        Ok(profile) => profile.measure(image),
        Err(error) => Measured::failed(image.display().to_string(), error),
    };
    let followed = paths.first().and_then(|first| profiles.of(first).ok()?.measure_series(&paths));
    let files = followed.unwrap_or_else(|| options.in_parallel(&paths, each_alone));
    let mut series = Series { measured: Vec::new(), failed: Vec::new(), are_dated, passed_over };
    for (turn, ((date, image), file)) in images.iter().zip(files).enumerate() {
        match date.filter(|_| are_dated) {
            _ if file.error.is_some() => series.failed.push(file),
            Some(date) => series.measured.push((date.to_string(), date.duration_since(Date::ZERO).as_secs_f64(), file)),
            None => series.measured.push((image.display().to_string(), turn as f64, file)),
        }
    }
    Ok(series)
}

/// The last, since a folder above may be named for another day.
fn date_in(path: &Path) -> Option<Date> {
    let path = path.to_string_lossy();
    let numbers: Vec<_> = path.split(|letter: char| !letter.is_ascii_digit()).collect();
    let date = |at: usize| match &numbers[at..] {
        [year, month, day, ..] if [year, month, day].map(|it| it.len()) == [4, 2, 2] => {
            format!("{year}-{month}-{day}").parse().ok()
        }
        [whole, ..] if whole.len() == 8 => whole.parse().ok(),
        _ => None,
    };
    (0..numbers.len()).rev().filter_map(date).find(|date: &Date| (1900..2200).contains(&date.year()))
}
