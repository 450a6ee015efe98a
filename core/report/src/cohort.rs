//! The table of a cohort of scans: a row for each case and region, whatever its verdict.

use std::collections::BTreeSet;

use imvar_engine::{Case, ComparedObject, Measured, MetricValues, Profile, Status, Verdict};

pub(crate) const DICE: &str = "dice";
pub(crate) const SURFACE_DICE: &str = "surface_dice";
pub(crate) const HD95: [&str; 2] = ["hd95_mm", "hd95_px"];
const SIZES: [&str; 3] = ["volume_mm3", "area_mm2", "size_px"];
const BASELINE: &str = "baseline_";
const CANDIDATE: &str = "candidate_";
/// Every table has these, in this order. Those of the other metrics follow by name.
const LEADING: [&str; 5] = ["baseline_volume_mm3", "candidate_volume_mm3", DICE, HD95[0], SURFACE_DICE];

/// The regions of many cases.
#[derive(Clone, Debug, Default)]
pub struct Cohort {
    pub(crate) rows: Vec<Row>,
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    pub(crate) case: String,
    pub(crate) verdict: Verdict,
    /// Empty in the one row of a case that has none.
    pub(crate) region: String,
    pub(crate) fate: Fate,
    metrics: MetricValues,
    /// What the plugins score it, if one version lacks it.
    scores: Vec<(String, f64)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    Unchanged,
    Modified,
    /// Only the baseline has voxels of it.
    Removed,
    /// Only the candidate has.
    Added,
    /// Neither has.
    Empty,
    /// Its case has no baseline.
    New,
    /// It is where two images differ.
    Patch,
}

impl Fate {
    pub(crate) fn word(self) -> &'static str {
        ["unchanged", "modified", "removed", "added", "empty", "new", "patch"][self as usize]
    }

    pub(crate) fn of(object: &ComparedObject) -> Self {
        let size = |side: &str| SIZES.iter().find_map(|size| object.metrics.get(&format!("{side}{size}")));
        let is_empty = |side| size(side).is_some_and(|size| size <= 0.0);
        let was_empty = object.status == Status::Added || is_empty(BASELINE);
        match (was_empty, object.status == Status::Removed || is_empty("")) {
            _ if object.metrics.get("difference_max").is_some() => Self::Patch,
            (true, true) => Self::Empty,
            (true, false) => Self::Added,
            (false, true) => Self::Removed,
            (false, false) if object.status == Status::Modified => Self::Modified,
            (false, false) => Self::Unchanged,
        }
    }
}

impl Cohort {
    /// The rows of a case that lists all its objects.
    pub fn of_compared(case: &Case, profile: &Profile) -> Self {
        Self::of(case, profile, case.objects.iter().map(|it| (&it.name, Fate::of(it), &it.metrics)))
    }

    /// The rows of a case that could not be compared, from the one version that could be measured. That is the
    /// candidate of a new case. Of any other it is the baseline, all of whose regions were then missed.
    pub fn of_one_version(case: &Case, version: &Measured, profile: &Profile) -> Self {
        let fate = |metrics: &MetricValues| match case.verdict {
            Verdict::New => Fate::New,
            _ if SIZES.iter().any(|size| metrics.get(size).is_some_and(|size| size <= 0.0)) => Fate::Empty,
            _ => Fate::Removed,
        };
        Self::of(case, profile, version.objects.iter().map(|it| (&it.name, fate(&it.metrics), &it.metrics)))
    }

    fn of<'o>(
        case: &Case,
        profile: &Profile,
        regions: impl Iterator<Item = (&'o String, Fate, &'o MetricValues)>,
    ) -> Self {
        let row = |(region, fate, metrics): (&String, Fate, &MetricValues)| {
            let is_missed = matches!(fate, Fate::Removed | Fate::Added);
            let scores = if is_missed { scores_of_a_miss(profile, metrics) } else { Vec::new() };
            let (case, verdict) = (case.name.clone(), case.verdict);
            Row { case, verdict, region: region.clone(), fate, metrics: metrics.clone(), scores }
        };
        let mut rows: Vec<_> = regions.map(row).collect();
        rows.extend(rows.is_empty().then(|| row((&String::new(), Fate::Empty, &MetricValues::default()))));
        Self { rows }
    }

    /// Whether it has no case.
    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    /// The names of the columns of numbers. A metric that is given for both versions says which it is of.
    pub(crate) fn columns(&self) -> Vec<String> {
        let metrics: BTreeSet<_> = self.rows.iter().flat_map(|row| row.metrics.iter().map(|(name, _)| name)).collect();
        let columns = |&name: &&str| {
            let has_both = SIZES.contains(&name) || metrics.contains(format!("{BASELINE}{name}").as_str());
            if has_both {
                vec![format!("{BASELINE}{name}"), format!("{CANDIDATE}{name}")]
            } else {
                vec![name.to_owned()]
            }
        };
        let others: BTreeSet<_> =
            metrics.iter().flat_map(columns).filter(|it| !LEADING.contains(&it.as_str())).collect();
        LEADING.into_iter().map(str::to_owned).chain(others).collect()
    }
}

/// Those without a unit, and those in the unit that the region was measured in.
fn scores_of_a_miss(profile: &Profile, region: &MetricValues) -> Vec<(String, f64)> {
    let unit = if region.get(SIZES[2]).is_some() { "px" } else { "mm" };
    let metrics = profile.plugins().flat_map(|(_, plugin)| &plugin.metrics);
    let fitting = metrics.filter(|metric| metric.unit.is_empty() || metric.unit == unit);
    fitting.filter_map(|metric| Some((metric.name.clone(), metric.if_missed?.value()))).collect()
}

impl FromIterator<Self> for Cohort {
    fn from_iter<I: IntoIterator<Item = Self>>(cases: I) -> Self {
        Self { rows: cases.into_iter().flat_map(|case| case.rows).collect() }
    }
}

impl Row {
    pub(crate) fn number(&self, column: &str) -> Option<f64> {
        let (own, metric) = (|name: &str| self.metrics.get(name), column.strip_prefix(CANDIDATE).unwrap_or(column));
        if let Some((_, score)) = self.scores.iter().find(|(name, _)| name == column) {
            return Some(*score);
        }
        match (self.fate, column.strip_prefix(BASELINE)) {
            // What was measured of these is the baseline.
            (Fate::Removed | Fate::Empty, Some(metric)) => own(column).or(own(metric)),
            (Fate::Removed | Fate::Empty, None) => own(metric).filter(|_| SIZES.contains(&metric)).map(|_| 0.0),
            _ => own(column).or(own(metric)),
        }
    }
}
