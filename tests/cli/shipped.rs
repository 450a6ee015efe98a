//! What comes with the binary: schemas, completions, and good manners at a terminal.

use std::fs;
use std::process::{Command, Stdio};

use crate::support::{Folder, sheet};

#[test]
fn the_schemas_in_the_repository_are_those_of_the_types() {
    let help = Folder::new().run(&["schema", "--help"]).stdout;
    let subjects: Vec<_> = help.lines().filter_map(|line| line.trim().strip_prefix("- ")?.split(':').next()).collect();
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/schemas");
    assert_eq!(fs::read_dir(folder).unwrap().count(), subjects.len());
    for subject in subjects {
        let stored = fs::read_to_string(format!("{folder}/{subject}.json")).unwrap();
        let is_current = stored == Folder::new().run(&["schema", subject]).stdout;
        assert!(is_current, "If that only adds to it: imvar schema {subject} > schemas/{subject}.json");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_commands_and_options_but_no_hidden_ones() {
    let script = Folder::new().run(&["completions", "bash"]).stdout;
    let folder = Folder::new().with("imvar.bash", script);
    let complete = |words: &str| {
        let ask =
            r#". ./imvar.bash; COMP_WORDS=(imvar "$@"); COMP_CWORD=$#; _imvar imvar "${!#}"; echo "${COMPREPLY[@]}""#;
        let mut bash = Command::new("bash");
        bash.args(["-c", ask, "bash"]).args(words.split(' ')).current_dir(folder.path(""));
        String::from_utf8(bash.output().unwrap().stdout).unwrap()
    };
    assert_eq!(complete("plu"), "plugin\n");
    assert_eq!(complete("run --aff"), "--affected\n");
}

#[test]
fn a_closed_pipe_is_no_error_and_leaves_the_exit_code() {
    let folder = Folder::new().with("a.svg", sheet("<rect width='200' height='300'/>"));
    let folder = folder.with("b.svg", sheet("<rect width='200' height='320'/>"));
    let commands =
        [("compare a.svg b.svg", 1), ("compare a.svg b.svg --format csv", 1), ("completions zsh", 0), ("--help", 0)];
    for (words, code) in commands {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let mut imvar = Command::new(env!("CARGO_BIN_EXE_imvar"));
        imvar.args(words.split(' ')).current_dir(folder.path("")).stdout(writer).stderr(Stdio::piped());
        let ended = imvar.output().unwrap();
        assert_eq!((ended.status.code(), ended.stderr.as_slice()), (Some(code), &b""[..]), "{words}");
    }
}

#[test]
fn no_color_wins_even_where_colour_is_forced() {
    let error = |no_color: &str| {
        let mut imvar = Command::new(env!("CARGO_BIN_EXE_imvar"));
        imvar.args(["measure", "missing.svg"]).env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color);
        String::from_utf8(imvar.output().unwrap().stderr).unwrap()
    };
    assert!(error("").contains("\x1b["));
    assert!(!error("1").contains('\x1b'));
}
