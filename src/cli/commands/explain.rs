use std::io::{self, Write};

use clap::Args;
use imvar::Explanation;
use imvar_engine::{Case, Catalog, Finding, Verdict};
use imvar_report::text::{self, plain};
use imvar_suite::Reordered;
use imvar_trace::{Difference, Event, Order, Trace, Tracing};
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{self, Exit, Format};
use crate::{runs, suites};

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

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Explanation")]
pub(super) struct Output<'a> {
    case: &'a Case,
    /// Null if the traces are the same, or could not be compared.
    first_difference: Option<&'a Difference>,
    /// The other differences at which a change begins.
    further_differences: &'a [Difference],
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
        let suite = suites::current()?.judged_as_last_run()?;
        let (stored, profile) = (suites::one_case(&suite, &self.case)?, suite.profile(catalog)?);
        let explanation =
            imvar::explain(&suite, &profile, &stored, self.priority, self.order, runs::stop_on_request()?)?;
        if let Some(error) = &explanation.case.error {
            output::error(format_args!("{}: {error}", stored.name()));
        }
        let listed = explanation.trace.as_ref().filter(|_| self.trace);
        self.format.print(&document(&explanation, listed), |out| as_text(out, &explanation, listed))?;
        if let Err(why) = &explanation.difference {
            output::note(format!("no cause can be given: {why}"));
        }
        let depends_on_order = explanation.reordered.is_some_and(|(_, reordered)| !reordered.findings.is_empty());
        Ok(Exit::from(explanation.case.verdict).max(if depends_on_order { Exit::NeedsPerson } else { Exit::Passed }))
    }
}

fn as_text(out: &mut dyn Write, explanation: &Explanation, listed: Option<&Trace>) -> io::Result<()> {
    for event in listed.iter().flat_map(|trace| &trace.events) {
        writeln!(out, "{}  {}", event.priority, plain(&event.to_string()))?;
    }
    text::case(out, &explanation.case)?;
    match &explanation.difference {
        Ok(Some(difference)) => writeln!(out, "{}", plain(&difference.to_string()))?,
        Ok(None) => {
            let is_pass = explanation.case.verdict == Verdict::Pass;
            let so = if is_pass { "" } else { ", so the cause is where no instrument is" };
            writeln!(out, "Its trace is the same as its baseline's{so}.")?;
        }
        Err(_) => {}
    }
    explanation.further.iter().try_for_each(|difference| writeln!(out, "{}", plain(&difference.to_string())))?;
    match &explanation.reordered {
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

fn document<'a>(explanation: &'a Explanation, listed: Option<&'a Trace>) -> Output<'a> {
    let order = explanation.reordered.as_ref().map(|(order, Reordered { findings, was_reordered, .. })| InOrder {
        order: order.to_string(),
        was_reordered: *was_reordered,
        findings,
    });
    Output {
        case: &explanation.case,
        first_difference: explanation.difference.as_ref().ok().and_then(Option::as_ref),
        further_differences: &explanation.further,
        problem: explanation.difference.as_ref().err().map(String::as_str),
        order,
        trace: listed.map(|trace| trace.events.as_slice()),
    }
}
