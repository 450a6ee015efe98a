//! Learns the templates of a model's pieces from accepted patterns.

use std::f64::consts::FRAC_PI_2;

use imvar_api::Scene;
use imvar_geometry::length;
use kurbo::Affine;
use rayon::prelude::*;

use super::Templates;
use super::figure::{Figure, Kind};
use super::template::{Placed, Station, Template};

/// Seams are split at turns of 25°. One that turns by a number in this range may be no corner on the next body.
const WAVERING_DEG: std::ops::Range<f64> = 20.0..32.0;
/// Bounds the work where pieces have hardly a corner in common.
const MOST_STATIONS: usize = 400;
/// Two corners are level if they are so to this many radians, which is 0.5 mm in a metre.
const LEVEL: f64 = 5e-4;

impl Templates {
    pub(crate) fn learn(accepted: &[Scene]) -> Self {
        let (mut first_seen, mut members) = (Self::default(), Vec::<Vec<Figure>>::new());
        for figures in accepted.iter().map(Figure::all) {
            for (template, figure) in first_seen.identify(&figures).into_iter().zip(figures) {
                if template.is_none() {
                    let name = unique(figure.object.name(), |name| first_seen.0.iter().any(|other| other.name == name));
                    first_seen.0.push(Template::of(&figure, name));
                    members.push(Vec::new());
                }
                members[template.unwrap_or(first_seen.0.len() - 1)].push(figure);
            }
        }
        Self(
            first_seen
                .0
                .into_par_iter()
                .zip(members)
                .map(|(first, members)| Template::learn(first.name, &members))
                .collect(),
        )
    }
}

impl Template {
    /// From at least one piece.
    fn learn(name: String, members: &[Figure]) -> Self {
        let mut template = Self::of(typical(members), name);
        for figure in members {
            let Placed { turn, stations, .. } = template.place(figure);
            let landmarks = figure.normalised(turn).into_iter().enumerate();
            for (index, landmark) in landmarks.filter(|&(index, _)| stations[index].is_none()) {
                if template.stations.len() < MOST_STATIONS {
                    template.add(Station { landmark, name: figure.name_of(index), seam: None, is_steady: false });
                }
            }
        }
        let placed: Vec<_> = members.iter().map(|figure| template.place(figure)).collect();
        let is_steady = |station: usize| {
            let is_sharp = |piece: &Placed| {
                piece.known().any(|(landmark, own)| {
                    own == station && !WAVERING_DEG.contains(&piece.figure.landmarks[landmark].turn())
                })
            };
            template.stations[station].landmark.kind == Kind::Corner && placed.iter().all(is_sharp)
        };
        let steady: Vec<_> = (0..template.stations.len()).filter(|&station| is_steady(station)).collect();
        template.axis = axis(&placed, &steady);
        steady.into_iter().for_each(|station| template.stations[station].is_steady = true);
        template
    }

    /// Of one piece, turned by the least that squares its grain with the axes.
    fn of(figure: &Figure, name: String) -> Self {
        let grain = figure.grain.map(|grain| (grain.atan2(), (grain.atan2() / FRAC_PI_2).round() * FRAC_PI_2));
        let turn = Affine::rotate(grain.map_or(0.0, |(own, square)| square - own));
        let mut template = Self {
            name,
            label: figure.object.piece().label().map(str::to_lowercase),
            size: figure.object.layer().to_owned(),
            ring: figure.ring.iter().map(|&point| turn * point).collect(),
            grain: grain.map(|(_, square)| square),
            stations: Vec::new(),
            axis: None,
            contour: std::sync::OnceLock::new(),
        };
        for (index, landmark) in figure.normalised(turn).into_iter().enumerate() {
            let seam = (landmark.kind == Kind::Corner)
                .then(|| (figure.seam_name(index).to_owned(), (index + 1) % figure.corners()));
            template.add(Station { landmark, name: figure.name_of(index), seam, is_steady: false });
        }
        template
    }

    fn add(&mut self, station: Station) {
        let name = unique(&station.name, |name| self.stations.iter().any(|other| other.name == name));
        self.stations.push(Station { name, ..station });
    }
}

/// Of those with the most common number of landmarks, the one of median size.
fn typical<'m, 's>(members: &'m [Figure<'s>]) -> &'m Figure<'s> {
    let mut sorted: Vec<_> =
        members.iter().map(|figure| (figure.landmarks.len(), length(&figure.ring), figure)).collect();
    sorted.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
    let most = sorted.chunk_by(|a, b| a.0 == b.0).max_by_key(|alike| alike.len()).unwrap_or(&sorted);
    most[most.len() / 2].2
}

/// The two corners that set a piece upright best. Drafts work along and across a level line, so formulas are simplest in
/// its directions: it is the longest that is level in nearly every piece. Failing that it is the grain, or else the
/// longest straight seam.
fn axis(placed: &[Placed], steady: &[usize]) -> Option<([usize; 2], f64)> {
    let landmark = |piece: &Placed, station: usize| piece.stations.iter().position(|&own| own == Some(station));
    let chord = |piece: &Placed, [from, to]: [usize; 2]| {
        Some(piece.upright(landmark(piece, to)?) - piece.upright(landmark(piece, from)?))
    };
    let first = placed.first()?;
    let pairs = steady.iter().flat_map(|&from| steady.iter().filter(move |&&to| to != from).map(move |&to| [from, to]));
    let mut pairs: Vec<_> = pairs.filter_map(|pair| Some((pair, chord(first, pair)?))).collect();
    pairs.sort_by(|a, b| b.1.length().total_cmp(&a.1.length()));

    let level = pairs.iter().map(|&(pair, chord)| (pair, (chord.atan2() / FRAC_PI_2).round() * FRAC_PI_2)).find(
        |&(pair, angle)| {
            let is_askew =
                |piece: &&Placed| chord(piece, pair).is_none_or(|chord| (chord.atan2() - angle).sin().abs() > LEVEL);
            placed.iter().filter(is_askew).nth(placed.len() / 10).is_none()
        },
    );
    let is_straight = |&&([from, to], chord): &&([usize; 2], kurbo::Vec2)| {
        let ends = landmark(first, from).zip(landmark(first, to));
        ends.is_some_and(|(from, to)| length(&first.figure.between(from, to)) <= chord.length() * (1.0 + LEVEL * LEVEL))
    };
    let longest = || pairs.iter().find(is_straight).or(pairs.first()).map(|&(pair, chord)| (pair, chord.atan2()));
    level.or_else(|| first.template.grain.is_none().then(longest)?)
}

fn unique(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let names = [name.to_owned()].into_iter().chain((2..).map(|number| format!("{name} ({number})")));
    names.into_iter().find(|name| !is_taken(name)).unwrap_or_default()
}
