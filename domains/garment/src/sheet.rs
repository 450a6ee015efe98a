//! A drawing, with what the shop's settings and the file's own names say of each line.

use std::collections::HashMap;
use std::ops::Deref;

use imvar_drawing::{Group, StrokeStyle, Tip};
use kurbo::{Point, Rect, Vec2};

use crate::aama;
use crate::conventions::Conventions;
use crate::finder::nest::SizeSet;
use crate::finder::recognise;
use crate::piece::cutting;
use crate::rest::{Kind, Rest};
use crate::source::{Meaning, Source};

pub(crate) type Stroke = imvar_drawing::Stroke<Pen>;

/// The lines and the text that may be part of a piece.
pub(crate) struct Sheet<'d> {
    pub(crate) strokes: Vec<Stroke>,
    pub(crate) labels: Vec<Label>,
    pub(crate) groups: &'d [Group],
    pub(crate) page: Option<Rect>,
    pub(crate) conventions: &'d Conventions,
}

/// What a line is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Purpose {
    SeamLine,
    CutLine,
    Notch,
    Grain,
    Fold,
    InnerLine,
    CutOut,
    DrillHole,
    /// Nothing that is cut or sewn: a grade point, or the head of an arrow.
    Detail,
    /// Part of no piece.
    Aside(Kind),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Pen {
    pub(crate) drawn: imvar_drawing::Pen,
    /// What the shop's settings or the format say that it is. This is final.
    pub(crate) claim: Option<Purpose>,
    /// What its names suggest. This counts only where the geometry agrees.
    pub(crate) hint: Option<Purpose>,
    /// Whether it has an arrowhead at each end.
    pub(crate) has_arrows: bool,
    /// A number that the shaft and the heads of one arrow share.
    pub(crate) arrow: Option<usize>,
    /// The sizes of a nest that it is for.
    pub(crate) sizes: SizeSet,
    /// Whether another piece has the stroke itself.
    pub(crate) is_a_copy: bool,
}

impl Deref for Pen {
    type Target = imvar_drawing::Pen;

    fn deref(&self) -> &Self::Target {
        &self.drawn
    }
}

impl Pen {
    pub(crate) fn said(&self) -> Option<Purpose> {
        self.claim.or(self.hint)
    }

    pub(crate) fn is_dashed(&self) -> bool {
        matches!(self.style, StrokeStyle::Dashed(_))
    }
}

/// One line of text.
#[derive(Clone, Debug)]
pub(crate) struct Label {
    pub(crate) text: String,
    pub(crate) at: Point,
    /// From the foot of its letters to their top. Zero for a caption that follows a line.
    pub(crate) up: Vec2,
    pub(crate) group: usize,
    /// Its place among the labels of the drawing, if it is one of them.
    pub(crate) number: Option<usize>,
}

impl<'d> Sheet<'d> {
    /// Copies the content of a drawing. What is said to be part of no piece goes to the rest.
    pub(crate) fn new(source: &'d Source, conventions: &'d Conventions, rest: &mut Rest) -> Self {
        let Source { drawing, meanings, .. } = source;
        let groups = &drawing.groups;
        let arrows = arrows(&drawing.strokes, meanings);
        let mut asides: Vec<(Kind, usize, Stroke)> = Vec::new();
        let mut strokes = Vec::with_capacity(drawing.strokes.len());
        for stroke in drawing.strokes.iter().cloned() {
            let Meaning { claim, hint, aside } = meanings[stroke.pen.group];
            let (has_arrows, of_heads) = arrows.get(&stroke.pen.group).copied().unwrap_or_default();
            let has_arrows = has_arrows && !stroke.is_ring();
            let stroke = at_usual_width(stroke);
            let is_head = stroke.pen.tip.is_some_and(|tip| arrows.get(&tip.line).is_some_and(|it| it.0));
            let claim = claim.or(is_head.then_some(Purpose::Detail));
            let stroke =
                stroke.map_pen(|drawn| Pen { drawn, claim, hint: hint.or(of_heads), has_arrows, ..Pen::default() });
            match (aside, stroke.pen.said()) {
                (Some((kind, figure)), _) => asides.push((kind, figure, stroke)),
                (None, Some(Purpose::Aside(kind))) => asides.push((kind, stroke.pen.group, stroke)),
                (None, _) => strokes.push(stroke),
            }
        }
        let furniture = rest.add_named(asides);

        let mut labels = Vec::with_capacity(drawing.labels.len());
        for (number, &imvar_drawing::Label { ref text, at, up, group, .. }) in drawing.labels.iter().enumerate() {
            let label = Label { text: text.clone(), at, up, group, number: Some(number) };
            let is_header = source.is_dxf() && aama::is_header(&label.text);
            match meanings[group].aside {
                _ if is_header || conventions.ignores_text(&label.text) => rest.add_text(label, true),
                Some((kind, figure)) => {
                    let is_caption =
                        (kind == Kind::Tiling || furniture.contains(&figure)) && !cutting::is_instruction(&label.text);
                    rest.add_text(label, kind == Kind::Ignored || is_caption);
                }
                None => labels.push(label),
            }
        }
        for unread in drawing.unread.iter().cloned() {
            let is_grid = groups[unread.group].tags().any(Kind::names_a_grid);
            let is_said = matches!(meanings[unread.group].aside, Some((Kind::Ignored | Kind::Logo | Kind::Tiling, _)));
            rest.add_unread(unread, is_grid || is_said);
        }
        Self { strokes, labels, groups, page: drawing.page, conventions }
    }

