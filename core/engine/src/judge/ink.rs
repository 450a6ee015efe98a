//! Holds what the plugins measured against the ink that changed.
//!
//! Two things follow. A plugin that follows the ink has no finding where the ink is the same, however the two versions
//! were read. And changed ink that no plugin measured is a finding of its own.

use std::collections::{HashMap, HashSet};

use imvar_api::{Cover, Metric, Reading};

use super::roster::Roster;
use crate::profile::step::Step;
use crate::{RestChange, SAME_INK_MM, Site};

/// The changed ink of one case.
pub(super) struct Ink<'c> {
    changes: &'c [RestChange],
    /// The members whose ink changed, and those that only have another date.
    touched: HashSet<usize>,
    redated: HashSet<usize>,
    /// By member, or for the whole scene.
    claims: HashMap<Option<usize>, Vec<Claim<'c>>>,
    /// The members that are in one version only, which accounts for all their ink.
    unpaired: HashSet<usize>,
}

/// The readings of a metric that covers some ink.
struct Claim<'c> {
    metric: &'c Metric<String>,
    /// How far that ink may be from the other version's.
    reach_mm: f64,
    /// The lines of text that they are about.
    texts: HashSet<String>,
    is_a_finding: bool,
}

impl<'c> Ink<'c> {
    pub(super) fn new(changes: &'c [RestChange], roster: &Roster) -> Self {
        let members = |of_dates: bool| {
            let changes = changes.iter().filter(|change| (change.cover == Cover::Dates) == of_dates);
            changes.flat_map(|change| &change.touched).map(|&object| roster.member(object)).collect()
        };
        Self {
            changes,
            touched: members(false),
            redated: members(true),
            claims: HashMap::new(),
            unpaired: HashSet::new(),
        }
    }

    /// Whether the ink of a member changed or, for the whole scene, that of any.
    pub(super) fn has_changed(&self, member: Option<usize>) -> bool {
        member.map_or(!self.touched.is_empty(), |member| self.touched.contains(&member))
    }

    /// Whether a number that is past its limit can be more than a difference between two readings of the same ink.
    pub(super) fn bears_out(&self, step: &Step, reading: Reading, member: Option<usize>) -> bool {
        let is_redated = || member.is_some_and(|member| self.redated.contains(&member));
        !step.follows_ink() || self.has_changed(member) || (step.metric(reading).covers(Cover::Dates) && is_redated())
    }

    /// Takes note of a number that was measured between the versions.
    pub(super) fn claim(&mut self, step: &'c Step, reading: Reading, member: Option<usize>, is_a_finding: bool) {
        let metric = step.metric(reading);
        let reach_mm = match metric.unit.as_str() {
            _ if !metric.covers_any() => return,
            _ if is_a_finding => f64::INFINITY,
            "mm" => reading.value().abs(),
            // A count that the profile allows.
            "" if reading.value() != 0.0 => f64::INFINITY,
            _ => return,
        };
        let texts =
            reading.old_and_new().into_iter().flatten().filter_map(|json| serde_json::from_str::<String>(json).ok());
        let claims = self.claims.entry(member).or_default();
        let known = claims.iter().position(|claim| std::ptr::eq(claim.metric, metric)).unwrap_or_else(|| {
            claims.push(Claim { metric, reach_mm, texts: HashSet::new(), is_a_finding });
            claims.len() - 1
        });
        let claim = &mut claims[known];
        (claim.reach_mm, claim.is_a_finding) = (claim.reach_mm.max(reach_mm), claim.is_a_finding || is_a_finding);
        claim.texts.extend(texts);
    }

    pub(super) fn claim_unpaired(&mut self, member: usize) {
        self.unpaired.insert(member);
    }

    /// The changes that nothing accounts for, with their numbers.
    pub(super) fn unclaimed(&self, steps: &[&Step], roster: &Roster) -> Vec<(usize, &'c RestChange)> {
        let mut changes: Vec<_> = self.changes.iter().enumerate().collect();
        changes.retain(|(_, change)| {
            !self.is_claimed(change, roster) && !change.sites.iter().any(|site| is_ignored(site, steps))
        });
        changes
    }

    fn is_claimed(&self, change: &RestChange, roster: &Roster) -> bool {
        let members = || change.sites.iter().map(|site| (roster.member(site.object), site.cover));
        let claims = |member: Option<usize>, cover: Cover| {
            self.claims.get(&member).into_iter().flatten().filter(move |claim| claim.metric.covers(cover))
        };
        let is_named = |text: &String| {
            members().any(|(member, cover)| {
                self.unpaired.contains(&member) || claims(Some(member), cover).any(|claim| claim.texts.contains(text))
            })
        };
        let is_measured = |member: Option<usize>, cover: Cover| {
            claims(member, cover).any(|claim| change.distance_mm <= claim.reach_mm + SAME_INK_MM)
        };
        match change.cover {
            Cover::Words => change.text.iter().flatten().all(is_named),
            // The note on a date stands, unless a finding says the same.
            Cover::Dates => members().any(|(member, cover)| {
                self.unpaired.contains(&member) || claims(Some(member), cover).any(|claim| claim.is_a_finding)
            }),
            Cover::Layout => false,
            _ => {
                is_measured(None, Cover::Other)
                    || members()
                        .any(|(member, cover)| self.unpaired.contains(&member) || is_measured(Some(member), cover))
            }
        }
    }
}

/// Whether a profile has left out every plugin for some part of an object, as one does that is not to judge notches.
fn is_ignored(site: &Site, steps: &[&Step]) -> bool {
    let is_for_it = |metric: &Metric<String>| metric.covers(site.cover) && !metric.covers(Cover::Other);
    matches!(site.cover, Cover::Lines(_) | Cover::Words) && !steps.iter().flat_map(|step| step.metrics()).any(is_for_it)
}
