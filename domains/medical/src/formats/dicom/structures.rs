//! An RT structure set, whose contours are filled on the grid of their series or on one of their own.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use dicom_dictionary_std::tags;
use glam::DVec3;
use imvar_api::{Figure, Grid};

use super::data_set::DataSet;
use super::elements;
use super::fields::unusable;
use super::filling::{Outline, Plane};
use crate::formats::{self, Convert, Hints, Slice, Volume, pixel_grid};
use crate::samples::{Coding, Number, Samples};

/// Of the grid without a series. It is finer than the scans that contours are drawn on.
const PIXEL_MM: f64 = 0.5;
/// Of the slices, if all contours lie in one plane.
const LONE_PLANE_MM: f64 = 1.0;
/// Contours that are nearer than this are in one plane. Places are written with two decimals or more.
const SAME_PLANE_MM: f64 = 0.05;
/// A plane may be this share of a step from its slice.
const EVEN: f64 = 0.05;
/// Of all the slices that are filled. 200 structures through a whole body have a third of this.
const MOST_FILLED_PIXELS: f64 = 5e10;

struct Contour {
    structure: i64,
    is_closed: bool,
    points: Vec<DVec3>,
}

pub(super) fn is_structure_set(file: &DataSet) -> bool {
    file.word(tags::MODALITY) == b"RTSTRUCT" || file.get(tags::STRUCTURE_SET_ROI_SEQUENCE).is_some()
}

pub(super) fn read<T>(file: &DataSet, hints: &Hints, convert: &mut Convert<T>) -> Result<Volume<T>, String> {
    let (segments, contours) = structures(file)?;
    let (closed, mut unfilled): (Vec<_>, Vec<_>) = contours.iter().partition(|it| it.is_closed && it.points.len() > 2);
    let grid = around(&closed, lattice(&closed, hints)?)?;
    let mut planes = BTreeMap::<_, Vec<_>>::new();
    for contour in closed {
        let outline = Outline::new(&contour.points, &grid)?;
        planes.entry((contour.structure, outline.slice())).or_default().push((contour, outline));
    }
    let [columns, rows, _] = grid.size;
    if planes.len() as f64 * f64::from(columns) * f64::from(rows) > MOST_FILLED_PIXELS {
        return Err(format!("its contours take more than the limit of {} pixels.", Figure(MOST_FILLED_PIXELS)));
    }

    let (mut plane, mut slices) = (Plane::new(&grid), Vec::new());
    let coding = Coding { is_segment: true, ..Coding::plain(Number::Unsigned, 1) };
    for ((structure, index), members) in planes {
        unfilled.extend(members.iter().filter(|(_, outline)| outline.is_empty()).map(|(contour, _)| *contour));
        let bytes = plane.filled(members.iter().map(|(_, outline)| outline), SAME_PLANE_MM / grid.spacing()[2]);
        slices.push(Slice {
            segment: Some(structure),
            ..Slice::new(index, convert(&Samples { bytes, columns, coding })?)
        });
    }
    let rest = unfilled.into_iter().map(|contour| {
        let noun = if contour.points.len() == 1 { "point" } else { "contour" };
        (noun, digest(contour, segments.get(&contour.structure)))
    });
    let (rest, unapplied) = (rest.collect(), elements::unapplied(file, file, hints.pairing_names(&segments)));
    Ok(Volume { slices, segments, rest, unapplied, ..Volume::new("rtstruct", grid, true, Vec::new()) })
}

/// Their names by their numbers, and all contours.
fn structures(file: &DataSet) -> Result<(BTreeMap<i64, String>, Vec<Contour>), String> {
    let number = |item: &DataSet, tag| item.number(tag)?.map(|number| number as i64).ok_or_else(|| unusable(tag));
    let entry = |item| Ok((number(item, tags::ROI_NUMBER)?, file.label(item.word(tags::ROI_NAME))));
    let names = file.items(tags::STRUCTURE_SET_ROI_SEQUENCE).iter().map(entry).collect::<Result<_, String>>()?;
    file.get(tags::ROI_CONTOUR_SEQUENCE).ok_or("it is cut off before its contours.")?;
    let mut contours = Vec::new();
    for item in file.items(tags::ROI_CONTOUR_SEQUENCE) {
        let structure = number(item, tags::REFERENCED_ROI_NUMBER)?;
        for contour in item.items(tags::CONTOUR_SEQUENCE) {
            let numbers = contour.all_numbers(tags::CONTOUR_DATA)?;
            let (points, []) = numbers.as_chunks() else { return Err(unusable(tags::CONTOUR_DATA)) };
            let is_closed = contour.word(tags::CONTOUR_GEOMETRIC_TYPE).starts_with(b"CLOSED");
            contours.push(Contour { structure, is_closed, points: points.iter().copied().map(DVec3::from).collect() });
        }
    }
    Ok((names, contours))
}

