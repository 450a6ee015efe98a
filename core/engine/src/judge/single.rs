//! Judges one image on its own.

use imvar_api::{Comparison, Match, Object, Readings, Scene};

use super::findings::{Excess, Findings};
use crate::profile::step::Step;
use crate::{Clause, Margin, Measured, MeasuredObject, MetricValues, Part, Profile, Usage};

pub(super) fn judge(profile: &Profile, scene: &Scene) -> Result<Measured, String> {
    let unmeasured = |object: Object| MeasuredObject { name: object.name().to_owned(), ..MeasuredObject::default() };
    let mut objects: Vec<_> = scene.objects().map(unmeasured).collect();
    let (mut metrics, mut parts) = (MetricValues::default(), Vec::new());
    let mut findings = Findings::default();
    let mut margins = Vec::new();
    let uncertainty_mm = profile.reader.uncertainty_mm(scene);
    findings.note_uncertainty(uncertainty_mm);
    let mut usage = profile.usage_by([scene]);

    for step in &profile.steps {
        let readings = step.session().measure(scene)?;
        step.ensure_totals(&readings)?;
        usage.add(&limits_in_use(step, scene, &readings));
        super::ranges::unjudged(step, scene, &readings)
            .into_iter()
            .for_each(|(object, finding)| findings.push(object, finding, []));
        for reading in readings.iter() {
            let (metric, value) = (step.metric_name(reading), reading.value());
            let (metrics, parts) = match reading.subject().map(|index| &mut objects[index]) {
                Some(object) => (&mut object.metrics, &mut object.parts),
                None => (&mut metrics, &mut parts),
            };
            metrics.keep_largest(metric, value);
            parts.extend(reading.part().map(|name| Part { name: name.into(), metric: metric.to_string(), value }));
            let name = reading.subject().map(|index| scene.object(index).name());
            let Some(limit) = step.limit(reading, name, uncertainty_mm) else { continue };
            for (bound, room) in limit.rooms(value) {
                let (object, part) = (name.map(str::to_owned), reading.part().map(str::to_owned));
                margins.push(Margin { metric: metric.to_string(), object, part, bound, room });
            }
            if let Some(rule) = reading.part().filter(|_| limit.somewhere) {
                usage.enter(Clause::Rule { plugin: step.name.clone(), rule: rule.to_owned() }, value > 0.0);
            }
            if let Some(excess) = Excess::of_range(step, reading, limit) {
                findings.push(reading.subject(), excess.as_recorded(name), reading.causes());
            }
        }
    }
    findings.identify(|index| scene.object(index));
    Ok(Measured {
        metrics,
        parts,
        objects,
        findings: findings.finish(&profile.harm),
        doubts: scene.doubts().map(str::to_owned).collect(),
        margins,
        usage,
        ..Measured::default()
    })
}

/// A metric that was not measured may be one of two versions, which comparing the scene with itself shows.
fn limits_in_use(step: &Step, scene: &Scene, measured: &Readings) -> Usage {
    let usage = step.usage(&[measured]);
    if usage.idle().next().is_none() {
        return usage;
    }
    let matches: Vec<_> = (0..scene.objects().len()).map(|index| Match::new(index, index)).collect();
    // No verdict rests on this call.
    let compared = step.session().compare(&Comparison::new(scene, scene, &matches)).unwrap_or_default();
    step.usage(&[measured, &compared])
}
