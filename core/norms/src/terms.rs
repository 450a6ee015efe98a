//! Proposes the terms that a number's formula may have.

use nalgebra::{DMatrix, DVector};

use crate::formula::{Excess, Formula, Term};
use crate::selection::{Model, select};

/// A hinge is tried at so many knots, which part the cases evenly.
const KNOTS: usize = 7;

/// A sum of predictors if that is exact, as most of a drafting script is; else with products and hinges too.
pub(crate) fn formula(rows: &[&[f64]], target: &DVector<f64>, noise: f64) -> (Formula, Model) {
    let fitted = |terms: &[Term], start: &[usize]| {
        let candidates = DMatrix::from_fn(rows.len(), terms.len(), |case, term| terms[term].at(rows[case]));
        select(candidates, target, start, noise)
    };
    let mut terms: Vec<_> = (0..rows[0].len()).map(Term::Plain).collect();
    let mut model = fitted(&terms, &[]);
    let chosen: Vec<_> = model.factors.iter().map(|&(predictor, _)| predictor).collect();
    if model.error() > noise {
        terms.extend(products(&chosen).chain(Excess::all(&chosen).flat_map(|excess| hinges(excess, rows))));
        let bent = fitted(&terms, &chosen);
        model = if bent.error() < model.error() { bent } else { model };
    }
    let terms = model.factors.iter().map(|&(term, factor)| (terms[term], factor)).collect();
    (Formula { constant: model.constant, terms }, model)
}

fn products(predictors: &[usize]) -> impl Iterator<Item = Term> {
    Excess::all(predictors).map(|Excess { of, less }| Term::Product(less.unwrap_or(of), of))
}

fn hinges(excess: Excess, rows: &[&[f64]]) -> impl Iterator<Item = Term> + use<> {
    let mut values: Vec<_> = rows.iter().map(|row| excess.at(row)).collect();
    values.sort_unstable_by(f64::total_cmp);
    let knots = (1..=KNOTS).map(move |knot| values[knot * values.len() / (KNOTS + 1)]);
    knots.chain(excess.less.map(|_| 0.0)).map(move |knot| Term::Hinge(excess, knot))
}
