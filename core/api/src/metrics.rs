use crate::{Annotation, Metric, Object, Pair, Readings, Unpaired};

/// Where a plugin records what it measured.
#[derive(Debug)]
pub struct Metrics {
    declared: &'static [Metric],
    comparing: bool,
    readings: Readings,
    misuse: Option<String>,
}

impl Metrics {
    pub(crate) fn new(declared: &'static [Metric], comparing: bool) -> Self {
        Self { declared, comparing, readings: Readings::default(), misuse: None }
    }

    /// Records a metric of an [`Object`] (when measuring) or of a [`Pair`] or an [`Unpaired`] (when comparing).
    ///
    /// Record it once for each part, such as a seam, to have each judged on its own.
    pub fn record<S: Subject>(&mut self, subject: S, metric: Metric, value: f64) -> Annotation<'_> {
        if S::IS_PAIR != self.comparing {
            self.misuse = Some(format!("`{}` belongs on an object in `measure`, on a pair in `compare`", metric.name));
        }
        if metric.of_scene {
            self.misuse = Some(format!("`{}` is a metric of the scene, so it belongs in `total`", metric.name));
        }
        self.push(Some(subject.index()), metric, value)
    }

    /// Records a metric of the whole scene.
    pub fn total(&mut self, metric: Metric, value: f64) -> Annotation<'_> {
        self.push(None, metric, value)
    }

    #[inline]
    fn push(&mut self, subject: Option<usize>, metric: Metric, value: f64) -> Annotation<'_> {
        let index = self.declared.iter().position(|declared| declared.name == metric.name).unwrap_or_else(|| {
            self.misuse = Some(format!("`{}` is recorded, but missing from METRICS", metric.name));
            0
        });
        self.readings.push(subject, index, value)
    }

    pub(crate) fn finish(self) -> crate::Result<Readings> {
        self.misuse.map_or(Ok(self.readings), |misuse| Err(misuse.into()))
    }
}

/// What a metric can be recorded on: an [`Object`], a [`Pair`] or an [`Unpaired`].
pub trait Subject: sealed::Subject {}

impl<S: sealed::Subject> Subject for S {}

mod sealed {
    pub trait Subject: Copy {
        const IS_PAIR: bool;
        fn index(&self) -> usize;
    }
}

impl sealed::Subject for Object<'_> {
    const IS_PAIR: bool = false;
    fn index(&self) -> usize {
        Object::index(self)
    }
}

impl sealed::Subject for Pair<'_> {
    const IS_PAIR: bool = true;
    fn index(&self) -> usize {
        self.index
    }
}

impl sealed::Subject for Unpaired<'_> {
    const IS_PAIR: bool = true;
    fn index(&self) -> usize {
        self.index
    }
}
