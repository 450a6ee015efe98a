//! The findings of a case with too many to read, as a summary by kind and size, and those that stand out from it.

use std::collections::{BTreeMap, HashSet};

use imvar_api::Figure;
use imvar_engine::{Finding, Severity};
use indexmap::IndexMap;

use crate::words::counted;

/// More than this many objects of one image are past reading.
pub(crate) const MOST_OBJECTS: usize = 40;
/// So few findings of a kind are read as quickly as their summary.
const FEW: usize = 3;
/// A kind is an exception if no more than one finding in this many is of it.
const RARE_ONE_IN: usize = 100;
/// An amount stands out only at this many times the median, however alike the others are.
const TIMES_THE_MEDIAN: f64 = 4.0;

pub(crate) struct Digest<'f> {
    /// The kinds with more than a few findings. The commonest come first, and notes last.
    pub(crate) kinds: Vec<Kind<'f>>,
    /// The findings of rare kinds, and those that are far larger than the others of their kind. Worst first.
    pub(crate) exceptions: Vec<&'f Finding>,
    changes: usize,
}

/// The findings that differ only in their objects and their amounts, largest first.
pub(crate) struct Kind<'f>(Vec<&'f Finding>);

impl<'f> Digest<'f> {
    /// `None` if the findings are few enough to read.
    pub(crate) fn of(findings: &'f [Finding]) -> Option<Self> {
        let own: Vec<_> = findings.iter().filter(|finding| finding.explained_by.is_none()).collect();
        if own.iter().map(|finding| finding.index).collect::<HashSet<_>>().len() <= MOST_OBJECTS {
            return None;
        }
        let mut alike = IndexMap::<_, Vec<_>>::new();
        for &finding in &own {
            let Finding { metric, kind, field, layer, .. } = finding;
            alike.entry((metric, kind, field, layer, finding.stands())).or_default().push(finding);
        }
        let changes = own.iter().filter(|finding| finding.stands()).count();
        let (mut kinds, mut exceptions) = (Vec::new(), Vec::new());
        for mut findings in alike.into_values() {
            findings.sort_by(|a, b| size(b).total_cmp(&size(a)));
            let kind = Kind(findings);
            exceptions.extend(kind.exceptions(changes));
            kinds.extend((kind.0.len() > FEW).then_some(kind));
        }
        kinds.sort_by_key(|kind| (kind.is_note(), std::cmp::Reverse(kind.0.len())));
        exceptions.sort_by(|a: &&Finding, b| a.worst_first(b));
        Some(Self { kinds, exceptions, changes })
    }

    /// "2,122 changes, of which 3 stand out".
    pub(crate) fn headline(&self) -> String {
        let exceptions = match self.exceptions.iter().filter(|finding| finding.stands()).count() {
            0 => "none stands".to_owned(),
            1 => "1 stands".to_owned(),
            count => format!("{} stand", Figure(count as f64)),
        };
        format!("{}, of which {exceptions} out", counted(self.changes, "change"))
    }

    /// A line for each kind.
    pub(crate) fn lines(&self) -> impl ExactSizeIterator<Item = String> {
        self.kinds.iter().map(Kind::line)
    }
}

impl<'f> Kind<'f> {
    /// Its largest finding, or its first if they have no size.
    pub(crate) fn example(&self) -> &'f Finding {
        self.0[0]
    }

    /// "1,850 reshaped: 1.2–9.9 m (412), 10–86 m (1,438)".
    pub(crate) fn line(&self) -> String {
        let Finding { metric, kind, field, layer, unit, .. } = self.example();
        let places: Vec<_> =
            [layer, field].into_iter().flatten().filter(|&it| it != metric).map(String::as_str).collect();
        let place = if places.is_empty() { String::new() } else { format!(" in {}", places.join("/")) };
        let note = if self.is_note() { "note: " } else { "" };
        let line = format!("{note}{} {}{place}", Figure(self.0.len() as f64), kind.as_ref().unwrap_or(metric));

        let mut by_decade = BTreeMap::<_, Vec<_>>::new();
        for size in self.0.iter().map(|finding| size(finding)).filter(|&size| size > 0.0) {
            by_decade.entry(size.log10().floor() as i32).or_default().push(size);
        }
        let class = |sizes: Vec<f64>| {
            let [least, most] = [sizes[sizes.len() - 1], sizes[0]].map(|size| Figure(size).to_string());
            let range = if least == most { most } else { format!("{least}–{most}") };
            format!("{range} {unit} ({})", Figure(sizes.len() as f64))
        };
        let classes: Vec<_> = by_decade.into_values().map(class).collect();
        if classes.is_empty() { line } else { format!("{line}: {}", classes.join(", ")) }
    }

    fn is_note(&self) -> bool {
        self.example().severity == Severity::Note
    }

    /// All of a rare kind, and else those past Tukey's upper fence. Sizes on a map span decades, so the fence is of
    /// their logarithms.
    fn exceptions(&self, changes: usize) -> &[&'f Finding] {
        let count = self.0.len();
        if count <= FEW || (!self.is_note() && count * RARE_ONE_IN <= changes) {
            return &self.0;
        }
        let [upper, median, lower] = [1, 2, 3].map(|quarter| size(self.0[count * quarter / 4]));
        let fence = (upper * (upper / lower).powf(1.5)).max(TIMES_THE_MEDIAN * median);
        &self.0[..self.0.partition_point(|finding| finding.stands() && size(finding) > fence)]
    }
}

/// 0 for a count or a share, which has no unit.
fn size(finding: &Finding) -> f64 {
    if finding.unit.is_empty() { 0.0 } else { finding.value.abs() }
}
