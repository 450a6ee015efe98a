use abi_stable::StableAbi;
use kurbo::{Affine, Line, ParamCurveNearest, Point};
use serde::{Deserialize, Serialize};

use super::Scene;
use super::rows::{PathExtras, PathRow};
use crate::facts::piece::{CUT_OUT, ONE_WAY};

/// What a path is for. A plugin passes over those that it does not know.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, StableAbi, Serialize, Deserialize)]
pub struct Role(u32);

impl Role {
    /// The ring around an area. Of a pattern piece: its seam line, running clockwise.
    pub const OUTLINE: Self = Self(0);
    /// A ring cut out of the outline before it.
    pub const HOLE: Self = Self(1);
    /// A line that is the object itself, such as a road.
    pub const LINE: Self = Self(2);
    /// A point that is the object itself, such as a town.
    pub const POINT: Self = Self(3);
    /// A labelled stretch of the outline. The seams follow each other and cover it once.
    pub const SEAM: Self = Self(4);
    /// Where the cloth is cut: the outer edge of the seam allowance. It may be open, or in several parts.
    pub const CUT_LINE: Self = Self(5);
    /// The one point of a notch, labelled with its kind where that is known.
    pub const NOTCH: Self = Self(6);
    /// Two points that give the direction of the grain. It may [point one way](Path::is_one_way).
    pub const GRAIN: Self = Self(7);
    /// Two points of the line that is laid on the fold of the cloth.
    pub const FOLD: Self = Self(8);
    /// A dart, a placement line or any other line on the object. It may be [cut out](Path::is_cut_out).
    pub const INNER_LINE: Self = Self(9);
    /// A drill hole or button (one point) or a buttonhole (its two ends), labelled with its kind.
    pub const MARK: Self = Self(10);
    /// A stroke that the file draws another path with. Of a notch or a mark, it shows the cut to scale. Of the
    /// outline, it is only a symbol, such as a grainline's arrow. See [`Object::details_of`](crate::Object::details_of).
    pub const DETAIL: Self = Self(11);
    /// Of a patch of a picture: an outline where it lies on the ground, in degrees of longitude and latitude.
    pub const GROUND: Self = Self(12);

    pub(crate) const fn number(self) -> u32 {
        self.0
    }

    /// Its name in lower case, such as `cut-line`.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; 13] = [
            "outline",
            "hole",
            "line",
            "point",
            "seam",
            "cut-line",
            "notch",
            "grain",
            "fold",
            "inner-line",
            "mark",
            "detail",
            "ground",
        ];
        NAMES[self.0 as usize]
    }
}

/// Points joined by straight lines. A ring repeats its first point at its end.
#[derive(Clone, Copy, Debug)]
pub struct Path<'s> {
    pub(super) scene: &'s Scene<'s>,
    pub(super) row: &'s PathRow,
}

impl<'s> Path<'s> {
    /// What it is for.
    pub fn role(&self) -> Role {
        self.row.role
    }

    /// Its name or kind. Empty if it has none.
    pub fn label(&self) -> &'s str {
        self.scene.text(self.extras().label)
    }

    /// How many lines and curves the file draws it with, before curves were turned into points.
    pub fn drawn_segments(&self) -> usize {
        self.row.drawn_segments as usize
    }

    /// The x and y of each point.
    #[inline]
    pub fn coordinates(&self) -> &'s [[f64; 2]] {
        &self.scene.points[self.row.points.range()]
    }

    /// The height of each point, if it has heights.
    #[inline]
    pub fn heights(&self) -> Option<&'s [f64]> {
        Some(&self.scene.ordinates[self.extras().heights.range()]).filter(|heights| !heights.is_empty())
    }

    /// The measure (M) of each point, such as the kilometres along a route, if it has measures.
    #[inline]
    pub fn measures(&self) -> Option<&'s [f64]> {
        Some(&self.scene.ordinates[self.extras().measures.range()]).filter(|measures| !measures.is_empty())
    }

    /// Whether it is an inner line that is cut, and not only drawn.
    pub fn is_cut_out(&self) -> bool {
        self.label() == CUT_OUT
    }

    /// Whether it is a grainline with a head at its last point alone, which gives the way of the nap.
    pub fn is_one_way(&self) -> bool {
        self.label() == ONE_WAY
    }

    /// Its points.
    #[inline]
    pub fn points(&self) -> impl ExactSizeIterator<Item = Point> + DoubleEndedIterator + Clone + use<'s> {
        self.coordinates().iter().map(|&[x, y]| Point::new(x, y))
    }

    /// Its points after a motion, such as [`Pair::fit`](crate::Pair::fit).
    pub fn moved(
        &self,
        motion: Affine,
    ) -> impl ExactSizeIterator<Item = Point> + DoubleEndedIterator + Clone + use<'s> {
        self.points().map(move |point| motion * point)
    }

    /// Whether it ends where it starts.
    #[inline]
    pub fn is_ring(&self) -> bool {
        let points = self.coordinates();
        points.len() > 3 && points.first() == points.last()
    }

    /// Its length in the plane.
    pub fn length(&self) -> f64 {
        self.lines().map(Line::length).fold(0.0, |sum, length| sum + length)
    }

    #[inline]
    pub(super) fn extras(&self) -> PathExtras {
        self.scene.path_extras.get(self.row.extras as usize).copied().unwrap_or_default()
    }

    pub(super) fn distance_to(&self, point: Point) -> f64 {
        // The nearest point of a straight line is exact, whatever the accuracy.
        self.lines().map(|line| line.nearest(point, 0.0).distance_sq).fold(f64::INFINITY, f64::min).sqrt()
    }

    fn lines(&self) -> impl Iterator<Item = Line> + use<'s> {
        self.points().zip(self.points().skip(1)).map(|(from, to)| Line::new(from, to))
    }
}
