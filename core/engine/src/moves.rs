//! What moved in a case without being a finding. Bodies differ in which changes pass a limit, so groups need this too.

use imvar_api::Direction;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::outcome::DirectionSchema;

/// An object of a case that needs review, in which something moved.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MovedObject {
    /// Its name; `None` for the whole image.
    pub name: Option<String>,
    /// The width and the height of its outline in the baseline, if it has seams.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub size: Option<[f64; 2]>,
    /// Where its seams are, since another body's may have other names.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub seams: Vec<Seam>,
    /// Its changes that are within their limits.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Move>,
}

/// A seam of a piece in the baseline.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Seam {
    /// Its name.
    pub name: String,
    /// Where its middle is, as shares of the piece's width and height.
    pub place: [f64; 2],
}

/// A change that is within its limit, and more than a tenth of that. Its keys are those of a finding.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Move {
    /// The metric's name.
    pub metric: String,
    /// The part of the object, such as a seam.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub part: Option<String>,
    /// What kind of change it is.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kind: Option<String>,
    /// Which way a line moved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<DirectionSchema>")]
    pub direction: Option<Direction>,
    /// The number that was judged.
    pub value: f64,
    /// How much of its limit it uses, up to 1.
    pub share: f64,
}
