//! Makes seeded slips in the example shop's scripts, and measures what `--affected`, `--sample classes` and `explain`
//! make of them: `cargo bench --bench mutations -- [BODIES.csv]`.

mod costs;
mod mutation;
mod shop;
mod trial;

use std::path::PathBuf;

use clap::Parser;
use fastrand::Rng;
use mutation::{KINDS, Mutation};
use shop::Shop;
use trial::Caught;

#[derive(Parser)]
struct Options {
    /// Bodies with the columns of the example or of ANSUR II [default: the example's own]
    bodies: Option<PathBuf>,
    /// How many mutations to make
    #[arg(long, default_value_t = 240)]
    mutations: usize,
    /// Picks the mutations and the random samples
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Cargo passes this to every benchmark
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> anyhow::Result<()> {
    let options = Options::parse();
    let shop = Shop::open(options.bodies.as_deref())?;
    let catalog = imvar::catalog();
    let profile = shop.suite.profile(&catalog)?;
    let classes = shop.suite.classes(&shop.cases);
    let sample = classes.sample();
    println!("{} cases in {} classes", shop.cases.len(), classes.classes.len());
    println!("sample: {}", share(sample.len(), shop.cases.len()));
    costs::print(&shop)?;

    let mutations = mutation::seeded(&shop.scripts, options.mutations, options.seed);
    let mut random = Rng::with_seed(options.seed);
    let mut caught = Vec::new();
    for mutation in &mutations {
        if let Some(result) = trial::try_out(&shop, &profile, &sample, mutation, &mut random)? {
            tell_shortfalls(mutation, &result);
            caught.push((mutation.kind, result));
        }
    }

    println!("a full run catches {}", share(caught.len(), mutations.len()));
    for kind in KINDS.map(Some).into_iter().chain([None]) {
        let of_kind: Vec<_> = caught.iter().filter(|(own, _)| kind.is_none_or(|kind| kind == *own)).collect();
        let having = |it: fn(&Caught) -> bool| share(of_kind.iter().filter(|(_, own)| it(own)).count(), of_kind.len());
        let runs = of_kind.iter().map(|(_, result)| result.affected).sum();
        println!("{}", kind.map_or("All".to_owned(), |kind| format!("{kind:?}")));
        println!("  --affected flags all that a full run does: {}", having(|it| it.missed.is_empty()));
        println!("  --affected runs: {}", share(runs, of_kind.len() * shop.cases.len()));
        println!("  --sample classes catches: {}", having(|it| it.by_classes));
        println!("  a random sample of that size catches: {}", having(|it| it.by_chance));
        println!("  explain names the mutated statement: {}", having(|it| it.is_named));
    }
    Ok(())
}

fn tell_shortfalls(mutation: &Mutation, caught: &Caught) {
    if let Some(case) = caught.missed.first() {
        println!("{mutation}\n  --affected misses {case} and {} more", caught.missed.len() - 1);
    }
    if !caught.by_classes {
        println!("{mutation}\n  --sample classes misses it");
    }
    if !caught.is_named {
        let said = caught.explained.as_ref().map_or("nothing".to_owned(), ToString::to_string);
        println!("{mutation}\n  explain says {said}");
    }
}

fn share(part: usize, whole: usize) -> String {
    format!("{part} of {whole} ({:.1}%)", 100.0 * part as f64 / whole.max(1) as f64)
}
