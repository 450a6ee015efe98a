//! Results as text for a terminal. It holds colour codes, which `anstream` takes out where they are not wanted.

mod cases;
mod files;
mod findings;

use std::fmt::{self, Display};
use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
pub use cases::{case, report};
pub use files::{checks, measurements};
pub use findings::write as findings;
use imvar_api::Figure;
use imvar_engine::{Finding, Listing, Verdict};

pub use crate::words::{counted, plain};
use crate::{PassedOver, Report};

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

pub(crate) fn verdict_word(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Pass => "pass",
        Verdict::New => "new",
        Verdict::Review => "review",
        Verdict::Error => "error",
    }
}

/// A finding on a line of its own: "sleeve: hem allowance 30 → 10 mm".
pub fn sentence(finding: &Finding) -> String {
    finding.object.as_ref().map_or_else(|| finding.message.clone(), |object| format!("{object}: {}", finding.message))
}

/// "412 of 3,000 cases need review, in 2 groups."
pub(crate) fn summary(report: &Report) -> String {
    if report.cases.is_empty() && report.left_out > 0 {
        return "No case had to run.".to_owned();
    }
    let verdicts: Vec<_> = report.cases.iter().map(|case| case.verdict).collect();
    let (tally, groups) = (tally(&verdicts, "case"), report.groups.len());
    let are_all_for_review = verdicts.iter().all(|verdict| matches!(verdict, Verdict::Pass | Verdict::Review));
    if are_all_for_review && report.groups.iter().any(|group| group.cases.len() > 1) {
        format!("{}, in {}.", tally.trim_end_matches('.'), counted(groups, "group"))
    } else {
        tally
    }
}

/// The sentence that keeps a partial run from being taken for a whole one.
pub fn left_out(report: &Report) -> Option<String> {
    (report.left_out > 0).then(|| format!("This run left out {}.", counted(report.left_out, "other case")))
}

/// The sentence that keeps a pass from being taken to mean that the stored images meet the profile.
pub fn breaking_baselines(report: &Report) -> Option<String> {
    let (count, verb) = (report.breaking_baselines, if report.breaking_baselines == 1 { "breaks" } else { "break" });
    (count > 0).then(|| format!("{} {verb} the profile; `imvar check` shows how.", counted(count, "baseline")))
}

/// Writes the files that were not read: the first few, or with [`Listing::All`] every one.
pub fn passed_over(out: &mut dyn Write, files: &[PassedOver], listing: Listing) -> io::Result<()> {
    const MOST_FILES: usize = 10;
    if files.is_empty() {
        return Ok(());
    }
    writeln!(out, "Passed over {}:", counted(files.len(), "file"))?;
    let (shown, others) =
        files.split_at(if listing == Listing::All { files.len() } else { files.len().min(MOST_FILES) });
    shown.iter().try_for_each(|file| writeln!(out, "  {}  {DIM}{}{DIM:#}", plain(&file.path), file.why()))?;
    if others.is_empty() {
        return Ok(());
    }
    writeln!(out, "  … and {}; --format json lists them all", counted(others.len(), "more file"))
}

/// The line that opens a case or a file.
struct Heading<'a>(Verdict, &'a str);

impl Display for Heading<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let colour = match self.0 {
            Verdict::Pass => AnsiColor::Green,
            Verdict::New => AnsiColor::Cyan,
            Verdict::Review => AnsiColor::Yellow,
            Verdict::Error => AnsiColor::Red,
        };
        let word = verdict_word(self.0);
        let style = colour.on_default().bold();
        write!(f, "{style}{word:<6}{style:#}  {}", plain(self.1))
    }
}

/// The closing sentence: "2 of 40 cases need review; 1 is new."
fn tally(verdicts: &[Verdict], noun: &str) -> String {
    let kinds = [
        (Verdict::Review, "needs review", "need review"),
        (Verdict::New, "is new", "are new"),
        (Verdict::Error, "could not be judged", "could not be judged"),
    ];
    let mut clauses = Vec::new();
    for (verdict, one, many) in kinds {
        let count = verdicts.iter().filter(|&&it| it == verdict).count();
        if count > 0 {
            let of_all =
                if clauses.is_empty() { format!(" of {}", counted(verdicts.len(), noun)) } else { String::new() };
            clauses.push(format!("{}{of_all} {}", Figure(count as f64), if count == 1 { one } else { many }));
        }
    }
    match (clauses.is_empty(), verdicts.len()) {
        (true, 0) => format!("There are no {noun}s."),
        (true, 1) => format!("The {noun} passes."),
        (true, all) => format!("All {} pass.", counted(all, noun)),
        (false, _) => format!("{}.", clauses.join("; ")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tally_names_each_kind_of_trouble() {
        use Verdict::{Error, New, Pass, Review};
        assert_eq!(tally(&[Pass, Pass], "case"), "All 2 cases pass.");
        assert_eq!(tally(&[Pass, New], "case"), "1 of 2 cases is new.");
        assert_eq!(tally(&[Review, Review, Error], "file"), "2 of 3 files need review; 1 could not be judged.");
    }
}
