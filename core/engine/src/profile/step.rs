//! One plugin of a profile, with its settings and limits.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use imvar_api::{Cover, Metric, Reading, Readings};
use wildmatch::WildMatch;

use super::limit::Limit;
use super::tree::Node;
use super::{ProfileError, settings};
use crate::plugin::{COMMAND, OWN_KEYS, Plugin, Session};
use crate::worker::DEFAULT_TIMEOUT;
use crate::worker::command::Launch;
use crate::{Catalog, Clause, Description, Domain, SAME_INK_MM, Sameness, Usage};

/// The value of `compare` for a plugin that has nothing to judge until it is given a setting, and that would keep a
/// comparison from passing over unchanged objects.
pub(super) const WITH_SETTINGS: &str = "with-settings";

pub(crate) struct Step {
    /// The plugin's name in the profile.
    pub(crate) name: String,
    plugin: Plugin,
    /// If not, it only measures and checks single images.
    pub(crate) compares: bool,
    /// As JSON, which is how they cross the ABI.
    settings: String,
    /// By the metric's index. Every result shares these.
    metric_names: Vec<Arc<str>>,
    /// By the metric's index.
    limits: Vec<Limit>,
    overrides: Vec<Override>,
}

/// Another limit on one metric, for the objects whose name matches.
struct Override {
    objects: WildMatch,
    metric: usize,
    limit: Limit,
}

/// The enabled plugins of a profile.
pub(super) fn all(catalog: &Catalog, domain: &dyn Domain, root: &Node) -> Result<Vec<Step>, ProfileError> {
    let tables = root.get("plugins").map_or(Ok(&[][..]), Node::entries)?;
    let mut steps = Vec::new();
    for table in tables {
        if table.get("enabled").map_or(Ok(true), Node::flag)? {
            steps.push(Step::new(find_plugin(catalog, table)?, domain, table)?);
        } else if table.get("library").or(table.get(COMMAND)).is_none() {
            // Or a misspelt name would leave the plugin on.
            find_plugin(catalog, table)?;
        }
    }
    if steps.is_empty() {
        return Err(root.error("it has no plugin, so nothing would be measured. Add a `[plugins.NAME]` table."));
    }
    for objects in root.get("objects").map_or(Ok(&[][..]), Node::entries)? {
        for limits in objects.entries()? {
            match steps.iter_mut().find(|step| step.name == limits.key) {
                Some(step) => step.add_overrides(&objects.key, limits)?,
                None if tables.iter().any(|disabled| disabled.key == limits.key) => {}
                None => return Err(limits.unknown("plugin", tables.iter().map(|table| table.key.as_str()))),
            }
        }
    }
    Ok(steps)
}

fn find_plugin(catalog: &Catalog, table: &Node) -> Result<Plugin, ProfileError> {
    let timeout = table.get("timeout_s").map_or(Ok(DEFAULT_TIMEOUT), seconds)?;
    if let Some(library) = table.get("library") {
        let path = library.origin.path(library.text()?);
        return Plugin::load(catalog.launcher, &path, timeout)
            .map_err(|why| library.error(format!("{} cannot be loaded: {why}", path.display())));
    }
    if let Some(command) = table.get(COMMAND) {
        return Plugin::start(&launch(command)?, timeout)
            .map_err(|why| command.error(format!("plugin `{}` cannot be loaded: {why}", table.key)));
    }
    let linked = catalog.linked(&table.key).ok_or_else(|| {
        let sources = ["library", COMMAND];
        let is_meant = |key: &&Node| sources.iter().any(|it| strsim::osa_distance(&key.key.to_lowercase(), it) <= 2);
        if let Some(misspelt) = table.entries().unwrap_or_default().iter().find(is_meant) {
            return misspelt.unknown("key", sources);
        }
        let mut error = table.unknown("plugin", catalog.plugins().map(|plugin| plugin.name.as_str()));
        error.problem.push_str(" One of your own needs `library = \"PATH\"`, or a `command`.");
        error
    })?;
    match table.get("timeout_s") {
        Some(timeout) => Err(timeout.error("`timeout_s` is for a plugin with a `library` or a `command`. Remove it.")),
        None => Ok(linked.clone()),
    }
}

