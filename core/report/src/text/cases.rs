use std::io::{self, Write};

use imvar_api::Figure;
use imvar_engine::{Listing, Status, Verdict};

use super::{DIM, Heading, findings, plain, tally};
use crate::Report;

/// Writes the cases that need attention, worst first, then a tally. [`Listing::All`] shows those that pass too.
///
/// An error's cause is left to the caller, since it belongs on standard error.
pub fn report(out: &mut dyn Write, report: &Report, listing: Listing) -> io::Result<()> {
    let shows_all = listing == Listing::All || report.cases.len() == 1;
    let mut shown: Vec<_> = report.cases.iter().filter(|case| shows_all || case.verdict != Verdict::Pass).collect();
    shown.sort_by(|a, b| b.verdict.cmp(&a.verdict).then(b.excess().total_cmp(&a.excess())));
    for case in shown {
        writeln!(out, "{}", Heading(case.verdict, &case.name))?;
        findings::write(out, &case.findings)?;
        let unchanged = case.objects.iter().filter(|object| object.status == Status::Unchanged);
        let unchanged: Vec<_> = unchanged.map(|object| plain(&object.name)).collect();
        if !unchanged.is_empty() {
            writeln!(out, "  {DIM}unchanged: {}{DIM:#}", unchanged.join(", "))?;
        }
    }
    if let Some((label, bands)) = &report.bands {
        writeln!(out, "Cases by change in total {label}:")?;
        for band in bands {
            writeln!(out, "  {:>7}  {}", Figure(band.cases as f64), plain(&band.range))?;
        }
    }
    let verdicts: Vec<_> = report.cases.iter().map(|case| case.verdict).collect();
    writeln!(out, "{}", tally(&verdicts, "case"))
}
