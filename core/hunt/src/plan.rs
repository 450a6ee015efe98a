//! How a hunt is to go.

use std::num::NonZeroUsize;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// Everything besides the space and the outcomes that decides the course of a hunt.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    /// How tests are chosen.
    pub strategy: Strategy,
    /// The most runs, shrinking included.
    pub budget: usize,
    /// How many runs one call of the function counts as.
    pub runs_per_test: NonZeroUsize,
    /// Decides every random choice.
    pub seed: u64,
    /// Whether to heed no stop rule but the budget.
    pub keep_going: bool,
    /// Whether to spend runs on shrinking.
    pub shrink: bool,
    /// The settings of the method.
    pub tuning: Tuning,
}

impl Default for Plan {
    fn default() -> Self {
        Self {
            strategy: Strategy::Genetic,
            budget: 500,
            runs_per_test: NonZeroUsize::MIN,
            seed: 1,
            keep_going: false,
            shrink: true,
            tuning: Tuning::default(),
        }
    }
}

/// How tests are chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Strategy {
    /// Bred from the tests that failed, came near a limit, or took a rare branch.
    Genetic,
    /// As they occur in practice.
    Random,
    /// So that every two classes meet soon.
    Pairwise,
}

impl FromStr for Strategy {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "genetic" => Ok(Self::Genetic),
            "random" => Ok(Self::Random),
            "pairwise" => Ok(Self::Pairwise),
            _ => Err("write genetic, random or pairwise"),
        }
    }
}

/// The coefficients of the fitness A = P + λ/M + μ·F, and the size of a generation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tuning {
    #[serde(deserialize_with = "coefficient")]
    pub(crate) lambda: f64,
    #[serde(deserialize_with = "coefficient")]
    pub(crate) mu: f64,
    #[serde(deserialize_with = "population")]
    pub(crate) population: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { lambda: 1.0, mu: 1.0, population: 12 }
    }
}

fn coefficient<'de, D: serde::Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
    let value = Some(f64::deserialize(from)?).filter(|value| value.is_finite() && *value >= 0.0);
    value.ok_or_else(|| serde::de::Error::custom("it must be a number from 0 up"))
}

fn population<'de, D: serde::Deserializer<'de>>(from: D) -> Result<usize, D::Error> {
    let size = Some(usize::deserialize(from)?).filter(|size| (2..=256).contains(size));
    size.ok_or_else(|| serde::de::Error::custom("`population` must be from 2 to 256"))
}
