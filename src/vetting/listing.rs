//! What was learned, for a person to read.

use imvar_engine::{Phrase, Profile};
use imvar_norms::{Breach, Fit, Outlier, Quantity};
use imvar_suite::Suite;
use schemars::JsonSchema;
use serde::Serialize;

use super::findings::off_the_norm;
use super::learning::Learned;
use super::schema::{PRESENCE, Schema};

/// The norms of one model.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct ModelNorms {
    /// Its stem.
    pub model: String,
    /// How many accepted cases they were learned from.
    pub cases: usize,
    /// How many it takes to vet an order.
    pub fewest_cases: usize,
    /// What each number should be.
    pub numbers: Vec<NumberNorm>,
    /// The seams that match in length, as rules for a profile. They are only suggested.
    pub seam_rules: Vec<String>,
    /// The baselines that break a norm, and were left out of it.
    pub outliers: Vec<BrokenNorm>,
    /// The baselines that could not be read.
    pub unreadable: Vec<BrokenNorm>,
}

/// The norm of one number.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct NumberNorm {
    /// The object's name; `None` for the whole image.
    pub object: Option<String>,
    /// The metric's name.
    pub metric: String,
    /// What the formula gives, in words.
    pub name: String,
    /// In the names of the inputs.
    pub formula: String,
    /// The inputs that the formula has.
    pub inputs: Vec<String>,
    /// How many terms it has, besides its constant.
    pub terms: usize,
    /// How far an order of a usual body may be from it.
    pub limit: f64,
    /// That of the number and the limit.
    pub unit: String,
    /// How many accepted cases it rests on.
    pub cases: usize,
    /// Whether it is one of those that say most of an object, as a seam's length does.
    pub is_main: bool,
}

/// An accepted case that is unlike the others.
#[derive(Clone, Debug, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct BrokenNorm {
    /// Its name.
    pub case: String,
    /// The object that differs most.
    pub object: Option<String>,
    /// How, in words for people.
    pub message: String,
}

/// The norms of each of these models, by its path or its stem; of every model, if none is named.
pub fn norms(suite: &Suite, profile: &Profile, models: &[String]) -> anyhow::Result<Vec<ModelNorms>> {
    let of_model = |accepted: imvar_suite::Accepted| {
        let profile = profile.variant(&accepted.stem);
        let learned = Learned::of(suite, profile, &accepted)?;
        let mut fits: Vec<_> = learned.norms.fits().iter().collect();
        let first_of = |fit: &Fit| {
            let object = &learned.schema.dimensions[fit.quantity.column].object;
            learned.schema.dimensions.iter().position(|dimension| dimension.object == *object)
        };
        fits.sort_by_cached_key(|fit| first_of(fit));
        let unreadable =
            learned.unreadable.iter().cloned().map(|(case, message)| BrokenNorm { case, object: None, message });
        Ok(ModelNorms {
            model: accepted.stem,
            cases: learned.norms.cases(),
            fewest_cases: profile.vetting().fewest_cases,
            numbers: fits.into_iter().map(|fit| number(&learned, fit)).collect(),
            seam_rules: learned.seam_rules.clone(),
            outliers: learned.norms.outliers().into_iter().map(|outlier| broken(&learned, outlier)).collect(),
            unreadable: unreadable.collect(),
        })
    };
    suite.accepted(models, profile)?.into_iter().map(of_model).collect()
}

/// Such as `hem`, `width_mm` or `up_mm from the notch to the corner`.
pub(super) fn name(schema: &Schema, Quantity { column, from }: Quantity) -> String {
    let own = &schema.dimensions[column];
    match from {
        Some(from) => format!("{} from {} to {}", own.measure.metric, schema.dimensions[from].subject, own.subject),
        None if own.measure.is_seam => own.part.clone(),
        None if own.part.is_empty() => own.measure.metric.to_string(),
        None => format!("{} of the {}", own.measure.metric, own.part),
    }
}

fn number(learned: &Learned, fit: &Fit) -> NumberNorm {
    let dimension = &learned.schema.dimensions[fit.quantity.column];
    NumberNorm {
        object: dimension.object.clone(),
        metric: dimension.measure.metric.to_string(),
        name: name(&learned.schema, fit.quantity),
        formula: learned.norms.formula(fit),
        inputs: learned.norms.predictors_of(fit),
        terms: fit.terms(),
        limit: fit.limit(1.0),
        unit: dimension.measure.unit.to_string(),
        cases: fit.cases,
        is_main: dimension.measure.is_seam || dimension.part.is_empty(),
    }
}

fn broken(learned: &Learned, Outlier { case, breach }: Outlier) -> BrokenNorm {
    let (object, phrase) = match breach {
        Breach::Number { fit, excess } => {
            let dimension = &learned.schema.dimensions[learned.norms.fits()[fit].quantity.column];
            (dimension.object.clone(), off_the_norm(dimension, excess))
        }
        Breach::Fact(fact) => {
            let (object, metric) = &learned.schema.facts[fact];
            let form = if metric == PRESENCE { "it is {} in every other case" } else { "every other case has {}" };
            (Some(object.clone()), Phrase::new(form, &[&learned.norms.seen(fact).join(" or ")]))
        }
    };
    BrokenNorm { case: learned.cases[case].clone(), object, message: phrase.words() }
}
