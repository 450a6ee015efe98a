//! Which marks of one version the other lacks, and which did not move as the layout says that they must.

use std::f64::consts::TAU;

use imvar_drawing::diagonal;
use imvar_geometry::Segments;
use kurbo::{Affine, Line, Point, Rect, Vec2};

use super::{BESIDE_MM, Layout, MOST_TRIES, agree};
use crate::ink::coverage::{Run, Way};
use crate::ink::marks::{Duty, Mark};
use crate::ink::outlines::SMALLEST_MM;

/// How one version's marks fared.
#[derive(Default)]
pub(in crate::ink) struct Compared {
    pub(in crate::ink) runs: Vec<Run>,
    pub(in crate::ink) left_behind: Vec<Rect>,
    pub(in crate::ink) slipped: Vec<Slip>,
}

/// An outline that moved within the loose lines around it.
pub(in crate::ink) struct Slip {
    pub(in crate::ink) side: usize,
    pub(in crate::ink) outline: usize,
    /// Where it would be in the other version had it gone along with those lines, and where it is.
    pub(in crate::ink) motions: [Affine; 2],
}

impl Layout<'_> {
    /// Holds each mark of one version against the other's ink.
    pub(in crate::ink) fn compare_marks(&self, side: usize) -> Compared {
        let (mut compared, mut loose) = (Compared::default(), Vec::new());
        let (other, outlines) = (&self.inks[1 - side], &self.outlines[side]);
        for ((number, mark), place) in self.inks[side].marks.iter().enumerate().zip(&outlines.places) {
            let holder = place.holder().filter(|_| place.holders == 1 && mark.duty == Duty::Required);
            if mark.duty == Duty::Optional || holder.and_then(|it| self.partners[side][it]).is_some_and(|it| it.is_same)
            {
                continue;
            }
            let ways = self.ways(side, place, mark.bounds, mark.duty);
            match ways.iter().position(|&way| other.covers(mark, way)) {
                None if place.holders == 0 && self.is_a_backdrop(side, mark) => {}
                None => compared.runs.extend(other.lacking_runs(mark, number, ways[0])),
                Some(way) if place.holders == 0 && mark.duty == Duty::Required => {
                    let is_beside =
                        || outlines.near(mark.bounds, BESIDE_MM).first().is_some_and(|it| it.0 <= BESIDE_MM);
                    compared.left_behind.extend((way > 0 && is_beside()).then_some(mark.bounds));
                    loose.push((mark, ways[way].motion));
                }
                Some(_) => {}
            }
        }
        compared.slipped = self.slips(side, &loose);
        compared
    }

    /// Whether a long line is still in its place on the sheet, and only has other parts under outlines, as a grid has.
    fn is_a_backdrop(&self, side: usize, mark: &Mark) -> bool {
        let other = &self.inks[1 - side];
        let is_in_an_outline =
            |side: usize, place: Point| !self.outlines[side].place(&[place], None).outlines.is_empty();
        let is_newly_under_one = |run: &Run| {
            let middle = run.points[0].midpoint(run.points[run.points.len() - 1]);
            let lies_in_its_own = self.outlines[side].encloses(middle);
            !lies_in_its_own && run.points.iter().all(|&place| is_in_an_outline(1 - side, run.motion * place))
        };
        mark.stroke.size() >= SMALLEST_MM
            && self.sheet_motions(side).map(Way::of).any(|way| {
                other.hides_some_of(mark, way) && other.lacking_runs(mark, 0, way).iter().all(is_newly_under_one)
            })
    }

    /// The outlines that did not go along with the loose lines around them. Those may be an outline that is drawn
    /// loosely, and the outline in them its dart.
    pub(in crate::ink) fn slips(&self, side: usize, loose: &[(&Mark, Affine)]) -> Vec<Slip> {
        let mut figures: Vec<(Affine, Vec<&Mark>)> = Vec::new();
        for &(mark, motion) in loose.iter().filter(|(mark, _)| diagonal(mark.bounds) >= SMALLEST_MM) {
            let recent = figures.iter_mut().rev().take(MOST_TRIES);
            match recent.into_iter().find(|(known, _)| agree(*known, motion, mark.bounds)) {
                Some((_, marks)) => marks.push(mark),
                None => figures.push((motion, vec![mark])),
            }
        }
        let mut slips = Vec::new();
        for (motion, marks) in figures {
            let lines = Segments::of_all(marks.iter().map(|mark| mark.stroke.points.iter().copied()));
            for (_, outline) in self.outlines[side].near(lines.bounds(), 0.0) {
                let area = self.outlines[side].all[outline].bounds;
                if let Some(own) = self.way_of(side, outline).filter(|own| !agree(own.motion, motion, area))
                    && (is_surrounded(area, &lines)
                        || marks.iter().take(MOST_TRIES).any(|mark| mark.bounds.contains_rect(area)))
                {
                    slips.push(Slip { side, outline, motions: [motion, own.motion] });
                }
            }
        }
        slips
    }
}

/// Whether some lines lie on most sides of an area, without passing over it as a grid does.
fn is_surrounded(area: Rect, lines: &Segments) -> bool {
    const RAYS: u32 = 16;
    let (centre, far) = (area.center(), diagonal(lines.bounds()));
    let first_hit = |ray: u32| {
        let (ray, mut first) =
            (Line::new(centre, centre + Vec2::from_angle(TAU * (f64::from(ray) + 0.5) / f64::from(RAYS)) * far), None);
        lines.crossings(ray, |hit| first = Some(hit.along.min(first.unwrap_or(1.0))));
        first.map(|along| ray.p0.lerp(ray.p1, along))
    };
    let hits: Vec<_> = (0..RAYS).filter_map(first_hit).collect();
    2 * hits.iter().filter(|&&hit| !area.contains(hit)).count() > RAYS as usize
}
