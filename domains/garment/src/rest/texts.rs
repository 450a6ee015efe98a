//! Compares the text of the rest, wherever it stands.

use std::collections::{HashMap, HashSet};

use imvar_api::{Affine, Aspect, Comparison, Leftover, Point, Scene};
use imvar_engine::{RestChange, RestWeight};
use imvar_geometry::{Boxes, Rect};

use super::motions::Motions;
use crate::words;

/// Text that is anchored no further away stands in the same place.
const SAME_PLACE_MM: f64 = 1.0;

#[derive(Clone, Copy)]
struct Text<'s> {
    leftover: Leftover<'s>,
    words: &'s str,
    at: Point,
}

/// The texts of both versions that have no partner yet.
struct Unmatched<'s, 'm> {
    sides: [Vec<Text<'s>>; 2],
    motions: &'m Motions<'m>,
}

pub(super) fn compare(comparison: &Comparison, motions: &Motions) -> Vec<RestChange> {
    let scenes = [comparison.baseline(), comparison.candidate()];
    let mut left = Unmatched { sides: scenes.map(texts), motions };
    left.pair_by_place(|was, is| was.words == is.words);
    let could_replace = |was: Text, is: Text| {
        comparison.both_state(Aspect::Words) && was.leftover.is_furniture() == is.leftover.is_furniture()
    };
    // Two instructions that swap places are both still there, and yet both are wrong.
    let gist = |text: Text<'_>| text.leftover.gist().map(str::to_owned);
    let mut replaced = left
        .pair_by_place(|was, is| could_replace(was, is) && gist(was).zip(gist(is)).is_some_and(|(was, is)| was != is));
    left.pair_by(str::to_owned);
    let reworded = left.pair_by(words::undated);
    left.forget_those_on_pieces(scenes);
    replaced.extend(left.pair_by_place(could_replace));

    let change = |was: Option<Text>, is: Option<Text>, is_incidental: bool| {
        let mut change = RestChange::new(was.map(|it| it.leftover), is.map(|it| it.leftover));
        if is_incidental && change.weight == RestWeight::Change {
            change.weight = RestWeight::Incidental;
        }
        let near = || is.map(|it| motions.near_candidate(it.at)[0]);
        change.motion = was.map(|it| motions.near(it.at)[0]).or_else(near).unwrap_or(Affine::IDENTITY);
        change.spot = was.map(|it| it.at).or(is.map(|it| change.motion * it.at)).map(Into::into);
        change
    };
    // Formats differ in what text they keep.
    let is_optional = |text: Text| !comparison.both_state(Aspect::Words) || words::undated(text.words).is_empty();
    let [gone, new] = left.sides;
    let changes = replaced.into_iter().map(|(was, is)| change(Some(was), Some(is), false));
    changes
        .chain(reworded.into_iter().map(|(was, is)| change(Some(was), Some(is), true)))
        .chain(gone.into_iter().map(|was| change(Some(was), None, is_optional(was))))
        .chain(new.into_iter().map(|is| change(None, Some(is), is_optional(is))))
        .collect()
}

fn texts<'s>(scene: &'s Scene) -> Vec<Text<'s>> {
    let text = |leftover: Leftover<'s>| {
        let words = leftover.text()?;
        Some(Text { leftover, words, at: leftover.paths().next()?.points().next()? })
    };
    scene.leftovers().filter_map(text).collect()
}

impl<'s> Unmatched<'s, '_> {
    fn pair_by_place(&mut self, agree: impl Fn(Text, Text) -> bool) -> Vec<(Text<'s>, Text<'s>)> {
        /// The lines of a paragraph may share one anchor.
        const MOST_IN_A_PLACE: usize = 64;
        let motions = self.motions;
        let places = Boxes::new(self.sides[1].iter().map(|text| Rect::from_points(text.at, text.at)));
        self.pair(|was, free| {
            motions.near(was.at).into_iter().find_map(|motion| {
                let there = places.near(motion.inverse() * was.at, SAME_PLACE_MM).take(MOST_IN_A_PLACE);
                there.filter(|&index| free[index].is_some_and(|is| agree(was, is))).min()
            })
        })
    }

    fn pair_by(&mut self, key: impl Fn(&str) -> String) -> Vec<(Text<'s>, Text<'s>)> {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        self.sides[1]
            .iter()
            .enumerate()
            .for_each(|(index, text)| by_key.entry(key(text.words)).or_default().push(index));
        self.pair(|was, _| by_key.get_mut(&key(was.words))?.pop())
    }

    fn pair(
        &mut self,
        mut find: impl FnMut(Text<'s>, &[Option<Text<'s>>]) -> Option<usize>,
    ) -> Vec<(Text<'s>, Text<'s>)> {
        let [before, after] = &mut self.sides;
        let (mut free, mut pairs): (Vec<_>, Vec<_>) = (after.drain(..).map(Some).collect(), Vec::new());
        before.retain(|&was| {
            find(was, &free).and_then(|index| free[index].take()).map(|is| pairs.push((was, is))).is_none()
        });
        after.extend(free.into_iter().flatten());
        pairs
    }

    /// A new layout can bring a caption of the sheet so near to a piece that it is read as the piece's.
    fn forget_those_on_pieces(&mut self, scenes: [&Scene; 2]) {
        let [before, after] = scenes.map(|scene| {
            scene
                .objects()
                .flat_map(|object| &object.piece().texts)
                .map(|text| text.words.as_str())
                .collect::<HashSet<_>>()
        });
        self.sides[0].retain(|text| before.contains(text.words) || !after.contains(text.words));
        self.sides[1].retain(|text| after.contains(text.words) || !before.contains(text.words));
    }
}
