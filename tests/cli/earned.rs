//! The rule itself, on random sheets: the same ink always passes, and changed ink never does.

use std::f64::consts::TAU;

use kurbo::{Affine, Rect, Vec2};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use crate::random_sheets::{Item, Kind, Manner, item, manner, sheet};
use crate::support::{Folder, said};

fn judged(baseline: &[Item], candidate: &[Item], manner: Manner, flags: &[&str]) -> Value {
    let (extension, file) = manner.write(candidate);
    let name = format!("b.{extension}");
    let folder = Folder::new().with("a.svg", Manner::default().write(baseline).1).with(&name, file);
    folder.json(&[&["compare", "a.svg", &name], flags].concat())["cases"][0].take()
}

#[derive(Clone, Debug)]
enum Edit {
    Add(Item),
    Remove(Index),
    /// In a direction, in radians.
    Move(Index, f64),
}

impl Edit {
    /// The first item stays, so that the sheet is never blank.
    fn applied_to(&self, items: &[Item]) -> Vec<Item> {
        let (mut items, chosen) = (items.to_vec(), |index: &Index| 1 + index.index(items.len() - 1));
        match self {
            Self::Add(item) => items.push(item.clone()),
            Self::Remove(index) => _ = items.remove(chosen(index)),
            Self::Move(index, direction) => items[chosen(index)] = displaced(&items[chosen(index)], *direction),
        }
        items
    }
}

/// An item that has moved by 5 mm. What may move as a whole changes in the least way that it may not.
fn displaced(item: &Item, direction: f64) -> Item {
    let area =
        item.points.iter().fold(Rect::from_points(item.points[0], item.points[0]), |area, &point| area.union_pt(point));
    let is_closed = item.points.first() == item.points.last();
    match item.kind {
        // A caption may move within its piece.
        Kind::Word(_) => item.moved(Affine::translate((-item.points[0].x + 100.0, 0.0))),
        // An outline may move in a new layout.
        _ if is_closed && area.size().max_side() > 30.0 => item.moved(Affine::scale_about(1.2, area.center())),
        // A grainline may be drawn elsewhere.
        _ if item.class == "grainline" => {
            item.moved(Affine::rotate_about(0.5, item.points[0]).then_translate((2.0, 0.0).into()))
        }
        _ => item.moved(Affine::translate(Vec2::from_angle(direction) * 5.0)),
    }
}

fn edit() -> impl Strategy<Value = Edit> {
    prop_oneof![
        item().prop_map(Edit::Add),
        any::<Index>().prop_map(Edit::Remove),
        (any::<Index>(), 0.0..TAU).prop_map(|(index, direction)| Edit::Move(index, direction)),
    ]
}

fn with_a_shuffle(items: Vec<Item>) -> impl Strategy<Value = (Vec<Item>, Vec<Item>)> {
    (Just(items.clone()), Just(items).prop_shuffle())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

    #[test]
    fn the_same_ink_passes_however_it_is_written(
        (items, shuffled) in sheet().prop_flat_map(with_a_shuffle),
        manner in manner(),
        is_split: bool,
        looks_for_pieces: bool,
    ) {
        let rewritten = if is_split { shuffled.iter().flat_map(Item::split).collect() } else { shuffled };
        let case = judged(&items, &rewritten, manner, if looks_for_pieces { &["--all"] } else { &[] });
        prop_assert_eq!(&case["verdict"], "pass", "{:?} {}", said(&case), case["error"]);
    }

    #[test]
    fn changed_ink_needs_review(items in sheet(), edit in edit(), manner in manner()) {
        let case = judged(&items, &edit.applied_to(&items), manner, &[]);
        prop_assert_eq!(&case["verdict"], "review", "{:?} {}", said(&case), case["error"]);
    }

    #[test]
    fn no_shift_or_turn_of_all_the_lines_needs_review(items in sheet(), turn in 0.0..TAU, shift in (-50.0..50.0, -50.0..50.0)) {
        let shrunk = Affine::scale_about(0.6, (1000.0, 1000.0));
        let lines = items.iter().filter(|item| !matches!(item.kind, Kind::Word(_)));
        let lines: Vec<_> = lines.map(|item| item.moved(shrunk)).collect();
        let motion = Affine::rotate_about(turn, (1000.0, 1000.0)).then_translate(shift.into());
        let moved: Vec<_> = lines.iter().map(|item| item.moved(motion)).collect();
        let case = judged(&lines, &moved, Manner::default(), &[]);
        prop_assert_eq!(&case["verdict"], "pass", "{:?} {}", said(&case), case["error"]);
    }
}
