use std::io::{self, Write};

use clap::Args;
use imvar_engine::{Case, Catalog, Finding, Verdict};
use imvar_report::json;
use imvar_report::text::{self, plain};
use imvar_suite::{Examined, Examiner, Reordered, StoredCase, Suite};
use imvar_trace::{Difference, Event, Order, Trace, Tracing};
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{self, Exit, Format};
use crate::{built_in, runs, suites};

/// Say why a case changed: the first branch or value that differs from its baseline's trace
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar explain shirt/anna\n  imvar explain shirt/anna --order reverse")]
pub(super) struct Explain {
    /// The case
    case: String,

    /// Fire the instruments up to this priority: 1 branches, 2 drawn objects, 3 values, and any of your own
    #[arg(long, value_name = "N", default_value_t = Tracing::VALUES, value_parser = clap::value_parser!(u32).range(1..))]
    priority: u32,

    /// Also draw the objects in another order, reverse or shuffle:SEED, and name those that come out otherwise
    #[arg(long, value_name = "ORDER")]
    order: Option<Order>,

    /// List every event of the trace
    #[arg(long)]
    trace: bool,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

struct Explanation<'a> {
    case: &'a Case,
    /// Or why the traces could not be compared.
    difference: Result<Option<Difference>, String>,
    reordered: Option<(Order, Reordered)>,
    listed: Option<&'a Trace>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Explanation")]
pub(super) struct Output<'a> {
    case: &'a Case,
    /// Null if the traces are the same, or could not be compared.
    first_difference: Option<&'a Difference>,
    /// Why they could not be compared.
    problem: Option<&'a str>,
    /// With `--order`.
    order: Option<InOrder<'a>>,
    /// With `--trace`.
    trace: Option<&'a [Event]>,
}

#[derive(Serialize, JsonSchema)]
struct InOrder<'a> {
    order: String,
    /// Whether the traces show the objects in another order. If not, nothing was put to the test.
    was_reordered: bool,
    /// How its objects differ from those that are drawn in the usual order.
    findings: &'a [Finding],
}

impl Explain {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        let (stored, profile) = (suites::one_case(&suite, &self.case)?, suite.profile(catalog)?);
        let examiner = Examiner::new(&suite, &profile, built_in::GENERATOR, runs::stop_on_request()?)?;
        let now = examiner.examine(&stored, self.priority)?;
        if let Some(error) = &now.case.error {
            output::error(format_args!("{}: {error}", stored.name()));
        }
        let order = self.order.filter(|&order| order != Order::Forward && now.case.error.is_none());
        let explanation = Explanation {
            case: &now.case,
            difference: self.difference(&suite, &stored, &now),
            reordered: order.map(|order| examiner.reorder(&stored, order).map(|it| (order, it))).transpose()?,
            listed: now.trace.as_ref().ok().filter(|_| self.trace),
        };
        output::print(|out| match self.format {
            Format::Text => explanation.as_text(out),
            Format::Json => explanation.as_json(out),
        })?;
        if let Err(why) = &explanation.difference {
            output::note(format!("no cause can be given: {why}"));
        }
        let depends_on_order = explanation.reordered.is_some_and(|(_, reordered)| !reordered.findings.is_empty());
        Ok(Exit::from(now.case.verdict).max(if depends_on_order { Exit::NeedsPerson } else { Exit::Passed }))
    }

    fn difference(&self, suite: &Suite, stored: &StoredCase, now: &Examined) -> Result<Option<Difference>, String> {
        if now.trace.as_ref()?.events.is_empty() {
            return Err(match now.case.verdict {
                Verdict::Error => "the generator failed before any instrument fired.".to_owned(),
                _ => format!(
                    "the generator wrote no trace to IMVAR_TRACE at priority {}. `imvar init --example python` has one that does.",
                    self.priority
                ),
            });
        }
        match suite.baseline_trace(stored).map_err(|error| error.to_string())? {
            Some(baseline) => Ok(now.difference(baseline)),
            None if stored.baseline().is_none() => Err("the case has no baseline yet.".to_owned()),
            None => Err("its baseline has no trace. The next run in which it passes will store one.".to_owned()),
        }
    }
}

impl Explanation<'_> {
    fn as_text(&self, out: &mut dyn Write) -> io::Result<()> {
        for event in self.listed.iter().flat_map(|trace| &trace.events) {
            writeln!(out, "{}  {}", event.priority, plain(&event.to_string()))?;
        }
        text::case(out, self.case)?;
        match &self.difference {
            Ok(Some(difference)) => writeln!(out, "{}", plain(&difference.to_string()))?,
            Ok(None) => {
                let is_pass = self.case.verdict == Verdict::Pass;
                let so = if is_pass { "" } else { ", so the cause is where no instrument is" };
                writeln!(out, "Its trace is the same as its baseline's{so}.")?;
            }
            Err(_) => {}
        }
        match &self.reordered {
            Some((order, Reordered { findings, .. })) if !findings.is_empty() => {
                writeln!(out, "These depend on the order of drawing. In the order {order}:")?;
                text::findings(out, findings)
            }
            Some((order, Reordered { was_reordered: true, .. })) => {
                writeln!(out, "In the order {order}, every object comes out the same.")
            }
            Some((order, _)) => {
                writeln!(out, "The trace shows no change of order for IMVAR_ORDER={order}, so the order is untested.")
            }
            None => Ok(()),
        }
    }

    fn as_json(&self, out: &mut dyn Write) -> io::Result<()> {
        let order = self.reordered.as_ref().map(|(order, Reordered { findings, was_reordered, .. })| InOrder {
            order: order.to_string(),
            was_reordered: *was_reordered,
            findings,
        });
        let output = Output {
            case: self.case,
            first_difference: self.difference.as_ref().ok().and_then(Option::as_ref),
            problem: self.difference.as_ref().err().map(String::as_str),
            order,
            trace: self.listed.map(|trace| trace.events.as_slice()),
        };
        json::document(out, &output)
    }
}
