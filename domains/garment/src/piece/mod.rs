//! A pattern piece as any reader gives it, and its way into a scene.

pub(crate) mod cutting;
mod names;
mod seams;

use imvar_api::{ObjectBuilder, Role, Scene, SceneBuilder, Space, piece as keys};
use imvar_engine::ReadError;
use kurbo::{Line, Point, Vec2};

use crate::conventions::Conventions;
use crate::drawing::{Label, Stroke};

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
    /// The seam line, as a ring.
    pub(crate) outline: Stroke,
    gap: f64,
    pub(crate) cut_lines: Vec<Stroke>,
    pub(crate) named_seams: Vec<(String, Stroke)>,
    pub(crate) notches: Vec<Notch>,
    pub(crate) grains: Vec<Line>,
    pub(crate) folds: Vec<Line>,
    pub(crate) inner_lines: Vec<Stroke>,
    pub(crate) marks: Vec<Mark>,
    pub(crate) labels: Vec<Label>,
}

#[derive(Debug)]
pub(crate) struct Notch {
    pub(crate) at: Point,
    /// Empty if it is not known.
    pub(crate) kind: &'static str,
}

#[derive(Debug)]
pub(crate) struct Mark {
    pub(crate) points: Vec<Point>,
    pub(crate) kind: &'static str,
}

pub(crate) fn limit_count(pieces: usize) -> Result<(), ReadError> {
    if pieces > MOST_PIECES {
        Err(ReadError::new(format!("it has more than the limit of {MOST_PIECES} pieces")))
    } else {
        Ok(())
    }
}

pub(crate) fn scene(format: &str, pieces: Vec<Piece>, conventions: &Conventions) -> Result<Scene<'static>, ReadError> {
    if pieces.is_empty() {
        return Err(ReadError::new(
            "the sheet has no pieces: nothing on it is a closed, solid, visible line. Did the generator fail? \
             If the pieces are dashed, name their class or layer in `reader.seam_line`.",
        ));
    }
    limit_count(pieces.len())?;
    let mut scene = SceneBuilder::new(Space::PLANE, format);
    let names = names::unique(&pieces);
    for (piece, name) in pieces.into_iter().zip(names) {
        if piece.notches.len().max(piece.marks.len()) > MOST_MARKS {
            return Err(ReadError::new(format!(
                "piece \"{}\" has more than the limit of {MOST_MARKS} marks",
                name.unique
            )));
        }
        piece.write(&mut scene.object(&name.unique), &name, conventions);
    }
    Ok(scene.finish())
}

impl Piece {
    /// A piece with nothing on it yet. A gap in its outline is bridged, and remembered.
    pub(crate) fn new(mut outline: Stroke, cut_lines: Vec<Stroke>) -> Self {
        Self {
            title: None,
            id: None,
            size: None,
            gap: outline.close(),
            outline,
            cut_lines,
            named_seams: Vec::new(),
            notches: Vec::new(),
            grains: Vec::new(),
            folds: Vec::new(),
            inner_lines: Vec::new(),
            marks: Vec::new(),
            labels: Vec::new(),
        }
    }

    fn write(self, object: &mut ObjectBuilder, name: &names::Name, conventions: &Conventions) {
        let seams = seams::split(&self, &name.plain, self.up(name.up), conventions);
        // Each seam ends where the next starts, so together they are the outline.
        let around = seams.iter().flat_map(|seam| &seam.points[..seam.points.len() - 1]).copied();
        object.ring(Role::OUTLINE, around).drawn_segments(self.outline.segments);
        for seam in seams {
            object.path(Role::SEAM, seam.points).label(&seam.name);
        }
        for (role, strokes) in [(Role::CUT_LINE, self.cut_lines), (Role::INNER_LINE, self.inner_lines)] {
            for stroke in strokes {
                object.path(role, stroke.points).drawn_segments(stroke.segments);
            }
        }
        for (role, lines) in [(Role::GRAIN, self.grains), (Role::FOLD, self.folds)] {
            for line in lines {
                object.path(role, [line.p0, line.p1]);
            }
        }
        for notch in self.notches {
            object.path(Role::NOTCH, [notch.at]).label(notch.kind);
        }
        for mark in self.marks {
            object.path(Role::MARK, mark.points).label(mark.kind);
        }

        object.layer(self.size.as_deref().unwrap_or_default());
        if name.is_written {
            object.attribute(keys::LABEL, name.plain.as_str());
        }
        if self.gap > 0.0 {
            object.attribute(keys::GAP_MM, self.gap);
        }
        cutting::describe(object, self.labels.iter().map(|label| label.text.as_str()));
        for label in &self.labels {
            object.attribute(keys::TEXT, label.text.as_str());
        }
    }

    /// Which way is up on the piece: the way that its name reads, squared up with its grain.
    fn up(&self, of_name: Vec2) -> Vec2 {
        let Some(grain) =
            self.grains.iter().chain(&self.folds).map(|line| line.p1 - line.p0).find(|it| it.length() > 0.0)
        else {
            return of_name.normalize();
        };
        let squared = [grain, -grain, grain.turn_90(), -grain.turn_90()];
        squared.into_iter().max_by(|a, b| a.dot(of_name).total_cmp(&b.dot(of_name))).unwrap_or(grain).normalize()
    }
}
