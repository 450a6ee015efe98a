//! Chooses the distances to learn among positions, which have no origin that means anything.
//!
//! The distances that the inputs predict best are likely those that the model drafts by. A minimum spanning tree of them
//! ties every position in.

use std::collections::{BTreeMap, HashMap};

use nalgebra::{DMatrix, DVector};

use crate::table::standard_deviation;
use crate::{FEWEST_CASES, Quantity, Table};

/// Of two distances that are predicted equally well, the one that varies less has the shorter formula.
const SIMPLICITY: f64 = 0.01;

/// Each number that is no position, then the distances. A distance comes after the one that ties its start in.
pub(crate) fn quantities(table: &Table, rows: &[Vec<f64>]) -> Vec<Quantity> {
    let (mut quantities, mut positions) = (Vec::new(), BTreeMap::<_, Vec<_>>::new());
    let mut basis_by_cases = HashMap::new();
    for (index, column) in table.numbers.iter().enumerate() {
        let cases: Vec<_> = (0..rows.len()).filter(|&case| column.values[case].is_finite()).collect();
        match column.axis {
            _ if cases.len() < FEWEST_CASES => {}
            None => quantities.push(Quantity { column: index, from: None }),
            Some(axis) => {
                let basis: &DMatrix<f64> =
                    basis_by_cases.entry(cases.clone()).or_insert_with_key(|cases| basis(rows, cases));
                let values = DVector::from_iterator(cases.len(), cases.iter().map(|&case| column.values[case]));
                let (left, mut residuals) = (&values - basis * basis.tr_mul(&values), vec![f64::NAN; rows.len()]);
                cases.iter().zip(&left).for_each(|(&case, &residual)| residuals[case] = residual);
                positions.entry(axis).or_default().push(Position {
                    column: index,
                    values: &column.values,
                    residuals,
                    cases,
                });
            }
        }
    }
    quantities.extend(positions.into_values().flat_map(spanning_tree));
    quantities
}

struct Position<'t> {
    column: usize,
    values: &'t [f64],
    /// What all predictors together leave of each. That of a distance is the difference of two of these.
    residuals: Vec<f64>,
    /// Those that have it.
    cases: Vec<usize>,
}

impl Position<'_> {
    /// Infinite if a case has this position and lacks the other, since it could then not be judged.
    fn cost_from(&self, other: &Self) -> f64 {
        let spread =
            |own: &[f64], others: &[f64]| standard_deviation(self.cases.iter().map(|&case| own[case] - others[case]));
        let cost = spread(&self.residuals, &other.residuals) + SIMPLICITY * spread(self.values, other.values);
        if cost.is_nan() { f64::INFINITY } else { cost }
    }
}

/// Orthonormal columns that span the predictors of some cases and a constant; at most half as many as there are cases.
fn basis(rows: &[Vec<f64>], cases: &[usize]) -> DMatrix<f64> {
    let mut matrix = DMatrix::from_fn(cases.len(), rows[0].len(), |case, predictor| rows[cases[case]][predictor]);
    for mut column in matrix.column_iter_mut() {
        column.add_scalar_mut(-column.mean());
        column.try_normalize_mut(f64::EPSILON);
    }
    let matrix = matrix.insert_column(0, 1.0);
    let count = matrix.ncols().min(cases.len() / 2);
    matrix.svd(true, false).u.map_or_else(|| DMatrix::zeros(cases.len(), 0), |vectors| vectors.columns(0, count).into())
}

/// Prim's algorithm, from the position that most cases have.
fn spanning_tree(mut positions: Vec<Position>) -> Vec<Quantity> {
    positions.sort_by_key(|position| std::cmp::Reverse(position.cases.len()));
    let mut loose: Vec<_> = (1..positions.len()).map(|own| (positions[own].cost_from(&positions[0]), own, 0)).collect();
    let mut tree = Vec::new();
    while let Some(cheapest) = (0..loose.len()).min_by(|&a, &b| loose[a].0.total_cmp(&loose[b].0)) {
        let (_, tied, from) = loose.swap_remove(cheapest);
        tree.push(Quantity { column: positions[tied].column, from: Some(positions[from].column) });
        for (cost, own, from) in &mut loose {
            let by_tied = positions[*own].cost_from(&positions[tied]);
            if by_tied < *cost {
                (*cost, *from) = (by_tied, tied);
            }
        }
    }
    tree
}
