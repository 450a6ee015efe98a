//! Judges a candidate against its baseline.

use std::collections::{BTreeMap, HashMap, VecDeque};

use imvar_api::{Affine, Comparison, Object, Point, Reading, Readings, Scene, Spot};
use rayon::prelude::*;

use super::findings::{Excess, Findings};
use super::ink::Ink;
use super::moves::Moves;
use super::roster::{Call, Presence, Roster};
use super::{Listing, header, rest};
use crate::outcome::own::{ADDED, PAIRING, REMOVED};
use crate::profile::limit::{Breach, Limit};
use crate::profile::pairing::Pairing;
use crate::profile::step::Step;
use crate::{Case, ComparedObject, Counts, Finding, MetricValues, Phrase, Profile, RestChange, Status, Verdict};

/// What one plugin recorded of a case.
struct Recorded<'p> {
    step: &'p Step,
    /// Empty unless something depends on it.
    baseline: Readings,
    candidate: Readings,
    pairs: Readings,
}

struct Judge<'s> {
    roster: Roster<'s>,
    pairing: Pairing,
    findings: Findings,
    /// If the domain judges by it.
    ink: Option<Ink<'s>>,
    deviation: f64,
    moves: Moves,
    /// That of the less exact version.
    uncertainty_mm: f64,
}

/// A case whose versions have the same ink.
pub(super) fn of_same_ink(profile: &Profile, notes: &[RestChange]) -> Case {
    let mut findings = Findings::default();
    for (finding, _) in rest::findings(profile, notes.iter().enumerate().collect()) {
        findings.push_rest(None, finding, None);
    }
    let findings = findings.finish(&profile.harm);
    Case { verdict: Verdict::of(&findings), findings, ..Case::default() }
}

/// `changes` are those of the ink if `is_ink`, and else those of the leftovers.
pub(super) fn judge<'p>(
    profile: &'p Profile,
    comparison: &Comparison<'p>,
    (changes, is_ink): (&'p [RestChange], bool),
    listing: Listing,
) -> Result<Case, String> {
    let roster = Roster::new(comparison);
    let scenes = [comparison.baseline(), comparison.candidate()];
    let mut judge = Judge {
        ink: is_ink.then(|| Ink::new(changes, &roster)),
        roster,
        pairing: profile.pairing,
        findings: Findings::default(),
        deviation: 0.0,
        moves: Moves::default(),
        uncertainty_mm: scenes.map(|scene| profile.reader.uncertainty_mm(scene)).into_iter().fold(0.0, f64::max),
    };
    judge.findings.note_uncertainty(judge.uncertainty_mm);
    let any_removed = judge.roster.members.iter().any(|member| member.presence == Presence::Baseline);

    let steps: Vec<_> = profile.steps.iter().filter(|step| step.compares).collect();
    let record = |step: &&'p Step| judge.record(step, comparison, any_removed);
    let all: Vec<_> = if is_large(comparison.candidate()) {
        steps.par_iter().map(record).collect()
    } else {
        steps.iter().map(record).collect()
    };
    // In the profile's order, whichever failed first.
    let all = all.into_iter().collect::<Result<Vec<_>, _>>()?;

    all.iter().for_each(|recorded| judge.find_differences(recorded));
    if profile.pairing.is_enabled {
        judge.find_unpaired(profile.domain.noun());
    }
    for recorded in &all {
        judge.find_changes(recorded);
        judge.find_defects(recorded);
    }
    judge.find_rest(profile, changes, &steps);
    for finding in header::findings(&profile.rest, scenes) {
        judge.findings.push_rest(None, finding, None);
    }

    let statuses = if profile.pairing.is_enabled { judge.statuses() } else { Vec::new() };
    let objects = judge.objects(&statuses, &all, listing);
    let (metrics, total_changes) = totals(&all);
    let usages: Vec<_> = all.iter().map(|of| of.step.usage(&[&of.baseline, &of.candidate, &of.pairs])).collect();
    judge.findings.identify(|member| judge.roster.object(member));
    let (findings, deviation) = (judge.findings.finish(&profile.harm), judge.deviation);
    let count = |status| statuses.iter().filter(|&&it| it == status).count();
    let counts = Counts {
        added: count(Status::Added),
        removed: count(Status::Removed),
        modified: count(Status::Modified),
        unchanged: count(Status::Unchanged),
    };
    Ok(Case {
        verdict: Verdict::of(&findings),
        counts,
        metrics,
        total_changes,
        deviation,
        objects,
        moved: judge.moves.finish(&findings, &judge.roster),
        findings,
        usage: usages.iter().collect(),
        ..Case::default()
    })
}

