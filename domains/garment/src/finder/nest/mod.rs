//! A graded nest: several sizes of each piece on top of each other.
//!
//! Where that is guessed wrongly, an allowance is read as a size or a size as an inner line. Either is still compared.

mod names;
mod notches;

use std::collections::{BTreeMap, BTreeSet};

use imvar_drawing::StrokeStyle;
use imvar_geometry::Boxes;

use super::candidates::{self, Candidate, Closure};
use super::chains::Run;
use super::index::Index;
use super::parallel::Offsets;
use super::scale::{CROWD, LITTLE, MOST, MUCH, NEARLY_ALL, ROUNDING, Scale};
use super::{extract, sharing, take_out};
use crate::piece::Sign;
use crate::rest::{Kind, Rest};
use crate::sheet::{Purpose, Sheet, Stroke};

/// A set of sizes, with a bit for each. What has none is for all.
pub(crate) type SizeSet = u64;

/// Which nest a ring is in, and which size it is.
#[derive(Clone, Copy)]
pub(super) struct Grade {
    pub(super) nest: usize,
    pub(super) size: usize,
}

#[derive(Default)]
pub(super) struct Nest {
    /// Of the sizes, the smallest first.
    pub(super) names: Vec<String>,
    /// The strokes that are the legend's samples.
    pub(super) legend: Vec<usize>,
    /// By group, the size whose layer it is on.
    pub(super) layers: Vec<SizeSet>,
}

/// What tells one size from another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Key<'s> {
    Layer(&'s str),
    Colour(u64),
    /// With the colour, if only both together tell.
    Dashes(StrokeStyle, Option<u64>),
    /// How many larger rings it lies in.
    Depth(usize),
}

/// The candidates that lie on each other, by their keys. Of those with one key, the largest comes first.
type Stack<'s> = BTreeMap<Option<Key<'s>>, Vec<usize>>;

/// One way to tell sizes apart. With none, only their nesting does.
type KeyOf<'k, 's> = &'k dyn Fn(&Stroke) -> Option<Key<'s>>;

