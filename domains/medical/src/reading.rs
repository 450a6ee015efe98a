//! Reads an image, or two versions of one: as masks, with the scan beside them, or else by their values.

use std::path::{Path, PathBuf};

use crate::labels::NoMask;
use crate::mask::Mask;
use crate::options::{Kind, Options};
use crate::pose::Pyramid;
use crate::values::Values;
use crate::visits::Visit;
use crate::{differences, intensity, regions};

const FRACTIONS: &str = "its values are not whole numbers, and so no labels. Give `reader.min` and `reader.max`, or \
                         `reader.kind = \"image\"`.";

pub(crate) fn one(path: &Path, options: &Options) -> Result<Mask, String> {
    read(path, options, false).map(|visit| visit.mask)
}

pub(crate) fn visit(path: &Path, options: &Options) -> Result<Visit, String> {
    read(path, options, true)
}

fn read(path: &Path, options: &Options, wants_picture: bool) -> Result<Visit, String> {
    match as_mask(path, 1, options)? {
        Ok(mask) => Ok(with_scan(mask, options.scan(path, 1), options, wants_picture)),
        Err(NoMask::Fractions) => Err(FRACTIONS.to_owned()),
        Err(NoMask::Scattered) => {
            Ok(Visit { mask: differences::alone(&Values::read(path, &options.hints(path, 1))?), picture: None })
        }
    }
}

fn with_scan(mut mask: Mask, scan: Option<(String, PathBuf)>, options: &Options, wants_picture: bool) -> Visit {
    let values = scan.and_then(|(name, scan)| take_intensities(&mut [&mut mask], &name, &scan, options));
    Visit { mask, picture: values.filter(|_| wants_picture).as_ref().and_then(Pyramid::of_scan) }
}

pub(crate) fn both(paths: [&Path; 2], options: &Options) -> [Result<Mask, String>; 2] {
    let mut versions = each_of_both(paths, options);
    if let [Ok(baseline), Ok(candidate)] = &mut versions {
        baseline.reconcile_headers(candidate, options.range.is_some());
    }
    versions
}

fn each_of_both(paths: [&Path; 2], options: &Options) -> [Result<Mask, String>; 2] {
    match in_parallel(|side| as_mask(paths[side], side, options)) {
        [Ok(Ok(before)), Ok(Ok(after))] => {
            let [mut before, mut after] = with_scans([before, after], paths, options);
            if let Some(kinds) = &options.visits {
                kinds.tell(&mut before.mask, None);
                kinds.tell(&mut after.mask, Some(&before.mask));
                before.lay_on(&mut after);
            }
            [Ok(before.mask), Ok(after.mask)]
        }
        [Ok(Err(_)), Ok(Err(_))] | [Ok(Err(NoMask::Scattered)), Ok(_)] | [Ok(_), Ok(Err(NoMask::Scattered))] => {
            by_values(paths, options)
        }
        // A mask that was interpolated, beside one that was not, is a mistake to point out.
        [Ok(Ok(mask)), Ok(Err(_))] => [Ok(mask), Err(FRACTIONS.to_owned())],
        [Ok(Err(_)), Ok(Ok(mask))] => [Err(FRACTIONS.to_owned()), Ok(mask)],
        sides => sides.map(|side| side.map(|sound| sound.unwrap_or_else(|_| Mask::default()))),
    }
}

fn with_scans([mut before, mut after]: [Mask; 2], paths: [&Path; 2], options: &Options) -> [Visit; 2] {
    match [0, 1].map(|side| options.scan(paths[side], side)) {
        [Some((_, old)), Some((name, new))] if is_same_file(&old, &new) => {
            take_intensities(&mut [&mut before, &mut after], &name, &new, options);
            after.scan.shares_image = true;
            [before, after].map(|mask| Visit { mask, picture: None })
        }
        // One after the other, since a scan may take gigabytes.
        [old, new] => {
            [(before, old), (after, new)].map(|(mask, scan)| with_scan(mask, scan, options, options.visits.is_some()))
        }
    }
}

fn as_mask(path: &Path, side: usize, options: &Options) -> Result<Result<Mask, NoMask>, String> {
    match options.kind {
        Kind::Image => Ok(Err(NoMask::Scattered)),
        Kind::Mask => {
            regions::read(path, options, &options.hints(path, side))?.map(Ok).map_err(|_| FRACTIONS.to_owned())
        }
        Kind::Unknown => regions::read(path, options, &options.hints(path, side)),
    }
}

fn by_values(paths: [&Path; 2], options: &Options) -> [Result<Mask, String>; 2] {
    match in_parallel(|side| Values::read(paths[side], &options.hints(paths[side], side))) {
        [Ok(before), Ok(after)] => match differences::between(&before, &after, options) {
            Ok(both) => both.map(Ok),
            Err(why) => [Ok(Mask::default()), Err(why)],
        },
        sides => sides.map(|side| side.map(|_| Mask::default())),
    }
}

fn in_parallel<T: Send>(read: impl Fn(usize) -> T + Sync) -> [T; 2] {
    rayon::join(|| read(0), || read(1)).into()
}

/// Also if it is missing, or its folder is.
fn is_same_file(a: &Path, b: &Path) -> bool {
    let whole = |path: &Path| {
        let resolved = |start: &Path| Some(start.canonicalize().ok()?.join(path.strip_prefix(start).ok()?));
        path.ancestors().find_map(resolved).unwrap_or_else(|| PathBuf::from(path))
    };
    whole(a) == whole(b)
}

/// A mask can be judged without its scan, so one that cannot be read is said, and is no error.
fn take_intensities(masks: &mut [&mut Mask], name: &str, scan: &Path, options: &Options) -> Option<Values> {
    let values = Values::read_scan(scan, &options.hints(scan, 1));
    for mask in masks {
        let taken = values.as_ref().map_err(String::clone).and_then(|values| intensity::take(mask, values));
        mask.scan.why_image_unread = taken.err().map(|why| format!("{name}: {why}").into()).into();
    }
    values.ok()
}
