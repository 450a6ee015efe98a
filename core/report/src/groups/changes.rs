//! All that changed in a case, past its limit or not, and how much of another case's change that is.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use foldhash::HashMap;
use imvar_api::Direction;
use imvar_api::picture::{COLOURS, Colour};
use imvar_engine::{Case, Finding, Harm, MovedObject, Severity};
use serde_json::Value;

/// What a change is about, wherever on its object it is and whichever way it goes.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Subject<'c> {
    object: String,
    metric: &'c str,
    kind: Option<&'c str>,
    field: Option<&'c str>,
    members: &'c [String],
    values: [Option<String>; 2],
}

impl<'c> Subject<'c> {
    pub(super) fn of(finding: &'c Finding) -> Self {
        // No two pictures have quite the same colours. A patch is told by the word for its colour, and a restyle by
        // whether its table agrees with another.
        let values = match finding {
            Finding { bounds: Some(_), part, .. } => [part.clone(), None],
            _ if recolourings(finding).next().is_some() => [None, None],
            _ => [finding.old.as_ref(), finding.new.as_ref()].map(without_amounts),
        };
        Self {
            object: object_key(shared_name(finding)),
            metric: &finding.metric,
            kind: finding.kind.as_deref(),
            field: finding.field.as_deref().filter(|_| !has_amount(finding)),
            members: &finding.members,
            values,
        }
    }
}

/// The name of a finding's object, unless that means nothing in another case, as the number of a patch does not.
pub(super) fn shared_name(finding: &Finding) -> Option<&str> {
    finding.object.as_deref().filter(|_| finding.bounds.is_none())
}

/// The rows of a restyle's table.
pub(super) fn recolourings(finding: &Finding) -> impl Iterator<Item = (Colour, Colour)> {
    let [old, new] = [&finding.old, &finding.new].map(|column| {
        let cells = column.as_ref().filter(|_| finding.field.as_deref() == Some(COLOURS)).and_then(Value::as_array);
        cells.into_iter().flatten().filter_map(|cell| Colour::parse(cell.as_str()?))
    });
    old.zip(new)
}

pub(super) fn object_key(name: Option<&str>) -> String {
    name.unwrap_or_default().to_lowercase()
}

/// A lost notch or an added piece has none.
pub(super) fn has_amount(finding: &Finding) -> bool {
    finding.limit != 0.0
}

/// Whether it tells of other words, and the profile does not rank that as grave.
pub(super) fn is_rewording(finding: &Finding) -> bool {
    let is_text = [&finding.old, &finding.new].into_iter().flatten().any(Value::is_string);
    is_text && matches!(finding.harm, Some(Harm::Medium | Harm::Low))
}

/// The words that a case lost, and those that it gained. How often a caption repeats along a line, and whether it runs
/// off its piece, differs by body.
pub(super) fn words_lost_and_gained(case: &Case) -> [BTreeSet<&str>; 2] {
    let rewordings =
        case.findings.iter().filter(|finding| finding.severity == Severity::Review && is_rewording(finding));
    let (mut old, mut new) = (BTreeSet::new(), BTreeSet::new());
    for finding in rewordings {
        for (words, value) in [(&mut old, &finding.old), (&mut new, &finding.new)] {
            let text = value.as_ref().and_then(Value::as_str).unwrap_or_default();
            words.extend(text.split(|letter: char| !letter.is_alphabetic()).filter(|word| !word.is_empty()));
        }
    }
    [&old - &new, &new - &old]
}

/// What a value has in common with those of other bodies: the letters of "Cap 512 mm", and nothing of a number.
fn without_amounts(value: Option<&Value>) -> Option<String> {
    match value? {
        Value::Number(_) => None,
        Value::String(text) => Some(text.chars().filter(|letter| letter.is_alphabetic()).collect()),
        other => Some(other.to_string()),
    }
}

/// A finding, or a move within its limit.
#[derive(Clone, Copy)]
struct Change<'c> {
    part: Option<&'c str>,
    direction: Option<Direction>,
    value: f64,
    /// As a multiple of its limit.
    excess: f64,
}

impl<'c> Change<'c> {
    fn of(finding: &'c Finding) -> Self {
        Self {
            part: finding.part.as_deref(),
            direction: finding.direction,
            value: finding.value,
            excess: finding.excess(),
        }
    }

    fn goes_with(&self, other: &Self) -> bool {
        let directions = [self.direction, other.direction];
        (self.value < 0.0) == (other.value < 0.0)
            && (directions[0] == directions[1] || directions.contains(&Some(Direction::Both)))
    }
}

/// How much a case has of some change.
#[derive(Clone, Copy, Default)]
pub(super) struct Amount {
    /// In the metric's unit; less than 0 if it went only the other way.
    pub(super) size: f64,
    /// The same as a multiple of the limit.
    pub(super) excess: f64,
    /// Nothing moved there, either way.
    pub(super) is_still: bool,
}

