//! Changes that may belong to no object: in a domain's leftovers, or in its ink. Nothing passes unseen.

use std::collections::HashMap;

use imvar_api::{Affine, Comparison, Cover, Leftover, Point, Spot};

use crate::{ObjectId, Site};

/// A difference between the [`Leftover`]s of two versions, or a stretch of their ink that changed.
#[derive(Clone, Debug, PartialEq)]
pub struct RestChange {
    /// What happened.
    pub event: RestEvent,
    /// How much it matters.
    pub weight: RestWeight,
    /// A noun for it, such as "line" or "test square".
    pub name: String,
    /// Its words in the baseline and in the candidate, if it is text.
    pub text: [Option<String>; 2],
    /// Its lines in the baseline and in the candidate, both in the baseline's coordinates.
    pub lines: [Vec<Vec<Point>>; 2],
    /// What lays the candidate's on the baseline's.
    pub motion: Affine,
    /// How far a line strayed or how long it is, and the unit, if the change has a size.
    pub amount: Option<(f64, &'static str)>,
    /// Where it is, in the baseline's coordinates.
    pub spot: Option<Spot>,
    /// What kind of ink it is, if it is on no object.
    pub cover: Cover,
    /// The objects that it is part of.
    pub sites: Vec<Site>,
    /// The objects that it lies on or near, on which a plugin's findings are then no misreading.
    pub touched: Vec<ObjectId>,
    /// How far a plugin must have measured to account for it.
    pub distance_mm: f64,
    /// A metric whose finding it is shown behind.
    pub cause: Option<&'static str>,
    /// What its message ends with.
    pub advice: &'static str,
}

/// What happened to a leftover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RestEvent {
    /// Only the baseline has it.
    Gone,
    /// Only the candidate has it.
    New,
    /// It has another shape or content.
    Changed,
    /// It is the same, in another place.
    Moved,
    /// It is the same, with more or less of it drawn twice.
    Redrawn,
    /// It is in its place, but has another layer, tool or role.
    Reassigned,
    /// It is an object that now lies on the one that its name says.
    Overlapping,
}

impl RestEvent {
    /// Gone, new or changed, by which of two versions have a thing.
    pub fn between<T>(versions: &[Option<T>; 2]) -> Self {
        match versions {
            [Some(_), Some(_)] => Self::Changed,
            [Some(_), None] => Self::Gone,
            [None, _] => Self::New,
        }
    }
}

/// How much a [`RestChange`] matters. A profile's `[rest]` gives the first two their severity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum RestWeight {
    /// It may be a change to the work.
    Change,
    /// It is to furniture.
    Furniture,
    /// It is of a kind that is harmless in an object too, such as a new layout or date. It is a note.
    Incidental,
    /// It is no finding of its own, as a grainline that is drawn elsewhere is not. Only plugins judge it.
    Excused,
}

impl RestChange {
    /// A change from one leftover to another, of which one may be missing. It weighs as furniture if all of it is.
    pub fn new(baseline: Option<Leftover>, candidate: Option<Leftover>) -> Self {
        let leftovers = [baseline, candidate];
        let is_furniture = leftovers.iter().flatten().all(Leftover::is_furniture);
        let lines = |leftover: Leftover| leftover.paths().map(|path| path.points().collect()).collect();
        Self {
            weight: if is_furniture { RestWeight::Furniture } else { RestWeight::Change },
            text: leftovers.map(|leftover| leftover?.text().map(str::to_owned)),
            lines: leftovers.map(|leftover| leftover.map(lines).unwrap_or_default()),
            ..Self::of_ink(
                RestEvent::between(&leftovers),
                baseline.or(candidate).map_or("", |leftover| leftover.name()),
            )
        }
    }

    /// A change that needs review, with no place yet.
    pub fn of_ink(event: RestEvent, name: &str) -> Self {
        Self {
            event,
            weight: RestWeight::Change,
            name: name.to_owned(),
            text: Default::default(),
            lines: Default::default(),
            motion: Affine::IDENTITY,
            amount: None,
            spot: None,
            cover: Cover::Other,
            sites: Vec::new(),
            touched: Vec::new(),
            distance_mm: 0.0,
            cause: None,
            advice: "",
        }
    }

    /// The leftovers that are not in both versions exactly, in whatever order.
    pub fn exact(comparison: &Comparison) -> Vec<Self> {
        let content = |leftover: Leftover| {
            let paths: Vec<_> =
                leftover.paths().map(|path| (path.label(), path.coordinates(), path.heights())).collect();
            format!("{:?}", (leftover.name(), leftover.attributes().collect::<Vec<_>>(), paths))
        };
        let mut unmatched: HashMap<_, Vec<_>> = HashMap::new();
        comparison.baseline().leftovers().for_each(|it| unmatched.entry(content(it)).or_default().push(it));
        let is_new = |it: &Leftover| unmatched.get_mut(&content(*it)).and_then(Vec::pop).is_none();
        let new: Vec<_> = comparison.candidate().leftovers().filter(is_new).collect();
        let mut gone: Vec<_> = unmatched.into_values().flatten().collect();
        gone.sort_by_key(Leftover::index);
        gone.into_iter()
            .map(|it| Self::new(Some(it), None))
            .chain(new.into_iter().map(|it| Self::new(None, Some(it))))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use imvar_api::{Role, Scene, SceneBuilder, Space};

    use super::*;

    fn scene(lengths: &[f64]) -> Scene<'static> {
        let mut scene = SceneBuilder::new(Space::PLANE, "");
        scene.furniture("logo").digest(i64::from(lengths.len() > 2));
        lengths.iter().for_each(|&length| _ = scene.rest("line").path(Role::LINE, [(0.0, 0.0), (length, 0.0)]));
        scene.finish()
    }

    #[test]
    fn a_domain_that_says_nothing_has_its_leftovers_counted_off_exactly() {
        let (before, after) = (scene(&[1.0, 2.0, 2.0]), scene(&[2.0, 1.0]));
        let changes = RestChange::exact(&Comparison::new(&before, &after, &[]));
        assert_eq!(
            changes.iter().map(|it| (it.event, it.weight)).collect::<Vec<_>>(),
            [
                (RestEvent::Gone, RestWeight::Furniture),
                (RestEvent::Gone, RestWeight::Change),
                (RestEvent::New, RestWeight::Furniture)
            ]
        );
    }
}
