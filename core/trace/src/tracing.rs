//! What a generator is asked for.

use std::fmt::{self, Display};
use std::str::FromStr;

/// How a generator is to run. The default is a routine run, in which no instrument fires.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tracing {
    /// An instrument fires if its own priority is at most this.
    pub priority: u32,
    /// The order in which objects are selected for drawing.
    pub order: Order,
}

impl Tracing {
    /// The priority of branches, and of the sources that were used.
    pub const BRANCHES: u32 = 1;
    /// The priority of drawn objects.
    pub const OBJECTS: u32 = 2;
    /// The priority of values, which makes a full trace.
    pub const VALUES: u32 = 3;

    /// A priority, with the usual order.
    pub fn at(priority: u32) -> Self {
        Self { priority, order: Order::Forward }
    }
}

/// The order in which objects are selected for drawing. It is written as `IMVAR_ORDER` holds it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// The generator's own.
    #[default]
    Forward,
    /// The last first.
    Reverse,
    /// A random one, which this seed repeats.
    Shuffle(u64),
}

impl Order {
    /// Puts objects that are in the generator's own order into this one.
    pub fn arrange<T>(self, objects: &mut [T]) {
        match self {
            Self::Forward => {}
            Self::Reverse => objects.reverse(),
            Self::Shuffle(seed) => fastrand::Rng::with_seed(seed).shuffle(objects),
        }
    }
}

impl Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Forward => f.write_str("forward"),
            Self::Reverse => f.write_str("reverse"),
            Self::Shuffle(seed) => write!(f, "shuffle:{seed}"),
        }
    }
}

impl FromStr for Order {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "forward" => Ok(Self::Forward),
            "reverse" => Ok(Self::Reverse),
            _ => (text.strip_prefix("shuffle:").and_then(|seed| seed.parse().ok()).map(Self::Shuffle))
                .ok_or("write forward, reverse or shuffle:SEED, with a whole number as the seed"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shuffle_is_repeated_by_its_seed() {
        let arranged = |order: &str| {
            let mut objects: Vec<_> = (0..20).collect();
            order.parse::<Order>().unwrap().arrange(&mut objects);
            objects
        };
        assert_eq!(arranged("shuffle:1"), arranged("shuffle:1"));
        assert_ne!(arranged("shuffle:1"), arranged("shuffle:2"));
        assert_eq!(arranged("reverse")[0], 19);
    }
}
