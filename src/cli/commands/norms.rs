use std::io::{self, Write};

use clap::Args;
use imvar::{BrokenNorm, ModelNorms};
use imvar_api::Figure;
use imvar_engine::Catalog;
use imvar_report::text::{counted, plain};
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{Exit, Format};
use crate::profiles::ProfileArgs;
use crate::suites;

/// A formula with more terms only approximates a curve or a branch, and tells a reader nothing.
const MOST_TERMS: usize = 3;

/// Show what `vet` has learned from the accepted cases, and the baselines that break it
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar norms\n  imvar norms shirt --all")]
pub(super) struct Norms {
    /// Models, by their paths or their stems [default: all]
    #[arg(value_name = "MODEL")]
    models: Vec<String>,

    /// List the bows, the allowances and the distances between corners too, and spell out long formulas
    #[arg(long)]
    all: bool,

    #[command(flatten)]
    profile: ProfileArgs,

    /// How to print the results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

/// What `norms` prints.
#[derive(Serialize, JsonSchema)]
pub(super) struct Output {
    models: Vec<ModelNorms>,
}

impl Norms {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let suite = self.profile.over(suites::current()?);
        let output = Output { models: imvar::norms(&suite, &suite.profile(catalog)?, &self.models)? };
        anyhow::ensure!(!output.models.is_empty(), "there are no cases yet. Next: imvar add");
        self.format.print(&output, |out| output.models.iter().try_for_each(|model| self.write(out, model)))?;
        let exit = |model: &ModelNorms| match (model.unreadable.len(), model.outliers.len()) {
            (0, 0) => Exit::Passed,
            (0, _) => Exit::NeedsPerson,
            _ => Exit::CouldNot,
        };
        Ok(output.models.iter().map(exit).max().unwrap_or(Exit::Passed))
    }

    fn write(&self, out: &mut dyn Write, model: &ModelNorms) -> io::Result<()> {
        writeln!(out, "{}, from {}", plain(&model.model), counted(model.cases, "accepted case"))?;
        if model.cases < model.fewest_cases {
            writeln!(
                out,
                "  That is too few to vet by. Accept {} more, of bodies that differ.",
                model.fewest_cases - model.cases
            )?;
            return write_cases(out, "cannot be read", &model.unreadable);
        }
        for numbers in model.numbers.chunk_by(|a, b| a.object == b.object) {
            writeln!(out, "  {}", plain(numbers[0].object.as_deref().unwrap_or("The whole image")))?;
            for number in numbers.iter().filter(|number| self.all || number.is_main) {
                let norm = if self.all || number.terms <= MOST_TERMS {
                    format!("{} = {}", number.name, number.formula)
                } else {
                    format!("{} follows {}", number.name, number.inputs.join(", "))
                };
                writeln!(out, "    {}  ± {} {}", plain(&norm), Figure(number.limit), plain(&number.unit))?;
            }
        }
        if !model.seam_rules.is_empty() {
            writeln!(out, "  These seams match in length. Paste those that are sewn together into your profile:")?;
            writeln!(out, "    [plugins.seam-rules]\n    rules = [")?;
            model
                .seam_rules
                .iter()
                .try_for_each(|rule| writeln!(out, "        {},", serde_json::json!(plain(rule))))?;
            writeln!(out, "    ]")?;
        }
        write_cases(out, "break a norm, and are left out of it", &model.outliers)?;
        write_cases(out, "cannot be read", &model.unreadable)
    }
}

fn write_cases(out: &mut dyn Write, heading: &str, cases: &[BrokenNorm]) -> io::Result<()> {
    if !cases.is_empty() {
        writeln!(out, "  Baselines that {heading}:")?;
    }
    cases.iter().try_for_each(|BrokenNorm { case, object, message, .. }| {
        let object = object.as_ref().map(|object| format!("{object}: ")).unwrap_or_default();
        writeln!(out, "    {}", plain(&format!("{case}  {object}{message}")))
    })
}
