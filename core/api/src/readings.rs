//! The numbers that a plugin recorded, as they cross the boundary.

use abi_stable::StableAbi;
use abi_stable::std_types::{RString, RVec};
use serde::{Deserialize, Serialize};

use crate::annotation::{Annotation, Detail, Direction, NONE, Spot};

#[repr(C)]
#[derive(Clone, Copy, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
struct Row {
    value: f64,
    subject: u32,
    metric: u32,
    detail: u32,
}

/// All that one call of a plugin recorded.
#[doc(hidden)]
#[repr(C)]
#[derive(Clone, Debug, Default, PartialEq, StableAbi, Serialize, Deserialize)]
pub struct Readings {
    rows: RVec<Row>,
    details: RVec<Detail>,
}

impl Readings {
    /// Adds a number, with its [`Reading::subject`] and its [`Reading::metric`].
    #[inline]
    pub fn push(&mut self, subject: Option<usize>, metric: usize, value: f64) -> Annotation<'_> {
        let subject = subject.map_or(NONE, |index| index as u32);
        self.rows.push(Row { value, subject, metric: metric as u32, detail: NONE });
        let last = self.rows.len() - 1;
        Annotation { index: &mut self.rows[last].detail, details: &mut self.details }
    }

    /// Each recorded number, in the order of recording.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Reading<'_>> + Clone {
        self.rows.iter().map(|row| Reading { row, detail: self.details.get(row.detail as usize) })
    }
}

/// One recorded number, with its [`Annotation`].
#[derive(Clone, Copy, Debug)]
pub struct Reading<'r> {
    row: &'r Row,
    detail: Option<&'r Detail>,
}

impl<'r> Reading<'r> {
    /// The index of the object; `None` for the whole scene. A comparison counts its pairs, then the baseline's objects,
    /// then the candidate's.
    pub fn subject(&self) -> Option<usize> {
        (self.row.subject != NONE).then_some(self.row.subject as usize)
    }

    /// The metric's index in [`Invariant::METRICS`](crate::Invariant::METRICS).
    pub fn metric(&self) -> usize {
        self.row.metric as usize
    }

    /// The number.
    pub fn value(&self) -> f64 {
        self.row.value
    }

    /// What it holds that is NaN or infinite, if anything: `value`, `baseline` or `spot`. imvar refuses such a reading.
    pub fn non_finite(&self) -> Option<&'static str> {
        let is_nowhere = |spot: Spot| !spot.from.iter().chain(&spot.to).all(|number| number.is_finite());
        let value = (!self.value().is_finite()).then_some("value");
        let baseline = || self.baseline().filter(|number| !number.is_finite()).map(|_| "baseline");
        value.or_else(baseline).or_else(|| self.spot().filter(|&spot| is_nowhere(spot)).map(|_| "spot"))
    }

    /// See [`Annotation::part`].
    pub fn part(&self) -> Option<&'r str> {
        self.text(|detail| &detail.part)
    }

    /// See [`Annotation::words`].
    pub fn words(&self) -> Option<&'r str> {
        self.text(|detail| &detail.words)
    }

    /// See [`Annotation::kind`].
    pub fn kind(&self) -> Option<&'r str> {
        self.text(|detail| &detail.kind)
    }

    /// See [`Annotation::at`].
    pub fn spot(&self) -> Option<Spot> {
        self.detail?.spot.into_option()
    }

    /// See [`Annotation::change_from`].
    pub fn baseline(&self) -> Option<f64> {
        self.detail?.baseline.into_option()
    }

    /// See [`Annotation::explained_by`].
    pub fn causes(&self) -> impl Iterator<Item = &'r str> + use<'r> {
        self.detail.into_iter().flat_map(|detail| detail.causes.iter().map(RString::as_str))
    }

    /// See [`Annotation::field`].
    pub fn field(&self) -> Option<&'r str> {
        self.text(|detail| &detail.field)
    }

    /// See [`Annotation::old_and_new`]. Each is JSON.
    pub fn old_and_new(&self) -> Option<[&'r str; 2]> {
        Some(self.detail?.old_and_new.as_ref().into_option()?.each_ref().map(RString::as_str))
    }

    /// See [`Annotation::direction`].
    pub fn direction(&self) -> Option<Direction> {
        self.detail?.direction.into_option()
    }

    /// See [`Annotation::layer`].
    pub fn layer(&self) -> Option<&'r str> {
        self.text(|detail| &detail.layer)
    }

    /// See [`Annotation::members`].
    pub fn members(&self) -> impl Iterator<Item = &'r str> + use<'r> {
        self.detail.into_iter().flat_map(|detail| detail.members.iter().map(RString::as_str))
    }

    /// See [`Annotation::uncertain_by`]. It is 0 unless that gave a finite amount above 0.
    pub fn uncertainty(&self) -> f64 {
        let amount = self.detail.map(|detail| detail.uncertainty);
        amount.filter(|&amount| amount.is_finite() && amount > 0.0).unwrap_or_default()
    }

    /// The form and the terms of [`Annotation::phrase`], and all that [`Annotation::aside`] added.
    pub fn phrase(&self) -> Option<(&'r str, Vec<&'r str>, String)> {
        let Detail { terms, aside, .. } = self.detail?;
        Some((self.text(|detail| &detail.form)?, terms.iter().map(RString::as_str).collect(), aside.to_string()))
    }

    fn text(&self, field: fn(&Detail) -> &RString) -> Option<&'r str> {
        Some(field(self.detail?).as_str()).filter(|text| !text.is_empty())
    }
}

#[cfg(test)]
mod tests {
    use crate::{Direction, Metric, Metrics, Value};

    const MOVED: Metric = Metric::new("moved_mm", "move", "mm");

    #[test]
    fn details_stay_with_their_reading() {
        let mut out = Metrics::new(&[MOVED], true);
        out.total(MOVED, 1.0).part("before");
        let mut annotation = out.total(MOVED, 2.0);
        annotation.direction(Direction::Both).old_and_new("a=\"b\"", Value::Null).members(["x", "y"]);
        annotation.phrase("{} moved {} mm", &[&"{}", &2]).aside(", a lot").part("hem").explained_by("other");
        out.total(MOVED, 3.0).phrase("{}", &[&"first"]).words("second");
        let readings = out.finish().unwrap();
        let [plain, full, reworded] = readings.iter().collect::<Vec<_>>()[..] else { panic!() };

        assert_eq!((plain.direction(), plain.phrase(), plain.members().count()), (None, None, 0));
        assert_eq!((full.words(), full.part()), (Some("{} moved 2 mm, a lot"), Some("hem")));
        assert_eq!(full.causes().collect::<Vec<_>>(), ["other"]);
        assert_eq!(full.phrase(), Some(("{} moved {} mm", vec!["{}", "2"], ", a lot".to_owned())));
        assert_eq!((full.direction(), full.old_and_new()), (Some(Direction::Both), Some([r#""a=\"b\"""#, "null"])));
        assert_eq!(full.members().collect::<Vec<_>>(), ["x", "y"]);
        assert_eq!((reworded.words(), reworded.phrase()), (Some("second"), None));
    }
}
