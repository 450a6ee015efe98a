//! How each region of a cohort fares over its cases.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use imvar_engine::{Case, Verdict};
use serde::Serialize;

use crate::cohort::{DICE, Fate, HD95, Row, SURFACE_DICE};
use crate::{Cohort, Report};

const MOST_WORST: usize = 3;
/// Scores that round to the same of these many steps are one dot.
const DOTS: f64 = 200.0;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Spread<'r> {
    region: &'r str,
    /// Those in which either version has the region, and that have a Dice.
    cases: usize,
    /// In how many of them the candidate lacks it, and the baseline.
    missed: usize,
    extra: usize,
    mean: f64,
    quartiles: [f64; 3],
    /// Dice, and how many cases have it.
    dots: Vec<(f64, usize)>,
    /// The median and its unit. JSON writes an infinite one as null.
    hd95: Option<(f64, &'static str)>,
    surface_dice: Option<f64>,
    /// Case and Dice, of those below 1.
    worst: Vec<(&'r str, f64)>,
}

/// The lowest mean Dice comes first. One case is no cohort.
pub(super) fn spreads(cohort: &Cohort) -> Vec<Spread<'_>> {
    let mut by_region = BTreeMap::<_, Vec<_>>::new();
    if cohort.rows.iter().map(|row| &row.case).collect::<HashSet<_>>().len() > 1 {
        for (row, dice) in cohort.rows.iter().filter_map(|row| Some((row, row.number(DICE)?))) {
            by_region.entry(row.region.as_str()).or_default().push((row, dice));
        }
    }
    let mut spreads: Vec<_> = by_region.into_iter().map(|(region, rows)| Spread::new(region, rows)).collect();
    spreads.sort_by(|a, b| a.mean.total_cmp(&b.mean));
    spreads
}

/// A case may be among a region's worst, and still within the limits.
pub(super) fn worst_that_pass(report: &Report) -> impl Iterator<Item = &Case> {
    let worst = spreads(&report.cohort).into_iter().flat_map(|spread| spread.worst);
    let names: BTreeSet<_> = worst.map(|(name, _)| name).collect();
    names.into_iter().filter_map(|name| report.case(name)).filter(|case| case.verdict == Verdict::Pass)
}

impl<'r> Spread<'r> {
    fn new(region: &'r str, mut rows: Vec<(&'r Row, f64)>) -> Self {
        rows.sort_by(|a, b| a.1.total_cmp(&b.1));
        let sorted = |column| {
            let mut numbers: Vec<_> = rows.iter().filter_map(|(row, _)| row.number(column)).collect();
            numbers.sort_by(f64::total_cmp);
            Some(numbers).filter(|all| !all.is_empty())
        };
        let mean = |numbers: &[f64]| numbers.iter().sum::<f64>() / numbers.len() as f64;
        let count = |fate| rows.iter().filter(|(row, _)| row.fate == fate).count();
        let dice: Vec<_> = rows.iter().map(|&(_, dice)| dice).collect();
        let steps: Vec<_> = dice.iter().map(|it| (it * DOTS).round() as u32).collect();
        let worst = rows.iter().take(MOST_WORST).filter(|&&(_, dice)| dice < 1.0);
        Self {
            region,
            cases: rows.len(),
            missed: count(Fate::Removed),
            extra: count(Fate::Added),
            mean: mean(&dice),
            quartiles: [0.25, 0.5, 0.75].map(|share| quantile(&dice, share)),
            dots: steps.chunk_by(|a, b| a == b).map(|same| (f64::from(same[0]) / DOTS, same.len())).collect(),
            hd95: HD95.into_iter().zip(["mm", "px"]).find_map(|(it, unit)| Some((quantile(&sorted(it)?, 0.5), unit))),
            surface_dice: sorted(SURFACE_DICE).as_deref().map(mean),
            worst: worst.map(|&(row, dice)| (row.case.as_str(), dice)).collect(),
        }
    }
}

/// Interpolated, as numpy's is. It is not finite if a neighbour is not.
fn quantile(sorted: &[f64], share: f64) -> f64 {
    let rank = share * (sorted.len() - 1) as f64;
    let [below, above] = [rank, rank.ceil()].map(|rank| sorted[rank as usize]);
    below + (above - below) * rank.fract()
}
