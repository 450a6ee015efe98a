//! Makes lines of text from letters that are placed one by one.

use kurbo::{Point, Vec2};

use crate::Label;

/// A letter, or a few that are placed as one.
pub(crate) struct Letter<'t> {
    pub(crate) text: &'t str,
    pub(crate) at: Point,
    /// The size of its font, upward.
    pub(crate) up: Vec2,
    /// To where the next would stand.
    pub(crate) advance: Vec2,
    /// How much wider than that it may be, in sizes of its font.
    pub(crate) slack: f64,
    pub(crate) group: usize,
}

/// The line that is being set.
pub(crate) struct Row {
    text: String,
    at: Point,
    up: Vec2,
    group: usize,
    end: Point,
    /// That of its last letter, which turns where it follows a curve.
    last_up: Vec2,
}

impl Row {
    pub(crate) fn new(&Letter { text, at, up, advance, group, .. }: &Letter) -> Self {
        Self { text: text.to_owned(), at, up, group, end: at + advance, last_up: up }
    }

    /// Adds a letter if it goes on from the last.
    pub(crate) fn takes(&mut self, letter: &Letter) -> bool {
        /// In sizes of the font: from the tightest kerning to a gap that parts two columns.
        const GAP: std::ops::Range<f64> = -0.8..1.5;
        /// A narrower gap is kerning.
        const SPACE: f64 = 0.17;
        /// Further off the line, or turned further, it is another.
        const OFF_LINE: f64 = 0.4;
        let size = self.last_up.length();
        let along =
            if letter.advance.length() > 0.0 { letter.advance.normalize() } else { -letter.up.turn_90() / size };
        let step = (letter.at - self.end) / size;
        let follows = GAP.contains(&step.dot(along))
            && step.cross(along).abs() <= OFF_LINE
            && (letter.up - self.last_up).length() <= OFF_LINE * size;
        if follows {
            self.text.extend((step.dot(along) > SPACE + letter.slack).then_some(' '));
            self.text.push_str(letter.text);
            (self.end, self.last_up) = (letter.at + letter.advance, letter.up);
        }
        follows
    }

    pub(crate) fn finish(self) -> Option<Label> {
        Label::new(&self.text, self.at, self.up, self.group)
    }
}
