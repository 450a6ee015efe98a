use super::rows::LeftoverRow;
use super::{Object, Path, Scene};
use crate::Value;

/// Something in an image that is no object and belongs to none: a line beside the pieces, a caption, a logo.
///
/// A reader drops nothing. What it is sure is no part of the work is *furniture*; all else is *the rest*.
#[derive(Clone, Copy, Debug)]
pub struct Leftover<'s> {
    pub(super) content: Object<'s>,
    is_furniture: bool,
}

impl<'s> Leftover<'s> {
    /// The key of [`text`](Self::text) among its attributes.
    pub const TEXT: &'static str = "text";
    /// The key of [`digest`](Self::digest).
    pub const DIGEST: &'static str = "digest";
    pub(super) const GIST: &'static str = "gist";
    pub(super) const FAULT: &'static str = "fault";
    pub(super) const DOUBT: &'static str = "doubt";

    pub(super) fn new(scene: &'s Scene<'s>, row: &'s LeftoverRow, index: usize) -> Self {
        Self { content: Object { scene, row: &row.content, index }, is_furniture: row.is_furniture }
    }

    /// Its place in [`Scene::leftovers`].
    pub fn index(&self) -> usize {
        self.content.index()
    }

    /// A noun for it, such as "line" or "test square".
    pub fn name(&self) -> &'s str {
        self.content.name()
    }

    /// Whether it is known to be no part of the work.
    pub fn is_furniture(&self) -> bool {
        self.is_furniture
    }

    /// Its words, if it is a line of text. Its one path is then the place where it stands.
    pub fn text(&self) -> Option<&'s str> {
        self.attribute(Self::TEXT)?.as_text()
    }

    /// The [gist](crate::piece::Text::gist) of those words.
    pub fn gist(&self) -> Option<&'s str> {
        self.attribute(Self::GIST)?.as_text()
    }

    /// A fingerprint, if the reader could not apply it. It holds only within one run of imvar.
    pub fn digest(&self) -> Option<i64> {
        if let Value::Integer(digest) = self.attribute(Self::DIGEST)? { Some(digest) } else { None }
    }

    /// Whether it is a fault of the file, such as a missing page.
    pub fn is_fault(&self) -> bool {
        self.attribute(Self::FAULT).is_some()
    }

    /// What the reader is not sure of, for a person to read, if it is such a note. Its one path is then the place.
    pub fn doubt(&self) -> Option<&'s str> {
        self.attribute(Self::DOUBT)?.as_text()
    }

    /// Its keys and values.
    pub fn attributes(&self) -> impl ExactSizeIterator<Item = (&'s str, Value<'s>)> + Clone + use<'s> {
        self.content.attributes()
    }

    /// The first value of a key.
    pub fn attribute(&self, key: &str) -> Option<Value<'s>> {
        self.content.attribute(key)
    }

    /// Its lines.
    pub fn paths(&self) -> impl ExactSizeIterator<Item = Path<'s>> + Clone + use<'s> {
        self.content.paths()
    }
}
