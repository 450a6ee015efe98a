//! Changes in what belongs to no object. Every domain's leftovers are compared, so that nothing passes unseen.

use std::collections::HashMap;

use imvar_api::{Affine, Comparison, Leftover, Spot};

/// A difference between the [`Leftover`]s of two versions.
#[derive(Clone, Debug, PartialEq)]
pub struct RestChange {
    /// What happened.
    pub event: RestEvent,
    /// How much it matters.
    pub weight: RestWeight,
    /// The index of the leftover in the baseline, unless it is new.
    pub baseline: Option<usize>,
    /// The index of the leftover in the candidate, unless it is gone.
    pub candidate: Option<usize>,
    /// What lays the candidate's on the baseline's.
    pub motion: Affine,
    /// How far a line strayed or how long it is, and the unit, if the change has a size.
    pub amount: Option<(f64, &'static str)>,
    /// Where it is, in the baseline's coordinates.
    pub spot: Option<Spot>,
}

/// What happened to a leftover.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RestEvent {
    /// Only the baseline has it.
    Gone,
    /// Only the candidate has it.
    New,
    /// Some of its lines are gone.
    Shrunk,
    /// Some of its lines are new.
    Grown,
    /// It has another shape or content.
    Changed,
    /// It is the same, in another place.
    Moved,
    /// It is the same, with more or less of it drawn twice.
    Redrawn,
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
}

impl RestChange {
    /// A change from one leftover to another, of which one may be missing. It weighs as furniture if all of it is.
    pub fn new(baseline: Option<Leftover>, candidate: Option<Leftover>) -> Self {
        let event = match (baseline, candidate) {
            (Some(_), Some(_)) => RestEvent::Changed,
            (Some(_), None) => RestEvent::Gone,
            (None, _) => RestEvent::New,
        };
        let is_furniture = baseline.iter().chain(&candidate).all(Leftover::is_furniture);
        Self {
            event,
            weight: if is_furniture { RestWeight::Furniture } else { RestWeight::Change },
            baseline: baseline.map(|it| it.index()),
            candidate: candidate.map(|it| it.index()),
            motion: Affine::IDENTITY,
            amount: None,
            spot: None,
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
