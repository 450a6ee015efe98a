//! Learns the norms of a model from its accepted cases, or takes them from the cache.

use std::collections::BTreeSet;
use std::path::Path;

use imvar_api::Scene;
use imvar_engine::{Gauge, Measured, Profile, Sample, Vetting};
use imvar_norms::{Column, Inputs, Norms, Table, Tolerance, equal_sums};
use imvar_suite::{Accepted, StoredCase, Suite};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::schema::Schema;

/// So many images are in memory at once. The gauge is calibrated on the first so many, which are spread over all.
const BATCH: usize = 200;
/// So many are checked for the defects that the model always has.
const CHECKED: usize = 8;

/// All that is kept of a model's accepted cases.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Learned {
    pub(super) calibration: Vec<u8>,
    pub(super) schema: Schema,
    pub(super) norms: Norms,
    /// The names of the cases, in the order of the norms' table.
    pub(super) cases: Vec<String>,
    /// The object and the metric of each defect that accepted images have.
    pub(super) accepted_defects: BTreeSet<(Option<String>, String)>,
    /// Rules for the seams that match in length.
    pub(super) seam_rules: Vec<String>,
    /// The cases whose baselines could not be read, and why.
    pub(super) unreadable: Vec<(String, String)>,
}

impl Learned {
    pub(super) fn of(suite: &Suite, profile: &Profile, accepted: &Accepted) -> anyhow::Result<Self> {
        if let Some(learned) = accepted.recall().and_then(|bytes| postcard::from_bytes(&bytes).ok()) {
            return Ok(learned);
        }
        let learned = Self::learn(suite, profile, &accepted.cases);
        // A baseline that is missing now may be back the next time.
        if learned.unreadable.is_empty() {
            accepted.remember(&postcard::to_allocvec(&learned)?);
        }
        Ok(learned)
    }

    fn learn(suite: &Suite, profile: &Profile, accepted: &[StoredCase]) -> Self {
        let batches = accepted.len().div_ceil(BATCH);
        let (mut schema, mut rows, mut cases) = (Schema::default(), Vec::new(), Vec::new());
        let (mut accepted_defects, mut unreadable) = (BTreeSet::new(), Vec::new());
        let (mut calibration, mut gauge) = (Vec::new(), None::<Box<dyn Gauge>>);
        for first in 0..batches {
            let batch: Vec<_> = accepted[first..].iter().step_by(batches).collect();
            let read: Vec<_> = batch.par_iter().map(|case| read(suite, profile, case)).collect();
            let (mut readable, mut scenes) = (Vec::new(), Vec::new());
            for (case, scene) in batch.into_iter().zip(read) {
                match scene {
                    Ok(scene) => _ = (readable.push(case), scenes.push(scene)),
                    Err(why) => unreadable.push((case.name().to_owned(), why)),
                }
            }
            if first == 0 {
                calibration = profile.calibrate(&scenes);
                gauge = profile.gauge(&calibration);
            }
            let sample = |(place, (case, scene)): (usize, (&&StoredCase, &Scene))| {
                let (image, is_checked) = (Path::new(case.name()), first == 0 && place < CHECKED);
                let is_measured = is_checked || !profile.vetting().metrics.is_empty();
                let measured = if is_measured { profile.check_scene(image, scene)? } else { Measured::default() };
                Ok((profile.sample(image, scene, gauge.as_deref(), &measured)?, measured.findings))
            };
            let samples: Vec<Result<(Sample, _), String>> =
                readable.par_iter().zip(&scenes).enumerate().map(sample).collect();
            for (case, sampled) in readable.into_iter().zip(samples) {
                match sampled {
                    Ok((sample, defects)) => {
                        schema.extend(&sample);
                        rows.push((without_name(case.inputs()), schema.row(&sample)));
                        cases.push(case.name().to_owned());
                        accepted_defects.extend(defects.into_iter().map(|defect| (defect.object, defect.metric)));
                    }
                    Err(why) => unreadable.push((case.name().to_owned(), why)),
                }
            }
        }
        let table = schema.table(rows, profile.vetting());
        let &Vetting { errors, times_the_worst, .. } = profile.vetting();
        let norms = Norms::learn(&table, Tolerance { errors, times_the_worst });
        let seam_rules = seam_rules(&schema, &table, &norms);
        Self { calibration, schema, norms, cases, accepted_defects, seam_rules, unreadable }
    }
}

fn read(suite: &Suite, profile: &Profile, case: &StoredCase) -> Result<Scene<'static>, String> {
    let file = suite.image(&case.baseline().ok_or("it has no baseline")?.image).map_err(|error| error.to_string())?;
    profile
        .scene(case.name(), file.path())
        .map_err(|error| error.replace(&*file.path().to_string_lossy(), "its baseline"))
}

/// A name says nothing of the image.
pub(super) fn without_name(inputs: &Inputs) -> Inputs {
    inputs.iter().filter(|(key, _)| *key != "name").map(|(key, value)| (key.clone(), value.clone())).collect()
}

/// Seams of different pieces that are as long as each other, or as two others, in every case that keeps the norms.
fn seam_rules(schema: &Schema, table: &Table, norms: &Norms) -> Vec<String> {
    /// How much the ease between two seams may vary from body to body, and how large it may be, as in a sleeve cap.
    const SLACK_MM: f64 = 4.0;
    const MOST_EASE_MM: f64 = 30.0;
    let outliers: BTreeSet<_> = norms.outliers().into_iter().map(|outlier| outlier.case).collect();
    let sound = |column: &Column| -> Vec<f64> {
        column.values.iter().enumerate().filter(|(case, _)| !outliers.contains(case)).map(|(_, &value)| value).collect()
    };
    let seams = schema.dimensions.iter().zip(&table.numbers).filter(|(dimension, _)| dimension.measure.is_seam);
    let seams = seams
        .map(|(dimension, column)| (dimension, sound(column)))
        .filter(|(_, lengths)| !lengths.iter().any(|length| length.is_nan()));
    let (seams, lengths): (Vec<_>, Vec<_>) = seams.unzip();
    let name = |seam: usize| format!("{}.{}", seams[seam].object.as_deref().unwrap_or_default(), seams[seam].part);
    let columns: Vec<_> = lengths.iter().map(Vec::as_slice).collect();
    let sums = equal_sums(&columns, SLACK_MM, MOST_EASE_MM, |whole, part| seams[whole].object != seams[part].object);
    let rules = sums.into_iter().map(|sum| {
        let parts: Vec<_> = sum.parts.into_iter().map(name).collect();
        // Adding 0 takes the sign off a negative zero.
        let ease = match sum.difference.map(|ease| ease.round() + 0.0) {
            [0.0, 0.0] => String::new(),
            [least, most] if least < most => format!(", ease {least} to {most}"),
            [ease, _] => format!(", ease {ease}"),
        };
        format!("{} = {}{ease}", name(sum.whole), parts.join(" + "))
    });
    rules.collect()
}
