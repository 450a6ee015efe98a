use std::fmt::Write;
use std::fs;
use std::process::{Child, Command};
use std::thread::sleep;
use std::time::Duration;

use assert_cmd::assert::OutputAssertExt;

use crate::workshop::{Recorded, Workshop, assert_refused_alike, column, wait_until, wait_until_ended};

/// A run that has done anna, and waits in ben until there is a file `go`.
fn held_run(shop: &Workshop) -> Child {
    let model = r#"if [ "$name" = ben ]; then echo $$ > id; mv id held; until [ -e go ]; do sleep 0.01; done; fi"#;
    let run = shop.write("panel.sh", model).start("run --jobs 1");
    wait_until(|| shop.path("held").exists());
    run
}

#[test]
fn ctrl_c_ends_the_generator_and_resume_does_the_rest() {
    for signal in ["INT", "TERM"] {
        let shop = Workshop::added();
        let run = held_run(&shop);
        Command::new("sh").arg("-c").arg(format!("kill -s {signal} {}", run.id())).assert().success();
        run.wait_with_output().unwrap().assert().code(2).says_as_recorded().stdout("");
        wait_until_ended(&shop.path("held"));
        assert_eq!(shop.states(), ["new", "not-run", "not-run"]);

        shop.write("go", "").take_calls();
        assert_eq!(shop.verdicts("run --resume --jobs 1"), ["new"; 3]);
        // The first is the spot check.
        assert_eq!(shop.take_calls(), ["anna", "ben", "cleo"]);
    }
}

#[test]
fn a_signal_ends_a_hanging_converter_and_its_children() {
    for (words, signal) in
        [("run --jobs 1", "TERM"), ("measure a.cdr --profile own.toml", "TERM"), ("run --jobs 1", "KILL")]
    {
        let shop = Workshop::added();
        shop.with_profile("converters.cdr = { command = ['sh', 'hang.sh', '{input}', '{output}'], to = 'svg' }");
        shop.write("imvar.toml", shop.read("imvar.toml") + "extension = 'cdr'").write("a.cdr", "");
        let imvar = shop.write("hang.sh", "sleep 600 & echo $! > id; mv id held; wait").start(words);
        wait_until(|| shop.path("held").exists());
        Command::new("sh").arg("-c").arg(format!("kill -s {signal} {}", imvar.id())).assert().success();
        imvar.wait_with_output().unwrap().assert().failure();
        wait_until_ended(&shop.path("held"));
        assert_eq!(shop.states(), ["not-run"; 3], "{words}");
    }
}

#[test]
fn a_second_run_is_refused_while_adding_and_deciding_go_on() {
    let shop = Workshop::added();
    let run = held_run(&shop);
    let refused = ["run", "run --resume", "forget anna", "prune"].map(|words| shop.imvar(words));
    let allowed = ["add belt.sh --inputs bodies.csv", "accept panel/anna"].map(|words| shop.imvar(words));
    shop.write("go", "");
    run.wait_with_output().unwrap().assert().code(1);

    assert_refused_alike(refused);
    for ended in allowed {
        ended.success();
    }
    assert_eq!(column(&shop.cases("status --model panel"), "state"), ["accepted", "new", "new"]);
}

#[test]
fn a_result_that_cannot_be_stored_ends_the_run_and_is_all_that_is_repeated() {
    let shop = Workshop::added();
    // To imvar this is what a full disk is: the system refuses a write.
    let model = r#"if [ "$name" = ben ] && rm full; then mv .imvar/results aside; touch .imvar/results; fi"#;
    let ended = shop.write("full", "").write("panel.sh", model).imvar("run --jobs 1");
    ended.code(2).says_as_recorded();
    assert_eq!(shop.take_calls(), ["anna", "ben"]);

    fs::remove_file(shop.path(".imvar/results")).unwrap();
    fs::rename(shop.path("aside"), shop.path(".imvar/results")).unwrap();
    assert_eq!(shop.verdicts("run --resume --jobs 1"), ["new"; 3]);
    // The first is the spot check.
    assert_eq!(shop.take_calls(), ["anna", "ben", "cleo"]);
}

