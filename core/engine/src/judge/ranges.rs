//! A range that had no number to judge must not pass.

use imvar_api::{Readings, Scene};

use crate::profile::step::Step;
use crate::{Finding, Phrase};

/// A finding for each object that lacks a [required](imvar_api::Metric::required) metric with a range, with the object's
/// index; and for each object that the profile names with a least value, and that the scene lacks.
pub(super) fn unjudged(step: &Step, scene: &Scene, readings: &Readings) -> Vec<(Option<usize>, Finding)> {
    let mut findings = Vec::new();
    for (index, metric) in step.metrics().iter().enumerate().filter(|(_, metric)| metric.is_required) {
        let finding = |object: &str, kind: &str, severity, form| {
            let (plugin, object, kind) = (step.name.clone(), Some(object.to_owned()), Some(kind.to_owned()));
            let finding = Finding { plugin, metric: metric.name.clone(), object, kind, severity, ..Finding::default() };
            finding.saying(Phrase::new(form, &[&metric.label]))
        };
        let mut is_measured = vec![false; scene.objects().len()];
        let subjects =
            readings.iter().filter(|reading| reading.metric() == index).filter_map(|reading| reading.subject());
        subjects.for_each(|object| is_measured[object] = true);
        for object in scene.objects().filter(|object| !is_measured[object.index()]) {
            let limit = step.limit_on(index, Some(object.name())).filter(|limit| limit.has_range());
            let form = "the profile gives its {} a range, and that cannot be measured in this image";
            findings.extend(
                limit.map(|limit| (Some(object.index()), finding(object.name(), "unmeasured", limit.severity, form))),
            );
        }
        let absent =
            step.least_by_name(index).filter(|(name, _)| !scene.objects().any(|object| name.matches(object.name())));
        let form = "the profile gives it a least {}, and the image has nothing of that name";
        findings.extend(absent.map(|(name, limit)| (None, finding(&name.pattern(), "absent", limit.severity, form))));
    }
    findings
}
