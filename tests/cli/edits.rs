//! Known edits on seeded random bodies and layouts: the piece, the seam, the direction and the amount are right, and
//! nothing else is said.

use std::f64::consts::TAU;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::support::{compare, said, shown};

#[derive(Clone, Copy, Debug)]
struct Shirt {
    width: f64,
    length: f64,
    neck_depth: f64,
    sleeve_length: f64,
    shoulder: f64,
}

#[derive(Clone, Copy, Debug)]
enum Edit {
    Hem,
    SleeveLength,
    NeckDepth,
    Width,
}

/// A piece from its first corner and its seams, each as a name, a curve's handle if it has one, and its end.
fn piece(
    name: &str,
    start: (f64, f64),
    seams: &[(&str, String, (f64, f64))],
    marks: &str,
    names_seams: bool,
) -> String {
    let (mut outline, mut traces, mut at) = (format!("M{} {}", start.0, start.1), Vec::new(), start);
    for (seam, handles, (x, y)) in seams {
        let step = format!("{}{handles} {x} {y}", if handles.is_empty() { "L" } else { "C" });
        traces.extend(
            names_seams.then(|| format!("<path stroke='none' data-seam='{seam}' d='M{} {}{step}'/>", at.0, at.1)),
        );
        (outline, at) = (outline + &step, (*x, *y));
    }
    format!("<path d='{outline}Z'/>{}{marks}<text x='30' y='95'>{name}</text>", traces.concat())
}

impl Shirt {
    fn edited(mut self, edit: Edit, by: f64) -> Self {
        match edit {
            Edit::Hem => self.length += by,
            Edit::SleeveLength => self.sleeve_length += by,
            Edit::NeckDepth => self.neck_depth -= by,
            Edit::Width => self.width += by,
        }
        self
    }

    fn draw(self, layout: [f64; 2], names_seams: bool) -> String {
        let Self { width, length, neck_depth, sleeve_length, shoulder } = self;
        let line = String::new;
        let front = [
            ("neck", format!("50 {neck_depth} 80 50"), (80.0, 0.0)),
            ("shoulder", line(), (shoulder, 40.0)),
            ("armhole", format!("{} 150 {} 240", shoulder - 20.0, shoulder - 10.0), (width, 240.0)),
            ("side", line(), (width, length)),
            ("hem", line(), (0.0, length)),
            ("centre", line(), (0.0, neck_depth)),
        ];
        let (half, hem) = (0.9 * shoulder, 130.0 + sleeve_length);
        let sleeve = [
            ("cap", format!("{} -60 {} -60", -0.3 * half, 0.5 * half), (half, 130.0)),
            ("back underarm", line(), (half, hem)),
            ("hem", line(), (-half, hem)),
            ("front underarm", line(), (-half, 130.0)),
        ];
        let pieces = [
            piece("Front", (0.0, neck_depth), &front, "<path class='grainline' d='M100 150V230'/>", names_seams),
            piece("Sleeve", (-half, 130.0), &sleeve, "<path class='grainline' d='M0 50V120'/>", names_seams),
        ];
        let placed = pieces.iter().zip(layout).zip([-2000, 2000]);
        placed
            .map(|((piece, turn), x)| {
                format!("<g transform='translate({x}) rotate({})'>{piece}</g>", turn.to_degrees())
            })
            .collect::<Vec<_>>()
            .concat()
    }
}

fn shirt() -> impl Strategy<Value = Shirt> {
    (230.0..330.0, 640.0..820.0, 60.0..110.0, 40.0..300.0, 170.0..210.0).prop_map(
        |(width, length, neck_depth, sleeve_length, shoulder)| Shirt {
            width,
            length,
            neck_depth,
            sleeve_length,
            shoulder,
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn an_edit_is_said_as_it_was_made(
        small in shirt(),
        edit in prop::sample::select(&[Edit::Hem, Edit::SleeveLength, Edit::NeckDepth, Edit::Width][..]),
        amount in prop_oneof![1.01..5.0_f64, 5.0..40.0_f64, 40.0..300.0_f64],
        grows: bool,
        names_seams: bool,
        layouts in prop::array::uniform2(prop::array::uniform2(0.0..TAU)),
    ) {
        // A deeper neck takes cloth away, and every other edit adds some.
        let (less, more) = if let Edit::NeckDepth = edit { (small.edited(edit, -amount), small) } else { (small, small.edited(edit, amount)) };
        let (before, after) = if grows { (less, more) } else { (more, less) };
        let case = compare(&before.draw(layouts[0], names_seams), &after.draw(layouts[1], names_seams), &[]);

        // A wider body draws its armhole out too, by less.
        let mut findings = shown(&case);
        let first_part = findings.first().map(|first| first["part"].clone()).unwrap_or_default();
        let is_armhole = |finding: &mut serde_json::Value| {
            let is_there = if names_seams { finding["part"] == "armhole" } else { finding["part"] != first_part };
            matches!(edit, Edit::Width) && finding["metric"] == "deviation_mm" && is_there
        };
        findings.pop_if(is_armhole);
        prop_assert_eq!(findings.len(), 1, "{:?}", said(&case));
        let (piece, seam, unnamed) = match edit {
            Edit::Hem => ("Front", "hem", "bottom edge"),
            Edit::SleeveLength => ("Sleeve", "hem", "hem"),
            Edit::NeckDepth => ("Front", "neck", "left edge"),
            Edit::Width => ("Front", "side", "right edge"),
        };
        let (finding, way) = (&findings[0], if grows { "out" } else { "in" });
        let part = finding["part"].as_str().unwrap_or_default();
        prop_assert_eq!(&finding["object"], piece);
        prop_assert!(if names_seams { part == seam } else { part.contains(unnamed) }, "{finding}");
        prop_assert_eq!(&finding["direction"], way, "{}", finding);
        // A neckline is nearer to its old self than its end has moved, so there the amount is that of the centre seam.
        let is_measure = |it: &&serde_json::Value| match edit {
            Edit::NeckDepth => it["metric"] == "seam_change_mm" && it["baseline"].as_f64().is_some_and(|was| (was - (before.length - before.neck_depth)).abs() < 0.1),
            _ => it["metric"] == "deviation_mm",
        };
        let measure = case["findings"].as_array().unwrap().iter().find(is_measure).map_or(0.0, |it| it["value"].as_f64().unwrap());
        prop_assert!((measure.abs() - amount).abs() < 0.1, "{measure}: {:?}", said(&case));
    }
}
