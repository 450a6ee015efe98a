//! A line of text, and its letters.

use std::sync::Arc;

use kurbo::{Affine, BezPath, PathEl, Point, Vec2};

use crate::visibility::Painting;

/// One line of text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Label {
    /// Its words, with single spaces between them.
    pub text: String,
    /// Where it is anchored; of a caption that follows a line, the middle of that line.
    pub at: Point,
    /// From the foot of its letters to their top. Zero for a caption that follows a line.
    pub up: Vec2,
    /// Its place in [`Drawing::groups`](crate::Drawing::groups).
    pub group: usize,
    /// The letters that show, without the spaces. There are none on a layer that is off.
    pub letters: Vec<Letter>,
    /// The size of its font.
    pub size_mm: f64,
    /// Whether the file leaves the places of its letters to a font that it does not hold.
    pub is_estimated: bool,
}

/// One character on the sheet.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Letter {
    /// Which it is.
    pub character: char,
    /// Its middle.
    pub centre: Point,
    /// Whether a space comes before it.
    pub follows_space: bool,
    /// Whether it surely shows. Near the end of the line that it follows, that depends on the font.
    pub is_sure: bool,
    glyph: Option<Arc<Glyph>>,
    pub(crate) painting: Painting,
}

/// The shape of a letter.
#[derive(Debug)]
pub(crate) struct Glyph {
    pub(crate) outline: Arc<BezPath>,
    /// From the font's units to millimetres from the letter's centre.
    pub(crate) scale: Affine,
}

impl Letter {
    /// How far the middle of a letter is above its foot, in sizes of its font.
    pub(crate) const RISE: f64 = 0.3;

    pub(crate) fn new(character: char, centre: Point, painting: Painting, glyph: Option<Glyph>) -> Self {
        Self { character, centre, follows_space: false, is_sure: true, glyph: glyph.map(Arc::new), painting }
    }

    /// Its rings, if the file has its font.
    pub fn outline(&self) -> Option<Vec<Vec<Point>>> {
        const ACCURACY_MM: f64 = 0.01;
        let glyph = self.glyph.as_deref()?;
        let (to_sheet, mut rings) = (glyph.scale.then_translate(self.centre.to_vec2()), Vec::<Vec<Point>>::new());
        kurbo::flatten(glyph.outline.iter().map(|element| to_sheet * element), ACCURACY_MM, |element| {
            match (element, rings.last_mut()) {
                (PathEl::LineTo(to), Some(ring)) => ring.push(to),
                _ => rings.extend(element.end_point().map(|start| vec![start])),
            }
        });
        rings.retain(|ring| ring.len() > 2);
        rings.iter_mut().for_each(|ring| ring.push(ring[0]));
        Some(rings)
    }
}

/// About how wide a character is in a font such as Helvetica, in sizes of the font.
pub(crate) fn usual_width(character: char) -> f64 {
    match character {
        'i' | 'j' | 'l' | 'I' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' => 0.27,
        ' ' | '\u{a0}' | 'f' | 'r' | 't' | '-' | '(' | ')' | '/' => 0.33,
        'm' | 'w' | 'M' | 'W' | '%' | '@' => 0.88,
        'A'..='Z' => 0.68,
        '\u{2e80}'.. => 1.0,
        _ => 0.58,
    }
}

impl Label {
    /// A label with no letters yet.
    pub(crate) fn new(at: Point, up: Vec2, group: usize, is_estimated: bool) -> Self {
        Self { text: String::new(), at, up, group, letters: Vec::new(), size_mm: up.length(), is_estimated }
    }

    /// A label in a font that the file does not hold, from `start` onward. `None` if it has no words.
    pub(crate) fn estimated(text: &str, at: Point, start: Point, up: Vec2, group: usize) -> Option<Self> {
        let (mut label, mut pen) = (Self::new(at, up, group, true), start + up * Letter::RISE);
        for character in text.chars() {
            let advance = -up.turn_90() * usual_width(character);
            label.push(Letter::new(character, pen + advance / 2.0, Painting::default(), None));
            pen += advance;
        }
        label.finish()
    }

    /// The ring around all that a letter may cover, in any common font. `None` if the text follows a line.
    pub fn room_for(&self, letter: &Letter) -> Option<Vec<Point>> {
        /// In sizes of the font: from the middle of a letter to the top of an accent, and to each side of its usual width.
        const REACH: (f64, f64) = (0.65, 0.1);
        /// A bold and wide font takes this share more room, which adds up along a line.
        const DRIFT: f64 = 0.3;
        let onward = Some(-self.up.turn_90()).filter(|onward| onward.length() > 0.0)?;
        let sizes_along = (letter.centre - self.at).dot(onward).abs() / onward.length_squared();
        let drift = if self.is_estimated { DRIFT * sizes_along } else { 0.0 };
        let (across, up) = (onward * (usual_width(letter.character) / 2.0 + REACH.1 + drift), self.up * REACH.0);
        Some([across + up, up - across, -across - up, across - up, across + up].map(|to| letter.centre + to).to_vec())
    }

    /// Adds a letter or a space.
    pub(crate) fn push(&mut self, mut letter: Letter) {
        if spell(&mut self.text, &mut letter) {
            self.letters.push(letter);
        }
    }

    /// A label with these letters and spaces. `None` if it has no words.
    pub(crate) fn with_letters(self, mut letters: Vec<Letter>) -> Option<Self> {
        let mut text = String::with_capacity(letters.len());
        letters.retain_mut(|letter| spell(&mut text, letter));
        Self { text, letters, ..self }.finish()
    }

    /// `None` if it has no words.
    pub(crate) fn finish(mut self) -> Option<Self> {
        self.text.truncate(self.text.trim_end().len());
        (!self.text.is_empty()).then_some(self)
    }

    /// Keeps some of its letters, and returns whether it still has words.
    pub(crate) fn retain_letters(&mut self, mut keeps: impl FnMut(&Letter) -> bool) -> bool {
        let (count, mut lost_a_space) = (self.letters.len(), false);
        self.letters.retain_mut(|letter| {
            let is_kept = keeps(letter);
            letter.follows_space |= lost_a_space;
            lost_a_space = !is_kept && letter.follows_space;
            is_kept
        });
        if self.letters.len() < count {
            let spelt = self.letters.iter().flat_map(|it| [it.follows_space.then_some(' '), Some(it.character)]);
            self.text = spelt.flatten().skip_while(|&character| character == ' ').collect();
        }
        !self.text.is_empty()
    }

    pub(crate) fn shifted(mut self, by: Vec2) -> Self {
        self.letters.iter_mut().for_each(|letter| letter.centre += by);
        Self { at: self.at + by, ..self }
    }
}

/// Adds a letter to some text, or a space if that needs one. Returns whether it is a letter.
fn spell(text: &mut String, letter: &mut Letter) -> bool {
    letter.follows_space = text.ends_with(' ');
    let is_a_letter = !letter.character.is_whitespace();
    if is_a_letter {
        text.push(letter.character);
    } else if !letter.follows_space && !text.is_empty() {
        text.push(' ');
    }
    is_a_letter
}
