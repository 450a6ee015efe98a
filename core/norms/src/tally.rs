//! The values that a fact, such as a count, has in the accepted cases. A new case must have one of them.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::Inputs;
use crate::predictors::{Choice, Predictors};

/// Among so many cases that agree, a single one that differs is taken for a mistake.
const FEWEST_AGREEING: usize = 30;

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Tally {
    pub(crate) seen: Vec<String>,
    /// The choice that decides it, if one does, and the fact's value for each of its values.
    decided_by: Option<(usize, BTreeMap<Option<String>, String>)>,
    /// The one case that differs from all others.
    pub(crate) outlier: Option<usize>,
}

impl Tally {
    pub(crate) fn learn(values: &[Option<String>], inputs: &[Inputs], predictors: &Predictors) -> Self {
        let mut cases_by_value = BTreeMap::<&String, Vec<usize>>::new();
        for (case, value) in values.iter().enumerate() {
            value.iter().for_each(|value| cases_by_value.entry(value).or_default().push(case));
        }
        let by_choice = |choice: &Choice| {
            let mut decided = BTreeMap::new();
            let mut stated = values.iter().zip(inputs).filter_map(|(value, inputs)| Some((value.as_ref()?, inputs)));
            let agrees = stated
                .all(|(value, inputs)| decided.entry(choice.of(inputs)).or_insert_with(|| value.clone()) == value);
            agrees.then_some(decided)
        };
        let choices = predictors.choices.iter().enumerate().filter(|_| cases_by_value.len() > 1);
        let decided_by = choices.into_iter().find_map(|(index, choice)| Some((index, by_choice(choice)?)));

        let counts: Vec<_> = cases_by_value.values().collect();
        let outlier = match counts[..] {
            [lone, others] | [others, lone]
                if lone.len() == 1 && others.len() >= FEWEST_AGREEING && decided_by.is_none() =>
            {
                Some(lone[0])
            }
            _ => None,
        };
        cases_by_value.retain(|_, cases| Some(cases[0]) != outlier);
        Self { seen: cases_by_value.into_keys().cloned().collect(), decided_by, outlier }
    }

    /// The values that a case with these inputs may have.
    pub(crate) fn expected(&self, inputs: &Inputs, predictors: &Predictors) -> &[String] {
        let decided =
            self.decided_by.as_ref().and_then(|(choice, values)| values.get(&predictors.choices[*choice].of(inputs)));
        decided.map_or(&self.seen, std::slice::from_ref)
    }
}
