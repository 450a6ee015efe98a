//! Peels ink down to lines of one pixel, by the two subiterations of Guo and Hall (1989).

use super::ink::Bitmap;

pub(super) fn skeleton(ink: &Bitmap) -> Bitmap {
    let (mut thin, mut left) = (ink.clone(), ink.inked());
    let (mut is_odd, mut idle_rounds) = (false, 0);
    while idle_rounds < 2 {
        let can_go = |&mut index: &mut usize| can_go(thin.neighbours(index).map(|it| thin.pixels[it]), is_odd);
        let peeled: Vec<_> = left.extract_if(.., can_go).collect();
        (is_odd, idle_rounds) = (!is_odd, if peeled.is_empty() { idle_rounds + 1 } else { 0 });
        peeled.into_iter().for_each(|index| thin.pixels[index] = false);
    }
    thin
}

/// Whether a pixel with these neighbours, clockwise from above, is on this round's side and holds nothing together.
fn can_go(around: [bool; 8], is_odd: bool) -> bool {
    let at = |place: usize| around[place % 8];
    let count = |holds: &dyn Fn(usize) -> bool| [0, 2, 4, 6].into_iter().filter(|&side| holds(side)).count();
    let parts = count(&|side| !at(side) && (at(side + 1) || at(side + 2)));
    let touched = count(&|side| at(side) || at(side + 7)).min(count(&|side| at(side) || at(side + 1)));
    let side = if is_odd { 0 } else { 4 };
    parts == 1 && (2..=3).contains(&touched) && !((at(side) || at(side + 1) || !at(side + 3)) && at(side + 2))
}
