//! Reads and measures images for the norms of their model.

use std::path::Path;

use imvar_api::Scene;

use super::{Versions, about, single};
use crate::profile::step::Step;
use crate::{Dimension, Gauge, Measure, Measured, MetricValues, Number, Part, Profile, Sample};

impl Profile<'_> {
    /// Reads an image. By a case's `name`, a profile [in a suite](Self::in_suite) finds the files that go with it.
    pub fn scene(&self, name: &str, image: &Path) -> Result<Scene<'static>, String> {
        self.convert(name, image).and_then(|file| self.read(image, &file))
    }

    /// As [`check`](Self::check), for an image that has been read.
    pub fn check_scene(&self, image: &Path, scene: &Scene) -> Result<Measured, String> {
        about(image, || single::judge(self, scene))
    }

    /// What the domain finds in common among some accepted images of one model, for a [`gauge`](Self::gauge).
    pub fn calibrate(&self, accepted: &[Scene]) -> Vec<u8> {
        self.domain.calibrate(accepted)
    }

    /// `None` if the domain has only the metrics of plugins to learn from.
    pub fn gauge(&self, calibration: &[u8]) -> Option<Box<dyn Gauge>> {
        self.domain.gauge(calibration)
    }

    /// What a gauge takes from an image, then the metrics that `[vet]` names. Those need the image to be `measured`.
    pub fn sample(
        &self,
        image: &Path,
        scene: &Scene,
        gauge: Option<&dyn Gauge>,
        measured: &Measured,
    ) -> Result<Sample, String> {
        let by_name = || Sample {
            objects: scene.objects().map(|object| object.name().to_owned()).collect(),
            ..Sample::default()
        };
        let mut sample = about(image, || Ok(gauge.map_or_else(by_name, |gauge| gauge.sample(scene))))?;
        let mut add = |object: Option<&String>, totals: &MetricValues, parts: &[Part]| {
            for metric in
                self.steps.iter().flat_map(Step::metrics).filter(|metric| self.vetting.metrics.contains(&metric.name))
            {
                let mut values: Vec<_> = parts
                    .iter()
                    .filter(|part| part.metric == metric.name)
                    .map(|part| (part.name.as_str(), part.value))
                    .collect();
                if values.is_empty() {
                    values.extend(totals.get(&metric.name).map(|value| ("", value)));
                }
                let measure = Measure {
                    metric: metric.name.clone().into(),
                    unit: metric.unit.clone().into(),
                    ..Measure::new("", "", ["less", "more"])
                };
                sample.numbers.extend(values.into_iter().map(|(part, value)| {
                    let subject = if part.is_empty() {
                        format!("the {}", metric.label)
                    } else {
                        format!("the {} of {part}", metric.label)
                    };
                    let dimension =
                        Dimension { object: object.cloned(), part: part.to_owned(), subject, measure: measure.clone() };
                    Number { dimension, value, place: None }
                }));
            }
        };
        // A total of what the objects have too says nothing new, and would predict each of those from the others exactly.
        let mut totals = MetricValues::default();
        let is_own = |name: &str| measured.objects.iter().all(|object| object.metrics.get(name).is_none());
        for metric in self.vetting.metrics.iter().filter(|name| is_own(name)) {
            measured
                .metrics
                .get(metric)
                .into_iter()
                .for_each(|total| totals.keep_largest(&metric.as_str().into(), total));
        }
        add(None, &totals, &measured.parts);
        for (object, name) in measured.objects.iter().zip(sample.objects.clone()) {
            add(Some(&name), &object.metrics, &object.parts);
        }
        Ok(sample)
    }
}

impl Versions {
    /// An image, with what a gauge expects of it in the place of a baseline.
    pub fn against_expected(scene: Scene<'static>, gauge: &dyn Gauge, excesses: &[f64]) -> Self {
        let (expected, matches) = gauge.expected(&scene, excesses);
        Self::new([expected, scene], matches)
    }
}
