use abi_stable::StableAbi;
use abi_stable::std_types::RString;

/// A field of a file that its reader made no use of. The engine compares these, and no plugin needs to.
#[doc(hidden)]
#[repr(C)]
#[derive(Clone, Debug, PartialEq, Eq, StableAbi)]
pub struct HeaderField {
    pub name: RString,
    /// The value as JSON, or else a hash of it.
    pub content: RString,
    /// Whether the content is a hash, which no output shows.
    pub is_hashed: bool,
    /// Whether a difference in it is only a note.
    pub is_incidental: bool,
}
