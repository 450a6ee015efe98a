//! Random sequences of what a team does to a suite, held against what the checkout's generator draws.

use std::collections::BTreeMap;
use std::fs;
use std::process::Command;
use std::thread::sleep;
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;
use serde_json::json;

use crate::workshop::{SUITE_FILE, Workshop, wait_until};

const SEEDS: u64 = 4;
const STEPS: usize = 60;

/// One that the suite declares, one that nobody does, one that only one case reads, and the two models' own.
const AMOUNTS: [&str; 5] = ["declared", "lib/helper", "ben.txt", "panel", "belt"];

fn model(amount: u32, own: &str) -> String {
    format!("for n in {amount} $(cat declared lib/helper {own} 2> /dev/null); do width=$((width + n)); done")
}

/// Each amount is a multiple of 10 mm, so a case passes only if its image is its baseline.
fn edit(shop: &Workshop, random: &mut fastrand::Rng) -> String {
    let (name, amount) = (AMOUNTS[random.usize(..AMOUNTS.len())], 10 * random.u32(..3));
    match name {
        "panel" => _ = shop.write("panel.sh", model(amount, "$name.txt")),
        "belt" => _ = shop.write("belt.sh", model(amount, "")),
        "ben.txt" if amount == 0 => _ = fs::remove_file(shop.path(name)),
        _ => _ = shop.write(name, amount.to_string()),
    }
    format!("{name} = {amount}")
}

struct Standing {
    passes: bool,
    baseline: String,
    /// What the generator draws now, without imvar.
    drawn: String,
}

fn standings(shop: &Workshop) -> BTreeMap<String, Standing> {
    let aside = Workshop::bare();
    let standing = |case: serde_json::Value| {
        let text = |value: &serde_json::Value| value.as_str().expect("a text").to_owned();
        aside.write("inputs", json!(case["inputs"]).to_string());
        let mut draw = Command::new("sh");
        draw.args(["draw.sh", &text(&case["model"])]).args(["inputs", "image"].map(|file| aside.path(file)));
        draw.current_dir(shop.path("")).assert().success();
        let drawn = format!("{}.svg", blake3::hash(aside.read("image").as_bytes()));
        let passes = case["state"] == "pass" || case["state"] == "accepted";
        (text(&case["name"]), Standing { passes, baseline: text(&case["baseline"]["image"]), drawn })
    };
    shop.cases("status").into_iter().map(standing).collect()
}

fn two_branches() -> Workshop {
    let shop = Workshop::empty();
    fs::create_dir(shop.path("lib")).expect("a folder");
    shop.write("imvar.toml", format!("{SUITE_FILE}files = ['declared']"))
        .write("declared", "0")
        .write("lib/helper", "0");
    shop.write("belt.sh", model(0, "")).imvar("add panel.sh belt.sh --inputs bodies.csv").success();
    shop.change(&model(0, "$name.txt"), "accept").start_git();
    shop.git("branch other").success();
    shop
}

#[test]
fn no_short_cut_passes_a_change_and_no_accept_stores_another_generators_image() {
    let (mut left_out, mut accepted, mut refused) = (0, 0, 0);
    for seed in 0..SEEDS {
        let (shop, mut random, mut steps) = (two_branches(), fastrand::Rng::with_seed(seed), Vec::new());
        for _ in 0..STEPS {
            let run = ["run", "run anna", "run --resume", "run --resume", "run --affected", "run --affected"];
            let run = run[random.usize(..run.len())];
            match random.u8(..12) {
                0..3 => steps.push(edit(&shop, &mut random)),
                3 => {
                    steps.push(format!("switch {}", ["main", "other"][random.usize(..2)]));
                    shop.commit().git(&steps[steps.len() - 1]).success();
                }
                4 => {
                    let mut process = shop.start(run);
                    sleep(Duration::from_millis(random.u64(..60)));
                    steps.push(format!("{run}, during which {}", edit(&shop, &mut random)));
                    if random.bool() {
                        steps.push("kill".to_owned());
                        process.kill().unwrap();
                    }
                    process.wait().unwrap();
                    wait_until(|| fs::File::open(shop.path(".imvar/run.lock")).unwrap().try_lock().is_ok());
                }
                5..8 => {
                    steps.push("accept".to_owned());
                    let before = standings(&shop);
                    refused += usize::from(shop.imvar("accept --all").get_output().status.code() == Some(2));
                    for (name, now) in
                        standings(&shop).iter().filter(|(name, now)| now.baseline != before[*name].baseline)
                    {
                        assert_eq!(now.baseline, now.drawn, "{name}, seed {seed}: {steps:#?}");
                        accepted += 1;
                    }
                }
                _ => {
                    steps.push(run.to_owned());
                    let results = shop.json(run);
                    left_out += results["left_out"].as_u64().filter(|_| run.ends_with("affected")).unwrap_or(0);
                    for (name, now) in standings(&shop).iter().filter(|(_, now)| now.passes) {
                        assert_eq!(now.baseline, now.drawn, "{name}, seed {seed}: {steps:#?}");
                    }
                }
            }
        }
    }
    assert!(left_out > 0 && accepted > 0 && refused > 0, "the sequences have not put all to the test");
}
