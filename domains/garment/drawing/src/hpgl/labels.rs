//! The text of a plot.

use kurbo::{Affine, Point, Vec2};

use super::UNITS_PER_MM;
use crate::Label;
use crate::typeset::{Placed, Typesetter};
use crate::visibility::Painting;

/// How labels are written, and the one that is being written.
pub(super) struct Labels {
    /// The width and the height of a capital, in the plotter's units.
    pub(super) size: Vec2,
    pub(super) direction: Vec2,
    /// Which point of a label lies at the pen, as `LO` numbers them.
    pub(super) origin: u8,
    typesetter: Typesetter,
}

impl Labels {
    /// A plotter's own: 0.187 by 0.269 cm.
    pub(super) const USUAL_SIZE: Vec2 = Vec2::new(1.87 * UNITS_PER_MM, 2.69 * UNITS_PER_MM);

    pub(super) fn new() -> Self {
        let mut typesetter = Typesetter::default();
        typesetter.is_estimated = true;
        Self { size: Self::USUAL_SIZE, direction: Vec2::new(1.0, 0.0), origin: 1, typesetter }
    }

    pub(super) fn reset(&mut self) {
        (self.size, self.direction, self.origin) = (Self::USUAL_SIZE, Vec2::new(1.0, 0.0), 1);
    }

    /// From one letter to the next, and from one line to the one above.
    pub(super) fn cell(&self) -> [Vec2; 2] {
        [self.direction * 1.5 * self.size.x, self.direction.turn_90() * 2.0 * self.size.y]
    }

    /// Writes at the pen, and returns where that is afterwards. A program may write each letter on its own.
    pub(super) fn write(&mut self, text: &str, mut pen: Point, to_sheet: Affine) -> Point {
        /// The height of a capital, in sizes of its font.
        const CAPITAL: f64 = 0.7;
        /// Letters that are placed one by one are spaced for some other font, whose W is wider than a cell by this.
        const WIDEST_LETTER: f64 = 0.7;
        let ([letter, line], mut start) = (self.cell(), pen);
        let on_sheet = |vector: Vec2| to_sheet * vector.to_point() - to_sheet * Point::ZERO;
        for part in text.split_inclusive(['\r', '\n']) {
            let words: String = part.chars().filter(|it| !it.is_control()).collect();
            let (advance, place) = (letter * words.chars().count() as f64, self.origin.saturating_sub(1) % 10);
            let at = pen - advance * f64::from(place / 3) / 2.0 - line * f64::from(place % 3) / 4.0;
            let up = on_sheet(line / 2.0 / CAPITAL);
            let slack = if words.chars().count() == 1 { WIDEST_LETTER } else { 0.0 };
            if !words.is_empty() {
                let (at, advance, painting) = (to_sheet * at, on_sheet(advance), Painting::default());
                self.typesetter.set(Placed { text: &words, at, up, advance, slack, group: 0, painting, glyph: None });
            }
            pen += advance;
            match part.chars().next_back() {
                Some('\r') => pen = start,
                Some('\n') => (pen, start) = (pen - line, start - line),
                _ => {}
            }
        }
        pen
    }

    pub(super) fn finish(self) -> Vec<Label> {
        self.typesetter.finish()
    }
}
