//! The worst of many scans, each by its worst region.

use imvar_engine::{Case, ComparedObject, Verdict};
use serde::Serialize;

use crate::cohort::{DICE, Fate};

/// So many are listed. A run with no more flagged than this is read in full.
const MOST_CASES: usize = 5;

#[derive(Serialize)]
pub(crate) struct WorstCase<'r> {
    pub(crate) case: &'r str,
    pub(crate) region: &'r str,
    /// "is missed", or "has Dice 0.412".
    pub(crate) says: String,
}

/// First the cases that lack most regions on one side, then those with the lowest Dice. Empty unless they are scans.
pub(crate) fn cases(cases: &[Case]) -> Vec<WorstCase<'_>> {
    let flagged: Vec<_> = cases.iter().filter(|case| case.verdict == Verdict::Review).collect();
    let are_scans = flagged.iter().flat_map(|case| &case.objects).any(|region| region.metrics.get(DICE).is_some());
    if flagged.len() <= MOST_CASES || !are_scans {
        return Vec::new();
    }
    let mut ranked: Vec<_> = flagged.into_iter().filter_map(worst_region).collect();
    ranked.sort_by(|(a, _), (b, _)| b.lacking.cmp(&a.lacking).then(a.dice.total_cmp(&b.dice)));
    ranked.into_iter().take(MOST_CASES).map(|(_, worst)| worst).collect()
}

struct Rank {
    /// How many regions only one version has.
    lacking: usize,
    /// The lowest of the others.
    dice: f64,
}

fn worst_region(case: &Case) -> Option<(Rank, WorstCase<'_>)> {
    let (lacking, others): (Vec<&ComparedObject>, Vec<_>) =
        case.objects.iter().partition(|region| matches!(Fate::of(region), Fate::Removed | Fate::Added));
    let scored = others.into_iter().filter_map(|region| Some((region, region.metrics.get(DICE)?)));
    let lowest = scored.min_by(|a, b| a.1.total_cmp(&b.1));
    let (region, says) = match lacking.first() {
        Some(&region) if Fate::of(region) == Fate::Removed => (region, "is missed".to_owned()),
        Some(&region) => (region, "is extra".to_owned()),
        None => lowest.map(|(region, dice)| (region, format!("has Dice {dice:.3}")))?,
    };
    let rank = Rank { lacking: lacking.len(), dice: lowest.map_or(1.0, |(_, dice)| dice) };
    Some((rank, WorstCase { case: &case.name, region: &region.name, says }))
}
