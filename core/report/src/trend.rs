//! The size of each object over several dates, as a table and a plot.

use std::fmt::Write as _;
use std::io::{self, Write};

use imvar_api::Figure;
use imvar_api::scan::BURDEN;
use imvar_engine::{Finding, Measured};
use indexmap::IndexMap;
use quick_xml::escape::escape;
use schemars::JsonSchema;
use serde::Serialize;

use crate::text::plain;

/// Measurements in the order of their dates.
#[derive(Debug, Serialize, JsonSchema)]
pub struct Trend<'a> {
    dates: Vec<&'a str>,
    #[serde(skip)]
    days: Vec<f64>,
    series: Vec<Series<'a>>,
    /// For each date, what else there is to say of it, such as how the patient lay.
    findings: Vec<&'a [Finding]>,
}

#[derive(Debug, Serialize, JsonSchema)]
struct Series<'a> {
    object: &'a str,
    metric: &'a str,
    /// `None` on a date on which the object is not there.
    values: Vec<Option<f64>>,
    /// In percent of its first value that is not 0.
    change_from_first_pct: Vec<Option<f64>>,
    /// In percent of its least value on an earlier date, unless that is 0.
    change_from_least_pct: Vec<Option<f64>>,
}

impl<'a> Trend<'a> {
    /// From each date's name, its place in time in any unit, and what was measured then.
    pub fn new(dated: &'a [(String, f64, Measured)], metrics: &'a [String]) -> Self {
        let mut values = IndexMap::new();
        for metric in metrics {
            for (date, (.., measured)) in dated.iter().enumerate() {
                for object in &measured.objects {
                    let Some(value) = object.metrics.get(metric) else { continue };
                    values.entry((metric, &object.name)).or_insert_with(|| vec![None; dated.len()])[date] = Some(value);
                }
            }
        }
        let mut series: Vec<_> =
            values.into_iter().map(|((metric, object), values)| Series::new(object, metric, values)).collect();
        series.chunk_by_mut(|a, b| a.metric == b.metric).for_each(|rows| rows.sort_by_key(|row| row.object == BURDEN));
        let (names, days) = dated.iter().map(|(date, day, _)| (date.as_str(), *day)).unzip();
        Self {
            dates: names,
            days,
            series,
            findings: dated.iter().map(|(.., measured)| &measured.findings[..]).collect(),
        }
    }

    /// Whether no object has any of the metrics.
    pub fn is_empty(&self) -> bool {
        self.series.is_empty()
    }

    /// Writes a table for each metric, with each value's change since the object's first, and then the findings.
    pub fn table(&self, out: &mut dyn Write) -> io::Result<()> {
        for of_metric in self.series.chunk_by(|a, b| a.metric == b.metric) {
            let heading = [of_metric[0].metric].into_iter().chain(self.dates.iter().copied()).map(plain).collect();
            let rows: Vec<Vec<_>> = [heading].into_iter().chain(of_metric.iter().flat_map(Series::rows)).collect();
            let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or_default();
            let widths: Vec<_> = (0..=self.dates.len()).map(width).collect();
            for row in &rows {
                write!(out, "{:1$}", row[0], widths[0])?;
                row.iter().zip(&widths).skip(1).try_for_each(|(cell, &width)| write!(out, "  {cell:>width$}"))?;
                writeln!(out)?;
            }
        }
        for (date, findings) in self.dates.iter().zip(&self.findings) {
            for Finding { object, message, .. } in findings.iter().filter(|finding| finding.explained_by.is_none()) {
                let object = object.as_ref().map(|object| format!("{object}: ")).unwrap_or_default();
                writeln!(out, "{}", plain(&format!("{date}  {object}{message}")))?;
            }
        }
        Ok(())
    }

