use std::io::{self, Write};

use imvar_api::Figure;
use imvar_engine::{Case, Counts, Listing, Status, Verdict};

use super::{BOLD, DIM, Heading, counted, findings, passed_over, plain, summary};
use crate::digest::MOST_OBJECTS;
use crate::worst::{self, WorstCase};
use crate::{Group, Report};

/// Past this many flagged cases, the groups say all that there is to say.
const MOST_CASES: usize = 20;
const MOST_GROUPS: usize = 30;
const MOST_CHANGES: usize = 6;

/// Writes the cases that need attention, worst first, then their groups and a tally. [`Listing::All`] shows every case.
///
/// An error's cause is left to the caller, since it belongs on standard error.
pub fn report(out: &mut dyn Write, report: &Report, listing: Listing) -> io::Result<()> {
    worst_scans(out, &worst::cases(&report.cases))?;
    let shows_all = listing == Listing::All || report.cases.len() == 1;
    let flagged: usize = report.groups.iter().map(|group| group.cases.len()).sum();
    let is_grouped = report.groups.len() < flagged;
    let is_shown = |verdict| match verdict {
        Verdict::Error => true,
        Verdict::New | Verdict::Review => !is_grouped || flagged <= MOST_CASES,
        Verdict::Pass => false,
    };
    let mut shown: Vec<_> = report.cases.iter().filter(|case| shows_all || is_shown(case.verdict)).collect();
    shown.sort_by(|a, b| a.worst_first(b));
    let memberships = report.memberships();
    for shown in shown {
        case(out, shown)?;
        // A group of one is not listed, so its cause goes with its case.
        memberships.get(shown.name.as_str()).filter(|_| !is_grouped).map_or(Ok(()), |group| cause(out, group))?;
    }
    if is_grouped {
        groups(out, report)?;
    }
    if let Some((label, bands)) = &report.bands {
        writeln!(out, "Cases by change in total {label}:")?;
        for band in bands {
            writeln!(out, "  {:>7}  {}", Figure(band.cases as f64), plain(&band.range))?;
        }
    }
    passed_over(out, &report.passed_over, listing)?;
    writeln!(out, "{}", summary(report))
}

/// Writes one case: its verdict, its name and its findings.
pub fn case(out: &mut dyn Write, case: &Case) -> io::Result<()> {
    writeln!(out, "{}", Heading(case.verdict, &case.name))?;
    findings::write(out, &case.findings)?;
    let Counts { added, removed, modified, unchanged, .. } = case.counts;
    if added + removed + modified + unchanged > MOST_OBJECTS {
        let [added, removed, modified, unchanged] = [added, removed, modified, unchanged].map(|it| Figure(it as f64));
        writeln!(out, "  {added} added, {removed} removed, {modified} modified, {unchanged} unchanged")?;
    }
    let unchanged = case.objects.iter().filter(|object| object.status == Status::Unchanged);
    let unchanged: Vec<_> = unchanged.map(|object| plain(&object.name)).collect();
    if unchanged.is_empty() { Ok(()) } else { writeln!(out, "  {DIM}unchanged: {}{DIM:#}", unchanged.join(", ")) }
}

fn worst_scans(out: &mut dyn Write, cases: &[WorstCase]) -> io::Result<()> {
    let Some(width) = cases.iter().map(|worst| plain(worst.case).chars().count()).max() else { return Ok(()) };
    writeln!(out, "{BOLD}The worst cases:{BOLD:#}")?;
    cases.iter().try_for_each(|WorstCase { case, region, says }| {
        writeln!(out, "  {:width$}  {} {says}", plain(case), plain(region))
    })
}

fn cause(out: &mut dyn Write, group: &Group) -> io::Result<()> {
    group.cause.iter().try_for_each(|cause| writeln!(out, "  {BOLD}cause:{BOLD:#} {}", plain(&cause.summary)))
}

fn groups(out: &mut dyn Write, report: &Report) -> io::Result<()> {
    const NAMES_SHOWN: usize = 3;
    for group in report.groups.iter().take(MOST_GROUPS) {
        let (title, others) = report.told(group);
        writeln!(out, "{BOLD}group {}{BOLD:#}  {}", group.id, plain(&title))?;
        others.iter().take(MOST_CHANGES).try_for_each(|change| writeln!(out, "  {}", plain(change)))?;
        if others.len() > MOST_CHANGES {
            writeln!(out, "  … and {}", counted(others.len() - MOST_CHANGES, "more change"))?;
        }
        cause(out, group)?;
        let names: Vec<_> = group.cases.iter().take(NAMES_SHOWN).map(|name| plain(name)).collect();
        writeln!(
            out,
            "  {DIM}{}{}{DIM:#}",
            names.join(", "),
            if group.cases.len() > NAMES_SHOWN { ", …" } else { "" }
        )?;
    }
    if report.groups.len() > MOST_GROUPS {
        writeln!(out, "… and {}; --html shows them all", counted(report.groups.len() - MOST_GROUPS, "more group"))?;
    }
    Ok(())
}
