//! The `[generator]` of a suite file: any program that writes an image.

use std::ffi::{OsStr, OsString};
use std::num::NonZeroU64;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::atomic::Ordering;
use std::time::Duration;
use std::{fs, io};

use imvar_engine::process::{self, End, Log, command_in};
use schemars::JsonSchema;
use serde::Deserialize;
use toml::Spanned;
use wildmatch::WildMatch;

use super::{Call, Ended, Failure, INPUTS_FILE, Ran, TRACE_FILE};
use crate::Result;
use crate::error::At;
use crate::image::{Extension, too_large};

const MODEL: &str = "{model}";
const INPUTS: &str = "{inputs}";
const OUTPUT: &str = "{output}";

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct Program {
    /// The program and its arguments, in which `{model}`, `{inputs}` and `{output}` are filled in.
    #[schemars(with = "Template")]
    command: Spanned<Template>,
    /// Whether it stays for case after case. It then has no placeholders, and reads a line of JSON for each case.
    #[serde(default)]
    pub(crate) persistent: bool,
    #[serde(default)]
    pub(crate) extension: Extension,
    /// The longest that one case may take.
    #[serde(default = "default_timeout_s")]
    timeout_s: NonZeroU64,
    /// The files and folders that it is made of, besides those that its command names.
    pub(crate) files: Option<Vec<PathBuf>>,
    /// The files and folders that have no bearing on its images, by their paths from the suite's folder or from that of
    /// `{output}`, with `*` and `?`.
    #[serde(default)]
    harmless: Vec<String>,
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
            Some((program, arguments)) => Ok(Self { program: program.clone(), arguments: arguments.to_vec() }),
            None => Err("`command` needs a program, then its arguments one by one".to_owned()),
        }
    }
}

impl Program {
    /// What is wrong with its placeholders, if anything, and the offset of its command in the suite file.
    pub(crate) fn fault(&self) -> Option<(usize, String)> {
        let problem = if self.persistent {
            let given = [MODEL, INPUTS, OUTPUT].into_iter().find(|name| self.words().any(|it| it.contains(name)))?;
            format!("`command` has {given}, which a persistent generator gets on its standard input. Remove it.")
        } else if self.takes(OUTPUT) {
            return None;
        } else {
            format!("`command` needs a program, then its arguments one by one, with {OUTPUT} among them")
        };
        Some((self.command.span().start, problem))
    }

    /// What it is made of for every model: the files that its command names, and those that are declared.
    pub(crate) fn own_files(&self, folder: &Path) -> Vec<PathBuf> {
        let named = self.words().flat_map(possible_paths).map(|word| folder.join(word));
        let named = named
            .filter(|path| path.is_file() && !path.strip_prefix(folder).is_ok_and(|path| self.calls_harmless(path)));
        named.chain(self.files.iter().flatten().map(|file| folder.join(file))).collect()
    }

    /// Whether the suite calls a file harmless, or a folder that it is in.
    pub(crate) fn calls_harmless(&self, path: &Path) -> bool {
        self.harmless.iter().any(|pattern| {
            let pattern = WildMatch::new(pattern.trim_start_matches("./").trim_end_matches('/'));
            let mut named = path.ancestors().filter(|path| path.file_name().is_some());
            named.any(|path| pattern.matches(&path.to_string_lossy().replace(MAIN_SEPARATOR, "/")))
        })
    }

    /// Whether it marks a suite of the pytest fixture. It is then not started, since imvar copies the image itself.
    pub(crate) fn copies_handed_images(&self) -> bool {
        self.command.get_ref().arguments.first().is_some_and(|word| word == "copy-handed-image")
    }

    /// The program's file, if it is found in `PATH`.
    pub(crate) fn installed(&self) -> Option<PathBuf> {
        which::which_global(&self.command.get_ref().program).ok()
    }

    /// What may be paths in its command once a model is filled in, such as `models/shirt.sh`.
    pub(crate) fn paths_for(&self, model: &str) -> Vec<String> {
        let words = self.words().flat_map(possible_paths).filter(|word| word.contains(MODEL));
        words.map(|word| word.replace(MODEL, model)).chain([model.to_owned()]).collect()
    }

    /// All in it that bears on what it draws.
    pub(crate) fn identity(&self) -> String {
        serde_json::json!([self.words().collect::<Vec<_>>(), self.extension.on("")]).to_string()
    }

    fn words(&self) -> impl Iterator<Item = &str> {
        let Template { program, arguments } = self.command.get_ref();
        arguments.iter().chain([program]).map(String::as_str)
    }

