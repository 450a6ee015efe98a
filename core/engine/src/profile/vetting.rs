use super::ProfileError;
use super::step::Step;
use super::tree::Node;
use crate::suggestion;

/// The `[vet]` of a profile: how an order is held against the norms of its model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Vetting {
    /// A number's limit is so many standard errors of its formula.
    pub errors: f64,
    /// It is also at least so many times the error of the worst accepted case.
    pub times_the_worst: f64,
    /// A length's limit is at least this.
    pub least_mm: f64,
    /// With fewer accepted cases, every order needs review.
    pub fewest_cases: usize,
    /// The metrics of plugins that get norms too.
    pub metrics: Vec<String>,
}

impl Vetting {
    pub(super) fn parse(table: Option<&Node>, steps: &[Step]) -> Result<Self, ProfileError> {
        table.map_or(Ok(()), |table| {
            table.only_keys("key", &["errors", "times_the_worst", "least_mm", "fewest_cases", "metrics"])
        })?;
        let key = |key| table?.get(key);
        let positive = |name, usual| {
            key(name).map_or(Ok(usual), |node| {
                node.number().ok().filter(|&number| number > 0.0).ok_or_else(|| node.must_be("above 0"))
            })
        };
        let (known, mut metrics) =
            (steps.iter().flat_map(Step::metrics).map(|metric| metric.name.as_str()), Vec::new());
        if let Some(list) = key("metrics") {
            for name in list.texts()? {
                if !known.clone().any(|known| known == name) {
                    return Err(list.error(format!("no plugin records `{name}`. {}", suggestion(name, known))));
                }
                metrics.push(name.to_owned());
            }
        }
        let fewest_cases = positive("fewest_cases", 20.0)? as usize;
        Ok(Self {
            errors: positive("errors", 6.0)?,
            times_the_worst: positive("times_the_worst", 2.5)?,
            least_mm: positive("least_mm", 1.0)?,
            fewest_cases,
            metrics,
        })
    }
}