    /// An SVG with a small chart for each object and metric. Each has its own scale, from 0.
    pub fn plot(&self) -> String {
        const ACROSS: usize = 3;
        const CHART: [usize; 2] = [340, 220];
        let (width, height) = (CHART[0] * self.series.len().min(ACROSS), CHART[1] * self.series.len().div_ceil(ACROSS));
        let mut svg = format!(
            "<svg xmlns='http://www.w3.org/2000/svg' width='{width}' height='{height}' font-family='sans-serif' \
             font-size='11' text-anchor='middle'>\n<rect width='100%' height='100%' fill='white'/>\n"
        );
        for (place, series) in self.series.iter().enumerate() {
            let (x, y) = (CHART[0] * (place % ACROSS), CHART[1] * (place / ACROSS));
            _ = writeln!(svg, "<g transform='translate({x} {y})'>{}</g>", self.chart(series));
        }
        svg + "</svg>\n"
    }

    fn chart(&self, series: &Series) -> String {
        let text = |text: &str| escape(plain(text)).into_owned();
        let (first, last) = (self.days[0], self.days[self.days.len() - 1]);
        let most = series.values.iter().flatten().fold(f64::MIN_POSITIVE, |most, value| most.max(value.abs()));
        let mut chart = format!(
            "<text x='170' y='22' font-size='14' font-weight='bold'>{}: {}</text><path d='M30 185H310' stroke='grey'/>",
            text(series.object),
            text(series.metric)
        );
        let (mut line, mut labelled) = (String::new(), f64::MIN);
        for ((date, day), value) in self.dates.iter().zip(&self.days).zip(&series.values) {
            let x = 45.0 + 250.0 * (day - first) / (last - first).max(f64::MIN_POSITIVE);
            let y = value.map(|value| 185.0 - 130.0 * value.abs() / most);
            // Dates that are close together would write over each other.
            if x - labelled > 65.0 {
                labelled = x;
                _ = write!(chart, "<text x='{x:.1}' y='200'>{}</text>", text(date));
                _ = value
                    .zip(y)
                    .map(|(value, y)| write!(chart, "<text x='{x:.1}' y='{:.1}'>{}</text>", y - 9.0, Figure(value)));
            }
            if let Some(y) = y {
                _ = write!(line, "{x:.1},{y:.1} ");
                _ = write!(chart, "<circle cx='{x:.1}' cy='{y:.1}' r='3.5' fill='#1764c0'/>");
            }
        }
        chart + &format!("<polyline points='{line}' fill='none' stroke='#1764c0' stroke-width='2'/>")
    }
}

impl<'a> Series<'a> {
    fn new(object: &'a str, metric: &'a str, values: Vec<Option<f64>>) -> Self {
        let changes = |base: fn(&[Option<f64>]) -> Option<f64>| {
            let change =
                |date: usize| Some((values[date]? / base(&values[..date]).filter(|&it| it != 0.0)? - 1.0) * 100.0);
            (0..values.len()).map(change).collect()
        };
        let change_from_first_pct = changes(|earlier| earlier.iter().flatten().copied().find(|&value| value != 0.0));
        let change_from_least_pct = changes(|earlier| earlier.iter().flatten().copied().reduce(f64::min));
        Self { object, metric, values, change_from_first_pct, change_from_least_pct }
    }

    /// The burden of all lesions has a second one, with its change from the least.
    fn rows(&self) -> impl Iterator<Item = Vec<String>> {
        let percent = |change: f64| format!("{:+}%", Figure(change.round()));
        let cell = |(value, change): (&Option<f64>, &Option<f64>)| match (*value, *change) {
            (None, _) => "–".to_owned(),
            (Some(value), Some(change)) => format!("{} ({})", Figure(value), percent(change)),
            (Some(value), None) => Figure(value).to_string(),
        };
        let own = [plain(self.object)].into_iter().chain(self.values.iter().zip(&self.change_from_first_pct).map(cell));
        let from_least = self.change_from_least_pct.iter().map(|change| change.map_or_else(|| "–".to_owned(), percent));
        let from_least = ["  from the least".to_owned()].into_iter().chain(from_least);
        [own.collect()].into_iter().chain((self.object == BURDEN).then(|| from_least.collect()))
    }
}
