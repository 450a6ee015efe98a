//! Whether each piece grows steadily from size to size.

mod order;

use std::collections::BTreeMap;

use imvar_api::{Figure, Harmless, Invariant, Metric, Metrics, Object, Point, Result, Role, Scene, Vec2};
use order::Rank;

const REVERSAL: Metric = Metric::new("grade_reversal_mm", "shrinkage from the size below", "mm")
    .means("How much narrower or shorter a piece is than in the size below");
const JUMP: Metric = Metric::new("grade_jump_mm", "jump from the size below", "mm")
    .means("How far a step from the size below exceeds twice the piece's usual step");
const UNORDERED: Metric = Metric::new("sizes_unordered", "number of sizes without an order", "")
    .of_scene()
    .means("Sizes whose names do not say where they come, so that their grade is not checked");

/// Charts step half as far again in their large sizes.
const WIDEST_STEP: f64 = 2.0;
/// The words for a piece that is smaller, and larger, across the grain and along it.
const WORDS: [[&str; 2]; 2] = [["narrower", "wider"], ["shorter", "longer"]];

/// The width and length of each piece, over the sizes of a graded pattern.
#[derive(Debug, Default)]
pub(crate) struct Grading;

impl Invariant for Grading {
    const NAME: &str = "grading";
    const ABOUT: &str = "Sizes that do not follow each other";
    const METRICS: &[Metric] = &[REVERSAL, JUMP, UNORDERED];
    const FOLLOWS_INK: bool = true;
    // A piece with no grain is measured as it lies.
    const UNMOVED_BY: &[Harmless] = &[Harmless::Shift, Harmless::Order];

    fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
        let mut sizes = BTreeMap::<_, Vec<_>>::new();
        for piece in scene.objects().filter(|piece| !piece.layer().is_empty()) {
            sizes.entry(piece.layer()).or_default().push(piece);
        }
        if sizes.len() < 2 {
            return Ok(());
        }
        let (mut ranges, mut unordered) = (BTreeMap::<_, Vec<_>>::new(), Vec::new());
        for (size, pieces) in sizes {
            match Rank::of(size) {
                Some(Rank { range, place }) => {
                    let pieces: Vec<_> = pieces.into_iter().filter_map(|piece| Graded::of(piece, place)).collect();
                    ranges.entry(range).or_default().extend((!pieces.is_empty()).then_some(pieces));
                }
                None => unordered.push(size),
            }
        }
        for mut sizes in ranges.into_values() {
            if let [only] = &sizes[..] {
                unordered.push(only[0].piece.layer());
            }
            sizes.sort_by(|a, b| a[0].place.total_cmp(&b[0].place));
            through_the_sizes(&sizes).iter().for_each(|piece| record(piece, out));
        }
        out.total(UNORDERED, unordered.len() as f64).phrase(
            "the grade of these sizes is not checked, as their names give no order: {}",
            &[&unordered.join(", ")],
        );
        Ok(())
    }
}

/// A piece in one size.
struct Graded<'s> {
    piece: Object<'s>,
    place: f64,
    centre: Point,
    /// Across the grain and along it.
    extents: [f64; 2],
}

impl<'s> Graded<'s> {
    fn of(piece: Object<'s>, place: f64) -> Option<Self> {
        let outline = piece.outline()?;
        let grain = piece
            .paths_of(Role::GRAIN)
            .next()
            .and_then(|line| Some(line.points().next_back()? - line.points().next()?));
        let along = grain.filter(|grain| grain.length() > 0.0).map_or(Vec2::new(0.0, 1.0), Vec2::normalize);
        let axes = [along.turn_90(), along];
        let spans = axes.map(|axis| {
            let offsets = outline.points().map(|point| axis.dot(point.to_vec2()));
            offsets.fold((f64::INFINITY, f64::NEG_INFINITY), |(least, most), it| (least.min(it), most.max(it)))
        });
        let middle = |axis: usize| axes[axis] * spans[axis].0.midpoint(spans[axis].1);
        Some(Self {
            piece,
            place,
            centre: (middle(0) + middle(1)).to_point(),
            extents: spans.map(|(least, most)| most - least),
        })
    }

    /// Its counterpart in another size: the one with its name, else any; of several, the nearest.
    fn among(&self, others: &[Self]) -> Option<usize> {
        let name = |graded: &Self| graded.piece.piece().label();
        let unlikeness = |other: &Self| (name(self) != name(other), self.centre.distance(other.centre));
        let order = |a: (bool, f64), b: (bool, f64)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1));
        (0..others.len()).min_by(|&a, &b| order(unlikeness(&others[a]), unlikeness(&others[b])))
    }
}

