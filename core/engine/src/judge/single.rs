//! Judges one image on its own.

use imvar_api::{Object, Scene};

use super::findings::{Excess, Findings};
use super::keep_largest;
use crate::profile::step::Step;
use crate::{Margin, Measured, MeasuredObject, MetricValues, Part};

pub(super) fn judge(steps: &[Step], scene: &Scene) -> Result<Measured, String> {
    let unmeasured = |object: Object| MeasuredObject { name: object.name().to_owned(), ..MeasuredObject::default() };
    let mut objects: Vec<_> = scene.objects().map(unmeasured).collect();
    let mut metrics = MetricValues::new();
    let mut findings = Findings::default();
    let mut margins = Vec::new();

    for step in steps {
        for reading in step.session().measure(scene)?.iter() {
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
            for (bound, room) in step.limit(reading, name).into_iter().flat_map(|limit| limit.rooms(value)) {
                let (object, part) = (name.map(str::to_owned), reading.part().map(str::to_owned));
                margins.push(Margin { metric: metric.clone(), object, part, bound, room });
            }
            if let Some(excess) = Excess::of_range(step, reading, name) {
                findings.push(reading.subject(), excess.as_recorded(name), reading.causes());
            }
        }
    }
    Ok(Measured { metrics, objects, findings: findings.finish(), margins, ..Measured::default() })
}
