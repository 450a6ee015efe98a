use std::collections::HashSet;

use crate::Branch;

/// What a generator can tell of one of its scripts without running it.
#[derive(Clone, Debug, Default)]
pub struct Script {
    /// An id for each stretch of its text that a case may or may not enter, which changes with that text. A source
    /// event's value lists those that were entered.
    pub parts: HashSet<String>,
    /// Every branch that it has.
    pub branches: Vec<Branch>,
}
