use clap::Args;
use imvar_api::SettingKind;
use imvar_engine::{Catalog, Description, Profile};
use imvar_report::text::plain;
use serde_json::{Value, json};

use crate::output::{self, Exit, Format};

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

impl List {
    pub(super) fn run(&self, catalog: &Catalog) -> anyhow::Result<Exit> {
        let profile = self.profile.as_deref().map(|name| Profile::resolve(catalog, name, &[])).transpose()?;
        let plugins: Vec<_> = match &profile {
            Some(profile) => profile.plugins().map(|(_, description)| description).collect(),
            None => catalog.plugins().collect(),
        };
        output::print(|out| match self.format {
            Format::Text => {
                let paragraphs: Vec<_> = plugins.iter().map(|plugin| explain(plugin).join("\n")).collect();
                writeln!(out, "{}", paragraphs.join("\n\n"))
            }
            Format::Json => {
                let plugins: Vec<_> = plugins.iter().map(|plugin| as_json(plugin)).collect();
                writeln!(out, "{:#}", json!({ "schema": 1, "plugins": plugins }))
            }
        })?;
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
    let settings = settings.iter().map(|it| format!("  {:24} Setting, {}. {}", it.name, kind(it.kind), it.meaning));
    let title = if about.is_empty() { title } else { format!("{title}: {about}") };
    [title].into_iter().chain(metrics).chain(settings).map(|line| plain(line.trim_end())).collect()
}

fn as_json(plugin: &Description) -> Value {
    let mut json = json!(plugin);
    json["spaces"] = spaces(plugin).into();
    json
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
        _ => "of a type that needs a later imvar",
    }
}