const MANY: usize = 80;

/// Many cases, each with an image of its own.
fn large() -> Workshop {
    let shop = Workshop::empty();
    let mut bodies = "name,width\n".to_owned();
    (0..MANY).for_each(|n| writeln!(bodies, "c{n:02},{}", 300 + n).expect("a string takes anything"));
    shop.write("bodies.csv", bodies).imvar("add panel.sh --inputs bodies.csv").success();
    shop
}

/// Kills a process at a random moment soon after something has happened.
fn kill_after(mut process: Child, random: &mut fastrand::Rng, mut has_happened: impl FnMut() -> bool) {
    wait_until(|| has_happened() || process.try_wait().is_ok_and(|status| status.is_some()));
    sleep(Duration::from_micros(random.u64(..15_000)));
    process.kill().and_then(|()| process.wait()).expect("it is killed");
}

#[test]
fn kills_at_random_moments_lose_only_what_was_in_flight() {
    const JOBS: usize = 3;
    const KILLS: usize = 10;
    const SPOT_CHECKS: usize = 4;
    let (shop, mut random) = (large(), fastrand::Rng::with_seed(4));
    let calls = || fs::read_to_string(shop.path("calls")).unwrap_or_default();
    let mut done: Vec<(String, usize)> = Vec::new();
    for kill in 0..KILLS {
        let (before, resume) = (calls().len(), if kill == 0 { "" } else { "--resume" });
        // Once more cases have started than there are jobs, one is stored, however slow the machine.
        let has_started = || calls()[before..].lines().count() > if kill == 0 { JOBS } else { SPOT_CHECKS };
        kill_after(shop.start(&format!("run --jobs {JOBS} {resume}")), &mut random, has_started);
        // A generator that was just being started shares the run's lock until it has started.
        wait_until(|| fs::File::open(shop.path(".imvar/run.lock")).unwrap().try_lock().is_ok());

        let cases = shop.cases("status");
        let stored = cases.iter().filter(|case| case["state"] == "new").map(|case| case["inputs"]["name"].to_string());
        let stored: Vec<_> = stored.map(|name| name.replace('"', "")).collect();
        assert!(done.iter().all(|(name, _)| stored.contains(name)), "a result was lost");
        done.extend(stored.into_iter().map(|name| (name, calls().len())));
    }
    assert!(!done.is_empty());
    assert_eq!(shop.verdicts("run --resume"), ["new"; MANY]);
    let calls = calls();
    assert!(calls.lines().count() <= MANY + KILLS * (JOBS + SPOT_CHECKS), "more was repeated than was in flight");
    let again = done.iter().filter(|(name, since)| calls[*since..].contains(name)).map(|(name, _)| name);
    assert!(again.collect::<std::collections::HashSet<_>>().len() <= KILLS * SPOT_CHECKS, "stored cases ran again");

    shop.imvar("accept --all").success();
    assert_eq!(shop.write("panel.sh", "stamp=later").verdicts("run"), ["pass"; MANY]);
}

#[test]
fn kills_during_accept_leave_no_case_without_its_image_and_nothing_for_git() {
    let (shop, mut random) = (large(), fastrand::Rng::with_seed(4));
    shop.imvar("run").code(1);
    shop.start_git();
    for _ in 0..6 {
        let staged = || fs::read_dir(shop.path(".imvar/staging")).map_or(0, Iterator::count);
        let before = staged();
        kill_after(shop.start("accept --all"), &mut random, || staged() > before);
        let untracked = shop.git("status --porcelain --untracked-files").get_output().stdout.clone();
        assert!(!String::from_utf8_lossy(&untracked).contains("unfinished"));
        assert!(shop.states().iter().all(|state| state == "new" || state == "accepted"));
    }
    shop.imvar("accept --all").success();
    assert_eq!(shop.write("panel.sh", "stamp=later").verdicts("run"), ["pass"; MANY]);
    shop.imvar("prune").success();
    assert_eq!((shop.files("cases").len(), shop.files(".imvar/staging").len()), (MANY, 0));
}
