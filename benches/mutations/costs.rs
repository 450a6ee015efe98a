//! What tracing costs, in time and in the store.

use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::Context;
use imvar_trace::Tracing;
use walkdir::WalkDir;

use crate::shop::Shop;

const CASES_TIMED: usize = 200;
/// Each draft counts with its fastest time, which the machine's other work has touched least.
const ROUNDS: usize = 5;

pub(crate) fn print(shop: &Shop) -> anyhow::Result<()> {
    let draw = imvar::GENERATOR.context("the drafter is not built in")?.draw;
    let timed: Vec<_> = shop.cases.iter().step_by(shop.cases.len().div_ceil(CASES_TIMED)).collect();
    for priority in 0..=Tracing::VALUES {
        let (mut total, mut events) = (Duration::ZERO, 0);
        for case in &timed {
            let round = |_| {
                let started = Instant::now();
                let (_, trace) =
                    draw(shop.suite.folder(), Path::new(case.model()), case.inputs(), Tracing::at(priority));
                (started.elapsed(), trace.events.len())
            };
            let (took, count) = (0..ROUNDS).map(round).min().unwrap_or_default();
            (total, events) = (total + took, events + count);
        }
        let milliseconds = total.as_secs_f64() * 1000.0 / timed.len() as f64;
        println!("priority {priority}: {milliseconds:.2} ms and {} events a draft", events / timed.len());
    }

    let bytes = |folder: &str| -> u64 {
        let files = WalkDir::new(shop.suite.folder().join(folder)).into_iter().flatten();
        files.filter_map(|file| file.metadata().ok()).filter(std::fs::Metadata::is_file).map(|file| file.len()).sum()
    };
    let (store, traces) = (bytes("baselines"), bytes("baselines/traces"));
    let per_thousand = |bytes: u64| bytes as f64 / 1000.0 / shop.cases.len() as f64;
    println!("1,000 cases: {:.1} MB of traces, {:.1} MB of images", per_thousand(traces), per_thousand(store - traces));
    Ok(())
}
