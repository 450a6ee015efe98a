use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};

use anyhow::ensure;
use clap::Args;
use imvar_report::text::{counted, plain};
use imvar_suite::{Class, Spread, StoredCase};
use imvar_trace::Branch;
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{self, Exit, Format};
use crate::suites::{self, FilterArgs};

/// As many as fit on a line.
const INPUTS_SHOWN: usize = 3;

/// List the cases of each model that take the same branches, and the branches that no case takes
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar classes --model skirt --branches")]
pub(super) struct Classes {
    #[command(flatten)]
    filter: FilterArgs,

    /// List the branches of each class, but for those that all of its model's classes take
    #[arg(long)]
    branches: bool,

    /// How to print the results; JSON has every case, input and branch
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Classes")]
pub(super) struct Output<'a> {
    /// By model, and then the largest first.
    classes: Vec<Listed<'a>>,
    /// The known branches that no case takes.
    untaken: &'a [Branch],
    /// The cases that have no trace, and so no class.
    untraced: Vec<&'a str>,
    /// The scripts that have changed since the traces were stored.
    edited: &'a BTreeSet<String>,
}

/// The cases of one model that take the same branches.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Class")]
struct Listed<'a> {
    model: &'a str,
    size: usize,
    cases: Vec<&'a str>,
    inputs: BTreeMap<&'a str, Spread>,
    branches: Vec<&'a Branch>,
}

impl<'a> Listed<'a> {
    fn new(class: &'a Class) -> Self {
        let (cases, branches) = (names(&class.cases), class.branches.iter().collect());
        Self { model: class.model, size: cases.len(), cases, inputs: class.inputs(), branches }
    }
}

impl Classes {
    pub(super) fn run(&self) -> anyhow::Result<Exit> {
        let suite = suites::current()?;
        let all = suite.cases()?;
        all.unreadable.iter().filter_map(|case| case.error.as_ref()).for_each(output::error);
        let cases = self.filter.filter().select(all.stored)?;
        let found = suite.classes(&cases);
        found.problems.iter().for_each(output::note);
        ensure!(
            !found.classes.is_empty(),
            "no case has a trace. A run stores them, if the generator writes to IMVAR_TRACE, as the one from \
             `imvar init --example python` does."
        );
        let untaken = suite.untaken(&found, imvar::GENERATOR);
        let classes = found.classes.iter().map(Listed::new).collect();
        let document = Output { classes, untaken: &untaken, untraced: names(&found.untraced), edited: &found.edited };
        self.format.print(&document, |out| self.as_text(out, &found.classes, &untaken))?;
        if !found.untraced.is_empty() {
            output::note(format!("left out {} with no trace. Next: imvar run", counted(found.untraced.len(), "case")));
        }
        if !found.edited.is_empty() {
            let files = found.edited.iter().map(String::as_str).collect::<Vec<_>>().join(", ");
            output::note(format!(
                "the traces are older than {files}, so the classes may be out of date. Next: imvar run --priority 3"
            ));
        }
        Ok(if all.unreadable.is_empty() { Exit::Passed } else { Exit::CouldNot })
    }

    fn as_text(&self, out: &mut dyn Write, classes: &[Class], untaken: &[Branch]) -> io::Result<()> {
        for of_model in classes.chunk_by(|a, b| a.model == b.model) {
            let cases = counted(of_model.iter().map(|class| class.cases.len()).sum(), "case");
            let noun = if of_model.len() == 1 { "class" } else { "classes" };
            writeln!(out, "{}: {cases} in {} {noun}", plain(of_model[0].model), of_model.len())?;
            let spreads: Vec<_> = of_model.iter().map(Class::inputs).collect();
            let shown = telling_inputs(of_model, &spreads);
            let is_common = |branch: &Branch| of_model.iter().all(|class| class.branches.contains(branch));
            for (class, spreads) in of_model.iter().zip(&spreads) {
                let inputs: Vec<_> = shown.iter().filter_map(|name| Some(in_words(name, spreads.get(name)?))).collect();
                let line =
                    format!("{:>7}  {}  such as {}", class.cases.len(), inputs.join(", "), class.cases[0].name());
                writeln!(out, "{}", plain(&line))?;
                for branch in class.branches.iter().filter(|branch| self.branches && !is_common(branch)) {
                    writeln!(out, "           {}", plain(&branch.to_string()))?;
                }
            }
        }
        if untaken.is_empty() {
            return writeln!(out, "Every known branch is taken by some case.");
        }
        writeln!(out, "No case takes these branches:")?;
        untaken.iter().try_for_each(|branch| writeln!(out, "  {}", plain(&branch.to_string())))
    }
}

/// The inputs that best tell a model's classes apart: those of which a class spans the least.
fn telling_inputs<'c>(classes: &[Class], spreads: &[BTreeMap<&'c str, Spread>]) -> Vec<&'c str> {
    let share = |name: &str| {
        let (mut least, mut most, mut values, mut spanned) = (f64::INFINITY, f64::NEG_INFINITY, BTreeSet::new(), 0.0);
        for (class, spread) in classes.iter().zip(spreads).filter_map(|(class, all)| Some((class, all.get(name)?))) {
            let width = match spread {
                Spread::Range(from, to) => {
                    (least, most) = (least.min(*from), most.max(*to));
                    to - from
                }
                Spread::Values(own) => {
                    values.extend(own);
                    own.len() as f64
                }
            };
            spanned += width * class.cases.len() as f64;
        }
        // An input that never varies tells nothing.
        let whole = (most - least).max(if values.len() > 1 { values.len() as f64 } else { 0.0 });
        if whole > 0.0 { spanned / whole } else { f64::INFINITY }
    };
    let names: BTreeSet<_> = spreads.iter().flat_map(BTreeMap::keys).copied().collect();
    let mut shares: Vec<_> = names.into_iter().map(|name| (share(name), name)).collect();
    shares.sort_by(|a, b| a.0.total_cmp(&b.0));
    shares.into_iter().take(INPUTS_SHOWN).map(|(_, name)| name).collect()
}

fn in_words(name: &str, spread: &Spread) -> String {
    match spread {
        Spread::Range(least, most) if least < most => format!("{name} {least} to {most}"),
        Spread::Range(only, _) => format!("{name} {only}"),
        Spread::Values(values) if values.len() > INPUTS_SHOWN => format!("{name} ({})", counted(values.len(), "value")),
        Spread::Values(values) => format!("{name} {}", values.iter().cloned().collect::<Vec<_>>().join(" or ")),
    }
}

fn names<'c>(cases: &[&'c StoredCase]) -> Vec<&'c str> {
    cases.iter().map(|case| case.name()).collect()
}
