//! Arcs. They are round in the user's units, so the scaling may stretch or mirror them.

use std::f64::consts::TAU;

use kurbo::{Affine, Arc, Point, Vec2};

use super::Machine;
use crate::plotter::Plotter;

impl Machine {
    /// Moves the pen round a centre, anticlockwise in the user's units.
    pub(super) fn turn(&mut self, centre: Point, sweep: f64) {
        let (from_user, to_user) = (self.scaling.from_user, self.scaling.from_user.inverse());
        let (start, centre, mut arc) = (to_user * self.path.at(), to_user * centre, Plotter::default());
        let end = Affine::rotate_about(sweep, centre) * start;
        arc.arc(&Arc::new(centre, Vec2::splat(start.distance(centre)), (start - centre).atan2(), sweep, 0.0), end);
        let curves = arc.finish().into_iter().flat_map(|subpath| subpath.elements.into_iter().skip(1));
        self.follow(curves.map(|curve| from_user * curve), from_user * end);
    }

    /// Moves the pen through one place to another. Where that is its own, it draws a circle with the first opposite.
    pub(super) fn turn_through(&mut self, places: [Point; 2]) {
        let (from_user, to_user) = (self.scaling.from_user, self.scaling.from_user.inverse());
        let start = to_user * self.path.at();
        let [via, end] = places.map(|place| to_user * place - start);
        let bend = via.cross(end);
        if end == Vec2::ZERO {
            self.turn(from_user * (start + via / 2.0), TAU);
        } else if bend == 0.0 {
            self.go_to(places[1]);
        } else {
            let centre = (via * end.hypot2() - end * via.hypot2()).turn_90() / (2.0 * bend);
            let anticlockwise = ((end - centre).atan2() - (-centre).atan2()).rem_euclid(TAU);
            self.turn(from_user * (start + centre), if bend > 0.0 { anticlockwise } else { anticlockwise - TAU });
        }
    }
}
