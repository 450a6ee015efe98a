//! A skeleton as the stretches between its junctions. Places are in pixels.

use std::collections::HashMap;

use imvar_geometry::length;
use kurbo::{Circle, Point};

use super::ink::Bitmap;

pub(super) struct Graph<'i> {
    pub(super) ink: &'i Bitmap,
    pub(super) junctions: Vec<Junction>,
    pub(super) stretches: Vec<Stretch>,
}

/// Where lines meet. Thinning bends them there, so it takes in all that is within their width.
#[derive(Default)]
pub(super) struct Junction {
    pub(super) at: Point,
    /// The stretches that leave it: twice the index of one that starts here, and one more if it ends here.
    pub(super) ways: Vec<usize>,
    /// Whether it is the centre of a symbol, and so known better than the lines that come to it.
    pub(super) is_exact: bool,
    /// The end of a twig that was dropped here. It may be the tip of a sharp corner.
    pub(super) twig: Option<Point>,
}

pub(super) struct Stretch {
    /// At least one. A ring that meets nothing repeats its first.
    pub(super) points: Vec<Point>,
    pub(super) ends: [Option<usize>; 2],
    pub(super) length: f64,
}

impl<'i> Graph<'i> {
    /// All that is within one of the `discs` is one junction.
    pub(super) fn new(skeleton: &Bitmap, ink: &'i Bitmap, discs: &[Circle], pixel_mm: f64) -> Self {
        let (pixels, mut graph) = (skeleton.inked(), Self { ink, junctions: Vec::new(), stretches: Vec::new() });
        let junction_of = graph.gather_junctions(skeleton, &pixels, discs);
        let mut unwalked = skeleton.clone();
        junction_of.keys().for_each(|&pixel| unwalked.pixels[pixel] = false);
        for &pixel in &pixels {
            if !std::mem::take(&mut unwalked.pixels[pixel]) {
                continue;
            }
            let mut run = vec![pixel];
            for _ in 0..2 {
                while let Some(next) = touching(skeleton, run[run.len() - 1]).find(|&it| unwalked.pixels[it]) {
                    unwalked.pixels[next] = false;
                    run.push(next);
                }
                run.reverse();
            }
            let met = |pixel: usize| touching(skeleton, pixel).filter_map(|it| junction_of.get(&it).copied());
            let (first, last) = (run[0], run[run.len() - 1]);
            let ends = [met(first).next(), met(last).nth(usize::from(first == last))];
            run.extend((run.len() > 3 && touching(skeleton, last).any(|it| it == first)).then_some(first));
            let points: Vec<_> = run.into_iter().map(|pixel| skeleton.place(pixel)).collect();
            graph.stretches.push(Stretch { length: length(&points), points, ends });
        }
        // Two junctions that touch have no pixel between them.
        for (&pixel, &own) in pixels.iter().filter_map(|pixel| junction_of.get_key_value(pixel)) {
            for &other in touching(skeleton, pixel).filter_map(|it| junction_of.get(&it)).filter(|&&it| it > own) {
                graph.stretches.push(Stretch {
                    length: 0.0,
                    points: vec![skeleton.place(pixel)],
                    ends: [Some(own), Some(other)],
                });
            }
        }
        graph.prune(pixel_mm);
        graph
    }

    /// The junction of each pixel that is in one.
    fn gather_junctions(&mut self, skeleton: &Bitmap, pixels: &[usize], discs: &[Circle]) -> HashMap<usize, usize> {
        let boxes = imvar_geometry::Boxes::new(discs.iter().map(kurbo::Shape::bounding_box));
        let mut junction_of = HashMap::new();
        self.junctions.extend(discs.iter().map(|disc| Junction {
            at: disc.center,
            is_exact: true,
            ..Junction::default()
        }));
        for &pixel in pixels.iter().filter(|_| !discs.is_empty()) {
            let place = skeleton.place(pixel);
            let disc = boxes.near(place, 0.0).find(|&it| discs[it].center.distance(place) <= discs[it].radius);
            junction_of.extend(disc.map(|disc| (pixel, disc)));
        }
        let is_fork = |pixel: usize| touching(skeleton, pixel).count() > 2;
        for &pixel in pixels {
            if !is_fork(pixel) || junction_of.contains_key(&pixel) {
                continue;
            }
            // Each with the steps that may still be taken from it.
            let (mut next, mut forks) = (vec![(pixel, 0)], Vec::new());
            while let Some((pixel, steps)) = next.pop() {
                if junction_of.contains_key(&pixel) {
                    continue;
                }
                junction_of.insert(pixel, self.junctions.len());
                let place = skeleton.place(pixel);
                forks.extend(is_fork(pixel).then_some(place));
                let steps = if is_fork(pixel) { self.ink.depth(place) as usize } else { steps };
                let onward = touching(skeleton, pixel).filter(|&it| steps > 0 || is_fork(it));
                next.extend(onward.map(|it| (it, steps.saturating_sub(1))));
            }
            let at = forks.iter().fold(Point::ZERO, |sum, fork| sum + fork.to_vec2() / forks.len() as f64);
            self.junctions.push(Junction { at, ..Junction::default() });
        }
        junction_of
    }

    /// Drops specks, and the twigs that thinning grows towards a corner of thick ink or a burr of a line.
    fn prune(&mut self, pixel_mm: f64) {
        const SPECK_MM: f64 = 0.45;
        let (ink, junctions) = (self.ink, &mut self.junctions);
        self.stretches.retain(|stretch| match stretch.ends {
            [None, None] => (stretch.length + 2.0 * ink.depth(stretch.points[0]) - 2.0) * pixel_mm >= SPECK_MM,
            [Some(at), None] | [None, Some(at)] if stretch.length <= ink.depth(junctions[at].at) => {
                junctions[at].twig =
                    if stretch.ends[0].is_some() { stretch.points.last() } else { stretch.points.first() }.copied();
                false
            }
            [Some(_), None] | [None, Some(_)] => true,
            [Some(from), Some(to)] => from != to || stretch.length > 2.0 * ink.depth(junctions[from].at),
        });
        for (index, stretch) in self.stretches.iter().enumerate() {
            for (end, junction) in stretch.ends.into_iter().enumerate() {
                junction.into_iter().for_each(|junction| self.junctions[junction].ways.push(2 * index + end));
            }
        }
    }

    pub(super) fn points(&self, way: usize) -> impl Iterator<Item = Point> {
        let points = &self.stretches[way / 2].points;
        (0..points.len()).map(move |step| points[if way.is_multiple_of(2) { step } else { points.len() - 1 - step }])
    }

    /// The junction at which a way arrives.
    pub(super) fn goal(&self, way: usize) -> Option<usize> {
        self.stretches[way / 2].ends[1 - way % 2]
    }
}

/// A pixel's neighbours in a skeleton. One across a corner counts only if there is no way to it along the sides.
fn touching(skeleton: &Bitmap, pixel: usize) -> impl Iterator<Item = usize> + use<> {
    let around = skeleton.neighbours(pixel);
    let is_set = around.map(|it| skeleton.pixels[it]);
    let touches = move |at: &usize| is_set[*at] && (at.is_multiple_of(2) || !(is_set[at - 1] || is_set[(at + 1) % 8]));
    (0..8).filter(touches).map(move |at| around[at])
}
