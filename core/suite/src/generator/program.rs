//! The `[generator]` of a suite file: any program that writes an image.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use imvar_trace::Tracing;
use schemars::JsonSchema;
use serde::Deserialize;

use super::process::{self, End};
use super::{Ended, NOT_STARTED, TRACE_FILE};
use crate::error::At;
use crate::image::Extension;
use crate::{Inputs, Result};

const MODEL: &str = "{model}";
const INPUTS: &str = "{inputs}";
const OUTPUT: &str = "{output}";

/// Room for a stack trace. The cause of a failure is at the end of a log, so the start is what goes.
const MOST_LOG_BYTES: u64 = 4096;

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Program {
    /// The program and its arguments, in which `{model}`, `{inputs}` and `{output}` are filled in.
    command: Template,
    #[serde(default)]
    pub(crate) extension: Extension,
    /// The longest that one case may take.
    #[serde(default = "default_timeout_s")]
    timeout_s: NonZeroU64,
    /// The files and folders that it is made of, besides those that its command names.
    pub(crate) files: Option<Vec<PathBuf>>,
}

fn default_timeout_s() -> NonZeroU64 {
    const { NonZeroU64::new(600).expect("it is not zero") }
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(try_from = "Words")]
#[schemars(!try_from, with = "Words")]
struct Template {
    program: String,
    arguments: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = r#"`command` must be a list of words, such as ["python3", "draft.py", "{output}"]"#)]
enum Words {
    List(Vec<String>),
}

impl TryFrom<Words> for Template {
    type Error = String;

    fn try_from(Words::List(words): Words) -> Result<Self, String> {
        let braced =
            words.iter().flat_map(|word| word.split_inclusive('}')).filter_map(|it| Some(&it[it.rfind('{')?..]));
        for typed in braced {
            let is_near = |known: &&str| strsim::osa_distance(known, &typed.to_lowercase()) <= 1;
            if let Some(meant) = [MODEL, INPUTS, OUTPUT].into_iter().find(is_near).filter(|&meant| meant != typed) {
                return Err(format!("`command` has {typed}, which is not filled in. Did you mean {meant}?"));
            }
        }
        match words.split_first() {
            Some((program, arguments)) if arguments.iter().any(|argument| argument.contains(OUTPUT)) => {
                Ok(Self { program: program.clone(), arguments: arguments.to_vec() })
            }
            _ => Err(format!("`command` needs a program, then its arguments one by one, with {OUTPUT} among them")),
        }
    }
}

impl Program {
    /// What it is known to be made of: the program, the files that its command names, and those that are declared.
    pub(crate) fn own_files(&self, folder: &Path) -> Vec<PathBuf> {
        let Template { program, arguments } = &self.command;
        let installed = which::which_global(program).ok();
        let words = arguments.iter().chain([program]).flat_map(|word| word.split(['=', ' ']).chain([word.as_str()]));
        let named = words.map(|word| folder.join(word)).filter(|path| path.is_file());
        named.chain(installed).chain(self.files.iter().flatten().map(|file| folder.join(file))).collect()
    }

    /// Runs it in `folder`, and returns how it ended and what it printed. Its other files go beside `output`.
    pub(super) fn run(
        &self,
        folder: &Path,
        model: &str,
        inputs: &Inputs,
        output: &Path,
        tracing: Tracing,
        stop: &AtomicBool,
    ) -> Result<(Ended, String)> {
        let (inputs_path, log_path) = (output.with_file_name("inputs.json"), output.with_file_name("log"));
        if self.command.arguments.iter().any(|argument| argument.contains(INPUTS)) {
            fs::write(&inputs_path, serde_json::json!(inputs).to_string()).at(&inputs_path)?;
        }
        // A file, unlike a pipe, never fills up, and needs no reader to outwait a child that the generator left behind.
        let log = File::options().create_new(true).read(true).append(true).open(&log_path).at(&log_path)?;
        let to_log = || log.try_clone().at(&log_path);

        let values = [(MODEL, OsStr::new(model)), (INPUTS, inputs_path.as_os_str()), (OUTPUT, output.as_os_str())];
        let program = fill(&self.command.program, &values);
        // Systems differ on which folder a program's relative path starts from. A bare name is looked up in PATH.
        let is_path = Path::new(&program).components().count() > 1;
        let mut command = Command::new(if is_path { folder.join(&program).into() } else { program.clone() });
        command.args(self.command.arguments.iter().map(|argument| fill(argument, &values)));
        command.current_dir(folder).stdin(Stdio::null()).stdout(to_log()?).stderr(to_log()?);
        command.env("IMVAR_PRIORITY", tracing.priority.to_string()).env("IMVAR_ORDER", tracing.order.to_string());
        command.env("IMVAR_TRACE", output.with_file_name(TRACE_FILE));

        let ended = match process::run(command, Duration::from_secs(self.timeout_s.get()), stop) {
            Ok(End::Stopped) => Ended::Stopped,
            Ok(End::Exited(status)) if status.success() && output.is_file() => Ended::Wrote,
            Ok(End::Exited(status)) if status.success() => {
                Ended::Failed(format!("the generator ended without writing the file {OUTPUT}"))
            }
            Ok(End::Exited(status)) => Ended::Failed(format!("the generator failed ({status})")),
            Ok(End::TimedOut) => {
                Ended::Failed(format!("the generator was ended after {} s, the suite's `timeout_s`", self.timeout_s))
            }
            Err(error) => Ended::Failed(format!("the generator `{}` {NOT_STARTED}: {error}", program.display())),
        };
        Ok((ended, tail(&log).at(&log_path)?))
    }
}

/// Replaces placeholders in one pass, so that a value which looks like one stays as it is.
fn fill(template: &str, values: &[(&str, &OsStr)]) -> OsString {
    let (mut filled, mut rest) = (OsString::new(), template);
    while let Some((at, name, value)) =
        values.iter().filter_map(|(name, value)| Some((rest.find(name)?, name, value))).min()
    {
        filled.extend([OsStr::new(&rest[..at]), value]);
        rest = &rest[at + name.len()..];
    }
    filled.push(rest);
    filled
}

fn tail(mut log: &File) -> io::Result<String> {
    let start = log.metadata()?.len().saturating_sub(MOST_LOG_BYTES);
    log.seek(SeekFrom::Start(start))?;
    let mut bytes = Vec::new();
    log.take(MOST_LOG_BYTES).read_to_end(&mut bytes)?;
    Ok(format!("{}{}", if start > 0 { "…" } else { "" }, String::from_utf8_lossy(&bytes).trim()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_looks_like_a_placeholder_stays_text() {
        let values = [(MODEL, OsStr::new("{output}.py")), (OUTPUT, OsStr::new("out.svg"))];
        assert_eq!(fill("--from={model},{x},{output}", &values), "--from={output}.py,{x},out.svg");
    }
}
