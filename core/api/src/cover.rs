use crate::Role;

/// A kind of changed ink that a metric can account for. See [`Metric::covering`](crate::Metric::covering).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Cover {
    /// The paths of one role, with the strokes that they are drawn with.
    Lines(Role),
    /// A line of text that says something else. A reading accounts for the lines that are its old and its new value.
    Words,
    /// A line of text that differs only in a date, a time or a version.
    Dates,
    /// Ink that has no role, such as a logo.
    Other,
    /// How objects lie to each other.
    Layout,
}

impl Cover {
    /// The bits of the lines of every role, and of those that have none.
    pub(crate) const ALL_LINES: u32 = ((1 << Self::FIRST_OTHER_BIT) - 1) | Self::Other.bit();
    /// The bits before it are those of the roles.
    const FIRST_OTHER_BIT: u32 = 24;

    pub(crate) const fn bit(self) -> u32 {
        1 << match self {
            Self::Lines(role) => role.number(),
            Self::Words => Self::FIRST_OTHER_BIT,
            Self::Dates => Self::FIRST_OTHER_BIT + 1,
            Self::Other => Self::FIRST_OTHER_BIT + 2,
            Self::Layout => Self::FIRST_OTHER_BIT + 3,
        }
    }
}
