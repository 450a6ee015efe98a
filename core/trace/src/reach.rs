//! Which mismatches reach an object that changed.

use std::collections::{BTreeSet, HashSet};

use crate::alignment::{Mismatch, canonical, subject};
use crate::{Event, Kind, Trace};

/// The mismatches of two traces, and what leads from them to the candidate's objects.
pub(crate) struct Reach<'t> {
    events: &'t [Event],
    mismatches: &'t [Mismatch<'t>],
    /// For each event, whether the baseline has it otherwise. `None` if the trace does not say what depends on what.
    differing: Option<Vec<bool>>,
}

/// A mismatch, by its index, that reaches an object.
pub(crate) struct Origin {
    pub(crate) mismatch: usize,
    /// It may be no more than a consequence of an earlier one.
    pub(crate) may_follow: bool,
}

impl<'t> Reach<'t> {
    pub(crate) fn new(baseline: &Trace, candidate: &'t Trace, mismatches: &'t [Mismatch<'t>]) -> Self {
        let events = &candidate.events[..];
        let differing = events.iter().any(|event| !event.depends_on.is_empty()).then(|| {
            let known: HashSet<_> = baseline.events.iter().map(|it| (subject(it), canonical(&it.value))).collect();
            let mut differing: Vec<_> =
                events.iter().map(|it| !known.contains(&(subject(it), canonical(&it.value)))).collect();
            mismatches.iter().filter(|it| it.candidate.is_some()).for_each(|it| differing[it.after] = true);
            differing
        });
        Self { events, mismatches, differing }
    }

    pub(crate) fn knows_dependencies(&self) -> bool {
        self.differing.is_some()
    }

    /// Where the change of an object begins, the likeliest first.
    pub(crate) fn origins(&self, object: &str) -> Vec<Origin> {
        match &self.differing {
            Some(differing) => self.by_dependencies(object, differing),
            None => self.by_order(object),
        }
    }

    /// Goes back from the object's events for as long as they differ. A value that is as it was passes no change on.
    fn by_dependencies(&self, object: &str, differing: &[bool]) -> Vec<Origin> {
        let is_own = |event: &Event| event.object.as_deref() == Some(object);
        let earlier = |index: usize| self.events[index].depends_on.iter().copied().filter(move |&it| it < index);
        // Gives each event that it comes to, and the names of all that those read.
        let go_back = |mut waiting: Vec<usize>| {
            let (mut reaching, mut read) = (BTreeSet::new(), HashSet::new());
            while let Some(index) = waiting.pop() {
                if differing[index] && reaching.insert(index) {
                    read.extend(earlier(index).filter_map(|it| self.events[it].name.as_deref()));
                    waiting.extend(earlier(index));
                }
            }
            (reaching, read)
        };
        let (mut reaching, read) = go_back((0..self.events.len()).filter(|&it| is_own(&self.events[it])).collect());

        // What is gone is in no chain. It reached the object as a part of it, or as a variable that the chain reads.
        let was_reaching = |gone: &Event| {
            is_own(gone) || (gone.object.is_none() && gone.name.as_deref().is_some_and(|name| read.contains(name)))
        };
        let gone: Vec<_> =
            self.mismatches.iter().filter(|it| it.candidate.is_none() && was_reaching(it.event())).collect();
        // And so does a fork at its place, which now goes past it.
        let places = gone.iter().flat_map(|gone| gone.after.saturating_sub(1)..=gone.after);
        let forks = places.filter(|&it| self.events.get(it).is_some_and(|event| event.kind == Kind::Branch));
        reaching.extend(go_back(forks.collect()).0);

        let reaches = |mismatch: &Mismatch| match (mismatch.candidate, mismatch.baseline) {
            (Some(_), _) => reaching.contains(&mismatch.after),
            (None, gone) => gone.is_some_and(was_reaching),
        };
        // After something is gone, any later value may differ for the lack of it.
        let is_root = |mismatch: &Mismatch| {
            mismatch.candidate.zip(mismatch.baseline).is_some()
                && !mismatch.is_slight
                && !earlier(mismatch.after).any(|it| differing[it])
                && gone.iter().all(|gone| gone.after > mismatch.after)
        };
        let all = self.mismatches.iter().enumerate().filter(|(_, mismatch)| reaches(mismatch));
        let origins = all.enumerate().filter(|&(turn, (_, mismatch))| turn == 0 || is_root(mismatch));
        origins.map(|(_, (mismatch, _))| Origin { mismatch, may_follow: false }).collect()
    }

    /// Anything before an object is drawn may have reached it, but for what belongs to another object. The first such
    /// mismatch is named, and the first since the object before it was drawn.
    fn by_order(&self, object: &str) -> Vec<Origin> {
        let drawings: Vec<_> = (0..self.events.len()).filter(|&it| self.events[it].kind == Kind::Draw).collect();
        let drawn = drawings.iter().copied().rfind(|&it| self.events[it].object.as_deref() == Some(object));
        let since = drawings.iter().copied().rfind(|&it| drawn.is_some_and(|drawn| it < drawn));
        let may_reach = |mismatch: &Mismatch| match mismatch.event().object.as_deref() {
            Some(owner) => owner == object,
            None => drawn.is_some_and(|drawn| mismatch.after <= drawn),
        };
        let mut all = self.mismatches.iter().enumerate().filter(|(_, mismatch)| may_reach(mismatch));
        let Some((first, earliest)) = all.next() else { return Vec::new() };
        let is_near = |mismatch: &Mismatch| since.is_none_or(|since| mismatch.after > since);
        let near = all.find(|(_, mismatch)| !is_near(earliest) && is_near(mismatch) && !mismatch.is_slight);
        let near = near.map(|(mismatch, _)| Origin { mismatch, may_follow: true });
        [Origin { mismatch: first, may_follow: false }].into_iter().chain(near).collect()
    }
}
