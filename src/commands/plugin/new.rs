use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use clap::Args;
use imvar_engine::Catalog;
use serde_json::Value;

use crate::examples;
use crate::output::{self, Exit};

/// The interface's package, and the folder of its copy in the new crate.
const SDK: &str = "imvar-api";

/// Cargo leaves a folder with a `Cargo.toml` out of a package, so none of these has its real name.
const TEMPLATE: [(&str, &str); 4] = [
    ("Cargo.toml", include_str!("template/manifest.toml")),
    ("src/lib.rs", include_str!("template/lib.rs")),
    ("profile.toml", include_str!("template/profile.toml")),
    (".gitignore", "/target\n"),
];

/// Start a plugin: a crate with a small invariant, a test and a profile
#[derive(Debug, Args)]
#[command(after_help = "Example:\n  imvar plugin new knife")]
pub(crate) struct New {
    /// The name of the plugin, and of its new folder
    name: String,

    /// Depend on imvar-api in this checkout or repository [default: a copy in the new folder]
    #[arg(long, value_name = "PATH-OR-GIT-URL")]
    sdk: Option<String>,
}

impl New {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        self.check_name(catalog)?;
        let name = &self.name;
        let library = format!("target/release/{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_"));
        let sdk = self.sdk.as_deref().map_or_else(|| Ok(format!("path = \"{SDK}\"")), source)?;
        let fill =
            |text: &str| text.replace("@name@", name).replace("@library@", &library).replace("sdk = \"@sdk@\"", &sdk);

        let own = TEMPLATE.map(|(path, text)| (PathBuf::from(path), fill(text)));
        let copy = imvar_api::sources::FILES.iter().filter(|_| self.sdk.is_none());
        let copy: Vec<_> = copy.map(|&(path, text)| (Path::new(SDK).join(path), text.to_owned())).collect();
        let files: Vec<_> = own.iter().chain(&copy).map(|(path, text)| (path.as_path(), text.as_bytes())).collect();
        examples::write(Path::new(name), &files)?;

        let profile = fill(include_str!("template/profile.toml"));
        let table = profile.find("[plugins.").map_or(&*profile, |start| &profile[start..]);
        output::print(|out| {
            writeln!(out, "Started a plugin in {name}/src/lib.rs. {name}/profile.toml uses it, with these lines:\n")?;
            writeln!(out, "{table}\nNext: cd {name} && cargo build --release && imvar plugin check {library}")
        })?;
        Ok(Exit::Passed)
    }

    fn check_name(&self, catalog: &Catalog) -> anyhow::Result<()> {
        let name = &self.name;
        ensure!(
            name.starts_with(|it: char| it.is_ascii_alphabetic())
                && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)),
            "`{name}` cannot name a crate. Start with a letter, and use only letters, digits, `-` and `_`."
        );
        ensure!(
            name.replace('_', "-") != SDK && catalog.plugins().all(|plugin| plugin.name != *name),
            "imvar has a `{name}` of its own. Choose another name."
        );
        let is_taken =
            Path::new(name).read_dir().map_or(Path::new(name).exists(), |mut inside| inside.next().is_some());
        ensure!(!is_taken, "{name} is there already. Choose another name, or another folder to start in.");
        Ok(())
    }
}

/// How a manifest finds the interface at the given place.
fn source(sdk: &str) -> anyhow::Result<String> {
    // Cargo takes URLs only, so git's short form `user@host:path` is spelt out.
    let short_form = sdk.split_once(':').filter(|(host, _)| host.contains('@') && !host.contains('/'));
    if let Some((host, path)) = short_form {
        return Ok(format!("git = {}", Value::from(format!("ssh://{host}/{path}"))));
    }
    if sdk.contains("://") {
        return Ok(format!("git = {}", Value::from(sdk)));
    }
    let is_sdk = |folder: &PathBuf| {
        std::fs::read_to_string(folder.join("Cargo.toml")).is_ok_and(|it| it.contains(&format!("name = \"{SDK}\"")))
    };
    let folder = [Path::new(sdk).join("core/api"), sdk.into()].into_iter().find(is_sdk).with_context(|| {
        format!("--sdk {sdk}: {SDK} is not there. Name a checkout of imvar or a git URL, or leave --sdk out.")
    })?;
    Ok(format!("path = {}", Value::from(dunce::canonicalize(folder)?.to_string_lossy())))
}
