//! A typical accepted piece, and how another is laid on it.

use std::f64::consts::PI;
use std::sync::OnceLock;

use imvar_geometry::{Contour, assign, placements};
use kurbo::{Affine, Point};
use serde::{Deserialize, Serialize};

use super::figure::{Figure, Kind, Landmark};

/// Two landmarks that differ by more are not the same. It is a third of the piece's size, or a turn of a corner by 45°.
const FURTHEST: f64 = 0.8;
/// Two nameless pieces that differ by more are not the same. It is one piece at half the scale of the other.
const STRANGERS: f64 = 1.5;

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Template {
    pub(super) name: String,
    /// The name that is written on it, in lower case.
    pub(super) label: Option<String>,
    pub(super) size: String,
    /// Its seam line, turned upright.
    pub(super) ring: Vec<Point>,
    /// The angle of its grain then.
    pub(super) grain: Option<f64>,
    pub(super) stations: Vec<Station>,
    /// Two stations, and the angle from the first to the second. If it has none, its grain sets it upright.
    pub(super) axis: Option<([usize; 2], f64)>,
    #[serde(skip)]
    pub(super) contour: OnceLock<Option<Contour>>,
}

/// A landmark that some accepted piece has.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Station {
    /// [Normalised](Figure::normalised).
    pub(super) landmark: Landmark,
    pub(super) name: String,
    /// If it is a corner of the typical piece: the seam that starts there, and the station that it ends at.
    pub(super) seam: Option<(String, usize)>,
    /// Whether it is a corner that every piece has, and that no body is likely to smooth away.
    pub(super) is_steady: bool,
}

/// A piece on its template.
pub(super) struct Placed<'p> {
    pub(super) template: &'p Template,
    pub(super) figure: &'p Figure<'p>,
    /// Sets it upright.
    pub(super) turn: Affine,
    /// For each of its landmarks, the station that it is.
    pub(super) stations: Vec<Option<usize>>,
}

impl Template {
    fn contour(&self) -> Option<&Contour> {
        self.contour.get_or_init(|| Contour::new(&self.ring)).as_ref()
    }

    /// How unlike a piece it is. Infinite if the piece is another.
    pub(super) fn distance(&self, figure: &Figure) -> f64 {
        let labels = self.label.as_ref().zip(figure.object.piece().label());
        let is_namesake = labels.map(|(own, other)| *own == other.to_lowercase());
        let contours = self.contour().zip(figure.contour.as_ref());
        let Some((own, other)) = contours.filter(|_| is_namesake != Some(false) && self.size == figure.object.layer())
        else {
            return f64::INFINITY;
        };
        let scale = own.length() / other.length();
        let misfit =
            placements(own, other, Affine::scale(scale)).first().map_or(1.0, |best| best.misfit / own.radius());
        // Names from ids may be mere running numbers, so they only break a tie between twins.
        let distance = scale.ln().abs() + 2.0 * misfit + if self.name == figure.object.name() { 0.0 } else { 0.01 };
        if is_namesake.is_some() || distance <= STRANGERS { distance } else { f64::INFINITY }
    }

    pub(super) fn place<'p>(&'p self, figure: &'p Figure<'p>) -> Placed<'p> {
        let tried = self.rough_angles(figure).into_iter().map(|angle| {
            let (stations, cost) = self.stations_of(figure, Affine::rotate(angle));
            // A symmetric piece fits in several ways, and is then taken as it lies.
            (cost + 1e-3 * (1.0 - angle.cos()), angle, stations)
        });
        let (_, rough, stations) = tried.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap_or_default();
        let place_of =
            |station: usize| Some(figure.landmarks[stations.iter().position(|&own| own == Some(station))?].at);
        let exact = self.axis.and_then(|([from, to], angle)| Some(angle - (place_of(to)? - place_of(from)?).atan2()));
        Placed { template: self, figure, turn: Affine::rotate(exact.unwrap_or(rough)), stations }
    }

    /// The turns that may set a piece upright. There is at least one.
    fn rough_angles(&self, figure: &Figure) -> Vec<f64> {
        if let Some((own, other)) = self.grain.zip(figure.grain) {
            return vec![own - other.atan2(), own - other.atan2() + PI];
        }
        let by_shape = self
            .contour()
            .zip(figure.contour.as_ref())
            .map(|(own, other)| placements(own, other, Affine::scale(own.length() / other.length())));
        let angles = by_shape.into_iter().flatten().map(|placement| {
            let [cosine, sine, ..] = placement.motion.as_coeffs();
            sine.atan2(cosine)
        });
        [0.0].into_iter().chain(angles).collect()
    }

    /// With how badly they fit.
    fn stations_of(&self, figure: &Figure, turn: Affine) -> (Vec<Option<usize>>, f64) {
        let known: Vec<_> = self.stations.iter().map(|station| station.landmark).collect();
        let own = figure.normalised(turn);
        let mut stations = vec![None; own.len()];
        let proportion = |extent: kurbo::Rect| (extent.width() / extent.height()).ln();
        let mut cost =
            (proportion(imvar_geometry::bounds(self.ring.iter().copied())) - proportion(figure.extent(turn))).abs();
        for (station, landmark) in assign(&known, &own, 0.0, difference).pairs {
            stations[landmark] = Some(station);
            cost += difference(&known[station], &own[landmark]);
        }
        let strangers = stations.iter().filter(|station| station.is_none()).count();
        (stations, cost + FURTHEST * strangers as f64)
    }
}

fn difference(a: &Landmark, b: &Landmark) -> f64 {
    let turned = (a.headings[0] - b.headings[0]).length() + (a.headings[1] - b.headings[1]).length();
    let difference = 2.0 * a.at.distance(b.at) + if a.kind == Kind::Corner { turned / 2.0 } else { 0.0 };
    if a.kind == b.kind && difference <= FURTHEST { difference } else { f64::INFINITY }
}

impl Placed<'_> {
    /// Its landmarks that are stations, each with that.
    pub(super) fn known(&self) -> impl Iterator<Item = (usize, usize)> + Clone {
        self.stations.iter().enumerate().filter_map(|(landmark, station)| Some((landmark, (*station)?)))
    }

    pub(super) fn upright(&self, landmark: usize) -> Point {
        self.turn * self.figure.landmarks[landmark].at
    }
}
