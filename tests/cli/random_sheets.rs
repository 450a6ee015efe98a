//! Seeded random drawings that were made with no reading in mind, and the ways to write one down.

use std::f64::consts::TAU;
use std::fmt::Write as _;

use kurbo::{Affine, Point, Vec2};
use proptest::prelude::*;

use crate::printing::{Page, pdf};

const SIDE_MM: f64 = 2000.0;
const FONT_MM: f64 = 6.0;
const WORDS: [&str; 6] = ["Front", "Cut 2 from fabric", "on fold", "not included", "size 38", "ease here"];
/// What a finder takes for hints. None of them changes the ink.
const CLASSES: [&str; 6] = ["", "", "", "grainline", "notch", "logo"];

#[derive(Clone, Debug)]
pub(crate) struct Item {
    /// In millimetres, with y upward. A word has only its start.
    pub(crate) points: Vec<Point>,
    pub(crate) kind: Kind,
    pub(crate) class: &'static str,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Line,
    /// A tint, through which all else shows.
    Fill,
    Word(&'static str),
}

impl Item {
    fn line(points: &[(f64, f64)]) -> Self {
        Self { points: points.iter().map(|&point| point.into()).collect(), kind: Kind::Line, class: "" }
    }

    pub(crate) fn moved(&self, motion: Affine) -> Self {
        Self { points: self.points.iter().map(|&point| motion * point).collect(), ..*self }
    }

    /// The same ink as two lines, of which one runs the other way.
    pub(crate) fn split(&self) -> Vec<Self> {
        if self.kind != Kind::Line {
            return vec![self.clone()];
        }
        let (head, tail) = self.points.split_at(self.points.len() / 2);
        let cut = head[head.len() - 1].lerp(tail[0], 0.4);
        let parts = [head.iter().copied().chain([cut]).collect(), tail.iter().rev().copied().chain([cut]).collect()];
        parts.map(|points| Self { points, ..*self }).into()
    }
}

/// A line, a zigzag, a polygon, a rectangle, a circle or a word, from the size of a notch to that of a piece.
pub(crate) fn item() -> impl Strategy<Value = Item> {
    let kind = prop_oneof![
        4 => Just(Kind::Line),
        1 => Just(Kind::Fill),
        1 => prop::sample::select(&WORDS[..]).prop_map(Kind::Word),
    ];
    let size = prop_oneof![3.0..12.0, 12.0..60.0, 60.0..350.0];
    let radii = prop::collection::vec(0.5..1.0, 3..7);
    (kind, 0..5_u8, (700.0..1500.0, 500.0..1300.0), size, 0.0..TAU, radii, prop::sample::select(&CLASSES[..])).prop_map(
        |(kind, shape, centre, size, turn, radii, class): (Kind, u8, (f64, f64), f64, f64, Vec<f64>, _)| {
            let around = |radii: &[f64]| -> Vec<Vec2> {
                let corner = |index: usize| Vec2::from_angle(TAU * index as f64 / radii.len() as f64) * radii[index];
                (0..radii.len()).chain([0]).map(corner).collect()
            };
            let (width, height) = (radii[0], radii[1] / 2.0);
            let corners = match (kind, shape) {
                (Kind::Word(_), _) => vec![Vec2::ZERO],
                (Kind::Line, 0) => vec![Vec2::new(-1.0, 0.0), Vec2::new(1.0, 0.0)],
                (Kind::Line, 1) => around(&radii)[..radii.len()].to_vec(),
                (_, 0..=2) => around(&radii),
                (_, 3) => [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height), (0.0, 0.0)].map(Vec2::from).into(),
                _ => around(&[0.5; 32]),
            };
            let placing = Affine::scale(size).then_rotate(turn).then_translate(centre.into());
            Item { points: corners.into_iter().map(|corner| placing * corner.to_point()).collect(), kind, class }
        },
    )
}

/// Some items, after a piece that lies apart from them, and perhaps one that lies around them.
pub(crate) fn sheet() -> impl Strategy<Value = Vec<Item>> {
    let apart = [(20.0, 100.0), (250.0, 100.0), (270.0, 500.0), (20.0, 480.0), (20.0, 100.0)];
    let around = [(320.0, 110.0), (1900.0, 90.0), (1880.0, 1700.0), (1000.0, 1850.0), (330.0, 1690.0), (320.0, 110.0)];
    (prop::collection::vec(item(), 1..16), any::<bool>()).prop_map(move |(items, is_enclosed)| {
        let pieces = [Item::line(&apart)].into_iter().chain(is_enclosed.then(|| Item::line(&around)));
        pieces.chain(items).collect()
    })
}

