//! A copy of the example shop, with every case accepted.

use std::fs::{self, File};
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::thread;

use anyhow::Context;
use imvar_suite::{Action, Filter, OnChange, Row, Run, RunOptions, Signature, StoredCase, Suite};
use tempfile::TempDir;
use walkdir::WalkDir;

pub(crate) struct Shop {
    pub(crate) suite: Suite,
    pub(crate) cases: Vec<StoredCase>,
    /// Each with its path from the suite's folder.
    pub(crate) scripts: Vec<(String, String)>,
    _folder: TempDir,
}

impl Shop {
    /// With the bodies of a file, whose columns are the example's own or those of ANSUR II.
    pub(crate) fn open(bodies: Option<&Path>) -> anyhow::Result<Self> {
        let folder = TempDir::new()?;
        let scripts = copy_example(folder.path())?;
        let suite = Suite::open(folder.path())?;
        let bodies = bodies.map_or_else(|| folder.path().join("bodies.csv"), Path::to_owned);
        let file = File::open(&bodies).with_context(|| format!("{}: cannot be read", bodies.display()))?;
        let rows = Row::read_all(file, &bodies, Some(&suite))?.rows;
        let models = scripts.iter().filter(|(file, _)| file.starts_with("models/"));
        let models: Vec<_> = models.map(|(file, _)| suite.folder().join(file).display().to_string()).collect();
        suite.add(&models, &rows, OnChange::Refuse)?;

        Run::new(&suite, &Filter::default(), false)?.execute(&RunOptions {
            profile: &suite.profile(&imvar::catalog())?,
            built_in: imvar::GENERATOR,
            jobs: thread::available_parallelism().unwrap_or(NonZeroUsize::MIN),
            stop: &AtomicBool::new(false),
            on_progress: &|_| {},
        })?;
        let shown: Vec<_> = suite.cases()?.stored.iter().filter_map(StoredCase::shown).collect();
        suite.decide(Action::Accept, &shown, &Signature { by: "the benchmark".to_owned(), why: None })?;
        // A body that a model refuses would be flagged by every run.
        let cases = suite.cases()?.stored.into_iter().filter(|case| case.baseline().is_some()).collect();
        Ok(Self { suite, cases, scripts, _folder: folder })
    }

    pub(crate) fn script(&self, file: &str) -> &str {
        self.scripts.iter().find(|(name, _)| name == file).map_or("", |(_, text)| text)
    }

    /// Whether a script is a file or imports it, however indirectly. This goes by the text, and not by any trace.
    pub(crate) fn reaches(&self, script: &str, file: &str) -> bool {
        let mut imports =
            self.script(script).lines().filter_map(|line| line.strip_prefix("import \"")?.split('"').next());
        script == file || imports.any(|import| self.reaches(&format!("{import}.rhai"), file))
    }
}

/// Returns the scripts.
fn copy_example(to: &Path) -> anyhow::Result<Vec<(String, String)>> {
    let example = Path::new(env!("CARGO_MANIFEST_DIR")).join("examples/shop");
    let mut scripts = Vec::new();
    for entry in WalkDir::new(&example).sort_by_file_name() {
        let entry = entry?;
        let file = entry.path().strip_prefix(&example)?.to_string_lossy().replace('\\', "/");
        if entry.file_type().is_dir() {
            fs::create_dir_all(to.join(file))?;
            continue;
        }
        let mut text = fs::read_to_string(entry.path())?;
        if let Some((settings, columns)) = text.split_once("# [columns]") {
            text = format!("{settings}[columns]{}", columns.replace("\n# ", "\n"));
        }
        fs::write(to.join(&file), &text)?;
        if entry.path().extension().is_some_and(|extension| extension == "rhai") {
            scripts.push((file, text));
        }
    }
    Ok(scripts)
}
