use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::SystemTime;

use schemars::Schema;
use schemars::generate::SchemaSettings;

use crate::disk;
use crate::error::{At, Result};
use crate::generator::Program;
use crate::image::ImageId;
use crate::plan::Overrides;
use crate::record::CaseId;
use crate::scratch::Purpose;
use crate::settings::Settings;
use crate::store::{ImageFile, Store};

/// A folder with a suite file. It holds nothing but the settings in memory, so it never goes out of date.
#[derive(Debug)]
pub struct Suite {
    folder: PathBuf,
    pub(crate) file: PathBuf,
    /// Of the results, which belong to one machine.
    pub(crate) local: PathBuf,
    pub(crate) settings: Settings,
    pub(crate) overrides: Overrides,
    /// Before the settings, or anything that they name, were read.
    pub(crate) opened: SystemTime,
    pub(crate) is_format_checked: OnceLock<()>,
}

impl Suite {
    /// The name of the suite file.
    pub const FILE: &str = "imvar.toml";

    pub(crate) const LOCAL: &str = ".imvar";

    /// Opens the suite that a folder is in, however deep. `None` if it is in none.
    pub fn find(start: &Path) -> Result<Option<Self>> {
        let start = dunce::canonicalize(start).at(start)?;
        start.ancestors().find(|folder| folder.join(Self::FILE).exists()).map(Self::open).transpose()
    }

    /// Opens the suite whose file is in this very folder.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::open_file(&folder.join(Self::FILE))
    }

    /// Opens a suite by its file, whatever that is called.
    pub fn open_file(file: &Path) -> Result<Self> {
        let whole = std::path::absolute(file).at(file)?;
        // On Windows, the standard library would give a form of path that many generators do not take.
        let folder = dunce::canonicalize(whole.parent().unwrap_or(&whole)).at(file)?;
        let file = folder.join(whole.file_name().unwrap_or_default());
        Ok(Self {
            local: folder.join(Self::LOCAL),
            overrides: Overrides::default(),
            opened: SystemTime::now(),
            is_format_checked: OnceLock::new(),
            settings: Settings::read(&file)?,
            folder,
            file,
        })
    }

    /// The JSON Schema of a suite file.
    pub fn schema() -> Schema {
        SchemaSettings::draft07().into_generator().into_root_schema_for::<Settings>()
    }

    /// Its folder, as an absolute path.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Unpacks a baseline or a candidate.
    pub fn image(&self, image: &ImageId) -> Result<ImageFile> {
        let candidates = self.candidates();
        let store = if candidates.contains(image) { candidates } else { self.baselines() };
        store.unpack(image, self.scratch(Purpose::Other)?)
    }

    /// The same suite with its file read anew, for a process that outlasts an edit or a switch of branch.
    pub fn reopened(&self) -> Result<Self> {
        Ok(Self { local: self.local.clone(), overrides: self.overrides.clone(), ..Self::open_file(&self.file)? })
    }

    /// Whether its images are handed in by tests, and so cannot be drawn again.
    pub(crate) fn is_handed(&self) -> bool {
        self.settings.generator.as_ref().is_some_and(Program::copies_handed_images)
    }

    /// Its outside generator, unless that only copies what is handed in.
    pub(crate) fn drawing_program(&self) -> Option<&Program> {
        self.settings.generator.as_ref().filter(|_| !self.is_handed())
    }

    /// Where it stores things itself.
    pub(crate) fn own_folders(&self) -> [PathBuf; 3] {
        [self.local.clone(), self.records_folder(), self.store_folder()]
    }

    pub(crate) fn baselines(&self) -> Store {
        Store::lasting(self.store_folder(), self.staging_folder())
    }

    pub(crate) fn store_folder(&self) -> PathBuf {
        self.folder.join(&self.settings.store)
    }

    pub(crate) fn candidates(&self) -> Store {
        Store::passing(self.local.join("candidates"))
    }

    pub(crate) fn records_folder(&self) -> PathBuf {
        self.folder.join("cases")
    }

    pub(crate) fn record_path(&self, id: &CaseId) -> PathBuf {
        self.records_folder().join(id.file_name())
    }

    pub(crate) fn record_paths(&self) -> Result<Vec<PathBuf>> {
        let mut paths = disk::list(&self.records_folder())?;
        paths.retain(|path| path.extension().is_some_and(|extension| extension == "json"));
        Ok(paths)
    }

    pub(crate) fn plan_path(&self) -> PathBuf {
        self.local.join("run.json")
    }

    /// Where records, baselines and traces lie while they are being written.
    pub(crate) fn staging_folder(&self) -> PathBuf {
        self.local.join("staging")
    }

    pub(crate) fn checks_path(&self) -> PathBuf {
        self.local.join("checks.json")
    }

    pub(crate) fn hunts_folder(&self) -> PathBuf {
        self.local.join("hunts")
    }

    pub(crate) fn outcomes_folder(&self) -> PathBuf {
        self.local.join("results")
    }

    pub(crate) fn outcome_path(&self, id: &CaseId) -> PathBuf {
        self.outcomes_folder().join(id.file_name())
    }
}
