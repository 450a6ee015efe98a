//! Straight lines, to be found by their direction and their place.

use std::f64::consts::PI;

use imvar_api::Point;
use imvar_geometry::{Boxes, Rect};

pub(super) type Ends = [Point; 2];

/// To each side in the order of the angles, and at one place. A piece with no more lines has them all tried.
const MOST_TRIED: usize = 8;
const SAME_PLACE_MM: f64 = 1.0;

pub(super) struct Lines {
    by_angle: Vec<(f64, Ends)>,
    middles: Boxes,
}

impl Lines {
    pub(super) fn new(lines: &[Ends]) -> Self {
        let mut by_angle: Vec<_> = lines.iter().map(|&line| (angle(line), line)).collect();
        by_angle.sort_by(|a, b| a.0.total_cmp(&b.0));
        let middles =
            Boxes::new(by_angle.iter().map(|&(_, it)| Rect::from_origin_size(crate::grain::middle(it), (0.0, 0.0))));
        Self { by_angle, middles }
    }

    /// Those that run most nearly as a line does, and those that lie where it does.
    pub(super) fn like(&self, line: Ends) -> impl Iterator<Item = Ends> {
        let (count, next) = (self.by_angle.len(), self.by_angle.partition_point(|it| it.0 < angle(line)));
        let tried = count.min(2 * MOST_TRIED);
        let parallel = (0..tried).map(move |step| (next + count - tried / 2 + step) % count);
        let in_place = self.middles.near(crate::grain::middle(line), SAME_PLACE_MM).take(MOST_TRIED);
        in_place.chain(parallel).map(|index| self.by_angle[index].1)
    }
}

fn angle([from, to]: Ends) -> f64 {
    (to - from).atan2().rem_euclid(PI)
}
