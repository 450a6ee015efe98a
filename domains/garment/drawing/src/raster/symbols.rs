//! Small circles round a dot or a cross, which mark notches. Thinning would make a tangle of one and the line that it
//! is on, so they are looked for in the ink itself.

use std::f64::consts::TAU;

use imvar_geometry::{Boxes, bounds};
use kurbo::{Circle, Point, Rect, Vec2};

use super::graph::Graph;
use super::ink::Bitmap;

const DIAMETERS_MM: std::ops::Range<f64> = 4.0..9.0;
const SAMPLES: usize = 48;

pub(super) struct Symbol {
    ring: Circle,
    has_a_dot: bool,
}

impl Symbol {
    /// With the width of its line.
    pub(super) fn disc(&self, pixel_mm: f64) -> Circle {
        const BEYOND_MM: f64 = 0.7;
        Circle::new(self.ring.center, self.ring.radius + 1.0 + BEYOND_MM / pixel_mm)
    }

    pub(super) fn lines(&self) -> Vec<Vec<Point>> {
        let Circle { center, radius } = self.ring;
        let ring = |radius: f64| around(center, radius).chain([center + Vec2::new(radius, 0.0)]).collect();
        let bar = |way: f64| [-1.0, 1.0].map(|end| center + Vec2::new(1.0, way) * end * radius / 3.0).to_vec();
        if self.has_a_dot { vec![ring(radius), ring(radius / 2.0)] } else { vec![ring(radius), bar(1.0), bar(-1.0)] }
    }
}

pub(super) fn find(graph: &Graph, ink: &Bitmap, pixel_mm: f64) -> Vec<Symbol> {
    /// Bounds the work amid lettering.
    const MOST_NEIGHBOURS: usize = 16;
    let diameters = DIAMETERS_MM.start / pixel_mm..DIAMETERS_MM.end / pixel_mm;
    // A line crosses the circle at two junctions. A circle that nothing crosses is a ring of its own.
    let junctions = Boxes::new(graph.junctions.iter().map(|it| Rect::from_points(it.at, it.at)));
    let crossed = graph.junctions.iter().enumerate().flat_map(|(index, junction)| {
        let others =
            junctions.near(junction.at, diameters.end).filter(move |&other| other > index).take(MOST_NEIGHBOURS);
        others
            .map(|other| graph.junctions[other].at)
            .map(|other| (junction.at.midpoint(other), junction.at.distance(other)))
    });
    let rings =
        graph.stretches.iter().filter(|it| it.ends[0] == it.ends[1]).map(|it| bounds(it.points.iter().copied()));
    let (mut symbols, mut taken) = (Vec::new(), Boxes::default());
    for (centre, diameter) in crossed.chain(rings.map(|ring| (ring.center(), ring.width()))) {
        if diameters.contains(&diameter)
            && taken.near(centre, 0.0).next().is_none()
            && let Some(symbol) = near(Circle::new(centre, diameter / 2.0), ink, pixel_mm)
        {
            taken.insert(symbols.len(), kurbo::Shape::bounding_box(&symbol.ring));
            symbols.push(symbol);
        }
    }
    symbols
}

/// The symbol that is within a pixel or so of a guess.
fn near(guess: Circle, ink: &Bitmap, pixel_mm: f64) -> Option<Symbol> {
    /// How far to either side of its line there must be paper, and for what share of the way round.
    const CLEAR: (f64, f64) = (0.75, 0.4);
    const WHOLE: f64 = 0.93;
    let inked = |centre, radius| around(centre, radius).filter(|&it| ink.is_ink(it)).count() as f64 / SAMPLES as f64;
    // Thinning draws the junctions inward.
    if !ink.is_ink(guess.center) || [0.0, 1.0].iter().all(|more| inked(guess.center, guess.radius + more) < 0.5) {
        return None;
    }
    let step = (0.12 / pixel_mm).max(0.5);
    let steps = || [-2.0, -1.0, 0.0, 1.0, 2.0].into_iter().map(|it| it * step);
    let centres = steps().flat_map(|x| steps().map(move |y| guess.center + Vec2::new(x, y)));
    let rings = centres.flat_map(|centre| steps().map(move |more| Circle::new(centre, guess.radius + 0.5 + more)));
    let fit = |ring: &Circle| [-step, 0.0, step].map(|more| inked(ring.center, ring.radius + more)).iter().sum::<f64>();
    let ring = rings.map(|ring| (fit(&ring), ring)).max_by(|a, b| a.0.total_cmp(&b.0))?.1;

    let Circle { center, radius } = ring;
    let is_on_ring =
        |way: Point| [-step, 0.0, step].iter().any(|more| ink.is_ink(center + way.to_vec2() * (radius + more)));
    let is_whole = around(Point::ZERO, 1.0).filter(|&way| is_on_ring(way)).count() as f64 >= WHOLE * SAMPLES as f64;
    let is_clear = [-1.0, 1.0].iter().all(|side| inked(center, radius + side * CLEAR.0 / pixel_mm) <= 1.0 - CLEAR.1);
    let has_a_dot = inked(center, 0.38 * radius) >= WHOLE;
    let inside: Vec<_> = around(center, 0.47 * radius).map(|it| ink.is_ink(it)).collect();
    let arms = (0..SAMPLES).filter(|&at| inside[at] && !inside[(at + 1) % SAMPLES]).count();
    (is_whole && is_clear && (has_a_dot || arms >= 4)).then_some(Symbol { ring, has_a_dot })
}

fn around(centre: Point, radius: f64) -> impl Iterator<Item = Point> {
    (0..SAMPLES).map(move |step| centre + Vec2::from_angle(TAU * step as f64 / SAMPLES as f64) * radius)
}
