//! Results go to standard output; progress and messages go to standard error.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Context;
use clap::ValueEnum;
use clap::builder::styling::{AnsiColor, Style};
use imvar_engine::{Verdict, passwords};
use imvar_report::json;
use imvar_report::text::plain;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use schemars::JsonSchema;
use serde::Serialize;

/// How a command ends. Later variants win over earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    Passed = 0,
    NeedsPerson = 1,
    CouldNot = 2,
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Pass => Self::Passed,
            Verdict::New | Verdict::Review => Self::NeedsPerson,
            Verdict::Error => Self::CouldNot,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(crate) enum Format {
    /// For people
    #[default]
    Text,
    /// For programs
    Json,
}

impl Format {
    /// Prints results as a JSON `document`, or as `text` writes them.
    pub(crate) fn print(
        self,
        document: &(impl Serialize + JsonSchema),
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<()> {
        print(|out| if self == Self::Json { json::document(out, document) } else { text(out) })
    }
}

/// Writes results. A reader that has seen enough and closes the pipe is no error.
pub(crate) fn print(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    print_to(anstream::stdout().lock(), write)
}

/// Likewise, for results that have no colours to strip.
pub(crate) fn print_plain(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    print_to(io::stdout().lock(), write)
}

fn print_to(out: impl Write, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(out);
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("the results could not be written"),
    }
}

pub(crate) fn error(message: impl Display) {
    tell("error", AnsiColor::Red.on_default().bold(), message);
}

pub(crate) fn note(message: impl Display) {
    tell("note", Style::new().bold(), message);
}

fn tell(kind: &str, style: Style, message: impl Display) {
    let lines: Vec<_> = passwords::masked(&message.to_string()).lines().map(plain).collect();
    // With standard error gone too, there is nobody left to tell.
    let _ = writeln!(anstream::stderr(), "{style}{kind}:{style:#} {}", lines.join("\n  "));
}

/// Moves a bar on each time that it is told how many things are done, and how many there are. The bar shows on a
/// terminal only, and leaves nothing behind.
pub(crate) fn counting() -> impl Fn(usize, usize) + Send + Sync {
    let style = ProgressStyle::with_template("{wide_bar} {human_pos} of {human_len}, {eta} left");
    let bar = ProgressBar::no_length().with_style(style.expect("the template is valid"));
    let bar = bar.with_finish(ProgressFinish::AndClear);
    move |_, total| {
        bar.set_length(total as u64);
        bar.inc(1);
    }
}