/// Of a contour that covers no voxel, to a hundredth of a millimetre, with the name of its structure.
fn digest(contour: &Contour, structure: Option<&String>) -> i64 {
    let mut hasher = DefaultHasher::new();
    structure.map(|name| name.to_lowercase()).hash(&mut hasher);
    contour.points.iter().for_each(|point| (point * 100.0).round().as_i64vec3().hash(&mut hasher));
    hasher.finish().cast_signed()
}

/// The series' grid, or else one whose slices are the contours' planes.
fn lattice(contours: &[&Contour], hints: &Hints) -> Result<Grid, String> {
    if let Some(series) = &hints.scan {
        let grid = formats::read_scan(series, hints, &mut |_| Ok(())).map(|volume| volume.grid);
        let grid =
            grid.and_then(|it| Some(it).filter(|it| it.is_physical).ok_or_else(|| "it has no spacing.".to_owned()));
        return grid.map_err(|why| format!("the scan that `reader.image` names gives it no grid: {why}"));
    }
    let area = |contour: &&Contour| {
        let from_first = |pair: &[DVec3]| (pair[0] - contour.points[0]).cross(pair[1] - contour.points[0]);
        contour.points.windows(2).map(from_first).sum::<DVec3>()
    };
    let largest = contours.iter().map(area).max_by(|a, b| a.length().total_cmp(&b.length()));
    let normal = largest.and_then(DVec3::try_normalize).unwrap_or(DVec3::Z);
    let up = normal.abs().max_position();
    let normal = normal * normal[up].signum();
    let along = DVec3::AXES[(up + 1) % 3].reject_from(normal).normalize();

    let mut heights: Vec<_> = contours.iter().map(|contour| contour.points[0].dot(normal)).collect();
    heights.sort_by(f64::total_cmp);
    heights.dedup_by(|a, b| *a - *b < SAME_PLANE_MM);
    let gaps = heights.windows(2).map(|pair| pair[1] - pair[0]);
    let least = hints.spacing[2].or(gaps.clone().reduce(f64::min)).unwrap_or(LONE_PLANE_MM);
    if gaps.clone().any(|gap| (gap / least - (gap / least).round().max(1.0)).abs() > EVEN) {
        return Err("its contours' planes are not evenly spaced. Name their series with `reader.image`.".to_owned());
    }
    let step = gaps.clone().sum::<f64>() / gaps.map(|gap| (gap / least).round()).sum::<f64>();
    let [across, down] = [0, 1].map(|axis| hints.spacing[axis].unwrap_or(PIXEL_MM));
    let steps = [along * across, normal.cross(along) * down, normal * if step.is_normal() { step } else { least }];
    // Round numbers lie on the faces of the pixels, so that a square of whole millimetres has its own area.
    let origin = (steps[0] + steps[1]) / 2.0 + normal * heights.first().copied().unwrap_or_default();
    Ok(Grid { size: [1, 1, 2], origin: origin.into(), steps: steps.map(Into::into), is_physical: true })
}

/// A grid, widened to hold the contours.
fn around(contours: &[&Contour], grid: Grid) -> Result<Grid, String> {
    let indices =
        contours.iter().flat_map(|it| &it.points).map(|point| DVec3::from(grid.index(point.to_array())).round());
    let own = [DVec3::ZERO, DVec3::from(grid.size.map(f64::from)) - 1.0];
    let [least, most] = indices.fold(own, |[least, most], index| [least.min(index), most.max(index)]);
    let size = pixel_grid((most - least + 1.0).to_array().map(|count| count as u64))?.size;
    Ok(Grid { size, origin: grid.place(least.into()), ..grid })
}