/// Each piece in all of its sizes, smallest first.
fn through_the_sizes<'a, 's>(sizes: &'a [Vec<Graded<'s>>]) -> Vec<Vec<&'a Graded<'s>>> {
    let (mut chains, mut below, mut chains_below) = (Vec::<Vec<_>>::new(), &[][..], Vec::new());
    for size in sizes {
        let mut chain_of = |(index, piece): (usize, &'a Graded<'s>)| {
            let smaller = piece.among(below).filter(|&it| below[it].among(size) == Some(index));
            let chain = smaller.map_or(chains.len(), |it| chains_below[it]);
            chains.resize_with(chains.len().max(chain + 1), Vec::new);
            chains[chain].push(piece);
            chain
        };
        (chains_below, below) = (size.iter().enumerate().map(&mut chain_of).collect(), size);
    }
    chains
}

fn record(sizes: &[&Graded], out: &mut Metrics) {
    let steps: Vec<_> = sizes.windows(2).map(|pair| (pair[0], pair[1])).filter(|(a, b)| a.place < b.place).collect();
    for (index, &(smaller, larger)) in steps.iter().enumerate() {
        let growth = |axis: usize| larger.extents[axis] - smaller.extents[axis];
        let excess = |axis: usize| {
            // For each unit of the sizes' numbers, so that a size which is left out is no jump.
            let rate = |(a, b): &(&Graded, &Graded)| (b.extents[axis] - a.extents[axis]).abs() / (b.place - a.place);
            let mut rates: Vec<_> = steps[..index].iter().chain(&steps[index + 1..]).map(rate).collect();
            rates.sort_by(f64::total_cmp);
            let usual = rates.get(rates.len() / 2).map(|rate| rate * (larger.place - smaller.place));
            usual.map_or((0.0, 0.0), |usual| (growth(axis) - WIDEST_STEP * usual, usual))
        };
        let below = smaller.piece.layer();

        let axis = usize::from(growth(1) < growth(0));
        out.record(larger.piece, REVERSAL, (-growth(axis)).max(0.0)).kind(WORDS[axis][0]).phrase(
            "the grade runs backwards: it is {} mm {} than in size {}",
            &[&Figure(-growth(axis)), &WORDS[axis][0], &below],
        );

        let axis = usize::from(excess(1).0 > excess(0).0);
        let (excess, usual) = excess(axis);
        out.record(larger.piece, JUMP, excess.max(0.0)).kind(WORDS[axis][1]).phrase(
            "the grade jumps: it is {} mm {} than in size {}, where {} mm is usual",
            &[&Figure(growth(axis)), &WORDS[axis][1], &below, &Figure(usual)],
        );
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::testing::{Recorded, measure, rectangle};
    use imvar_api::{SceneBuilder, Space};

    use super::*;

    /// A front of these widths, beside a cuff that is not graded.
    fn graded(widths: &[(&str, f64)]) -> Recorded {
        let mut scene = SceneBuilder::new(Space::PLANE, "test");
        for (size, width) in widths {
            scene.object(&format!("cuff {size}")).layer(size).ring(Role::OUTLINE, rectangle(900.0, 0.0, 200.0, 50.0));
            scene.object(&format!("front {size}")).layer(size).ring(Role::OUTLINE, rectangle(0.0, 0.0, *width, 600.0));
        }
        measure(&Grading, &scene.finish()).unwrap()
    }

    fn faults(recorded: &Recorded, metric: Metric) -> Vec<f64> {
        recorded.values(metric).into_iter().filter(|&value| value > 0.0).collect()
    }

    #[test]
    fn a_steady_grade_is_sound_even_with_a_size_left_out_and_wider_steps_at_the_top() {
        let recorded = graded(&[("8", 300.0), ("10", 310.0), ("12", 320.0), ("18", 350.0), ("20", 365.0)]);
        assert_eq!((faults(&recorded, REVERSAL), faults(&recorded, JUMP)), (vec![], vec![]));
        assert_eq!((recorded.values(JUMP).len(), recorded.values(UNORDERED)), (8, vec![0.0]));
    }

    #[test]
    fn m_wider_than_l_runs_backwards() {
        assert_eq!(faults(&graded(&[("S", 300.0), ("M", 324.0), ("L", 320.0), ("XL", 330.0)]), REVERSAL), [4.0]);
    }

    #[test]
    fn a_step_of_more_than_twice_the_usual_jumps() {
        assert_eq!(faults(&graded(&[("36", 300.0), ("38", 310.0), ("40", 345.0), ("42", 355.0)]), JUMP), [15.0]);
    }

    #[test]
    fn sizes_without_an_order_are_counted() {
        assert_eq!(graded(&[("S", 300.0), ("M", 310.0), ("tall", 310.0), ("18W", 400.0)]).values(UNORDERED), [2.0]);
    }
}