/// Sets the grade of each candidate, and the sizes of each stroke and symbol. Adds the sizes that are drawn in part.
pub(super) fn find<'s>(
    candidates: &mut Vec<Candidate>,
    open: &[Run],
    sheet: &mut Sheet,
    layers: &[Option<&'s str>],
    symbols: &mut [Sign],
    scale: Scale,
    rest: &mut Rest,
) -> Nest {
    let (piles, legend) = (piles(candidates), names::legend(sheet, candidates, scale));
    let by_pen: KeyOf<'_, 's> = &|it| Some(Key::Dashes(it.pen.style, Some(it.pen.colour)));
    let ways: [KeyOf<'_, 's>; 5] = [
        &|it| Some(Key::Layer(layers[it.pen.group].unwrap_or_default())),
        &|it| Some(Key::Colour(it.pen.colour)),
        &|it| Some(Key::Dashes(it.pen.style, None)),
        by_pen,
        &|_| None,
    ];
    // What is named comes before what is guessed.
    let mut with_names = ways.map(|way| (way, names::of_keys(sheet, &legend, way)));
    with_names.sort_by_key(|(_, names)| std::cmp::Reverse(names.len()));
    let with_names =
        with_names.into_iter().filter(|(_, names)| names.len() > 1).map(|(way, names)| (way, names, false));
    // Open lines are the weakest sign of sizes, so they are tried last, and by their whole pen.
    let has_piles = piles.iter().any(|pile| pile.len() > 1);
    let guesses = ways.into_iter().filter(|_| has_piles).map(|way| (way, false)).chain([(by_pen, true)]);
    let mut attempts = with_names.chain(guesses.map(|(way, are_in_part)| (way, BTreeMap::new(), are_in_part)));
    let drawn = candidates.len();
    let found = attempts.find_map(|(key_of, names, are_in_part)| {
        candidates.truncate(drawn);
        let mut stacks: Vec<_> = piles.iter().map(|pile| stack(pile, candidates, key_of)).collect();
        if are_in_part {
            complete(&mut stacks, candidates, open, key_of, scale);
            stacks.retain(|stack| stack.len() > 2);
            if 2 * stacks.iter().filter(|stack| grows_evenly(stack, candidates)).count() < stacks.len() {
                return None;
            }
        }
        // Among nests of more sizes, two rings at one distance are a piece of one size with its allowance.
        if names.is_empty() && stacks.iter().any(|stack| stack.len() > 2) {
            stacks.retain(|stack| stack.len() != 2 || !keep_one_distance(stack, candidates));
        }
        let keys = if names.is_empty() { unnamed_sizes(&stacks, candidates)? } else { names.keys().copied().collect() };
        complete(&mut stacks, candidates, open, &|it| key_of(it).filter(|key| keys.contains(key)), scale);
        let count = |stack: &Stack| stack.keys().flatten().filter(|key| keys.contains(key)).count();
        // A pen that tells a size may draw a piece of one size too. A layer is only its own size's.
        let fewest = if !names.is_empty() && matches!(keys.first(), Some(Key::Layer(_))) { 1 } else { 2 };
        stacks.retain(|stack| count(stack) >= fewest);
        let keys = in_order(&keys, &stacks, candidates);
        (keys.len() > 1).then_some((key_of, names, keys, stacks))
    });
    let Some((key_of, names, keys, stacks)) = found else {
        candidates.truncate(drawn);
        return Nest::default();
    };

    let size_of = |key: Option<Key>| keys.iter().position(|&it| Some(it) == key);
    // A ring that was completed for a stack that is no nest goes too.
    let mut is_needless: Vec<_> = (0..candidates.len()).map(|index| index >= drawn).collect();
    for (nest, stack) in stacks.iter().enumerate() {
        for (&key, &index) in stack.iter().flat_map(|(key, all)| all.iter().map(move |it| (key, it))) {
            (candidates[index].grade, candidates[index].closure) =
                (size_of(key).map(|size| Grade { nest, size }), Closure::OnePen);
            // A ring of no size among them is the edges that they share.
            is_needless[index] = size_of(key).is_none();
        }
    }
    extract(candidates, &is_needless);
    candidates::sort(candidates);

    let set = |key: Option<Key>| size_of(key).map_or(0, |size| 1 << size);
    let samples: Vec<_> = legend.into_iter().filter(|it| set(key_of(&sheet.strokes[it.stroke])) != 0).collect();
    let mut marks: Vec<_> = sheet.strokes.iter_mut().chain(symbols.iter_mut().map(|it| &mut it.strokes[0])).collect();
    // Arrows that only one size has are for all.
    let with_arrows: BTreeSet<_> = marks.iter().filter(|it| it.pen.arrow.is_some()).map(|it| key_of(it)).collect();
    for mark in marks.iter_mut().filter(|it| it.pen.arrow.is_none() || with_arrows.len() > 1) {
        // A solid mark may be any size's. A dashed one is dashed only to tell its size.
        let key = key_of(mark).filter(|key| !matches!(key, Key::Dashes(StrokeStyle::Solid, _)));
        mark.pen.sizes = set(key);
        if mark.pen.sizes != 0 && matches!(key, Some(Key::Dashes(..))) {
            mark.pen.drawn.style = StrokeStyle::Solid;
        }
    }
    notches::tell_by_edge(&mut marks, candidates, scale);

    let written = names::written(sheet, keys.len());
    let name =
        |(index, key)| names.get(key).or(written.get(index)).cloned().unwrap_or_else(|| format!("#{}", index + 1));
    let (legend, captions): (Vec<_>, Vec<_>) = samples.iter().map(|it| (it.stroke, it.label)).unzip();
    take_out(&mut sheet.labels, &captions).into_iter().for_each(|label| rest.add_text(label, true));
    legend.iter().for_each(|&sample| rest.add_figure(Kind::Legend, true, vec![sheet.strokes[sample].clone()]));
    let layers = layers.iter().map(|layer| set(layer.map(Key::Layer))).collect();
    Nest { names: keys.iter().enumerate().map(name).collect(), legend, layers }
}

/// Whether nothing says that a line is other than a seam line.
fn could_be_a_size(line: &Stroke) -> bool {
    line.pen.claim.is_none() && line.pen.hint.is_none_or(|it| it == Purpose::SeamLine)
}