/// Whether its plugins take long enough to be worth a thread each.
fn is_large(scene: &Scene) -> bool {
    const MANY_POINTS_OR_RUNS: usize = 50_000;
    let size =
        |object: Object| object.runs().len() + object.paths().map(|path| path.coordinates().len()).sum::<usize>();
    scene.objects().map(size).sum::<usize>() > MANY_POINTS_OR_RUNS
}

impl<'s> Judge<'s> {
    fn record<'p>(&self, step: &'p Step, comparison: &Comparison, any_removed: bool) -> Result<Recorded<'p>, String> {
        let mut session = step.session();
        let candidate = session.measure(comparison.candidate())?;
        let needs_baseline = (any_removed && candidate.iter().any(|it| it.subject().is_some()))
            || comparison.candidate().objects().len() == 0
            || step.bounds_change()
            || self.defects(step, Call::Candidate, &candidate).next().is_some();
        let baseline = if needs_baseline { session.measure(comparison.baseline())? } else { Readings::default() };
        let pairs = session.compare(comparison)?;
        step.ensure_totals(&candidate).and(step.ensure_totals(&pairs))?;
        Ok(Recorded { step, baseline, candidate, pairs })
    }

    /// What a plugin has found out about an object on one side only, such as that it was split off another, accounts for it.
    fn find_unpaired(&mut self, noun: &str) {
        let known: HashMap<_, _> = self.findings.roots().map(|(member, metric)| (member, metric.to_owned())).collect();
        for (index, member) in self.roster.members.iter().enumerate() {
            let (metric, words, severity) = match member.presence {
                Presence::Baseline => (REMOVED, "is gone", self.pairing.removed),
                Presence::Candidate => (ADDED, "is new", self.pairing.added),
                Presence::Both(_) => continue,
            };
            match &mut self.ink {
                Some(ink) if !ink.has_changed(Some(index)) => continue,
                Some(ink) => ink.claim_unpaired(index),
                None => {}
            }
            let finding = Finding {
                plugin: PAIRING.to_owned(),
                metric: metric.to_owned(),
                object: Some(member.name.to_owned()),
                value: 1.0,
                severity,
                kind: Some(metric.to_owned()),
                ..Finding::default()
            };
            let finding = finding.saying(Phrase::new(&format!("the {noun} {words}"), &[]));
            self.findings.push(Some(index), finding, known.get(&Some(index)).map(String::as_str));
        }
    }

    /// Judges what the plugin measured between the two versions. Such a number is a change already.
    fn find_differences(&mut self, &Recorded { step, ref pairs, .. }: &Recorded<'s>) {
        let is_paired = self.pairing.is_enabled;
        for reading in pairs.iter().filter(|reading| is_paired || reading.subject().is_none()) {
            let member = self.roster.find(Call::Pairs, reading.subject());
            let (name, value) = (self.roster.name(member), reading.value());
            let limit =
                step.limit(reading, name, self.uncertainty_mm).map(|limit| limit.widened(reading.uncertainty()));
            let mut is_a_finding = false;
            if let Some(limit) = limit.filter(|_| self.bears_out(step, reading, member)) {
                let share = limit.share_used(value, reading.baseline(), true);
                self.deviation = self.deviation.max(share);
                self.moves.note(member, step, reading, value, share.max(limit.nearness_to_min(value)));
                if let Some(breach) = limit.range_breach(value).or(limit.change_breach(value, reading.baseline())) {
                    let excess = Excess { step, reading, breach, limit };
                    self.findings.push(member, excess.as_recorded(name), reading.causes());
                    is_a_finding = true;
                }
            }
            self.ink.iter_mut().for_each(|ink| ink.claim(step, reading, member, is_a_finding));
        }
    }

    fn bears_out(&self, step: &Step, reading: Reading, member: Option<usize>) -> bool {
        self.ink.as_ref().is_none_or(|ink| ink.bears_out(step, reading, member))
    }

    /// Makes findings of the changes that no plugin accounts for.
    fn find_rest(&mut self, profile: &Profile, changes: &[RestChange], steps: &[&Step]) {
        let all = || changes.iter().enumerate().collect();
        let unclaimed = self.ink.as_ref().map_or_else(all, |ink| ink.unclaimed(steps, &self.roster));
        for (finding, change) in rest::findings(profile, unclaimed) {
            let member = change.sites.first().map(|site| self.roster.member(site.object));
            let object = self.roster.name(member).map(str::to_owned);
            self.findings.push_rest(member, Finding { object, ..finding }, change.cause);
        }
    }

    /// Judges the change in what the plugin measured on each version alone.
    fn find_changes(&mut self, Recorded { step, baseline, candidate, .. }: &Recorded) {
        if !step.bounds_change() {
            return;
        }
        let mut amounts = BTreeMap::new();
        for (side, (call, readings)) in
            [(Call::Baseline, baseline), (Call::Candidate, candidate)].into_iter().enumerate()
        {
            for reading in readings.iter() {
                let member = self.roster.find(call, reading.subject());
                let limit =
                    step.limit(reading, self.roster.name(member), self.uncertainty_mm).filter(Limit::bounds_change);
                if let (Some(limit), Some(_)) = (limit, self.roster.fit(member)) {
                    let key = (member, reading.metric(), reading.part());
                    let (_, _, sums) =
                        amounts.entry(key).or_insert((reading, limit.widened(reading.uncertainty()), [None; 2]));
                    *sums[side].get_or_insert(0.0) += reading.value();
                }
            }
        }
        for ((member, ..), (reading, limit, sums)) in amounts {
            let name = self.roster.name(member);
            let excess = |breach| Excess { step, reading, breach, limit };
            let finding = if let [Some(before), Some(after)] = sums {
                let share = limit.share_used(after - before, Some(before), false);
                self.deviation = self.deviation.max(share);
                self.moves.note(member, step, reading, after - before, share);
                limit.change_breach(after - before, Some(before)).map(|it| excess(it).as_change(name, sums))
            } else {
                Some(excess(Breach::Max(0.0)).as_change(name, sums))
            };
            if let Some(finding) = finding.filter(|_| self.bears_out(step, reading, member)) {
                self.findings.push(member, finding, reading.causes());
            }
        }
    }

    /// Judges the candidate on its own. A defect that was accepted with the baseline is only a note, until it grows.
    fn find_defects(&mut self, Recorded { step, baseline, candidate, .. }: &Recorded) {
        let kind = |member, Excess { reading, breach, .. }: Excess| {
            (member, reading.metric(), reading.part().map(str::to_owned), matches!(breach, Breach::Min(_)))
        };
        // Where there are several of a kind, the worst is held against the worst, and so on down.
        let worst_first = |call, readings| {
            let mut defects: Vec<_> = self.defects(step, call, readings).collect();
            let size = |(_, it): &(_, Excess)| it.breach.excess(it.reading.value());
            defects.sort_by(|a, b| size(b).total_cmp(&size(a)));
            defects
        };
        let mut accepted: HashMap<_, VecDeque<_>> = HashMap::new();
        for (member, excess) in worst_first(Call::Baseline, baseline) {
            accepted.entry(kind(member, excess)).or_default().push_back(excess.reading.value());
        }
        for (member, excess) in worst_first(Call::Candidate, candidate) {
            let name = self.roster.name(member);
            let before = accepted.get_mut(&kind(member, excess)).and_then(VecDeque::pop_front);
            // A defect of one piece may be due to another, but with the same ink everywhere the baseline has it too.
            let before = if self.bears_out(step, excess.reading, None) { before } else { Some(excess.reading.value()) };
            let mut finding = before.map_or_else(|| excess.as_recorded(name), |before| excess.as_known(name, before));
            finding.spot = finding.spot.map(|spot| self.roster.fit(member).map_or(spot, |fit| moved(spot, fit)));
            self.findings.push(member, finding, excess.reading.causes());
        }
    }

    fn defects<'r>(
        &self,
        step: &'r Step,
        call: Call,
        readings: &'r Readings,
    ) -> impl Iterator<Item = (Option<usize>, Excess<'r>)> {
        readings.iter().filter_map(move |reading| {
            let member = self.roster.find(call, reading.subject());
            Some((
                member,
                Excess::of_range(step, reading, step.limit(reading, self.roster.name(member), self.uncertainty_mm)?)?,
            ))
        })
    }

    fn statuses(&self) -> Vec<Status> {
        let flagged = self.findings.flagged();
        let statuses = self.roster.members.iter().enumerate().map(|(index, member)| match member.presence {
            _ if !flagged.contains(&index) && self.ink.as_ref().is_some_and(|ink| !ink.has_changed(Some(index))) => {
                Status::Unchanged
            }
            Presence::Baseline => Status::Removed,
            Presence::Candidate => Status::Added,
            Presence::Both(_) if flagged.contains(&index) => Status::Modified,
            Presence::Both(_) => Status::Unchanged,
        });
        statuses.collect()
    }

    fn objects(&self, statuses: &[Status], all: &[Recorded], listing: Listing) -> Vec<ComparedObject> {
        let is_listed = |member: &usize| {
            statuses.get(*member).is_some_and(|&it| listing == Listing::All || it != Status::Unchanged)
        };
        let listed = (0..statuses.len()).filter(is_listed);
        let mut metrics: HashMap<_, _> = listed.clone().map(|member| (member, MetricValues::default())).collect();
        for Recorded { step, baseline, candidate, pairs } in all {
            for (call, readings) in [(Call::Baseline, baseline), (Call::Candidate, candidate), (Call::Pairs, pairs)] {
                for reading in readings.iter() {
                    if let Some(member) = self.roster.find(call, reading.subject())
                        && is_listed(&member)
                        && (!matches!(call, Call::Baseline) || statuses[member] == Status::Removed)
                        && let Some(metrics) = metrics.get_mut(&member)
                    {
                        metrics.keep_largest(step.metric_name(reading), reading.value());
                    }
                }
            }
        }
        let object = |member: usize| ComparedObject {
            name: self.roster.members[member].name.to_owned(),
            index: member,
            status: statuses[member],
            metrics: metrics.remove(&member).unwrap_or_default(),
        };
        listed.map(object).collect()
    }
}

/// [`Case::metrics`] and [`Case::total_changes`].
fn totals(all: &[Recorded]) -> (MetricValues, MetricValues) {
    let (mut metrics, mut changes) = (MetricValues::default(), MetricValues::default());
    let is_total = |reading: &Reading| reading.subject().is_none();
    for Recorded { step, baseline, candidate, pairs } in all {
        for reading in candidate.iter().chain(pairs.iter()).filter(is_total) {
            metrics.keep_largest(step.metric_name(reading), reading.value());
        }
        for reading in baseline.iter().filter(is_total).filter(|_| step.bounds_change()) {
            let name = step.metric_name(reading);
            if let Some(after) = metrics.get(name) {
                changes.keep_largest(name, after - reading.value());
            }
        }
    }
    (metrics, changes)
}

fn moved(Spot { from, to }: Spot, motion: Affine) -> Spot {
    let [from, to] = [from, to].map(|[x, y, z]| {
        let Point { x, y } = motion * Point::new(x, y);
        [x, y, z]
    });
    Spot { from, to }
}
