//! Judges one image on its own.

use imvar_api::{Object, Scene};

use super::findings::{Excess, Findings};
use super::keep_largest;
use crate::profile::step::Step;
use crate::{Measured, MeasuredObject, MetricValues, Part};

pub(super) fn judge(steps: &[Step], scene: &Scene) -> Result<Measured, String> {
    let unmeasured = |object: Object| MeasuredObject { name: object.name().to_owned(), ..MeasuredObject::default() };
    let mut objects: Vec<_> = scene.objects().map(unmeasured).collect();
    let mut metrics = MetricValues::new();
    let mut findings = Findings::default();

    for step in steps {
        for reading in step.measure(scene)?.iter() {
            let (metric, value) = (&step.metric(reading).name, reading.value());
            if let Some(index) = reading.subject() {
                let object = &mut objects[index];
                keep_largest(&mut object.metrics, metric, value);
                object.parts.extend(reading.part().map(|name| Part {
                    name: name.into(),
                    metric: metric.clone(),
                    value,
                }));
            } else {
                keep_largest(&mut metrics, metric, value);
            }
            let name = reading.subject().map(|index| scene.object(index).name());
            if let Some(excess) = Excess::of_range(step, reading, name) {
                findings.push(reading.subject(), excess.as_recorded(name), reading.causes());
            }
        }
    }
    Ok(Measured { metrics, objects, findings: findings.finish(), ..Measured::default() })
}
