//! One piece as an SVG group, in the coordinates of its script.

use kurbo::{Line, Point, Vec2};
use svg::Node;
use svg::node::element::Group;

use super::caption::caption;
use super::shapes::{circle, line, printable, ring, text};
use crate::pattern::{Edge, FinishedPiece, Mark};

const DRILL_HOLE_RADIUS_MM: f64 = 2.0;
const BUTTON_RADIUS_MM: f64 = 5.0;
const BUTTONHOLE_WIDTH_MM: f64 = 3.0;

pub(super) fn group(finished: &FinishedPiece) -> Group {
    let mut group = Group::new().set("class", "piece");
    if let Some(cut_line) = &finished.cut_line {
        group.append(ring(cut_line).set("class", "sa"));
    }
    group.append(ring(&finished.seam_line).set("class", "seamline"));
    for (edge, path) in finished.piece.outline.edges() {
        let unpainted = line(path.points()).set("stroke", "none").set("fill", "none");
        group.append(unpainted.set("data-seam", printable(edge.name())));
        if matches!(edge, Edge::Fold) {
            group.append(line(path.points()).set("class", "fold"));
        }
    }
    for notch in &finished.notches {
        group.append(line(&[notch.p0, notch.p1]).set("class", "notch"));
    }
    if let Some(grain) = finished.piece.grain {
        let shaft = line(&[grain.p0, grain.p1]).set("class", "grainline");
        group.append(shaft.set("marker-start", "url(#tail)").set("marker-end", "url(#head)"));
    }
    for mark in &finished.piece.marks {
        match mark {
            Mark::InnerLine(path) => group.append(line(path.points()).set("class", "inner")),
            Mark::DrillHole(at) => group.append(circle(*at, DRILL_HOLE_RADIUS_MM).set("class", "mark")),
            Mark::Button(at) => group.append(button(*at)),
            Mark::Buttonhole(slit) => group.append(ring(&around(*slit)).set("class", "mark")),
        }
    }
    for writing in caption(finished) {
        group.append(text(&writing.text, writing.at, writing.size).set("text-anchor", "middle"));
    }
    group
}

fn button(at: Point) -> Group {
    let holes = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
        .map(|corner| circle(at + Vec2::from(corner) * BUTTON_RADIUS_MM * 0.3, BUTTON_RADIUS_MM / 10.0));
    holes.into_iter().fold(Group::new().set("class", "mark").add(circle(at, BUTTON_RADIUS_MM)), Group::add)
}

fn around(slit: Line) -> [Point; 5] {
    let aside = (slit.p1 - slit.p0).normalize().turn_90() * BUTTONHOLE_WIDTH_MM / 2.0;
    [slit.p0 + aside, slit.p1 + aside, slit.p1 - aside, slit.p0 - aside, slit.p0 + aside]
}
