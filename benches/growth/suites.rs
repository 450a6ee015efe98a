//! A suite that a shop's hook adds each order to.

use std::fs;
use std::ops::Range;

use tempfile::TempDir;

use crate::{imvar, quickest, seconds};

pub(crate) fn add_one_order(cases: usize) -> anyhow::Result<f64> {
    let suite = TempDir::new()?;
    fs::write(
        suite.path().join("imvar.toml"),
        "profile = 'garment'\n[generator]\ncommand = ['draft', '{model}', '{output}']\nextension = 'svg'\n",
    )?;
    fs::write(suite.path().join("shirt.json"), "{}")?;
    let add = |orders: Range<usize>| {
        let rows: Vec<_> = orders.map(|order| format!("order-{order},{order}\n")).collect();
        fs::write(suite.path().join("orders.csv"), format!("name,chest\n{}", rows.concat()))?;
        seconds(imvar().args(["add", "shirt.json", "--inputs", "orders.csv"]).current_dir(&suite), 0)
    };
    add(0..cases)?;
    quickest(|round| add(cases + round..cases + round + 1))
}