/// The keys that are in some nest, the smallest size first: by their shares of each nest's largest ring.
fn in_order<'s>(keys: &BTreeSet<Key<'s>>, stacks: &[Stack<'s>], candidates: &[Candidate]) -> Vec<Key<'s>> {
    let largest = |stack: &Stack| stack.values().map(|it| candidates[it[0]].area).fold(0.0, f64::max);
    let share = |&key: &Key<'s>| {
        let nests = stacks.iter().filter(|stack| stack.keys().flatten().count() > 1);
        let shares: Vec<_> =
            nests.filter_map(|it| Some(candidates[it.get(&Some(key))?[0]].area / largest(it))).collect();
        (!shares.is_empty()).then(|| (shares.iter().sum::<f64>() / shares.len() as f64, key))
    };
    let mut keys: Vec<_> = keys.iter().filter_map(share).take(SizeSet::BITS as usize).collect();
    keys.sort_by(|a, b| a.0.total_cmp(&b.0));
    keys.into_iter().map(|(_, key)| key).collect()
}

/// The candidates that lie on each other and are about as large, each pile with its largest first.
fn piles(candidates: &[Candidate]) -> Vec<Vec<usize>> {
    let (mut piles, mut boxes) = (Vec::<Vec<usize>>::new(), Boxes::default());
    let could_be = |it: &Candidate| could_be_a_size(&it.ring) && it.closure != Closure::Open;
    for (index, own) in candidates.iter().enumerate().filter(|(_, it)| could_be(it)) {
        let lies_on = |&pile: &usize| {
            // One size's cut line may lie just outside the next one's seam line, but it is inside the largest.
            let [largest, larger] = [0, piles[pile].len() - 1].map(|place| &candidates[piles[pile][place]]);
            // A child's pattern may skip every other size.
            2.0 * own.area >= larger.area
                && own.ring.bounds.intersect(larger.ring.bounds).area() >= MOST * own.ring.bounds.area()
                && [larger, largest].iter().any(|it| own.share_within(it) >= MUCH)
        };
        if let Some(pile) = boxes.overlapping(own.ring.bounds).take(CROWD).filter(lies_on).max() {
            piles[pile].push(index);
        } else {
            boxes.insert(piles.len(), own.ring.bounds);
            piles.push(vec![index]);
        }
    }
    piles.retain(|pile| pile.len() <= CROWD && pile.iter().any(|&it| candidates[it].closure != Closure::Borrowed));
    piles
}

fn stack<'s>(pile: &[usize], candidates: &[Candidate], key_of: KeyOf<'_, 's>) -> Stack<'s> {
    let (mut stack, mut depth, mut last) = (Stack::new(), 0, candidates[pile[0]].area);
    for &index in pile {
        let Candidate { ring, area, closure, .. } = &candidates[index];
        depth += usize::from(std::mem::replace(&mut last, *area) - area > ROUNDING * ROUNDING * area);
        let key = key_of(ring).map_or(Some(Key::Depth(depth)), |key| (*closure != Closure::SeveralPens).then_some(key));
        stack.entry(key).or_default().push(index);
    }
    stack
}

/// The keys of the fullest stack, if most stacks have them and lie as sizes do. Two rings are a cut line and its seam
/// line unless they cross, and rings that keep one distance are those and a line of stitches.
fn unnamed_sizes<'s>(stacks: &[Stack<'s>], candidates: &[Candidate]) -> Option<BTreeSet<Key<'s>>> {
    let keys_of = |stack: &Stack<'s>| stack.keys().flatten().copied().collect::<BTreeSet<_>>();
    let nests = stacks.iter().filter(|stack| keys_of(stack).len() > 1);
    let keys = nests.clone().map(keys_of).max_by_key(BTreeSet::len)?;
    // A small piece may have one line for two sizes.
    let alike: Vec<_> =
        nests.clone().filter(|it| keys_of(it).len() >= keys.len().min(3) && keys_of(it).is_subset(&keys)).collect();
    let is_by_depth = keys.iter().any(|key| matches!(key, Key::Depth(_)));
    let cross = |[outer, inner]: [&Candidate; 2]| inner.share_within(outer) < 1.0 - 2.0 * LITTLE;
    let are_allowances = || 2 * alike.iter().filter(|stack| keep_one_distance(stack, candidates)).count() > alike.len();
    let any_cross = || alike.iter().filter_map(|stack| largest_two(stack, candidates)).any(cross);
    let are_sizes = match keys.len() {
        2 => !is_by_depth && alike.len() > 1 && any_cross() && !are_allowances(),
        4.. if !is_by_depth || alike.iter().all(|stack| grows_evenly(stack, candidates)) => true,
        _ => !are_allowances(),
    };
    let with_pairs = alike.iter().filter(|stack| stack.iter().any(|(key, rings)| key.is_some() && rings.len() > 1));
    let recur = || 2 * with_pairs.clone().filter(|it| has_recurring_key(it, candidates)).count() > with_pairs.count();
    (are_sizes && 2 * alike.len() > nests.count() && (is_by_depth || !recur())).then_some(keys)
}

