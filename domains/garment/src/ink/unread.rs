//! Pictures, and what could not be applied. A picture is compared by its pixels, and all else as it is written.

use foldhash::HashMap;
use imvar_drawing::Unread;
use imvar_geometry::{Boxes, Segments, bounds, hausdorff};
use kurbo::{Affine, Point};

use super::layout::Layout;
use super::marks::Duty;
use super::{LIMIT_MM, SAME_MM, SIDES};

/// Something that one version lacks, or has otherwise.
pub(super) struct Difference {
    /// Its place among the unread of each version that has it.
    pub(super) numbers: [Option<usize>; 2],
    /// Lays the candidate's on the baseline.
    pub(super) motion: Affine,
    /// In the baseline.
    pub(super) spot: Option<Point>,
    pub(super) is_ignored: bool,
}

pub(super) fn differences(layout: &Layout) -> Vec<Difference> {
    /// Bounds the work where many lie in one place.
    const MOST_TRIED: usize = 64;
    let all = layout.inks.each_ref().map(|ink| &ink.source.drawing.unread);
    let area = |unread: &Unread| bounds(unread.frame.iter().copied());
    let duty = |side: usize, unread: &Unread| layout.inks[side].duty(unread.group, area(unread).center());
    let ways = |side: usize, unread: &Unread| {
        let place = layout.outlines[side].place(&unread.frame, layout.inks[side].block_of(unread.group));
        layout.ways(side, &place, area(unread), duty(side, unread))
    };

    let (mut framed, mut unplaced) = (Boxes::default(), HashMap::<_, Vec<usize>>::default());
    for (number, unread) in all[1].iter().enumerate() {
        if is_placed(unread) {
            framed.insert(number, area(unread));
        } else {
            unplaced.entry((&unread.what, unread.digest)).or_default().push(number);
        }
    }
    let (mut differences, mut is_found) = (Vec::new(), vec![false; all[1].len()]);
    let mut differ = |numbers: [Option<usize>; 2], motion: Affine, spot: Option<Point>| {
        let duties = SIDES.map(|side| numbers[side].map(|number| duty(side, &all[side][number])));
        if duties.iter().flatten().any(|&duty| duty != Duty::Optional) {
            let is_ignored = duties.iter().flatten().all(|&duty| duty == Duty::Ignored);
            differences.push(Difference { numbers, motion, spot, is_ignored });
        }
    };
    for (number, was) in all[0].iter().enumerate() {
        if !is_placed(was) {
            // How many elements have a style that cannot be applied depends on how they are grouped.
            match unplaced.get(&(&was.what, was.digest)) {
                Some(same) if is_found[same[0]] => {}
                Some(same) => same.iter().for_each(|&other| is_found[other] = true),
                None => differ([Some(number), None], Affine::IDENTITY, None),
            }
            continue;
        }
        let ways = ways(0, was);
        let in_place = ways.iter().flat_map(|way| {
            let near = framed.overlapping(way.motion.transform_rect_bbox(area(was))).take(MOST_TRIED);
            near.filter(|&other| !is_found[other] && has_its_frame(was, &all[1][other], way.motion))
                .map(|other| (other, way.motion))
        });
        let compared: Vec<_> =
            in_place.map(|(other, motion)| (difference(was, &all[1][other]), other, motion)).collect();
        match compared.into_iter().min_by_key(|(spot, ..)| spot.is_some()) {
            Some((spot, other, motion)) => {
                is_found[other] = true;
                spot.into_iter().for_each(|spot| differ([Some(number), Some(other)], motion.inverse(), Some(spot)));
            }
            None => differ([Some(number), None], ways[0].motion.inverse(), Some(area(was).center())),
        }
    }
    for (number, is) in all[1].iter().enumerate().filter(|&(number, _)| !is_found[number]) {
        let motion = if is.frame.is_empty() { Affine::IDENTITY } else { ways(1, is)[0].motion };
        differ([None, Some(number)], motion, (!is.frame.is_empty()).then(|| motion * area(is).center()));
    }
    joined(differences, all)
}

/// Makes one difference of two things with one name and no place, of which each version has one.
fn joined(differences: Vec<Difference>, all: [&Vec<Unread>; 2]) -> Vec<Difference> {
    let (mut joined, mut gone) = (Vec::<Difference>::new(), HashMap::<_, Vec<usize>>::default());
    for difference in differences {
        match difference.numbers {
            _ if difference.spot.is_some() => {}
            [Some(was), None] => gone.entry((&all[0][was].what, difference.is_ignored)).or_default().push(joined.len()),
            [None, Some(is)] => {
                if let Some(was) = gone.get_mut(&(&all[1][is].what, difference.is_ignored)).and_then(Vec::pop) {
                    joined[was].numbers[1] = Some(is);
                    continue;
                }
            }
            _ => {}
        }
        joined.push(difference);
    }
    joined
}

/// Where a fault lies is no part of it.
fn is_placed(unread: &Unread) -> bool {
    !unread.frame.is_empty() && !unread.is_fault
}

fn has_its_frame(was: &Unread, is: &Unread, motion: Affine) -> bool {
    let frames =
        [Segments::new(was.frame.iter().map(|&corner| motion * corner)), Segments::new(is.frame.iter().copied())];
    // The corners of a picture also say which way up it is.
    let corners_agree =
        || was.frame.iter().zip(&is.frame).all(|(&own, &other)| (motion * own).distance(other) <= LIMIT_MM);
    was.what == is.what
        && hausdorff(&frames[0], &frames[1], SAME_MM).is_some_and(|gap| gap.distance <= LIMIT_MM)
        && (was.pixels.is_none() || corners_agree())
}

/// Where two things in one frame differ.
fn difference(was: &Unread, is: &Unread) -> Option<Point> {
    match (&was.pixels, &is.pixels) {
        (Some(before), Some(after)) => before.difference(after, &was.frame),
        _ => (was.digest != is.digest).then(|| bounds(was.frame.iter().copied()).center()),
    }
}