fn launch(command: &Node) -> Result<Launch, ProfileError> {
    let words = command.leaf().and_then(|it| serde_json::from_value::<Vec<String>>(it.clone()).ok());
    let Some([program, arguments @ ..]) = words.as_deref() else {
        return Err(command.must_be(r#"a list of words, such as ["python3", "pockets.py"]"#));
    };
    let folder = std::path::absolute(command.origin.path(".")).map_err(|error| command.error(error.to_string()))?;
    Ok(Launch { program: program.clone(), arguments: arguments.to_vec(), folder })
}

fn seconds(node: &Node) -> Result<Duration, ProfileError> {
    let duration = Duration::try_from_secs_f64(node.number()?).ok().filter(|duration| !duration.is_zero());
    duration.ok_or_else(|| node.must_be("a number of seconds above 0"))
}

impl Step {
    fn new(plugin: Plugin, domain: &dyn Domain, table: &Node) -> Result<Self, ProfileError> {
        let description = &plugin.description;
        if !description.spaces.contains(&domain.space()) {
            return Err(table.error(format!(
                "plugin `{}` cannot measure the {} domain. Use it in another profile or, if it is your own, add \
                 `{}` to its spaces.",
                table.key,
                domain.name(),
                domain.space().name()
            )));
        }
        let declared = settings::declared(description);
        let setting_names = declared.iter().map(|(name, _)| *name);
        let metric_names = description.metrics.iter().map(|metric| metric.name.as_str());
        let command = table.get("library").is_none().then_some(COMMAND);
        let known: Vec<_> = metric_names.chain(setting_names).chain(OWN_KEYS).chain(command).collect();
        table.only_keys("metric or setting", &known)?;

        let given = declared.iter().filter_map(|(name, _)| table.get(name));
        let settings = serde_json::json!(settings::typed(given.clone(), &declared)?).to_string();
        let first_setting = given.into_iter().next();
        let blamed = first_setting.unwrap_or(table);
        let configured = plugin.session(&table.key, &settings).configure();
        configured.map_err(|failure| blamed.error(format!("plugin `{}`: {}", table.key, failure.why)))?;

        let limits = description.metrics.iter().map(|metric| {
            let none = Limit::none(metric.of_scene);
            table.get(&metric.name).map_or(Ok(none), |limit| none.with(limit, metric.of_scene))
        });
        let limits = limits.collect::<Result<_, _>>()?;
        let compares = match table.get("compare") {
            None => true,
            Some(node) if node.text().is_ok_and(|word| word == WITH_SETTINGS) => first_setting.is_some(),
            Some(node) => node.flag().map_err(|_| node.must_be(&format!("true, false or \"{WITH_SETTINGS}\"")))?,
        };
        let metric_names = description.metrics.iter().map(|metric| metric.name.as_str().into()).collect();
        Ok(Self { name: table.key.clone(), plugin, compares, settings, metric_names, limits, overrides: Vec::new() })
    }

    fn add_overrides(&mut self, pattern: &str, table: &Node) -> Result<(), ProfileError> {
        for entry in table.entries()? {
            let of_objects = self.metrics().iter().enumerate().filter(|(_, metric)| !metric.of_scene);
            let Some((metric, _)) = of_objects.clone().find(|(_, metric)| metric.name == entry.key) else {
                return Err(entry.unknown("metric of an object", of_objects.map(|(_, metric)| metric.name.as_str())));
            };
            let general = Some(self.limits[metric]).filter(|limit| limit.judges(false)).unwrap_or_default();
            let limit = general.with(entry, false)?;
            self.overrides.push(Override { objects: WildMatch::new_case_insensitive(pattern), metric, limit });
        }
        Ok(())
    }

    pub(super) fn files(&self) -> &[PathBuf] {
        &self.plugin.files
    }

    pub(super) fn description(&self) -> &Description {
        &self.plugin.description
    }

    pub(crate) fn object_patterns(&self) -> impl Iterator<Item = &WildMatch> {
        self.overrides.iter().map(|it| &it.objects)
    }

    pub(crate) fn has_limits(&self) -> bool {
        self.every_limit().any(Limit::is_set)
    }

    fn every_limit(&self) -> impl Iterator<Item = &Limit> {
        self.limits.iter().chain(self.overrides.iter().map(|it| &it.limit))
    }

    pub(crate) fn metrics(&self) -> &[Metric<String>] {
        &self.plugin.description.metrics
    }

    pub(crate) fn metric(&self, reading: Reading) -> &Metric<String> {
        &self.metrics()[reading.metric()]
    }

    pub(crate) fn metric_name(&self, reading: Reading) -> &Arc<str> {
        &self.metric_names[reading.metric()]
    }

    /// The limit that judges a reading of the named object, or of the whole scene. The last override wins.
    ///
    /// One in millimetres is widened by the images' [uncertainty](crate::Reader::uncertainty_mm).
    pub(crate) fn limit(&self, reading: Reading, object: Option<&str>, uncertainty_mm: f64) -> Option<Limit> {
        let room = if uncertainty_mm > 0.0 && self.metric(reading).unit == "mm" { uncertainty_mm } else { 0.0 };
        self.limit_on(reading.metric(), object).map(|limit| limit.widened(room))
    }

    /// As the profile has it, by the metric's index.
    pub(crate) fn limit_on(&self, metric: usize, object: Option<&str>) -> Option<&Limit> {
        let applies = |it: &&Override| it.metric == metric && object.is_some_and(|name| it.objects.matches(name));
        let limit = self.overrides.iter().rev().find(applies).map_or(&self.limits[metric], |it| &it.limit);
        limit.judges(object.is_none()).then_some(limit)
    }

    /// The objects that are named in full with a limit on a metric that 0 would break.
    pub(crate) fn least_by_name(&self, metric: usize) -> impl Iterator<Item = (&WildMatch, &Limit)> {
        let own = self.overrides.iter().filter(move |it| it.metric == metric && it.limit.range_breach(0.0).is_some());
        own.filter(|it| !it.objects.pattern().contains(['*', '?'])).map(|it| (&it.objects, &it.limit))
    }

    pub(crate) fn bounds_change(&self) -> bool {
        self.every_limit().any(Limit::bounds_change)
    }

    /// Whether the same ink leaves it nothing to find: its plugin says so, and no limit is finer than ink is compared.
    pub(crate) fn follows_ink(&self) -> bool {
        let is_too_fine =
            |(metric, limit): (&Metric<String>, &Limit)| metric.unit == "mm" && limit.finest() < 2.0 * SAME_INK_MM;
        self.plugin.description.follows_ink && !self.limits_by_metric().any(is_too_fine)
    }

    /// How alike two versions must be for it to have nothing to judge.
    pub(crate) fn content_with(&self) -> Sameness {
        let judges_dates = |(metric, limit): (&Metric<String>, &Limit)| metric.covers(Cover::Dates) && limit.is_set();
        // Only its objects can show whether a pattern matches any, and only a run whether a plugin from outside works.
        match self.compares && (self.has_limits() || !self.plugin.is_linked()) {
            true if !self.follows_ink() || !self.overrides.is_empty() => Sameness::None,
            true if self.limits_by_metric().any(judges_dates) => Sameness::Exactly,
            _ => Sameness::ButForNotes,
        }
    }

    fn limits_by_metric(&self) -> impl Iterator<Item = (&Metric<String>, &Limit)> {
        let overrides = self.overrides.iter().map(|it| (&self.metrics()[it.metric], &it.limit));
        self.metrics().iter().zip(&self.limits).chain(overrides)
    }

    pub(crate) fn ignores_unchanged(&self) -> bool {
        !self.compares || self.plugin.description.ignores_unchanged
    }

    /// Which limits on a command's metrics have any of these readings to judge.
    pub(crate) fn usage(&self, recorded: &[&Readings]) -> Usage {
        let mut usage = Usage::default();
        for (metric, _) in self.limits_by_metric().filter(|(_, limit)| self.plugin.is_command() && limit.is_set()) {
            let applies = recorded.iter().flat_map(|all| all.iter()).any(|one| self.metric(one).name == metric.name);
            usage.enter(Clause::Limit { plugin: self.name.clone(), metric: metric.name.clone() }, applies);
        }
        usage
    }

    /// A limit on a total that the plugin never records would let everything pass.
    pub(crate) fn ensure_totals(&self, readings: &Readings) -> Result<(), String> {
        for (metric, _) in self.limits.iter().enumerate().filter(|(_, limit)| limit.needs_total()) {
            let mut own = readings.iter().filter(|reading| reading.metric() == metric).peekable();
            if own.peek().is_some() && own.all(|reading| reading.subject().is_some()) {
                let (plugin, metric) = (&self.name, &self.metric_names[metric]);
                return Err(format!("plugin `{plugin}` records no total of `{metric}`. Take `of` out of its limit."));
            }
        }
        Ok(())
    }

    /// Begins the calls about one case.
    pub(crate) fn session(&self) -> Session<'_> {
        self.plugin.session(&self.name, &self.settings)
    }
}