/// Those of one case.
pub(super) struct Changes<'c> {
    by_subject: HashMap<Subject<'c>, Vec<Change<'c>>>,
    pieces: HashMap<String, Piece<'c>>,
}

/// An object that has seams.
pub(super) struct Piece<'c> {
    pub(super) moved: &'c MovedObject,
    /// The same for pieces whose seams have the same names.
    pub(super) naming: u64,
}

impl<'c> Changes<'c> {
    pub(super) fn of(case: &'c Case) -> Self {
        let mut by_subject = HashMap::<_, Vec<_>>::default();
        for finding in case.findings.iter().filter(|finding| finding.severity == Severity::Review) {
            by_subject.entry(Subject::of(finding)).or_default().push(Change::of(finding));
        }
        for (object, minor) in
            case.moved.iter().flat_map(|object| object.moves.iter().map(move |minor| (object, minor)))
        {
            let (object, kind) = (object_key(object.name.as_deref()), minor.kind.as_deref());
            let change = Change {
                part: minor.part.as_deref(),
                direction: minor.direction,
                value: minor.value,
                excess: minor.share,
            };
            by_subject
                .entry(Subject { object, metric: &minor.metric, kind, ..Subject::default() })
                .or_default()
                .push(change);
        }
        let piece = |moved: &'c MovedObject| {
            let object = object_key(moved.name.as_deref());
            let names: Vec<_> = moved.seams.iter().map(|seam| seam.name.as_str()).collect();
            let naming = BuildHasherDefault::<DefaultHasher>::default().hash_one(names);
            (object, Piece { moved, naming })
        };
        let pieces = case.moved.iter().filter(|object| !object.seams.is_empty()).map(piece).collect();
        Self { by_subject, pieces }
    }

    pub(super) fn piece(&self, subject: &Subject) -> Option<&Piece<'c>> {
        self.pieces.get(&subject.object)
    }

    /// How much this case has of what a finding says of another.
    pub(super) fn amount_of(&self, subject: &Subject<'c>, finding: &Finding, other: &Self) -> Amount {
        let (wanted, pieces) = (Change::of(finding), other.piece(subject).zip(self.piece(subject)));
        let is_there = |change: &&Change| match (wanted.part.zip(change.part), pieces) {
            (Some((theirs, own)), Some((their_piece, piece))) => their_piece.has_in_common(theirs, piece, own),
            _ => wanted.part == change.part,
        };
        let there = self.by_subject.get(subject).into_iter().flatten().filter(is_there);
        let (mut alike, opposite): (Vec<&Change>, Vec<_>) = there.partition(|change| change.goes_with(&wanted));
        alike.sort_by(|a, b| b.excess.total_cmp(&a.excess));
        let amount = |change: &Change, sign: f64| Amount {
            size: sign * change.value.abs(),
            excess: sign * change.excess,
            is_still: false,
        };
        match (alike.get(other.rank_of(subject, finding)), opposite.iter().max_by(|a, b| a.excess.total_cmp(&b.excess)))
        {
            (Some(change), _) => amount(change, 1.0),
            (None, Some(change)) if alike.is_empty() => amount(change, -1.0),
            (None, _) => Amount { is_still: alike.is_empty(), ..Amount::default() },
        }
    }

    /// How many larger changes of this case are at the place of one of its findings, and go the same way.
    pub(super) fn rank_of(&self, subject: &Subject<'c>, finding: &Finding) -> usize {
        let own = Change::of(finding);
        let is_larger =
            |change: &&Change| change.excess > own.excess && change.part == own.part && change.goes_with(&own);
        self.by_subject.get(subject).into_iter().flatten().filter(is_larger).count()
    }
}

impl Piece<'_> {
    /// Whether a part of it is, at least in part, a part of another body's piece. A corner that is blunt in one body
    /// is missing in the next, which renames the seams, and then their places tell.
    fn has_in_common(&self, part: &str, other: &Self, other_part: &str) -> bool {
        let (Some(own), Some(others)) = (self.seams_in(part), other.seams_in(other_part)) else {
            return part == other_part;
        };
        let is_same = |seam: usize, other_seam: usize| {
            if self.naming == other.naming {
                return seam == other_seam;
            }
            other.nearest(self.moved.seams[seam].place) == other_seam
                || self.nearest(other.moved.seams[other_seam].place) == seam
        };
        own.iter().any(|&seam| others.iter().any(|&other_seam| is_same(seam, other_seam)))
    }

    /// `None` unless the part is a seam, or several: "hem + side".
    fn seams_in(&self, part: &str) -> Option<Vec<usize>> {
        part.split(" + ").map(|name| self.moved.seams.iter().position(|seam| seam.name == name)).collect()
    }

    fn nearest(&self, [x, y]: [f64; 2]) -> usize {
        let distances = self.moved.seams.iter().map(|seam| (seam.place[0] - x).hypot(seam.place[1] - y));
        distances.enumerate().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(0, |(seam, _)| seam)
    }
}
