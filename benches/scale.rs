//! Takes a suite of the paper's size, and one of a tenth of it, through a shop's day: `cargo bench --bench scale`.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, ensure};
use tempfile::TempDir;
use wait4::Wait4;
use walkdir::WalkDir;

const BODIES: usize = 150;
const KINDS: [&str; 4] = ["bodice", "shirt", "skirt", "trousers"];
const TAB: &str = r#"
let tab = piece("Tab");
tab.seam("edge", line([point(0, 0), point(WIDTH, 0), point(WIDTH, 30), point(0, 30), point(0, 0)]));
tab.grain(point(10, 10), point(30, 10));
tab.cut(1, "fabric");
draw(tab);
"#;

fn main() -> anyhow::Result<()> {
    println!("| Cases | Step | Wall s | CPU s | Peak MiB |\n|---|---|---|---|---|");
    for models in [15, 150] {
        let folder = TempDir::new()?;
        let shop = folder.path();
        let step = |name: &str, words: &str, code: i32| {
            let started = Instant::now();
            let mut command = Command::new(env!("CARGO_BIN_EXE_imvar"));
            let used = command
                .args(words.split(' '))
                .current_dir(shop)
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()?
                .wait4()?;
            ensure!(used.status.code() == Some(code), "imvar {words}: {}", used.status);
            let (wall, cpu) = (started.elapsed().as_secs_f64(), (used.rusage.utime + used.rusage.stime).as_secs_f64());
            if !name.is_empty() {
                println!("| {} | {name} | {wall:.1} | {cpu:.1} | {} |", models * BODIES, used.rusage.maxrss >> 20);
            }
            Ok(())
        };
        step("", "init --example shop", 0)?;
        fs::remove_dir_all(shop.join("cases"))?;
        step("add", &format!("add {} --inputs bodies.csv", variants(shop, models)?.join(" ")), 0)?;
        step("first run", "run", 1)?;
        step("accept", "accept --all", 0)?;
        edit(&shop.join("blocks/collar.rhai"), "\"collar_point\", 68", "\"collar_point\", 75")?;
        step("run after an edit", "run", 1)?;
        step("groups", "run --resume", 1)?;
        step("report", "run --resume --html report", 1)?;
        pairs(shop, models)?;
        step("compare", "compare accepted generated --format json", 1)?;
        println!(
            "| {} | store: {:.0} MB | | | |",
            models * BODIES,
            megabytes(&shop.join("cases")) + megabytes(&shop.join("baselines"))
        );
    }
    Ok(())
}

/// Copies of the example's models, each with a piece of its own size, so that no two cases share a baseline.
fn variants(shop: &Path, count: usize) -> anyhow::Result<Vec<String>> {
    let variant = |number: usize| {
        let kind = KINDS[number % KINDS.len()];
        let (name, script) =
            (format!("models/{kind}-{number}.rhai"), fs::read_to_string(shop.join(format!("models/{kind}.rhai")))?);
        fs::write(shop.join(&name), script + &TAB.replace("WIDTH", &(40 + number).to_string()))?;
        Ok(name)
    };
    (0..count).map(variant).collect()
}

fn edit(file: &Path, old: &str, new: &str) -> anyhow::Result<()> {
    let script = fs::read_to_string(file)?;
    ensure!(script.contains(old), "{} does not hold {old}", file.display());
    Ok(fs::write(file, script.replace(old, new))?)
}

/// Two folders of the example patterns, of which two in fifteen differ.
fn pairs(shop: &Path, models: usize) -> anyhow::Result<()> {
    for (side, model) in
        ["accepted", "generated"].into_iter().flat_map(|side| (0..models).map(move |model| (side, model)))
    {
        let name = if model % 15 < 2 { "anna.svg" } else { "clara.svg" };
        let pattern = fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/patterns").join(side).join(name))
            .context(name)?;
        let folder = shop.join(format!("{side}/{model}"));
        fs::create_dir_all(&folder)?;
        (0..BODIES).try_for_each(|body| fs::write(folder.join(format!("{body}.svg")), &pattern))?;
    }
    Ok(())
}

fn megabytes(folder: &Path) -> f64 {
    let files = WalkDir::new(folder).into_iter().flatten().filter_map(|file| file.metadata().ok());
    files.filter(fs::Metadata::is_file).map(|file| file.len() as f64 / 1e6).sum()
}
