//! The `[harm]` of a profile: which findings matter most, whatever their amounts.

use super::ProfileError;
use super::step::Step;
use super::tree::Node;
use crate::outcome::own;
use crate::{Catalog, Finding, Harm, suggestion};

/// Stands for all that the table does not name.
const OTHERS: &str = "*";

/// Names of plugins, of metrics, of `METRIC:PART` and of `METRIC:PART:KIND`, most harmful first.
#[derive(Clone, Debug, Default)]
pub(crate) struct HarmOrder(Vec<(String, Harm)>);

impl HarmOrder {
    pub(super) fn parse(table: Option<&Node>, catalog: &Catalog, steps: &[Step]) -> Result<Self, ProfileError> {
        let Some(table) = table else { return Ok(Self::default()) };
        let levels = [("high", Harm::High), ("medium", Harm::Medium), ("low", Harm::Low)];
        table.only_keys("key", &levels.map(|(key, _)| key))?;
        // With the catalog's, so that a profile may turn off a plugin that the one it extends has ranked.
        let plugins = catalog.plugins().chain(steps.iter().map(Step::description));
        let names = plugins.flat_map(|plugin| plugin.metrics.iter().map(|it| &it.name).chain([&plugin.name]));
        let names = names.chain(steps.iter().map(|step| &step.name)).map(String::as_str);
        let known: Vec<_> = names.chain(own::ALL).chain([OTHERS]).collect();

        let mut order = Vec::new();
        for (list, harm) in levels.into_iter().filter_map(|(key, harm)| Some((table.get(key)?, harm))) {
            for entry in list.texts()? {
                let name = entry.split_once(':').map_or(entry, |(metric, _)| metric);
                if !known.contains(&name) {
                    let suggestion = suggestion(name, known.iter().copied());
                    return Err(list.error(format!("unknown plugin or metric `{name}`. {suggestion}")));
                }
                order.push((entry.to_owned(), harm));
            }
        }
        Ok(Self(order))
    }

    /// The place of the entry that names a finding most narrowly, counted from 1, and its harm.
    pub(crate) fn of(&self, finding: &Finding) -> Option<(usize, Harm)> {
        if self.0.is_empty() {
            return None;
        }
        let place = |name: &str| self.0.iter().position(|(entry, _)| entry == name);
        let with_part = finding.part.as_ref().map(|part| format!("{}:{part}", finding.metric));
        let with_kind = with_part.as_ref().zip(finding.kind.as_ref()).map(|(name, kind)| format!("{name}:{kind}"));
        let narrow = [with_kind.as_deref(), with_part.as_deref()].into_iter().flatten();
        let place = narrow.chain([&finding.metric, &finding.plugin, OTHERS]).find_map(place)?;
        Some((place + 1, self.0[place].1))
    }
}
