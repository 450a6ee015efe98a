//! A piece as its landmarks: the corners of its seam line, its notches and its marks.

use imvar_api::{Object, Role, Scene};
use imvar_geometry::{Contour, bounds};
use kurbo::{Affine, Point, Rect, Vec2};
use serde::{Deserialize, Serialize};

/// A piece with more notches or marks has a row of holes, which are only counted.
const MOST_POINTS: usize = 24;
/// The direction of a seam at its end is taken over this length, which rounding does not turn.
const HEADING_MM: f64 = 3.0;

pub(super) struct Figure<'s> {
    pub(super) object: Object<'s>,
    pub(super) ring: Vec<Point>,
    pub(super) contour: Option<Contour>,
    /// Clockwise. Unless there is only one, each starts at the landmark of its own index.
    pub(super) seams: Vec<Vec<Point>>,
    /// The corners come first.
    pub(super) landmarks: Vec<Landmark>,
    /// The direction of its grainline, or else of its fold.
    pub(super) grain: Option<Vec2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Kind {
    Corner,
    Notch,
    Mark,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Landmark {
    pub(super) kind: Kind,
    pub(super) at: Point,
    /// The unit directions in which the seam line arrives at a corner and leaves it. Other landmarks have none.
    pub(super) headings: [Vec2; 2],
}

impl Landmark {
    /// In degrees.
    pub(super) fn turn(&self) -> f64 {
        let [arriving, leaving] = self.headings;
        arriving.cross(leaving).atan2(arriving.dot(leaving)).abs().to_degrees()
    }
}

impl<'s> Figure<'s> {
    /// In the order of the scene's objects.
    pub(super) fn all(scene: &'s Scene) -> Vec<Self> {
        scene.objects().map(Self::new).collect()
    }

    fn new(object: Object<'s>) -> Self {
        let ring: Vec<_> = object.outline().iter().flat_map(imvar_api::Path::points).collect();
        let seams: Vec<Vec<_>> = object.paths_of(Role::SEAM).map(|seam| seam.points().collect()).collect();
        let corner = |index: usize| {
            let (before, own) = (&seams[(index + seams.len() - 1) % seams.len()], &seams[index]);
            let headings = [-heading(own[0], before.iter().rev()), heading(own[0], own.iter())];
            Landmark { kind: Kind::Corner, at: own[0], headings }
        };
        let mut landmarks: Vec<_> = (0..if seams.len() > 1 { seams.len() } else { 0 }).map(corner).collect();
        for (kind, role) in [(Kind::Notch, Role::NOTCH), (Kind::Mark, Role::MARK)] {
            let paths = object.paths_of(role).filter(|_| object.paths_of(role).count() <= MOST_POINTS);
            landmarks.extend(paths.map(|path| Landmark {
                kind,
                at: bounds(path.points()).center(),
                headings: [Vec2::ZERO; 2],
            }));
        }
        let lines = object.paths_of(Role::GRAIN).chain(object.paths_of(Role::FOLD));
        let mut directions = lines.filter_map(|line| Some(line.points().next_back()? - line.points().next()?));
        let grain = directions.find(|direction| direction.length() > 0.0).map(Vec2::normalize);
        Self { object, contour: Contour::new(&ring), ring, seams, landmarks, grain }
    }

    pub(super) fn corners(&self) -> usize {
        self.landmarks.iter().take_while(|landmark| landmark.kind == Kind::Corner).count()
    }

    /// The box around its seam line, once it is turned.
    pub(super) fn extent(&self, turn: Affine) -> Rect {
        bounds(self.ring.iter().map(|&point| turn * point))
    }

    /// Its landmarks once it is turned, each placed by its shares of the piece's width and height. Those hardly depend on
    /// the body.
    pub(super) fn normalised(&self, turn: Affine) -> Vec<Landmark> {
        let extent = self.extent(turn);
        let normalised = |landmark: &Landmark| {
            let from = turn * landmark.at - extent.origin();
            let at = Point::new(from.x / extent.width().max(HEADING_MM), from.y / extent.height().max(HEADING_MM));
            Landmark {
                at,
                headings: landmark.headings.map(|heading| (turn * heading.to_point()).to_vec2()),
                ..*landmark
            }
        };
        self.landmarks.iter().map(normalised).collect()
    }

    /// The seam line from one corner round to another.
    pub(super) fn between(&self, from: usize, to: usize) -> Vec<Point> {
        let seams = self.seams_between(from, to);
        self.seams[from][..1].iter().chain(seams.flat_map(|seam| &seam[1..])).copied().collect()
    }

    pub(super) fn seams_between(&self, from: usize, to: usize) -> impl Iterator<Item = &Vec<Point>> {
        self.seams.iter().cycle().skip(from).take((to + self.seams.len() - from - 1) % self.seams.len() + 1)
    }

    /// What a sentence calls a landmark.
    pub(super) fn name_of(&self, index: usize) -> String {
        let landmark = &self.landmarks[index];
        let near = || self.object.seam_near(landmark.at).unwrap_or("edge");
        match landmark.kind {
            Kind::Corner => {
                format!("corner of {} and {}", self.seam_name(index + self.seams.len() - 1), self.seam_name(index))
            }
            Kind::Notch => format!("notch on the {}", near()),
            Kind::Mark => format!("mark by the {}", near()),
        }
    }

    pub(super) fn seam_name(&self, index: usize) -> &'s str {
        self.object.paths_of(Role::SEAM).nth(index % self.seams.len()).map_or("edge", |seam| seam.label())
    }
}

fn heading<'p>(from: Point, mut points: impl DoubleEndedIterator<Item = &'p Point> + Clone) -> Vec2 {
    let to = points.clone().find(|point| point.distance(from) >= HEADING_MM).or_else(|| points.next_back());
    to.map(|&to| to - from).filter(|heading| heading.length() > 0.0).map_or(Vec2::ZERO, Vec2::normalize)
}
