//! The seam line of a piece: seams, darts and a fold, end to end.

use imvar_engine::suggestion;
use imvar_geometry::signed_area;
use kurbo::Point;

use super::curve::direction;
use super::dart::Dart;
use super::{ON_SEAM_MM, Path, Result, SAME_POINT_MM};

#[derive(Clone, Debug)]
pub(crate) enum Edge {
    Seam(String),
    Fold,
    Dart(Dart),
}

impl Edge {
    pub(crate) fn name(&self) -> &str {
        match self {
            Self::Seam(name) => name,
            Self::Fold => "fold",
            Self::Dart(_) => "dart",
        }
    }
}

/// Each edge starts where the one before it ends.
#[derive(Clone, Debug, Default)]
pub(crate) struct Outline(Vec<(Edge, Path)>);

impl Outline {
    pub(crate) fn edges(&self) -> &[(Edge, Path)] {
        &self.0
    }

    pub(crate) fn has_fold(&self) -> bool {
        self.0.iter().any(|(edge, _)| matches!(edge, Edge::Fold))
    }

    pub(crate) fn add(&mut self, edge: Edge, path: &Path) -> Result<()> {
        if self.points().count() + path.points().len() > Path::MOST_POINTS {
            return Err(format!("the outline has more than {} points", Path::MOST_POINTS));
        }
        if matches!(edge, Edge::Fold) && self.has_fold() {
            return Err("the piece already has a fold".into());
        }
        let path = self.0.last().map_or_else(|| Ok(path.clone()), |(_, last)| path.leaving(last.end()))?;
        self.0.push((edge, path));
        Ok(())
    }

    /// Goes on from the last seam with a dart.
    pub(crate) fn add_dart(&mut self, tip: Point, end: Point) -> Result<()> {
        let Some((Edge::Seam(_), seam)) = self.0.last() else { return Err("a dart must follow a seam".into()) };
        let dart = Dart::new(seam.end(), tip, end)?;
        self.add(Edge::Dart(dart), &dart.legs()?)
    }

    /// Cuts a dart into a seam, square to it. The seam gets shorter by exactly the width.
    pub(crate) fn cut_dart(&mut self, middle: Point, width: f64, depth: f64) -> Result<()> {
        if width <= 0.0 || depth <= 0.0 {
            return Err(format!("a dart cannot be {width:.1} mm wide and {depth:.1} mm deep"));
        }
        // Only a closed outline has an inside.
        let inward = signed_area(&self.ring()?).signum();
        let index = self.seam_at(middle)?;
        let (edge, seam) = self.0[index].clone();
        let (along, length) = (seam.nearest(middle).along, seam.length());
        if along.min(length - along) < width / 2.0 + ON_SEAM_MM {
            return Err(format!("a dart {width:.1} mm wide runs off this stretch of \"{}\"", edge.name()));
        }
        let (before, after) = (seam.part(0.0, along - width / 2.0)?, seam.part(along + width / 2.0, length)?);
        let (start, end) = (before.end(), after.start());
        let dart = Dart::new(start, start.midpoint(end) + direction(start, end)?.turn_90() * inward * depth, end)?;
        self.0.splice(index..=index, [(edge.clone(), before), (Edge::Dart(dart), dart.legs()?), (edge, after)]);
        Ok(())
    }

    /// The index of the seam that a point is on.
    pub(super) fn seam_at(&self, point: Point) -> Result<usize> {
        let seams = self.0.iter().enumerate().filter(|(_, (edge, _))| matches!(edge, Edge::Seam(_)));
        let distances = seams.map(|(index, (_, path))| (path.nearest(point).point.distance(point), index));
        match distances.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((distance, index)) if distance <= ON_SEAM_MM => Ok(index),
            Some((distance, _)) => Err(format!("the point {point:.1} is {distance:.1} mm from the nearest seam")),
            None => Err("the piece has no seams yet".into()),
        }
    }

    /// The stretches of a seam, of which there is at least one.
    pub(super) fn stretches(&self, name: &str) -> Result<Vec<&Path>> {
        let seams = self.0.iter().filter(|(edge, _)| matches!(edge, Edge::Seam(_)));
        let found: Vec<_> = seams.clone().filter(|(edge, _)| edge.name() == name).map(|(_, path)| path).collect();
        if found.is_empty() {
            let hint = suggestion(name, seams.map(|(edge, _)| edge.name()));
            return Err(format!("the piece has no seam \"{name}\". {hint}"));
        }
        Ok(found)
    }

    /// The length of a seam as it is sewn, with its darts shut.
    pub(crate) fn length(&self, name: &str) -> Result<f64> {
        Ok(self.stretches(name)?.into_iter().map(Path::length).sum())
    }

    /// The point at a distance along a seam as it is sewn.
    pub(crate) fn along(&self, name: &str, distance: f64) -> Result<Point> {
        let mut passed = 0.0;
        for stretch in self.stretches(name)? {
            if let Ok(station) = stretch.station(distance - passed) {
                return Ok(station.point);
            }
            passed += stretch.length();
        }
        Err(format!("there is no point {distance:.1} mm along \"{name}\", which is {passed:.1} mm long"))
    }

    /// The whole outline, whose last point repeats its first.
    pub(super) fn ring(&self) -> Result<Vec<Point>> {
        let ((_, first), (last_edge, last)) = self.0.first().zip(self.0.last()).ok_or("the piece has no seams")?;
        let gap = last.end().distance(first.start());
        if gap >= SAME_POINT_MM {
            return Err(format!("the outline is open: \"{}\" ends {gap:.2} mm from the start", last_edge.name()));
        }
        Ok(self.points().chain([first.start()]).collect())
    }

    fn points(&self) -> impl Iterator<Item = Point> {
        self.0.iter().flat_map(|(_, path)| path.segments().map(|segment| segment.p0))
    }
}
