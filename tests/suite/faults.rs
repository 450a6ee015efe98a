//! Generators that write too much, disks that refuse, and commands that meet each other.

use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Command;

use assert_cmd::assert::OutputAssertExt;

use serde_json::json;

use crate::workshop::{BODIES, Recorded, SUITE_FILE, Workshop, wait_until};

#[test]
fn of_a_generators_output_only_the_tail_is_kept_and_none_goes_to_disk() {
    let shop = Workshop::added();
    let model = "yes | head -c 20000000; du -sk .imvar | cut -f 1 > used; echo the cause >&2; exit 3";
    shop.write("panel.sh", model).imvar("run anna").code(2);
    assert!(shop.cases("run --resume")[0]["error"].as_str().unwrap().ends_with("the cause"));
    assert!(shop.read("used").trim().parse::<u32>().unwrap() < 1000);
    assert!(shop.cases("status anna")[0]["log"].as_str().unwrap().len() < 5000);
}

#[test]
fn an_image_past_the_limit_is_refused_unread_and_its_generator_is_ended() {
    let shop = Workshop::added();
    for rest in ["exit", "sleep 600"] {
        shop.write(
            "panel.sh",
            format!("[ $name != ben ] || {{ dd if=/dev/null of=$3 bs=1048576 seek=3000 2>/dev/null; {rest}; }}"),
        );
        shop.imvar("run").code(2).says_as_recorded();
        assert_eq!(shop.states(), ["new", "error", "new"]);
    }
    fs::File::create(shop.path("huge.svg")).unwrap().set_len(3 << 30).unwrap();
    shop.write("one.json", r#"{"name": "dora"}"#);
    shop.imvar("add panel.sh --inputs one.json --baseline huge.svg").code(2).says_as_recorded();
}

#[test]
fn prune_leaves_the_files_of_a_running_hunt() {
    let shop = Workshop::accepted();
    shop.write("panel.sh", "touch held; until [ -e go ]; do sleep 0.01; done");
    let hunt = shop.start("hunt panel --budget 2 --jobs 1");
    wait_until(|| shop.path("held").exists());
    let pruned = shop.imvar("prune");
    shop.write("go", "");
    pruned.success();
    hunt.wait_with_output().unwrap().assert().success();
}

#[test]
fn a_suite_that_is_read_only_can_be_looked_into() {
    let (shop, elsewhere) = (Workshop::traced(BODIES), Workshop::bare());
    shop.edit("draw.sh", ">> calls", "> /dev/null").edit("panel.sh", ">> priorities", "> /dev/null").start_git();
    fs::remove_dir_all(shop.path(".imvar")).unwrap();
    let chmod = |mode| Command::new("chmod").args(["-R", mode]).arg(shop.path("")).assert().success();
    // Root may write anywhere, unless it gives that up.
    let is_root = shop.path("").metadata().unwrap().uid() == 0;
    let launcher = if is_root { "setpriv --bounding-set -dac_override" } else { "env" };
    chmod("a-w");
    let export = format!("export anna --to {}", elsewhere.path("").display());
    let ended = [&export, "explain anna", "check", "diff main", "history anna", "status"].map(|words| {
        let mut command = Command::new("env");
        command.args(launcher.split(' ')).arg(env!("CARGO_BIN_EXE_imvar")).args(words.split(' '));
        command.current_dir(shop.path("")).assert()
    });
    chmod("u+w");
    assert_eq!(ended.map(|it| it.get_output().status.code().unwrap()), [0, 0, 0, 0, 0, 1]);
    assert!(!shop.path(".imvar").exists() && elsewhere.path("baseline.svg").exists());
}

#[test]
fn after_a_filtered_run_the_advice_is_one_that_works() {
    let shop = Workshop::added();
    shop.imvar("run").code(1);
    shop.imvar("run anna").code(1);
    shop.gives("accept --all", 0, json!({"cases": ["panel/anna"]}));
    shop.imvar("status").code(1).prints_as_recorded();
    shop.imvar("accept --all").code(1).says_as_recorded();
}

#[test]
fn every_command_of_slurm_is_told_the_cluster_and_a_throttle_stays() {
    let shop = Workshop::added();
    fs::create_dir(shop.path("bin")).unwrap();
    let answers = [("sbatch", "\"$IMVAR\" batch 0"), ("squeue", "echo CLUSTER: far"), ("scancel", "")];
    for (program, answer) in answers {
        shop.write(&format!("bin/{program}"), format!("#!/bin/sh\necho {program} \"$@\" >> asked\n{answer}"));
        fs::set_permissions(shop.path("bin").join(program), fs::Permissions::from_mode(0o755)).unwrap();
    }
    shop.write("imvar.toml", format!("{SUITE_FILE}[slurm]\noptions = [\"-M\", \"far\", \"--array=0-99%10\"]"));
    let path = format!("{}:{}", shop.path("bin").display(), std::env::var("PATH").unwrap());
    shop.command("run --slurm").env("PATH", path).env("IMVAR", env!("CARGO_BIN_EXE_imvar")).assert().code(1);

    let asked = shop.read("asked");
    let (submitting, others): (Vec<_>, Vec<_>) = asked.lines().partition(|line| line.starts_with("sbatch"));
    assert!(submitting[0].contains("-M far") && submitting[0].contains("--array=0-0%10"), "{asked}");
    assert!(others.len() >= 3 && others.iter().all(|line| line.contains("--clusters=far")), "{asked}");
}
