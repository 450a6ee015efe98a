//! The files that a new plugin starts as.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use imvar_engine::Catalog;
use serde_json::Value;

/// The interface's package, and the folder of its copy in the new crate.
const SDK: &str = "imvar-api";

/// Cargo leaves a folder with a `Cargo.toml` out of a package, so none of these has its real name.
const TEMPLATE: [(&str, &str); 4] = [
    ("Cargo.toml", include_str!("template/manifest.toml")),
    ("src/lib.rs", include_str!("template/lib.rs")),
    ("profile.toml", include_str!("template/profile.toml")),
    (".gitignore", "/target\n"),
];

/// What Python is called on this system.
pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };

/// What [`plugin`] or [`python_plugin`] started.
#[derive(Debug)]
#[non_exhaustive]
pub struct NewPlugin {
    /// The file that has its invariant, from its folder.
    pub source: String,
    /// Its script, or where a release build will put its library, from its folder.
    pub library: String,
    /// The text of a profile that uses it.
    pub profile: String,
}

/// Starts a crate with a small invariant, a test and a profile, in a new folder of `parent`.
///
/// `sdk` is a checkout or a git URL to take the plugin interface from. Without one, the crate gets a copy.
pub fn plugin(catalog: &Catalog, parent: &Path, name: &str, sdk: Option<&str>) -> anyhow::Result<NewPlugin> {
    let folder = parent.join(name);
    check_name(catalog, name, &folder)?;
    let library = format!("target/release/{DLL_PREFIX}{}{DLL_SUFFIX}", name.replace('-', "_"));
    let dependency = sdk.map_or_else(|| Ok(format!("path = \"{SDK}\"")), source)?;
    let fill = |text: &str| {
        text.replace("@name@", name).replace("@library@", &library).replace("sdk = \"@sdk@\"", &dependency)
    };

    let own = TEMPLATE.map(|(path, text)| (PathBuf::from(path), fill(text)));
    let copy = imvar_api::sources::FILES.iter().filter(|_| sdk.is_none());
    let copy: Vec<_> = copy.map(|&(path, text)| (Path::new(SDK).join(path), text.to_owned())).collect();
    let files: Vec<_> = own.iter().chain(&copy).map(|(path, text)| (path.as_path(), text.as_bytes())).collect();
    super::write(&folder, &files)?;
    Ok(NewPlugin { profile: fill(include_str!("template/profile.toml")), source: "src/lib.rs".to_owned(), library })
}

/// Starts a script with a small invariant, a test and a profile, in a new folder of `parent`.
pub fn python_plugin(catalog: &Catalog, parent: &Path, name: &str) -> anyhow::Result<NewPlugin> {
    let folder = parent.join(name);
    check_name(catalog, name, &folder)?;
    ensure!(name != "imvar", "a script of that name would hide the package. Choose another name.");
    let script = format!("{}.py", name.replace('-', "_"));
    let fill = |text: &str| text.replace("@name@", name).replace("@script@", &script).replace("@python@", PYTHON);
    let profile = fill(include_str!("template/python/profile.toml"));
    let (source, test) = (fill(include_str!("template/python/plugin.py")), format!("test_{script}"));
    let files = [
        (script.as_str(), source.as_str()),
        (&test, include_str!("template/python/test.py")),
        ("profile.toml", &profile),
        (".gitignore", "__pycache__\n"),
    ];
    super::write(&folder, &files.map(|(path, text)| (Path::new(path), text.as_bytes())))?;
    Ok(NewPlugin { source: script.clone(), library: script, profile })
}

fn check_name(catalog: &Catalog, name: &str, folder: &Path) -> anyhow::Result<()> {
    ensure!(
        name.starts_with(|it: char| it.is_ascii_alphabetic())
            && name.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it)),
        "`{name}` cannot name a plugin. Start with a letter, and use only letters, digits, `-` and `_`."
    );
    ensure!(
        name.replace('_', "-") != SDK && catalog.plugins().all(|plugin| plugin.name != name),
        "imvar has a `{name}` of its own. Choose another name."
    );
    let is_taken = folder.read_dir().map_or(folder.exists(), |mut inside| inside.next().is_some());
    ensure!(!is_taken, "{name} is there already. Choose another name, or another folder to start in.");
    Ok(())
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
