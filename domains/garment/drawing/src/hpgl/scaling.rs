//! From the user's units to the plotter's. `SC` maps them onto the corners P1 and P2, and follows when those move.

use kurbo::{Affine, Point, Rect, Size};

use super::Obeyed;

const NO_SIZE: &str = "scales the plot to the plotter's own paper, so it has no size. Export it at 1:1.";

#[derive(Default)]
pub(super) struct Scaling {
    pub(super) from_user: Affine,
    /// Whether `RO` has swapped the axes on the paper.
    pub(super) is_turned: bool,
    /// If `PS` gives both of its sides. Else it is each plotter's own.
    paper: Option<Size>,
    /// If the plot sets them. Else they are those of the paper.
    corners: Option<Rect>,
    /// The parameters of `SC`.
    units: Vec<f64>,
}

impl Scaling {
    pub(super) fn set_paper(&mut self, paper: Option<Size>) -> Obeyed {
        (self.paper, self.corners) = (paper, self.corners.filter(|_| paper.is_none()));
        self.renew()
    }

    pub(super) fn set_corners(&mut self, numbers: &[f64]) -> Obeyed {
        self.corners = match *numbers {
            [x0, y0, x1, y1, ..] => Some(Rect { x0, y0, x1, y1 }),
            // P2 follows P1.
            [x, y, ..] => {
                let corners = self.corners().ok_or(NO_SIZE)?;
                Some(corners + (Point::new(x, y) - corners.origin()))
            }
            _ => None,
        };
        self.renew()
    }

    pub(super) fn set_corners_in_percent(&mut self, shares: &[f64]) -> Obeyed {
        let side = |axis: usize| self.turned_paper().map(|paper| [paper.width, paper.height][axis % 2]).ok_or(NO_SIZE);
        let places = shares.iter().enumerate().map(|(axis, percent)| side(axis).map(|side| side * percent / 100.0));
        self.set_corners(&places.collect::<Result<Vec<_>, _>>()?)
    }

    pub(super) fn set_units(&mut self, numbers: &[f64]) -> Obeyed {
        self.units = numbers.to_vec();
        self.renew()
    }

    fn turned_paper(&self) -> Option<Size> {
        self.paper.map(|paper| if self.is_turned { Size::new(paper.height, paper.width) } else { paper })
    }

    fn corners(&self) -> Option<Rect> {
        self.corners.or(self.turned_paper().map(Size::to_rect))
    }

    fn renew(&mut self) -> Obeyed {
        let (origin, [left, bottom], (x, y)) = match (&self.units[..], self.corners()) {
            ([], _) => (Point::ZERO, [0.0; 2], (1.0, 1.0)),
            (&[left, x, bottom, y, 2.0], corners) => (corners.unwrap_or_default().origin(), [left, bottom], (x, y)),
            (&[left, right, bottom, top, ref kind @ ..], Some(corners)) => {
                let (x, y) = (corners.width() / (right - left), corners.height() / (top - bottom));
                let least = x.abs().min(y.abs());
                let factors = if matches!(kind, [1.0, ..]) { (least.copysign(x), least.copysign(y)) } else { (x, y) };
                (corners.origin(), [left, bottom], factors)
            }
            _ => return Err(NO_SIZE.to_owned()),
        };
        self.from_user =
            Affine::translate((-left, -bottom)).then_scale_non_uniform(x, y).then_translate(origin.to_vec2());
        Ok(())
    }
}
