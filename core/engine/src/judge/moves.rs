//! Gathers the changes of a case that stay within their limits.

use std::collections::BTreeMap;

use imvar_api::{Object, Point, Reading, Role};
use imvar_geometry::{bounds, stations};

use super::roster::Roster;
use crate::profile::step::Step;
use crate::{Finding, Move, MovedObject, Seam, Verdict};

/// A smaller share of a limit is what rounding does.
const LEAST_SHARE: f64 = 0.1;
/// A case with more, such as a large map, is grouped by its findings alone, which keeps its result small.
const MOST_MOVES: usize = 2000;

/// By member; `None` for the whole scene.
#[derive(Default)]
pub(super) struct Moves(Vec<(Option<usize>, Move)>);

impl Moves {
    /// Takes note of a number that uses a share of its limit, unless it is a finding.
    pub(super) fn note(&mut self, member: Option<usize>, step: &Step, reading: Reading, value: f64, share: f64) {
        if share > LEAST_SHARE && share <= 1.0 && self.0.len() <= MOST_MOVES {
            let [part, kind] = [reading.part(), reading.kind()].map(|text| text.map(str::to_owned));
            let (metric, direction) = (step.metric(reading).name.clone(), reading.direction());
            self.0.push((member, Move { metric, part, kind, direction, value, share }));
        }
    }

    /// See [`Case::moved`](crate::Case::moved).
    pub(super) fn finish(self, findings: &[Finding], roster: &Roster) -> Vec<MovedObject> {
        if Verdict::of(findings) == Verdict::Pass || self.0.len() > MOST_MOVES {
            return Vec::new();
        }
        let mut members: BTreeMap<_, _> = findings.iter().map(|finding| (finding.index, Vec::new())).collect();
        self.0.into_iter().for_each(|(member, change)| members.entry(member).or_default().push(change));
        let objects = members.into_iter().map(|(member, moves)| {
            let (size, seams) = member.and_then(|member| seams(roster.object(member))).unzip();
            MovedObject { name: roster.name(member).map(str::to_owned), size, seams: seams.unwrap_or_default(), moves }
        });
        objects.filter(|object| object.size.is_some() || !object.moves.is_empty()).collect()
    }
}

/// [`MovedObject::size`] and [`MovedObject::seams`].
fn seams(object: Object) -> Option<([f64; 2], Vec<Seam>)> {
    object.paths_of(Role::SEAM).next()?;
    let area = bounds(object.paths_of(Role::SEAM).flat_map(|seam| seam.points()));
    let size = [area.width(), area.height()].map(|side| side.round().max(1.0));
    let seams = object.paths_of(Role::SEAM).filter_map(|seam| {
        let Point { x, y } = stations(&seam.points().collect::<Vec<_>>(), 1).next()?.point;
        let place = [(x - area.x0) / size[0], (y - area.y0) / size[1]];
        Some(Seam { name: seam.label().to_owned(), place: place.map(|share| (share * 100.0).round() / 100.0) })
    });
    Some((size, seams.collect()))
}
