//! Sets the genetic search against random and pairwise testing, on planted faults: `cargo bench --bench hunt`.

mod planted;
mod scripts;

use clap::Parser;
use imvar_hunt::{Found, Plan, Strategy};

#[derive(Parser)]
struct Options {
    /// How many hunts to make with each strategy in the paper's spaces
    #[arg(long, default_value_t = 200)]
    seeds: u64,
    /// How many to make in the example's scripts
    #[arg(long, default_value_t = 30)]
    script_seeds: u64,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    println!("| Space | Budget | Strategy | Failing cases | Distinct faults | Run of the first failure |");
    println!("|---|---|---|---|---|---|");
    for (size, budget) in [(5, 200), (10, 400)] {
        for has_margins in [true, false] {
            let name = format!("{size}^{size}, {}", if has_margins { "margins" } else { "no margins" });
            compare(&name, budget, options.seeds, |plan| planted::hunt(size, has_margins, &plan))?;
        }
    }
    let shop = scripts::Shop::open()?;
    compare("skirt", 150, options.script_seeds, |plan| shop.hunt(plan))
}

/// Prints each strategy's means. A hunt that finds nothing counts as finding its first failure at the budget.
fn compare(name: &str, budget: usize, seeds: u64, hunt: impl Fn(Plan) -> anyhow::Result<Found>) -> anyhow::Result<()> {
    for strategy in [Strategy::Genetic, Strategy::Random, Strategy::Pairwise].into_iter().filter(|_| seeds > 0) {
        // Shrinking tries failing cases on purpose, which would be to no strategy's credit.
        let plan = |seed| Plan { strategy, budget, seed, keep_going: true, shrink: false, ..Plan::default() };
        let hunts = (1..=seeds).map(|seed| hunt(plan(seed))).collect::<Result<Vec<_>, _>>()?;
        let mean = |of: &dyn Fn(&Found) -> usize| hunts.iter().map(of).sum::<usize>() as f64 / seeds as f64;
        let failing = mean(&|found| found.tests.iter().filter(|test| !test.failures.is_empty()).count());
        let faults = mean(&|found| found.faults.len());
        let first = mean(&|found| found.faults.first().map_or(budget, |fault| fault.first_run));
        println!("| {name} | {budget} | {strategy:?} | {failing:.1} | {faults:.2} | {first:.0} |");
    }
    Ok(())
}
