//! What each way of running fewer cases makes of one mutation.
//!
//! A full run of every mutation would take hours, so a case is run only where its verdict could change a figure: a
//! search for any flagged case ends at the first, and a model that does not import the mutated file is not run.

use std::collections::{BTreeSet, HashSet};
use std::fs;
use std::sync::atomic::AtomicBool;

use anyhow::Context;
use fastrand::Rng;
use imvar_engine::{Profile, Verdict};
use imvar_suite::{Examiner, StoredCase};
use imvar_trace::{Difference, Tracing};
use rayon::prelude::*;

use crate::mutation::Mutation;
use crate::shop::Shop;

/// Of a mutation that a full run catches.
pub(crate) struct Caught {
    /// How many cases `--affected` runs.
    pub(crate) affected: usize,
    /// The cases that a full run flags, and `--affected` leaves out.
    pub(crate) missed: Vec<String>,
    pub(crate) by_classes: bool,
    pub(crate) by_chance: bool,
    /// What `explain` says of one flagged case.
    pub(crate) explained: Option<Difference>,
    /// Whether that is in the mutated statement.
    pub(crate) is_named: bool,
}

/// `None` if a full run flags nothing.
pub(crate) fn try_out(
    shop: &Shop,
    profile: &Profile,
    sample: &BTreeSet<&str>,
    mutation: &Mutation,
    random: &mut Rng,
) -> anyhow::Result<Option<Caught>> {
    let (path, script) = (shop.suite.folder().join(&mutation.file), shop.script(&mutation.file));
    fs::write(&path, mutation.apply(script))?;
    let caught = measure(shop, profile, sample, mutation, random);
    fs::write(&path, script)?;
    caught
}

fn measure(
    shop: &Shop,
    profile: &Profile,
    sample: &BTreeSet<&str>,
    mutation: &Mutation,
    random: &mut Rng,
) -> anyhow::Result<Option<Caught>> {
    let never = AtomicBool::new(false);
    let examiner = Examiner::new(&shop.suite, profile, imvar::GENERATOR, &never)?;
    let models: HashSet<_> = shop.cases.iter().map(StoredCase::model).collect();
    let models: HashSet<_> = models.into_iter().filter(|model| shop.reaches(model, &mutation.file)).collect();
    let is_flagged = |case: &&StoredCase| {
        models.contains(case.model())
            && examiner.examine(case, 0).expect("the machine can run a case").case.verdict != Verdict::Pass
    };
    // In short stretches, so that no core looks far past the first.
    let first_flagged = |cases: &[&'_ StoredCase]| {
        let stretch = 4 * rayon::current_num_threads();
        let found = cases.chunks(stretch).find_map(|cases| cases.par_iter().copied().find_first(is_flagged));
        found.cloned()
    };

    let mut shuffled: Vec<_> = shop.cases.iter().collect();
    random.shuffle(&mut shuffled);
    let (of_classes, rest): (Vec<_>, Vec<_>) = shuffled.iter().partition(|case| sample.contains(case.name()));
    let (by_classes, by_chance) = (first_flagged(&of_classes), first_flagged(&shuffled[..sample.len()]));
    let Some(flagged) = by_chance.clone().or_else(|| by_classes.clone()).or_else(|| first_flagged(&rest)) else {
        return Ok(None);
    };

    let affected = shop.suite.affected(shop.cases.clone(), profile, imvar::GENERATOR);
    let affected: HashSet<_> = affected.iter().map(StoredCase::name).collect();
    let missed = shop.cases.par_iter().filter(|case| !affected.contains(case.name())).filter(is_flagged);

    let baseline = shop.suite.baseline_trace(&flagged)?.context("an accepted case has no trace")?;
    let explained = examiner.examine(&flagged, Tracing::VALUES)?.differences(baseline).into_iter().next();
    let mut places = mutation.statement(shop.script(&mutation.file)).map(|line| format!("{}:{line}", mutation.file));
    Ok(Some(Caught {
        affected: affected.len(),
        missed: missed.map(|case| case.name().to_owned()).collect(),
        by_classes: by_classes.is_some(),
        by_chance: by_chance.is_some(),
        is_named: explained.as_ref().is_some_and(|difference| places.any(|place| place == difference.at)),
        explained,
    }))
}
