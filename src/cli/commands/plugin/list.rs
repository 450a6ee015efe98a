use clap::Args;
use imvar_api::{Harmless, SettingKind};
use imvar_engine::{Catalog, Description, Profile};
use imvar_report::text::plain;
use schemars::JsonSchema;
use serde::Serialize;

use crate::output::{Exit, Format};

/// List plugins, with their metrics and settings
#[derive(Debug, Args)]
#[command(after_help = "Examples:\n  imvar plugin list\n  imvar plugin list --profile profile.toml")]
pub(crate) struct List {
    /// List this profile's plugins, loaded ones too [default: all that are built in]
    #[arg(long, value_name = "NAME-OR-FILE")]
    profile: Option<String>,

    /// How to write the list
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Serialize, JsonSchema)]
pub(crate) struct Plugins<'a> {
    plugins: Vec<Listed<'a>>,
}

/// What a plugin says of itself.
#[derive(Serialize, JsonSchema)]
#[schemars(rename = "Plugin")]
struct Listed<'a> {
    name: &'a str,
    version: &'a str,
    about: &'a str,
    /// The kinds of scene that it measures.
    spaces: Vec<&'static str>,
    metrics: Vec<Metric<'a>>,
    settings: Vec<Setting<'a>>,
    /// The harmless changes that it claims to leave its numbers as they are.
    #[schemars(with = "Vec<String>")]
    unmoved_by: &'a [Harmless],
}

#[derive(Serialize, JsonSchema)]
struct Metric<'a> {
    name: &'a str,
    label: &'a str,
    unit: &'a str,
    /// Whether it exists for the whole scene only.
    of_scene: bool,
    meaning: &'a str,
}

#[derive(Serialize, JsonSchema)]
struct Setting<'a> {
    name: &'a str,
    #[schemars(with = "String")]
    kind: SettingKind,
    meaning: &'a str,
}

impl<'a> Listed<'a> {
    fn new(plugin: &'a Description) -> Self {
        let Description { name, version, about, metrics, settings, unmoved_by, .. } = plugin;
        let metrics = metrics.iter().map(|imvar_api::Metric { name, label, unit, of_scene, meaning, .. }| Metric {
            name,
            label,
            unit,
            of_scene: *of_scene,
            meaning,
        });
        let settings = settings.iter().map(|it| Setting { name: &it.name, kind: it.kind, meaning: &it.meaning });
        Self {
            name,
            version,
            about,
            spaces: spaces(plugin),
            metrics: metrics.collect(),
            settings: settings.collect(),
            unmoved_by,
        }
    }
}

impl List {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let profile = self.profile.as_deref().map(|name| Profile::resolve(catalog, name, &[])).transpose()?;
        let plugins: Vec<_> = match &profile {
            Some(profile) => profile.plugins().map(|(_, description)| description).collect(),
            None => catalog.plugins().collect(),
        };
        let paragraphs: Vec<_> = plugins.iter().map(|plugin| explain(plugin).join("\n")).collect();
        let document = Plugins { plugins: plugins.into_iter().map(Listed::new).collect() };
        self.format.print(&document, |out| writeln!(out, "{}", paragraphs.join("\n\n")))?;
        Ok(Exit::Passed)
    }
}

/// What a plugin says of itself, in lines for people.
pub(crate) fn explain(plugin: &Description) -> Vec<String> {
    let Description { name, version, about, metrics, settings, .. } = plugin;
    let title = format!("{} ({})", format!("{name} {version}").trim_end(), spaces(plugin).join(", "));
    let metrics = metrics.iter().map(|metric| {
        let meaning = if metric.meaning.is_empty() { &metric.label } else { &metric.meaning };
        let unit = if metric.unit.is_empty() { String::new() } else { format!(" [{}]", metric.unit) };
        format!("  {:24} {meaning}{unit}", metric.name)
    });
    let settings = settings.iter().map(|it| explain_setting(&it.name, it.kind, &it.meaning));
    let title = if about.is_empty() { title } else { format!("{title}: {about}") };
    [title].into_iter().chain(metrics).chain(settings).map(|line| plain(line.trim_end())).collect()
}

pub(crate) fn explain_setting(name: &str, of: SettingKind, meaning: &str) -> String {
    format!("  {name:24} Setting, {}. {meaning}", kind(of))
}

fn spaces(plugin: &Description) -> Vec<&'static str> {
    plugin.spaces.iter().map(|space| space.name()).collect()
}

fn kind(kind: SettingKind) -> &'static str {
    match kind {
        SettingKind::Flag => "true or false",
        SettingKind::Number => "a number",
        SettingKind::Text => "a string",
        SettingKind::List => "a list of strings",
        SettingKind::Lists => "a table of lists",
        SettingKind::Numbers => "a table of numbers",
        SettingKind::Boxes => "a list of boxes",
        _ => "of a type that needs a later imvar",
    }
}
