//! Runs a plugin in a test.
//!
//! ```
//! use imvar_api::testing::{self, rectangle};
//! use imvar_api::{Invariant, Metric, Metrics, Result, Role, Scene};
//!
//! const CORNERS: Metric = Metric::new("corner_count", "number of corners", "");
//! # #[derive(Default)]
//! # struct Corners;
//! # impl Invariant for Corners {
//! #     const NAME: &str = "corners";
//! #     const METRICS: &[Metric] = &[CORNERS];
//! #     fn measure(&self, scene: &Scene, out: &mut Metrics) -> Result<()> {
//! #         let object = scene.object(0);
//! #         out.record(object, CORNERS, object.outline().map_or(0, |ring| ring.points().len() - 1) as f64);
//! #         Ok(())
//! #     }
//! # }
//!
//! let scene = testing::scene(|piece| {
//!     piece.ring(Role::OUTLINE, rectangle(0.0, 0.0, 100.0, 50.0));
//! });
//! assert_eq!(testing::measure(&Corners, &scene)?.values(CORNERS), [4.0]);
//! # Ok::<(), imvar_api::Error>(())
//! ```

use std::ops::Range;

use crate::{
    Comparison, Grid, Invariant, Match, Metric, Metrics, ObjectBuilder, Point, Reading, Readings, Result, Role, Run,
    Scene, SceneBuilder, Settings, Space,
};

/// A plane scene with one object, named "piece".
pub fn scene(draw: impl FnOnce(&mut ObjectBuilder)) -> Scene<'static> {
    with_one_object(Space::PLANE, "piece", draw)
}

/// A map with one object, named "feature".
pub fn feature(draw: impl FnOnce(&mut ObjectBuilder)) -> Scene<'static> {
    with_one_object(Space::GLOBE, "feature", draw)
}

fn with_one_object(space: Space, name: &str, draw: impl FnOnce(&mut ObjectBuilder)) -> Scene<'static> {
    let mut scene = SceneBuilder::new(space, "test");
    draw(&mut scene.object(name));
    scene.finish()
}

/// A map with one feature for each ring of longitudes and latitudes. They are named "1", "2" and so on.
pub fn map<R: IntoIterator<Item = impl Into<Point>>>(outlines: impl IntoIterator<Item = R>) -> Scene<'static> {
    let mut scene = SceneBuilder::new(Space::GLOBE, "test");
    for (index, outline) in outlines.into_iter().enumerate() {
        scene.object(&(index + 1).to_string()).ring(Role::OUTLINE, outline);
    }
    scene.finish()
}

/// The plugin as a profile with these settings would make it.
pub fn configured<I: Invariant>(settings: &Settings) -> Result<I> {
    for (name, value) in &settings.0 {
        let declared = I::SETTINGS.iter().find(|setting| setting.name == name);
        let kind = declared.ok_or_else(|| format!("`{name}` is missing from SETTINGS"))?.kind;
        kind.admits(value)
            .then_some(())
            .ok_or_else(|| format!("`{name}` is declared as {kind:?}, and given {value}"))?;
    }
    let mut invariant = I::default();
    invariant.configure(settings)?;
    Ok(invariant)
}

/// The corners of an upright rectangle, anticlockwise from the lower left.
pub fn rectangle(x: f64, y: f64, width: f64, height: f64) -> [Point; 4] {
    [(x, y), (x + width, y), (x + width, y + height), (x, y + height)].map(Point::from)
}

/// A scan with one region, named "region", on an upright grid with this spacing in millimetres.
pub fn scan([x, y, z]: [f64; 3], region: impl IntoIterator<Item = Run>) -> Scene<'static> {
    let mut runs = Vec::from_iter(region);
    runs.sort_unstable();
    let (mut scene, steps) = (SceneBuilder::new(Space::VOXELS, "test"), [[x, 0.0, 0.0], [0.0, y, 0.0], [0.0, 0.0, z]]);
    scene.grid(Grid { size: [1024; 3], origin: [0.0; 3], steps, is_physical: true }).object("region").runs(runs);
    scene.finish()
}

/// The voxels in these columns, rows and slices.
pub fn block([columns, rows, slices]: [Range<u32>; 3]) -> impl Iterator<Item = Run> {
    let Range { start, end } = columns;
    slices.flat_map(move |slice| rows.clone().map(move |row| Run { slice, row, start, end }))
}

/// Has the plugin measure a scene.
pub fn measure<I: Invariant>(invariant: &I, scene: &Scene) -> Result<Recorded> {
    let mut out = Metrics::new(I::METRICS, false);
    invariant.measure(scene, &mut out)?;
    Recorded::of::<I>(scene, out)
}

/// Has the plugin compare two scenes whose objects are paired in order, where they lie.
pub fn compare<I: Invariant>(invariant: &I, baseline: &Scene, candidate: &Scene) -> Result<Recorded> {
    let paired = baseline.objects().len().min(candidate.objects().len());
    let matches: Vec<_> = (0..paired).map(|index| Match::new(index, index)).collect();
    compare_matched(invariant, &Comparison::new(baseline, candidate, &matches))
}

/// Has the plugin compare two scenes with matches of the test's own.
pub fn compare_matched<I: Invariant>(invariant: &I, comparison: &Comparison) -> Result<Recorded> {
    let mut out = Metrics::new(I::METRICS, true);
    invariant.compare(comparison, &mut out)?;
    Recorded::of::<I>(comparison.baseline(), out)
}

/// What a plugin recorded in a test.
#[derive(Debug)]
pub struct Recorded {
    metrics: &'static [Metric],
    readings: Readings,
}

impl Recorded {
    /// Refuses what imvar would.
    fn of<I: Invariant>(scene: &Scene, out: Metrics) -> Result<Self> {
        if !I::SPACES.contains(&scene.space()) {
            return Err(format!("the scene's space, {}, is missing from SPACES", scene.space().name()).into());
        }
        let readings = out.finish()?;
        let flaw = readings.iter().find_map(|reading| Some((reading.non_finite()?, I::METRICS[reading.metric()].name)));
        match flaw {
            Some((what, metric)) => Err(format!("the {what} of `{metric}` is not a finite number").into()),
            None => Ok(Self { metrics: I::METRICS, readings }),
        }
    }

    /// Every reading of a metric, in the order of recording.
    pub fn readings(&self, metric: Metric) -> impl Iterator<Item = Reading<'_>> {
        self.readings.iter().filter(move |reading| self.metrics[reading.metric()] == metric)
    }

    /// Every value of a metric, rounded to six decimals so that a test can compare them exactly.
    pub fn values(&self, metric: Metric) -> Vec<f64> {
        self.readings(metric).map(|reading| (reading.value() * 1e6).round() / 1e6).collect()
    }

    /// Some fields of each reading of a metric.
    pub fn each<'r, T>(&'r self, metric: Metric, fields: impl Fn(Reading<'r>) -> T) -> Vec<T> {
        self.readings(metric).map(fields).collect()
    }

    /// The words of each reading of a metric that has any.
    pub fn words(&self, metric: Metric) -> Vec<&str> {
        self.readings(metric).filter_map(|reading| reading.words()).collect()
    }
}