    fn takes(&self, placeholder: &str) -> bool {
        self.command.get_ref().arguments.iter().any(|argument| argument.contains(placeholder))
    }

    /// Runs it in `folder`, for one case. Its other files go beside `output`.
    pub(super) fn run(&self, folder: &Path, call: &Call, output: &Path) -> Result<Ran> {
        let Call { model, tracing, .. } = *call;
        let inputs = if self.takes(INPUTS) { write_inputs(call, output)? } else { PathBuf::new() };
        let (log, to_log) = Log::open().at(folder)?;

        let values = [(MODEL, OsStr::new(model)), (INPUTS, inputs.as_os_str()), (OUTPUT, output.as_os_str())];
        let mut command = self.command(folder, &values);
        command.stdin(Stdio::null()).stdout(to_log.try_clone().at(folder)?).stderr(to_log);
        command.env("IMVAR_PRIORITY", tracing.priority.to_string()).env("IMVAR_ORDER", tracing.order.to_string());
        command.env("IMVAR_TRACE", output.with_file_name(TRACE_FILE));

        let wait = |tree| process::wait(tree, self.timeout(), || call.interruption(output));
        let ended = match process::spawn_tree(command).and_then(wait) {
            Ok(end) => self.ended(&end, call, output),
            Err(error) => self.not_started(call, &error),
        };
        Ok(Ran { ended, log: log.take_last(""), used_since: None })
    }

    /// With each placeholder of `values` filled in.
    pub(super) fn command(&self, folder: &Path, values: &[(&str, &OsStr)]) -> Command {
        let Template { program, arguments } = self.command.get_ref();
        let mut command = command_in(folder, &fill(program, values));
        command.args(arguments.iter().map(|argument| fill(argument, values)));
        command
    }

    pub(super) fn timeout(&self) -> Duration {
        Duration::from_secs(self.timeout_s.get())
    }

    /// What the end of its process means for a case.
    pub(super) fn ended(&self, end: &End<Interruption>, call: &Call, output: &Path) -> Ended {
        let too_much = || format!("the generator's image is {}", too_large(call.largest_image));
        Ended::Failed(Failure::Crashed(match end {
            End::Interrupted(Interruption::Stopped) => return Ended::Stopped,
            End::Interrupted(Interruption::WroteTooMuch) => too_much(),
            End::Exited(_) if call.is_too_large(output) => too_much(),
            End::Exited(status) if status.success() && output.is_file() => return Ended::Wrote,
            End::Exited(status) if status.success() => format!("the generator ended without writing the file {OUTPUT}"),
            End::Exited(status) => format!("the generator failed ({status})"),
            End::TimedOut => format!("the generator was ended after {} s, the suite's `timeout_s`", self.timeout_s),
        }))
    }

    pub(super) fn not_started(&self, call: &Call, error: &io::Error) -> Ended {
        let program = self.command.get_ref().program.replace(MODEL, call.model);
        Ended::Failed(Failure::NotStarted(format!("the generator `{program}` cannot be started: {error}")))
    }
}

/// Why a generator is ended before its time.
pub(super) enum Interruption {
    Stopped,
    WroteTooMuch,
}

impl Call<'_> {
    pub(super) fn is_too_large(&self, output: &Path) -> bool {
        output.metadata().is_ok_and(|written| written.len() > self.largest_image)
    }

    pub(super) fn interruption(&self, output: &Path) -> Option<Interruption> {
        let stopped = self.stop.load(Ordering::Relaxed).then_some(Interruption::Stopped);
        stopped.or_else(|| self.is_too_large(output).then_some(Interruption::WroteTooMuch))
    }
}

/// Writes a case's inputs beside its `output`, and returns their path.
pub(super) fn write_inputs(call: &Call, output: &Path) -> Result<PathBuf> {
    let path = output.with_file_name(INPUTS_FILE);
    fs::write(&path, serde_json::json!(call.inputs).to_string()).at(&path)?;
    Ok(path)
}

/// A text, and its parts that an option, a list or a shell would take for paths. One too many does no harm.
pub(crate) fn possible_paths(text: &str) -> impl Iterator<Item = &str> {
    let parts = text.split(|it: char| it.is_whitespace() || "=,;:|&<>()[]'\"".contains(it));
    parts.filter(move |part| part.len() < text.len()).chain([text]).filter(|part| !part.is_empty())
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_that_looks_like_a_placeholder_stays_text() {
        let values = [(MODEL, OsStr::new("{output}.py")), (OUTPUT, OsStr::new("out.svg"))];
        assert_eq!(fill("--from={model},{x},{output}", &values), "--from={output}.py,{x},out.svg");
    }
}
