//! A genetic search for the inputs on which a function fails. It knows no suite and no image.
//!
//! A [`Space`] says which inputs there are. [`hunt`] calls a function with some of them, as a [`Plan`] says, and steers
//! by each [`Outcome`]. What it has [`Found`] is every test, and each distinct [`Fault`] in its smallest form.
//!
//! The search depends on nothing but its arguments and the outcomes. To resume one, start it again with a function
//! that remembers.

mod faults;
mod genetic;
mod history;
mod outcome;
mod pairwise;
mod plan;
mod search;
mod shrink;
mod space;
mod stop;

pub use faults::{Condition, Fault};
pub use outcome::{Outcome, Severity, Symptom};
pub use plan::{Plan, Strategy, Tuning};
pub use search::{Found, Test, hunt};
pub use space::{Coupling, Declared, Inputs, Space};
pub use stop::Stopped;
