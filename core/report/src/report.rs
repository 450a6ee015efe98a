use imvar_engine::{Bands, Case, Verdict};
use serde::Serialize;

/// The results of many cases, in the order of their names.
#[derive(Clone, Debug)]
pub struct Report {
    pub(crate) cases: Vec<Case>,
    /// What messages call the total that the bands are of, and the bands.
    pub(crate) bands: Option<(String, Vec<Band>)>,
}

/// How many cases changed by an amount in some range.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Band {
    pub(crate) range: String,
    pub(crate) cases: usize,
}

impl Report {
    /// Gathers cases, and counts them in the profile's bands if it has any.
    pub fn new(mut cases: Vec<Case>, bands: Option<&Bands>) -> Self {
        cases.sort_by(|a, b| a.name.cmp(&b.name));
        let bands = bands.map(|bands| {
            let counted = bands.count(&cases).into_iter().map(|(range, cases)| Band { range, cases });
            (bands.label().to_owned(), counted.collect())
        });
        Self { cases, bands }
    }

    /// The cases.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// The worst verdict of any case.
    pub fn verdict(&self) -> Verdict {
        self.cases.iter().map(|case| case.verdict).max().unwrap_or_default()
    }
}
