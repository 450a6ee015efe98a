//! A sum of terms in the predictors, as a pattern maker would write it.

use serde::{Deserialize, Serialize};

use crate::predictors::Predictors;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Term {
    Plain(usize),
    Product(usize, usize),
    /// How far an [`Excess`] is past a knot; 0 below that. It follows a `max` or a `min` in the model.
    Hinge(Excess, f64),
}

/// One predictor, less another if there is one. Models branch on such.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Excess {
    pub(crate) of: usize,
    pub(crate) less: Option<usize>,
}

impl Excess {
    /// Each of some predictors, and the difference of each two.
    pub(crate) fn all(predictors: &[usize]) -> impl Iterator<Item = Self> {
        predictors.iter().enumerate().flat_map(|(place, &of)| {
            predictors[..place].iter().copied().map(Some).chain([None]).map(move |less| Self { of, less })
        })
    }

    pub(crate) fn at(self, row: &[f64]) -> f64 {
        row[self.of] - self.less.map_or(0.0, |less| row[less])
    }

    fn text(self, constant: f64, predictors: &Predictors) -> String {
        let less = self.less.map(|less| (-1.0, predictors.name(less)));
        sum([(1.0, predictors.name(self.of))].into_iter().chain(less), constant)
    }
}

impl Term {
    pub(crate) fn at(self, row: &[f64]) -> f64 {
        match self {
            Self::Plain(predictor) => row[predictor],
            Self::Product(first, second) => row[first] * row[second],
            Self::Hinge(excess, knot) => (excess.at(row) - knot).max(0.0),
        }
    }

    fn uses(self, predictor: usize) -> bool {
        match self {
            Self::Plain(own) => own == predictor,
            Self::Product(first, second) => [first, second].contains(&predictor),
            Self::Hinge(Excess { of, less }, _) => of == predictor || less == Some(predictor),
        }
    }

    fn text(self, predictors: &Predictors) -> String {
        let name = |predictor| predictors.name(predictor);
        match self {
            Self::Plain(predictor) => name(predictor),
            Self::Product(first, second) if first == second => format!("{}²", name(first)),
            Self::Product(first, second) => format!("{} × {}", name(first), name(second)),
            Self::Hinge(excess, knot) => format!("max({}, 0)", excess.text(-knot, predictors)),
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Formula {
    pub(crate) constant: f64,
    /// Each with its factor.
    pub(crate) terms: Vec<(Term, f64)>,
}

impl Formula {
    pub(crate) fn at(&self, row: &[f64]) -> f64 {
        self.terms.iter().fold(self.constant, |sum, (term, factor)| sum + factor * term.at(row))
    }

    pub(crate) fn uses(&self, predictor: usize) -> bool {
        self.terms.iter().any(|(term, _)| term.uses(predictor))
    }

    pub(crate) fn text(&self, predictors: &Predictors) -> String {
        let mut terms = self.terms.clone();
        terms.sort_by_key(|(term, factor)| (!matches!(term, Term::Plain(_)), *factor < 0.0));
        let parts = terms.into_iter().map(|(term, factor)| (factor, term.text(predictors)));
        sum(parts, (self.constant * 10.0).round() / 10.0)
    }
}

fn sum(parts: impl Iterator<Item = (f64, String)>, constant: f64) -> String {
    let multiples = parts.map(|(factor, name)| match &*digits(factor.abs()) {
        "1" => (factor, name),
        size => (factor, format!("{size} × {name}")),
    });
    let all = multiples.chain((constant != 0.0).then(|| (constant, digits(constant.abs()))));
    let signed = all.enumerate().map(|(place, (factor, text))| match (place, factor < 0.0) {
        (0, false) => text,
        (0, true) => format!("−{text}"),
        (_, false) => format!(" + {text}"),
        (_, true) => format!(" − {text}"),
    });
    signed.reduce(|sum, part| sum + &part).unwrap_or_else(|| "0".to_owned())
}

/// To four significant digits, which keeps a length of a metre to half a millimetre.
fn digits(size: f64) -> String {
    format!("{size:.3e}").parse::<f64>().unwrap_or(size).to_string()
}
