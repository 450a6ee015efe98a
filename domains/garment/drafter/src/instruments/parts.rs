//! A script's text, cut into parts: the top level, and each block within it that a draft may or may not enter.
//!
//! A part's id is a hash of its text less the parts within it, and of its place in the part around it. So if an edited
//! script still has every part that a draft entered, that draft would go exactly as it did.

use std::ops::Range;

use rhai::Position;

/// With 64 bits, no edit keeps an id by chance.
const ID_DIGITS: usize = 16;

/// A text in which Rhai's positions can be looked up.
pub(super) struct Text<'t> {
    pub(super) whole: &'t str,
    line_starts: Vec<usize>,
}

impl<'t> Text<'t> {
    pub(super) fn new(whole: &'t str) -> Self {
        let line_starts = [0].into_iter().chain(whole.match_indices('\n').map(|(offset, _)| offset + 1)).collect();
        Self { whole, line_starts }
    }

    /// In bytes. Rhai stops counting lines and columns at 65,535, so what lies past that has no offset.
    pub(super) fn offset(&self, position: Position) -> Option<usize> {
        let counted = |number: Option<usize>| number.filter(|&number| number < usize::from(u16::MAX))?.checked_sub(1);
        let start = *self.line_starts.get(counted(position.line())?)?;
        self.whole[start..].char_indices().nth(counted(position.position())?).map(|(offset, _)| start + offset)
    }

    /// What lies between two braces, if that is what the positions are of.
    pub(super) fn block(&self, open: Position, close: Position) -> Option<Range<usize>> {
        let (open, close) = (self.offset(open)?, self.offset(close)?);
        let bytes = self.whole.as_bytes();
        (open < close && bytes[open] == b'{' && bytes[close] == b'}').then_some(open + 1..close)
    }
}

pub(super) struct Part {
    pub(super) id: String,
    range: Range<usize>,
    parent: usize,
}

/// In the order of their starts. The first is the top level.
pub(super) struct Parts(pub(super) Vec<Part>);

impl Parts {
    pub(super) fn new(text: &str, mut blocks: Vec<Range<usize>>) -> Self {
        blocks.sort_by_key(|block| block.start);
        blocks.dedup();
        let mut parts = Self(vec![Part { id: String::new(), range: 0..text.len(), parent: 0 }]);
        let mut children = vec![Vec::new(); blocks.len() + 1];
        for range in blocks {
            let parent = parts.around(range.start);
            children[parent].push(parts.0.len());
            parts.0.push(Part { id: String::new(), range, parent });
        }
        for (index, own) in children.iter().enumerate() {
            let Part { range, parent, .. } = &parts.0[index];
            let turn = children[*parent].partition_point(|&sibling| sibling < index);
            let mut hasher = blake3::Hasher::new();
            hasher.update(parts.0[*parent].id.as_bytes()).update(&turn.to_le_bytes());
            let mut from = range.start;
            for gap in own.iter().map(|&child| &parts.0[child].range).chain([&(range.end..range.end)]) {
                hasher.update(&(gap.start - from).to_le_bytes()).update(&text.as_bytes()[from..gap.start]);
                from = gap.end;
            }
            hasher.finalize().to_hex()[..ID_DIGITS].clone_into(&mut parts.0[index].id);
        }
        parts
    }

    /// The index of the innermost part that holds an offset.
    pub(super) fn around(&self, offset: usize) -> usize {
        let mut index = self.0.partition_point(|part| part.range.start <= offset) - 1;
        while index > 0 && !self.0[index].range.contains(&offset) {
            index = self.0[index].parent;
        }
        index
    }
}
