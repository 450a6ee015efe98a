//! All that a sheet holds besides its pieces, by what it seems to be.

use std::collections::HashSet;

use imvar_api::{Role, SceneBuilder};
use imvar_drawing::{StrokeStyle, TOUCHING_MM, Unread};
use imvar_geometry::clusters;
use kurbo::{Point, Rect};

use crate::finder::recognise;
use crate::piece::Sign;
use crate::sheet::{Label, Purpose, Stroke};

/// What some strokes seem to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    /// What the profile says is no part of the pattern.
    Ignored,
    Logo,
    TestSquare,
    Frame,
    Grid,
    Picture,
    Lettering,
    Annotation,
    /// What helps to put tiles together.
    Tiling,
    /// The sample of a size's line, beside its name.
    Legend,
    SpareBlock,
    /// A closed line that is no piece, such as a title box, with what is drawn in it.
    Shape,
    Line,
    /// Lines that lie close together.
    Drawing,
}

impl Kind {
    /// Six inches, and a little for a sheet whose scale is off.
    pub(crate) const LARGEST_TEST_SQUARE_MM: f64 = 160.0;

    pub(crate) fn names_a_grid(tag: &str) -> bool {
        tag.trim_matches(|it: char| !it.is_alphabetic()).eq_ignore_ascii_case("grid")
    }

    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Ignored => "ignored drawing",
            Self::Logo => "logo",
            Self::TestSquare => "test square",
            Self::Frame => "frame",
            Self::Grid => "grid",
            Self::Picture => "picture",
            Self::Lettering => "lettering",
            Self::Annotation => "annotation",
            Self::Tiling => "frames and rulers of the tiles",
            Self::Legend => "legend",
            Self::SpareBlock => "block that is not inserted",
            Self::Shape => "closed line",
            Self::Line => "line",
            Self::Drawing => "drawing",
        }
    }

    /// Whether strokes that are named so have a shape that agrees.
    fn is_furniture(self, strokes: &[Stroke]) -> bool {
        let mut rings = strokes.iter().filter(|stroke| stroke.is_ring()).map(recognise::rectangle).peekable();
        match self {
            Self::Ignored | Self::Tiling => true,
            Self::Logo => {
                /// A few outlines may be a patch that is called "logo", or the place where one is sewn.
                const FEWEST_OUTLINES: usize = 6;
                let is_for_sewing = |it: &Stroke| {
                    it.pen.has_arrows
                        || matches!(it.pen.style, StrokeStyle::Dashed(_))
                        || it.pen.said() != Some(Purpose::Aside(self))
                };
                let is_a_picture =
                    strokes.len() >= FEWEST_OUTLINES || strokes.iter().all(|it| it.pen.style == StrokeStyle::FillOnly);
                is_a_picture && !strokes.iter().any(is_for_sewing)
            }
            Self::TestSquare | Self::Frame => rings.peek().is_some() && rings.all(|shape| shape.is_some()),
            _ => false,
        }
    }
}

/// Each thing comes with whether it is furniture.
#[derive(Debug, Default)]
pub(crate) struct Rest {
    figures: Vec<(Kind, bool, Vec<Stroke>)>,
    /// They become figures by how close they lie.
    lines: Vec<Stroke>,
    /// Likewise, among themselves.
    annotations: Vec<Stroke>,
    /// The places of the symbols among the lines that are notches.
    notches: Vec<Point>,
    texts: Vec<(Label, bool)>,
    unread: Vec<(Unread, bool)>,
    /// What the finder is not sure of, and where.
    doubts: Vec<(String, Point)>,
}

impl Rest {
    pub(crate) fn add_figure(&mut self, kind: Kind, is_furniture: bool, strokes: Vec<Stroke>) {
        self.figures.extend((!strokes.is_empty()).then_some((kind, is_furniture, strokes)));
    }

    /// Adds strokes by the kind and the number of their figure. Returns the numbers of those that are furniture.
    pub(crate) fn add_named(&mut self, mut strokes: Vec<(Kind, usize, Stroke)>) -> HashSet<usize> {
        strokes.sort_by_key(|&(kind, figure, _)| (kind, figure));
        let mut furniture = HashSet::new();
        let mut strokes = strokes.into_iter().peekable();
        while let Some(&(kind, number, _)) = strokes.peek() {
            let figure = std::iter::from_fn(|| strokes.next_if(|it| (it.0, it.1) == (kind, number)));
            let strokes: Vec<_> = figure.map(|(.., stroke)| stroke).collect();
            let is_furniture = kind.is_furniture(&strokes);
            furniture.extend(is_furniture.then_some(number));
            match kind {
                Kind::Annotation => self.annotations.extend(strokes),
                _ => self.add_figure(kind, is_furniture, strokes),
            }
        }
        furniture
    }