/// Whether the rings of some key are several sizes, and not one size with its allowance.
fn has_recurring_key(stack: &Stack, candidates: &[Candidate]) -> bool {
    let mut of_keys = stack.iter().filter_map(|(key, rings)| key.and(Some(rings)));
    // Seam lines are drawn for all sizes or for none. Else only one width all round shows an allowance.
    let are_pairs = of_keys.clone().all(|rings| rings.len() == 2);
    of_keys.any(|rings| {
        let [outer, inner] = [0, rings.len() - 1].map(|place| &candidates[rings[place]]);
        let Offsets { even, on_it, .. } = outer.offsets_from(inner);
        even + on_it <= NEARLY_ALL && !(are_pairs && even >= MUCH)
    })
}

/// Whether three or more rings differ by small, like steps, as sizes do and a hem line and a facing line do not.
fn grows_evenly(stack: &Stack, candidates: &[Candidate]) -> bool {
    let mut areas: Vec<_> = stack.values().map(|rings| candidates[rings[0]].area).collect();
    areas.sort_by(f64::total_cmp);
    let steps = areas.windows(2).map(|pair| pair[1] - pair[0]);
    let (least, most) = (steps.clone().fold(f64::INFINITY, f64::min), steps.fold(0.0, f64::max));
    areas.len() > 2 && 2.0 * least > most && most <= LITTLE * areas[0]
}

/// The outermost rings of the two largest sizes.
fn largest_two<'c>(stack: &Stack, candidates: &'c [Candidate]) -> Option<[&'c Candidate; 2]> {
    let mut rings: Vec<_> = stack.iter().filter(|(key, _)| key.is_some()).map(|(_, rings)| rings[0]).collect();
    rings.sort_unstable();
    Some(rings.first_chunk()?.map(|index| &candidates[index]))
}

fn keep_one_distance(stack: &Stack, candidates: &[Candidate]) -> bool {
    largest_two(stack, candidates).is_some_and(|[outer, inner]| outer.offsets_from(inner).even >= MOST)
}

/// Adds the sizes that draw only the edges in which they differ from a ring of their stack.
fn complete<'s>(
    stacks: &mut [Stack<'s>],
    candidates: &mut Vec<Candidate>,
    open: &[Run],
    key_of: KeyOf<'_, 's>,
    scale: Scale,
) {
    let runs = open.iter().filter(|run| could_be_a_size(&run.whole.line));
    let runs = Index::new(runs.filter_map(|it| Some((key_of(&it.whole.line)?, it))), |(_, it)| it.whole.line.bounds);
    for stack in stacks {
        let rings = stack.values().flatten().copied();
        let Some(base) = rings.filter(|&it| candidates[it].closure != Closure::Borrowed).min() else { continue };
        let mut sizes = BTreeMap::<Key, Candidate>::new();
        let near = runs.within(candidates[base].ring.bounds.inflate(scale.gap, scale.gap));
        for (key, run) in near.filter(|(key, _)| !stack.contains_key(&Some(*key))).take(CROWD * CROWD) {
            let before = sizes.get(&key);
            if let Some(mut size) = sharing::spliced(before.unwrap_or(&candidates[base]), run, scale) {
                size.sources.extend(before.iter().flat_map(|it| &it.sources));
                sizes.insert(key, size);
            }
        }
        for (key, size) in sizes {
            stack.insert(Some(key), vec![candidates.len()]);
            candidates.push(size);
        }
    }
}