    /// By group, the name of its layer: one that names a size, else the nearest around it, else its own.
    pub(crate) fn layers(&self) -> Vec<Option<&'d str>> {
        let sizes = sizes_of_layers(self.groups, self.conventions);
        let layer = |group: usize| {
            let around = Self::lineage(self.groups, group).skip(1).chain([group]);
            sizes[group].or_else(|| around.into_iter().find_map(|it| self.groups[it].tags().next()))
        };
        (0..self.groups.len()).map(layer).collect()
    }

    /// A group and those around it, from the inside out.
    pub(crate) fn lineage(groups: &[Group], group: usize) -> impl Iterator<Item = usize> + Clone {
        std::iter::successors(Some(group), |&group| groups[group].parent)
    }
}

/// By group, the name for a size that it or the nearest group around it has.
pub(crate) fn sizes_of_layers<'g>(groups: &'g [Group], conventions: &Conventions) -> Vec<Option<&'g str>> {
    let mut sizes: Vec<Option<&str>> = Vec::with_capacity(groups.len());
    for group in groups {
        let own = group.tags().find(|tag| conventions.glossary.size_in(tag).is_some());
        sizes.push(own.or_else(|| sizes[group.parent?]));
    }
    sizes
}

/// By the group of a line: whether markers give it an arrowhead at each end, and what their names suggest.
fn arrows(strokes: &[imvar_drawing::Stroke], meanings: &[Meaning]) -> HashMap<usize, (bool, Option<Purpose>)> {
    let mut ends: HashMap<usize, ([bool; 2], Option<Purpose>)> = HashMap::new();
    for (head, tip) in strokes.iter().filter_map(|stroke| Some((stroke, as_head(stroke)?))) {
        let (has_head, hint) = ends.entry(tip.line).or_default();
        has_head[usize::from(tip.is_start)] = true;
        *hint = hint.or(meanings[head.pen.group].hint.filter(|&it| it != Purpose::Notch));
    }
    ends.into_iter().map(|(line, (has_head, hint))| (line, (has_head == [true; 2], hint))).collect()
}

/// A slit or a dot at the end of a line is no arrowhead, but a mark of its own.
pub(crate) fn as_head(stroke: &imvar_drawing::Stroke) -> Option<Tip> {
    stroke.pen.tip.filter(|_| stroke.points.len() > 2 && recognise::circle(stroke).is_none())
}

/// An arrowhead may grow with the width of its line, which is only style.
fn at_usual_width(stroke: imvar_drawing::Stroke) -> imvar_drawing::Stroke {
    const USUAL_MM: f64 = 0.5;
    let Some(Tip { at, width: Some(width), .. }) = as_head(&stroke) else { return stroke };
    let points = stroke.points.iter().map(|&point| at + (point - at) * (USUAL_MM / width)).collect();
    imvar_drawing::Stroke::new(points, stroke.segments, stroke.pen)
}
