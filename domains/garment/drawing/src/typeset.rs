//! Makes lines of text from letters that are placed one by one.

use std::borrow::Cow;

use kurbo::{Point, Vec2};
use unicode_normalization::UnicodeNormalization;

use crate::label::Glyph;
use crate::visibility::Painting;
use crate::{Label, Letter};

/// A letter, or a few that are placed as one.
pub(crate) struct Placed<'t> {
    pub(crate) text: &'t str,
    pub(crate) at: Point,
    /// The size of its font, upward.
    pub(crate) up: Vec2,
    /// To where the next would stand.
    pub(crate) advance: Vec2,
    /// How much wider than that it may be, in sizes of its font.
    pub(crate) slack: f64,
    pub(crate) group: usize,
    pub(crate) painting: Painting,
    /// With its scale from `at`.
    pub(crate) glyph: Option<Glyph>,
}

/// The lines of text of a page.
#[derive(Default)]
pub(crate) struct Typesetter {
    done: Vec<Label>,
    row: Option<Row>,
    /// See [`Label::is_estimated`].
    pub(crate) is_estimated: bool,
}

/// The line that is being set.
struct Row {
    label: Label,
    end: Point,
    last_at: Point,
    /// That of its last letter, which turns where it follows a curve.
    last_up: Vec2,
    is_off: bool,
}

impl Typesetter {
    /// Adds letters to the line that they go on from, or else starts a line.
    pub(crate) fn set(&mut self, placed: Placed) {
        /// In sizes of the font. A narrower gap is kerning.
        const SPACE: f64 = 0.17;
        let Placed { text, at, up, advance, slack, group, painting, .. } = placed;
        let text = if text.contains(is_a_ligature) { Cow::Owned(text.nfkc().collect()) } else { text.into() };
        // A letter that is filled and then stroked is there once.
        if self
            .row
            .as_ref()
            .is_some_and(|row| row.last_at == at && advance.length() > 0.0 && row.label.text.ends_with(&*text))
        {
            return;
        }
        let gap = self.row.as_ref().and_then(|row| row.gap_to(&placed));
        if gap.is_none() {
            self.end_row();
        }
        let new = || Row {
            label: Label::new(at, up, group, self.is_estimated),
            end: at,
            last_at: at,
            last_up: up,
            is_off: false,
        };
        let row = self.row.get_or_insert_with(new);
        if gap.is_some_and(|gap| gap > SPACE + slack) {
            row.label.push(Letter::new(' ', at, painting, None));
        }
        let (step, mut glyph) = (advance / text.chars().count() as f64, placed.glyph);
        for (index, character) in text.chars().enumerate() {
            let to_centre = step * (index as f64 + 0.5) + up * Letter::RISE;
            // A ligature's outline goes with its first letter.
            let own = glyph.as_mut().map(|glyph| Glyph {
                outline: std::mem::take(&mut glyph.outline),
                scale: glyph.scale.then_translate(-to_centre),
            });
            row.label.push(Letter::new(character, at + to_centre, painting, own));
        }
        (row.end, row.last_at, row.last_up, row.is_off) = (at + advance, at, up, painting.is_off);
    }

    pub(crate) fn finish(mut self) -> Vec<Label> {
        self.end_row();
        self.done
    }

    fn end_row(&mut self) {
        if let Some(mut row) = self.row.take() {
            row.label.letters.retain(|_| !row.is_off);
            self.done.extend(row.label.finish());
        }
    }
}

/// A font may set "ff" as one character, and a piece must still be named "Cuff".
fn is_a_ligature(character: char) -> bool {
    ('\u{fb00}'..='\u{fb06}').contains(&character)
}

impl Row {
    /// How far after its end some letters stand, in sizes of the font, if they go on from it.
    fn gap_to(&self, next: &Placed) -> Option<f64> {
        /// From the tightest kerning to a gap that parts two columns.
        const GAP: std::ops::Range<f64> = -0.8..1.5;
        /// Further off the line, or turned further, it is another.
        const OFF_LINE: f64 = 0.4;
        let size = self.last_up.length();
        let along = if next.advance.length() > 0.0 { next.advance.normalize() } else { -next.up.turn_90() / size };
        let step = (next.at - self.end) / size;
        let follows = GAP.contains(&step.dot(along))
            && step.cross(along).abs() <= OFF_LINE
            && (next.up - self.last_up).length() <= OFF_LINE * size
            && self.is_off == next.painting.is_off;
        follows.then_some(step.dot(along))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ligature_is_spelt_out_and_a_fraction_is_not() {
        let mut typesetter = Typesetter::default();
        for (text, x) in ["Cu", "\u{fb00}", "½"].into_iter().zip([0.0, 4.0, 8.0]) {
            let (at, up, advance) = (Point::new(x, 0.0), Vec2::new(0.0, 5.0), Vec2::new(4.0, 0.0));
            let painting = Painting::default();
            typesetter.set(Placed { text, at, up, advance, slack: 0.0, group: 0, painting, glyph: None });
        }
        assert_eq!(typesetter.finish()[0].text, "Cuff½");
    }
}
