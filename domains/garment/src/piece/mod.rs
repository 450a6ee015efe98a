//! A pattern piece as any reader gives it, and its way into a scene.

pub(crate) mod cutting;
mod names;
mod seams;

use imvar_api::piece::{self, Text};
use imvar_api::{ObjectBuilder, Role, SceneBuilder};
use imvar_engine::ReadError;
use kurbo::{Point, Rect, Vec2};

use crate::conventions::Conventions;
use crate::sheet::{Label, Purpose, Stroke};
use crate::words;

/// Forty pieces in twenty sizes are 800. Pairing compares every changed piece with every other.
const MOST_PIECES: usize = 2_000;
/// Of notches, and of other marks, on one piece: enough for the stitching holes of leatherwork.
pub(crate) const MOST_MARKS: usize = 2_000;

#[derive(Debug)]
pub(crate) struct Piece {
    /// The name that the format has a field for.
    pub(crate) title: Option<String>,
    /// A name to fall back on if it has neither a title nor a label.
    pub(crate) id: Option<String>,
    /// Its size in a graded pattern.
    pub(crate) size: Option<String>,
    /// A number that its other sizes have too, if they lie on it.
    nest: Option<usize>,
    /// The seam line, as a ring.
    pub(crate) outline: Stroke,
    /// The widest gap in it that was bridged.
    pub(crate) gap: f64,
    /// Whether that gap is too wide for a slip of the hand, so that only a guess closes the outline.
    pub(crate) is_open: bool,
    pub(crate) cut_lines: Vec<Stroke>,
    pub(crate) named_seams: Vec<(String, Stroke)>,
    pub(crate) inner_lines: Vec<Stroke>,
    pub(crate) signs: Vec<Sign>,
    /// Strokes whose shape says nothing of their own: the circle around a notch, a seam that is drawn again.
    pub(crate) details: Vec<Stroke>,
    pub(crate) labels: Vec<Label>,
}

/// A notch, a mark, a grainline or a fold: what some strokes stand for.
#[derive(Clone, Debug)]
pub(crate) struct Sign {
    pub(crate) role: Role,
    /// Its place, or its two ends.
    pub(crate) points: Vec<Point>,
    /// Empty if it is not known.
    pub(crate) kind: &'static str,
    pub(crate) strokes: Vec<Stroke>,
    /// Whether the strokes show what is cut, as a V notch or a hole does, and are not only a symbol.
    pub(crate) is_to_scale: bool,
}

impl Sign {
    pub(crate) fn symbol(role: Role, kind: &'static str, points: impl Into<Vec<Point>>, strokes: Vec<Stroke>) -> Self {
        Self { role, points: points.into(), kind, strokes, is_to_scale: false }
    }
}

pub(crate) fn limit_count(pieces: usize) -> Result<(), ReadError> {
    if pieces > MOST_PIECES {
        Err(ReadError::new(format!("it has more than the limit of {MOST_PIECES} pieces")))
    } else {
        Ok(())
    }
}

pub(crate) fn write_all(
    pieces: &[Piece],
    page: Option<Rect>,
    conventions: &Conventions,
    scene: &mut SceneBuilder,
) -> Result<(), ReadError> {
    limit_count(pieces.len())?;
    let names = names::unique(pieces, &conventions.glossary);
    for (piece, name) in pieces.iter().zip(names) {
        if piece.signs_of(Role::NOTCH).count().max(piece.signs_of(Role::MARK).count()) > MOST_MARKS {
            return Err(ReadError::new(format!(
                "piece \"{}\" has more than the limit of {MOST_MARKS} marks",
                name.unique
            )));
        }
        piece.write(&mut scene.object(&name.unique), &name, page, conventions);
    }
    Ok(())
}

impl Piece {
    /// A piece with nothing on it yet. A gap in its outline is bridged, and remembered.
    pub(crate) fn new(mut outline: Stroke, cut_lines: Vec<Stroke>) -> Self {
        Self {
            title: None,
            id: None,
            size: None,
            nest: None,
            gap: outline.close(),
            is_open: false,
            outline,
            cut_lines,
            named_seams: Vec::new(),
            inner_lines: Vec::new(),
            signs: Vec::new(),
            details: Vec::new(),
            labels: Vec::new(),
        }
    }

    /// Writes the size on it too, so that two sizes cannot swap their names unseen.
    pub(crate) fn set_size(&mut self, nest: usize, name: &str) {
        let (text, at, group) = (format!("Size: {name}"), self.outline.centre, self.outline.pen.group);
        self.labels.push(Label { text, at, up: Vec2::ZERO, group, number: None });
        (self.nest, self.size) = (Some(nest), Some(name.to_owned()));
    }

