//! Judges a large image with few edits by those alone, if no plugin needs the rest.
//!
//! A reader may pass over the unchanged objects without reading them, and the case then has no totals. Otherwise they are
//! read, measured once in the candidate, and left out of the comparison.

use std::path::Path;

use imvar_api::{Comparison, Match, Reading, Readings, Scene};
use rayon::prelude::*;

use super::{Listing, Versions, about, comparison};
use crate::profile::step::Step;
use crate::{Case, Excerpt, MetricValues, Profile};

impl Profile<'_> {
    /// The case as a full reading would have it, but for the totals. `None` if it takes a full reading.
    pub(super) fn compare_unread(&self, baseline: &Path, candidate: &Path) -> Option<Case> {
        let is_converted = [baseline, candidate].iter().any(|image| self.converters.of(image).is_some());
        if is_converted || !self.ignores_unchanged() {
            return None;
        }
        let Excerpt { scenes: [before, after], places, left_out } =
            about(candidate, || Ok(self.reader.excerpt([baseline, candidate]))).ok()??;
        let is_content = |step: &&Step| step.session().measure(&after).is_ok_and(|own| !needs_all(step, &own));
        if !self.comparing().iter().all(is_content) {
            return None;
        }
        let judge = || {
            let matches = self.reader.pair(&before, &after);
            self.judge_excerpt(&Comparison::new(&before, &after, &matches), &places, left_out)
        };
        let case = about(candidate, judge).ok()?;
        // Any pattern may match what was left out.
        let usage = self.usage_where(|_| true);
        Some(Case { metrics: MetricValues::default(), total_changes: MetricValues::default(), usage, ..case })
    }

    /// The case as a comparison of all objects would have it. `None` if it takes one.
    pub(super) fn compare_edits(&self, versions: &Versions) -> Option<Case> {
        let Versions { baseline, candidate, matches, unchanged, .. } = versions;
        if unchanged.len() <= matches.len() {
            return None;
        }
        let mut is_kept = [baseline, candidate].map(|scene| vec![true; scene.objects().len()]);
        unchanged.iter().for_each(|&[_, after]| is_kept[1][after as usize] = false);

        let steps = self.comparing();
        let measure = |step: &&Step| step.session().measure(candidate).ok().filter(|own| !needs_all(step, own));
        let measured: Vec<_> = steps.par_iter().map(measure).collect::<Option<_>>()?;
        let measured = || steps.iter().copied().zip(&measured);
        // A defect is reported even if both versions have it.
        for (step, readings) in measured().filter(|(step, _)| step.has_limits()) {
            let defective = readings.iter().filter(|&reading| is_a_defect(step, reading, candidate));
            defective.filter_map(|reading| reading.subject()).for_each(|object| is_kept[1][object] = true);
        }
        unchanged.iter().for_each(|&[before, after]| is_kept[0][before as usize] = is_kept[1][after as usize]);
        let kept = versions.matches_with(|object| is_kept[1][object]);

        let places = is_kept.each_ref().map(|all| (0..all.len()).filter(|&object| all[object]).collect::<Vec<_>>());
        let renumbered = |side: usize, object: usize| places[side].partition_point(|&place| place < object);
        let kept = kept.into_iter().map(|pair| {
            Match::new(renumbered(0, pair.baseline()), renumbered(1, pair.candidate()))
                .aligned(pair.motion(), pair.fit())
        });
        let kept: Vec<_> = kept.collect();
        let scenes = [baseline.with_only(&places[0]), candidate.with_only(&places[1])];
        let excerpt = Comparison::new(&scenes[0], &scenes[1], &kept);
        let left_out = baseline.objects().len() - places[0].len();
        let mut case = self.judge_excerpt(&excerpt, &places[0], left_out).ok()?;

        let mut totals = MetricValues::default();
        for (step, readings) in measured() {
            let own = readings.iter().filter(|reading| reading.subject().is_none());
            own.for_each(|total| totals.keep_largest(step.metric_name(total), total.value()));
            case.usage = [&case.usage, &step.usage(&[readings])].into_iter().collect();
        }
        case.metrics.overwrite_with(totals);
        Some(case)
    }

    pub(super) fn ignores_unchanged(&self) -> bool {
        self.pairing.is_enabled && self.steps.iter().all(Step::ignores_unchanged)
    }

    fn comparing(&self) -> Vec<&Step> {
        self.steps.iter().filter(|step| step.compares).collect()
    }

    /// `places` has the index of each of the excerpt's baseline objects in the whole baseline.
    fn judge_excerpt(&self, excerpt: &Comparison, places: &[usize], left_out: usize) -> Result<Case, String> {
        let rest = self.reader.compare_rest(excerpt);
        let mut case = comparison::judge(self, excerpt, (&rest, false), Listing::Differing)?;
        let indices = case.findings.iter_mut().filter_map(|finding| finding.index.as_mut());
        for index in indices.chain(case.objects.iter_mut().map(|object| &mut object.index)) {
            *index = places.get(*index).copied().unwrap_or(*index + left_out);
        }
        case.counts.unchanged += left_out;
        Ok(case)
    }
}

/// Whether the limits on what a plugin measured need every object: a total does, and so does a change that may be as
/// small as rounding.
fn needs_all(step: &Step, readings: &Readings) -> bool {
    let is_judged = |total: Reading| step.limit(total, None, 0.0).is_some_and(|limit| limit.is_set());
    (step.bounds_change() && readings.iter().len() > 0)
        || readings.iter().filter(|reading| reading.subject().is_none()).any(is_judged)
}

fn is_a_defect(step: &Step, reading: Reading, scene: &Scene) -> bool {
    let name = reading.subject().map(|object| scene.object(object).name());
    step.limit(reading, name, 0.0).is_some_and(|limit| limit.range_breach(reading.value()).is_some())
}