    pub(crate) fn add_lines(&mut self, strokes: impl IntoIterator<Item = Stroke>) {
        self.lines.extend(strokes);
    }

    /// Adds a symbol that lies on no piece.
    pub(crate) fn add_sign(&mut self, sign: Sign) {
        self.notches.extend(sign.points.first().filter(|_| sign.role == Role::NOTCH));
        self.lines.extend(sign.strokes);
    }

    pub(crate) fn add_text(&mut self, label: Label, is_furniture: bool) {
        self.texts.push((label, is_furniture));
    }

    pub(crate) fn add_unread(&mut self, unread: Unread, is_furniture: bool) {
        self.unread.push((unread, is_furniture));
    }

    pub(crate) fn add_doubt(&mut self, doubt: String, place: Point) {
        self.doubts.push((doubt, place));
    }

    pub(crate) fn annotations(&self) -> &[Stroke] {
        &self.annotations
    }

    /// Their rings, each with whether it is furniture.
    pub(crate) fn test_squares(&self) -> impl Iterator<Item = (bool, &Stroke)> {
        let squares = self.figures.iter().filter(|(kind, ..)| *kind == Kind::TestSquare);
        squares.flat_map(|(_, is_sure, strokes)| strokes.iter().filter(|it| it.is_ring()).map(|ring| (*is_sure, ring)))
    }

    /// Its strokes by their kind, and whether they are furniture.
    pub(crate) fn strokes(&self) -> impl Iterator<Item = (Kind, bool, &[Stroke])> {
        let figures = self.figures.iter().map(|(kind, is_furniture, strokes)| (*kind, *is_furniture, &strokes[..]));
        figures.chain([(Kind::Line, false, &self.lines[..]), (Kind::Annotation, false, &self.annotations[..])])
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &Label> {
        self.texts.iter().map(|(label, _)| label)
    }

    pub(crate) fn write(&self, scene: &mut SceneBuilder) {
        let figures =
            self.figures.iter().map(|(kind, is_furniture, strokes)| (*kind, *is_furniture, strokes.iter().collect()));
        let lines = gather(&self.lines).into_iter();
        let lines = lines.map(|strokes| (if strokes.len() == 1 { Kind::Line } else { Kind::Drawing }, false, strokes));
        let annotations = gather(&self.annotations).into_iter().map(|strokes| (Kind::Annotation, false, strokes));
        for (kind, is_furniture, strokes) in figures.chain(lines).chain(annotations) {
            let mut figure = scene.leftover(kind.noun(), is_furniture);
            // These are known for what they are, so they are no sign that a sheet was misread.
            let role = if matches!(kind, Kind::Lettering | Kind::Annotation | Kind::Shape) {
                Role::DETAIL
            } else {
                Role::LINE
            };
            strokes.into_iter().for_each(|stroke| _ = figure.path(role, stroke.points.iter().copied()));
        }
        let said = self.lines.iter().filter(|line| line.pen.said() == Some(Purpose::Notch)).map(|line| line.bounds);
        let places: Vec<_> = said.chain(self.notches.iter().map(|&place| Rect::from_points(place, place))).collect();
        // The strokes of one notch touch.
        for notch in clusters(&places, TOUCHING_MM, |_, _| true) {
            scene.rest("notch").path(Role::NOTCH, [places[notch[0]].center()]);
        }
        for &(Label { ref text, at, .. }, is_furniture) in &self.texts {
            let mut leftover = scene.leftover("text", is_furniture);
            leftover.text(text, crate::words::gist(text).as_deref()).path(Role::POINT, [at]);
        }
        for (doubt, place) in &self.doubts {
            scene.rest("doubt").doubt(doubt).path(Role::POINT, [*place]);
        }
        for &(ref unread, is_furniture) in &self.unread {
            let mut leftover = scene.leftover(&unread.what, is_furniture);
            if unread.pixels.is_none() {
                leftover.digest(unread.digest.cast_signed());
            }
            if unread.is_fault {
                leftover.fault();
            }
            if !unread.frame.is_empty() {
                leftover.path(Role::DETAIL, unread.frame.iter().copied());
            }
        }
    }
}

/// Makes one figure of lines that lie near or around each other.
fn gather(lines: &[Stroke]) -> Vec<Vec<&Stroke>> {
    /// As wide as an allowance, so that a cut line stays with its seam line.
    const NEAR_MM: f64 = 20.0;
    let figures = clusters(&lines.iter().map(|line| line.bounds).collect::<Vec<_>>(), NEAR_MM, |_, _| true);
    figures.iter().map(|figure| figure.iter().map(|&index| &lines[index]).collect()).collect()
}