    fn signs_of(&self, role: Role) -> impl Iterator<Item = &Sign> {
        self.signs.iter().filter(move |sign| sign.role == role)
    }

    pub(crate) fn grainlines(&self) -> usize {
        self.signs_of(Role::GRAIN).count()
    }

    /// Its cut line, if that is one ring, and else its seam line.
    pub(crate) fn outer_ring(&self) -> &Stroke {
        let around = |line: &&Stroke| line.is_ring() && line.bounds.contains_rect(self.outline.bounds);
        self.cut_lines.iter().find(around).unwrap_or(&self.outline)
    }

    /// The box around all its lines.
    pub(crate) fn extent(&self) -> Rect {
        let signs = self.signs.iter().flat_map(|sign| &sign.strokes);
        let lines = self.cut_lines.iter().chain(&self.inner_lines).chain(&self.details).chain(signs);
        lines.fold(self.outline.bounds, |whole, line| whole.union(line.bounds))
    }

    /// Whether it is larger than a mark can be, or has something on it.
    pub(crate) fn is_more_than_a_mark(&self, largest_mark_mm: f64) -> bool {
        self.outline.size() >= largest_mark_mm
            || !self.labels.is_empty()
            || !self.signs.is_empty()
            || !self.cut_lines.is_empty()
    }

    /// How far the lines that are cut and sewn reach past an edge of the page.
    fn reach_past(&self, page: Rect) -> f64 {
        let own = self.cut_lines.iter().fold(self.outline.bounds, |whole, line| whole.union(line.bounds));
        [page.x0 - own.x0, page.y0 - own.y0, own.x1 - page.x1, own.y1 - page.y1].into_iter().fold(0.0, f64::max)
    }

    fn write(&self, object: &mut ObjectBuilder, name: &names::Name, page: Option<Rect>, conventions: &Conventions) {
        let seams = seams::split(self, &name.plain, self.up(name.up), conventions);
        let gist = |label: &Label| words::gist(&label.text);
        object.layer(self.size.as_deref().unwrap_or_default()).piece(piece::Piece {
            label: name.is_written.then(|| name.plain.as_str().into()).into(),
            cutting: cutting::stated(self.labels.iter().map(|label| label.text.as_str())),
            texts: self.labels.iter().map(|label| Text::new(&label.text, gist(label).as_deref())).collect(),
            gap_mm: self.gap,
            off_page_mm: page.map_or(0.0, |page| self.reach_past(page)),
        });

        // Each seam ends where the next starts, so together they are the outline.
        let around = seams.iter().flat_map(|seam| &seam.points[..seam.points.len() - 1]).copied();
        let mut outline = object.ring(Role::OUTLINE, around);
        outline.drawn_segments(self.outline.segments);
        let symbols = self.signs.iter().filter(|sign| !sign.is_to_scale).flat_map(|sign| &sign.strokes);
        for stroke in self.details.iter().chain(symbols) {
            outline.detail(stroke.points.iter().copied());
        }
        for seam in seams {
            object.path(Role::SEAM, seam.points).label(&seam.name);
        }
        for (role, strokes) in [(Role::CUT_LINE, &self.cut_lines), (Role::INNER_LINE, &self.inner_lines)] {
            for stroke in strokes {
                let is_cut_out = role == Role::INNER_LINE && stroke.pen.said() == Some(Purpose::CutOut);
                object.path(role, stroke.points.iter().copied()).drawn_segments(stroke.segments).cut_out(is_cut_out);
            }
        }
        for &Sign { role, ref points, kind, ref strokes, is_to_scale } in &self.signs {
            let mut sign = object.path(role, points.iter().copied());
            sign.label(kind);
            for stroke in strokes.iter().filter(|_| is_to_scale) {
                sign.detail(stroke.points.iter().copied());
            }
        }
    }

    /// Which way is up on the piece: the way that its name reads, squared up with its grain.
    fn up(&self, of_name: Vec2) -> Vec2 {
        let mut lines =
            self.signs_of(Role::GRAIN).chain(self.signs_of(Role::FOLD)).map(|it| it.points[1] - it.points[0]);
        let Some(grain) = lines.find(|it| it.length() > 0.0) else { return of_name.normalize() };
        let squared = [grain, -grain, grain.turn_90(), -grain.turn_90()];
        squared.into_iter().max_by(|a, b| a.dot(of_name).total_cmp(&b.dot(of_name))).unwrap_or(grain).normalize()
    }
}