/// How a sheet is written down. Nothing here changes its ink.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Manner {
    pub(crate) format: Format,
    /// How many items share a group that has a transform. With 0, there are no groups.
    pub(crate) group_size: usize,
    pub(crate) is_restyled: bool,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) enum Format {
    #[default]
    Svg,
    Pdf,
    Dxf,
    Hpgl,
}

pub(crate) fn manner() -> impl Strategy<Value = Manner> {
    let format = prop::sample::select(&[Format::Svg, Format::Svg, Format::Pdf, Format::Dxf, Format::Hpgl][..]);
    (format, 0..4_usize, any::<bool>()).prop_map(|(format, group_size, is_restyled)| Manner {
        format,
        group_size,
        is_restyled,
    })
}

impl Manner {
    /// The extension of the file, and its content.
    pub(crate) fn write(self, items: &[Item]) -> (&'static str, Vec<u8>) {
        match self.format {
            Format::Svg => ("svg", self.svg(items).into()),
            Format::Pdf => ("pdf", pdf(&[Page::new((SIDE_MM, SIDE_MM), items.iter().map(as_pdf).collect())])),
            Format::Dxf => {
                let entities: String = items.iter().map(as_dxf).collect();
                let header = "0\nSECTION\n2\nHEADER\n9\n$INSUNITS\n70\n4\n0\nENDSEC\n";
                ("dxf", format!("{header}0\nSECTION\n2\nENTITIES\n{entities}0\nENDSEC\n0\nEOF\n").into())
            }
            Format::Hpgl => {
                ("plt", format!("IN;SP1;SI0.3,0.42;{}", items.iter().map(as_hpgl).collect::<String>()).into())
            }
        }
    }

    fn svg(self, items: &[Item]) -> String {
        let (pen, tint) = if self.is_restyled {
            ("stroke='#c03' stroke-width='0.8' stroke-dasharray='5 2'", "#06c")
        } else {
            ("stroke='black' stroke-width='0.3'", "black")
        };
        let mut content = String::new();
        for (number, group) in (0_u8..).zip(items.chunks(self.group_size.max(1))) {
            let shift = if self.group_size == 0 { 0.0 } else { 13.7 * f64::from(number) };
            _ = write!(content, "<g transform='translate({shift})'>");
            for Item { points, kind, class } in group {
                let [x, y] = [points[0].x - shift, SIDE_MM - points[0].y];
                let points = joined(points, " ", |point| format!("{},{}", point.x - shift, SIDE_MM - point.y));
                _ = match kind {
                    Kind::Line => write!(content, "<polyline class='{class}' fill='none' {pen} points='{points}'/>"),
                    Kind::Fill => write!(content, "<polygon fill='{tint}' opacity='0.2' points='{points}'/>"),
                    Kind::Word(text) => write!(content, "<text x='{x}' y='{y}' font-size='{FONT_MM}'>{text}</text>"),
                };
            }
            content.push_str("</g>");
        }
        format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{SIDE_MM}mm' height='{SIDE_MM}mm' \
             viewBox='0 0 {SIDE_MM} {SIDE_MM}'>{content}</svg>"
        )
    }
}

fn joined(points: &[Point], separator: &str, write: impl Fn(Point) -> String) -> String {
    points.iter().copied().map(write).collect::<Vec<_>>().join(separator)
}

fn as_pdf(Item { points, kind, .. }: &Item) -> String {
    let Point { x, y } = points[0];
    match kind {
        Kind::Word(text) => format!("BT /F {FONT_MM} Tf {x} {y} Td ({text}) Tj ET\n"),
        _ => format!("{x} {y} m {} S\n", joined(&points[1..], " ", |point| format!("{} {} l", point.x, point.y))),
    }
}

fn as_dxf(Item { points, kind, .. }: &Item) -> String {
    let vertices = joined(points, "", |point| format!("10\n{}\n20\n{}\n", point.x, point.y));
    match kind {
        Kind::Word(text) => format!("0\nTEXT\n8\n0\n{vertices}40\n4.2\n1\n{text}\n"),
        _ => format!("0\nLWPOLYLINE\n8\n0\n90\n{}\n{vertices}", points.len()),
    }
}

fn as_hpgl(Item { points, kind, .. }: &Item) -> String {
    const UNITS_PER_MM: f64 = 40.0;
    let places =
        |points| joined(points, ",", |point| format!("{:.0},{:.0}", point.x * UNITS_PER_MM, point.y * UNITS_PER_MM));
    match kind {
        Kind::Word(text) => format!("PU{};LB{text}\u{3}", places(&points[..])),
        _ => format!("PU{};PD{};", places(&points[..1]), places(&points[1..])),
    }
}
