//! Fingerprints of content that is compared, and not read.

/// The same for the same items in any order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Unordered(u128);

impl Unordered {
    pub(crate) fn add(&mut self, item: &[u8]) {
        self.add_hash(blake3::hash(item));
    }

    pub(crate) fn add_hash(&mut self, item: blake3::Hash) {
        self.0 = self.0.wrapping_add(u128::from_le_bytes(item.as_bytes().as_chunks().0[0]));
    }

    pub(crate) fn hash(self) -> blake3::Hash {
        blake3::hash(&self.0.to_le_bytes())
    }
}

impl FromIterator<blake3::Hash> for Unordered {
    fn from_iter<I: IntoIterator<Item = blake3::Hash>>(items: I) -> Self {
        let mut all = Self::default();
        items.into_iter().for_each(|item| all.add_hash(item));
        all
    }
}

/// What an XML element holds, without its layout. It is empty if that is no text, no child and no plain attribute.
pub(crate) fn xml_content(element: roxmltree::Node) -> String {
    let mut words = Vec::new();
    for node in element.descendants() {
        words.extend((node != element && node.is_element()).then(|| format!("<{}>", node.tag_name().name())));
        let attributes = node.attributes().filter(|attribute| attribute.namespace().is_none());
        words.extend(attributes.map(|attribute| format!("{}={:?}", attribute.name(), attribute.value())));
        words.extend(node.text().map(str::trim).filter(|text| node.is_text() && !text.is_empty()).map(str::to_owned));
    }
    words.join(" ")
}
